"""Arguments that stay in place between calls, and what a variant's `prepare` makes of them."""

from __future__ import annotations

import builtins
import contextlib
import pickle
import threading
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from time import perf_counter_ns
from typing import Any, Generic, NoReturn, TypeVar

import numpy as np

from gpubench import _sharing
from gpubench._arrays import columns_in, elements_of
from gpubench._devices import device_wait
from gpubench._errors import WorkloadError
from gpubench._frameworks import (
    PLAIN_TYPES,
    Framework,
    Jax,
    Lazy,
    OtherObject,
    arrays_in,
    is_plain_list,
    wait_for,
)
from gpubench._parameters import unfilled, with_parameters
from gpubench._variants import Variant

Value = TypeVar("Value")


@dataclass(frozen=True)
class Resident(Generic[Value]):
    value: Value

    def __reduce__(self) -> NoReturn:
        raise WorkloadError(
            "gpubench.resident marks a whole argument, and not a part of one; have setup return "
            "a tuple, as in `return gpubench.resident(weights), x`"
        )


def resident(value: Value) -> Resident[Value]:
    """In what `setup` returns: marks an argument that stays in place between calls."""
    return Resident(value)


def _checksum(framework: Framework, array: Any) -> int:
    checksum, on_host = 0, framework.to_host(array)
    if hasattr(on_host, "tocoo"):  # Reading a sparse matrix may sort its entries.
        elements = elements_of(on_host, None)
        on_host = elements.positions, elements.values
    for column in columns_in(on_host):
        values = np.ascontiguousarray(column.values())
        data = pickle.dumps(values) if values.dtype.hasobject else values.reshape(-1).view(np.uint8)
        checksum = zlib.crc32(memoryview(data), checksum)  # type: ignore[arg-type]
    return checksum


def _changeable_arrays(values: list[Any]) -> Iterator[tuple[Framework, Any]]:
    yield from ((Framework(), value) for value in values if is_plain_list(value))
    for framework, array in arrays_in(tuple(values)):
        if not isinstance(framework, (Jax, Lazy, OtherObject)) and (
            not isinstance(array, PLAIN_TYPES)
        ):
            yield framework, array


@contextlib.contextmanager
def _timed_imports() -> Iterator[list[int]]:
    """A variant with no `prepare` imports its library in a warm-up, which nobody is charged for."""
    original, times_ns = builtins.__import__, list[int]()
    caller = threading.get_ident()

    def timed(*arguments: Any, **keywords: Any) -> Any:
        earlier, start = len(times_ns), perf_counter_ns()
        try:
            return original(*arguments, **keywords)
        finally:
            if threading.get_ident() == caller:  # In place of the imports that this one made.
                times_ns[earlier:] = [perf_counter_ns() - start]

    builtins.__import__ = timed
    try:
        yield times_ns
    finally:
        if builtins.__import__ is timed:
            builtins.__import__ = original


class Prepared:
    """It cannot be restored without preparing again, so a change in it is looked for."""

    def __init__(self, variant: Variant, input_path: str) -> None:
        assert variant.prepare is not None
        self.originals = _sharing.Copy(input_path, _sharing.RESIDENT).values
        if not self.originals:
            raise WorkloadError(
                "it has a `prepare`, but nothing is resident; in what setup returns, write "
                "gpubench.resident(value) for each argument that stays in place"
            )
        if needed := unfilled(variant.prepare, 1, variant.parameters):
            raise WorkloadError(
                f"its `prepare` takes {needed[0]}, but gets only one resident argument at a time; "
                "to prepare several together, mark them as one, as in gpubench.resident((a, b))"
            )
        prepare = with_parameters(variant.prepare, 1, variant.parameters)
        start = perf_counter_ns()
        with _timed_imports() as imports_ns:
            self.values = {position: prepare(value) for position, value in self.originals.items()}
        wait_for(self.values)
        if wait := device_wait(variant.side == "gpu"):
            wait()
        self.ms = (perf_counter_ns() - start - sum(imports_ns)) / 1e6
        if any(value is None for value in self.values.values()):
            raise WorkloadError("its `prepare` returned nothing; add a `return`")

        self._checksums: dict[int, tuple[Framework, Any, int]] = {}
        everything = [*self.originals.values(), *self.values.values()]
        for framework, array in _changeable_arrays(everything):
            with contextlib.suppress(Exception):  # A packed or sharded form may not be readable.
                if id(array) not in self._checksums:
                    self._checksums[id(array)] = (framework, array, _checksum(framework, array))

    def require_unchanged(self) -> None:
        if any(_checksum(*array) != before for *array, before in self._checksums.values()):
            raise WorkloadError(
                "it changed its resident data after `prepare`, or returned a part of it. Return a "
                "new result from every call, and keep scratch space apart, as under functools.cache"
            )
