"""Matches the rows of a table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from alphaembed.errors import InputError
from alphaembed.index import Index
from alphaembed.matching.columns import match_table
from alphaembed.matching.decisions import Decisions
from alphaembed.matching.questions import as_table, has_column
from alphaembed.matching.references import is_stamped, stamps
from alphaembed.matching.results import MIN_CONFIDENCE, Match
from alphaembed.messages import Problem
from alphaembed.progress import log
from alphaembed.records.listing import Listing
from alphaembed.records.rows import Column, as_texts, beside
from alphaembed.tables import Table


def match_frame(
    index: Index,
    frame: pl.DataFrame,
    queries: Column,
    *,
    keys: Column | None = None,
    places: Column | None = None,
    k: int = 1,
    min_confidence: float = MIN_CONFIDENCE,
    explain: bool = False,
    decisions: Decisions | None = None,
    threads: int | None = None,
) -> pl.DataFrame:
    """`frame`, which has a row for each query, with the result columns added."""
    texts = as_texts(queries)
    keys = None if keys is None else beside(texts, keys, "keys")
    places = None if places is None else beside(texts, places, "places")
    verdicts = index.match_ranks(texts, k, keys=keys, places=places, min_confidence=min_confidence, threads=threads)
    if decisions:
        table = Table(frame)
        columns = {header: table.texts(header) for header in decisions.context_headers if has_column(table, header)}
        verdicts = decisions.apply(texts, keys, places, verdicts, columns)
    return match_table(
        frame,
        texts,
        verdicts,
        explainer=index.model if explain else None,
        kept=index.kept_columns,
        stamps=_stamps_by_id(index.listing, verdicts) if is_stamped(index.listing) else None,
    )


def _stamps_by_id(listing: Listing, verdicts: list[list[Match]]) -> dict[str, str]:
    """Stamps are needed only where ids are row numbers, so each id has one record."""
    ids = list({hit.id for ranks in verdicts for match in ranks for hit in match.shown})
    return dict(zip(ids, stamps(listing, [numbers[0] for numbers in listing.with_ids(ids)]), strict=True))


def decision_tables(sources: Any, column: str | None) -> list[Table]:
    """From one or several files or frames, each of which must have a `decision` column. `column` has the names."""
    tables = list(map(as_table, sources if isinstance(sources, list | tuple) else [sources]))
    for table in tables:
        if not has_column(table, "decision"):
            raise InputError(Problem.NO_DECISION_COLUMN(source=table.source))
    return [replace(table, column=column) for table in tables]


def read_decisions(
    index: Index, sources: Any, column: str | None, key_column: str | None, place_columns: Sequence[str]
) -> Decisions:
    """Read earlier results, and warn of each row that cannot be followed."""
    decisions = Decisions(index)
    for table in decision_tables(sources, column):
        decisions.read(table, key_column, place_columns)
    for problem in decisions.problems:
        log.warning(problem)
    return decisions
