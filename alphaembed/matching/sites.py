"""How near a listed name or record is to the place that a row gives."""

from collections.abc import Sequence

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.matching.members import examined_members
from alphaembed.names.addresses import UNKNOWN, closeness, differ, locate_addresses, locate_names
from alphaembed.names.tokens import BRAND, Names, code_of, field_of, span_of
from alphaembed.names.vocabulary import default_lexicon
from alphaembed.records.listing import Listing
from alphaembed.records.part import Part
from graphs.kernels import Ints, kernel, mix, take_rows


def is_known(sites: Ints) -> Ints:
    """For each site, whether it names any place."""
    return np.asarray(sites[..., 0] > 0)


def conflict(places: Sequence[str], others: Sequence[str]) -> Ints:
    """Pair by pair, whether two provinces, cities or addresses are known to be different places."""
    return differ(locate_addresses(places, default_lexicon()), locate_addresses(others, default_lexicon()))


def closeness_of_entries(model: Model, part: Part, entries: Ints, sites: Ints) -> Ints:
    """Pair by pair, how close an entry is to a site: by the place in its name, and those of its records."""
    names, lexicon = part.segment.entries.names, model.tables.lexicon
    if not len(part.segment.sites):
        return closeness(sites, locate_names(names.take(entries), lexicon))
    members = examined_members(part)
    records, starts = take_rows(members.records, members.starts, entries)
    pair_of = np.repeat(np.arange(len(entries)), np.diff(starts))
    listed = locate_names(names.take(entries[pair_of]), lexicon, part.segment.sites[records])
    return np.maximum.reduceat(closeness(sites[pair_of], listed), starts[:-1])


def further_away(listing: Listing, site: Ints, numbers: Sequence[int]) -> frozenset[int]:
    """If some of these records are at the site, the ones that are not as close."""
    close = closeness(np.repeat(site[None], len(numbers), axis=0), listing.sites(numbers))
    return frozenset(np.array(numbers)[close < close.max()].tolist() if close.max() > UNKNOWN else ())


def brand_hashes(names: Names, rows: Ints) -> Ints:
    """A hash of the brand of each of these rows, in their shape; 0 for a name without one, and for a row of -1.

    A place tells the companies of one brand apart. It must never choose between two brands.
    """
    hashes = np.zeros(rows.shape, np.int64)
    _hash_brands(names, rows.ravel(), hashes.ravel())
    return hashes


@kernel
def _hash_brands(names: Names, rows: Ints, hashes: Ints) -> None:
    for at, row in enumerate(rows):
        for token in names.tokens[span_of(names, row)]:
            if field_of(token) == BRAND:
                # A sum does not depend on the order, so a brand with two characters swapped is still the same.
                hashes[at] += mix(0, code_of(token))
