"""The decorators, and the list that they fill."""

from __future__ import annotations

import math
import numbers
import os
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any, Callable, Literal, TypeVar, cast, get_args, overload

from gpubench._errors import WorkloadError
from gpubench._rule import Tolerances

Effort = Literal["textbook", "tuned", "library", "unknown"]
Precision = Literal["bf16", "fp16", "tf32", "fp32", "fp64"]
Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Variant:
    name: str
    side: str
    function: Callable[..., Any]
    effort: str = "unknown"
    tolerances: Tolerances = field(default_factory=Tolerances)
    device: str | None = None
    prepare: Callable[..., Any] | None = None
    precision: str | None = None
    parameters: Mapping[str, Any] = field(default_factory=dict)  # Of the task that it runs for.


@dataclass(frozen=True)
class Deferred:
    """Stands for a function and its `prepare` until the process that runs it loads them."""

    load: Callable[[], tuple[Callable[..., Any], Callable[..., Any] | None]]

    def __call__(self) -> None:
        raise AssertionError("it is called before it is loaded")


declared: list[Variant] = []


def is_amount(value: Any) -> bool:
    return isinstance(value, numbers.Real) and 0 <= float(value) < math.inf


def checked_tolerances(relative: Any, absolute: Any) -> Tolerances:
    for name, given in (("tolerance", relative), ("absolute_tolerance", absolute)):
        if given is not None and not is_amount(given):
            raise WorkloadError(f"`{name}` must be a number from 0 up, such as 1e-3")
    return Tolerances(*(None if given is None else float(given) for given in (relative, absolute)))


class Decorator:
    """Makes a function a variant of its own name, or of `name`.

    The tolerances replace the file's. `device` names a GPU that gpubench cannot see in use.
    `prepare` is applied once to each resident argument, off the clock. `precision` states what the
    function computes in, and sets its tolerance.
    """

    def __init__(self, side: str) -> None:
        self._side = side

    @overload
    def __call__(
        self,
        function: Function,
        *,
        effort: Effort = ...,
        name: str | None = ...,
        tolerance: float | None = ...,
        absolute_tolerance: float | None = ...,
        device: str | None = ...,
        prepare: Callable[..., Any] | None = ...,
        precision: Precision | None = ...,
    ) -> Function: ...

    @overload
    def __call__(
        self,
        *,
        effort: Effort = ...,
        name: str | None = ...,
        tolerance: float | None = ...,
        absolute_tolerance: float | None = ...,
        device: str | None = ...,
        prepare: Callable[..., Any] | None = ...,
        precision: Precision | None = ...,
    ) -> Callable[[Function], Function]: ...

    def __call__(
        self,
        function: Function | None = None,
        *,
        effort: Effort = "unknown",
        name: str | None = None,
        tolerance: float | None = None,
        absolute_tolerance: float | None = None,
        device: str | None = None,
        prepare: Callable[..., Any] | None = None,
        precision: Precision | None = None,
    ) -> Function | Callable[[Function], Function]:
        if effort not in get_args(Effort):
            raise WorkloadError(f"effort={effort!r} is not one of {', '.join(get_args(Effort))}")
        if precision is not None and precision not in get_args(Precision):
            known = ", ".join(get_args(Precision))
            raise WorkloadError(f"precision={precision!r} is not one of {known}")
        if prepare is not None and not callable(prepare):
            raise WorkloadError("`prepare` takes a function, as in prepare=cupy.asarray")
        if device is not None and (
            self._side != "gpu" or not isinstance(device, str) or not device.strip()
        ):
            raise WorkloadError('`device` names a GPU, as in @gpubench.gpu(device="A100")')
        tolerances = checked_tolerances(tolerance, absolute_tolerance)
        namespace = sys._getframe(1).f_globals

        def declare(function: Function) -> Function:
            own_name = getattr(function, "__name__", "")
            settings = (effort, tolerances, device, prepare, precision)
            self._add(Variant(name or own_name, self._side, function, *settings))
            # Otherwise `def scipy(x)` would hide the file's `import scipy.fft`.
            hidden = namespace.get(own_name)
            return cast(Function, hidden) if isinstance(hidden, ModuleType) else function

        return declare if function is None else declare(function)

    def _add(self, variant: Variant) -> None:
        if not callable(variant.function):
            raise WorkloadError(
                f"gpubench.{self._side} takes a function; give settings by name, as in "
                f'@gpubench.{self._side}(effort="library")'
            )
        # `gpubench.run` finds a name for a lambda.
        if "GPUBENCH_PROTOCOL" in os.environ and not re.fullmatch(r"\w+", variant.name):
            raise WorkloadError(
                f"{variant.name!r} cannot name a variant; give it a name of letters, digits "
                f'and _, as in gpubench.{self._side}(function, name="mine")'
            )
        declared.append(variant)


cpu = Decorator("cpu")
gpu = Decorator("gpu")


def threads() -> int:
    """The threads that this variant may use, for arguments such as SciPy's `workers`."""
    return int(os.environ.get("GPUBENCH_THREADS") or os.cpu_count() or 1)
