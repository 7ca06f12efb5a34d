"""Puts the rows that are safely the same company into one cluster, and numbers the clusters as groups."""

import unicodedata
from collections import Counter
from typing import NamedTuple

import numpy as np
import polars as pl

from alphaembed.matching.cells import names_inside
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


def with_names(rows: pl.DataFrame, threads: int | None) -> tuple[pl.DataFrame, Spellings]:
    """Adds the `name` inside each `cell`, its columns in `Spellings.table`, and `also`: its other names' companies.

    A cell with several names goes with the first that another row has on its own, so no cell links two companies.
    """
    cells = rows["cell"].unique()
    texts = cells.to_list()
    inside = [
        (texts[row], _as_written(name, texts[row]), _as_written(each[0], texts[row]), len(each) == 1)
        for row, each in names_inside(texts, threads).items()
        for name in each
    ]
    schema = {"cell": pl.String, "name": pl.String, "main": pl.String, "alone": pl.Boolean}
    noted = pl.DataFrame(inside, schema, orient="row")
    clean = cells.to_frame().join(noted, "cell", "anti").with_columns(name="cell", main="cell", alone=True)
    names = pl.concat([clean, noted])
    spellings = Spellings.of(names["name"], threads)
    names = names.join(spellings.table, "name", "left", maintain_order="left")
    names = names.with_columns(known=pl.col("alone").max().over("company"))
    chosen = names.sort("known", descending=True, maintain_order=True).unique("cell", keep="first")
    others = names.filter(~pl.col("alone")).group_by("cell").agg(also="company")
    chosen = chosen.select("cell", "spelling", "company", "size", name="main", renamed=pl.col("name") != pl.col("main"))
    return rows.join(chosen.join(others, "cell", "left"), "cell", "left", maintain_order="left"), spellings


def _as_written(name: str, cell: str) -> str:
    """A name is cut from its cell with brackets narrowed, and the registry writes them full-width."""
    if name in cell:
        return name
    narrowed = unicodedata.normalize("NFKC", cell)
    begin = narrowed.find(name)
    return cell[begin : begin + len(name)] if begin >= 0 and len(narrowed) == len(cell) else name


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
    """Adds `cluster`. A row without a key takes the only key at its site for its spelling, or else its company."""
    for level in ("spelling", "company"):
        sole = (
            rows.drop_nulls(["key", level])
            .group_by(level, "site")
            .agg(sole=pl.col("key").first(), keys=pl.col("key").n_unique())
        )
        joined = rows.join(sole.filter(keys=1), [level, "site"], "left", maintain_order="left")
        rows = joined.with_columns(key=pl.coalesce("key", "sole")).drop("sole", "keys")
    # Blank names are nobody's duplicates.
    named = pl.when(pl.col("company").is_not_null()).then(pl.struct("company", "site").rank("dense") - 1)
    by_name = pl.coalesce(named.cast(pl.Int64), pl.col("row").cast(pl.Int64) + rows.height)
    return rows.with_columns(cluster=pl.coalesce(pl.col("key").rank("dense").cast(pl.Int64) + 2 * rows.height, by_name))


def number_groups(rows: pl.DataFrame) -> pl.DataFrame:
    """Adds `group` and `canonical`: the fullest name, in simplified script, and then the most frequent."""
    # A name that replaced the group's other one outranks it.
    current = rows.filter(pl.col("renamed") == pl.col("renamed").max().over("cluster"))
    names = current.group_by("cluster", "name").agg(pl.len(), pl.col("size").max().fill_null(0))
    longest = names.filter(pl.col("size") == pl.col("size").max().over("cluster"))
    rivals = longest.filter(pl.len().over("cluster") > 1)["name"].unique()
    changed = pl.Series([len(set(normalise(name)) - set(name.lower())) for name in rivals], dtype=pl.Int64)
    longest = longest.join(pl.DataFrame({"name": rivals, "changed": changed}), "name", "left")
    best = longest.sort("changed", "len", "name", descending=[False, True, False]).unique("cluster", keep="first")
    groups = best.sort(pl.col("size") == 0, "name", "cluster").select("cluster", canonical="name")
    return rows.join(groups.with_row_index("group", 1), "cluster", "left", maintain_order="left")
