"""The distinct spellings of a list, numbered and indexed for search."""

from typing import NamedTuple

import numpy as np

from alphaembed.embedding.encoded import Encoded
from alphaembed.embedding.model import Model
from alphaembed.names.fingerprints import fingerprints
from alphaembed.names.marks import with_marks
from alphaembed.names.texts import Texts
from alphaembed.names.tokens import MAX_NAME_LENGTH, Names
from alphaembed.retrieval.postings import Postings, make_postings
from alphaembed.retrieval.retriever import Retriever
from graphs.kernels import Floats, Ints

# A name is famous enough to be abbreviated if it is less obscure than this, or if its list is shorter than this.
_FAMOUS_BELOW, _SHORT_LIST = 0.7, 50_000
# Entries are sorted by a 16-bit number, which numpy sorts in linear time: is a branch, obscurity, and then length.
_LENGTH_BITS, _OBSCURITY_BITS = MAX_NAME_LENGTH.bit_length(), 5
# An alias is an entry of its own for each name that it stands for, so that name's hash, times this, joins its own.
_OWNER_FACTOR = 3


class Entries(NamedTuple):
    # As in `Encoded`.
    names: Names
    vectors: Ints
    # A hash of the record's own name, also on the entries of its aliases.
    identities: Ints
    is_alias: Ints
    # The signs and accents of each entry. It has no rows if no entry has any.
    marks: Texts
    # From 0, for a company with thousands of branches, to 1 for one with none.
    obscurity: Floats
    postings: Postings

    @property
    def encoded(self) -> Encoded:
        return Encoded(self.names, self.vectors)

    @property
    def has_marks(self) -> bool:
        return len(self.marks.data) > 0

    def marks_of(self, entries: Ints) -> dict[int, str]:
        """By position in `entries`, for those that have any. An entry of -1 has none."""
        if not self.has_marks:
            return {}
        # A row without marks holds only its closing NUL.
        having = (self.marks.starts[entries + 1] - self.marks.starts[entries] > 1).nonzero()[0]
        return dict(zip(having.tolist(), self.marks.take(entries[having]).cells(), strict=True)) if len(having) else {}

    def retriever(self) -> Retriever:
        return Retriever(self.postings, self.encoded, self.obscurity)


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
    owned_spellings = spellings + is_alias * _OWNER_FACTOR * identities
    _, firsts, spelling_of = np.unique(owned_spellings[usable], return_index=True, return_inverse=True)
    firsts = usable[firsts]

    obscurity = tables.parents.obscurity(parents[firsts])
    order = _likeliest_first(is_branch[firsts], obscurity, np.diff(names.starts)[firsts])
    rank = np.empty_like(order)
    rank[order] = np.arange(len(order))
    firsts, obscurity, entry_of = firsts[order], obscurity[order], np.full(len(spellings), -1)
    entry_of[usable] = rank[spelling_of]

    distinct = Encoded.of(model, names.take(firsts), threads)
    famous = (obscurity < _FAMOUS_BELOW) | (len(firsts) < _SHORT_LIST)
    postings = make_postings(tables.alphabet, tables.lexicon, distinct.names, famous, threads)
    marked = [""] * len(firsts) if marks else []
    for row, each in (marks or {}).items():
        if entry_of[row] >= 0:
            marked[entry_of[row]] = each
    aliases = is_alias[firsts].astype(bool)
    return Entries(*distinct, identities[firsts], aliases, Texts.pack(marked), obscurity, postings), entry_of


def _likeliest_first(is_branch: Ints, obscurity: Floats, lengths: Ints) -> Ints:
    """Head offices first, the best known and then the shortest: what a query too vague to decide most likely means."""
    obscurity_level = (obscurity * (2**_OBSCURITY_BITS - 1)).astype(np.int64)
    key = (((is_branch << _OBSCURITY_BITS) | obscurity_level) << _LENGTH_BITS) | lengths
    return np.argsort(key.astype(np.uint16), kind="stable")
