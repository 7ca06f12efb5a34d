"""From queries to ranked records."""

from collections.abc import Sequence
from itertools import pairwise, repeat
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.matching.candidates import Queries, find, first_members
from alphaembed.matching.cells import find_in_cells
from alphaembed.matching.completions import complete
from alphaembed.matching.doubts import DOUBTED, doubts
from alphaembed.matching.namesakes import MOST_EXAMINED, examined, members
from alphaembed.matching.places import find_with_places
from alphaembed.matching.results import Hit
from alphaembed.records.keys import Key
from alphaembed.records.listing import Listing
from alphaembed.scoring.searcher import settle
from graphs.kernels import Floats, Ints, offsets, parallel, spans

# How far into a name's records to look for the query's own spelling.
_SPELLINGS = 32
_NAMES_PER_TASK = 1024
_NONE_BARRED: Sequence[frozenset[int]] = ()


class Ranking(NamedTuple):
    """Query `q` has the records `numbers[starts[q]:starts[q + 1]]`, best first, and the other columns run alongside."""

    starts: list[int]
    numbers: Ints
    scores: Floats
    confidences: Floats

    def hits(self, listing: Listing) -> list[list[Hit]]:
        names, ids = listing.cells("name", self.numbers), listing.cells("id", self.numbers)
        rows = zip(names, ids, self.scores.tolist(), self.confidences.tolist(), strict=True)
        hits = list(map(tuple.__new__, repeat(Hit), rows))  # twice as fast as calling `Hit`
        return [hits[begin:end] for begin, end in pairwise(self.starts)]


def search(model: Model, listing: Listing, texts: Sequence[str], k: int, prefix: bool) -> list[list[Hit]]:
    cells = find_in_cells(model, listing, texts, k)
    found = cells.found
    settle(found)
    if doubted := list(doubts(model, listing, cells, found["confidence"][:, 0] > DOUBTED)):
        found["confidence"][doubted] = found["confidence"][doubted].clip(max=DOUBTED)
    # The readings of a cell are scored apart, so their hits would otherwise interleave.
    found["score"] = np.minimum.accumulate(found["score"], axis=1)
    return rank(listing, texts, complete(model, listing, texts, found) if prefix else found, k).hits(listing)


def named(model: Model, listing: Listing, texts: Sequence[str]) -> list[list[int]]:
    """For each text, the records whose name is exactly that, however it is spelt."""
    numbers: dict[str, list[int]] = {text: [] for text in texts}
    distinct = list(numbers)
    batches = [distinct[rows] for rows in spans(len(distinct), _NAMES_PER_TASK)]
    results = parallel(lambda batch: find(model, listing, Queries.of(batch, model.tables.lexicon), 1), batches, None)
    for batch, found in zip(batches, results, strict=True):
        for row, slot in np.argwhere(found["score"] == 1).tolist():
            numbers[batch[row]] += members(listing, found[row, slot])
    return [numbers[text] for text in texts]


def shortlist(
    model: Model,
    listing: Listing,
    texts: Sequence[str],
    keys: Sequence[Key],
    k: int,
    places: Sequence[str] | None = None,
) -> list[list[int]]:
    """For each row, every record that could bear on its verdict. Spark gathers these from the shards of a list."""
    found, numbers = find_with_places(model, listing, texts, places, k)[0].found, listing.with_keys(keys, MOST_EXAMINED)
    firsts, counts = (each.tolist() for each in first_members(listing, found))
    for row, slot in np.argwhere(found["score"] >= 0).tolist():
        if counts[row][slot] == 1:
            numbers[row].append(firsts[row][slot])
        else:
            numbers[row] += {*members(listing, found[row, slot], k), *examined(listing, found[row, slot])}
    return numbers


def rank(
    listing: Listing, texts: Sequence[str], found: Ints, k: int, barred: Sequence[frozenset[int]] = _NONE_BARRED
) -> Ranking:
    """The first `k` records of each query's candidates, less any that are barred for it."""
    best = found[:, :k]
    numbers, counts = first_members(listing, best)
    slots = np.where(counts, np.arange(k), -1)
    # Mostly each slot is one record, and all are different. The other rows are unfolded one at a time.
    tangled = (counts > 1).any(axis=1) | (found["score"][:, 1] == 1)
    if k > 1 and listing.has("aliases"):
        ordered = np.sort(np.where(counts, numbers, -1 - np.arange(k)))
        tangled |= (ordered[:, 1:] == ordered[:, :-1]).any(axis=1)
    if barred:
        tangled |= np.array(list(map(bool, barred)))
    for row in tangled.nonzero()[0].tolist():
        slot_of = _unfold(listing, texts[row], found[row], k, barred[row] if barred else frozenset())
        slots[row] = -1
        numbers[row, : len(slot_of)], slots[row, : len(slot_of)] = list(slot_of), list(slot_of.values())
    filled = slots >= 0
    chosen = filled.nonzero()[0], slots[filled]
    starts = offsets(filled.sum(axis=1)).tolist()
    return Ranking(starts, numbers[filled], found["score"][chosen], found["confidence"][chosen])


def _unfold(listing: Listing, text: str, found: Ints, k: int, barred: frozenset[int]) -> dict[int, int]:
    """The slot of each of the first `k` records. One found by its name and by an alias is listed once."""
    slot_of: dict[int, int] = {}
    scores = found["score"].tolist()
    for slot, score in enumerate(scores):
        if score < 0 or (len(slot_of) >= k and score < 1):
            break
        # Only the records that a verdict examines can have been barred.
        for number in (
            examined(listing, found[slot]) if barred else members(listing, found[slot], max(2 * k, _SPELLINGS))
        ):
            if number not in barred:
                slot_of.setdefault(number, slot)
    order = list(slot_of)
    exact = [number for number in order if scores[slot_of[number]] == 1]
    if len(exact) > 1:
        own = {number for number, name in zip(exact, listing.cells("name", exact), strict=True) if name == text}
        order.sort(key=lambda number: number not in own)
    return {number: slot_of[number] for number in order[:k]}
