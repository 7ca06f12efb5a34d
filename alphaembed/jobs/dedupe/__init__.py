"""Groups the rows of a list that are safely the same company, and finds the pairs that a person should look at."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import polars as pl

from alphaembed.embedding.training import Recipe
from alphaembed.jobs.build import learn
from alphaembed.jobs.dedupe.groups import cluster, number_groups, with_names
from alphaembed.jobs.dedupe.head_offices import head_offices
from alphaembed.jobs.dedupe.parties import usable_keys, with_parties
from alphaembed.jobs.dedupe.review import Doubt, doubts
from alphaembed.jobs.dedupe.rulings import Outcome, Ruling, follow
from alphaembed.jobs.dedupe.sites import with_sites
from alphaembed.progress import log
from alphaembed.records.rows import Column, as_texts, beside, report_unusable

# Trained on one thread, so that the same rows give the same review; the graph of this many names is enough.
_TRAINING_NAMES = 20_000


@dataclass(frozen=True)
class Duplicates:
    """`groups`, `canonical` and `head_office` have an item for each row. `review` has the likeliest pairs first."""

    groups: list[int]
    canonical: list[str]
    review: list[Doubt]
    head_office: list[str | None]
    # For each pair in `review`, the positions of its two rows.
    review_rows: list[tuple[int, int]]
    # The decisions that could not be followed, and why.
    problems: list[str]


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
    count = len(spellings.tokens.starts) - 1
    # Trained only if some names have to be compared.
    model = cache(lambda: learn(spellings.tokens.take(np.arange(min(count, _TRAINING_NAMES))), Recipe(), 0, 1))
    usable = pl.lit(None, pl.String) if keys is None else usable_keys(rows["name"].to_list(), key_cells)
    rows = cluster(with_parties(model, with_sites(rows.with_columns(key=usable))))
    report_unusable(texts, rows["spelling"].is_null().to_numpy(), "left ungrouped")

    rulings = [Ruling(*each) for each in decisions]
    outcome = follow(rows, rulings) if rulings else Outcome(rows["cluster"], set(), [], [])
    for problem in outcome.problems:
        log.warning(problem)
    rows = number_groups(rows.with_columns(cluster=outcome.clusters))

    review: tuple[list[Doubt], list[tuple[int, int]]] = [], []
    if count and rows["group"].n_unique() > 1:
        review = doubts(model(), rows, spellings, parts, outcome.apart, outcome.reopened, threads)
    heads = head_offices(rows, spellings.tokens, threads)
    return Duplicates(
        rows["group"].to_list(), rows["canonical"].to_list(), review[0], heads, review[1], outcome.problems
    )
