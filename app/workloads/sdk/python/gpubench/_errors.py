"""Tells a case that cannot run here from one that went wrong, and words both.

An exception's text may hold a key or a private path. So `summary` and `skip`, which are stored,
have only its type and place, and its text goes in the fields that the terminal shows.
"""

from __future__ import annotations

import errno
import os
import sys
import traceback


class Skip(Exception):
    """Raise it in a variant that cannot run on this machine. Its text is the reason."""


class Error(Exception):
    """gpubench refused to run, or has no results. Its text gives the cause and the fix."""


class WorkloadError(Error):
    """A mistake in a workload. Its text gives the cause and the fix, and is stored."""


# The frameworks have no exception class in common, and importing theirs would load them.
_SIGNS_OF_NO_MEMORY = (
    "MemoryError",
    "RESOURCE_EXHAUSTED",
    "OUT_OF_MEMORY",
    "cudaErrorMemoryAllocation",
    "hipErrorOutOfMemory",
    "CUDA error: out of memory",
    "CUDA out of memory",
    "HIP error: out of memory",
    "HIP out of memory",
    "ResourceExhaustedError",
    "Dst tensor is not initialized",  # TensorFlow, when an upload finds no room.
    "Failed to allocate",
    "_ALLOC_FAILED",
    "can't allocate memory",
    "INVALID_BUFFER_SIZE",
)
_SIGNS_OF_NO_GPU = (
    "cudaErrorInsufficientDriver",
    "cudaErrorNoDevice",
    "CUDA_ERROR_NO_DEVICE",
    "CudaSupportError",
    "DynamicLibNotFoundError",
    "not compiled with CUDA",
    "no NVIDIA driver",
    "No CUDA GPUs",
    "No HIP GPUs",
    "No visible GPU devices",
    "hipErrorNoDevice",
    '"cuda" device requested but',
    "Invalid device identifier: cuda",
    "Unknown backend",
    "DEVICE_NOT_FOUND",
    "PLATFORM_NOT_FOUND",
    "no CL platforms",
)
_SIGNS_OF_BUSY_GPU = (
    "cudaErrorDevicesUnavailable",
    "CUDA_ERROR_DEVICE_UNAVAILABLE",
    "busy or unavailable",
    "DEVICE_NOT_AVAILABLE",
    "Failed to acquire primary context",
    "no supported devices found for platform",  # JAX, when it could make no context.
)
_SIGNS_OF_TYPOS = ("cannot import name", "attempted relative import")
_PACKAGE = os.path.dirname(__file__)


def _place(error: BaseException, path: str) -> str:
    """The last line of the workload's file that ran, as " at mine.py:12"."""
    if isinstance(error, SyntaxError) and error.lineno and os.path.isfile(error.filename or ""):
        return f" at {os.path.basename(str(error.filename))}:{error.lineno}"
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == path]
    return f" at {os.path.basename(path)}:{lines[-1]}" if lines else ""


def _summary(error: BaseException, path: str) -> str:
    kind = "it called sys.exit" if isinstance(error, SystemExit) else type(error).__name__
    return kind + _place(error, path)


def _headline(error: BaseException, path: str) -> str:
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    first_line = (text or "").strip().partition("\n")[0][:300]
    return _summary(error, path) + (f": {first_line}" if first_line else "")


def _of_the_machine(error: BaseException, path: str) -> dict[str, object] | None:
    """The reply, if the cause lies in the machine and not in the workload."""
    text = f"{type(error).__name__}: {error}"
    summary, headline = _summary(error, path), _headline(error, path)
    if isinstance(error, Skip):
        return {"skip": str(error) or "it raised gpubench.Skip", "always": True}
    if isinstance(error, ModuleNotFoundError) and error.name:
        missing = f"No module named {error.name!r}"
        return {"skip": missing, "always": True, "detail": f"{missing} in {sys.executable}"}
    if isinstance(error, ImportError) and not any(sign in text for sign in _SIGNS_OF_TYPOS):
        return {"skip": f"a package would not load ({summary})", "always": True, "detail": headline}
    # Before memory, since cuDF raises MemoryError for whatever stops an allocation.
    if any(sign in text for sign in _SIGNS_OF_NO_GPU):
        return {"skip": f"no usable GPU ({summary})", "always": True, "detail": headline}
    if any(sign in text for sign in _SIGNS_OF_BUSY_GPU):
        busy = f"the GPU is busy or unavailable ({summary})"
        return {"error": headline, "summary": busy, "busy": True}
    if (
        isinstance(error, MemoryError)
        or (isinstance(error, OSError) and error.errno == errno.ENOMEM)
        or any(sign in text for sign in _SIGNS_OF_NO_MEMORY)
    ):
        return {"skip": f"out of memory ({summary})", "detail": headline}
    return None


def _traceback(error: BaseException) -> str:
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(_PACKAGE)]
    return "".join(report.format())


def reply_to(error: BaseException, path: str) -> dict[str, object]:
    """The reply to a request during which `error` was raised."""
    if isinstance(error, WorkloadError):
        place = _place(error, path).lstrip()
        text = f"{error} ({place})" if place else str(error)
        return {"error": text, "summary": text, "traceback": str(error.__cause__ or "")}
    return _of_the_machine(error, path) or {
        "error": _headline(error, path),
        "summary": _summary(error, path),
        "traceback": _traceback(error),
    }


def reply_to_loading(error: BaseException, path: str) -> dict[str, object]:
    """The same while the file's top level ran, which no variant can do without."""
    reply = reply_to(error, path)
    if "busy" in reply:
        return reply
    if "skip" in reply:
        cause = str(reply.get("detail", reply["skip"]))
        if (place := _place(error, path)) not in cause:
            cause += f",{place}"
        return {
            "error": f"{cause}. Every variant runs the top of the file, so move that line into the "
            "variant that needs it, which alone is then skipped"
            + ("; or install the package" if isinstance(error, ImportError) else ""),
            "summary": reply["skip"],
        }
    if not isinstance(error, WorkloadError):
        reply["error"] = f"{reply['error']}; fix it, so that Python can import the file"
    return reply
