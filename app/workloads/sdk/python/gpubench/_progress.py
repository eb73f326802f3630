"""Passes on the program's notes, and its status line where someone is watching."""

from __future__ import annotations

import codecs
import shutil
import sys
from typing import Any

_ERASE_LINE = "\r\x1b[K"


class Progress:
    def __init__(self, is_shown: bool) -> None:
        self._is_shown = is_shown
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._unfinished = ""
        self._status = ""
        self._cell_output: Any = None
        self.messages = ""

    def _show_status(self, text: str) -> None:
        if not self._is_shown or text == self._status:
            return
        self._status = text
        if "ipykernel" in sys.modules:
            # Unlike a carriage return, this leaves no trail in an exported notebook.
            line = {"text/plain": text}
            if self._cell_output is None:
                display = sys.modules["IPython.display"].display
                self._cell_output = display(line, raw=True, display_id=True)
            else:
                self._cell_output.update(line, raw=True)
        elif sys.stderr.isatty():
            sys.stderr.write(_ERASE_LINE + text[: shutil.get_terminal_size().columns - 1])

    def add(self, data: bytes) -> None:
        """Takes what the program wrote to its terminal."""
        *lines, rest = (self._unfinished + self._decode(data)).split("\n")
        for line in (line.rpartition(_ERASE_LINE)[2] for line in lines):
            self.messages += line + "\n"
            self.end()
            if self._is_shown:
                sys.stderr.write(line + "\n")
        self._unfinished = rest.rpartition(_ERASE_LINE)[2]
        self._show_status(self._unfinished)
        sys.stderr.flush()

    def end(self) -> None:
        self._show_status("")
