"""Verdicts as table columns: the same from the command line, the server and Spark."""

from collections.abc import Sequence

import polars as pl

from alphaembed.embedding.model import Model
from alphaembed.matching.results import Hit, Match
from alphaembed.scoring.explanation import describe, explain
from alphaembed.tables.table import with_columns

_NOTHING = (None,) * len(Hit._fields)


def match_table(
    inputs: pl.DataFrame, queries: Sequence[str], verdicts: list[list[Match]], explainer: Model | None = None
) -> pl.DataFrame:
    """Each input row once for each of its verdicts. With a model, a last column says how the names differ."""
    cells = [
        (row, rank, status, *(match or nearest or _NOTHING))
        for row, ranks in enumerate(verdicts)
        for rank, (status, match, nearest) in enumerate(ranks, 1)
    ]
    kinds = {"row": pl.UInt32, "rank": pl.Int64, "status": pl.String, "name": pl.String, "id": pl.String}
    found = pl.DataFrame(cells, kinds | {"score": pl.Float64, "confidence": pl.Float64}, orient="row")
    accepted, name = pl.col("status").is_in(["exact", "matched"]), pl.col("name")
    added = found.select(
        rank=pl.when(name.is_not_null()).then("rank"),
        match=pl.when(accepted).then(name),
        match_id=pl.when(accepted).then("id"),
        score=pl.col("score").round(4),
        confidence=pl.col("confidence").round(4),
        status="status",
        nearest=pl.when(~accepted).then(name),
    )
    if explainer:
        names = found["name"].fill_null("").to_list()
        reasons = map(describe, explain(explainer, [queries[row] for row in found["row"]], names))
        why = [reason if name else None for name, reason in zip(names, reasons, strict=True)]
        added = added.with_columns(why=pl.Series(why, dtype=pl.String))
    return with_columns(inputs[found["row"]], added)
