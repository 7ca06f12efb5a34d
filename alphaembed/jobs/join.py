"""A left join of data frames on names that need not be spelt alike."""

from collections.abc import Sequence
from typing import Any, TypeVar, cast

import narwhals
import polars as pl

from alphaembed.errors import InputError
from alphaembed.index import Index
from alphaembed.jobs.build import build
from alphaembed.jobs.match import match_frame, read_decisions
from alphaembed.matching.columns import result_schema
from alphaembed.matching.results import MIN_CONFIDENCE
from alphaembed.records.rows import as_texts
from alphaembed.tables.table import input_renames

Native = TypeVar("Native")
Frame = narwhals.DataFrame[Any]
_ROW = "row"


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
    rows, master = _frame(left, "left"), None if isinstance(right, Index) else _frame(right, "right")
    left_places, right_places = ([each] if isinstance(each, str) else each for each in (left_places, right_places))
    queries, keys, places = _texts(rows, left_on), _optional(rows, left_key), _optional(rows, *left_places)
    if master is None:
        if right_on or right_id or right_key or right_places:
            raise InputError("an index has its own names, ids, keys and places: leave out the right_ arguments")
        index = right
    else:
        right_on, right_id = right_on or left_on, right_id or ("id" if "id" in master.columns else None)
        index = build(
            _texts(master, right_on),
            ids=_optional(master, right_id),
            keys=_optional(master, right_key),
            places=_optional(master, *right_places),
            keep={_ROW: range(len(master))},
            threads=threads,
        )
    if left_key and not (right_key or index.listing.has("key")):
        raise InputError("the right side has no keys to compare: give right_key, or build the index with keys")
    found = match_frame(
        index,
        pl.DataFrame(),
        queries,
        keys=keys,
        places=places,
        decisions=read_decisions(index, decisions, left_on, left_key, left_places),
        min_confidence=min_confidence,
        explain=explain,
        threads=threads,
    )

    added = {cells.name: cells for cells in _like(rows, narwhals.from_native(found)).iter_columns()}
    if master is not None:
        del added[f"match_{_ROW}"]
        others = [header for header in master.columns if header not in (right_on, right_id)]
        names = dict(zip(others, list(result_schema(list(map(str, others))))[len(added) :], strict=True))
        names |= {right_id: "match_id"} if right_id else {}
        positions, master = found[f"match_{_ROW}"].cast(pl.Int64), _like(rows, master)
        added |= {name: _gather(master.get_column(header), positions) for header, name in names.items()}
    renamed = rows.rename(input_renames(rows.columns, list(added)))
    return cast(Native, renamed.with_columns(**added).to_native())


def _frame(native: Any, side: str) -> Frame:
    try:
        return cast(Frame, narwhals.from_native(native, eager_only=True))
    except TypeError as error:
        raise InputError(
            f"{side} must be a pandas, polars or Arrow table in memory, not {type(native).__name__}"
        ) from error


def _texts(frame: Frame, header: str) -> list[str]:
    if header not in frame.columns:
        raise InputError(f"there is no column {header!r}; the columns are {', '.join(map(repr, frame.columns[:30]))}")
    return as_texts(frame.get_column(header).to_native())


def _optional(frame: Frame, *headers: str | None) -> list[str] | None:
    columns = [_texts(frame, header) for header in headers if header]
    return list(map(" ".join, zip(*columns, strict=True))) if columns else None


def _like(model: Frame, frame: Frame) -> Frame:
    same = frame.implementation == model.implementation
    return frame if same else narwhals.from_arrow(frame.to_arrow(), backend=model.implementation)


def _gather(cells: narwhals.Series[Any], positions: pl.Series) -> narwhals.Series[Any]:
    """Null where the position is."""
    taken = cells[positions.fill_null(0).to_numpy()]
    if not positions.has_nulls():
        return taken
    if cells.dtype.is_integer() or cells.dtype == narwhals.Boolean:
        # pandas would make room for the gaps by turning these into floats, which spoils long ids.
        taken = narwhals.maybe_convert_dtypes(taken)
    present = narwhals.new_series("present", positions.is_not_null().to_numpy(), backend=cells.implementation)
    frame = taken.alias("cells").to_frame().with_columns(present)
    return frame.select(narwhals.when("present").then("cells")).get_column("cells")
