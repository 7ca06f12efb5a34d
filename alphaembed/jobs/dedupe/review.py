"""The pairs of groups that a person should look at."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from alphaembed.embedding.model import Model
from alphaembed.jobs.dedupe.groups import Spellings
from alphaembed.matching.agreement import NAMES_DIFFER
from alphaembed.matching.reviews import REOPENED
from alphaembed.names.fingerprints import fingerprints
from alphaembed.names.marks import with_marks
from alphaembed.names.tokens import Names
from alphaembed.progress import progress
from alphaembed.records.keys import Key, as_keys
from alphaembed.scoring.entries import make_entries
from alphaembed.scoring.explanation import describe, explain
from alphaembed.scoring.searcher import TWINS, Searcher, compare, settle
from graphs.kernels import parallel, spans

# Each name finds itself, and two others.
_NEAREST = 3
_LEAST_CHANCE = 0.1
_SIDE = ("row", "cell", "name", "group", "cluster", "group_key")


class Doubt(NamedTuple):
    """Two groups that may be one company. Each is shown by the name that resembles the other's."""

    name: str
    other: str
    group: int
    other_group: int
    score: float
    reason: str


def doubts(
    model: Model,
    rows: pl.DataFrame,
    spellings: Spellings,
    parts: pl.DataFrame,
    apart: Collection[tuple[int, int]],
    reopened: Sequence[tuple[int, int]],
    threads: int | None,
) -> tuple[list[Doubt], list[tuple[int, int]]]:
    """The likeliest first, and the two rows that show each.

    Clusters in `apart` are known to differ, and the rows in `reopened` had a decision that cannot be followed.
    """
    rows = rows.with_columns(group_key=pl.col("key").min().over("cluster"))
    asked_again = pl.DataFrame(reopened, dict.fromkeys(("row", "other"), rows["row"].dtype), orient="row")
    asked_again = asked_again.join(rows.select(_SIDE), "row").join(rows.select(_SIDE), left_on="other", right_on="row")
    asked_again = asked_again.rename({"other": "row_right"})
    # A spelling's keyless group stands for it, if it has one.
    rows = rows.drop_nulls("spelling").sort(
        pl.col("group_key").is_not_null(), "renamed", "group", "cell", "cell_key", "place"
    )
    sides = rows.unique("spelling", keep="first").select("spelling", *_SIDE)
    twins = _near_twins(model, spellings, threads).join(sides, "spelling")
    twins = twins.join(sides, left_on="other", right_on="spelling")
    twins = twins.sort("chance", "spelling", "other", descending=[True, False, False])
    by_name = pl.concat([*_contested(rows), _sharing_a_part(rows, parts), twins], how="diagonal_relaxed")
    by_name = by_name.filter(~_keys_differ(by_name["group_key"], by_name["group_key_right"]))
    certain = (
        _given_reason(asked_again, REOPENED),
        _given_reason(_sharing_a_key(rows), NAMES_DIFFER),
    )

    pairs = pl.concat([*certain, by_name], how="diagonal_relaxed").filter(pl.col("group") != pl.col("group_right"))
    ends = "cluster", "cluster_right"
    pairs = pairs.with_columns(low=pl.min_horizontal(ends), high=pl.max_horizontal(ends))
    pairs = pairs.unique(["low", "high"], keep="first", maintain_order=True)
    pairs = pairs.filter(
        pl.Series([ends not in apart for ends in pairs.select("low", "high").rows()], dtype=pl.Boolean)
    )
    left, right = pairs["name"].to_list(), pairs["name_right"].to_list()
    scores = compare(model, left, right)
    reasons = [
        given or describe(found) for given, found in zip(pairs["reason"], explain(model, left, right), strict=True)
    ]
    listed = map(Doubt, pairs["cell"], pairs["cell_right"], pairs["group"], pairs["group_right"], scores, reasons)
    return list(listed), pairs.select("row", "row_right").rows()


def _contested(rows: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """Groups that have a name in common."""
    claims = rows.unique(["company", "group"], keep="first").select("company", "site", *_SIDE)
    keyless = claims.filter(pl.col("group_key").is_null())
    by_key = keyless.join(claims.drop_nulls("group_key"), "company")
    by_place = keyless.sort("site", "group").unique("company", keep="first").join(keyless, "company")
    in_one_cell = rows.drop_nulls("also").select("also", *_SIDE).explode("also").unique(["also", "group"], keep="first")
    for pairs, reason in (
        (by_key.filter(pl.col("site") == pl.col("site_right")), "no key, and several keys have this name"),
        (pl.concat([by_key, by_place]), "the same name in another place"),
        (in_one_cell.join(claims, left_on="also", right_on="company"), "one cell has both names"),
    ):
        yield _given_reason(pairs, reason)


def _given_reason(pairs: pl.DataFrame, reason: str) -> pl.DataFrame:
    return pairs.sort("group", "group_right").with_columns(reason=pl.lit(reason))


def _sharing_a_key(rows: pl.DataFrame) -> pl.DataFrame:
    """Each group with the first that has its key."""
    holders = rows.drop_nulls("key").unique(["key", "group"], keep="first", maintain_order=True).select("key", *_SIDE)
    return holders.unique("key", keep="first").join(holders, "key")


def _sharing_a_part(rows: pl.DataFrame, parts: pl.DataFrame) -> pl.DataFrame:
    """X（越南） with X, or with X（泰国） if X is not a row."""
    having = rows.select(_SIDE).unique("cell", keep="first").join(parts, "cell").sort("group", "cell", "rest")
    named = rows.join(parts, "hash", "semi").select("hash", *_SIDE).with_columns(rest=pl.lit(None, pl.String))
    firsts = pl.concat([named, having], how="diagonal").unique("hash", keep="first")
    pairs = firsts.join(having, "hash").sort("group", "group_right", "rest_right")
    return pairs.with_columns(
        reason="only in one name: " + pl.concat_str("rest", "rest_right", separator=", ", ignore_nulls=True)
    )


def _keys_differ(keys: pl.Series, others: pl.Series) -> pl.Series:
    left, right = (as_keys(side.fill_null("").to_list()) for side in (keys, others))
    return pl.Series(list(map(Key.differs_from, left, right)), dtype=pl.Boolean)


def _near_twins(model: Model, spellings: Spellings, threads: int | None) -> pl.DataFrame:
    tokens, marks, _ = spellings
    count, identities = len(tokens.starts) - 1, with_marks(fingerprints(tokens)[0], marks)
    indexed, entry_of = make_entries(model, tokens, identities, np.zeros(count, bool), threads, marks)
    searcher, listed, spelling_of = Searcher(indexed), indexed.names, np.argsort(entry_of)

    def twins(entries: slice) -> pl.DataFrame:
        queries = Names(listed.tokens, listed.starts[entries.start : entries.stop + 1])
        found = searcher.find(model, queries, _NEAREST, TWINS)
        # Each pair on its own: beside the name itself, no twin would have a chance.
        settle(found.reshape(-1, 1))
        is_other = found["entry"] != np.arange(entries.start, entries.start + len(found))[:, None]
        row, column = np.nonzero((found["score"] >= 0) & is_other & (found["confidence"] >= _LEAST_CHANCE))
        bar.update(len(found))
        ends = {"spelling": spelling_of[entries][row], "other": spelling_of[found["entry"][row, column]]}
        return pl.DataFrame(ends | {"chance": found["confidence"][row, column]})

    with progress("Comparing", count, "names") as bar:
        return pl.concat(parallel(twins, spans(count, 4096), threads))
