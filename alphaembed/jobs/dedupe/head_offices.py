"""The head office of each branch."""

import numpy as np
import polars as pl

from alphaembed.jobs.dedupe.groups import Spellings
from alphaembed.names.fingerprints import fingerprints
from alphaembed.names.parser import origins, tokenise
from alphaembed.names.tokens import BRANCH, FIELD_SHIFT, Names
from alphaembed.names.vocabulary import default_lexicon


def head_offices(rows: pl.DataFrame, spellings: Names, threads: int | None) -> list[str | None]:
    """For a branch, the canonical name of its head office's group, or else the front of its own. None for the rest."""
    _, parents, is_branch = fingerprints(spellings)
    branches = rows.filter(pl.col("spelling").is_in(np.flatnonzero(is_branch)))["canonical"].unique()
    fronts = pl.DataFrame({"canonical": branches, "name": pl.Series(_fronts(branches.to_list()), dtype=pl.String)})
    related = np.flatnonzero((is_branch == 0) & np.isin(parents, parents[is_branch > 0]))
    listed = (
        rows.filter(pl.col("spelling").is_in(related), ~pl.col("renamed"))
        .select("name", head_office="canonical")
        .unique()
    )

    # A front stands for a listed name on the same terms as two rows merge.
    names = Spellings.of(pl.concat([fronts["name"], listed["name"]]), threads).table
    options = names.join(listed, "name", "left").with_columns(unlisted=pl.col("head_office").is_null())
    options = options.sort("unlisted", "size", "name", "head_office", descending=[False, True, False, False])
    heads = options.unique("company", keep="first").select("company", head_office=pl.coalesce("head_office", "name"))
    found = fronts.join(names, "name").join(heads, "company").select("canonical", "head_office")
    return rows.select("canonical").join(found, "canonical", "left", maintain_order="left")["head_office"].to_list()


def _fronts(names: list[str]) -> list[str]:
    """Each name up to where its branch begins; empty if it has none."""
    lexicon = default_lexicon()
    tokens, starts = tokenise(names, lexicon)
    in_branch = np.append(np.flatnonzero(tokens >> FIELD_SHIFT & 7 == BRANCH), len(tokens))
    firsts = in_branch[np.searchsorted(in_branch, starts[:-1])]
    cuts = np.where(firsts < starts[1:], firsts - starts[:-1], 0).tolist()
    return [
        name[: origins(name, lexicon)[cut]].strip().rstrip(" -－—_/·(（[【") if cut else ""
        for name, cut in zip(names, cuts, strict=True)
    ]
