"""Looks up the names inside cells that hold more than a name."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.matching.candidates import Queries, distinct, find, may_be_listed
from alphaembed.names.fingerprints import fingerprints
from alphaembed.names.marks import spelling_hashes, with_marks
from alphaembed.names.notes.plain import unplain_rows
from alphaembed.names.notes.readings import Reading, Trust, read_cells
from alphaembed.names.vocabulary import default_lexicon
from alphaembed.records.listing import Listing
from alphaembed.scoring.ranking import LISTED_ODDS
from alphaembed.scoring.searcher import EMPTY, merge
from graphs.kernels import Ints, offsets

# From these log odds on, one of a cell's names, or a part of one, has found its record.
_FOUND_ODDS = 1.0
# The log odds of a record that several names contest or that only a part found, and of a reading that had to be listed.
_LEVEL_ODDS, _IF_LISTED_ODDS = 4.0, 4.0


class Cells(NamedTuple):
    found: Ints
    # For each row, the name that its best candidate answers to.
    queries: Queries
    # By row, the notes that were set aside.
    asides: dict[int, str]
    # By row, where only a part of the name found a record: the rest of that name.
    unread: dict[int, str]
    # Flags the rows that name several records.
    contested: Ints

    def take(self, rows: Ints) -> "Cells":
        asides, unread = (
            {at: by_row[row] for at, row in enumerate(rows.tolist()) if row in by_row}
            for by_row in (self.asides, self.unread)
        )
        return Cells(self.found[rows], self.queries.take(rows), asides, unread, self.contested[rows])


def find_in_cells(model: Model, listing: Listing, texts: Sequence[str], k: int) -> Cells:
    """As `find`, but a cell that is not itself listed is searched for by each name inside it."""
    lexicon = model.tables.lexicon
    queries, contested = Queries.of(texts, lexicon), np.zeros(len(texts), bool)
    cells = _readings_by_row(queries)
    if not cells:
        return Cells(find(model, listing, queries, k), queries, {}, {}, contested)

    # A cell with notes is searched for as it stands only if it may be listed so.
    whole = may_be_listed(listing, queries.names) | ~np.isin(np.arange(len(texts)), list(cells))
    readings = [reading for each in cells.values() for reading in each]
    rows = np.flatnonzero(whole)
    both = Queries.of([*(texts[row] for row in rows.tolist()), *(reading.text for reading in readings)], lexicon)
    candidates = find(model, listing, both, k)
    # For each row, its place in `both`.
    chosen = np.cumsum(whole) - 1
    asides: dict[int, str] = {}
    unread: dict[int, str] = {}
    pools = {}
    spans = pairwise((len(rows) + offsets(np.array([len(each) for each in cells.values()]))).tolist())
    for (row, each), (begin, end) in zip(cells.items(), spans, strict=True):
        if whole[row] and candidates["odds"][chosen[row], 0] >= LISTED_ODDS:
            continue
        best, contested[row] = _choose(each, candidates[begin:end]) if each[1:] else (0, False)
        chosen[row] = begin + best
        if each[1:]:
            pools[row] = slice(begin, end)
        if not contested[row]:
            (unread if each[best].trust == Trust.PART else asides)[row] = each[best].aside
    found = candidates[chosen]
    for row, pool in pools.items():
        found[row] = distinct(candidates[pool].reshape(1, -1))[0, : found.shape[1]]
    return Cells(found, both.take(chosen), asides, unread, contested)


def _readings_by_row(queries: Queries) -> dict[int, list[Reading]]:
    lexicon = default_lexicon()
    rows = unplain_rows(queries.names, lexicon, queries.marks).tolist()
    read = read_cells([queries.texts[row] for row in rows], lexicon)
    return {row: readings for row, readings in zip(rows, read, strict=True) if readings}


def _choose(readings: Sequence[Reading], found: Ints) -> tuple[int, bool]:
    """The reading that finds the best record, and whether another finds a different one. Adjusts `found` to match.

    Each row of `found` keeps its order, so that a longer list of candidates only adds to a shorter one.
    """
    odds, identities = found["odds"][:, 0].tolist(), found["identity"][:, 0].tolist()
    for at, reading in enumerate(readings):
        if reading.trust == Trust.IF_LISTED:
            odds[at] = _IF_LISTED_ODDS if odds[at] >= LISTED_ODDS else -np.inf
    wholes = [at for at, reading in enumerate(readings) if reading.trust > Trust.PART]
    best = max(wholes, key=odds.__getitem__)
    claims = {readings[at].name: at for at in sorted(wholes, key=odds.__getitem__) if odds[at] >= _FOUND_ODDS}
    # A part speaks where the whole name finds nothing, or nothing but a record that is named by just that part.
    parts = [at for at in range(len(readings)) if at not in wholes and odds[at] >= _FOUND_ODDS]
    named_by_part = any(identities[at] == identities[best] and odds[at] >= LISTED_ODDS > odds[best] for at in parts)
    winners = parts if parts and (odds[best] < 0 or named_by_part) else list(claims.values())
    contested = len({identities[at] for at in winners}) > 1
    if winners is parts or contested:
        best = max(winners, key=odds.__getitem__)
        odds = [_LEVEL_ODDS if at in winners else -np.inf for at in range(len(readings))]
    elif len(wholes) < len(readings):
        odds = [odds[at] if at in wholes else -np.inf for at in range(len(readings))]
    for at, wanted in enumerate(odds):
        if wanted == -np.inf:
            found["score"][at] = EMPTY
        else:
            found["odds"][at] += wanted - found["odds"][at, 0]
    found[:] = merge([found])
    return best, contested


class Inside(NamedTuple):
    """What the cells of a list hold, by row. A cell that has neither is left out."""

    # The names that a cell with notes safely stands for, the present one first.
    names: dict[int, list[str]]
    # The parts of a name that could be whole names too, each with the rest.
    parts: dict[int, list[tuple[str, str]]]


def read_list(texts: Sequence[str], threads: int | None = 1) -> Inside:
    queries = Queries.of(texts, default_lexicon(), threads)
    cells = _readings_by_row(queries)
    readings = [reading for each in cells.values() for reading in each]
    spellings = spelling_hashes([reading.text for reading in readings])
    sure = spellings[np.array([reading.trust == Trust.SURE for reading in readings], bool)]
    whole = with_marks(fingerprints(queries.names)[0], queries.marks)
    listed, inside = iter(np.isin(spellings, np.concatenate([whole, sure])).tolist()), Inside({}, {})
    for row, each in cells.items():
        chosen: dict[int, Reading] = {}
        for reading, is_listed in zip(each, listed, strict=False):
            if reading.trust == Trust.PART:
                inside.parts.setdefault(row, []).append((reading.text, reading.aside))
            elif is_listed:
                chosen.setdefault(reading.name, reading)
        if any(reading.aside for reading in chosen.values()):
            inside.names[row] = [reading.text for reading in chosen.values()]
    return inside


def names_inside(texts: Sequence[str]) -> dict[int, list[str]]:
    return read_list(texts).names
