"""Pinyin that spells two listed brands equally well says nothing about which of them is meant.

The ranker would still prefer one, for having commoner characters or a shorter place. That is no reason to pay it.
"""

import numpy as np

from alphaembed.embedding.encoded import Encoded
from alphaembed.embedding.model import Model
from alphaembed.matching.rows import Rows
from alphaembed.matching.sites import brand_hashes
from alphaembed.names.tokens import LATIN
from alphaembed.records.listing import Listing
from alphaembed.scoring.candidates import INEXACT, NO_ENTRY, Candidates
from alphaembed.scoring.confidence import CONTENDERS
from alphaembed.scoring.features import NAME, QUERY, SIZE, Feature, Reading
from alphaembed.scoring.ranking import Details, score
from graphs.kernels import Floats, Ints

# A name that is this many log odds behind the best differs from it in more than its characters.
_FAR_BEHIND = 10.0
# A spelling is as good as another if it has no more in any of these columns.
_FLAWS = [
    Feature.LOST_SHARE + QUERY,
    Feature.LOST_CHARACTERS + NAME,
    Feature.PINYIN + Reading.LOOSE,
    *(feature + at for feature in (Feature.INITIALS, Feature.TYPOS) for at in range(len(feature.columns))),
]
_ROUNDING = 1e-3


def level_homophones(rows: Rows) -> Candidates:
    """The candidates in the same order, with the best one's odds for each other brand that is spelt as well."""
    candidates, (tokens, starts) = rows.candidates, rows.queries.names
    if not (tokens & LATIN).any():
        return candidates
    # An empty query has no candidates, so it does not matter whose token it gets.
    is_latin = tokens.take(starts[:-1], mode="clip") & LATIN != 0
    is_close = ((candidates.lag() < _FAR_BEHIND) & (candidates.exactness == INEXACT))[:, :CONTENDERS]
    queries, slots = np.nonzero(is_close & (is_latin & (is_close.sum(axis=1) > 1))[:, None])
    if not len(queries):
        return candidates
    paired = candidates.at(queries * candidates.odds.shape[1] + slots)
    features, brands = _measure(rows.model, rows.listing, rows.queries.encoded.take(queries), paired)
    # The pairs are in order, so the first of each query is with its best candidate.
    best, flaws = np.searchsorted(queries, queries), features[:, _FLAWS]
    is_spelt = features[:, Feature.BRAND_SPELLED] > 1 - _ROUNDING
    ties = is_spelt & is_spelt[best] & (brands != brands[best]) & (flaws <= flaws[best] + _ROUNDING).all(axis=1)
    odds = candidates.odds.copy()
    odds[queries[ties], slots[ties]] = odds[queries[ties], 0]
    return candidates._replace(odds=odds)


def _measure(model: Model, listing: Listing, queries: Encoded, paired: Candidates) -> tuple[Floats, Ints]:
    """For each query and the one candidate that it is paired with: their features, and a hash of the name's brand."""
    details, brands = Details(np.zeros((len(paired.entry), 1, SIZE), np.float32)), np.zeros_like(paired.entry)
    for number, part in enumerate(listing.parts):
        entries, chosen = part.segment.entries, np.where(paired.part == number, paired.entry, NO_ENTRY)[:, None]
        score(model, queries, entries.encoded, entries.obscurity, chosen, details)
        brands = np.where(paired.part == number, brand_hashes(entries.names, chosen)[:, 0], brands)
    return details.features[:, 0], brands
