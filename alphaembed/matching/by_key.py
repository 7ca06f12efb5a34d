"""What a row's key says: which record holds it, and which candidates it rules out."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.matching.agreement import NAMES_DIFFER, names_agree
from alphaembed.matching.candidates import first_members
from alphaembed.matching.cells import Cells, read_list
from alphaembed.matching.doubts import DOUBTED
from alphaembed.matching.namesakes import MOST_EXAMINED, MOST_RIVALS, contest, examined, hits_of, namesakes
from alphaembed.matching.places import further_away
from alphaembed.matching.results import MIN_CONFIDENCE, Hit, Judged, Match
from alphaembed.messages import Reason
from alphaembed.records.columns import SEPARATOR
from alphaembed.records.keys import Key
from alphaembed.records.listing import Listing
from alphaembed.scoring.ranking import LISTED_ODDS
from alphaembed.scoring.searcher import EMPTY, compare, merge, settle
from graphs.kernels import Ints

# The score of a name that is as likely the record's as not.
_EVEN_SCORE = 0.5


class _Holder(NamedTuple):
    """A record that has a row's key."""

    number: int
    hit: Hit
    # The score of the best of its name and aliases, and whether any of them agrees with the row's name.
    fit: float
    agrees: bool


def by_key(
    model: Model, listing: Listing, cells: Cells, keys: Sequence[Key], asked: Ints, k: int, min_confidence: float
) -> dict[int, Judged]:
    """The rows whose key is listed. The key decides if the names agree; if they do not, a person should."""
    found, judged = cells.found.copy(), {}
    settle(found)
    for row, holders in _holders(model, listing, cells, keys).items():
        best = holders[0]
        is_listed = found["odds"][row, 0] >= LISTED_ODDS and best.fit < 1
        fits_well = best.fit < _EVEN_SCORE and found["confidence"][row].sum() >= MIN_CONFIDENCE
        # The records that the name alone would find.
        rivals = namesakes(listing, found[row])[:MOST_RIVALS] if is_listed or fits_well else []
        if rivals and {holder.number for holder in holders}.isdisjoint(rivals):
            reason = Reason.KEY_AND_NAME_DISAGREE(name=best.hit.name)
            shown = hits_of(listing, rivals, float(found["score"][row, 0]), DOUBTED)
            judged[row] = Judged(
                [Match("ambiguous", None, best.hit._replace(confidence=DOUBTED), reason, shown)], [best.number]
            )
        elif not best.agrees:
            hit, reason = best.hit._replace(confidence=DOUBTED), NAMES_DIFFER
            is_accepted = min_confidence <= DOUBTED and not keys[row].is_masked
            match = Match("matched", hit, None, reason) if is_accepted else Match("ambiguous", None, hit, reason)
            judged[row] = Judged([match], [best.number])
        elif not keys[row].is_masked:
            judged[row] = _among_holders(listing, holders, asked[row], k)
    return judged


