"""Looks up the names inside cells that hold more than a name."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from alphaembed.embedding import statistics
from alphaembed.embedding.model import Model
from alphaembed.matching.candidates import distinct, find, may_be_listed
from alphaembed.names.assembly import Trust
from alphaembed.names.cells import Reading, read_cells
from alphaembed.names.fingerprints import fingerprints
from alphaembed.names.parser import tokenise
from alphaembed.names.plain import unplain_rows
from alphaembed.names.vocabulary import default_lexicon
from alphaembed.records.listing import Listing
from alphaembed.scoring.ranking import EXACT, NO_ODDS
from alphaembed.scoring.searcher import EMPTY
from graphs.kernels import Ints, kernel, offsets

# By `Trust`: what a reading's candidates lose in log odds, and the most that they keep. A doubtful reading that is
# listed exactly must not outweigh a fuller one with a slip in it.
_HANDICAPS, _CEILINGS = np.array([0, 2, 1, 0], np.float32), np.array([EXACT, 4, 6, EXACT], np.float32)
# Of a listed name or alias, exactly as it is written.
_EXACT_ODDS = EXACT / 4
# A name that the cell holds contests another from these log odds on.
_CONTESTING = 1.0
# Words are name-like if each pair of their characters is in one listed name out of this many.
_NAME_LIKE_ONE_IN = 50_000


class Cells(NamedTuple):
    found: Ints
    # For each row, the name that its best candidate answers to.
    names: Sequence[str]
    # By row, what was not part of that name.
    asides: dict[int, str]
    # Flags the rows that name several records.
    contested: Ints


def find_in_cells(model: Model, listing: Listing, texts: Sequence[str], k: int) -> Cells:
    """As `find`, but a cell that is not itself listed is searched for by each name inside it."""
    lexicon = model.tables.lexicon
    queries = tokenise(texts, lexicon)
    cells, contested = {}, np.zeros(len(texts), bool)
    if rows := unplain_rows(queries, lexicon).tolist():
        read = zip(rows, read_cells([texts[row] for row in rows], lexicon, partial(_is_name_like, model)), strict=True)
        cells = {row: readings for row, readings in read if readings}
    if cells:
        # A cell that cannot be listed as it stands is spared a search of its own.
        whole = may_be_listed(listing, queries).tolist()
        queries = tokenise([text * (whole[row] or row not in cells) for row, text in enumerate(texts)], lexicon)
    found = find(model, listing, queries, k)
    cells = {row: readings for row, readings in cells.items() if found["odds"][row, 0] < _EXACT_ODDS}
    if not cells:
        return Cells(found, texts, {}, contested)

    readings = [reading for each in cells.values() for reading in each]
    inner = find(model, listing, tokenise([reading.text for reading in readings], lexicon), k)
    _discount(inner, np.array([reading.trust for reading in readings]))
    names, asides, counts = list(texts), {}, np.array([len(each) for each in cells.values()])
    starts = offsets(counts)
    for (row, each), (begin, end) in zip(cells.items(), pairwise(starts.tolist()), strict=True):
        if len(each) > 1 or each[0].trust == Trust.MENTIONED:
            contested[row] = _weigh_names(each, inner[begin:end])
        best = each[inner["odds"][begin:end, 0].argmax()]
        names[row], asides[row] = best.text, "" if contested[row] else best.aside
    for count in np.unique(counts).tolist():
        alike = np.flatnonzero(counts == count)
        pooled = inner[starts[alike, None] + np.arange(count)].reshape(len(alike), -1)
        found[np.array(list(cells))[alike]] = distinct(pooled)[:, : found.shape[1]]
    return Cells(found, names, asides, contested)


def _discount(inner: Ints, trusts: Ints) -> None:
    """Each row keeps its order, so that a longer list of candidates only adds to a shorter one."""
    odds, best = inner["odds"], inner["odds"][:, 0]
    exact = odds >= _EXACT_ODDS
    ceilings = np.where((trusts == Trust.GUESSED) & ~exact[:, 0], -1, _CEILINGS[trusts])
    odds -= np.maximum(best - ceilings, _HANDICAPS[trusts])[:, None]
    # Beside an exact name the others fell a long way, and must stay above the empty slots.
    odds[inner["score"] == EMPTY] = NO_ODDS


def _weigh_names(readings: Sequence[Reading], inner: Ints) -> bool:
    """Whether different names in the cell find different records. If so, they get equal odds."""
    odds, identities, winners = inner["odds"][:, 0].tolist(), inner["identity"][:, 0].tolist(), {}
    for at in sorted(range(len(readings)), key=odds.__getitem__):
        if odds[at] >= _CONTESTING:
            winners[readings[at].name] = at
    contested = len({identities[at] for at in winners.values()}) > 1
    level = min(odds[at] for at in winners.values()) if contested else EXACT
    for at, reading in enumerate(readings):
        ceiling = 0 if reading.trust == Trust.MENTIONED and not contested else level
        inner["odds"][at] -= max(odds[winners.get(reading.name, at)] - ceiling, 0)
    return contested


def _is_name_like(model: Model, words: str) -> bool:
    return bool(_pairs_are_common(model.tables.statistics, np.array(list(map(ord, words)))))


@kernel
def _pairs_are_common(counts: statistics.Statistics, codes: Ints) -> bool:
    least, common = statistics.count_of(counts, statistics.NAMES, 0, 0) // _NAME_LIKE_ONE_IN, len(codes) > 1
    for i in range(1, len(codes)):
        common = common and statistics.count_of(counts, statistics.PAIR, codes[i - 1], codes[i]) > least
    return common


def names_inside(texts: Sequence[str], threads: int | None = 1) -> dict[int, list[str]]:
    """By row, the names that a cell of a list safely stands for, the main one first. Clean cells are left out."""
    lexicon, inside = default_lexicon(), {}
    tokens = tokenise(texts, lexicon, threads)
    rows = unplain_rows(tokens, lexicon).tolist()
    read = read_cells([texts[row] for row in rows], lexicon)
    spellings = fingerprints(tokenise([reading.text for readings in read for reading in readings], lexicon))[0]
    sure = np.array([reading.trust == Trust.SURE for readings in read for reading in readings], bool)
    listed = iter(np.isin(spellings, np.concatenate([fingerprints(tokens)[0], spellings[sure]])).tolist())
    for row, readings in zip(rows, read, strict=True):
        names: dict[int, str] = {}
        for reading in readings:
            if (next(listed) and reading.trust >= Trust.LIKELY) or reading.trust == Trust.SURE:
                names.setdefault(reading.name, reading.text)
        if names:
            inside[row] = list(names.values())
    return inside
