"""Finds the gpubench program, and runs it with the flags that keywords stand for."""

from __future__ import annotations

import contextlib
import fcntl
import os
import re
import shutil
import signal
import struct
import subprocess
import sys
import tempfile
import termios
import tty
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from gpubench._errors import Error
from gpubench._progress import Progress

_REFUSED = 2
_SECONDS_TO_STOP = 15
# Becomes the program, which then gets SIGTERM if the caller is killed, as when a kernel restarts.
_LAUNCHER = """
import ctypes, os, signal, sys
PR_SET_PDEATHSIG = 1
ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
os.execv(sys.argv[1], sys.argv[1:])
"""


class Outcome(NamedTuple):
    status: int
    output: str
    messages: str


def _text(value: Any) -> str:
    if isinstance(value, os.PathLike):
        return os.fspath(value)  # type: ignore[no-any-return]
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(_text, value))
    return str(value)


def flags_of(keywords: Mapping[str, Any]) -> list[str]:
    words: list[str] = []
    for keyword, value in keywords.items():
        if value is None or value is False:
            continue
        words.append("--" + keyword.replace("_", "-"))
        if isinstance(value, Mapping):
            words.extend(f"{name}={_text(one)}" for name, one in value.items())
        elif isinstance(value, Iterable) and not isinstance(value, str):
            words.extend(map(_text, value))
        elif value is not True:
            words.append(_text(value))
    return words


def _program_and_environment() -> tuple[str, dict[str, str]]:
    environment = {
        "GPUBENCH_PYTHON": sys.executable,
        **os.environ,
        "GPUBENCH_CALLER": "python",
        "TERM": "xterm",
        "NO_COLOR": "1",
    }
    if named := os.environ.get("GPUBENCH_PROGRAM"):
        if not os.path.isfile(named):
            raise Error(f"GPUBENCH_PROGRAM is {named}, and there is no such file")
        return os.path.abspath(named), environment
    package = Path(__file__).resolve().parent
    if (package.parent / "gpubench_program").is_dir():  # The wheel has both.
        import gpubench_program

        return gpubench_program.PROGRAM, {**environment, **gpubench_program.library_path()}
    built = os.path.normpath(package / "../../../../../build/release/gpubench")  # In a checkout.
    program = built if os.path.isfile(built) else shutil.which("gpubench")
    if program is None:
        raise Error(
            "the gpubench program was not found; install the wheel, build the checkout with "
            "scripts/run, or name the program in GPUBENCH_PROGRAM"
        )
    return program, environment


def _relay(terminal: int, progress: Progress) -> None:
    with contextlib.suppress(OSError):  # Linux gives an error where a pipe would end.
        while data := os.read(terminal, 1 << 16):
            progress.add(data)


def _stop(process: subprocess.Popen[bytes]) -> None:
    """The program saves what it has and ends its children. They also end if it is killed."""
    try:
        process.send_signal(signal.SIGINT)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(_SECONDS_TO_STOP)
    finally:
        process.kill()
        process.wait()


def execute(flags: list[str], shows_progress: bool = False) -> Outcome:
    """Raises Error, with the program's message, if it refuses or is killed."""
    program, environment = _program_and_environment()
    progress = Progress(shows_progress)
    with contextlib.ExitStack() as stack:
        # It shows progress only on a terminal, which is wide so that no message is wrapped.
        ours, theirs = os.openpty()
        stack.callback(os.close, ours)
        stack.callback(progress.end)
        output = stack.enter_context(tempfile.TemporaryFile())
        with open(theirs, "wb") as terminal:
            tty.setraw(theirs)
            fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 30000, 0, 0))
            process = subprocess.Popen(
                [sys.executable, "-I", "-S", "-c", _LAUNCHER, program, *flags],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=terminal,
                env=environment,
                start_new_session=True,
            )
        stack.callback(_stop, process)
        _relay(ours, progress)
        status = process.wait()
        output.seek(0)
        outcome = Outcome(status, output.read().decode(errors="replace"), progress.messages)
    if not 0 <= status < _REFUSED:
        raise Error(message_of(outcome))
    return outcome


def message_of(outcome: Outcome) -> str:
    """The program's last error, with what it printed after that."""
    *earlier, last = re.split(r"^gpubench: ", outcome.messages, flags=re.MULTILINE)
    ending = "" if earlier else f"gpubench ended with status {outcome.status}\n"
    return (ending + last).strip()
