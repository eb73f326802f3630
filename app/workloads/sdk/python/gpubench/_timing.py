"""Times one variant's calls, from input in host memory to result in host memory."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import repeat
from time import perf_counter_ns
from typing import Any, Callable, TypeVar, overload

from gpubench._devices import Wait, device_wait
from gpubench._errors import WorkloadError
from gpubench._frameworks import Device, device_of, is_on_host, to_host, wait_for
from gpubench._input import Input
from gpubench._parameters import with_parameters
from gpubench._remembering import FirstResult
from gpubench._resident import Prepared
from gpubench._variants import Variant

Value = TypeVar("Value")

# A run of calls that are timed one by one ends after this, since restoring a large input can take
# far longer than a short call.
_LONGEST_RUN_NS = 50_000_000


@dataclass
class _Upload:
    """What `uploaded` tells the GPU variant's call that is being timed."""

    is_first_call: bool
    wait_for_device: Wait | None
    end_ns: int | None = None
    device: Device | None = None


_upload: _Upload | None = None


@overload
def uploaded() -> None: ...
@overload
def uploaded(value: Value, /) -> Value: ...
@overload
def uploaded(first: Any, second: Any, /, *more: Any) -> tuple[Any, ...]: ...
def uploaded(*values: Any) -> Any:
    """Waits until the values are on the device, marks the end of the upload, and returns them."""
    if _upload is not None:
        wait_for(values)
        if _upload.wait_for_device is not None:
            _upload.wait_for_device()
        _upload.end_ns = perf_counter_ns()
        if _upload.is_first_call:
            _upload.device = _upload.device or device_of(values)
    return values[0] if len(values) == 1 else values or None


@dataclass
class Times:
    """Totals over `calls`. The phases are 0 unless the variant marks its upload."""

    calls: int = 0
    whole_ns: int = 0
    upload_ns: int = 0
    compute_ns: int = 0
    download_ns: int = 0


class Trial:
    """One variant on one input. Its first call shows how the later ones must be timed."""

    def __init__(self, variant: Variant, input_path: str, kept: Prepared | None = None) -> None:
        self.variant = variant
        # Before the other arguments are in this process.
        self.prepared = kept or (Prepared(variant, input_path) if variant.prepare else None)
        self._input = Input(input_path, self.prepared)
        count = len(self._input.arguments)
        self._call = with_parameters(variant.function, count, variant.parameters)
        self._is_first_call = True
        self._changes_input = False
        self._needs_restoring = False
        self._marks_upload = False
        # Looking through a long list of host values can take longer than making it.
        self._returns_host_data = False
        self._wait_for_device: Wait | None = None
        self._result: Any = None
        self._first_result: FirstResult | None = None
        self.device: Device | None = None
        self.overwrote_result = False
        self.repeats_result = False

    def run(self, count: int) -> Times:
        times = Times()
        deadline = perf_counter_ns() + _LONGEST_RUN_NS
        while (
            self._is_first_call or self._first_result or self._changes_input or self._marks_upload
        ):
            self._time_one(times)
            if times.calls == count or perf_counter_ns() > deadline:
                return times
        self._time_together(count - times.calls, times)
        return times

    def run_through(self, caller: Callable[[Callable[..., Any], tuple[Any, ...]], Any]) -> None:
        """One call that is not timed, which `caller` makes from the function and its arguments."""
        self._result = None
        self.undo_later_changes()
        self._input.restore()
        self._result = to_host(caller(self._call, self._input.arguments))

    def restore_for_call(self) -> None:
        """Restores an input that the last call has changed."""
        if self._changes_input and self._needs_restoring:
            self._input.restore()
        self._needs_restoring = False

    def _time_together(self, count: int, times: Times) -> None:
        call, arguments = self._call, self._input.arguments
        wait, must_fetch = self._wait_for_device, not self._returns_host_data
        result = self._result = None
        start = perf_counter_ns()
        for _ in repeat(None, count):
            result = None  # Freed first, so that the call can reuse its memory.
            result = call(*arguments)
            if wait is not None:
                wait()
            if must_fetch:
                result = to_host(result)
        times.whole_ns += perf_counter_ns() - start
        times.calls += count
        self._result = result

    def _time_one(self, times: Times) -> None:
        global _upload
        self._result = None
        first_result, self._first_result = self._first_result, None
        if first_result is not None:
            self._overwrite(first_result)
        self.restore_for_call()
        self._needs_restoring = True
        call, arguments = self._call, self._input.arguments
        on_gpu = self.variant.side == "gpu"
        upload = _Upload(self._is_first_call, self._wait_for_device)
        _upload = upload if on_gpu else None

        start = perf_counter_ns()
        result = call(*arguments)
        if upload.is_first_call:
            self._wait_for_device = device_wait(on_gpu)
        if self._wait_for_device is not None:
            self._wait_for_device()
        if upload.end_ns is not None:
            wait_for(result)
            computed = perf_counter_ns()
        as_returned = result if upload.is_first_call or first_result else None
        if not self._returns_host_data:
            result = to_host(result)
        end = perf_counter_ns()

        _upload = None
        self._result = result
        times.calls += 1
        times.whole_ns += end - start
        if upload.end_ns is not None:
            times.upload_ns += upload.end_ns - start
            times.compute_ns += computed - upload.end_ns
            times.download_ns += end - computed
        if upload.is_first_call:
            self._is_first_call = False
            self._returns_host_data = is_on_host(as_returned)
            self.device = device_of(as_returned) or upload.device
            self._marks_upload = upload.end_ns is not None
            self._changes_input = self._input.note_changes()
            self._first_result = FirstResult(as_returned, self._input.as_set_up())
        elif first_result is not None:
            # A number cannot be overwritten, but `functools.cache` says when it gave an old one.
            cache_info = getattr(self.variant.function, "cache_info", None)
            is_cached = cache_info is not None and cache_info().hits > 0
            self.repeats_result = is_cached or first_result.is_returned_again(as_returned)

    def _overwrite(self, first_result: FirstResult) -> None:
        self.overwrote_result = first_result.overwrite_what_is_kept()
        if self.overwrote_result:
            self._needs_restoring = True
            self.undo_later_changes()
            if self._wait_for_device is not None:
                self._wait_for_device()

    def undo_later_changes(self) -> None:
        """After gpubench or `canonical` has changed a result, which may be a view of it."""
        self._input.undo_later_changes()

    def changed_positions(self) -> list[int]:
        return self._input.changed_positions()

    def changes_input(self) -> bool:
        return self._changes_input

    def returned_nothing(self) -> bool:
        return self._result is None and not self._changes_input

    def result(self) -> Any:
        """Of the last call. One that returns nothing has left it in its arguments."""
        if self.prepared is not None:
            self.prepared.require_unchanged()
        if self._input.has_later_changes():
            raise WorkloadError(
                "it changed its input on a later call but not on the first, so its calls did "
                "different work; make every call do the same"
            )
        if self._returns_host_data and not is_on_host(self._result):
            raise WorkloadError(
                "its first call returned host data and a later one did not; make every call do "
                "the same"
            )
        arguments = self._input.arguments
        if self._result is not None:
            return self._result
        if len(arguments) != 1:
            arguments = tuple(arguments[i] for i in self._input.changed_positions())
        return to_host(arguments[0] if len(arguments) == 1 else arguments or None)
