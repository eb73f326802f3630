"""What one NumPy operation would ask of a card. docs/estimates.md has the rules."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Callable, Optional

import numpy as np

from gpubench._array_types import Array

# A card's memory is read and written in sectors.
_SECTOR_BYTES = 32
_SURELY_CACHED_BYTES = 1 << 20
_SMALLEST_BATCHED_SIDE = 32
_FFT_POINTS_IN_ONE_PASS = 4096
_LARGEST_FFT_RADIX = 127

# Flops for each element. An addition takes the place of a multiply-add, and so counts as two.
_PLAIN_FLOPS = 2
_FLOPS_BY_NAMES = {
    "divide true_divide floor_divide remainder fmod reciprocal sqrt": 16,
    "exp exp2 expm1 log log2 log10 log1p logaddexp cbrt hypot sin cos tan sinh cosh tanh sinc "
    "angle arctan2 arcsin arccos arctan arcsinh arccosh arctanh": 50,
    "power float_power": 160,
}
_FLOPS = {name: flops for names, flops in _FLOPS_BY_NAMES.items() for name in names.split()}


@dataclass
class Cost:
    operations: int = 0
    waits: int = 0
    traffic_bytes: int = 0
    extra_bytes: int = 0  # The rest of partly used sectors, and a second pass.
    fp32_flops: float = 0
    fp64_flops: float = 0
    is_pythons_time: bool = False  # It handles Python's own objects, which no card speeds up.


@dataclass
class Call:
    name: str  # "add", "add.reduce", "fft.rfft". A method has its function's name.
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]
    result: Any

    def __post_init__(self) -> None:
        read = [*self.arguments, *(one for key, one in self.keywords.items() if key != "out")]
        if len(self.arguments) > 2 and self.arguments[-1] is self.result:
            del read[len(self.arguments) - 1]  # `out`, by its position.
        self.operands = list(numpy_arrays_in(read))
        self.outputs = list(numpy_arrays_in([self.result]))
        # On a card, a number is not in Python until the device has finished.
        self.gives_number = isinstance(self.result, (np.generic, int, float))
        if self.gives_number:
            self.outputs = [np.asarray(self.result)]

    def argument(self, position: int, keyword: str, default: Any = None) -> Any:
        given = self.arguments[position : position + 1]
        return given[0] if given else self.keywords.get(keyword, default)


Rule = Callable[[Call], Optional[Cost]]


def numpy_arrays_in(values: Any) -> Iterator[Array]:
    for value in values:
        if isinstance(value, np.ndarray):
            yield value
        elif isinstance(value, (list, tuple)):
            yield from numpy_arrays_in(value)


def _moved(arrays: list[Array], operations: int = 1) -> Cost:
    """Each array once. An element that a view repeats, as a broadcast does, counts once."""
    cost = Cost(operations)
    for array in arrays:
        size = array.nbytes
        if size and not array.flags.c_contiguous:
            axes = [(n, abs(step)) for n, step in zip(array.shape, array.strides) if step and n > 1]
            span = array.itemsize + sum((n - 1) * step for n, step in axes)
            size = min(span, array.itemsize * math.prod(n for n, _ in axes))
            fetched = min(axes[-1][1], _SECTOR_BYTES) if axes else 0
            cost.extra_bytes += size // array.itemsize * max(0, fetched - array.itemsize)
        cost.traffic_bytes += size
    return cost


def _with_flops(cost: Cost, call: Call, flops: float) -> Cost:
    types = [one.dtype for one in call.operands + call.outputs if one.dtype.kind in "fc"]
    if any(dtype.char in "dD" for dtype in types):
        cost.fp64_flops = flops
    elif types:
        cost.fp32_flops = flops
    return cost


def _complex_factor(call: Call) -> int:
    return 4 if any(one.dtype.kind == "c" for one in call.operands) else 1


def _elementwise(call: Call) -> Cost:
    """Also a reduction."""
    arrays = call.operands + call.outputs
    each = _FLOPS.get(call.name.partition(".")[0], _PLAIN_FLOPS) * _complex_factor(call)
    cost = _with_flops(_moved(arrays), call, each * max(one.size for one in arrays))
    cost.waits = int(call.gives_number)
    return cost


def _in_steps(rule: Rule, operations: int, passes: int) -> Rule:
    def cost_in_steps(call: Call) -> Cost | None:
        if (cost := rule(call)) is not None:
            cost.operations *= operations
            cost.extra_bytes += (passes - 1) * cost.traffic_bytes
        return cost

    return cost_in_steps


def _view_or_copy(call: Call) -> Cost:
    def is_view(output: Array) -> bool:
        return not output.size or any(np.may_share_memory(output, one) for one in call.operands)

    copies = [output for output in call.outputs if not is_view(output)]
    if not call.operands:  # An upload.
        return dataclasses.replace(_moved(copies), waits=1, is_pythons_time=True)
    return _moved(call.operands + copies, len(copies)) if copies else Cost()


def _filled(call: Call) -> Cost:
    return _moved(call.outputs or call.operands[:1], max(1, len(call.outputs)))


def _copied_into(call: Call) -> Cost:
    return _moved(call.operands)


def _read_back(call: Call) -> Cost:
    return Cost(waits=1, is_pythons_time=True)


def _positions(call: Call) -> Cost:
    """The result's size has to be read back before it can be made."""
    return dataclasses.replace(_moved(call.operands + call.outputs, 2), waits=1)


