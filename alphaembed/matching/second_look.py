"""Searches again, and much harder, for the queries whose shortlists hold no convincing name.

Most queries are settled by a quick look. The others are those that the posting lists serve worst, such as an
abbreviation or a translation, and there the vectors find names that share no rare term with the query.
"""

import numpy as np

from alphaembed.embedding.encoded import Encoded
from alphaembed.embedding.model import Model
from alphaembed.matching.shortlisting import Shortlists, is_among
from alphaembed.names.tokens import ENGLISH, Names
from alphaembed.records.listing import Listing
from alphaembed.records.part import Part
from alphaembed.retrieval.retriever import THOROUGH
from alphaembed.scoring.candidates import NO_ENTRY
from alphaembed.scoring.ranking import IMPOSSIBLE, score
from graphs.kernels import Floats, Ints

# Once a shortlisted name has these log odds, scoring the whole list hardly ever finds a better one. A query that is
# short, or in English, fits many names about as well, and so it takes more to convince.
_CONVINCING_ODDS, _CONVINCING_IF_VAGUE = -1.0, 2.0
_LONGEST_VAGUE = 6
# A list of up to this many records costs little more to score whole than to search again.
_MOST_SCORED_WHOLE = 400


def look_again(model: Model, listing: Listing, queries: Encoded, shortlists: Shortlists, odds: list[Floats]) -> None:
    """Improve the shortlists and their `odds`, which are by part, in place.

    Only the first block decides whether to look, and is improved, so that asking for more hits changes none of it.
    """
    width = int(np.searchsorted(shortlists.blocks, 0, "right"))
    best = np.max([each[:, :width].max(axis=1) for each in odds], axis=0)
    rows = np.flatnonzero((best < _CONVINCING_IF_VAGUE) & (best > IMPOSSIBLE))
    if len(rows):
        rows = rows[(best[rows] < _CONVINCING_ODDS) | _is_vague(queries.names, rows)]
    if not len(rows):
        return
    unsure = queries.take(rows)
    for part, entries, own_odds in zip(listing.parts, shortlists.entries, odds, strict=True):
        if len(listing) <= _MOST_SCORED_WHOLE:
            found = _all_other_entries(part, entries[rows, :width])
        else:
            found = further_entries(model, part, unsure, entries[rows, :width])
        found_odds = score(model, unsure, part.segment.entries.encoded, part.segment.entries.obscurity, found)
        entries[rows], own_odds[rows] = _merged(entries[rows], own_odds[rows], width, found, found_odds)


def further_entries(model: Model, part: Part, queries: Encoded, shortlisted: Ints) -> Ints:
    """The thorough shortlists, with NO_ENTRY in place of what is `shortlisted` already."""
    found = part.retriever.shortlist(model, queries, THOROUGH.shortlist, THOROUGH, part.hidden)
    return np.where(is_among(found, shortlisted), NO_ENTRY, found)


def _all_other_entries(part: Part, shortlisted: Ints) -> Ints:
    listed = np.arange(len(part.segment.entries.vectors)) if part.hidden is None else np.flatnonzero(~part.hidden)
    found = np.tile(listed, (len(shortlisted), 1))
    return np.where(is_among(found, shortlisted), NO_ENTRY, found)


def _is_vague(queries: Names, rows: Ints) -> Ints:
    begins = queries.starts[rows]
    return np.asarray((queries.starts[rows + 1] - begins <= _LONGEST_VAGUE) | (queries.tokens[begins] & ENGLISH != 0))


def _merged(entries: Ints, odds: Floats, width: int, found: Ints, found_odds: Floats) -> tuple[Ints, Floats]:
    """The first `width` slots get the best of themselves and what was found. The losers lead the later slots."""
    later = np.where(is_among(entries[:, width:], found), NO_ENTRY, entries[:, width:])
    all_entries = np.hstack([entries[:, :width], found, later])
    all_odds = np.hstack([odds[:, :width], found_odds, odds[:, width:]])
    all_odds[all_entries == NO_ENTRY] = IMPOSSIBLE
    contenders = width + found.shape[1]
    order = np.argsort(-all_odds[:, :contenders], axis=1, kind="stable")
    if later.shape[1]:
        rest = np.hstack([order[:, width:], np.tile(np.arange(contenders, all_entries.shape[1]), (len(order), 1))])
        filled_first = np.argsort(np.take_along_axis(all_entries, rest, axis=1) == NO_ENTRY, axis=1, kind="stable")
        order = np.hstack([order[:, :width], np.take_along_axis(rest, filled_first, axis=1)])
    order = order[:, : entries.shape[1]]
    return np.take_along_axis(all_entries, order, axis=1), np.take_along_axis(all_odds, order, axis=1)
