"""A row's place as evidence. It only ever lowers a candidate's odds, so a name must fit by itself to be matched."""

from collections.abc import Iterator, Sequence
from functools import cache
from operator import add

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.matching.candidates import Queries, blank, distinct, find, rescore
from alphaembed.matching.cells import Cells, find_in_cells
from alphaembed.matching.namesakes import examined_members, has_namesakes, namesakes
from alphaembed.messages import Reason
from alphaembed.names.addresses import UNKNOWN, closeness, differ, locate_addresses, locate_names, nowhere
from alphaembed.names.places import regions
from alphaembed.names.tokens import BRAND, CODE, FIELD_SHIFT, Names
from alphaembed.names.vocabulary import default_lexicon
from alphaembed.records.listing import Listing
from alphaembed.scoring.searcher import RIVALS, merge
from graphs.kernels import Ints, offsets

PLACE_DECIDES = Reason.PLACE_DECIDES()
# A place chooses among the names that are within these log odds of the best.
_ABOUT_EQUAL = 3.0
# What a candidate loses for each step by which another is closer, and at most.
_STEP, _MOST_LOST = 3.5, 8.5
# What all lose if the best is somewhere else, unless the query's own name puts it somewhere else too.
_ELSEWHERE = 1.5
# If even the last of the usual candidates is this close to the best, so many more are fetched.
_CROWDED, _MORE = 5.0, 48


def conflict(places: Sequence[str], others: Sequence[str]) -> Ints:
    """Pair by pair, whether two provinces, cities or addresses are known to be different places."""
    return differ(locate_addresses(places, default_lexicon()), locate_addresses(others, default_lexicon()))


def find_with_places(
    model: Model, listing: Listing, texts: Sequence[str], places: Sequence[str] | None, k: int
) -> tuple[Cells, Ints]:
    """The candidates of each cell, with any that only its place brings to light; and the site of each row."""
    cells, lexicon = find_in_cells(model, listing, texts, k), model.tables.lexicon
    if not (places and listing.parts):
        return cells, nowhere(len(texts))
    asked, found = locate_addresses(places, lexicon), cells.found
    asked[cells.contested] = 0
    # A brand may be in thirty cities, and the first search stops at a few of them.
    odds, scores = found["odds"], found["score"][:, 0]
    rows = np.flatnonzero(
        (asked[:, 0] > 0) & (scores >= 0) & (scores < 1) & (odds[:, RIVALS - 1] > odds[:, 0] - _CROWDED)
    )
    if not len(rows):
        return cells, asked
    queries, codes = cells.queries.take(rows), asked[rows, 0].tolist()
    placed = Queries.of(list(map(add, map(_city_of, codes), queries.texts)), lexicon)
    others = np.hstack([found[rows, :1], find(model, listing, placed, RIVALS)[:, :RIVALS], blank(len(rows), _MORE)])
    hopeful = np.flatnonzero(odds[rows, 0] > -_ABOUT_EQUAL)
    others[hopeful, -_MORE:] = find(model, listing, queries.take(hopeful), _MORE)[:, :_MORE]
    # Whatever the reading of the cell cost its own candidates, it costs these.
    handicaps = rescore(model, listing, queries, others[:, :1])["odds"] - odds[rows, :1]
    others = rescore(model, listing, queries, others)
    others["odds"] -= handicaps
    wider = np.hstack([found, blank(len(found), others.shape[1])])
    wider[rows] = distinct(np.hstack([found[rows], others]))
    return cells._replace(found=wider), asked


@cache
def _place_names() -> dict[int, str]:
    return {region.code: region.stem or region.name for region in regions()}


def _city_of(code: int) -> str:
    """With the county, if there is one: a name may begin with either."""
    names = _place_names()
    city = names.get(code - code % 100) or names.get(code - code % 10_000, "")
    return city + names.get(code, "") * (code % 100 > 0)


