"""The pairs of groups that a person should look at.

A frame of pairs has the `_SIDE` columns of one row, and those of the other with the suffix `_right`. Its `reason` is
the name of a `Reason`, or null if the pair is listed only because the names are alike.
"""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from alphaembed.embedding.model import Model
from alphaembed.jobs.dedupe.spellings import Spellings
from alphaembed.messages import Message, Reason
from alphaembed.names.fingerprints import TEXT_HASH, fingerprints
from alphaembed.names.marks import with_marks
from alphaembed.progress import progress
from alphaembed.records.keys import Key, as_keys
from alphaembed.retrieval.retriever import TWINS
from alphaembed.scoring.entries import make_entries
from alphaembed.scoring.explanation import describe, explain
from alphaembed.scoring.pairs import compare
from alphaembed.scoring.ranking import score
from graphs.kernels import parallel, spans

# Two names are listed for review from a chance of one in twenty-five that they are one company's.
_LEAST_ODDS = math.log(1 / 24)
_SIDE = ("row", "cell", "name", "group", "cluster", "group_key")


class DoubtfulPair(NamedTuple):
    """Two groups that may be one company. Each is shown by the name that resembles the other's."""

    name: str
    other: str
    group: int
    other_group: int
    score: float
    reason: str


def doubtful_pairs(
    model: Model,
    rows: pl.DataFrame,
    spellings: Spellings,
    parts: pl.DataFrame,
    apart: Collection[tuple[int, int]],
    reopened: Sequence[tuple[int, int]],
    threads: int | None,
) -> tuple[list[DoubtfulPair], list[tuple[int, int]]]:
    """The pairs, likeliest first, and the two rows that show each.

    Clusters in `apart` are known to differ, and the rows in `reopened` had a decision that cannot be followed.
    """
    rows = rows.with_columns(group_key=pl.col("key").min().over("cluster"))
    # The first row with some name or key stands for all that have it. Groups without a key come first, as only they
    # can be merged with any other. The rest of the order makes the choice independent of the order of the rows.
    has_key = pl.col("group_key").is_not_null()
    with_name = rows.drop_nulls("spelling").sort(has_key, "is_renamed", "group", "cell", "cell_key", "place")

    by_name = _stacked(
        *_sharing_a_name(with_name),
        _sharing_a_part(with_name, parts),
        _with_similar_names(model, with_name, spellings, threads),
    )
    by_name = by_name.filter(~_keys_differ(by_name["group_key"], by_name["group_key_right"]))
    pairs = _once_each(_stacked(_reopened(rows, reopened), _sharing_a_key(with_name), by_name), apart)

    names, other_names = pairs["name"].to_list(), pairs["name_right"].to_list()
    scores = compare(model, names, other_names)
    reasons = [
        _worded(reason, unshared) if reason else describe(differences)
        for reason, unshared, differences in zip(
            pairs["reason"], pairs["unshared"], explain(model, names, other_names), strict=True
        )
    ]
    found = map(DoubtfulPair, pairs["cell"], pairs["cell_right"], pairs["group"], pairs["group_right"], scores, reasons)
    return list(found), pairs.select("row", "row_right").rows()


def _stacked(*pairs: pl.DataFrame) -> pl.DataFrame:
    return pl.concat(pairs, how="diagonal_relaxed")


def _with_reason(pairs: pl.DataFrame, reason: Reason) -> pl.DataFrame:
    return pairs.sort("group", "group_right").with_columns(reason=pl.lit(reason.name))


def _worded(reason: str, unshared: str | None) -> Message:
    return Reason[reason]() if unshared is None else Reason[reason](text=unshared)


def _once_each(pairs: pl.DataFrame, apart: Collection[tuple[int, int]]) -> pl.DataFrame:
    """The first pair for every two groups, unless a person has said that they differ."""
    clusters = "cluster", "cluster_right"
    pairs = pairs.filter(pl.col("group") != pl.col("group_right"))
    pairs = pairs.with_columns(low=pl.min_horizontal(clusters), high=pl.max_horizontal(clusters))
    pairs = pairs.unique(["low", "high"], keep="first", maintain_order=True)
    is_open = [ends not in apart for ends in pairs.select("low", "high").rows()]
    return pairs.filter(pl.Series(is_open, dtype=pl.Boolean))


def _reopened(rows: pl.DataFrame, reopened: Sequence[tuple[int, int]]) -> pl.DataFrame:
    sides = rows.select(_SIDE)
    pairs = pl.DataFrame(reopened, dict.fromkeys(("row", "other"), rows["row"].dtype), orient="row")
    pairs = pairs.join(sides, "row").join(sides, left_on="other", right_on="row").rename({"other": "row_right"})
    return _with_reason(pairs, Reason.REOPENED)


