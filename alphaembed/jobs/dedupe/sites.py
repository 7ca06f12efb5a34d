"""Tells apart, by their places, rows whose name alone could be several organisations'."""

import polars as pl

from alphaembed.matching.places import conflict
from alphaembed.names.parser import parse

# Each place is compared with at most this many others, so a name with thousands of addresses stays quick.
_WITNESSES = 50


def with_sites(rows: pl.DataFrame) -> pl.DataFrame:
    """Adds `site`: equal for a company's rows that conflict with the same places, and 0 if they conflict with none."""
    places = rows.filter(pl.col("place").str.strip_chars() != "").select("company", "place").drop_nulls().unique()
    places = places.filter(pl.len().over("company") > 1)
    names = rows.join(places, "company", "semi").group_by("company").agg(pl.col("name").min())
    places = places.join(
        names.filter(pl.Series(list(map(_may_repeat, names["name"])), dtype=pl.Boolean)), "company", "semi"
    )
    witnesses = places.sort(pl.col("place").hash(), "place").group_by("company").head(_WITNESSES)
    pairs = places.join(witnesses, "company")
    pairs = pairs.filter(
        pl.Series(conflict(pairs["place"].to_list(), pairs["place_right"].to_list()), dtype=pl.Boolean)
    )
    sites = pairs.group_by("company", "place").agg(site=pl.col("place_right").sort().str.join("\n"))
    sites = sites.with_columns(pl.col("site").rank("dense").cast(pl.Int64))
    return rows.join(sites, ["company", "place"], "left", maintain_order="left").with_columns(
        pl.col("site").fill_null(0)
    )


def _may_repeat(name: str) -> bool:
    """A registered name that carries its region is unique, wherever the company has since moved."""
    fields = parse(name)
    return not (fields.region and fields.legal_form)
