"""Compares one array with the reference's. A floating-point element passes when

    |got - ref| <= tolerance * (|ref| + scale) + min(2 * epsilon * max|ref|, scale / 100)
                   + absolute_tolerance

Unlike `allclose` this accepts an honest FFT, and unlike a norm it finds one wrong element.
The C++ header has the same rule, and docs/validation.md defines `scale`.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gpubench._array_types import Array

DEFAULT_TOLERANCE = {
    "bfloat16": 5e-2,
    "float16": 1e-2,
    "tf32": 5e-3,
    "float32": 1e-4,
    "float64": 5e-9,
}
EPSILON = {
    "bfloat16": 2.0**-7,
    "float16": 2.0**-10,
    "tf32": 2.0**-10,
    "float32": 2.0**-23,
    "float64": 2.0**-52,
}
# By their names in the results.
FLOAT_TYPE_OF = {
    "bf16": "bfloat16",
    "fp16": "float16",
    "tf32": "tf32",
    "fp32": "float32",
    "fp64": "float64",
}
# Small enough for the temporaries to stay in the cache.
_CHUNK = 1 << 14
_SAMPLE = 4096
_LEAST_SAMPLE = 16
# A prime, so that the sample does not fall in step with an array's rows.
_SAMPLE_STEP = 2654435761
# A value is an outlier if it differs by no more than its own rounding, and if so many powers of two
# separate it from the rest.
_OWN_ROUNDINGS = 8
_OUTLIER_GAP = 11


class Tolerances(NamedTuple):
    relative: float | None = None
    absolute: float | None = None


@dataclass
class Errors:
    """Of one array. An error is infinite where it has no size, as for a stray NaN."""

    tolerance: float = 0
    largest: float = 0  # Of |got - ref| / (|ref| + scale).
    wrong: int = 0
    worst_index: int = 0  # Of the wrong elements.
    passing_tolerance: float = 0  # The least that admits them all.
    largest_distance: float = 0  # Among the wrong elements.


def chunks(array: Array) -> Iterator[Array]:
    flat = array.reshape(-1)
    return (flat[start : start + _CHUNK] for start in range(0, flat.size, _CHUNK))


def _widened(chunk: Array) -> Array:
    return chunk.astype(np.complex128 if chunk.dtype.kind == "c" else np.float64, copy=False)


def _finite_sizes(chunk: Array) -> Array:
    sizes = np.abs(_widened(chunk))
    return sizes[np.isfinite(sizes)]


def largest_size(array: Array) -> float:
    """Of the finite elements."""
    largest = 0.0
    for chunk in chunks(array):
        top = float(np.abs(chunk if chunk.dtype.kind == "f" else _widened(chunk)).max())
        largest = max(largest, top if math.isfinite(top) else _finite_sizes(chunk).max(initial=0))
    return float(largest)


def _typical_size(array: Array) -> float:
    """The lower median of the distinct non-zero sizes in a sample, so a filler counts once."""
    places = np.arange(min(array.size, _SAMPLE)) * _SAMPLE_STEP % max(array.size, 1)
    sizes = _finite_sizes(array.flat[places])
    sizes = sizes[sizes > 0]
    if sizes.size < _LEAST_SAMPLE and array.size > _SAMPLE:
        sizes = sizes[:0]
        for chunk in chunks(array):
            if sizes.size >= _SAMPLE:
                break
            sizes = np.append(sizes, _finite_sizes(chunk[chunk != 0]))[:_SAMPLE]
    distinct = np.unique(sizes)
    return float(distinct[(distinct.size - 1) // 2]) if distinct.size else 0.0


def _unequal_chunks(got: Array, expected: Array) -> Iterator[tuple[int, Array, Array]]:
    """Each one's offset, distances and the reference's sizes."""
    are_integers = got.dtype.kind in "biu" and expected.dtype.kind in "biu"
    for number, (ours, theirs) in enumerate(zip(chunks(got), chunks(expected))):
        if not (differs := ours != theirs).any():
            continue
        wide = _widened(theirs)
        distances, sizes = np.abs(ours - wide), np.abs(wide)
        if are_integers:  # A double does not hold every 64-bit integer.
            distances = np.maximum(distances, differs)
        elif not math.isfinite(distances.max()):
            distances[np.isnan(distances)] = np.inf
            distances[~differs | ((ours != ours) & (theirs != theirs))] = 0
            sizes[~np.isfinite(sizes)] = 0
        yield number * _CHUNK, distances, sizes


def _scale(got: Array, expected: Array, epsilon: float) -> float | None:
    """Nothing if they are equal."""
    # Of the sizes that differ, by their exponent, so that no square overflows.
    counts: defaultdict[int, int] = defaultdict(int)
    squares: defaultdict[int, float] = defaultdict(float)
    typical = ordinary = -1.0  # `ordinary` is the largest size that is known to be no outlier.
    differing = 0
    for _, distances, sizes in _unequal_chunks(got, expected):
        if typical < 0:
            typical = ordinary = _typical_size(expected)
        differs = distances > 0
        differing += int(np.count_nonzero(differs))
        sizes *= differs
        if (largest := float(sizes.max())) > ordinary:
            is_unrounded = distances > _OWN_ROUNDINGS * epsilon * sizes
            ordinary = max(ordinary, float((sizes * is_unrounded).max()))
        while largest > 0:
            exponent, group = math.frexp(largest)[1], sizes
            if may_be_outliers := exponent > math.frexp(ordinary)[1] + _OUTLIER_GAP:
                is_in_group = sizes >= math.ldexp(0.5, exponent)
                group, sizes = sizes[is_in_group], sizes[~is_in_group]
                counts[exponent] += group.size
            group /= largest
            squares[exponent] += np.einsum("i,i", group, group) * math.frexp(largest)[0] ** 2
            largest = float(sizes.max(initial=0)) if may_be_outliers else 0
    if not differing:
        return None
    top = math.frexp(ordinary)[1]
    for exponent in sorted(squares):
        top = max(top, exponent) if exponent <= top + _OUTLIER_GAP else top
    total = sum(math.ldexp(part, 2 * (at - top)) for at, part in squares.items() if at <= top)
    count = differing - sum(number for at, number in counts.items() if at > top)
    return max(typical, math.ldexp(math.sqrt(total / max(count, 1)), top))


def compare_numbers(
    got: Array, expected: Array, float_type: str | None, given: Tolerances
) -> Errors:
    tolerance = DEFAULT_TOLERANCE[float_type] if float_type else 0.0
    errors = Errors(tolerance if given.relative is None or not float_type else given.relative)
    epsilon = EPSILON[float_type] if float_type else 0.0
    scale = _scale(got, expected, epsilon)
    if scale is None:
        return errors
    absolute = 0.0 if expected.dtype == bool else given.absolute or 0.0
    floor = None
    worst = -1.0
    for offset, distances, sizes in _unequal_chunks(got, expected):
        sizes += scale
        relative = distances / sizes if scale else np.where(distances > 0, np.inf, 0)
        top = float(relative.max())
        errors.largest = max(errors.largest, top)
        if top < errors.tolerance:
            continue
        if floor is None:  # It takes a pass, and most results need none.
            rounding = 2 * epsilon * largest_size(expected) if errors.tolerance else 0
            floor = absolute + min(rounding, scale / 100)
        is_wrong = (distances > errors.tolerance * sizes + floor) | np.isinf(distances)
        if not is_wrong.any():
            continue
        errors.wrong += int(np.count_nonzero(is_wrong))
        errors.largest_distance = max(errors.largest_distance, float(distances[is_wrong].max()))
        passing = float((np.maximum(distances - absolute, 0) / sizes)[is_wrong].max())
        errors.passing_tolerance = max(errors.passing_tolerance, passing)
        index = int(np.where(is_wrong, relative, -1).argmax())
        if relative[index] > worst:
            worst, errors.worst_index = float(relative[index]), offset + index
    return errors


def compare_exactly(got: Array, expected: Array) -> Errors:
    """For text, dates and other values that have no distance."""
    differs: Any = (got != expected) & ((got == got) | (expected == expected))
    if not differs.any():
        return Errors()
    return Errors(0, math.inf, int(differs.sum()), int(differs.argmax()), math.inf, math.inf)
