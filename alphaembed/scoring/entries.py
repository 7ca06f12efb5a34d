"""The distinct spellings of a list, numbered and indexed for search."""

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.names.fingerprints import fingerprints
from alphaembed.names.tokens import Names
from alphaembed.retrieval.postings import make_postings
from alphaembed.scoring.ranking import ENTRY, Entries
from graphs.kernels import Ints

__all__ = ["Entries", "make_entries"]


def make_entries(
    model: Model, names: Names, identities: Ints, is_alias: Ints, threads: int | None
) -> tuple[Entries, Ints]:
    """The entries, and the entry of each name: -1 if it has no tokens, or is an alias that repeats its own name.

    A name's identity is its `text_hash`, and an alias's is that of the name it stands for.
    """
    spellings, parents, is_branch = fingerprints(names)
    usable = np.flatnonzero((spellings != 0) & ~(is_alias & (spellings == identities)))
    _, firsts, spelling_of = np.unique(
        (spellings + is_alias * 3 * identities)[usable], return_index=True, return_inverse=True
    )
    firsts = usable[firsts]

    # Head offices first, the best known and then the shortest: what a query too vague to decide most likely means.
    obscurity = model.tables.parents.obscurity(parents[firsts])
    prior = is_branch[firsts] << 14 | (obscurity * 31).astype(np.int64) << 9 | np.diff(names.starts)[firsts]
    order = np.argsort(prior.astype(np.uint16), kind="stable")
    rank = np.empty_like(order)
    rank[order] = np.arange(len(order))
    firsts, entry_of = firsts[order], np.full(len(spellings), -1)
    entry_of[usable] = rank[spelling_of]

    facts = np.zeros(len(firsts), ENTRY)
    facts["identity"], facts["alias"], facts["obscurity"] = identities[firsts], is_alias[firsts], obscurity[order]
    distinct = names.take(firsts)
    # On a short list every name is famous enough to be abbreviated.
    famous = (facts["obscurity"] < 0.7) | (len(facts) < 50_000)
    return Entries(distinct, facts, make_postings(model.tables.alphabet, distinct, famous, threads)), entry_of
