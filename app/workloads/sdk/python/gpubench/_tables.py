"""Tables of pandas, polars, Arrow and NumPy, as named columns. None is imported here."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from gpubench._array_types import Array
from gpubench._frameworks import packages_of


class Column:
    """Of a structured array. Its values are fetched only when asked for, since text is slow."""

    def __init__(self, name: Any, source: Any) -> None:
        self.name = name
        self._source = source

    def type_name(self) -> str:
        return str(self._source.dtype).lower()

    def byte_count(self) -> int:
        return int(self._source.nbytes)

    def values(self) -> Array:
        """A missing value is NaN, NaT or None."""
        values = self._converted()
        # Integers with gaps come as doubles, which do not hold the largest ones.
        is_widened = values.dtype.kind == "f" and self.holds_integers()
        if is_widened and (np.abs(values) >= 2**53).any():
            listed = getattr(self._source, "to_pylist", None) or self._source.to_list
            return np.where(np.isnan(values), np.array(None), np.array(listed(), dtype=object))
        return values

    def holds_integers(self) -> bool:
        return self.type_name().startswith(("int", "uint"))

    def _converted(self) -> Array:
        return np.asarray(self._source)


class _PandasColumn(Column):
    def type_name(self) -> str:
        return str(getattr(self._source.dtype, "numpy_dtype", self._source.dtype))

    def _converted(self) -> Array:
        source = self._source
        if isinstance(source.dtype, np.dtype) and source.dtype != object:
            return np.asarray(source)
        if source.dtype.kind == "M":
            return np.asarray(source.to_numpy(dtype="datetime64[ns]"))  # In UTC.
        if source.dtype.kind in "biuf" and not source.hasnans:
            return np.asarray(source.to_numpy(dtype=getattr(source.dtype, "numpy_dtype", None)))
        if source.dtype.kind in "iuf":
            return np.asarray(source.to_numpy(dtype=float, na_value=np.nan))
        return np.where(source.isna(), np.array(None), source.to_numpy(dtype=object))


class _PolarsColumn(Column):
    def byte_count(self) -> int:
        return int(self._source.estimated_size())

    def _converted(self) -> Array:
        return np.asarray(self._source.to_numpy())


class _ArrowColumn(Column):
    def type_name(self) -> str:
        name = str(self._source.type)
        return {"halffloat": "float16", "float": "float32", "double": "float64"}.get(name, name)


class Table(NamedTuple):
    columns: list[Column]  # A named index comes first, as the other libraries have it.
    row_labels: list[Column]  # An index with no name.
    index_levels: int = 0


def _pandas_table(value: Any) -> Table:
    if not hasattr(value, "iloc"):  # An index, or an array.
        levels = range(getattr(value, "nlevels", 0))
        sources = [value.get_level_values(level) for level in levels]
        return Table([_PandasColumn(source.name, source) for source in sources], [])
    index = _pandas_table(value.index).columns
    named = [level for level in index if level.name is not None]
    items = value.items() if value.ndim == 2 else [(value.name, value)]
    columns = [_PandasColumn(name, source) for name, source in items]
    return Table([*named, *columns], [level for level in index if level.name is None], len(named))


def _polars_columns(name: str | None, series: Any) -> list[Column]:
    """A struct's fields are columns too, named as Arrow names them."""
    if not hasattr(series.dtype, "fields"):
        return [_PolarsColumn(name, series)]
    fields = series.struct.unnest().get_columns()
    return [part for field in fields for part in _polars_columns(f"{name}.{field.name}", field)]


def table_of(value: Any) -> Table | None:
    if isinstance(value, (np.ndarray, np.void)):
        names = value.dtype.names
        return Table([Column(name, value[name]) for name in names], []) if names else None
    packages = packages_of(type(value))
    if "pandas" in packages and (hasattr(value, "iloc") or hasattr(value, "nlevels")):
        return _pandas_table(value)
    if "polars" in packages and hasattr(value, "estimated_size"):
        sources = value.get_columns() if hasattr(value, "get_columns") else [value]
        return Table(
            [part for one in sources for part in _polars_columns(one.name or None, one)], []
        )
    if "pyarrow" in packages and hasattr(value, "column_names"):
        flat = value.flatten() if hasattr(value, "flatten") else value
        return Table([_ArrowColumn(*pair) for pair in zip(flat.column_names, flat.columns)], [])
    if "pyarrow" in packages and hasattr(value, "null_count"):
        return Table([_ArrowColumn(None, value)], [])
    return None
