"""A left join of data frames on names that need not be spelt alike."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar, cast

import polars as pl
import xxhash

from alphaembed.errors import InputError
from alphaembed.index import Index
from alphaembed.jobs.build import build
from alphaembed.jobs.frame_columns import Frame, Series, gather, in_library_of, wrap
from alphaembed.jobs.match import match_frame, read_decisions
from alphaembed.matching.columns import result_schema
from alphaembed.matching.results import MIN_CONFIDENCE
from alphaembed.messages import Problem
from alphaembed.records.rows import as_texts, record_ids
from alphaembed.tables.frames import eager_frame
from alphaembed.tables.table import input_renames

Native = TypeVar("Native")
# An index keeps only text, so it is given a digest of the right frame's other columns, and the columns themselves are
# gathered from the frame afterwards in their own types.
_DIGEST = "digest"
_MATCHED_DIGEST = f"match_{_DIGEST}"
_MAX_LISTED_COLUMNS = 30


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
    left_frame = eager_frame(left, "left")
    right_frame = None if isinstance(right, Index) else eager_frame(right, "right")
    left_places, right_places = _as_list(left_places), _as_list(right_places)
    queries = _texts(left_frame, left_on)
    keys, places = _optional_texts(left_frame, left_key), _optional_texts(left_frame, *left_places)
    if right_frame is None:
        if right_on or right_id or right_key or right_places:
            raise InputError(Problem.INDEX_HAS_OWN_COLUMNS())
        index, right_side = right, None
    else:
        right_side = _RightSide.of(right_frame, right_on or left_on, right_id)
        index = build(
            right_side.names,
            ids=right_side.ids,
            keys=_optional_texts(right_frame, right_key),
            places=_optional_texts(right_frame, *right_places),
            keep={_DIGEST: right_side.digests},
            threads=threads,
        )
    if left_key and not (right_key or index.listing.has("key")):
        raise InputError(Problem.RIGHT_HAS_NO_KEYS())

    decided = read_decisions(index, decisions, left_on, left_key, left_places)
    # A decision may hold only for rows with certain other cells, so those columns go through the match too.
    context = {header: _texts(left_frame, header) for header in decided.context_headers if header in left_frame.columns}
    results = match_frame(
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

    added = {cells.name: in_library_of(left_frame, wrap(cells)) for cells in results}
    if right_side is not None:
        del added[_MATCHED_DIGEST]
        added |= right_side.matched_columns(results, left_frame)
        if "stamp" in added:
            added["stamp"] = added.pop("stamp")  # It stays the last column, as it is in the output of `match`.
    renamed = left_frame.rename(input_renames(left_frame.columns, list(added)))
    return cast(Native, renamed.with_columns(**added).to_native())


class _RightSide(NamedTuple):
    """A right frame, with the texts by which a match is traced back to its row."""

    frame: Frame
    id_header: str | None
    other_headers: list[str]
    names: list[str]
    ids: list[str] | None
    digests: list[str]

    @classmethod
    def of(cls, frame: Frame, name_header: str, id_header: str | None) -> "_RightSide":
        if not id_header and "id" in frame.columns:
            id_header = "id"
        other_headers = [header for header in frame.columns if header not in (name_header, id_header)]
        names, ids = _texts(frame, name_header), _optional_texts(frame, id_header)
        return cls(frame, id_header, other_headers, names, ids, _digests(frame, other_headers))

    def matched_columns(self, results: pl.DataFrame, left: Frame) -> dict[str, Series]:
        """The matched row's id and other cells for each result, by their headers in the output."""

        def cells_at(header: str, positions: pl.Series) -> Series:
            return gather(in_library_of(left, self.frame.get_column(header)), positions)

        columns = {}
        ids = record_ids(self.ids, range(1, len(self.names) + 1))
        identity = {"match": self.names, "match_id": ids}
        if self.id_header:
            columns["match_id"] = cells_at(self.id_header, _first_positions(results, identity))
        positions = _first_positions(results, identity | {_MATCHED_DIGEST: self.digests})
        for header, output_header in zip(self.other_headers, _output_headers(self.other_headers), strict=True):
            columns[output_header] = cells_at(header, positions)
        return columns


def _output_headers(headers: list[str]) -> list[str]:
    """What `match` would call these columns if the index had kept them. A pandas header need not be text."""
    standard_columns = len(result_schema())
    return list(result_schema([str(header) for header in headers]))[standard_columns:]


def _as_list(headers: str | Sequence[str]) -> list[str]:
    return [headers] if isinstance(headers, str) else list(headers)


def _texts(frame: Frame, header: str) -> list[str]:
    if header not in frame.columns:
        listed = ", ".join(map(repr, frame.columns[:_MAX_LISTED_COLUMNS]))
        raise InputError(Problem.FRAME_LACKS_COLUMN(header=header, headers=listed))
    return as_texts(frame.get_column(header).to_native())


def _optional_texts(frame: Frame, *headers: str | None) -> list[str] | None:
    """The cells of these columns as one text for each row, or None if no header is given."""
    columns = [_texts(frame, header) for header in headers if header]
    return [" ".join(cells) for cells in zip(*columns, strict=True)] if columns else None


def _digests(frame: Frame, headers: list[str]) -> list[str]:
    """Equal for rows whose cells are, so that two rows of one name are one record only if it makes no difference."""
    if not headers:
        return [""] * len(frame)
    rows = zip(*(map(str, frame.get_column(header).to_list()) for header in headers), strict=True)
    return [xxhash.xxh3_64_hexdigest(repr(cells).encode(errors="replace")) for cells in rows]


def _first_positions(results: pl.DataFrame, right_columns: dict[str, list[str]]) -> pl.Series:
    """For each result, the first right row that has the same cells under these headers, or null if none has."""
    headers = list(right_columns)
    wanted = results.select(headers)
    firsts = pl.DataFrame(right_columns, wanted.schema).with_row_index("position").unique(headers, keep="first")
    return wanted.join(firsts, on=headers, how="left", maintain_order="left")["position"].cast(pl.Int64)
