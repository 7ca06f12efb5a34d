"""Retrieves the entries that are to be scored for each query, from every part of the list."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.matching.sites import brand_hashes, closeness_of_entries, is_known
from alphaembed.names.addresses import UNKNOWN, locate_names
from alphaembed.names.places import regions
from alphaembed.records.listing import Listing
from alphaembed.records.part import Part
from alphaembed.retrieval.retriever import FULL
from alphaembed.scoring.candidates import NO_ENTRY
from alphaembed.scoring.queries import Queries
from graphs.kernels import Ints

# A shortlist is crowded once this many of its names have one brand.
_CROWD = 8
# If its shortlist may be incomplete, a placed row looks through a whole pool for this many names at that place.
_LOCAL_SLOTS = 10
_WHOLE_POOL = FULL._replace(shortlist=FULL.pool)
# A place's code has two digits each for its province, city and county.
_CITY_UNIT, _PROVINCE_UNIT = 100, 10_000


class Shortlists(NamedTuple):
    # For each part of the list, (queries, slots) of its entries, padded with NO_ENTRY.
    entries: list[Ints]
    # For each slot, the block that it belongs to. The first block is the same however many hits are asked for.
    blocks: Ints


def shortlist(model: Model, listing: Listing, queries: Queries, sites: Ints | None, k: int) -> Shortlists:
    """Enough entries for `k` hits. `sites` says where each query's row is, if any row has a place."""
    blocks = _blocks_for(k)
    entries = [
        part.retriever.shortlist(model, queries.encoded, len(blocks), FULL, part.hidden) for part in listing.parts
    ]
    if sites is None:
        return Shortlists(entries, blocks)

    for number, part in enumerate(listing.parts):
        first, later = np.hsplit(entries[number], [FULL.shortlist])
        local = np.full((len(sites), _LOCAL_SLOTS), NO_ENTRY)
        wanting = np.flatnonzero(is_known(sites) & _may_be_incomplete(model, part, queries, first))
        if len(wanting):
            texts = [queries.texts[query] for query in wanting.tolist()]
            local[wanting] = _local_entries(model, part, texts, sites[wanting], first[wanting])
        entries[number] = np.hstack([first, local, np.where(is_among(later, local), NO_ENTRY, later)])
    return Shortlists(entries, np.concatenate([np.zeros(_LOCAL_SLOTS, np.int64), blocks]))


@lru_cache(16)
def _blocks_for(k: int) -> Ints:
    return np.repeat(np.arange(-(-k // FULL.shortlist)), FULL.shortlist)


def _may_be_incomplete(model: Model, part: Part, queries: Queries, shortlisted: Ints) -> Ints:
    """For each query, whether names that its place could choose may have been left out.

    That is so if one brand crowds the shortlist, as when it is in thirty cities. It is also so if the query names no
    place itself and no shortlisted name has its brand, as with an abbreviation.
    """
    listed = brand_hashes(part.segment.entries.names, shortlisted)
    own = brand_hashes(queries.names, np.arange(len(shortlisted))[:, None])
    crowd = ((listed == own) | (listed == listed[:, :1])) & (shortlisted != NO_ENTRY)
    has_own_brand = ((listed == own) & (own != 0)).any(axis=1)
    names_a_place = is_known(locate_names(queries.names, model.tables.lexicon))
    return np.asarray((crowd.sum(axis=1) >= _CROWD) | ~(has_own_brand | names_a_place))


def _local_entries(model: Model, part: Part, texts: list[str], sites: Ints, shortlisted: Ints) -> Ints:
    """(texts, _LOCAL_SLOTS): the likeliest entries that are at each query's site, and not shortlisted already."""
    queries = Queries.of(
        [_city_name(code) + text for code, text in zip(sites[:, 0].tolist(), texts, strict=True)], model
    )
    pool = part.retriever.shortlist(model, queries.encoded, _WHOLE_POOL.shortlist, _WHOLE_POOL, part.hidden)
    rows, slots = np.nonzero((pool != NO_ENTRY) & ~is_among(pool, shortlisted))
    closeness = np.full(pool.shape, UNKNOWN)
    closeness[rows, slots] = closeness_of_entries(model, part, pool[rows, slots], sites[rows])
    closest_first = np.argsort(-closeness, axis=1, kind="stable")[:, :_LOCAL_SLOTS]
    return np.take_along_axis(np.where(closeness > UNKNOWN, pool, NO_ENTRY), closest_first, axis=1)


def is_among(entries: Ints, others: Ints) -> Ints:
    """For each entry, whether the same row of `others` has it."""
    return np.asarray((entries[:, :, None] == others[:, None, :]).any(axis=2))


@cache
def _city_name(code: int) -> str:
    """With the county, if there is one, since a name may begin with either. A municipality has no city of its own."""
    names = _place_names()
    city = names.get(code - code % _CITY_UNIT) or names.get(code - code % _PROVINCE_UNIT, "")
    return city + names.get(code, "") if code % _CITY_UNIT else city


@cache
def _place_names() -> dict[int, str]:
    return {region.code: region.stem or region.name for region in regions()}
