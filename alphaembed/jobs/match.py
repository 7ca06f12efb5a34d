"""Matches the rows of a table."""

import polars as pl

from alphaembed.index import Index
from alphaembed.matching.columns import match_table
from alphaembed.matching.results import MIN_CONFIDENCE
from alphaembed.records.rows import Column, as_texts


def match_frame(
    index: Index,
    frame: pl.DataFrame,
    queries: Column,
    *,
    keys: Column | None = None,
    k: int = 1,
    min_confidence: float = MIN_CONFIDENCE,
    explain: bool = False,
    threads: int | None = None,
) -> pl.DataFrame:
    """`frame`, which has a row for each query, with the result columns added."""
    texts = as_texts(queries)
    verdicts = index.match_ranks(texts, k, keys=keys, min_confidence=min_confidence, threads=threads)
    return match_table(frame, texts, verdicts, index.model if explain else None, index.kept_columns)
