"""Carries what a script or a cell has set in a person's own modules to the other processes.

Those import a module afresh, so after `config.BATCH = 8` they would measure other work.
"""

from __future__ import annotations

import contextlib
import functools
import pickle
import sys
from collections.abc import Iterator, Sequence
from enum import Enum
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path, PurePath
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from gpubench._errors import WorkloadError
from gpubench._frameworks import PLAIN_TYPES
from gpubench._modules import is_own

# A variable, or an attribute of one: ("config", "batch").
Place = tuple[str, ...]


class _Unsent(NamedTuple):
    """Stands for a value that is not data."""

    function: str | None  # Its full name, if it is one.

    @classmethod
    def of(cls, value: Any) -> _Unsent:
        is_function = isinstance(value, FunctionType)
        return cls(f"{value.__module__}.{value.__qualname__}" if is_function else None)


def _is_data(value: Any, depth: int = 8) -> bool:
    if type(value) in (list, tuple, set, frozenset, dict):
        items = [*value, *value.values()] if isinstance(value, dict) else value
        return depth > 0 and all(_is_data(item, depth - 1) for item in items)
    if type(value) is np.ndarray:
        return not value.dtype.hasobject
    return isinstance(value, (*PLAIN_TYPES, range, np.dtype, PurePath)) and (
        not isinstance(value, Enum)
    )


def _holds_settings(value: Any) -> bool:
    """A class of the person's own, an object of one, or a namespace."""
    kind = value if isinstance(value, type) else type(value)
    return kind.__name__.endswith("Namespace") or is_own(str(kind.__module__))


def _data_in(owner: Any, place: Place = ()) -> Iterator[tuple[Place, Any]]:
    for name, value in list(getattr(owner, "__dict__", {}).items()):
        if name.startswith("__"):
            continue
        yield (*place, name), value if _is_data(value) else _Unsent.of(value)
        if len(place) < 2 and not isinstance(value, Enum) and _holds_settings(value):
            yield from _data_in(value, (*place, name))


def save(folder: Path) -> list[Path]:
    """A file for each module, so that a process reads only those that it imports."""
    folder.mkdir()
    files = []
    for name, module in sorted(sys.modules.copy().items()):
        # Asking a lazy module for an attribute would load it.
        source = str(vars(module).get("__file__")) if type(module) is ModuleType else ""
        may_be_own = source.endswith(".py") and "-packages/" not in source and name != "__main__"
        if may_be_own and is_own(name) and (data := dict(_data_in(module))):
            files.append(folder / name)
            files[-1].write_bytes(pickle.dumps(data))
    return files


def _fresh_values(
    module: ModuleType, saved: dict[Place, Any]
) -> Iterator[tuple[Place, Any, Any, Any]]:
    """Each place with its owner, its value here and the caller's."""
    for place, value in saved.items():
        with contextlib.suppress(AttributeError):  # The file may have changed since.
            owner = functools.reduce(getattr, place[:-1], module)
            yield place, owner, getattr(owner, place[-1], None), value


def _apply(module: ModuleType, saved: dict[Place, Any]) -> None:
    values = list(_fresh_values(module, saved))
    # The caller has filled a cache that is empty here, and a private flag may say that it is full.
    lacks_cache = any(isinstance(value, _Unsent) and _is_data(fresh) for *_, fresh, value in values)
    for place, owner, fresh, value in values:
        variable = ".".join([module.__name__, *place])
        if isinstance(value, _Unsent):
            if value.function and isinstance(fresh, FunctionType) and _Unsent.of(fresh) != value:
                raise WorkloadError(
                    f"the caller has replaced {variable}, which cannot be done in another process; "
                    "replace it inside the variant, or in its file"
                )
        elif not (lacks_cache and place[-1].startswith("_")) and (
            not _is_data(fresh) or pickle.dumps(fresh) != pickle.dumps(value)
        ):
            # It sets a field of a frozen dataclass too.
            (setattr if isinstance(owner, type) else object.__setattr__)(owner, place[-1], value)
            print(f"{variable} has its value from the caller, and not from its file")


class Finder:
    """On `sys.meta_path`, gives each module its saved data as soon as it has run."""

    def __init__(self, folder: Path) -> None:
        self._files = {file.name: file for file in folder.iterdir()}

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        if name not in self._files:
            return None
        finders = (one for one in sys.meta_path if one is not self and hasattr(one, "find_spec"))
        spec = next(filter(None, (finder.find_spec(name, path) for finder in finders)), None)
        saved = self._files[name]

        class Loader(SourceFileLoader):
            def exec_module(self, module: ModuleType) -> None:
                super().exec_module(module)
                _apply(module, pickle.loads(saved.read_bytes()))

        if spec is not None and isinstance(spec.loader, SourceFileLoader):
            spec.loader = Loader(name, spec.loader.path)
        return spec
