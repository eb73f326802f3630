"""Walks a result beside the reference, and pairs the arrays that must agree."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from gpubench._arrays import Elements, elements_of
from gpubench._frameworks import PLAIN_TYPES
from gpubench._tables import Column, Table, table_of


class Mismatch(Exception):
    """The two differ in structure, and not only in values."""


class Pair(NamedTuple):
    name: str
    got: Elements
    expected: Elements
    is_label: bool = False


def _is_container(value: Any) -> bool:
    """A list of numbers is compared as an array. A tuple holds results of separate scales."""
    if isinstance(value, list):
        return not all(isinstance(item, PLAIN_TYPES) for item in value)
    return isinstance(value, (tuple, dict))


def _described(value: Any) -> str:
    if isinstance(value, dict):
        return f"a dict of {sorted(map(str, value))[:10]}"
    if isinstance(value, (tuple, list)):
        return f"a {type(value).__name__} of {len(value)}"
    return "None" if value is None else f"a {type(value).__name__}"


def _keys(value: Any) -> Any:
    if isinstance(value, dict):
        return value.keys()
    return range(len(value)) if isinstance(value, (tuple, list)) else None


def _by_name(columns: list[Column]) -> dict[tuple[str, int], Column]:
    """pandas allows a name twice, and a number where the others have its text."""
    seen: Counter[str] = Counter()
    named = {}
    for column in columns:
        name = str(column.name)
        named[name, seen[name]] = column
        seen[name] += 1
    return named


def _in_columns_of(table: Table, array: Any, name: str) -> Table:
    """A plain array has no names or labels, so it takes the table's."""
    columns = table.columns[table.index_levels :]
    values = np.asarray(array)
    if len(columns) == 1 and values.ndim == 1:
        values = values[:, None]
    if values.ndim != 2 or values.shape[1] != len(columns):
        raise Mismatch(
            f"{name} is a table of {len(columns)} columns on one side, and an array of shape "
            f"{values.shape} on the other"
        )
    own = [Column(column.name, values[:, place]) for place, column in enumerate(columns)]
    return Table([*table.columns[: table.index_levels], *own], [])


def _table_pairs(got: Table, expected: Table, name: str) -> Iterator[tuple[str, Any, Any, bool]]:
    if (
        got.columns
        and expected.columns
        and None in (got.columns[-1].name, expected.columns[-1].name)
    ):
        got.columns[-1].name = expected.columns[-1].name  # A series need not have a name.
    ours, theirs = _by_name(got.columns), _by_name(expected.columns)
    if ours.keys() != theirs.keys():
        names = [[column.name for column in table.columns][:20] for table in (got, expected)]
        raise Mismatch(f"{name} has the columns {names[0]}, and the reference {names[1]}")
    if got.row_labels and expected.row_labels:  # Only pandas has them.
        if len(got.row_labels) != len(expected.row_labels):
            raise Mismatch(f"{name} has another number of index levels than the reference")
        for labels, expected_labels in zip(got.row_labels, expected.row_labels):
            yield f"{name}.index", labels, expected_labels, True
    for place, (key, column) in enumerate(theirs.items()):
        title = name if column.name is None else f"{name}[{column.name!r}]"
        yield title, ours[key], column, place < expected.index_levels


def _holds_structures(elements: Elements) -> bool:
    """As a column of lists does, or of floats that pandas keeps as objects."""
    if elements.values.dtype != object:
        return False
    first = next((item for item in elements.values.flat if item is not None), None)
    return isinstance(first, (float, np.floating, np.ndarray, list, tuple, dict))


def pairs_of(got: Any, expected: Any, float_type: str | None, name: str) -> Iterator[Pair]:
    """`float_type` is that of Python's floats, which hide their own."""
    nested = _is_container(got) or _is_container(expected)
    if (got is None) != (expected is None) or (nested and _keys(got) != _keys(expected)):
        raise Mismatch(f"{name} is {_described(got)}, and the reference {_described(expected)}")
    if nested:
        for key in _keys(expected):
            yield from pairs_of(got[key], expected[key], float_type, f"{name}[{key!r}]")
        return
    our_table, their_table = table_of(got), table_of(expected)
    if table := our_table or their_table:
        for title, column, expected_column, is_label in _table_pairs(
            our_table or _in_columns_of(table, got, name),
            their_table or _in_columns_of(table, expected, name),
            name,
        ):
            for pair in pairs_of(column, expected_column, float_type, title):
                yield pair._replace(is_label=is_label)
        return
    ours, theirs = elements_of(got, float_type), elements_of(expected, float_type)
    if ours.shape != theirs.shape:
        raise Mismatch(f"{name} has shape {ours.shape}, and the reference {theirs.shape}")
    if _holds_structures(theirs):
        items = [
            [np.nan if item is None else item for item in one.values.flat] for one in (ours, theirs)
        ]
        yield from pairs_of(items[0], items[1], float_type, name)
        return
    kinds = {ours.values.dtype.kind, theirs.values.dtype.kind}
    if len(kinds) == 2 and "O" not in kinds and not kinds <= set("biufc"):
        raise Mismatch(f"{name} holds {ours.values.dtype}, and the reference {theirs.values.dtype}")
    yield Pair(name, ours, theirs)
