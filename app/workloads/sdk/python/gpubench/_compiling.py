"""Counts the compilations of the loaded libraries. A call that compiles nothing pays nothing."""

from __future__ import annotations

import contextlib
import functools
import sys
from typing import Any, Callable

_count = 0


def compilations() -> int:
    """So far, by the libraries that are watched."""
    return _count


def _add_one() -> None:
    global _count
    _count += 1


def _count_calls(owner: Any, name: str) -> None:
    function = getattr(owner, name)

    @functools.wraps(function)
    def counting(*arguments: Any, **keywords: Any) -> Any:
        _add_one()
        return function(*arguments, **keywords)

    setattr(owner, name, counting)


def _watch_jax(monitoring: Any) -> None:
    def on_event(event: str, *_: Any, **__: Any) -> None:
        if event == "/jax/core/compile/backend_compile_duration":
            _add_one()

    monitoring.register_event_duration_secs_listener(on_event)


def _watch_numba(events: Any) -> None:
    methods = {"on_start": lambda *_: _add_one(), "on_end": lambda *_: None}
    listener = type("Listener", (events.Listener,), methods)()
    for kind in ("numba:compile", "numba-cuda:compile"):
        with contextlib.suppress(ValueError):  # One may refuse the other's name.
            events.register(kind, listener)


_unwatched: dict[str, Callable[[Any], None]] = {
    "jax.monitoring": _watch_jax,
    "numba.core.event": _watch_numba,
    "numba.cuda.core.event": _watch_numba,
    # CuPy comes here for each kernel that it does not have in memory, even if it is on the disk.
    "cupy.cuda.compiler": lambda compiler: _count_calls(compiler, "_compile_module_with_cache"),
    "pyopencl": lambda opencl: _count_calls(opencl.Program, "build"),
}


def watch_compilers() -> None:
    """Of the libraries that have been loaded since the last call."""
    for name in _unwatched.keys() & sys.modules.keys():
        with contextlib.suppress(AttributeError):  # Another version may lack the hook.
            _unwatched.pop(name)(sys.modules[name])
