"""Compares a whole result with the reference, and says what it would take to pass."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from gpubench._array_types import Array
from gpubench._arrays import Elements
from gpubench._pairing import Mismatch, Pair, pairs_of
from gpubench._remembering import is_poison
from gpubench._rule import (
    DEFAULT_TOLERANCE,
    EPSILON,
    Errors,
    Tolerances,
    chunks,
    compare_exactly,
    compare_numbers,
    largest_size,
)


@dataclass
class Finding:
    """The fields of the protocol's reply to `check`."""

    valid: bool = True
    max_error: float | None = 0.0
    difference: str | None = None
    wrong: int | None = None
    elements: int | None = None
    tolerance: float | None = None
    passing_tolerance: float | None = None
    passing_absolute_tolerance: float | None = None
    unwritten: bool = False


def _on_same_positions(got: Elements, expected: Elements) -> tuple[Array, Array, Array | None]:
    """Two sparse arrays may store different zeros."""
    if got.positions is None and expected.positions is None:
        return got.values, expected.values, None
    stored = [
        (np.flatnonzero(one.values), one.values[one.values != 0])
        if one.positions is None
        else (one.positions, one.values)
        for one in (got, expected)
    ]
    positions = np.union1d(stored[0][0], stored[1][0])
    spread = [np.zeros(positions.size, values.dtype) for _, values in stored]
    for target, (own_positions, values) in zip(spread, stored):
        target[np.searchsorted(positions, own_positions)] = values
    return spread[0], spread[1], positions


def _has_floats(elements: Elements) -> bool:
    return elements.float_type is not None and elements.values.dtype.kind in "fc"


class _Comparison:
    def __init__(self, pairs: list[Pair], tolerances: Tolerances) -> None:
        self._pairs = pairs
        self._tolerances = tolerances

    @functools.cached_property
    def _largest_float(self) -> float:
        floating = (pair.expected for pair in self._pairs if not pair.is_label)
        return max(largest_size(one.values) for one in floating if _has_floats(one))

    def _tolerances_of(self, pair: Pair) -> Tolerances:
        if pair.is_label:
            return Tolerances()
        given, expected = self._tolerances, pair.expected
        # Zeros have no scale of their own.
        is_open = given.absolute is None and given.relative != 0 and _has_floats(expected)
        if is_open and not any(chunk.any() for chunk in chunks(expected.values)):
            return given._replace(absolute=EPSILON[str(expected.float_type)] * self._largest_float)
        return given

    def _judge(self, pair: Pair) -> tuple[Errors, Finding]:
        ours, theirs, positions = _on_same_positions(pair.got, pair.expected)
        float_type, given = pair.expected.float_type, self._tolerances_of(pair)
        if ours.dtype.kind in "biufc" and theirs.dtype.kind in "biufc":
            errors = compare_numbers(ours, theirs, float_type, given)
        else:
            errors = compare_exactly(ours, theirs)
        if not errors.wrong:
            return errors, Finding()
        flat, shape = errors.worst_index, pair.got.shape
        index = np.unravel_index(flat if positions is None else positions[flat], shape or (1,))
        place = pair.name + (f"[{', '.join(map(str, index))}]" if shape else "")
        limit = "it must be exact"
        if math.isfinite(errors.largest_distance) and theirs.dtype != bool:
            if errors.tolerance:
                limit = f"the tolerance is {errors.tolerance:g}"
            elif given.absolute:
                limit = f"the absolute tolerance is {given.absolute:g}"
        finding = Finding(
            valid=False,
            difference=f"{place} is {ours.flat[flat]!s:.100}, where the reference has "
            f"{theirs.flat[flat]!s:.100} and {limit}",
            wrong=errors.wrong,
            elements=theirs.size,
            unwritten=is_poison(ours.flat[flat]),
        )
        if float_type and math.isfinite(errors.passing_tolerance) and not pair.is_label:
            finding.tolerance = errors.tolerance or DEFAULT_TOLERANCE[float_type]
            finding.passing_tolerance = errors.passing_tolerance
        # Integers of 8 or 16 bits are pixels or samples. Wider ones are counts or indexes.
        are_pixels = theirs.dtype.kind in "iu" and theirs.itemsize <= 2 and not pair.is_label
        if are_pixels and math.isfinite(errors.largest_distance):
            finding.passing_absolute_tolerance = errors.largest_distance
        return errors, finding

    def finding(self) -> Finding:
        """That of the first wrong array, with tolerances that would admit every one."""
        judged = [self._judge(pair) for pair in self._pairs]
        wrong = [finding for _, finding in judged if not finding.valid]
        whole = wrong[0] if wrong else Finding()
        largest = max((errors.largest for errors, _ in judged), default=0.0)
        whole.max_error = largest if math.isfinite(largest) else None
        can_pass = all(one.passing_tolerance or one.passing_absolute_tolerance for one in wrong)
        for field in ("tolerance", "passing_tolerance", "passing_absolute_tolerance"):
            values = filter(None, (getattr(one, field) for one in wrong if can_pass))
            setattr(whole, field, max(values, default=None))
        return whole


def _computed_in(pair: Pair, float_type: str) -> Pair:
    if pair.is_label or pair.expected.float_type is None:
        return pair
    coarser = max(pair.expected.float_type, float_type, key=DEFAULT_TOLERANCE.__getitem__)
    return pair._replace(expected=pair.expected._replace(float_type=coarser))


def compare(
    got: Any,
    expected: Any,
    tolerances: Tolerances | None = None,
    input_float_type: str | None = None,
    unwidened: Any = None,
    computed_in: str = "float64",
) -> Finding:
    """If `expected` comes from widened inputs, the types of `unwidened` set the tolerances.

    So does the type that `got` was `computed_in`, where that is the coarser.
    """
    with np.errstate(all="ignore"):
        try:
            pairs = list(pairs_of(got, expected, input_float_type, "result"))
            if unwidened is not None:
                narrow = pairs_of(got, unwidened, input_float_type, "result")
                types = {pair.name: pair.expected.float_type for pair in narrow}
                pairs = [
                    pair._replace(expected=pair.expected._replace(float_type=types.get(pair.name)))
                    for pair in pairs
                ]
        except Mismatch as mismatch:
            return Finding(valid=False, max_error=None, difference=str(mismatch))
        pairs = [_computed_in(pair, computed_in) for pair in pairs]
        return _Comparison(pairs, tolerances or Tolerances()).finding()


def is_all_nan(result: Any) -> bool:
    """Whether it has floating-point elements, and none of them is a number."""
    parts = [pair.got for pair in pairs_of(result, result, None, "") if not pair.is_label]
    floats = [part.values for part in parts if _has_floats(part) and part.values.size]
    return bool(floats) and all(np.isnan(chunk).all() for part in floats for chunk in chunks(part))