def _holders(model: Model, listing: Listing, cells: Cells, keys: Sequence[Key]) -> dict[int, list[_Holder]]:
    """For each row that has any, the best fitting first."""
    held = {row: each for row, each in enumerate(listing.with_keys(keys, MOST_EXAMINED)) if each}
    for row, each in held.items():
        # Thousands of branches may share a key, and the one that the row names must be among those compared.
        if len(each) >= MOST_EXAMINED and cells.found["score"][row, 0] >= 0:
            named = namesakes(listing, cells.found[row])[:MOST_EXAMINED]
            holding = [number for number, key in zip(named, listing.keys(named), strict=True) if key.same_as(keys[row])]
            held[row] = list(dict.fromkeys(holding + each))
    numbers = [number for each in held.values() for number in each]
    texts = [cells.queries.texts[row] for row, each in held.items() for _ in each]
    names, ids, aliases = (listing.cells(field, numbers) for field in ("name", "id", "aliases"))
    scores = np.array(compare(model, texts, names))

    inexact = np.flatnonzero(scores < 1).tolist()
    inside = read_list([names[at] for at in inexact], model.tables.lexicon).names
    others = [
        (at, name)
        for position, at in enumerate(inexact)
        for name in (*aliases[at].split(SEPARATOR), *inside.get(position, ()))
        if name
    ]
    fits = scores.copy()
    np.maximum.at(fits, _firsts(others), compare(model, [texts[at] for at, _ in others], [name for _, name in others]))
    agrees = fits >= _EVEN_SCORE
    unsure = [(at, name) for at, name in (*enumerate(names), *others) if not agrees[at]]
    plausible = names_agree(model, [texts[at] for at, _ in unsure], [name for _, name in unsure])
    np.logical_or.at(agrees, _firsts(unsure), plausible)

    hits = map(Hit, names, ids, scores.tolist(), [1.0] * len(ids))
    holders = map(_Holder, numbers, hits, fits.tolist(), agrees.tolist())
    return {
        row: sorted(islice(holders, len(each)), key=lambda holder: (-holder.agrees, -holder.fit, -holder.hit.score))
        for row, each in held.items()
    }


def _firsts(pairs: list[tuple[int, str]]) -> Ints:
    return np.array([first for first, _ in pairs], np.int64)


def _among_holders(listing: Listing, holders: list[_Holder], site: Ints, k: int) -> Judged:
    """Records with one key are one company, but a match must not carry the bank account of one of them at random."""
    equals = [
        holder.number for holder in holders if (holder.fit, holder.hit.score) == (holders[0].fit, holders[0].hit.score)
    ]
    if equals[1:] and site[0]:
        further = further_away(listing, site, equals)
        equals, holders = (
            [n for n in equals if n not in further],
            [each for each in holders if each.number not in further],
        )
    holders = [holder for holder in holders if holder.agrees][:k]
    matches = [Match("exact", each.hit, None, "" if each.hit.score == 1 else Reason.SAME_KEY()) for each in holders]
    judged = Judged(matches, [holder.number for holder in holders])
    contest(listing, equals, judged)
    return judged


def veto(listing: Listing, keys: Sequence[Key], found: Ints) -> tuple[Ints, list[frozenset[int]], dict[int, Judged]]:
    """Rule out the records whose key contradicts the row's.

    Returns the candidates that are left, each row's barred records, and a verdict for each row that lost its best.
    """
    firsts, counts = first_members(listing, found)
    rows, slots = np.nonzero(counts * np.array([bool(key.text) for key in keys])[:, None])
    groups = [
        [first] if count == 1 else examined(listing, found[row, slot])
        for row, slot, first, count in zip(
            *(each.tolist() for each in (rows, slots, firsts[rows, slots], counts[rows, slots])), strict=True
        )
    ]
    numbers = list({number for group in groups for number in group})
    key_of = dict(zip(numbers, listing.keys(numbers), strict=True))
    barred: list[set[int]] = [set() for _ in keys]
    lost = np.zeros(found.shape, bool)
    for row, slot, group in zip(rows.tolist(), slots.tolist(), groups, strict=True):
        ruled_out = [number for number in group if keys[row].vetoes(key_of[number])]
        barred[row].update(ruled_out)
        lost[row, slot] = len(ruled_out) == len(group)
    losers = np.flatnonzero(lost[:, 0])
    vetoed = {
        row: Judged(
            [Match("none", None, Hit(record.name, record.id, score, 0.0), Reason.OTHER_KEY(key=record.key))], [number]
        )
        for row, number, score, record in zip(
            *(each.tolist() for each in (losers, firsts[losers, 0], found["score"][losers, 0])),
            listing.records(firsts[losers, 0]),
            strict=True,
        )
    }
    found["score"][lost] = EMPTY
    return merge([found]), list(map(frozenset, barred)), vetoed
