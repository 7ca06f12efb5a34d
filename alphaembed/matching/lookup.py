"""The one pass from a cell to its hits or its verdict, for the library, the command line, HTTP and Spark.

read and tokenise → retrieve → score → look again if unsure → weigh the row's other evidence → confidence → verdict
"""

from collections.abc import Sequence

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.matching.cells import Cells, read_cells
from alphaembed.matching.completions import complete
from alphaembed.matching.doubts import doubts
from alphaembed.matching.evidence import EVIDENCE
from alphaembed.matching.hits import rank_records
from alphaembed.matching.homophones import level_homophones
from alphaembed.matching.members import MOST_EXAMINED, examined, first_members, members
from alphaembed.matching.readings import choose_readings
from alphaembed.matching.results import Hit
from alphaembed.matching.rows import Rows
from alphaembed.matching.second_look import look_again
from alphaembed.matching.shortlisting import shortlist
from alphaembed.matching.tasks import in_tasks
from alphaembed.names.addresses import locate_addresses
from alphaembed.records.keys import Key
from alphaembed.records.listing import Listing
from alphaembed.scoring.adjustments import DOUBTED_CONFIDENCE
from alphaembed.scoring.candidates import EXACT_NAME, Candidates
from alphaembed.scoring.confidence import confidence_of
from alphaembed.scoring.crowding import less_odds_of_none, odds_of_none
from alphaembed.scoring.queries import Queries
from alphaembed.scoring.ranking import score
from alphaembed.scoring.shortlists import candidates_of
from graphs.kernels import Ints


def look_up(
    model: Model, listing: Listing, texts: Sequence[str], k: int, keys: Sequence[Key] = (), places: Sequence[str] = ()
) -> Rows:
    """The pass as far as the weighed candidates. `verdicts.decide` takes it from there, for any threshold."""
    rows = _by_name(model, listing, read_cells(model, listing, texts), k, keys, places)
    if (levelled := level_homophones(rows)) is not rows.candidates:
        rows = rows._replace(candidates=levelled.sorted())
    for weigh in EVIDENCE:
        rows = weigh(rows)
    return rows


def search(model: Model, listing: Listing, texts: Sequence[str], k: int, prefix: bool) -> list[list[Hit]]:
    """The same pass for a search, which has no other evidence and gives no verdict."""
    cells = read_cells(model, listing, texts)
    rows = _by_name(model, listing, cells, k)
    confidence = confidence_of(level_homophones(rows))
    if doubted := list(doubts(rows, confidence[:, 0] > DOUBTED_CONFIDENCE)):
        confidence[doubted] = confidence[doubted].clip(max=DOUBTED_CONFIDENCE)
    candidates = rows.candidates
    if cells.readings:
        # The readings of a cell are scored apart, but the scores of its hits must still fall.
        candidates = candidates._replace(score=np.minimum.accumulate(candidates.score, axis=1))
    if prefix:
        candidates, confidence = complete(model, listing, cells.typed, candidates, confidence)
    return rank_records(listing, texts, candidates, confidence, k, ruled_out={}).hits(listing)


def _by_name(
    model: Model, listing: Listing, cells: Cells, k: int, keys: Sequence[Key] = (), places: Sequence[str] = ()
) -> Rows:
    """Each row with the candidates that its name alone gives. A place here only brings more names to be scored."""
    sites = locate_addresses(places, model.tables.lexicon) if any(places) else None
    candidates = _candidates(model, listing, cells.queries, None if sites is None else sites[cells.rows], k)
    queries, candidates, choices = choose_readings(cells, candidates)
    return Rows(model, listing, queries, choices, keys if any(key.text for key in keys) else None, sites, candidates)


def _candidates(model: Model, listing: Listing, queries: Queries, sites: Ints | None, k: int) -> Candidates:
    shortlists = shortlist(model, listing, queries, sites, k)
    if not listing.parts:
        return Candidates.empty(len(queries.texts), len(shortlists.blocks))
    listed = [part.segment.entries for part in listing.parts]
    odds = [
        score(model, queries.encoded, entries.encoded, entries.obscurity, chosen)
        for entries, chosen in zip(listed, shortlists.entries, strict=True)
    ]
    look_again(model, listing, queries.encoded, shortlists, odds)
    scored = [
        candidates_of(queries, entries, shortlists.entries[part], odds[part], shortlists.blocks, part)
        for part, entries in enumerate(listed)
    ]
    candidates = Candidates.side_by_side(scored).sorted()
    return less_odds_of_none(candidates, odds_of_none(candidates))


def records_named(model: Model, listing: Listing, texts: Sequence[str]) -> list[list[int]]:
    """For each text, the records whose name is exactly that, however it is spelt."""
    # A text that is repeated is looked up once, since its name may have very many records.
    distinct = list(dict.fromkeys(texts))

    def exactly(task: slice) -> list[list[int]]:
        candidates = _candidates(model, listing, Queries.of(distinct[task], model), sites=None, k=1)
        numbers: list[list[int]] = [[] for _ in distinct[task]]
        for row, slot in np.argwhere(candidates.exactness == EXACT_NAME).tolist():
            numbers[row] += members(listing, candidates, row, slot)
        return numbers

    by_text = dict(zip(distinct, in_tasks(exactly, len(distinct), None), strict=True))
    return [by_text[text] for text in texts]


def records_that_matter(
    model: Model, listing: Listing, texts: Sequence[str], k: int, keys: Sequence[Key], places: Sequence[str]
) -> list[list[int]]:
    """For each row, every record that could bear on its verdict. Spark gathers these from the shards of a list."""
    candidates = _by_name(model, listing, read_cells(model, listing, texts), k, places=places).candidates
    numbers = [list(holders) for holders in listing.with_keys(keys, MOST_EXAMINED)]
    firsts, counts = (each.tolist() for each in first_members(listing, candidates))
    for row, slot in np.argwhere(candidates.filled).tolist():
        if counts[row][slot] == 1:
            numbers[row].append(firsts[row][slot])
        else:
            numbers[row] += {*members(listing, candidates, row, slot, k), *examined(listing, candidates, row, slot)}
    return numbers
