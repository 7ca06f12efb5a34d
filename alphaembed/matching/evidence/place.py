"""A row's place only ever lowers a candidate's odds, so a name must fit by itself to be matched."""

import numpy as np

from alphaembed.matching.members import has_namesakes, namesakes
from alphaembed.matching.rows import Remark, Rows
from alphaembed.matching.sites import brand_hashes, closeness_of_entries, further_away, is_known
from alphaembed.messages import Reason
from alphaembed.names.addresses import UNKNOWN, differ, locate_names
from alphaembed.scoring.adjustments import (
    ABOUT_EQUAL,
    ELSEWHERE_PENALTY,
    MOST_PLACE_PENALTY,
    PLACE_STEP_PENALTY,
    POORER_NAME_SLOPE,
)
from graphs.kernels import Ints

_DECIDES = Remark(Reason.PLACE_DECIDES(), needs_match=True)
_ELSEWHERE = Remark(Reason.LISTED_ELSEWHERE())


def weigh_place(rows: Rows) -> Rows:
    if rows.sites is None:
        return rows
    # A cell that names several companies does not say whose place it is.
    sites = rows.sites.copy()
    sites[rows.contested] = 0
    rows, remarks = _among_names(rows, sites)
    further = _among_namesakes(rows, sites)
    return rows.ruling_out(further).remarking(remarks | dict.fromkeys(further, _DECIDES))


def _among_names(rows: Rows, sites: Ints) -> tuple[Rows, dict[int, Remark]]:
    """Of names that fit about equally well, those further from the place lose odds."""
    candidates = rows.candidates
    closeness, lag = _closeness(rows, sites), candidates.lag()
    contends = _of_one_brand(rows, (lag <= ABOUT_EQUAL) & is_known(sites)[:, None])
    closest = np.where(contends, closeness, UNKNOWN).max(axis=1, keepdims=True)
    chooses = closest[:, 0] > UNKNOWN

    # If the query's own name is from another place than the row, the company has moved, and the list may not know.
    has_moved = differ(locate_names(rows.queries.names, rows.model.tables.lexicon), sites)
    best_is_elsewhere = ~chooses & ~has_moved & (closeness[:, 0] < UNKNOWN) & (candidates.score[:, 0] < 1)

    penalty = np.clip(PLACE_STEP_PENALTY * (closest - closeness), 0, MOST_PLACE_PENALTY)
    penalty[~chooses] = 0
    penalty[best_is_elsewhere] = ELSEWHERE_PENALTY
    # A poorer name in the right place may come first, but keeps no odds that could have it accepted.
    is_poorer_but_near = ~contends & (closeness > UNKNOWN)
    floor = np.where(is_poorer_but_near, np.minimum(candidates.odds, -POORER_NAME_SLOPE * lag), -np.inf)
    weighed = candidates.with_odds(np.maximum(candidates.odds - penalty, floor))

    decides = chooses & (contends & (penalty > 0)).any(axis=1)
    remarks = dict.fromkeys(np.flatnonzero(decides).tolist(), _DECIDES)
    remarks |= dict.fromkeys(np.flatnonzero(best_is_elsewhere).tolist(), _ELSEWHERE)
    return rows._replace(candidates=weighed), remarks


def _among_namesakes(rows: Rows, sites: Ints) -> dict[int, frozenset[int]]:
    """By row, the records with the best name that are further from the place than another with that name."""
    listing, further = rows.listing, {}
    if listing.has("place"):
        for row in np.flatnonzero(has_namesakes(listing, rows.candidates) & is_known(sites)).tolist():
            ruled_out = rows.ruled_out.get(row, frozenset())
            numbers = [number for number in namesakes(listing, rows.candidates, row) if number not in ruled_out]
            further[row] = further_away(listing, sites[row], numbers)
    return {row: numbers for row, numbers in further.items() if numbers}


def _closeness(rows: Rows, sites: Ints) -> Ints:
    """(rows, slots): how close each candidate is to its row's site."""
    candidates = rows.candidates
    closeness, wanted = np.full(candidates.entry.shape, UNKNOWN), candidates.filled & is_known(sites)[:, None]
    for number, part in enumerate(rows.listing.parts):
        own = row, _ = np.nonzero(wanted & (candidates.part == number))
        closeness[own] = closeness_of_entries(rows.model, part, candidates.entry[own], sites[row])
    return closeness


def _of_one_brand(rows: Rows, flagged: Ints) -> Ints:
    """Of the flagged candidates, those with the query's brand, or if none has that, with the best candidate's."""
    candidates, brands = rows.candidates, np.zeros(flagged.shape, np.int64)
    for number, part in enumerate(rows.listing.parts):
        own = flagged & (candidates.part == number)
        brands[own] = brand_hashes(part.segment.entries.names, candidates.entry[own])
    has_query_brand = flagged & (brands == brand_hashes(rows.queries.names, np.arange(len(brands))[:, None]))
    has_best_brand = flagged & (brands == brands[:, :1])
    return np.asarray(np.where(has_query_brand.any(axis=1, keepdims=True), has_query_brand, has_best_brand))
