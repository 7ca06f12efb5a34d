"""Puts the rows that are safely the same company into one cluster, and numbers the clusters as groups."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import polars as pl

from alphaembed.matching.variants import same_company
from alphaembed.names.fingerprints import fingerprints
from alphaembed.names.parser import normalise, tokenise
from alphaembed.names.tokens import Names
from alphaembed.names.vocabulary import default_lexicon
from alphaembed.records.keys import as_keys, clean_keys, placeholders, report_ignored


class Spellings(NamedTuple):
    """The distinct normal forms of some names."""

    tokens: Names
    # For each name that has one: `name`, its `spelling`, the `company` that several spellings may share, and `size`.
    table: pl.DataFrame

    @classmethod
    def of(cls, names: pl.Series, threads: int | None) -> "Spellings":
        written = names.unique().sort()
        tokens = tokenise(written.to_list(), default_lexicon(), threads)
        hashes = fingerprints(tokens)[0]
        usable = np.flatnonzero(hashes)
        _, firsts, spelling = np.unique(hashes[usable], return_index=True, return_inverse=True)
        distinct, sizes = tokens.take(usable[firsts]), np.diff(tokens.starts)[usable]
        facts = {"spelling": spelling, "company": same_company(distinct)[spelling], "size": sizes}
        return cls(distinct, pl.DataFrame({"name": written[usable], **facts}))


def usable_keys(names: list[str], cells: list[str]) -> pl.Series:
    """One text for each key, however it is written. A mistyped code that no other name has says nothing."""
    texts = clean_keys(cells)
    keys = as_keys(sorted(set(texts) - placeholders(names, texts) - {""}, key=lambda text: (len(text), text)))
    longest = {key.core: key for key in keys}
    usable = {key.text: (longest[key.core] if key.same_as(longest[key.core]) else key).text for key in keys}
    report_ignored(cells, [usable.get(text, "") for text in texts])
    mistyped = {key.text for key in keys if key.is_mistyped}
    holders = Counter(text for text, _ in {pair for pair in zip(texts, names, strict=True) if pair[0] in mistyped})
    return pl.Series([None if holders[text] == 1 else usable.get(text) for text in texts], dtype=pl.String)


def cluster(rows: pl.DataFrame) -> pl.DataFrame:
    """Adds `cluster`. A row without a key takes the only key among its spelling's rows, or else its company's."""
    for level in ("spelling", "company"):
        sole = (
            rows.drop_nulls(["key", level])
            .group_by(level)
            .agg(sole=pl.col("key").first(), keys=pl.col("key").n_unique())
        )
        joined = rows.join(sole.filter(keys=1), level, "left", maintain_order="left")
        rows = joined.with_columns(key=pl.coalesce("key", "sole")).drop("sole", "keys")
    # Blank names are nobody's duplicates.
    by_name = pl.coalesce("company", pl.col("row").cast(pl.Int64) + rows.height)
    return rows.with_columns(cluster=pl.coalesce(pl.col("key").rank("dense").cast(pl.Int64) + 2 * rows.height, by_name))


def number_groups(rows: pl.DataFrame) -> pl.DataFrame:
    """Adds `group` and `canonical`: the fullest name, in simplified script, and then the most frequent."""
    names = rows.group_by("cluster", "name").agg(pl.len(), pl.col("size").first().fill_null(0))
    longest = names.filter(pl.col("size") == pl.col("size").max().over("cluster"))
    rivals = longest.filter(pl.len().over("cluster") > 1)["name"].unique()
    changed = pl.Series([len(set(normalise(name)) - set(name.lower())) for name in rivals], dtype=pl.Int64)
    longest = longest.join(pl.DataFrame({"name": rivals, "changed": changed}), "name", "left")
    best = longest.sort("changed", "len", "name", descending=[False, True, False]).unique("cluster", keep="first")
    groups = best.sort(pl.col("size") == 0, "name", "cluster").select("cluster", canonical="name")
    return rows.join(groups.with_row_index("group", 1), "cluster", "left", maintain_order="left")
