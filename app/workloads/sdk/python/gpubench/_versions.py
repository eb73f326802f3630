"""What a process does under --baseline, so that two versions differ only in their own code."""

from __future__ import annotations

import importlib.metadata
import json
import os
import random
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from urllib.parse import unquote, urlsplit

import numpy as np

_STANDARD_LIBRARY = Path(os.__file__).resolve().parent

_random = random.Random()  # The workload may seed the shared one.
_heap_padding: list[object] = []


def other_version() -> str | None:
    """The other version's file, if there is one."""
    return os.environ.get("GPUBENCH_OTHER_VERSION")


def _is_git_root(folder: Path) -> bool:
    return os.path.exists(folder / ".git")


def _checkouts(own_file: str, other_file: str) -> tuple[Path, Path]:
    """Their git roots, or where the paths last differ: `a` and `b`, for `a/x/f` and `b/x/f`."""
    files = Path(own_file).resolve(), Path(other_file).resolve()
    own, other = (next(filter(_is_git_root, file.parents), None) for file in files)
    if own and other and own != other:
        return own, other
    own, other = (file.parent for file in files)
    while own != other and own.name == other.name:
        own, other = own.parent, other.parent
    return own, other


def _files_installed_from(checkouts: tuple[Path, Path]) -> set[Path]:
    """As by `pip install ./head`, which records where the package came from (PEP 610)."""
    files: set[Path] = set()
    for package in importlib.metadata.distributions():
        origin = json.loads(package.read_text("direct_url.json") or "{}")
        source = Path(unquote(urlsplit(origin.get("url", "")).path))
        is_copy = "dir_info" in origin and not origin["dir_info"].get("editable")
        if is_copy and any(map(source.resolve().is_relative_to, checkouts)):
            files.update(Path(file.locate()) for file in package.files or [])
    return files


class _OwnCheckoutFinder:
    """The current folder, PYTHONPATH or an editable install may all lead to the other checkout.

    Both versions would then time the same code. This takes the module from the same place here.
    """

    def __init__(self, own: Path, other: Path) -> None:
        self._own, self._other = own, other
        # Two plain folders may well share a helper, and one may be the whole home folder.
        self._are_git_roots = _is_git_root(own) and _is_git_root(other)
        self._installed = _files_installed_from((own, other)) if self._are_git_roots else set()

    def _counterpart(self, folder: Path) -> Path | None:
        # One checkout may lie inside the other.
        is_own = folder.is_relative_to(self._own) and self._own.is_relative_to(self._other)
        is_installed = "site-packages" in folder.parts or folder.is_relative_to(_STANDARD_LIBRARY)
        if is_own or is_installed or not folder.is_relative_to(self._other):
            return None
        return self._own / folder.relative_to(self._other)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        if path is not None:  # A package's modules follow the package.
            return None
        finders = (one for one in sys.meta_path if one is not self and hasattr(one, "find_spec"))
        spec = next(filter(None, (finder.find_spec(name, None) for finder in finders)), None)
        if spec is None:
            return None
        if spec.origin and Path(spec.origin) in self._installed:
            raise ImportError(
                f"{name} is a checkout's installed copy; add its folder to PYTHONPATH"
            )
        places = list(spec.submodule_search_locations or [])
        if not places and spec.has_location and spec.origin:
            places = [spec.origin]
        folders = [self._counterpart(Path(place).resolve().parent) for place in places]
        found = PathFinder.find_spec(name, [str(folder) for folder in folders if folder])
        if not found and any(folders) and self._are_git_roots:
            raise ImportError(f"{name} is only in the other version; add its folder to PYTHONPATH")
        return found or spec


def keep_to_own_checkout(path: str) -> None:
    other_file = other_version()
    if other_file is None:
        return
    own, other = _checkouts(path, other_file)
    if own != other:
        sys.meta_path.insert(0, _OwnCheckoutFinder(own, other))
        # Ahead of an installed copy, which both versions would share.
        folders = (own, own / "src")
        sys.path[1:1] = [str(one) for one in folders if one != Path(path).resolve().parent]


def shuffle_heap() -> None:
    """Moves the places that later allocations get.

    They follow from the process's history, down to the length of the file's name, and an array's
    alignment can change its speed by a sixth. This makes that noise between rounds, not a bias.
    """
    if other_version() is not None:
        _heap_padding.clear()
        # Up to the largest block that comes from the heap. Their pages are never touched.
        blocks = [np.empty(int(2 ** _random.uniform(4, 24)), np.uint8) for _ in range(64)]
        _heap_padding.extend(_random.sample(blocks, len(blocks) // 2))
