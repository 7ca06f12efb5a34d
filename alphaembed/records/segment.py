"""A run of records with its indexes. Segments never change: a list adds or replaces them whole."""

from typing import NamedTuple

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.names.addresses import locate_addresses
from alphaembed.names.fingerprints import fingerprints
from alphaembed.names.marks import marks_by_row, with_marks
from alphaembed.names.notes.plain import unplain_rows
from alphaembed.names.notes.readings import Trust, read_cells
from alphaembed.names.parser import tokenise
from alphaembed.names.texts import Texts
from alphaembed.names.tokens import Names
from alphaembed.records.columns import SEPARATOR, Records, cells_at
from alphaembed.records.keys import as_keys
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

    def find(self, hashes: Ints, most: int | None = None) -> tuple[Ints, Ints]:
        """Pairs of a position in `hashes` and a record that has that hash, at most `most` for each."""
        lows = np.searchsorted(self.hashes, hashes)
        counts = np.searchsorted(self.hashes, hashes, "right") - lows
        counts = counts if most is None else counts.clip(max=most)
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
    texts = records.name.cells()
    names, marks = names or tokenise(texts, model.tables.lexicon, threads), marks_by_row(texts)
    del texts
    identities = with_marks(fingerprints(names)[0], marks)
    owners, names, marks = _with_aliases(model, records, names, marks)
    is_alias = np.arange(len(owners)) >= records.size
    entries, entry_of = make_entries(model, names, identities[owners], is_alias, threads, marks)
    owners, entry_of = owners[entry_of >= 0], entry_of[entry_of >= 0]

    repeated = np.ones(records.size, bool)
    repeated[np.unique(records.name.hashes(), return_index=True)[1]] = False
    # The registry writes brackets full-width, so that spelling speaks for the others.
    unofficial = np.logical_or.reduceat(records.name.data == ord("("), records.name.starts[:-1])
    order = np.argsort(entry_of * 4 + (2 * repeated + unofficial)[owners], kind="stable")
    members = Members(offsets(np.bincount(entry_of)), owners[order].astype(np.int32))
    cores = Texts.pack([key.core for key in as_keys(records.key.cells())])
    sites = locate_addresses(records.place.cells(), model.tables.lexicon)
    prefixes = make_prefixes(model.tables.alphabet, entries.names, entries.obscurity)
    return Segment(records, entries, members, Lookup.of(records.id), Lookup.of(cores), sites, prefixes)


def _with_aliases(
    model: Model, records: Records, names: Names, marks: dict[int, str]
) -> tuple[Ints, Names, dict[int, str]]:
    """The record that each name and then each alias belongs to, and their tokens and marks.

    A name that is sure to be what a cell with notes stands for is an alias too.
    """
    having, owners = np.flatnonzero(np.diff(records.aliases.starts) > 1), np.arange(records.size)
    given = zip(having.tolist(), cells_at(records.aliases, having), strict=True)
    pairs = [(row, alias) for row, cell in given for alias in cell.split(SEPARATOR)]
    lexicon = model.tables.lexicon
    rows = unplain_rows(names, lexicon, marks)
    inside = zip(rows.tolist(), read_cells(cells_at(records.name, rows), lexicon), strict=True)
    pairs += [(row, each.text) for row, readings in inside for each in readings if each.trust == Trust.SURE]
    if not pairs:
        return owners, names, marks
    texts = [alias for _, alias in pairs]
    aliases = tokenise(texts, lexicon)
    joined = Names(
        np.concatenate([names.tokens, aliases.tokens]),
        np.concatenate([names.starts, aliases.starts[1:] + names.starts[-1]]),
    )
    marks = marks | {records.size + row: each for row, each in marks_by_row(texts).items()}
    return np.concatenate([owners, [row for row, _ in pairs]]), joined, marks
