"""A key that the list has settles its row: as a match if the names agree, and for review if they do not."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.matching.agreement import names_agree
from alphaembed.matching.cells import read_list
from alphaembed.matching.hits import hits_of
from alphaembed.matching.members import MOST_EXAMINED, namesakes
from alphaembed.matching.namesakes import among_namesakes
from alphaembed.matching.results import MIN_CONFIDENCE, MOST_RIVALS, Hit, Match, Verdict
from alphaembed.matching.rows import Rows
from alphaembed.matching.sites import further_away, is_known
from alphaembed.messages import Reason
from alphaembed.records.columns import SEPARATOR
from alphaembed.records.keys import Key
from alphaembed.scoring.adjustments import DOUBTED_CONFIDENCE
from alphaembed.scoring.candidates import INEXACT
from alphaembed.scoring.confidence import confidence_of
from alphaembed.scoring.pairs import compare

# The score of a name that is as likely the record's as not.
_EVEN_SCORE = 0.5
_SAME_KEY = Reason.SAME_KEY()


class _Holder(NamedTuple):
    """A record that has a row's key."""

    number: int
    hit: Hit
    # The score of the best of its name and aliases, and whether any of them agrees with the row's name.
    fit: float
    agrees: bool


class _Spelling(NamedTuple):
    """One of a holder's names. `holder` counts through the holders of all rows."""

    holder: int
    name: str


def weigh_listed_key(rows: Rows) -> Rows:
    if not rows.keys:
        return rows
    is_exact = (rows.candidates.exactness[:, 0] != INEXACT).tolist()
    is_found = (confidence_of(rows.candidates).sum(axis=1) >= MIN_CONFIDENCE).tolist()
    settled = {}
    for row, holders in _holders(rows, rows.keys).items():
        best, is_masked = holders[0], rows.keys[row].is_masked
        name_points_away = (is_exact[row] and best.fit < 1) or (is_found[row] and best.fit < _EVEN_SCORE)
        by_name = namesakes(rows.listing, rows.candidates, row)[:MOST_RIVALS] if name_points_away else []
        if by_name and {holder.number for holder in holders}.isdisjoint(by_name):
            settled[row] = _key_against_name(rows, row, best, by_name)
        elif not best.agrees:
            settled[row] = _key_alone(best, is_masked)
        elif not is_masked:
            settled[row] = _among_holders(rows, row, holders)
    is_settled = np.zeros((len(rows.keys), 1), bool)
    is_settled[list(settled)] = True
    return rows._replace(settled=settled, candidates=rows.candidates.without(is_settled))


def _key_against_name(rows: Rows, row: int, holder: _Holder, by_name: list[int]) -> Verdict:
    """The key is one record's and the name is another's, so one of the two was pasted by mistake."""
    rivals = hits_of(rows.listing, by_name, float(rows.candidates.score[row, 0]), DOUBTED_CONFIDENCE)
    nearest = holder.hit._replace(confidence=DOUBTED_CONFIDENCE)
    reason = Reason.KEY_AND_NAME_DISAGREE(name=nearest.name)
    return Verdict([Match("ambiguous", None, nearest, reason, rivals)], [holder.number])


def _key_alone(holder: _Holder, is_masked: bool) -> Verdict:
    """The names differ. A whole key is still a match for a user who lowers the threshold, but a masked one never is."""
    hit, reason = holder.hit._replace(confidence=DOUBTED_CONFIDENCE), Reason.SAME_KEY_OTHER_NAME()
    match = Match("ambiguous", None, hit, reason) if is_masked else Match("matched", hit, None, reason)
    return Verdict([match], [holder.number])


def _among_holders(rows: Rows, row: int, holders: list[_Holder]) -> Verdict:
    """Records with one key are one company, but a match must not carry the bank account of one of them at random."""
    best = holders[0]
    equals = [each.number for each in holders if (each.fit, each.hit.score) == (best.fit, best.hit.score)]
    further: frozenset[int] = frozenset()
    if len(equals) > 1 and rows.sites is not None and is_known(rows.sites[row]):
        further = further_away(rows.listing, rows.sites[row], equals)
    agreeing = [each for each in holders if each.agrees and each.number not in further]
    matches = [Match("exact", each.hit, None, "" if each.hit.score == 1 else _SAME_KEY) for each in agreeing]
    verdict = Verdict(matches, [each.number for each in agreeing])
    return among_namesakes(rows.listing, [number for number in equals if number not in further], verdict)


def _holders(rows: Rows, keys: Sequence[Key]) -> dict[int, list[_Holder]]:
    """For each row that has any, the best fitting first."""
    listing = rows.listing
    held = {row: each for row, each in enumerate(listing.with_keys(keys, MOST_EXAMINED)) if each}
    for row, each in held.items():
        # Thousands of branches may share a key, and the one that the row names must be among those compared.
        if len(each) >= MOST_EXAMINED:
            by_name = namesakes(listing, rows.candidates, row)[:MOST_EXAMINED]
            holding = [
                number for number, key in zip(by_name, listing.keys(by_name), strict=True) if key.same_as(keys[row])
            ]
            held[row] = list(dict.fromkeys(holding + each))

    numbers = [number for each in held.values() for number in each]
    texts = [rows.queries.texts[row] for row, each in held.items() for _ in each]
    names, ids, aliases = (listing.cells(field, numbers) for field in ("name", "id", "aliases"))
    scores = compare(rows.model, texts, names)
    others = _other_spellings(rows.model, names, aliases, scores)
    fits = scores.copy()
    other_scores = compare(rows.model, [texts[each.holder] for each in others], [each.name for each in others])
    for other, score in zip(others, other_scores, strict=True):
        fits[other.holder] = max(fits[other.holder], score)

    unsure = [each for each in (*map(_Spelling, range(len(names)), names), *others) if fits[each.holder] < _EVEN_SCORE]
    plausible = names_agree(rows.model, [texts[each.holder] for each in unsure], [each.name for each in unsure])
    agreeing = {each.holder for each, is_plausible in zip(unsure, plausible.tolist(), strict=True) if is_plausible}

    holders = (
        _Holder(number, Hit(names[at], ids[at], scores[at], 1.0), fits[at], fits[at] >= _EVEN_SCORE or at in agreeing)
        for at, number in enumerate(numbers)
    )
    return {
        row: sorted(islice(holders, len(each)), key=lambda holder: (-holder.agrees, -holder.fit, -holder.hit.score))
        for row, each in held.items()
    }


def _other_spellings(model: Model, names: list[str], aliases: list[str], scores: list[float]) -> list[_Spelling]:
    """The aliases of the holders whose own name is not exact, and the names inside their cells."""
    inexact = [holder for holder, score in enumerate(scores) if score < 1]
    inside = read_list([names[holder] for holder in inexact], model.tables.lexicon).names
    return [
        _Spelling(holder, name)
        for position, holder in enumerate(inexact)
        for name in (*aliases[holder].split(SEPARATOR), *inside.get(position, ()))
        if name
    ]
