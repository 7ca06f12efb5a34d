"""A run of records with its inverted lists. Segments never change: an index adds or replaces them whole."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.names.fingerprints import fingerprints
from alphaembed.names.parser import tokenise
from alphaembed.names.texts import Texts
from alphaembed.names.tokens import Names
from alphaembed.retrieval.postings import make_postings
from alphaembed.scoring.ranking import ENTRY, Entries
from graphs.kernels import Ints, offsets

NAME, ID, KEY, ALIASES = range(4)
CELLS = 4
ALIAS_SEPARATOR = "\x1f"


class Lookup(NamedTuple):
    """Records by the hash of one of their cells."""

    hashes: Ints
    records: Ints

    @classmethod
    def of(cls, hashes: Ints) -> "Lookup":
        filled = np.flatnonzero(hashes)
        order = filled[np.argsort(hashes[filled], kind="stable")]
        return cls(hashes[order], order.astype(np.int32))


class Segment(NamedTuple):
    # Rows of name, id, key and aliases.
    records: Texts
    entries: Entries
    # Entry `e` stands for `members[member_starts[e]:member_starts[e + 1]]`, distinct spellings first.
    member_starts: Ints
    members: Ints
    ids: Lookup
    keys: Lookup

    @property
    def size(self) -> int:
        return len(self.records.starts) - 1

    def find(self, cell: int, values: Sequence[str]) -> list[list[int]]:
        """For each id or key, the records that have it."""
        lookup, hashes = self.ids if cell == ID else self.keys, Texts.pack(values).hashes()
        lows, highs = (np.searchsorted(lookup.hashes, hashes, side).tolist() for side in ("left", "right"))
        return [lookup.records[low:high].tolist() if high > low else [] for low, high in zip(lows, highs, strict=True)]

    def record(self, number: int) -> list[str]:
        return self.records.cells(number, number + 1)


def make_segment(model: Model, records: Texts, threads: int | None, names: Names | None = None) -> Segment:
    """Index records whose names all have tokens. `names` saves tokenising them again."""
    tables = model.tables
    if names is None:
        names = tokenise(records.cells()[NAME::CELLS], tables.lexicon, threads)
    count = len(records.starts) - 1
    owners, names = _with_aliases(model, records, names)
    spellings, parents, is_branch = fingerprints(names)
    identities, is_alias = spellings[owners], np.arange(len(owners)) >= count
    usable = np.flatnonzero((spellings != 0) & ~(is_alias & (spellings == identities)))
    _, firsts, entry_of = np.unique(
        (spellings + is_alias * 3 * identities)[usable], return_index=True, return_inverse=True
    )
    firsts = usable[firsts]

    # Head offices first, the best known and then the shortest: what a query too vague to decide most likely means.
    obscurity = tables.parents.obscurity(parents[firsts])
    prior = is_branch[firsts] << 14 | (obscurity * 31).astype(np.int64) << 9 | np.diff(names.starts)[firsts]
    order = np.argsort(prior.astype(np.uint16), kind="stable")
    rank = np.empty_like(order)
    rank[order] = np.arange(len(order))
    firsts, entry_of = firsts[order], rank[entry_of]

    repeated = np.ones(count, bool)
    repeated[np.unique(records.hashes(NAME), return_index=True)[1]] = False
    # The registry writes brackets full-width, so that spelling speaks for the others.
    unofficial = np.logical_or.reduceat(records.data == ord("("), records.starts[:-1])
    members = owners[usable][
        np.argsort(entry_of * 4 + (2 * repeated + unofficial)[owners[usable]], kind="stable")
    ].astype(np.int32)
    sizes = np.bincount(entry_of, minlength=len(firsts))

    facts = np.zeros(len(firsts), ENTRY)
    facts["identity"], facts["alias"] = identities[firsts], is_alias[firsts]
    facts["records"], facts["obscurity"] = sizes, obscurity[order]
    facts["begin"], facts["size"] = records.starts[owners[firsts]], np.diff(records.starts)[owners[firsts]]
    distinct = names.take(firsts)
    # On a short list every name is famous enough to be abbreviated.
    famous = (facts["obscurity"] < 0.7) | (len(facts) < 50_000)
    entries = Entries(distinct, facts, make_postings(tables.alphabet, distinct, famous, threads))
    return Segment(
        records, entries, offsets(sizes), members, Lookup.of(records.hashes(ID)), Lookup.of(records.hashes(KEY))
    )


def _with_aliases(model: Model, records: Texts, names: Names) -> tuple[Ints, Names]:
    """The names followed by all aliases, and the record that each belongs to."""
    # The last cell is empty where the row ends in two NULs.
    having = np.flatnonzero(records.data[records.starts[1:] - 2])
    owners = np.arange(len(records.starts) - 1)
    if not len(having):
        return owners, names
    lists = [cell.split(ALIAS_SEPARATOR) for cell in records.take(having).cells()[ALIASES::CELLS]]
    aliases = tokenise(list(chain.from_iterable(lists)), model.tables.lexicon)
    joined = Names(
        np.concatenate([names.tokens, aliases.tokens]),
        np.concatenate([names.starts, aliases.starts[1:] + names.starts[-1]]),
    )
    return np.concatenate([owners, np.repeat(having, [len(each) for each in lists])]), joined
