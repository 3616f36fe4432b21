"""Turns data frames into typed columns, and columns back into data frames."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy

from . import _native

if TYPE_CHECKING:
    import pandas

# These have no zeros in front, and no more digits than an integer holds.
WHOLE = r"-?(0|[1-9][0-9]{0,17})"
NUMBER = rf"{WHOLE}(\.[0-9]+)?|-?[1-9](\.[0-9]+)?e-?[0-9]+|-?inf"
PEOPLE = ("participant", "opponent")


class Column(NamedTuple):
    name: str
    values: list[Any]
    codes: bytes
    """For each row an int32: the place of its value, or -1 if it is missing."""
    levels: list[str] | None
    """The categories in their order, if it is categorical."""
    originals: pandas.Series[Any] | None = None
    """Beside `values`: the same in the type that they had in the user's frame."""


def is_frame(value: object) -> bool:
    return hasattr(value, "columns") and (hasattr(value, "to_csv") or hasattr(value, "write_csv"))


def columns_of(frame: Any) -> list[Column]:
    """Those of a pandas or a polars frame."""
    if hasattr(frame, "write_csv"):
        return [_of_polars(series) for series in frame]
    # An index with a name holds data, such as the participant.
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return [_of_pandas(str(name), series) for name, series in (frame.reset_index(named) if named else frame).items()]


def _of_pandas(name: str, series: Any) -> Column:
    import pandas

    try:
        codes, distinct = series.factorize()
    except TypeError:
        # Its cells cannot be compared, as lists cannot.
        codes, distinct = series.map(str, na_action="ignore").factorize()
    is_number = distinct.dtype.kind in "iu" or distinct.dtype == "float64"
    values = (distinct if is_number else distinct.astype(str)).tolist()
    levels = series.cat.categories.astype(str).tolist() if series.dtype == "category" else None
    return Column(name, values, codes.astype(numpy.int32).tobytes(), levels, pandas.Series(distinct))


def _of_polars(series: Any) -> Column:
    import pandas

    kind, cells = str(series.dtype.base_type()), series.to_list()
    if kind in ("Enum", "Categorical"):
        order = series.dtype.categories.to_list() if kind == "Enum" else None
        return _of_pandas(series.name, pandas.Series(pandas.Categorical(cells, order, ordered=kind == "Enum")))
    has_gaps = series.dtype.is_integer() and series.null_count() > 0
    column = _of_pandas(series.name, pandas.Series(pandas.array(cells) if has_gaps else series.to_numpy()))
    # Seeds come from the keys, so these are spelled as in a file that polars saves.
    return column._replace(values=[own.lower() for own in column.values]) if kind == "Boolean" else column


def typed_like(column: Column, inputs: Sequence[Column]) -> Column:
    """Results hold their keys as text. This gives one the type and the levels of the input that it came from."""
    import pandas

    if not _is_text(column):
        return column
    key = _native.column_key(column.name.removeprefix("log_"))
    names = (key, "participant") if key in PEOPLE else (key,)
    sources = [own for own in inputs if own.originals is not None and _native.column_key(own.name) in names]
    sources.sort(key=lambda own: own.name != column.name)
    known = [own.originals.set_axis(_native.labels(own)) for own in sources if own.originals is not None]
    if not known:
        return column
    levels = next((own.levels for own in sources if own.levels is not None), None)
    # The values may come from one frame, or be spread over several.
    for originals in [*known, pandas.concat(known)]:
        if set(column.values) <= set(originals.index):
            return column._replace(levels=levels, originals=originals[~originals.index.duplicated()].loc[column.values])
    return column if known[0].dtype.kind in "iuf" else as_text(column)


def as_text(column: Column) -> Column:
    import pandas

    return column._replace(originals=pandas.Series(column.values))


def _is_text(column: Column) -> bool:
    return bool(column.values) and all(isinstance(own, str) for own in column.values)


def _distinct(column: Column) -> pandas.Series[Any]:
    """A text that no frame gave a type, as from a CSV file, is read as `pandas.read_csv` would, but spares ids."""
    import pandas

    if column.originals is not None:
        return column.originals
    values: pandas.Series[Any] = pandas.Series(column.values, dtype=None if column.values else "float64")
    if not _is_text(column):
        return values
    if values.str.fullmatch(WHOLE).all():
        return values.astype("int64")
    if column.name in PEOPLE:
        return values
    if values.str.fullmatch(NUMBER).all() and values.astype("float64").is_unique:
        return values.astype("float64")
    return values == "true" if values.isin(["true", "false"]).all() else values


def frame_of(columns: Sequence[Column]) -> pandas.DataFrame:
    import pandas

    def series(column: Column) -> pandas.Series[Any]:
        codes = numpy.frombuffer(column.codes, numpy.int32)
        return _distinct(column).reset_index(drop=True).reindex(codes).reset_index(drop=True)

    return pandas.DataFrame({column.name: series(column) for column in columns})
