"""The records that share one name, and whether they are one company or several."""

from collections import defaultdict
from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from alphaembed.matching.candidates import first_members
from alphaembed.matching.results import Hit, Judged, Match
from alphaembed.messages import Reason
from alphaembed.names.addresses import differ, nowhere
from alphaembed.records.columns import cells_at
from alphaembed.records.keys import Key, as_keys
from alphaembed.records.listing import Listing
from alphaembed.records.part import Part
from alphaembed.records.segment import Members
from graphs.kernels import Ints, offsets

MOST_RIVALS = 5
# A name with more records than this is examined through a few that stand for the rest.
MOST_EXAMINED = 100
_examined: WeakKeyDictionary[Part, Members] = WeakKeyDictionary()


def members(listing: Listing, slot: Ints, most: int | None = None) -> list[int]:
    """The records of one filled slot."""
    return _numbers(listing, slot, listing.parts[int(slot["segment"])].members, most)


def examined(listing: Listing, slot: Ints) -> list[int]:
    """Those of a slot's records that a verdict looks at."""
    return _numbers(listing, slot, examined_members(listing.parts[int(slot["segment"])]), None)


def _numbers(listing: Listing, slot: Ints, of: Members, most: int | None) -> list[int]:
    entry = int(slot["entry"])
    records = of.records[of.starts[entry] : of.starts[entry + 1]][:most].astype(np.int64)
    return list((records + listing.firsts[int(slot["segment"])]).tolist())


def examined_members(part: Part) -> Members:
    """As `part.members`, but thinned where a name has very many records, so that no row pays for all of them."""
    if part not in _examined:
        starts, records = part.members
        kept = np.ones(len(records), bool)
        for entry in np.flatnonzero(np.diff(starts) > MOST_EXAMINED).tolist():
            crowd = slice(starts[entry], starts[entry + 1])
            kept[crowd] = _representatives(part, records[crowd].astype(np.int64))
        _examined[part] = part.members if kept.all() else Members(offsets(kept)[starts], records[kept])
    return _examined[part]


def _representatives(part: Part, records: Ints) -> Ints:
    """Flags enough of these namesakes to give every row the verdict that all of them would.

    A row's key and place rule out records by their scheme of key and their site. Within each such class, it only
    matters whether a second record has another key, id or kept cell.
    """
    columns, all_sites = part.segment.records, part.segment.sites
    keys = as_keys(cells_at(columns.key, records))
    sites = map(bytes, all_sites[records] if len(all_sites) else nowhere(len(records)))
    details = zip(keys, cells_at(columns.kept, records), cells_at(columns.id, records), strict=True)
    seen: dict[tuple[str, bytes], list[set[object]]] = defaultdict(lambda: [set(), set(), set()])
    kept = np.zeros(len(records), bool)
    for at, (key, site, cells) in enumerate(zip(keys, sites, details, strict=True)):
        # The first few are the rivals that an ambiguous row shows.
        kept[at] = at <= MOST_RIVALS
        for values, cell in zip(seen[key.scheme, site], cells, strict=True):
            if len(values) < 2 and cell not in values:
                values.add(cell)
                kept[at] = True
    return kept


def namesakes(listing: Listing, found: Ints) -> list[int]:
    """The examined records that have the name of one row's best candidate."""
    slots = found[(found["identity"] == found["identity"][0]) & (found["score"] >= found["score"][0])]
    return list(dict.fromkeys(number for slot in slots for number in examined(listing, slot)))


def has_namesakes(listing: Listing, found: Ints) -> Ints:
    """For each row, whether its best candidate may stand for several records."""
    shared = (first_members(listing, found[:, :1])[1][:, 0] > 1) | (found["identity"][:, 0] == found["identity"][:, 1])
    return np.asarray(shared & (found["score"][:, 0] >= 0))


def contest(listing: Listing, numbers: Sequence[int], judged: Judged) -> None:
    """Make the row ambiguous if these records, which fit it equally, stand for different companies."""
    companies, reason = _several_companies(listing, numbers)
    if not companies:
        return
    hits = [match.match or match.nearest for match in judged.matches]
    shared = [hit._replace(confidence=hit.confidence / len(companies)) for hit in hits if hit]
    others = [number for number in companies if number != judged.numbers[0]][:MOST_RIVALS]
    rivals = hits_of(listing, others, shared[0].score, shared[0].confidence)
    judged.matches[:] = [
        Match("ambiguous", None, shared[0], reason, rivals),
        *(Match("ambiguous", None, hit) for hit in shared[1:]),
    ]


def hits_of(listing: Listing, numbers: Sequence[int], score: float, confidence: float) -> tuple[Hit, ...]:
    return tuple(Hit(record.name, record.id, score, confidence) for record in listing.records(numbers))


def _several_companies(listing: Listing, numbers: Sequence[int]) -> tuple[list[int], str]:
    """If a match to one of these records could be a match to the wrong one: one of each that differs, and how."""
    for distinct, reason in (
        (_under_different_keys, Reason.NAMESAKES_BY_KEY()),
        (_in_different_places, Reason.NAMESAKES_BY_PLACE()),
        (_under_different_ids, Reason.NAMESAKES_BY_ID()),
        (_with_different_kept_cells, Reason.NAMESAKES_BY_KEPT_CELLS()),
    ):
        if numbers[1:] and (companies := distinct(listing, numbers[:MOST_EXAMINED]))[1:]:
            return companies, reason
    return [], ""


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
    placed = np.flatnonzero(sites[:, 0])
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