def _where(call: Call) -> Cost:
    return _positions(call) if len(call.arguments) == 1 else _elementwise(call)


def _index_arrays(index: Any) -> list[Array]:
    parts = index if isinstance(index, tuple) else (index,)
    return [np.asarray(one) for one in parts if isinstance(one, (np.ndarray, list, tuple, range))]


def _picked(source: Array, indexes: list[Array], picked: Array, is_last_axis: bool) -> Cost:
    """The indexes, and the elements of `source` that they pick."""
    cost = _moved(indexes)
    cost.traffic_bytes += picked.nbytes
    if masks := [index for index in indexes if index.dtype == bool]:
        # A scan writes each element's place, and the copy reads it.
        cost.operations, cost.waits = 2, 1
        cost.extra_bytes += 8 * sum(mask.size for mask in masks)
    elif source.nbytes > _SURELY_CACHED_BYTES and picked.size:
        run = source.itemsize * (1 if is_last_axis else picked.shape[-1])
        cost.extra_bytes += picked.nbytes // run * max(0, _SECTOR_BYTES - run)
    return cost


def _picked_by(source: Array, index: Any, picked: Array) -> Cost:
    parts = index if isinstance(index, tuple) else (index,)
    reaches_last_axis = len(parts) >= source.ndim or any(one is Ellipsis for one in parts[:-1])
    is_last_axis = reaches_last_axis and not isinstance(parts[-1], slice)
    return _picked(source, _index_arrays(index), picked, is_last_axis)


def _get_item(call: Call) -> Cost:
    source, index = call.arguments
    if call.gives_number:
        return _read_back(call)
    if not _index_arrays(index):
        return Cost()
    cost = _picked_by(source, index, call.result)
    cost.traffic_bytes += call.result.nbytes
    return cost


def _take(call: Call) -> Cost | None:
    if len(call.operands) != 2:
        return None
    source, indexes = call.operands
    axis = call.argument(2, "axis")
    cost = _picked(source, [indexes], call.outputs[0], axis in (None, -1, source.ndim - 1))
    cost.traffic_bytes += call.outputs[0].nbytes
    return cost


def _set_item(call: Call) -> Cost:
    array, index, value = call.arguments
    target, values = array[index], list(numpy_arrays_in([value]))
    if not isinstance(target, np.ndarray):
        return Cost(1, traffic_bytes=array.itemsize, is_pythons_time=True)
    if _index_arrays(index):
        cost = _picked_by(array, index, target)
        cost.traffic_bytes += _moved(values).traffic_bytes
    elif len(values) == 1 and _is_same_view(values[0], target):
        return Cost()  # The end of `a[1:] += b`.
    else:
        cost = _moved([target, *values])
    cost.is_pythons_time = isinstance(value, (list, tuple))
    return cost


def _is_same_view(first: Array, second: Array) -> bool:
    return first.__array_interface__ == second.__array_interface__


def _summed_length(call: Call) -> float:
    """How many products are added for each element of the result."""
    first, second = call.operands
    if call.name == "einsum":
        inputs, arrow, output = call.arguments[0].replace(" ", "").partition("->")
        lengths: dict[str, int] = {}
        for labels, operand in zip(inputs.split(","), call.operands):
            before, _, after = labels.partition("...")
            lengths.update(zip(before, operand.shape))
            lengths.update(zip(reversed(after), reversed(operand.shape)))
        kept = output if arrow else [label for label in lengths if inputs.count(label) == 1]
        return math.prod(n for label, n in lengths.items() if label not in kept)
    if call.name in ("tensordot", "vdot"):
        return math.sqrt(first.size * second.size / max(1, call.outputs[0].size))
    return first.shape[-1] if first.ndim and second.ndim else 1


def _product(call: Call) -> Cost | None:
    if call.name == "einsum" and not isinstance(call.arguments[0], str):
        return None
    if len(call.operands) == 1:
        return _elementwise(call)
    result = call.outputs[0]
    # cuBLAS has no other types, and its tiles are mostly empty for a stack of small matrices.
    is_stack = call.name in ("matmul", "einsum") and all(one.ndim > 2 for one in call.operands)
    if (
        len(call.operands) != 2
        or result.dtype.char not in "fdFD"
        or (is_stack and min(result.shape[-2:], default=0) < _SMALLEST_BATCHED_SIDE)
    ):
        return None
    # cuBLAS reads a transpose as it is.
    traffic_bytes = _moved([*call.operands, result]).traffic_bytes
    flops = 2 * result.size * _summed_length(call) * _complex_factor(call)
    return _with_flops(Cost(1, int(call.gives_number), traffic_bytes), call, flops)


