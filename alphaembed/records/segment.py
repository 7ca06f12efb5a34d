"""A run of records with its indexes. Segments never change: a list adds or replaces them whole."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.names.fingerprints import fingerprints
from alphaembed.names.parser import tokenise
from alphaembed.names.texts import Texts
from alphaembed.names.tokens import Names
from alphaembed.records.columns import SEPARATOR, Records, cells_at
from alphaembed.records.keys import bodies_of
from alphaembed.scoring.entries import Entries, make_entries
from graphs.kernels import Ints, offsets


class Lookup(NamedTuple):
    """Records by the hash of a text."""

    hashes: Ints
    records: Ints

    @classmethod
    def of(cls, texts: Texts) -> "Lookup":
        hashes = texts.hashes()
        filled = np.flatnonzero(hashes)
        order = filled[np.argsort(hashes[filled], kind="stable")]
        return cls(hashes[order], order.astype(np.int32))

    def find(self, hashes: Ints) -> tuple[Ints, Ints]:
        """Pairs of a position in `hashes` and a record that has that hash."""
        lows = np.searchsorted(self.hashes, hashes)
        counts = np.searchsorted(self.hashes, hashes, "right") - lows
        asked = np.repeat(np.arange(len(hashes)), counts)
        return asked, self.records[np.arange(len(asked)) + (lows - offsets(counts)[:-1])[asked]]


class Members(NamedTuple):
    """Entry `e` stands for `records[starts[e]:starts[e + 1]]`, distinct spellings first."""

    starts: Ints
    records: Ints


class Segment(NamedTuple):
    records: Records
    entries: Entries
    members: Members
    ids: Lookup
    # By `Key.core`.
    keys: Lookup


def make_segment(model: Model, records: Records, threads: int | None, names: Names | None = None) -> Segment:
    """Index records. `names` saves tokenising them again."""
    if names is None:
        names = tokenise(records.name.cells(), model.tables.lexicon, threads)
    identities = fingerprints(names)[0]
    owners, names = _with_aliases(model, records, names)
    entries, entry_of = make_entries(model, names, identities[owners], np.arange(len(owners)) >= records.size, threads)
    owners, entry_of = owners[entry_of >= 0], entry_of[entry_of >= 0]

    repeated = np.ones(records.size, bool)
    repeated[np.unique(records.name.hashes(), return_index=True)[1]] = False
    # The registry writes brackets full-width, so that spelling speaks for the others.
    unofficial = np.logical_or.reduceat(records.name.data == ord("("), records.name.starts[:-1])
    order = np.argsort(entry_of * 4 + (2 * repeated + unofficial)[owners], kind="stable")
    members = Members(offsets(np.bincount(entry_of)), owners[order].astype(np.int32))
    keys = records.key.cells()
    cores = Texts.pack([body or key for key, body in zip(keys, bodies_of(keys), strict=True)])
    return Segment(records, entries, members, Lookup.of(records.id), Lookup.of(cores))


def _with_aliases(model: Model, records: Records, names: Names) -> tuple[Ints, Names]:
    """The names followed by all aliases, and the record that each belongs to."""
    having, owners = np.flatnonzero(np.diff(records.aliases.starts) > 1), np.arange(records.size)
    if not len(having):
        return owners, names
    lists = [cell.split(SEPARATOR) for cell in cells_at(records.aliases, having)]
    aliases = tokenise(list(chain.from_iterable(lists)), model.tables.lexicon)
    joined = Names(
        np.concatenate([names.tokens, aliases.tokens]),
        np.concatenate([names.starts, aliases.starts[1:] + names.starts[-1]]),
    )
    return np.concatenate([owners, np.repeat(having, [len(each) for each in lists])]), joined
