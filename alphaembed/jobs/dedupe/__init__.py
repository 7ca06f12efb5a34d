"""Groups the rows of a list that are safely the same company, and finds the pairs that a person should look at."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from alphaembed.embedding.model import Model
from alphaembed.embedding.training import Recipe
from alphaembed.jobs.build import learn
from alphaembed.matching.variants import same_company
from alphaembed.names.fingerprints import fingerprints
from alphaembed.names.lexicon import default_lexicon
from alphaembed.names.parser import tokenise
from alphaembed.names.tokens import Names, text_of
from alphaembed.progress import progress
from alphaembed.records.keys import as_keys, clean_keys, placeholders, report_ignored
from alphaembed.records.rows import Column, as_texts, beside, report_unusable
from alphaembed.scoring.entries import make_entries
from alphaembed.scoring.explanation import describe, explain
from alphaembed.scoring.searcher import TWINS, Searcher, settle
from graphs.kernels import parallel, spans

_TWINS = 3
_LEAST_CHANCE = 0.3
# Trained on one thread, so that the same rows give the same review; the graph of this many names is enough.
_TRAINING_NAMES = 20_000


class Doubt(NamedTuple):
    """Two groups that may be one company. Each is shown by the name that resembles the other's."""

    name: str
    other: str
    group: int
    other_group: int
    score: float
    reason: str


@dataclass(frozen=True)
class Duplicates:
    """`groups` and `canonical` have an item for each row. `review` has the likeliest pairs first."""

    groups: list[int]
    canonical: list[str]
    review: list[Doubt]


def dedupe(names: Column, *, keys: Column | None = None, threads: int | None = None) -> Duplicates:
    """Equal keys merge, different keys never do, and rows without one go by name. Row order changes nothing."""
    texts = as_texts(names)
    rows = pl.DataFrame(
        {"name": texts, "key": [""] * len(texts) if keys is None else _usable_keys(texts, beside(texts, keys, "keys"))},
        {"name": pl.String, "key": pl.String},
    ).with_row_index("row")
    written = rows["name"].unique().sort()
    tokens = tokenise(written.to_list(), default_lexicon(), threads)
    hashes = fingerprints(tokens)[0]
    usable = np.flatnonzero(hashes)
    _, firsts, spelling = np.unique(hashes[usable], return_index=True, return_inverse=True)
    distinct = tokens.take(usable[firsts])
    facts = {"spelling": spelling, "company": same_company(distinct)[spelling], "size": np.diff(tokens.starts)[usable]}
    rows = rows.join(pl.DataFrame({"name": written[usable], **facts}), "name", "left", maintain_order="left")
    report_unusable(texts, rows["spelling"].is_null().to_numpy(), "left ungrouped")
    rows = _number_groups(_assign_keys(rows), tokens, written)

    review = _contested(rows)
    if len(firsts) > 1:
        model = learn(distinct.take(np.arange(min(len(firsts), _TRAINING_NAMES))), Recipe(), 0, 1)
        review += _near_twins(model, written[usable[firsts]].to_list(), distinct, rows, threads)
    return Duplicates(rows["group"].to_list(), rows["canonical"].to_list(), review)


def _usable_keys(names: list[str], cells: list[str]) -> list[str]:
    """One text for each key, however it is written. A mistyped code that no other name has says nothing."""
    texts = clean_keys(cells)
    ignored = placeholders(names, texts)
    keys = as_keys(sorted(set(texts) - ignored, key=lambda text: (len(text), text)))
    longest = {key.core: key for key in keys}
    usable = {key.text: (longest[key.core] if key.same_as(longest[key.core]) else key).text for key in keys}
    holders = Counter(text for text, _ in set(zip(texts, names, strict=True)))
    report_ignored(cells, [usable.get(text, "") for text in texts])
    usable |= {key.text: "" for key in keys if key.is_mistyped and holders[key.text] == 1}
    return [usable.get(text, "") for text in texts]


def _assign_keys(rows: pl.DataFrame) -> pl.DataFrame:
    """A row without a key takes the only key among its spelling's rows, or else among its company's."""
    key = pl.when(pl.col("key") != "").then("key")
    rows = rows.with_columns(key=key)
    for level in ("spelling", "company"):
        sole = (
            rows.drop_nulls(["key", level])
            .group_by(level)
            .agg(sole=pl.col("key").first(), keys=pl.col("key").n_unique())
        )
        joined = rows.join(sole.filter(keys=1), level, "left", maintain_order="left")
        rows = joined.with_columns(key=pl.coalesce("key", "sole")).drop("sole", "keys")
    keyless = pl.col("key").is_null()
    # Blank names are nobody's duplicates.
    return rows.with_columns(by_name=pl.when(keyless).then(pl.coalesce("company", -1 - pl.col("row").cast(pl.Int64))))


