"""Puts the rows that are safely the same company into one cluster, and numbers the clusters as groups."""

from typing import NamedTuple

import numpy as np
import polars as pl

from alphaembed.matching.cells import read_list
from alphaembed.matching.variants import same_company
from alphaembed.names.fingerprints import fingerprints
from alphaembed.names.marks import marks_by_row, spelling_hashes, with_marks
from alphaembed.names.parser import normalise, tokenise
from alphaembed.names.tokens import Names
from alphaembed.names.vocabulary import default_lexicon


class Spellings(NamedTuple):
    """The distinct normal forms of some names."""

    tokens: Names
    # By spelling, for those that have any.
    marks: dict[int, str]
    # For each name that has one: `name`, its `spelling` and that one's `hash`, the `company` that several spellings may
    # share, and `size`.
    table: pl.DataFrame

    @classmethod
    def of(cls, names: pl.Series, threads: int | None) -> "Spellings":
        written = names.unique().sort()
        texts = written.to_list()
        tokens, marked = tokenise(texts, default_lexicon(), threads), marks_by_row(texts)
        hashes = with_marks(fingerprints(tokens)[0], marked)
        usable = np.flatnonzero(hashes)
        _, firsts, spelling = np.unique(hashes[usable], return_index=True, return_inverse=True)
        distinct, sizes = tokens.take(usable[firsts]), np.diff(tokens.starts)[usable]
        marks = {
            at: marked[usable[firsts[at]]] for at in np.flatnonzero(np.isin(usable[firsts], list(marked))).tolist()
        }
        company = same_company(distinct, marks)[spelling]
        facts = {"spelling": spelling, "hash": hashes[usable], "company": company, "size": sizes}
        return cls(distinct, marks, pl.DataFrame({"name": written[usable], **facts}))


def with_names(rows: pl.DataFrame, threads: int | None) -> tuple[pl.DataFrame, Spellings, pl.DataFrame]:
    """Adds the `name` inside each `cell`, its columns in `Spellings.table`, and `also`: its other names' companies.

    A cell with several names goes with the first that another row has on its own, so no cell links two companies.
    Also returns each `cell` with the `hash` of every part of it that could be a name, and the `rest`.
    """
    cells = rows["cell"].unique()
    texts = cells.to_list()
    read = read_list(texts, default_lexicon(), threads)
    inside = [(texts[row], name, each[0], len(each) == 1) for row, each in read.names.items() for name in each]
    listed = [(texts[row], part, rest) for row, each in read.parts.items() for part, rest in each]
    parts = pl.DataFrame(listed, dict.fromkeys(("cell", "part", "rest"), pl.String), orient="row")
    parts = parts.with_columns(hash=pl.Series(spelling_hashes(parts["part"].to_list()))).drop("part")
    schema = {"cell": pl.String, "name": pl.String, "main": pl.String, "alone": pl.Boolean}
    noted = pl.DataFrame(inside, schema, orient="row")
    clean = cells.to_frame().join(noted, "cell", "anti").with_columns(name="cell", main="cell", alone=True)
    names = pl.concat([clean, noted])
    spellings = Spellings.of(names["name"], threads)
    names = names.join(spellings.table, "name", "left", maintain_order="left")
    names = names.with_columns(known=pl.col("alone").max().over("company"))
    chosen = names.sort("known", descending=True, maintain_order=True).unique("cell", keep="first")
    others = names.filter(~pl.col("alone")).group_by("cell").agg(also="company")
    renamed = pl.col("name") != pl.col("main")
    chosen = chosen.select("cell", "spelling", "hash", "company", "size", name="main", renamed=renamed)
    return rows.join(chosen.join(others, "cell", "left"), "cell", "left", maintain_order="left"), spellings, parts


def cluster(rows: pl.DataFrame) -> pl.DataFrame:
    """Adds `cluster`. A row with no party takes the only one at its site for its spelling, or else for its company."""
    for level in ("spelling", "company"):
        sole = (
            rows.drop_nulls(["party", level])
            .group_by(level, "site")
            .agg(sole=pl.col("party").first(), parties=pl.col("party").n_unique())
        )
        joined = rows.join(sole.filter(parties=1), [level, "site"], "left", maintain_order="left")
        rows = joined.with_columns(party=pl.coalesce("party", "sole")).drop("sole", "parties")
    # Blank names are nobody's duplicates.
    named = pl.when(pl.col("company").is_not_null()).then(pl.struct("company", "site").rank("dense") - 1)
    by_name = pl.coalesce(named.cast(pl.Int64), pl.col("row").cast(pl.Int64) + rows.height)
    return rows.with_columns(cluster=pl.coalesce(pl.col("party") + 2 * rows.height, by_name))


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
