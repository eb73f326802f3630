"""Judges results as a workload's file asks: by its `canonical`, `check` and tolerances."""

from __future__ import annotations

import dis
import os
from typing import Any, Callable

import numpy as np

from gpubench import _sharing
from gpubench._arrays import main_float_type, narrowest_float_type
from gpubench._errors import WorkloadError
from gpubench._frameworks import other_object_in, to_host
from gpubench._parameters import with_parameters
from gpubench._rule import DEFAULT_TOLERANCE, FLOAT_TYPE_OF, Tolerances
from gpubench._timing import Trial
from gpubench._validation import Finding, compare
from gpubench._variants import Variant
from gpubench._workload import Workload


def _can_fail(check: Callable[..., Any]) -> bool:
    """Whether it raises, asserts, or calls a function such as `assert_allclose`."""
    code = getattr(getattr(check, "func", check), "__code__", None)
    return code is not None and any(
        step.opname == "RAISE_VARARGS" or (isinstance(step.argval, str) and "assert" in step.argval)
        for step in dis.get_instructions(code)
    )


def _own_check(check: Callable[..., Any], *arguments: Any) -> Finding:
    try:
        passed = check(*arguments)
    except AssertionError as error:
        said = " ".join(str(error).split())[:300]
        return Finding(False, None, "check raised AssertionError" + (f": {said}" if said else ""))
    if passed is None and not _can_fail(check):
        raise WorkloadError("check returned nothing; add a `return` of True or False")
    if passed is None:
        return Finding(True, None)
    if np.asarray(passed).dtype != bool:
        raise WorkloadError(
            f"check gave a {type(passed).__name__}; it must give True or False, or assert"
        )
    return Finding(True, None) if np.all(passed) else Finding(False, None, "check gave False")


class Judge:
    def __init__(self, workload: Workload) -> None:
        self._workload = workload

    def result_of(self, trial: Trial) -> Any:
        """Its last result, in the form that is stored and compared."""
        result, canonical = trial.result(), self._workload.canonical
        if canonical is not None:
            result = to_host(with_parameters(canonical, 1, trial.variant.parameters)(result))
            if result is None:
                raise WorkloadError("canonical returned nothing; add a `return`")
        if self._workload.check is None and (kind := other_object_in(result)):
            raise WorkloadError(
                f"{'canonical' if canonical else 'it'} returned a {kind.__name__}, which gpubench "
                "cannot compare; have `def canonical(result)` take the arrays or numbers out of it"
            )
        return result

    def _tolerances(self, variant: Variant) -> Tolerances:
        of_file = self._workload.tolerances
        if variant.precision and of_file.relative is not None:
            needed = DEFAULT_TOLERANCE[FLOAT_TYPE_OF[variant.precision]]
            of_file = of_file._replace(relative=max(of_file.relative, needed))
        pairs = zip(variant.tolerances, of_file)
        return Tolerances(*(shared if own is None else own for own, shared in pairs))

    def finding(self, result: Any, variant: Variant) -> Finding:
        inputs, reference = (
            _sharing.in_order(*_sharing.view_input()),
            _sharing.view(_sharing.REFERENCE),
        )
        if self._workload.check is not None:
            check = with_parameters(self._workload.check, 2 + len(inputs), variant.parameters)
            return _own_check(check, result, reference, *inputs)
        tolerances, float_type = self._tolerances(variant), main_float_type(inputs)
        computed_in = FLOAT_TYPE_OF[variant.precision or "fp64"]
        finding = compare(result, reference, tolerances, float_type, computed_in=computed_in)
        if finding.wrong and os.path.getsize(_sharing.WIDENED_REFERENCE) > 0:
            widened = _sharing.view(_sharing.WIDENED_REFERENCE)
            second = compare(result, widened, tolerances, float_type, reference, computed_in)
            # The nearer miss gives the lower tolerance that would admit it.
            if second.valid or (second.passing_tolerance or np.inf) < (
                finding.passing_tolerance or 0
            ):
                return second
        return finding

    def can_widen(self) -> bool:
        narrowest = narrowest_float_type(_sharing.view_input())
        return self._workload.check is None and narrowest not in (None, "float64")
