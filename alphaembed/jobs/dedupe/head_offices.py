"""The head office of each branch."""

import numpy as np
import polars as pl

from alphaembed.jobs.dedupe.spellings import Spellings
from alphaembed.names.fingerprints import fingerprints
from alphaembed.names.parser import origins, tokenise
from alphaembed.names.tokens import BRANCH, Names, fields_of
from alphaembed.names.vocabulary import default_lexicon

# What people put between a company's name and its branch.
_BEFORE_BRANCH = " -－—_/·(（[【"


def head_offices(rows: pl.DataFrame, spellings: Names, threads: int | None) -> list[str | None]:
    """For each row that is a branch, the canonical name of its head office's group. None for the other rows.

    If the head office is not among the rows, it is the stem: the branch's own name, up to where the branch begins.
    """
    _, parents, is_branch = fingerprints(spellings)
    branches = rows.filter(pl.col("spelling").is_in(np.flatnonzero(is_branch)))["canonical"].unique()
    stems = pl.DataFrame({"canonical": branches, "name": pl.Series(_stems(branches.to_list()), dtype=pl.String)})
    has_branches = (is_branch == 0) & np.isin(parents, parents[is_branch > 0])
    listed = rows.filter(pl.col("spelling").is_in(np.flatnonzero(has_branches)), ~pl.col("is_renamed"))
    listed = listed.select("name", head_office="canonical").unique()

    # A stem stands for a listed name on the same terms as two rows merge. A listed name is preferred, then the longest.
    names = Spellings.of(pl.concat([stems["name"], listed["name"]]), threads).table
    options = names.join(listed, "name", "left").with_columns(is_unlisted=pl.col("head_office").is_null())
    options = options.sort("is_unlisted", "length", "name", "head_office", descending=[False, True, False, False])
    heads = options.unique("company", keep="first").select("company", head_office=pl.coalesce("head_office", "name"))
    found = stems.join(names, "name").join(heads, "company").select("canonical", "head_office")
    return rows.select("canonical").join(found, "canonical", "left", maintain_order="left")["head_office"].to_list()


def _stems(names: list[str]) -> list[str]:
    """浙商银行 for 浙商银行（上海分行）, and an empty text for a name that has no branch."""
    lexicon = default_lexicon()
    tokens, starts = tokenise(names, lexicon)
    begins, ends = starts[:-1], starts[1:]
    # The last item gives the names after the last branch something to find.
    branch_tokens = np.append(np.flatnonzero(fields_of(tokens) == BRANCH), len(tokens))
    next_branch = branch_tokens[np.searchsorted(branch_tokens, begins)]
    stem_lengths = np.where(next_branch < ends, next_branch - begins, 0).tolist()
    return [
        name[: origins(name, lexicon)[length]].strip().rstrip(_BEFORE_BRANCH) if length else ""
        for name, length in zip(names, stem_lengths, strict=True)
    ]
