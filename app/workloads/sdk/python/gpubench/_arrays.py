"""Finds the arrays in an input or a result: their bytes, their precision, and a form to compare."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from gpubench._array_types import Array
from gpubench._frameworks import is_code, is_plain_list
from gpubench._tables import Column, table_of

# Narrowest first.
FLOAT_TYPES = ("bfloat16", "float16", "float32", "float64")


class Elements(NamedTuple):
    """A dense or sparse array."""

    shape: tuple[int, ...]
    values: Array
    float_type: str | None
    positions: Array | None = None  # If sparse: each value's flat index, rising.


def float_type_of(dtype: object) -> str | None:
    name = str(dtype).removeprefix("torch.")
    name = {"complex64": "float32", "complex128": "float64"}.get(name, name)
    if name in ("float128", "complex256"):
        return "float64"
    return name if name in FLOAT_TYPES else None


def _leaves(value: Any, seen: dict[int, Any]) -> Iterator[Column]:
    """Every array once, also inside objects such as SciPy's sparse matrices."""
    if id(value) in seen:
        return
    seen[id(value)] = value
    if table := table_of(value):
        yield from table.columns
    elif isinstance(value, (np.ndarray, np.generic)):
        yield Column(None, value)
    elif isinstance(value, (bytes, bytearray, str)):
        text = value.encode() if isinstance(value, str) else value
        yield Column(None, np.frombuffer(text, np.uint8))
    elif is_plain_list(value):
        yield Column(None, np.asarray(value))
    elif isinstance(value, (tuple, list, dict)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _leaves(item, seen)
    elif hasattr(value, "to_sparse"):  # PyTorch
        yield Column(None, elements_of(value.cpu(), None).values)
    elif hasattr(value, "__array__"):
        yield Column(None, value if hasattr(value, "nbytes") else np.asarray(value))
    elif hasattr(value, "__dict__") and not is_code(value):
        yield from _leaves(vars(value), seen)


def columns_in(value: Any) -> Iterator[Column]:
    return _leaves(value, {})


def byte_count(value: Any) -> int:
    return sum(leaf.byte_count() for leaf in columns_in(value))


def narrowest_float_type(value: Any) -> str | None:
    found = {float_type_of(leaf.type_name()) for leaf in columns_in(value)}
    found.add(float_type_of(getattr(value, "dtype", None)))
    return next((name for name in FLOAT_TYPES if name in found), None)


def main_float_type(value: Any) -> str | None:
    """That of its largest floating-point array, whatever scalars lie beside it."""
    floating = [leaf for leaf in columns_in(value) if float_type_of(leaf.type_name())]
    largest = max(floating, key=lambda leaf: leaf.byte_count(), default=None)
    return None if largest is None else float_type_of(largest.type_name())


def _sparse(shape: Any, indexes: Any, values: Array, float_type: str | None) -> Elements:
    positions = np.asarray(np.ravel_multi_index(tuple(indexes), tuple(shape)))
    order = np.argsort(positions)
    return Elements(tuple(shape), values[order], float_type, positions[order])


def elements_of(value: Any, python_float_type: str | None) -> Elements:
    """A Python float hides its precision, as in `float(x.sum())`, so the caller supplies one."""
    if isinstance(value, Column):
        # Integers with gaps come as floats, and must still be exact.
        values = value.values()
        float_type = None if value.holds_integers() else float_type_of(values.dtype)
        return Elements(values.shape, values, float_type_of(value.type_name()) or float_type)
    float_type = float_type_of(getattr(value, "dtype", None))
    if hasattr(value, "tocoo"):
        matrix = value.tocoo(copy=True)
        matrix.sum_duplicates()
        indexes = getattr(matrix, "coords", None) or (matrix.row, matrix.col)
        return _sparse(matrix.shape, indexes, matrix.data, float_type)
    if hasattr(value, "to_sparse") and hasattr(value, "layout"):  # PyTorch
        value = value.detach().float() if float_type == "bfloat16" else value.detach()
        if str(value.layout) != "torch.strided":
            tensor = value.to_sparse().coalesce()
            indexes = tensor.indices().numpy()
            return _sparse(tensor.shape, indexes, tensor.values().numpy(), float_type)
    if isinstance(value, np.ndarray) and hasattr(value, "filled"):  # A masked array.
        value = value.filled(np.nan if float_type else None)
    array = np.asarray(value)
    if float_type is None and array.dtype.kind in "fc":
        from_python = isinstance(value, (float, complex, list, tuple))
        float_type = (python_float_type if from_python else None) or float_type_of(array.dtype)
    if array.dtype.name == "bfloat16":
        array = array.astype(np.float32)
    return Elements(array.shape, array, float_type)
