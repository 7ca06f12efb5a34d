"""The pairs of groups that a person should look at."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from alphaembed.embedding.model import Model
from alphaembed.names.fingerprints import fingerprints
from alphaembed.names.tokens import Names
from alphaembed.progress import progress
from alphaembed.scoring.entries import make_entries
from alphaembed.scoring.explanation import describe, explain
from alphaembed.scoring.searcher import TWINS, Searcher, settle
from graphs.kernels import parallel, spans

# Each name finds itself, and two others.
_NEAREST = 3
_LEAST_CHANCE = 0.1
_SIDE = ("row", "cell", "name", "group", "cluster", "key")


class Doubt(NamedTuple):
    """Two groups that may be one company. Each is shown by the name that resembles the other's."""

    name: str
    other: str
    group: int
    other_group: int
    score: float
    reason: str


def doubts(
    model: Model, rows: pl.DataFrame, spellings: Names, apart: Collection[tuple[int, int]], threads: int | None
) -> tuple[list[Doubt], list[tuple[int, int]]]:
    """The likeliest first, and the two rows that show each. Clusters in `apart` are known to differ."""
    # A spelling's keyless group stands for it, if it has one.
    rows = rows.drop_nulls("spelling").sort(
        pl.col("key").is_not_null(), "renamed", "group", "cell", "cell_key", "place"
    )
    sides = rows.unique("spelling", keep="first").select("spelling", *_SIDE)
    twins = _near_twins(model, spellings, threads).join(sides, "spelling")
    twins = twins.join(sides, left_on="other", right_on="spelling")
    twins = twins.sort("chance", "spelling", "other", descending=[True, False, False])
    pairs = pl.concat([*_contested(rows), twins], how="diagonal_relaxed")

    pairs = pairs.filter(
        pl.col("group") != pl.col("group_right"), pl.col("key").is_null() | pl.col("key_right").is_null()
    )
    ends = "cluster", "cluster_right"
    pairs = pairs.with_columns(low=pl.min_horizontal(ends), high=pl.max_horizontal(ends))
    pairs = pairs.unique(["low", "high"], keep="first", maintain_order=True)
    pairs = pairs.filter(
        pl.Series([ends not in apart for ends in pairs.select("low", "high").rows()], dtype=pl.Boolean)
    )
    left, right = pairs["name"].to_list(), pairs["name_right"].to_list()
    reasons = [
        given or describe(found) for given, found in zip(pairs["reason"], explain(model, left, right), strict=True)
    ]
    listed = map(
        Doubt, pairs["cell"], pairs["cell_right"], pairs["group"], pairs["group_right"], pairs["score"], reasons
    )
    return list(listed), pairs.select("row", "row_right").rows()


def _contested(rows: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """Groups that have a name in common."""
    claims = rows.unique(["company", "group"], keep="first").select("company", "site", *_SIDE)
    keyless = claims.filter(pl.col("key").is_null())
    by_key = keyless.join(claims.drop_nulls("key"), "company")
    by_place = keyless.sort("site", "group").unique("company", keep="first").join(keyless, "company")
    in_one_cell = rows.drop_nulls("also").select("also", *_SIDE).explode("also").unique(["also", "group"], keep="first")
    for pairs, reason in (
        (by_key.filter(pl.col("site") == pl.col("site_right")), "no key, and several keys have this name"),
        (pl.concat([by_key, by_place]), "the same name in another place"),
        (in_one_cell.join(claims, left_on="also", right_on="company"), "one cell has both names"),
    ):
        yield pairs.sort("group", "group_right").with_columns(score=pl.lit(1.0), reason=pl.lit(reason))


def _near_twins(model: Model, spellings: Names, threads: int | None) -> pl.DataFrame:
    count = len(spellings.starts) - 1
    indexed, entry_of = make_entries(model, spellings, fingerprints(spellings)[0], np.zeros(count, bool), threads)
    searcher, listed, spelling_of = Searcher(indexed), indexed.names, np.argsort(entry_of)

    def twins(entries: slice) -> pl.DataFrame:
        queries = Names(listed.tokens, listed.starts[entries.start : entries.stop + 1])
        found = searcher.find(model, queries, _NEAREST, TWINS)
        # Each pair on its own: beside the name itself, no twin would have a chance.
        settle(found.reshape(-1, 1))
        row, column = np.nonzero((found["score"] >= 0) & (found["score"] < 1) & (found["confidence"] >= _LEAST_CHANCE))
        bar.update(len(found))
        ends = {"spelling": spelling_of[entries][row], "other": spelling_of[found["entry"][row, column]]}
        return pl.DataFrame(ends | {"chance": found["confidence"][row, column], "score": found["score"][row, column]})

    with progress("Comparing", count, "names") as bar:
        return pl.concat(parallel(twins, spans(count, 4096), threads))
