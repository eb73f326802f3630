"""The arguments that one variant is called with."""

from __future__ import annotations

from typing import Any

from gpubench import _sharing
from gpubench._resident import Prepared


class Input:
    def __init__(self, path: str, prepared: Prepared | None) -> None:
        self._prepared = prepared
        sections = [_sharing.PER_CALL] if prepared else [_sharing.PER_CALL, _sharing.RESIDENT]
        self._copies = [_sharing.Copy(path, section) for section in sections]
        self._changing: list[_sharing.Copy] = []
        self.arguments = self._with(prepared.values if prepared else {})

    def _with(self, resident: dict[int, Any]) -> tuple[Any, ...]:
        return _sharing.in_order(resident, *(copy.values for copy in self._copies))

    def as_set_up(self) -> tuple[Any, ...]:
        """Without what `prepare` made."""
        return self._with(self._prepared.originals if self._prepared else {})

    def note_changes(self) -> bool:
        """After the first call. Gives whether there are any, which `restore` then undoes."""
        self._changing = [copy for copy in self._copies if copy.is_changed()]
        return bool(self._changing)

    def _restore(self, copies: list[_sharing.Copy]) -> None:
        for copy in copies:
            copy.restore()
        self.arguments = self._with(self._prepared.values if self._prepared else {})

    def restore(self) -> None:
        self._restore(self._changing)

    def _changed_later(self) -> list[_sharing.Copy]:
        return [copy for copy in self._copies if copy not in self._changing and copy.is_changed()]

    def has_later_changes(self) -> bool:
        """In what the first call left as it was."""
        return bool(self._changed_later())

    def undo_later_changes(self) -> None:
        self._restore(self._changed_later())

    def changed_positions(self) -> list[int]:
        return sorted(position for copy in self._changing for position in copy.changed_positions())
