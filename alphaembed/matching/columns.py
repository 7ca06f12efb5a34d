"""Verdicts as table columns: the same from the library, the command line, the server and Spark."""

from collections.abc import Mapping, Sequence

import polars as pl

from alphaembed.embedding.model import Model
from alphaembed.matching.references import label, write_stamps
from alphaembed.matching.results import Hit, Match
from alphaembed.messages import joined
from alphaembed.scoring.explanation import describe, explain
from alphaembed.tables import with_columns

_DECIMALS = 4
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
    """A kept column becomes `match_<header>`. If that is taken, as it is for `id`, it gets the suffix `_kept`."""
    schema = pl.Schema(_COLUMNS)
    for header in kept:
        name = f"match_{header}"
        while name in schema:
            name += "_kept"
        schema[name] = pl.String
    if stamped:
        schema["stamp"] = pl.String
    return schema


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
    rank_numbers = [rank for ranks in verdicts for rank in range(1, len(ranks) + 1)]
    why = [match.reason for match in matches]
    if explainer:
        differences = explain(explainer, [queries[row] for row in rows], [hit.name if hit else "" for hit in hits])
        why = [
            joined(reason, describe(found)) if hit else reason
            for reason, hit, found in zip(why, hits, differences, strict=True)
        ]
    results: dict[str, Sequence[object]] = {
        "rank": [rank if hit else None for rank, hit in zip(rank_numbers, hits, strict=True)],
        "match": [match.match and match.match.name for match in matches],
        "match_id": [match.match and match.match.id for match in matches],
        "score": [hit and hit.score for hit in hits],
        "confidence": [hit and hit.confidence for hit in hits],
        "status": [match.status for match in matches],
        "nearest": [match.nearest and match.nearest.name for match in matches],
        "nearest_id": [match.nearest and match.nearest.id for match in matches],
        "rivals": [_labels(match.rivals) if match.rivals else None for match in matches],
        "why": [reason or None for reason in why],
        "decision": [match.decision or None for match in matches],
    }
    columns = [results[name] for name in _COLUMNS]
    for header in kept:
        columns.append([(match.kept or {}).get(header) or None for match in matches])
    if stamps is not None:
        columns.append([write_stamps((hit.id, stamps[hit.id]) for hit in match.shown) or None for match in matches])
    added = pl.DataFrame(columns, result_schema(kept, stamped=stamps is not None), orient="col")
    added = added.with_columns(pl.col(pl.Float64).round(_DECIMALS))
    if not inputs.width:
        return added
    has_one_verdict_a_row = len(rows) == len(verdicts)
    return with_columns(inputs if has_one_verdict_a_row else inputs[rows], added)


def _labels(hits: Sequence[Hit]) -> str:
    return "; ".join(label(hit.name, hit.id) for hit in hits)
