"""Groups the rows of a list that are safely the same company, and finds the pairs that a person should look at.

One frame of rows passes through the modules of this folder, and each adds columns to it:

| Column | Equal for rows that | Added in |
|---|---|---|
| `spelling` | have one normal form of the name | `spellings.py` |
| `company` | have spellings that are safe variants of each other | `spellings.py` |
| `site` | are of one company, and whose places conflict with the same other places | `sites.py` |
| `party` | have one key, and names that agree | `parties.py` |
| `cluster` | are merged, by all of the above and then by a person's decisions | `groups.py`, `rulings.py` |
| `group` | are in one cluster. It numbers the clusters for the user, from 1. | `groups.py` |
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import polars as pl

from alphaembed.embedding.model import Model
from alphaembed.embedding.training import Recipe
from alphaembed.jobs.build import learn
from alphaembed.jobs.dedupe.groups import with_clusters, with_groups
from alphaembed.jobs.dedupe.head_offices import head_offices
from alphaembed.jobs.dedupe.parties import usable_keys, with_parties
from alphaembed.jobs.dedupe.review import DoubtfulPair, doubtful_pairs
from alphaembed.jobs.dedupe.rulings import Ruling, follow
from alphaembed.jobs.dedupe.sites import with_sites
from alphaembed.jobs.dedupe.spellings import with_names
from alphaembed.messages import Message, Phrase
from alphaembed.progress import log
from alphaembed.records.rows import Column, as_texts, beside, report_unusable

# The graph of this many names is enough to compare the rest.
_TRAINING_NAMES = 20_000


@dataclass(frozen=True)
class Duplicates:
    """`groups`, `canonical` and `head_office` have an item for each row. `review` has the likeliest pairs first."""

    groups: list[int]
    canonical: list[str]
    review: list[DoubtfulPair]
    head_office: list[str | None]
    # For each pair in `review`, the positions of its two rows.
    review_rows: list[tuple[int, int]]
    # The decisions that could not be followed, and why.
    problems: list[Message]


def dedupe(
    names: Column,
    *,
    keys: Column | None = None,
    places: Column | None = None,
    decisions: Iterable[tuple[Any, ...]] = (),
    threads: int | None = None,
) -> Duplicates:
    """Equal keys merge if the names agree, different keys never do, and the rest go by name. Row order changes nothing.

    A decision is `(name, other, answer)`, then both rows' keys and places if they have any. The answer is True or
    False, or a word such as "yes" or "否".
    """
    texts = as_texts(names)
    key_cells = [""] * len(texts) if keys is None else beside(texts, keys, "keys")
    place_cells = [""] * len(texts) if places is None else beside(texts, places, "places")
    cells = {"cell": texts, "cell_key": key_cells, "place": place_cells}
    rows = pl.DataFrame(cells, dict.fromkeys(cells, pl.String)).with_row_index("row")
    rows, spellings, parts = with_names(rows, threads)

    @cache
    def model() -> Model:
        """Trained only if some names must be compared, and on one thread so that the same rows give the same review."""
        return learn(spellings.tokens.take(np.arange(min(spellings.size, _TRAINING_NAMES))), Recipe(), 0, 1)

    key = pl.lit(None, pl.String) if keys is None else usable_keys(rows["name"].to_list(), key_cells)
    rows = with_sites(rows.with_columns(key=key))
    rows = with_clusters(with_parties(model, rows))
    report_unusable(texts, rows["spelling"].is_null().to_numpy(), Phrase.LEFT_UNGROUPED())

    outcome = follow(rows, [Ruling(*each) for each in decisions])
    for problem in outcome.problems:
        log.warning(problem)
    rows = with_groups(rows.with_columns(cluster=outcome.clusters))

    review: list[DoubtfulPair] = []
    review_rows: list[tuple[int, int]] = []
    if spellings.size and rows["group"].n_unique() > 1:
        review, review_rows = doubtful_pairs(model(), rows, spellings, parts, outcome.apart, outcome.reopened, threads)
    return Duplicates(
        groups=rows["group"].to_list(),
        canonical=rows["canonical"].to_list(),
        review=review,
        head_office=head_offices(rows, spellings.tokens, threads),
        review_rows=review_rows,
        problems=outcome.problems,
    )
