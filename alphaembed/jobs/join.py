"""A left join of data frames on names that need not be spelt alike."""

from collections.abc import Sequence
from typing import Any, TypeVar, cast

import narwhals
import polars as pl
import pyarrow
import xxhash

from alphaembed.errors import InputError
from alphaembed.index import Index
from alphaembed.jobs.build import build
from alphaembed.jobs.match import match_frame, read_decisions
from alphaembed.matching.columns import result_schema
from alphaembed.matching.results import MIN_CONFIDENCE
from alphaembed.records.rows import as_texts, record_ids
from alphaembed.tables.frames import eager_frame
from alphaembed.tables.table import input_renames

Native = TypeVar("Native")
Frame = narwhals.DataFrame[Any]
Series = narwhals.Series[Any]
# The one column that the index keeps of a right frame: it stands for all the others.
_DIGEST = "digest"
_NULLABLE_IN_PANDAS = {pyarrow.bool_(): "boolean"} | {
    pyarrow.type_for_alias(f"{kind}{bits}"): f"{kind}{bits}" for kind in ("Int", "UInt") for bits in (8, 16, 32, 64)
}


def join(
    left: Native,
    right: Any,
    *,
    left_on: str,
    right_on: str | None = None,
    right_id: str | None = None,
    left_key: str | None = None,
    right_key: str | None = None,
    left_places: str | Sequence[str] = (),
    right_places: str | Sequence[str] = (),
    decisions: Sequence[Any] = (),
    min_confidence: float = MIN_CONFIDENCE,
    explain: bool = False,
    threads: int | None = None,
) -> Native:
    """`left`, a pandas, polars or Arrow frame, with the columns of `match` and then `right`'s as `match_<header>`.

    `right` is a frame, or an `Index`, which gives its kept columns. `right_on` defaults to `left_on`, and `right_id`
    to a column called `id`, or else the row number. `decisions` are earlier results, as frames or paths.
    """
    rows, master = eager_frame(left, "left"), None if isinstance(right, Index) else eager_frame(right, "right")
    left_places, right_places = ([each] if isinstance(each, str) else each for each in (left_places, right_places))
    queries, keys, places = _texts(rows, left_on), _optional(rows, left_key), _optional(rows, *left_places)
    if master is None:
        if right_on or right_id or right_key or right_places:
            raise InputError("an index has its own names, ids, keys and places: leave out the right_ arguments")
        index = right
    else:
        right_on, right_id = right_on or left_on, right_id or ("id" if "id" in master.columns else None)
        others = [header for header in master.columns if header not in (right_on, right_id)]
        names, ids, digests = _texts(master, right_on), _optional(master, right_id), _digests(master, others)
        index = build(
            names,
            ids=ids,
            keys=_optional(master, right_key),
            places=_optional(master, *right_places),
            keep={_DIGEST: digests},
            threads=threads,
        )
    if left_key and not (right_key or index.listing.has("key")):
        raise InputError("the right side has no keys to compare: give right_key, or build the index with keys")
    decided = read_decisions(index, decisions, left_on, left_key, left_places)
    context = {header: _texts(rows, header) for header in decided.context_headers if header in rows.columns}
    found = match_frame(
        index,
        pl.DataFrame(context, dict.fromkeys(context, pl.String)),
        queries,
        keys=keys,
        places=places,
        decisions=decided,
        min_confidence=min_confidence,
        explain=explain,
        threads=threads,
    ).drop(*context)

    added = {cells.name: _like(rows, _series(cells)) for cells in found}
    if master is not None:
        del added[f"match_{_DIGEST}"]
        headers = list(result_schema(list(map(str, others))))[len(result_schema()) :]
        labels = record_ids(ids, range(1, len(names) + 1))
        if right_id:
            positions = _positions(found.select("match", "match_id"), names, labels)
            added["match_id"] = _gather(_like(rows, master.get_column(right_id)), positions)
        positions = _positions(found.select("match", "match_id", f"match_{_DIGEST}"), names, labels, digests)
        for header, name in zip(others, headers, strict=True):
            added[name] = _gather(_like(rows, master.get_column(header)), positions)
        if "stamp" in added:
            added["stamp"] = added.pop("stamp")
    renamed = rows.rename(input_renames(rows.columns, list(added)))
    return cast(Native, renamed.with_columns(**added).to_native())


def _texts(frame: Frame, header: str) -> list[str]:
    if header not in frame.columns:
        raise InputError(f"there is no column {header!r}; the columns are {', '.join(map(repr, frame.columns[:30]))}")
    return as_texts(frame.get_column(header).to_native())


def _optional(frame: Frame, *headers: str | None) -> list[str] | None:
    columns = [_texts(frame, header) for header in headers if header]
    return list(map(" ".join, zip(*columns, strict=True))) if columns else None


def _digests(frame: Frame, headers: list[str]) -> list[str]:
    """Equal for rows whose cells are, so that two rows of one name are one record only if it makes no difference."""
    if not headers:
        return [""] * len(frame)
    rows = zip(*(map(str, frame.get_column(header).to_list()) for header in headers), strict=True)
    return [xxhash.xxh3_64_hexdigest(repr(cells).encode(errors="replace")) for cells in rows]


def _positions(wanted: pl.DataFrame, *columns: list[str]) -> pl.Series:
    """For each wanted row, the first position at which the columns have its cells; null if there is none."""
    listed = pl.DataFrame(dict(zip(wanted.columns, columns, strict=True)), wanted.schema).with_row_index("position")
    firsts = listed.unique(wanted.columns, keep="first")
    return wanted.join(firsts, wanted.columns, "left", maintain_order="left")["position"].cast(pl.Int64)


def _gather(cells: Series, positions: pl.Series) -> Series:
    """The cells at these positions, and null where the position is."""
    column = cells.to_native()
    if cells.implementation.is_polars():
        taken = column.gather(positions)
    elif cells.implementation.is_pyarrow():
        taken = column.take(positions.to_arrow())
    else:
        if positions.has_nulls() and (cells.dtype.is_integer() or cells.dtype == narwhals.Boolean):
            # pandas would make room for the gaps by turning these into floats, which spoils long ids.
            column = column.convert_dtypes()
        taken = column.reset_index(drop=True).reindex(positions.fill_null(-1).to_numpy())  # no row is labelled -1
    return _series(taken)


def _series(native: Any) -> Series:
    return cast(Series, narwhals.from_native(native, series_only=True))


def _like(model: Frame, cells: Series) -> Series:
    """The column in the library of `model`, with every value as it was."""
    if cells.implementation == model.implementation:
        return cells
    column = _to_arrow(cells)
    if pyarrow.types.is_dictionary(column.type):  # polars numbers categories unsigned, which older Arrow cannot convert
        column = column.cast(pyarrow.dictionary(pyarrow.int32(), column.type.value_type, column.type.ordered))
    table = pyarrow.table({"cells": column})
    if not model.implementation.is_pandas():
        return narwhals.from_arrow(table, backend=model.implementation)["cells"]
    # Left to itself, Arrow gives pandas floats for integers with gaps, in lists and structs as well.
    converted = table.to_pandas(integer_object_nulls=True)["cells"]
    if column.null_count and (nullable := _NULLABLE_IN_PANDAS.get(column.type)):
        converted = converted.astype(nullable)
    return _series(converted)


def _to_arrow(cells: Series) -> Any:
    try:
        return cells.to_arrow()
    except (pyarrow.ArrowException, OverflowError):
        # Arrow has no type for a mixed column, or for integers beyond 64 bits. They are text, as they are in a file.
        return pyarrow.array([text or None for text in as_texts(cells.to_native())], pyarrow.string())
