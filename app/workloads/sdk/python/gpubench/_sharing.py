"""Passes the input and the reference between processes, through a file in memory.

A section of the file is a pickle of a value's structure, and each array's bytes as they are.
The input has two, so that the resident arguments share no object with the others.
"""

from __future__ import annotations

import io
import mmap
import pickle
from typing import Any, NamedTuple

import numpy as np

from gpubench._array_types import Bytes
from gpubench._errors import WorkloadError
from gpubench._frameworks import arrays_in
from gpubench._rule import Tolerances
from gpubench._tables import table_of
from gpubench._validation import compare

INPUT = "/dev/fd/5"
REFERENCE = "/dev/fd/6"
WIDENED_REFERENCE = "/dev/fd/8"

PER_CALL, RESIDENT = range(2)

# JAX copies a host array that is aligned to less.
_ALIGNMENT = 64
_CHUNK = 1 << 18


def in_order(*by_position: dict[int, Any]) -> tuple[Any, ...]:
    merged = {position: value for values in by_position for position, value in values.items()}
    return tuple(merged[position] for position in sorted(merged))


class Arguments(NamedTuple):
    """The input's sections, each by position."""

    per_call: dict[int, Any]
    resident: dict[int, Any]


def _split(value: Any, pickler: type[pickle.Pickler] = pickle.Pickler) -> tuple[bytes, list[Bytes]]:
    buffers: list[pickle.PickleBuffer] = []
    structure = io.BytesIO()
    pickler(structure, protocol=5, buffer_callback=buffers.append).dump(value)
    return structure.getvalue(), [np.frombuffer(buffer.raw(), np.uint8) for buffer in buffers]


def _same_bytes(first: list[Bytes], second: list[Bytes]) -> bool:
    return [one.size for one in first] == [other.size for other in second] and all(
        np.array_equal(one[start : start + _CHUNK], other[start : start + _CHUNK])
        for one, other in zip(first, second)
        for start in range(0, one.size, _CHUNK)
    )


def _aligned_empty(size: int) -> Bytes:
    room = np.empty(size + _ALIGNMENT, np.uint8)
    start = -room.ctypes.data % _ALIGNMENT
    return room[start : start + size]


def store(
    sections: tuple[Any, ...], path: str, what: str, pickler: type[pickle.Pickler] = pickle.Pickler
) -> None:
    try:
        split = [_split(value, pickler) for value in sections]
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        raise WorkloadError(
            f"{what} cannot be passed to other processes; make it of arrays, numbers and other "
            "values that pickle takes"
        ) from error
    with open(path, "wb") as file:
        pickle.dump(
            [(structure, [one.size for one in arrays]) for structure, arrays in split], file
        )
        for _, arrays in split:
            for array in arrays:
                file.write(bytes(-file.tell() % _ALIGNMENT))
                file.write(array.data)


def _map(path: str) -> list[tuple[bytes, list[Bytes]]]:
    with open(path, "rb") as file:
        contents = pickle.load(file)
        offset = file.tell()
        whole = np.frombuffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY), np.uint8)
    sections: list[tuple[bytes, list[Bytes]]] = []
    for structure, sizes in contents:
        sections.append((structure, []))
        for size in sizes:
            offset += -offset % _ALIGNMENT
            sections[-1][1].append(whole[offset : offset + size])
            offset += size
    return sections


def view(path: str, section: int = 0) -> Any:
    """The stored value, without a copy. Changes to it stay in this process."""
    structure, arrays = _map(path)[section]
    return pickle.loads(structure, buffers=arrays)


def view_input() -> Arguments:
    return Arguments(view(INPUT, PER_CALL), view(INPUT, RESIDENT))


def modules_named_in(path: str) -> set[str]:
    """Those that define the stored values' classes and functions."""
    modules: set[str] = set()

    class Recorder(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            modules.add(module)
            return super().find_class(module, name)

    for structure, arrays in _map(path):
        Recorder(io.BytesIO(structure), buffers=arrays).load()
    return modules


def _pickles_as(value: Any, structure: bytes, arrays: list[Bytes]) -> bool:
    try:
        own_structure, own_arrays = _split(value)
    except (pickle.PicklingError, TypeError, AttributeError):
        return False
    return own_structure == structure and _same_bytes(own_arrays, arrays)


def _is_same(now: Any, before: Any) -> bool:
    if _pickles_as(now, *_split(before)):
        return True
    # Reading a table fills its caches and rearranges its memory, which changes no value.
    has_table = any(table_of(part) for _, part in arrays_in(now))
    return has_table and compare(now, before, Tolerances(0, 0)).valid


class Copy:
    """A variant's own copy of one section's arguments, in memory like any that NumPy allocates."""

    def __init__(self, path: str, section: int) -> None:
        self._path, self._section = path, section
        self._structure, self._originals = _map(path)[section]
        self._copies = [_aligned_empty(original.size) for original in self._originals]
        self.values: dict[int, Any] = {}
        self.restore()
        # Pickling again need not give the stored bytes, but it gives the same ones each time.
        self._unchanged_structure = _split(self.values)[0]

    def restore(self) -> None:
        for copy, original in zip(self._copies, self._originals):
            np.copyto(copy, original)
        self.values = pickle.loads(self._structure, buffers=self._copies)

    def is_changed(self) -> bool:
        return not _pickles_as(self.values, self._unchanged_structure, self._originals) and bool(
            self.changed_positions()
        )

    def changed_positions(self) -> list[int]:
        before = view(self._path, self._section)
        return [place for place, now in self.values.items() if not _is_same(now, before[place])]
