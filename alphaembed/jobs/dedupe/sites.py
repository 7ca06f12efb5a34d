"""Tells apart, by their places, rows whose name alone could be several organisations'."""

import polars as pl

from alphaembed.matching.sites import conflict
from alphaembed.names.parser import parse

# Each place is compared with at most this many of its company's, so a name with thousands of addresses stays quick.
_PLACES_SAMPLED = 50


def with_sites(rows: pl.DataFrame) -> pl.DataFrame:
    """Adds `site`: equal for a company's rows that conflict with the same places, and 0 if they conflict with none."""
    places = _places_to_compare(rows)
    # Sorting by hash gives a fair sample that does not depend on the order of the rows.
    sample = places.sort(pl.col("place").hash(), "place").group_by("company").head(_PLACES_SAMPLED)
    pairs = places.join(sample, "company")
    in_conflict = conflict(pairs["place"].to_list(), pairs["place_right"].to_list())
    pairs = pairs.filter(pl.Series(in_conflict, dtype=pl.Boolean))
    sites = pairs.group_by("company", "place").agg(site=pl.col("place_right").sort().str.join("\n"))
    sites = sites.with_columns(pl.col("site").rank("dense").cast(pl.Int64))
    rows = rows.join(sites, ["company", "place"], "left", maintain_order="left")
    return rows.with_columns(pl.col("site").fill_null(0))


def _places_to_compare(rows: pl.DataFrame) -> pl.DataFrame:
    """Each `company` and `place`, for the companies that have several places and a name that may repeat."""
    places = rows.filter(pl.col("place").str.strip_chars() != "").select("company", "place").drop_nulls().unique()
    places = places.filter(pl.len().over("company") > 1)
    names = rows.join(places, "company", "semi").group_by("company").agg(pl.col("name").min())
    repeating = names.filter(pl.Series(list(map(_may_repeat, names["name"])), dtype=pl.Boolean))
    return places.join(repeating, "company", "semi")


def _may_repeat(name: str) -> bool:
    """鑫达五金有限公司 may. 苏州鑫达五金有限公司 may not: a registered name with its region is unique."""
    fields = parse(name)
    return not (fields.region and fields.legal_form)
