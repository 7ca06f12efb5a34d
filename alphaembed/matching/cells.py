"""Looks up the names inside cells that hold more than a name."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.matching.candidates import Queries, distinct, find, may_be_listed
from alphaembed.names.fingerprints import fingerprints
from alphaembed.names.lexicon import Lexicon
from alphaembed.names.marks import spelling_hashes, with_marks
from alphaembed.names.notes.plain import unplain_rows
from alphaembed.names.notes.readings import Reading, Trust, read_cells
from alphaembed.names.parser import tokenise
from alphaembed.names.vocabulary import default_lexicon
from alphaembed.records.listing import Listing
from alphaembed.scoring.ranking import LISTED_ODDS
from graphs.kernels import Ints

# From these log odds on, one of a cell's names has found its record.
_FOUND_ODDS = 1.0
# Those of a record that several names contest, or that an unsure reading finds listed. They are not so high as to
# outweigh a fuller reading with a slip in it.
_LEVEL_ODDS = 4.0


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
    cells = _worth_searching(listing, _readings_by_row(queries, lexicon), lexicon)
    if not cells:
        return Cells(find(model, listing, queries, k), queries, {}, {}, contested)

    # A cell with notes is searched for as it stands only if it may be listed so.
    whole = np.ones(len(texts), bool)
    whole[list(cells)] = may_be_listed(listing, queries.names)[list(cells)]
    rows = np.flatnonzero(whole).tolist()
    both = Queries.of(
        [*(texts[row] for row in rows), *(each.text for cell in cells.values() for each in cell)], lexicon
    )
    candidates = find(model, listing, both, k)
    # For each row, the query among `both` that stands for it.
    chosen, end = np.cumsum(whole) - 1, len(rows)
    asides: dict[int, str] = {}
    unread: dict[int, str] = {}
    for row, readings in cells.items():
        begin, end = end, end + len(readings)
        if whole[row] and candidates["odds"][chosen[row], 0] >= LISTED_ODDS:
            continue
        best, contested[row] = _choose(readings, candidates[begin:end]) if readings[1:] else (0, False)
        chosen[row] = begin + best
        if not contested[row]:
            (unread if readings[best].trust == Trust.PART else asides)[row] = readings[best].aside
    return Cells(candidates[chosen], both.take(chosen), asides, unread, contested)


def _readings_by_row(queries: Queries, lexicon: Lexicon) -> dict[int, list[Reading]]:
    rows = unplain_rows(queries.names, lexicon, queries.marks).tolist()
    read = read_cells([queries.texts[row] for row in rows], lexicon) if rows else []
    return {row: readings for row, readings in zip(rows, read, strict=True) if readings}


def _worth_searching(listing: Listing, cells: dict[int, list[Reading]], lexicon: Lexicon) -> dict[int, list[Reading]]:
    """Drops the unsure readings that cannot be listed, and then the cells that have no reading but themselves."""
    unsure = list({each.text for readings in cells.values() for each in readings if each.trust < Trust.SURE})
    if not unsure:
        return cells
    listed = set(compress(unsure, may_be_listed(listing, tokenise(unsure, lexicon))))
    cells = {
        row: [each for each in cell if each.trust == Trust.SURE or each.text in listed] for row, cell in cells.items()
    }
    return {row: readings for row, readings in cells.items() if readings[1:] or readings[0].aside}


def _choose(readings: Sequence[Reading], found: Ints) -> tuple[int, bool]:
    """The reading that finds the best record, and whether another finds a different one.

    `found` has a row for each reading. The chosen one's row receives the candidates of all that count.
    """
    odds, identities = found["odds"][:, 0].tolist(), found["identity"][:, 0].tolist()
    counts = [at for at, reading in enumerate(readings) if reading.trust == Trust.SURE or odds[at] >= LISTED_ODDS]
    parts = [at for at in counts if readings[at].trust == Trust.PART]
    # The log odds that each reading's best candidate is to have.
    worth = {at: odds[at] if readings[at].trust == Trust.SURE else _LEVEL_ODDS for at in counts if at not in parts}
    best = max(worth, key=worth.__getitem__)
    # Of the readings that find that record, one that is listed exactly explains the cell best.
    best = next((at for at in worth if identities[at] == identities[best] and odds[at] >= LISTED_ODDS), best)
    # A part speaks where the whole name finds nothing, or only the record that the part names.
    named_by_part = odds[best] < LISTED_ODDS and identities[best] in {identities[at] for at in parts}
    parts_speak = bool(parts) and (worth[best] < 0 or named_by_part)
    by_name = {readings[at].name: at for at in sorted(worth, key=worth.__getitem__) if worth[at] >= _FOUND_ODDS}
    winners = parts if parts_speak else list(by_name.values())
    contested = len({identities[at] for at in winners}) > 1
    if parts_speak or contested:
        best, worth = winners[0], dict.fromkeys(winners, _LEVEL_ODDS)
    if worth != {best: odds[best]}:
        # Each row keeps its order, so that a longer list of candidates only adds to a shorter one.
        pooled = found[list(worth)]
        pooled["odds"] += np.array([[wanted - odds[at]] for at, wanted in worth.items()], np.float32)
        found[best] = distinct(pooled.reshape(1, -1))[0, : found.shape[1]]
    return best, contested


class Inside(NamedTuple):
    """What the cells of a list hold, by row. A cell that has neither is left out."""

    # The names that a cell with notes safely stands for, the present one first.
    names: dict[int, list[str]]
    # The parts of a name that could be whole names too, each with the rest.
    parts: dict[int, list[tuple[str, str]]]


def read_list(texts: Sequence[str], lexicon: Lexicon, threads: int | None = 1) -> Inside:
    queries = Queries.of(texts, lexicon, threads)
    cells = _readings_by_row(queries, lexicon)
    readings = [reading for each in cells.values() for reading in each]
    inner = [reading.text for reading in readings]
    spellings = spelling_hashes(inner, tokenise(inner, lexicon))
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
    return read_list(texts, default_lexicon()).names
