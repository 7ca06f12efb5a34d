"""Whether the records that share one name are one company or several."""

from collections.abc import Sequence

import numpy as np

from alphaembed.matching.hits import hits_of
from alphaembed.matching.members import MOST_EXAMINED
from alphaembed.matching.results import MOST_RIVALS, Match, Verdict
from alphaembed.matching.sites import is_known
from alphaembed.messages import Reason
from alphaembed.names.addresses import differ
from alphaembed.records.keys import Key
from alphaembed.records.listing import Listing


def among_namesakes(listing: Listing, numbers: Sequence[int], verdict: Verdict) -> Verdict:
    """The verdict, made ambiguous if these records, which fit the row equally, stand for different companies."""
    if len(numbers) < 2:
        return verdict
    # Each test returns one record for each company that it can tell apart.
    for companies_of, reason in (
        (_under_different_keys, Reason.NAMESAKES_BY_KEY),
        (_in_different_places, Reason.NAMESAKES_BY_PLACE),
        (_under_different_ids, Reason.NAMESAKES_BY_ID),
        (_with_different_kept_cells, Reason.NAMESAKES_BY_KEPT_CELLS),
    ):
        if len(companies := companies_of(listing, numbers[:MOST_EXAMINED])) > 1:
            return _shared_among(listing, companies, verdict).because(reason())
    return verdict


def _shared_among(listing: Listing, companies: list[int], verdict: Verdict) -> Verdict:
    hits = [match.match or match.nearest for match in verdict.matches]
    nearest, *later = (hit._replace(confidence=hit.confidence / len(companies)) for hit in hits if hit)
    others = [number for number in companies if number != verdict.numbers[0]][:MOST_RIVALS]
    rivals = hits_of(listing, others, nearest.score, nearest.confidence)
    matches = [Match("ambiguous", None, nearest, rivals=rivals), *(Match("ambiguous", None, hit) for hit in later)]
    return Verdict(matches, verdict.numbers)


def _under_different_keys(listing: Listing, numbers: Sequence[int]) -> list[int]:
    if not listing.has("key"):
        return []
    companies: dict[int, Key] = {}
    for number, key in zip(numbers, listing.keys(numbers), strict=True):
        if key.text and len(companies) <= MOST_RIVALS and all(map(key.differs_from, companies.values())):
            companies[number] = key
    return list(companies)


def _are_one(key: Key, other: Key) -> bool:
    return bool(key.text) and not key.is_masked and key.same_as(other)


def _in_different_places(listing: Listing, numbers: Sequence[int]) -> list[int]:
    """Records that share an id or a key are one company with several addresses."""
    if not listing.has("place"):
        return []
    sites, ids, keys = listing.sites(numbers), listing.cells("id", numbers), listing.keys(numbers)
    placed = np.flatnonzero(is_known(sites))
    apart = differ(sites[np.repeat(placed, len(placed))], sites[np.tile(placed, len(placed))])
    apart = apart.reshape(len(placed), len(placed))
    chosen: dict[int, int] = {}
    for slot, at in enumerate(placed.tolist()):
        if all(
            apart[slot, other_slot] and ids[at] != ids[other] and not _are_one(keys[at], keys[other])
            for other_slot, other in chosen.items()
        ):
            chosen[slot] = at
    return [numbers[at] for at in chosen.values()]


def _under_different_ids(listing: Listing, numbers: Sequence[int]) -> list[int]:
    """Row numbers say nothing, and a shared key says that two ids are one company."""
    if not listing.own_ids:
        return []
    companies: dict[str, tuple[int, Key]] = {}
    for number, record, key in zip(numbers, listing.records(numbers), listing.keys(numbers), strict=True):
        if len(companies) <= MOST_RIVALS and not any(_are_one(key, other) for _, other in companies.values()):
            # On Spark, a list without ids has its names for ids.
            companies.setdefault("" if record.id == record.name else record.id, (number, key))
    return [number for number, _ in companies.values()]


def _with_different_kept_cells(listing: Listing, numbers: Sequence[int]) -> list[int]:
    firsts: dict[tuple[str, ...], int] = {}
    for number, cells in zip(numbers, listing.kept(numbers) if listing.headers else (), strict=False):
        firsts.setdefault(tuple(cell.strip() for cell in cells.values()), number)
    return list(firsts.values())
