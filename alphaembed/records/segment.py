"""A run of records with its indexes. Segments never change: a list adds or replaces them whole.

Search finds entries, which are the distinct spellings among the records' names and aliases. `Members` leads from an
entry back to its records.
"""

from typing import NamedTuple

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.names.addresses import locate_addresses
from alphaembed.names.fingerprints import TEXT_HASH, fingerprints
from alphaembed.names.lexicon import Lexicon
from alphaembed.names.marks import marks_by_row, with_marks
from alphaembed.names.notes import Trust, find_readings
from alphaembed.names.parser import tokenise
from alphaembed.names.texts import Texts
from alphaembed.names.tokens import Names
from alphaembed.records.columns import SEPARATOR, Records, cells_at
from alphaembed.records.keys import as_keys
from alphaembed.retrieval.prefix import Prefixes, make_prefixes
from alphaembed.scoring.entries import Entries, make_entries
from graphs.kernels import Ints, offsets

# The records of an entry are sorted by the sum of these penalties, which is less than `_PENALTY_LIMIT`.
_HALF_WIDTH_BRACKET, _REPEATED_TEXT, _PENALTY_LIMIT = 1, 2, 4


class Lookup(NamedTuple):
    """Finds records by the hash of a text. The two arrays are parallel, and sorted by hash."""

    hashes: Ints
    records: Ints

    @classmethod
    def of(cls, texts: Texts) -> "Lookup":
        """`texts` has one for each record. Blank ones, whose hash is 0, are left out."""
        hashes = texts.hashes()
        filled = np.flatnonzero(hashes)
        order = filled[np.argsort(hashes[filled], kind="stable")]
        return cls(hashes[order], order.astype(np.int32))

    def find(self, hashes: Ints, most: int | None = None) -> tuple[Ints, Ints]:
        """Parallel arrays of a position in `hashes` and a record that has that hash, with at most `most` for each."""
        begins = np.searchsorted(self.hashes, hashes)
        counts = np.searchsorted(self.hashes, hashes, "right") - begins
        if most is not None:
            counts = counts.clip(max=most)
        positions = np.repeat(np.arange(len(hashes)), counts)
        rank_among_equals = np.arange(len(positions)) - offsets(counts)[positions]
        return positions, self.records[begins[positions] + rank_among_equals]


class Members(NamedTuple):
    """Entry `e` stands for `records[starts[e]:starts[e + 1]]`. Those that repeat an earlier one's text come last."""

    starts: Ints
    records: Ints


class Segment(NamedTuple):
    records: Records
    entries: Entries
    members: Members
    ids: Lookup
    # Finds records by `Key.core`.
    keys: Lookup
    # Where each record's `place` is, as `names.addresses` gives it. It has no rows if that column is blank.
    sites: Ints
    prefixes: Prefixes


class _Spellings(NamedTuple):
    """All that a segment's records can be found by: first the name of each record, and then the aliases."""

    names: Names
    # What `names.marks` gives, for the rows that have any.
    marks: dict[int, str]
    # For each row, the record that it belongs to, and the hash of that record's own name.
    records: Ints
    identities: Ints


def make_segment(model: Model, records: Records, threads: int | None, names: Names | None = None) -> Segment:
    """Index records. A caller that has the tokens of their `names` saves tokenising them again."""
    tables = model.tables
    spellings = _spellings_of(records, names, tables.lexicon, threads)
    is_alias = np.arange(len(spellings.records)) >= records.size
    entries, entry_of = make_entries(model, spellings.names, spellings.identities, is_alias, threads, spellings.marks)
    has_entry = entry_of >= 0
    return Segment(
        records=records,
        entries=entries,
        members=_make_members(records.name, spellings.records[has_entry], entry_of[has_entry]),
        ids=Lookup.of(records.id),
        keys=Lookup.of(Texts.pack([key.core for key in as_keys(records.key.cells())])),
        sites=locate_addresses(records.place.cells(), tables.lexicon),
        prefixes=make_prefixes(tables.alphabet, entries.names, entries.obscurity),
    )


def _spellings_of(records: Records, names: Names | None, lexicon: Lexicon, threads: int | None) -> _Spellings:
    texts = records.name.cells()
    names, marks = names or tokenise(texts, lexicon, threads), marks_by_row(texts)
    identities, owners = with_marks(fingerprints(names)[TEXT_HASH], marks), np.arange(records.size)

    aliases = _given_aliases(records)
    # A listed name may have a note beside it, as a query may. Whatever is sure to be the name itself is an alias too.
    for record, readings in find_readings(texts, names, marks, lexicon).items():
        aliases += [(record, reading.text) for reading in readings if reading.trust == Trust.SURE]
    if not aliases:
        return _Spellings(names, marks, owners, identities)

    alias_owners, alias_texts = zip(*aliases, strict=True)
    alias_marks = {records.size + row: each for row, each in marks_by_row(alias_texts).items()}
    owners = np.concatenate([owners, alias_owners])
    return _Spellings(
        _join_names(names, tokenise(alias_texts, lexicon)), marks | alias_marks, owners, identities[owners]
    )


def _given_aliases(records: Records) -> list[tuple[int, str]]:
    """Pairs of a record and one of its aliases."""
    # An empty cell still takes one byte, for the NUL that ends it.
    having = np.flatnonzero(np.diff(records.aliases.starts) > 1)
    cells = zip(having.tolist(), cells_at(records.aliases, having), strict=True)
    return [(record, alias) for record, cell in cells for alias in cell.split(SEPARATOR)]


def _join_names(first: Names, second: Names) -> Names:
    starts = np.concatenate([first.starts, second.starts[1:] + first.starts[-1]])
    return Names(np.concatenate([first.tokens, second.tokens]), starts)


def _make_members(names: Texts, records: Ints, entries: Ints) -> Members:
    """From parallel arrays of a record and one of its entries. `names` has the name of every record.

    An entry's first record is the one that results show. The registry writes brackets full-width, so of 甲（上海） and
    甲(上海) that is the former.
    """
    penalties = np.full(len(names.starts) - 1, _REPEATED_TEXT, np.int8)
    _, first_of_each_text = np.unique(names.hashes(), return_index=True)
    penalties[first_of_each_text] = 0
    has_half_width_bracket = np.logical_or.reduceat(names.data == ord("("), names.starts[:-1])
    penalties[has_half_width_bracket] += _HALF_WIDTH_BRACKET
    # One sort by entry and penalty together is quicker than `np.lexsort` on the two.
    order = np.argsort(entries * _PENALTY_LIMIT + penalties[records], kind="stable")
    return Members(offsets(np.bincount(entries)), records[order].astype(np.int32))
