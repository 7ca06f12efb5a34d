"""Reads cells: finds the names inside those that hold more than a name."""

from collections.abc import Sequence
from itertools import compress, islice
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.names.fingerprints import fingerprints
from alphaembed.names.lexicon import Lexicon
from alphaembed.names.marks import marks_by_row, spelling_hashes, with_marks
from alphaembed.names.notes import Reading, Trust, find_readings
from alphaembed.names.parser import tokenise
from alphaembed.names.vocabulary import default_lexicon
from alphaembed.records.listing import Listing
from alphaembed.retrieval.postings import flag_filed
from alphaembed.scoring.queries import Queries
from graphs.kernels import Ints

# The reading of a cell as it stands. It counts only if the list has the cell just so, notes and all.
VERBATIM = Reading(text="", name=0, trust=Trust.IF_LISTED, aside="")


class Cells(NamedTuple):
    """A batch of cells, and the queries that stand for them. A plain cell is its own, only query."""

    typed: Queries
    queries: Queries
    # For each query, the row of its cell.
    rows: Ints
    # By row, for the cells that are not plain: each of their queries, and the reading that it is.
    readings: dict[int, dict[int, Reading]]

    def main_queries(self) -> Ints:
        """For each row, the query for its present name: the first that is sure."""
        main = np.empty(len(self.typed.texts), np.int64)
        main[self.rows] = np.arange(len(self.rows))
        for row, readings in self.readings.items():
            main[row] = next(query for query, reading in readings.items() if reading.trust == Trust.SURE)
        return main


def read_cells(model: Model, listing: Listing, texts: Sequence[str]) -> Cells:
    typed = Queries.of(texts, model)
    plain = Cells(typed, typed, np.arange(len(texts)), {})
    found = find_readings(texts, typed.names, typed.marks, model.tables.lexicon)
    if not found:
        return plain

    # The cells themselves come first, and then all their readings.
    every = typed.followed_by(Queries.of([reading.text for readings in found.values() for reading in readings], model))
    may_be_listed = _may_be_listed(listing, every)
    is_searched = [True] * len(texts) + [False] * (len(every.texts) - len(texts))
    rows, noted = list(range(len(texts))), {}
    for row, readings in found.items():
        # An unsure reading counts only if it is listed exactly, so most need no search.
        useful = {
            query: reading
            for query, reading in enumerate(readings, len(rows))
            if reading.trust == Trust.SURE or may_be_listed[query]
        }
        rows += [row] * len(readings)
        if len(useful) > 1 or any(reading.aside for reading in useful.values()):
            noted[row] = {row: VERBATIM} | useful if may_be_listed[row] else useful
            is_searched[row] = False
            for query in noted[row]:
                is_searched[query] = True
    if not noted:
        return plain

    searched = np.flatnonzero(is_searched)
    renumbered = (np.cumsum(is_searched) - 1).tolist()
    noted = {row: {renumbered[query]: reading for query, reading in each.items()} for row, each in noted.items()}
    return Cells(typed, every.take(searched), np.array(rows)[searched], noted)


def _may_be_listed(listing: Listing, queries: Queries) -> list[bool]:
    """False only for a query that is no name or alias of the list. It costs far less than a search."""
    filed = np.zeros(len(queries.texts), bool)
    for part in listing.parts:
        flag_filed(part.segment.entries.postings, queries.names, filed)
    return list(filed.tolist())


class Inside(NamedTuple):
    """What the cells of a list hold, by row. A cell that has neither is left out."""

    # The names that a cell with notes safely stands for, the present one first.
    names: dict[int, list[str]]
    # The parts of a name that could be whole names too, each with the rest.
    parts: dict[int, list[tuple[str, str]]]


def read_list(texts: Sequence[str], lexicon: Lexicon, threads: int | None = 1) -> Inside:
    """Reads cells that are to be compared with each other. An unsure reading counts if another cell is just that."""
    tokens, marks = tokenise(texts, lexicon, threads), marks_by_row(texts)
    found = find_readings(texts, tokens, marks, lexicon)
    readings = [reading for each in found.values() for reading in each]
    inner = [reading.text for reading in readings]
    spellings = spelling_hashes(inner, tokenise(inner, lexicon))
    is_sure = np.array([reading.trust == Trust.SURE for reading in readings], bool)
    cell_spellings, _, _ = fingerprints(tokens)
    known = np.concatenate([with_marks(cell_spellings, marks), spellings[is_sure]])
    is_known = iter(np.isin(spellings, known).tolist())

    inside = Inside({}, {})
    for row, each in found.items():
        if parts := [(reading.text, reading.aside) for reading in each if reading.trust == Trust.PART]:
            inside.parts[row] = parts
        by_name: dict[int, Reading] = {}
        for reading in compress(each, list(islice(is_known, len(each)))):
            if reading.trust != Trust.PART:
                by_name.setdefault(reading.name, reading)
        if any(reading.aside for reading in by_name.values()):
            inside.names[row] = [reading.text for reading in by_name.values()]
    return inside


def names_inside(texts: Sequence[str]) -> dict[int, list[str]]:
    """`Inside.names`, for a caller that has no model."""
    return read_list(texts, default_lexicon()).names
