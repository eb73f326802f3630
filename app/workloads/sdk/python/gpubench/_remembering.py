"""Finds a variant that hands back an earlier result, and so did no work.

Memory that outlives the first result is overwritten. A variant that only reuses a buffer fills it
again, and one that remembered returns the poison. What cannot be written is known by its identity.
"""

from __future__ import annotations

import contextlib
import weakref
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from gpubench._frameworks import arrays_in, is_plain_list, packages_of

_POISON_INTEGER = 90
# An array from the top of the file may be a constant, such as a histogram's edges, which must be
# left as it is. If it is nearly all of the result, it is a buffer.
_LEAST_BUFFER_OVER_REST = 8
_of_the_file: dict[int, Any] = {}


def is_poison(element: Any) -> bool:
    if isinstance(element, np.bool_):
        return bool(element)
    # PyTorch's storage is filled with bytes of all ones.
    return bool(element != element or element in (_POISON_INTEGER, -1, 0xFF))


def _arrays(value: Any) -> Iterator[Any]:
    for _, array in arrays_in(value):
        packages = packages_of(type(array))
        if "pandas" in packages and hasattr(array, "iloc"):
            columns = [column for _, column in array.items()] if array.ndim == 2 else [array]
            yield from (one.to_numpy() for one in columns if isinstance(one.dtype, np.dtype))
        elif "scipy" in packages and isinstance(getattr(array, "data", None), np.ndarray):
            yield array.data
        elif hasattr(type(array), "nbytes") or hasattr(type(array), "estimated_size"):
            yield array


def _owner(array: Any) -> Any:
    """The array, or PyTorch's storage, of which it is a view."""
    while hasattr(base := getattr(array, "base", None), "nbytes") and hasattr(base, "dtype"):
        array = base
    is_dense_tensor = str(getattr(array, "layout", "")) == "torch.strided"
    return array.untyped_storage() if is_dense_tensor else array


def note_arrays_of_file(names: dict[str, Any]) -> None:
    own = {name: value for name, value in names.items() if not name.startswith("__")}
    _of_the_file.update((id(owner), owner) for owner in map(_owner, _arrays(own)))


class _Part(NamedTuple):
    owner: weakref.ref[Any]
    byte_count: int
    view: dict[str, Any] | None  # Where in its owner a NumPy array lies.


def _overwrite(owner: Any, view: dict[str, Any] | None) -> bool:
    """Returns whether the array could be overwritten."""
    if view is not None and isinstance(owner, np.ndarray):
        if not owner.flags.writeable or owner.dtype.kind not in "biufc":
            return False
        writable = {**view, "data": (view["data"][0], False)}
        owner = np.asarray(SimpleNamespace(__array_interface__=writable))
    if hasattr(owner, "byteswap") and hasattr(owner, "fill_"):  # PyTorch's storage is bytes.
        owner.fill_(0xFF)  # NaN, in every floating-point type.
        return True
    name = str(getattr(owner, "dtype", ""))
    poison = np.nan if "float" in name or "complex" in name else _POISON_INTEGER
    with contextlib.suppress(Exception):  # Each library refuses in its own way.
        if hasattr(owner, "fill_"):  # Warp
            owner.fill_(poison)
            return True
        if hasattr(owner, "fill") or hasattr(owner, "copy_to_host"):
            owner[() if owner.ndim == 0 else slice(None)] = poison
            return True
    return False


class FirstResult:
    """Refers to its arrays weakly, so that only what the variant keeps stays alive."""

    def __init__(self, returned: Any, arguments: tuple[Any, ...]) -> None:
        inputs = {id(owner): owner for owner in map(_owner, _arrays(arguments))}
        self._parts: list[_Part] = []
        self._unwritable: list[Any] = []
        is_own_list = is_plain_list(returned) and all(returned is not one for one in arguments)
        self._list: list[Any] | None = returned if is_own_list else None
        for array in _arrays(returned):
            if id(owner := _owner(array)) in inputs:
                continue
            size = array.nbytes if hasattr(array, "nbytes") else array.estimated_size()
            if size == 0:
                continue
            view = array.__array_interface__ if isinstance(array, np.ndarray) else None
            with contextlib.suppress(TypeError):  # A scalar has no weak references.
                self._parts.append(_Part(weakref.ref(owner), size, view))
        if isinstance(returned, np.number) and id(returned) not in inputs:
            self._unwritable.append(returned)

    def overwrite_what_is_kept(self) -> bool:
        """Call it once gpubench has dropped the result. True if anything may be overwritten."""
        if self._list is not None:
            self._list[:] = [np.nan] * len(self._list)
            self._list = None
            return True
        owners = [(part, part.owner()) for part in self._parts]
        kept = [(part, owner) for part, owner in owners if owner is not None]
        file_bytes = sum(part.byte_count for part, owner in kept if id(owner) in _of_the_file)
        other_bytes = sum(part.byte_count for part in self._parts) - file_bytes
        if file_bytes <= _LEAST_BUFFER_OVER_REST * other_bytes:
            kept = [(part, owner) for part, owner in kept if id(owner) not in _of_the_file]
        if not kept:
            return False
        _, largest = max(kept, key=lambda pair: pair[0].byte_count)
        for part, owner in kept:
            if not _overwrite(owner, part.view) and owner is largest:
                self._unwritable.append(owner)
        return True

    def is_returned_again(self, returned: Any) -> bool:
        return bool(self._unwritable) and any(
            _owner(array) is self._unwritable[0] for array in _arrays(returned)
        )
