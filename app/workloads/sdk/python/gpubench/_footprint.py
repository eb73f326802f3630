"""Follows where a traced call's arrays come from, and how much memory they take at once."""

from __future__ import annotations

import weakref
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from gpubench._array_types import Array
from gpubench._costs import Call, numpy_arrays_in


def _owner(array: Array) -> Array:
    """The array whose memory it is a view of."""
    while isinstance(array.base, np.ndarray):
        array = array.base
    return array


@dataclass
class _Memory:
    reference: weakref.ref[Array]
    made_bytes: int = 0  # By a modelled operation, and so on the card.
    bytes_to_upload: int = 0  # It is neither that nor an argument, and these were not yet read.
    uploaded_bytes: int = 0


class Footprint:
    def __init__(self, arguments: Iterable[Array]) -> None:
        self._alive: dict[int, _Memory] = {}
        self._made_bytes = 0
        self.peak_bytes = 0
        # To and from the part of the call that is not modelled, and so stays on the CPU.
        self.exchanged_bytes = 0
        for array in arguments:
            self._memory_of(_owner(array))

    def _memory_of(self, owner: Array, made_bytes: int = 0, bytes_to_upload: int = 0) -> _Memory:
        key = id(owner)
        if key not in self._alive:
            reference = weakref.ref(owner, lambda _: self._forget(key))
            self._alive[key] = _Memory(reference, made_bytes, bytes_to_upload)
            self._made_bytes += made_bytes
            self.peak_bytes = max(self.peak_bytes, self._made_bytes)
        return self._alive[key]

    def _forget(self, key: int) -> None:
        memory = self._alive.pop(key)
        self._made_bytes -= memory.made_bytes
        self.exchanged_bytes += memory.uploaded_bytes

    def add_modelled(self, call: Call) -> None:
        for array in call.operands:
            owner = _owner(array)
            memory = self._memory_of(owner, bytes_to_upload=owner.nbytes)
            read = min(memory.bytes_to_upload, array.nbytes)
            memory.bytes_to_upload -= read
            memory.uploaded_bytes += read
        for owner in map(_owner, call.outputs):
            self._memory_of(owner, made_bytes=owner.nbytes)

    def add_view(self, call: Call) -> None:
        """`empty` makes memory with no operation, and `as_strided` hides whose it is."""
        owners = {id(_owner(array)) for array in call.operands}
        for owner in map(_owner, call.outputs):
            if id(owner) not in owners:
                self._memory_of(owner, made_bytes=owner.nbytes if owner.base is None else 0)

    def add_unmodelled(self, call: Call) -> None:
        for array in call.operands:
            memory = self._alive.get(id(_owner(array)))
            self.exchanged_bytes += min(array.nbytes, memory.made_bytes) if memory else 0

    def kept_bytes(self, result: object) -> int:
        """What the call read that outlives it and is no argument, such as a module's arrays."""
        returned = {id(_owner(array)) for array in numpy_arrays_in([result])}
        alive = list(self._alive.items())
        return sum(memory.uploaded_bytes for key, memory in alive if key not in returned)