def _number_groups(rows: pl.DataFrame, tokens: Names, written: pl.Series) -> pl.DataFrame:
    """The canonical name is the fullest, in simplified script, and then the most frequent. Groups go in its order."""
    spellings = rows.group_by("key", "by_name", "name").agg(pl.len(), pl.col("size").first().fill_null(0))
    rivals = spellings.filter(pl.len().over("key", "by_name") > 1)["name"].unique()
    changed = [
        len(set(text_of(tokens.tokens[tokens.starts[at] : tokens.starts[at + 1]])) - set(name.lower()))
        for name, at in zip(rivals, written.search_sorted(rivals), strict=True)
    ]
    spellings = spellings.join(
        pl.DataFrame({"name": rivals, "changed": pl.Series(changed, dtype=pl.Int64)}), "name", "left"
    )
    best = spellings.sort("size", "changed", "len", "name", descending=[True, False, True, False])
    groups = best.unique(["key", "by_name"], keep="first").sort(
        pl.col("size") == 0, "name", "key", pl.col("by_name").abs()
    )
    groups = groups.select("key", "by_name", canonical="name").with_row_index("group", 1)
    return rows.join(groups, ["key", "by_name"], "left", nulls_equal=True, maintain_order="left")


def _contested(rows: pl.DataFrame) -> list[Doubt]:
    """Keyless rows whose name several keys claim."""
    claims = rows.drop_nulls("company").select("company", "key", "group", "canonical").unique()
    pairs = (
        claims.filter(pl.col("key").is_null()).join(claims.drop_nulls("key"), "company").sort("group", "group_right")
    )
    listed = pairs.select("canonical", "canonical_right", "group", "group_right").iter_rows()
    return [
        Doubt(name, other, group, other_group, 1.0, "no key, and several keys have this name")
        for name, other, group, other_group in listed
    ]


def _near_twins(model: Model, names: list[str], tokens: Names, rows: pl.DataFrame, threads: int | None) -> list[Doubt]:
    indexed, entry_of = make_entries(model, tokens, fingerprints(tokens)[0], np.zeros(len(names), bool), threads)
    searcher, listed, spelling_of = Searcher(indexed), indexed.names, np.argsort(entry_of)

    def twins(entries: slice) -> pl.DataFrame:
        found = searcher.find(
            model, Names(listed.tokens, listed.starts[entries.start : entries.stop + 1]), _TWINS, TWINS
        )
        # Each pair on its own: beside the name itself, no twin would have a chance.
        settle(model, found.reshape(-1, 1), len(names))
        chances = found["confidence"]
        row, column = np.nonzero((found["score"] >= 0) & (found["score"] < 1) & (chances >= _LEAST_CHANCE))
        bar.update(len(found))
        ends = {"spelling": spelling_of[entries][row], "other": spelling_of[found["entry"][row, column]]}
        return pl.DataFrame(ends | {"chance": chances[row, column], "score": found["score"][row, column]})

    with progress("Comparing", searcher.size, "names") as bar:
        pairs = pl.concat(parallel(twins, spans(searcher.size, 4096), threads)).cast(
            {"spelling": pl.Int64, "other": pl.Int64}
        )
    # A spelling's keyless group stands for it, if it has one.
    groups = rows.drop_nulls("spelling").sort(pl.col("key").is_not_null(), "group").unique("spelling", keep="first")
    groups = groups.select("spelling", "group", keyless=pl.col("key").is_null())
    pairs = pairs.join(groups, "spelling").join(groups, left_on="other", right_on="spelling")
    pairs = pairs.filter(pl.col("group") != pl.col("group_right"), pl.col("keyless") | pl.col("keyless_right"))
    pairs = pairs.sort("chance", "spelling", "other", descending=[True, False, False])
    pairs = pairs.with_columns(
        low=pl.min_horizontal("group", "group_right"), high=pl.max_horizontal("group", "group_right")
    )
    pairs = pairs.unique(["low", "high"], keep="first", maintain_order=True)
    left, right = ([names[spelling] for spelling in pairs[column]] for column in ("spelling", "other"))
    reasons = map(describe, explain(model, left, right))
    return list(map(Doubt, left, right, pairs["group"], pairs["group_right"], pairs["score"], reasons))
