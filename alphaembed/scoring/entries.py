"""The distinct spellings of a list, numbered and indexed for search."""

from typing import NamedTuple

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.embedding.statistics import annotate
from alphaembed.names.fingerprints import fingerprints
from alphaembed.names.marks import with_marks
from alphaembed.names.texts import Texts
from alphaembed.names.tokens import Names
from alphaembed.retrieval.postings import Postings, make_postings
from graphs.kernels import Floats, Ints


class Entries(NamedTuple):
    # Annotated.
    names: Names
    # A hash of the record's own name, also on the entries of its aliases.
    identities: Ints
    is_alias: Ints
    # What `names.marks` gives for each; no rows if none has any.
    marks: Texts
    # From 0, for a company with thousands of branches, to 1 for one with none.
    obscurity: Floats
    postings: Postings


def make_entries(
    model: Model,
    names: Names,
    identities: Ints,
    is_alias: Ints,
    threads: int | None,
    marks: dict[int, str] | None = None,
) -> tuple[Entries, Ints]:
    """The entries, and the entry of each name: -1 if it has no tokens, or is an alias that repeats its own name.

    A name's identity is the hash of its spelling, and an alias's is that of the name it stands for. `marks` is by row.
    """
    tables = model.tables
    spellings, parents, is_branch = fingerprints(names)
    spellings = with_marks(spellings, marks or {})
    usable = np.flatnonzero((spellings != 0) & ~(is_alias & (spellings == identities)))
    _, firsts, spelling_of = np.unique(
        (spellings + is_alias * 3 * identities)[usable], return_index=True, return_inverse=True
    )
    firsts = usable[firsts]

    # Head offices first, the best known and then the shortest: what a query too vague to decide most likely means.
    obscurity = tables.parents.obscurity(parents[firsts])
    prior = is_branch[firsts] << 14 | (obscurity * 31).astype(np.int64) << 9 | np.diff(names.starts)[firsts]
    order = np.argsort(prior.astype(np.uint16), kind="stable")
    rank = np.empty_like(order)
    rank[order] = np.arange(len(order))
    firsts, obscurity, entry_of = firsts[order], obscurity[order], np.full(len(spellings), -1)
    entry_of[usable] = rank[spelling_of]

    distinct = annotate(tables.alphabet, tables.statistics, names.take(firsts), threads)
    # On a short list every name is famous enough to be abbreviated.
    famous = (obscurity < 0.7) | (len(firsts) < 50_000)
    postings = make_postings(tables.alphabet, tables.lexicon, distinct, famous, threads)
    marked = [""] * len(firsts) if marks else []
    for row, each in (marks or {}).items():
        if entry_of[row] >= 0:
            marked[entry_of[row]] = each
    aliases = is_alias[firsts].astype(bool)
    return Entries(distinct, identities[firsts], aliases, Texts.pack(marked), obscurity, postings), entry_of
