"""Verdicts as table columns: the same from the library, the command line, the server and Spark."""

from collections.abc import Mapping, Sequence

import polars as pl

from alphaembed.embedding.model import Model
from alphaembed.matching.references import write_stamps
from alphaembed.matching.results import Hit, Match
from alphaembed.scoring.explanation import describe, explain
from alphaembed.tables.table import with_columns

_COLUMNS = {
    "rank": pl.Int64,
    "match": pl.String,
    "match_id": pl.String,
    "score": pl.Float64,
    "confidence": pl.Float64,
    "status": pl.String,
    "nearest": pl.String,
    "nearest_id": pl.String,
    "rivals": pl.String,
    "why": pl.String,
    "decision": pl.String,
}


def result_schema(kept: Sequence[str] = (), stamped: bool = False) -> pl.Schema:
    """A kept column that is headed `id` becomes `match_id_kept`."""
    schema = pl.Schema(_COLUMNS)
    for header in kept:
        name = f"match_{header}"
        while name in schema:
            name += "_kept"
        schema[name] = pl.String
    if stamped:
        schema["stamp"] = pl.String
    return schema


def label(hit: Hit) -> str:
    """A record in one cell, in a form that a decision may quote."""
    return f"{hit.name} [{hit.id}]"


def match_table(
    inputs: pl.DataFrame,
    queries: Sequence[str],
    verdicts: list[list[Match]],
    explainer: Model | None = None,
    kept: Sequence[str] = (),
    stamps: Mapping[str, str] | None = None,
) -> pl.DataFrame:
    """Each input row once for each of its verdicts. With a model, `why` also says how the names differ.

    `stamps` has the stamp of each record that the verdicts show, by id, if the list needs them.
    """
    rows = [row for row, ranks in enumerate(verdicts) for _ in ranks]
    matches = [match for ranks in verdicts for match in ranks]
    hits = [match.match or match.nearest for match in matches]
    why = [match.reason for match in matches]
    if explainer:
        differences = explain(explainer, [queries[row] for row in rows], [hit.name if hit else "" for hit in hits])
        why = [
            "; ".join(filter(None, (reason, hit and describe(found))))
            for reason, hit, found in zip(why, hits, differences, strict=True)
        ]
    columns = [
        [rank if match.match or match.nearest else None for ranks in verdicts for rank, match in enumerate(ranks, 1)],
        [match.match and match.match.name for match in matches],
        [match.match and match.match.id for match in matches],
        [hit and hit.score for hit in hits],
        [hit and hit.confidence for hit in hits],
        [match.status for match in matches],
        [match.nearest and match.nearest.name for match in matches],
        [match.nearest and match.nearest.id for match in matches],
        ["; ".join(map(label, match.rivals)) if match.rivals else None for match in matches],
        [reason or None for reason in why],
        [match.decision or None for match in matches],
        *([(match.kept or {}).get(header) or None for match in matches] for header in kept),
    ]
    if stamps is not None:
        columns.append([write_stamps((hit.id, stamps[hit.id]) for hit in match.shown) or None for match in matches])
    added = pl.DataFrame(columns, result_schema(kept, stamps is not None), orient="col")
    added = added.with_columns(pl.col(pl.Float64).round(4))
    if not inputs.width:
        return added
    return with_columns(inputs if len(rows) == len(verdicts) else inputs[rows], added)
