"""Finds a workload's own modules: those that it imports from outside the installed packages.

They are part of its identity, which is stored before anything is measured, and must be the same on
a machine where some variants cannot run. So imports are read from the source, and not by running
setup or a variant. A module is known by its name and contents, never by its path.
"""

from __future__ import annotations

import contextlib
import functools
import glob
import hashlib
import os
import pkgutil
import sys
import sysconfig
import time
from collections.abc import Iterable
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from gpubench._imports import imports_in, prefixes


class _Module(NamedTuple):
    name: str
    file: str | None  # A built-in module and a namespace package have none.
    folders: list[str] | None  # Where a package's modules are.
    loader: Any

    def contents(self) -> bytes:
        assert self.file is not None
        try:
            return Path(self.file).read_bytes()
        except NotADirectoryError:  # It is in a zip file.
            return bytes(self.loader.get_data(self.file))

    def package(self) -> str:
        return self.name if self.folders is not None else self.name.rpartition(".")[0]


def _from_spec(name: str, spec: ModuleSpec, folders: Iterable[str] | None) -> _Module:
    file = spec.origin if spec.has_location else None
    return _Module(name, file, None if folders is None else list(folders), spec.loader)


def _from_object(module: object) -> _Module | None:
    # Asking a lazy module for an attribute would load it.
    with contextlib.suppress(Exception):
        attributes = object.__getattribute__(module, "__dict__")
        spec = attributes["__spec__"]
        return _from_spec(spec.name, spec, attributes.get("__path__"))
    return None


def _search(name: str, folders: list[str]) -> _Module | None:
    """As an import would, but it runs neither the module nor its packages."""
    package, _, last = name.rpartition(".")
    for finder in sys.meta_path:
        with contextlib.suppress(Exception):
            if finder is PathFinder:  # Given the whole name, it may need the package imported.
                spec = PathFinder.find_spec(last, folders)
            else:
                spec = finder.find_spec(name, folders if package else None)
            if spec is not None:
                return _from_spec(name, spec, spec.submodule_search_locations)
    return None


@functools.cache
def _locate(name: str) -> _Module | None:
    if loaded := _from_object(sys.modules.get(name)):
        return loaded
    if not (package := name.rpartition(".")[0]):
        return _search(name, sys.path)
    parent = _locate(package)
    return _search(name, parent.folders) if parent and parent.folders else None


@functools.cache
def _files_installed_in(folder: Path) -> set[str]:
    """As by `pip install --target`. An editable install does not list its sources."""
    files: set[str] = set()
    for record in glob.glob(os.path.join(glob.escape(str(folder)), "*.dist-info", "RECORD")):
        with contextlib.suppress(OSError), open(record, errors="replace") as lines:
            files.update(line.rsplit(",", 2)[0] for line in lines)
    return files


@functools.cache
def _standard_library() -> list[Path]:
    folders = (sysconfig.get_path("stdlib"), sysconfig.get_config_var("DESTSHARED"))
    return [Path(folder).resolve() for folder in (os.path.dirname(os.__file__), *folders) if folder]


def _is_own_file(module: _Module | None) -> bool:
    if module is None or module.file is None or module.name.partition(".")[0] == "gpubench":
        return False
    # An editable install may be a link from site-packages to the sources.
    file = Path(module.file).resolve()
    if {"site-packages", "dist-packages"} & set(file.parts):
        return False
    return not any(
        folder in _standard_library()
        or str(file.relative_to(folder)) in _files_installed_in(folder)
        for folder in file.parents
    )


@functools.cache
def is_own(name: str) -> bool:
    """An editable install may keep its compiled modules in site-packages, so its package counts."""
    package = name.rpartition(".")[0]
    return (bool(package) and is_own(package)) or _is_own_file(_locate(name))


def _members(package: str) -> list[str]:
    found = _locate(package)
    if found is None or not found.folders or (found.file and not is_own(package)):
        return []
    return [f"{package}.{member.name}" for member in pkgutil.iter_modules(found.folders)]


class OwnModules:
    """Make it before the workload's file runs."""

    def __init__(self, path: str) -> None:
        self._path = path
        # Files are stamped by a coarser clock, which may be a tick of 10 ms behind this one.
        self._start_time = time.time() - 0.02
        self._first_folders = [os.path.dirname(path), os.getcwd(), *sys.path]
        self._loaded_before = set(sys.modules)
        self._reported = set(sys.modules)

    def _imported_at_the_top(self) -> list[str]:
        """Apart from what libraries generate, in folders that they add to the path."""
        loaded = set(sys.modules) - self._loaded_before
        tops = {name.partition(".")[0] for name in loaded}
        findable = {top for top in tops if _search(top, self._first_folders)}
        return [name for name in loaded if name.partition(".")[0] in findable]

    def digests(self, file_globals: dict[str, Any]) -> dict[str, str]:
        """By name, once the file has run."""
        digests: dict[str, str] = {}
        names = self._imported_at_the_top()

        def follow(source: bytes, package: str) -> None:
            imports = imports_in(source, package)
            names.extend(imports.names | imports.packages)
            for whole in filter(None, imports.packages):
                names.extend(_members(whole))

        def add(module: _Module | None) -> None:
            if module is None or module.file is None or module.name in digests:
                return
            if os.path.realpath(module.file) == os.path.realpath(self._path):
                return
            with contextlib.suppress(OSError):  # Then nothing can import it either.
                contents = module.contents()
                digests[module.name] = hashlib.sha256(contents).hexdigest()
                if module.file.endswith(".py"):
                    follow(contents, module.package())

        follow(Path(self._path).read_bytes(), "")
        # One that was loaded from a path need not be in sys.modules.
        for value in file_globals.values():
            if issubclass(type(value), ModuleType) and _is_own_file(_from_object(value)):
                add(_from_object(value))
        while names:
            for name in prefixes(names.pop()):
                if name and is_own(name):
                    add(_locate(name))
        return digests

    def _is_loaded_own_module(self, name: str) -> bool:
        """Not one that a library generated in this process, or cached under its own package."""
        modules = (_from_object(sys.modules.get(prefix)) for prefix in prefixes(name))
        files = [module for module in modules if module and module.file]
        if not files or files[-1].name != name or not _is_own_file(files[0]):
            return False
        with contextlib.suppress(OSError):
            return os.path.getmtime(str(files[-1].file)) < self._start_time
        return False

    def newly_imported(self) -> list[str]:
        """Since the last call. gpubench looks among them for any that `digests` missed."""
        new = set(sys.modules) - self._reported
        self._reported |= new
        return sorted(filter(self._is_loaded_own_module, new))