def weigh(model: Model, listing: Listing, queries: Names, asked: Ints, found: Ints) -> tuple[Ints, dict[int, str]]:
    """The candidates in their new order, and a remark for each row where the place made a difference."""
    odds = found["odds"].copy()
    (close, brands), behind = _describe(model, listing, asked, found), odds[:, :1] - odds
    # Only bearers of one brand contend: the query's, or else the best candidate's.
    contending, own = behind <= _ABOUT_EQUAL, brands == _brands(queries)[:, None]
    contending &= np.where((contending & own).any(axis=1, keepdims=True), own, brands == brands[:, :1])
    closest = np.where(contending, close, 0).max(axis=1, keepdims=True)
    chooses = closest[:, 0] > UNKNOWN
    moved = differ(locate_names(queries, model.tables.lexicon), asked)
    away = ~chooses & ~moved & (close[:, 0] < UNKNOWN) & (found["score"][:, 0] < 1)

    # If none agrees, all lose alike: a wrong city must not choose among strangers.
    lost = np.where(chooses[:, None], np.clip(_STEP * (closest - close), 0, _MOST_LOST), _ELSEWHERE * away[:, None])
    # A poorer name in the right place may come first, but gains no odds that could have it accepted.
    outsiders = ~contending & (close > UNKNOWN)
    kept = np.where(outsiders, np.minimum(odds, -behind / 100), -np.inf)
    found["odds"] = np.maximum(odds - lost, kept)
    decided = chooses & (contending & (lost > 0)).any(axis=1)
    remarks: dict[int, str] = dict.fromkeys(np.flatnonzero(decided).tolist(), PLACE_DECIDES)
    return merge([found]), remarks | dict.fromkeys(np.flatnonzero(away).tolist(), Reason.LISTED_ELSEWHERE())


def _brands(names: Names) -> Ints:
    """A hash of each name's brand."""
    codes = np.where(names.tokens >> FIELD_SHIFT & 7 == BRAND, names.tokens & CODE, 0)
    return np.diff(offsets(codes**3)[names.starts])


def _describe(model: Model, listing: Listing, asked: Ints, found: Ints) -> tuple[Ints, Ints]:
    """For each slot, the closeness of the closest of its records, and its brand."""
    close, brands = np.full(found.shape, UNKNOWN), np.zeros(found.shape, np.int64)
    for segment, part in enumerate(listing.parts):
        rows, slots = np.nonzero((found["score"] >= 0) & (found["segment"] == segment) & (asked[:, :1] > 0))
        entries, (starts, records) = found["entry"][rows, slots].astype(np.int64), examined_members(part)
        counts = starts[entries + 1] - starts[entries] if len(part.segment.sites) else np.ones(len(rows), np.int64)
        firsts, each = offsets(counts)[:-1], np.repeat(np.arange(len(rows)), counts)
        given = None
        if len(part.segment.sites):
            given = part.segment.sites[records[np.arange(len(each)) + (starts[entries] - firsts)[each]]]
        names = part.segment.entries.names.take(entries[each])
        sites, brands[rows, slots] = locate_names(names, model.tables.lexicon, given), _brands(names)[firsts]
        close[rows, slots] = np.maximum.reduceat(closeness(asked[rows[each]], sites), firsts)
    return close, brands


def elsewhere(
    listing: Listing, asked: Ints, found: Ints, barred: Sequence[frozenset[int]]
) -> Iterator[tuple[int, frozenset[int]]]:
    """Each row whose place agrees with some of the records that share its best name, and the others."""
    if not listing.has("place"):
        return
    for row in np.flatnonzero(has_namesakes(listing, found) & (asked[:, 0] > 0)).tolist():
        numbers = [number for number in namesakes(listing, found[row]) if number not in barred[row]]
        if further := further_away(listing, asked[row], numbers):
            yield row, further


def further_away(listing: Listing, site: Ints, numbers: Sequence[int]) -> frozenset[int]:
    """If some of these records are at the site, the ones that are not as close."""
    close = closeness(np.repeat(site[None], len(numbers), axis=0), listing.sites(numbers))
    return frozenset(np.array(numbers)[close < close.max()].tolist() if close.max() > UNKNOWN else ())