def _has_large_prime_factor(length: int) -> bool:
    for factor in range(2, _LARGEST_FFT_RADIX + 1):
        while length % factor == 0:
            length //= factor
    return length > 1


def _fft(call: Call) -> Cost | None:
    if not call.operands or not call.result.size:
        return None
    source, result = call.operands[0], call.result
    if call.name.endswith("fft"):
        axes = [call.argument(2, "axis", -1)]
    elif (axes := call.argument(2, "axes", (-2, -1) if call.name.endswith("2") else None)) is None:
        axes = list(range(-len(call.argument(1, "s") or result.shape), 0))
    lengths = [max(source.shape[axis], result.shape[axis]) for axis in axes]
    if any(map(_has_large_prime_factor, lengths)):
        return None  # cuFFT takes another, slower way.
    passes = sum(math.ceil(math.log(max(2, n), _FFT_POINTS_IN_ONE_PASS)) for n in lengths)
    cost = _moved([source, result])
    cost.extra_bytes += (passes - 1) * cost.traffic_bytes
    each = (2.5 if "rfft" in call.name else 5) * math.log2(math.prod(lengths))
    return _with_flops(cost, call, each * max(source.size, result.size))


def _norm(call: Call) -> Cost | None:
    needs_singular_values = call.argument(1, "ord") in (2, -2, "nuc")
    axes = call.argument(2, "axis")
    is_of_matrices = np.size(axes) == 2 or (axes is None and np.ndim(call.arguments[0]) == 2)
    return None if needs_singular_values and is_of_matrices else _in_steps(_elementwise, 3, 3)(call)


_RULES_BY_NAMES: dict[str, Rule] = {
    "empty empty_like": lambda _: Cost(),
    "zeros ones full zeros_like ones_like full_like fill arange linspace eye identity indices "
    "mgrid ogrid fft.fftfreq fft.rfftfreq": _filled,
    "array asarray asanyarray ascontiguousarray asfortranarray astype copy view reshape ravel "
    "flatten squeeze expand_dims atleast_1d atleast_2d atleast_3d transpose swapaxes moveaxis "
    "broadcast_to broadcast_arrays flip fliplr flipud rot90 diagonal diag real imag split "
    "array_split concatenate concat stack vstack hstack dstack column_stack append r_ c_ tile "
    "repeat meshgrid sliding_window_view as_strided": _view_or_copy,
    "roll pad fft.fftshift fft.ifftshift": _in_steps(_view_or_copy, 2, 1),
    "copyto": _copied_into,
    "clip round around conj conjugate nan_to_num isclose angle sinc outer tril triu sum prod "
    "min max amin amax mean any all argmin argmax count_nonzero nansum nanmin nanmax nanmean "
    "allclose array_equal": _elementwise,
    "std var ptp average cumsum cumprod": _in_steps(_elementwise, 2, 2),
    "linalg.norm": _norm,
    "where": _where,
    "nonzero flatnonzero argwhere": _positions,
    "__getitem__": _get_item,
    "__setitem__": _set_item,
    "take take_along_axis": _take,
    "item tolist __bool__ __int__ __float__": _read_back,
    "matmul dot vdot inner tensordot einsum vecdot matvec": _product,
    " ".join(
        f"fft.{way}fft{axes}" for way in ("", "i", "r", "ir") for axes in ("", "2", "n")
    ): _fft,
}
_RULES = {name: rule for names, rule in _RULES_BY_NAMES.items() for name in names.split()}
_UFUNC_RULES: dict[str, Rule] = {
    "": _elementwise,
    "outer": _elementwise,
    "reduce": _elementwise,
    "accumulate": _in_steps(_elementwise, 2, 2),
}


def cost_of(call: Call) -> Cost | None:
    """None for an operation that is not modelled."""
    arrays = call.operands + call.outputs
    has_other_result = not call.outputs and call.result is not None and call.name != "tolist"
    if has_other_result or not (call.operands or (arrays and not call.gives_number)):
        return None
    # A card has numbers of up to 64 bits, and no masked arrays.
    if any(
        type(one) is not np.ndarray or one.dtype.char not in "?bBhHiIlLqQefdFD" for one in arrays
    ):
        return None
    function, _, method = call.name.partition(".")
    ufunc = vars(np).get(function)
    is_elementwise = isinstance(ufunc, np.ufunc) and ufunc.signature is None
    rule = _UFUNC_RULES.get(method) if is_elementwise else _RULES.get(call.name)
    return rule(call) if rule else None
