"""Puts the rows that are safely the same company into one cluster, and numbers the clusters as groups."""

import polars as pl

from alphaembed.names.parser import normalise


def with_clusters(rows: pl.DataFrame) -> pl.DataFrame:
    """Adds `cluster`. Rows go by their party if they have one, and otherwise by their company and site."""
    rows = _adopt_only_party(rows, "spelling")
    rows = _adopt_only_party(rows, "company")
    # Each kind of cluster has its own range of numbers, and there are never more of one kind than there are rows.
    has_name = pl.col("company").is_not_null()
    by_name = pl.when(has_name).then(pl.struct("company", "site").rank("dense") - 1).cast(pl.Int64)
    by_itself = pl.col("row").cast(pl.Int64) + rows.height  # blank names are nobody's duplicates
    by_party = pl.col("party") + 2 * rows.height
    return rows.with_columns(cluster=pl.coalesce(by_party, by_name, by_itself))


def _adopt_only_party(rows: pl.DataFrame, column: str) -> pl.DataFrame:
    """A row without a key joins the party of the rows that share its site and this column, unless they have several."""
    parties = (
        rows.drop_nulls(["party", column])
        .group_by(column, "site")
        .agg(only_party=pl.col("party").first(), parties=pl.col("party").n_unique())
    )
    rows = rows.join(parties.filter(parties=1), [column, "site"], "left", maintain_order="left")
    return rows.with_columns(party=pl.coalesce("party", "only_party")).drop("only_party", "parties")


def with_groups(rows: pl.DataFrame) -> pl.DataFrame:
    """Adds `group` and `canonical`. Groups are numbered in the order of those names, with the blank ones last."""
    is_blank = pl.col("length") == 0
    groups = _canonical_names(rows).sort(is_blank, "name", "cluster").select("cluster", canonical="name")
    return rows.join(groups.with_row_index("group", offset=1), "cluster", "left", maintain_order="left")


def _canonical_names(rows: pl.DataFrame) -> pl.DataFrame:
    """For each cluster, its longest name; of those, the nearest to simplified script; and then the most frequent."""
    # A row that joined the cluster by its former name has the current one, which outranks the others.
    current = rows.filter(pl.col("is_renamed") == pl.col("is_renamed").max().over("cluster"))
    names = current.group_by("cluster", "name").agg(pl.col("length").max().fill_null(0), rows=pl.len())
    longest = names.filter(pl.col("length") == pl.col("length").max().over("cluster"))
    tied = longest.filter(pl.len().over("cluster") > 1)["name"].unique()
    folded = pl.Series(list(map(_folded_characters, tied)), dtype=pl.Int64)
    longest = longest.join(pl.DataFrame({"name": tied, "folded": folded}), "name", "left")
    return longest.sort("folded", "rows", "name", descending=[False, True, False]).unique("cluster", keep="first")


def _folded_characters(name: str) -> int:
    """How many different characters the name does not write in their normal form: 2 for 騰訊, and 0 for 腾讯."""
    return len(set(normalise(name)) - set(name.lower()))
