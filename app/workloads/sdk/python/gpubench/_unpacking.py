"""Unpacks the functions that `gpubench.run` was given, in a workload's process."""

from __future__ import annotations

import dataclasses
import functools
import inspect
import os
import pickle
import sys
from pathlib import Path
from typing import Any, Callable

from gpubench import _module_state
from gpubench._remembering import note_arrays_of_file
from gpubench._variants import Deferred, Variant, declared


def cached(function: Callable[..., Any], size: int | None, typed: bool) -> Callable[..., Any]:
    """Makes a function under `functools.cache` again, with nothing in its cache."""
    return functools.lru_cache(size, typed)(function)


def _unpickled(file: Path) -> Any:
    with file.open("rb") as stream:
        unpickler = pickle.Unpickler(stream)
        value, definitions = unpickler.load(), unpickler.load()
    for definition in definitions:
        # The input names its classes and functions by where they were defined.
        vars(sys.modules["__main__"]).setdefault(definition.__name__, definition)
        note_arrays_of_file(getattr(inspect.unwrap(definition), "__globals__", {}))
    return value


def unpack(names: dict[str, Any]) -> None:
    """Into the globals of the file that stands for them, beside which they lie.

    A variant is loaded only where it runs, since it may hold a library or an array of a GPU.
    """
    folder = Path(names["__file__"]).parent
    folders: list[str]
    variants: list[Variant]
    folders, environment, variants = pickle.loads((folder / "contents").read_bytes())
    os.environ.update(environment)
    sys.path[1:1] = [one for one in folders if one not in sys.path]
    sys.meta_path.insert(0, _module_state.Finder(folder / "modules"))
    names.update(_unpickled(folder / "names"))
    declared.clear()
    for place, variant in enumerate(variants):
        load = functools.cache(functools.partial(_unpickled, folder / f"variant{place}"))
        declared.append(dataclasses.replace(variant, function=Deferred(load)))
