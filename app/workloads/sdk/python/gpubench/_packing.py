"""Writes functions from a script or a notebook's cells as a workload file that others can run."""

from __future__ import annotations

import dataclasses
import dis
import functools
import hashlib
import os
import pickle
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, BinaryIO

import cloudpickle

from gpubench import _module_state
from gpubench._errors import Error
from gpubench._resident import Resident
from gpubench._unpacking import cached
from gpubench._variants import Variant

_CachedFunction: Any = type(functools.cache(len))


def _is_importable(function: Any) -> bool:
    module = sys.modules.get(function.__module__) if function.__module__ != "__main__" else None
    return getattr(module, function.__qualname__, None) is function


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, stream: BinaryIO) -> None:
        super().__init__(stream)
        self.definitions: list[Any] = []  # The functions and classes of the script or the cells.
        self.modules: set[str] = set()  # All that those may import.

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, (FunctionType, type, _CachedFunction)):
            self.modules.add(str(value.__module__))
            if value.__module__ == "__main__":
                self.definitions.append(value)
        elif isinstance(value, ModuleType):
            self.modules.add(value.__name__)
        elif isinstance(value, CodeType):
            steps = dis.get_instructions(value)
            self.modules.update(step.argval for step in steps if step.opname == "IMPORT_NAME")
        if isinstance(value, Resident):
            return Resident, (value.value,)
        if isinstance(value, _CachedFunction) and not _is_importable(value):
            return cached, (value.__wrapped__, *value.cache_parameters().values())
        return super().reducer_override(value)


def _names_in(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names_in(inner)


def _used_by(function: FunctionType) -> Iterator[tuple[str, Any]]:
    code, known = function.__code__, function.__globals__
    yield from ((name, known[name]) for name in _names_in(code) if name in known)
    yield from zip(code.co_freevars, (cell.cell_contents for cell in function.__closure__ or ()))
    yield from zip(code.co_varnames[: code.co_argcount][::-1], (function.__defaults__ or ())[::-1])


class _ShallowPickler(_Pickler):
    """Leaves out functions, so that only the value that is at fault fails."""

    def reducer_override(self, value: Any) -> Any:
        is_own = isinstance(value, FunctionType) and value.__module__ == "__main__"
        return (int, ()) if is_own else super().reducer_override(value)


def _can_be_sent(value: Any) -> bool:
    try:
        with open(os.devnull, "wb") as nowhere:
            _ShallowPickler(nowhere).dump(value)
    except Exception:
        return False
    return True


def _refusal(what: str, definitions: list[Any], cause: Exception) -> Error:
    culprits = (
        f"{function.__name__} uses `{name}`, a {type(value).__name__}, which"
        for function in reversed(definitions)
        if isinstance(function, FunctionType)
        for name, value in _used_by(function)
        if not _can_be_sent(value)
    )
    return Error(
        f"{next(culprits, what)} cannot be sent to another process ({cause}). Make it inside a "
        "function under functools.cache, and call that where it is needed; or put the code in a "
        "file, and give gpubench.run its path"
    )


def _dump(value: Any, what: str, file: Path) -> set[str]:
    with file.open("wb") as stream:
        pickler = _Pickler(stream)
        try:
            pickler.dump(value)
        except OSError:
            raise
        except Exception as error:  # Each library refuses in its own way.
            raise _refusal(what, pickler.definitions, error) from None
        pickler.dump(pickler.definitions[::-1])
    return pickler.modules


def _digest(files: list[Path]) -> str:
    digest = hashlib.sha256()
    for file in files:
        with file.open("rb") as stream:
            while block := stream.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()


def pack(names: dict[str, Any], variants: list[Variant], file: Path) -> None:
    """`names` are a workload file's globals. The functions go in more files beside `file`."""
    parts = [file.with_name("names")]
    modules = _dump(names, "setup, or another function given by keyword,", parts[0])
    for place, variant in enumerate(variants):
        parts.append(file.with_name(f"variant{place}"))
        modules |= _dump((variant.function, variant.prepare), variant.name, parts[-1])
    parts += _module_state.save(file.with_name("modules"))
    settings = [dataclasses.replace(one, function=len, prepare=None) for one in variants]
    folders = [os.path.abspath(folder) for folder in sys.path]
    # Set in a cell, it would not reach the other processes, and JAX would compute in float32.
    has_x64 = "jax" in sys.modules and sys.modules["jax"].config.jax_enable_x64
    environment = {"JAX_ENABLE_X64": "1"} if has_x64 else {}
    file.with_name("contents").write_bytes(pickle.dumps((folders, environment, settings)))
    imports = [name for name in sorted(modules) if all(map(str.isidentifier, name.split(".")))]
    # A workload's identity comes from its file, and from the modules that the file names.
    file.write_text(
        f"# {_digest(parts)} {environment} {settings!a}\n"
        "import gpubench._unpacking\n"
        "gpubench._unpacking.unpack(globals())\n"
        "if False:\n"
        f"    import {', '.join(name for name in imports if name != '__main__') or 'sys'}\n",
        encoding="utf-8",
    )
