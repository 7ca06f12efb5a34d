"""A run of records with its indexes. Segments never change: a list adds or replaces them whole."""

from typing import NamedTuple

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.names.addresses import locate_addresses
from alphaembed.names.assembly import Trust
from alphaembed.names.cells import read_cells
from alphaembed.names.fingerprints import fingerprints
from alphaembed.names.parser import tokenise
from alphaembed.names.plain import unplain_rows
from alphaembed.names.texts import Texts
from alphaembed.names.tokens import Names
from alphaembed.records.columns import SEPARATOR, Records, cells_at
from alphaembed.records.keys import bodies_of
from alphaembed.retrieval.prefix import Prefixes, make_prefixes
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
    # Where each record's `place` is; no rows if that column is blank.
    sites: Ints
    prefixes: Prefixes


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
    sites = locate_addresses(records.place.cells(), model.tables.lexicon)
    prefixes = make_prefixes(model.tables.alphabet, entries.names, entries.obscurity)
    return Segment(records, entries, members, Lookup.of(records.id), Lookup.of(cores), sites, prefixes)


def _with_aliases(model: Model, records: Records, names: Names) -> tuple[Ints, Names]:
    """The names followed by all aliases, and the record that each belongs to. A name inside a cell is an alias too."""
    having, owners = np.flatnonzero(np.diff(records.aliases.starts) > 1), np.arange(records.size)
    given = zip(having.tolist(), cells_at(records.aliases, having), strict=True)
    pairs = [(row, alias) for row, cell in given for alias in cell.split(SEPARATOR)]
    lexicon = model.tables.lexicon
    rows = unplain_rows(names, lexicon)
    inside = zip(rows.tolist(), read_cells(cells_at(records.name, rows), lexicon), strict=True)
    pairs += [(row, each.text) for row, readings in inside for each in readings if each.trust >= Trust.LIKELY]
    if not pairs:
        return owners, names
    aliases = tokenise([alias for _, alias in pairs], lexicon)
    joined = Names(
        np.concatenate([names.tokens, aliases.tokens]),
        np.concatenate([names.starts, aliases.starts[1:] + names.starts[-1]]),
    )
    return np.concatenate([owners, [row for row, _ in pairs]]), joined