def _sharing_a_key(rows: pl.DataFrame) -> pl.DataFrame:
    """Each group with the first that has its key."""
    holders = rows.drop_nulls("key").unique(["key", "group"], keep="first", maintain_order=True).select("key", *_SIDE)
    return _with_reason(holders.unique("key", keep="first").join(holders, "key"), Reason.SAME_KEY_OTHER_NAME)


def _sharing_a_name(rows: pl.DataFrame) -> list[pl.DataFrame]:
    """Groups that have a name in common, but were kept apart by keys or places, or by the other name in a cell."""
    holders = rows.unique(["company", "group"], keep="first").select("company", "site", *_SIDE)
    keyless = holders.filter(pl.col("group_key").is_null())
    with_keyed = keyless.join(holders.drop_nulls("group_key"), "company")
    with_keyless = keyless.sort("site", "group").unique("company", keep="first").join(keyless, "company")
    mentions = rows.select(*_SIDE, mentioned="companies_in_cell").drop_nulls("mentioned").explode("mentioned")
    mentions = mentions.unique(["mentioned", "group"], keep="first")
    return [
        _with_reason(with_keyed.filter(pl.col("site") == pl.col("site_right")), Reason.NAME_HAS_SEVERAL_KEYS),
        _with_reason(pl.concat([with_keyed, with_keyless]), Reason.SAME_NAME_OTHER_PLACE),
        _with_reason(mentions.join(holders, left_on="mentioned", right_on="company"), Reason.CELL_HAS_BOTH_NAMES),
    ]


def _sharing_a_part(rows: pl.DataFrame, parts: pl.DataFrame) -> pl.DataFrame:
    """X（越南） with X, or with X（泰国） if X is not a row. `unshared` has the text that only one of them has."""
    with_part = rows.select(_SIDE).unique("cell", keep="first").join(parts, "cell").sort("group", "cell", "rest")
    only_part = rows.join(parts, "hash", "semi").select("hash", *_SIDE).with_columns(rest=pl.lit(None, pl.String))
    firsts = pl.concat([only_part, with_part], how="diagonal").unique("hash", keep="first")
    pairs = firsts.join(with_part, "hash").sort("group", "group_right", "rest_right")
    return pairs.with_columns(
        reason=pl.lit(Reason.ONLY_IN_ONE_NAME.name),
        unshared=pl.concat_str("rest", "rest_right", separator=", ", ignore_nulls=True),
    )


def _with_similar_names(model: Model, rows: pl.DataFrame, spellings: Spellings, threads: int | None) -> pl.DataFrame:
    sides = rows.unique("spelling", keep="first").select("spelling", *_SIDE)
    pairs = _near_twins(model, spellings, threads).join(sides, "spelling")
    pairs = pairs.join(sides, left_on="other", right_on="spelling")
    return pairs.sort("odds", "spelling", "other", descending=[True, False, False])


def _keys_differ(keys: pl.Series, others: pl.Series) -> pl.Series:
    left, right = (as_keys(side.fill_null("").to_list()) for side in (keys, others))
    return pl.Series(list(map(Key.differs_from, left, right)), dtype=pl.Boolean)


def _near_twins(model: Model, spellings: Spellings, threads: int | None) -> pl.DataFrame:
    tokens, marks, _ = spellings
    count, identities = len(tokens.starts) - 1, with_marks(fingerprints(tokens)[TEXT_HASH], marks)
    indexed, entry_of = make_entries(model, tokens, identities, np.zeros(count, bool), threads, marks)
    retriever, spelling_of = indexed.retriever(), np.argsort(entry_of)

    def twins(entries: slice) -> pl.DataFrame:
        names = indexed.encoded.between(entries)
        shortlists = retriever.shortlist(model, names, TWINS.shortlist, TWINS)
        # Each pair is judged on its own odds: beside the name itself, no twin would have any confidence.
        odds = score(model, names, indexed.encoded, indexed.obscurity, shortlists)
        is_another = shortlists != np.arange(entries.start, entries.stop)[:, None]
        row, slot = np.nonzero(is_another & (odds >= _LEAST_ODDS))
        bar.update(len(shortlists))
        ends = {"spelling": spelling_of[entries][row], "other": spelling_of[shortlists[row, slot]]}
        return pl.DataFrame(ends | {"odds": odds[row, slot]})

    with progress("Comparing", count, "names") as bar:
        return pl.concat(parallel(twins, spans(count, 4096), threads))
