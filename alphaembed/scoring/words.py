"""Measures, word by word, what one side of an alignment has and the other lacks."""

import math
from typing import NamedTuple

import numpy as np

from alphaembed.embedding import statistics as counted
from alphaembed.embedding.statistics import Statistics, count_of, word_unit
from alphaembed.names.kinds import FIRST_TELLING
from alphaembed.names.tokens import (
    BRANCH,
    BRAND,
    ENGLISH,
    EXCHANGE,
    FORM,
    GENERIC,
    KNOWN,
    LATIN,
    NUMBER,
    OPTIONAL,
    PLACE,
    field_of,
    is_letter,
    kind_of,
    kinds_in,
    meaning_of,
    word_end,
)
from alphaembed.scoring.bodies import NO_HIERARCHY, Hierarchy, descend
from alphaembed.scoring.edits import GAP, NO_REASON, TYPO, Side
from alphaembed.scoring.features import NAME, QUERY, SIDES, Role, add, by_side, information_of, keep_max, log_count
from alphaembed.scoring.features import Feature as F
from graphs.kernels import Floats, Ints, inline

# A changed word has a gap or a typo. Only so many are listed for a side, as a name with more is no match anyway.
_MOST_CHANGED_WORDS = 5
END_OF_WORDS = -1
# This is added to the times that something was seen, so that a share of very few stays small.
PRIOR_SIGHTINGS = 3
_LOST_CHARACTER_WEIGHT, _LOST_LETTER_WEIGHT = 0.5, 0.15
# These centre the logarithms of length and information, and keep an empty side from dividing by zero.
_USUAL_LOG_LENGTH, _USUAL_LOG_INFORMATION = 2, 1
_LEAST_INFORMATION_IN_A_SHARE, _LEAST_INFORMATION_IN_A_LOG = 0.1, 0.25
# The lengths that `Feature.SHORTNESS` has columns for.
_SHORTEST, _LONGEST_SHORT = 2, 5


class _Tally(NamedTuple):
    """What became of a word's characters, apart from the optional ones. A typo counts as paired."""

    paired: int
    typos: int
    gaps: int
    kept_information: float
    lost_information: float


class _LostRun(NamedTuple):
    """The gaps since the last paired character in the core of a name."""

    size: int
    information: float
    is_leading: bool


_NO_RUN_YET = _LostRun(size=0, information=0.0, is_leading=True)
_CLOSED_RUN = _LostRun(size=0, information=0.0, is_leading=False)


def new_changed_words() -> Ints:
    """(sides, words): where each changed word begins, up to an END_OF_WORDS."""
    return np.zeros((len(SIDES), _MOST_CHANGED_WORDS + 1), np.int32)


@inline
def role_of(token: int) -> Role:
    field = field_of(token)
    if token & NUMBER:
        return Role.NUMBER
    if token & PLACE:
        return Role.BRANCH_PLACE if field == BRANCH else Role.PLACE
    if field == FORM:
        return Role.FORM
    if field == BRANCH:
        return Role.BRANCH_WORD if token & (KNOWN | GENERIC) else Role.BRANCH
    if token & KNOWN:
        return Role.TRADE
    if is_letter(token):
        return Role.LETTERS
    return Role.BRAND if field == BRAND else Role.UNKNOWN_TRADE


@inline
def measure_words(
    statistics: Statistics, own: Side, other: Ints, side: int, changed_words: Ints, features: Floats
) -> Hierarchy:
    """Measure one side against the other's tokens.

    As another pass over the words would be slow, this one also starts the side's reasons, lists its changed words and
    returns its hierarchy.
    """
    tokens, hierarchy, run = own.tokens, NO_HIERARCHY, _NO_RUN_YET
    end = changed = length = brand_length = brand_paired = branch_paired = 0
    information = lost_information = 0.0
    has_branch = False
    while end < len(tokens):
        begin, end = end, word_end(tokens, end)
        first, last, field = tokens[begin], tokens[end - 1], field_of(tokens[begin])
        word = _tally_word(own, begin, end, side, features)
        _measure_word(word, last, own.edits[begin], other, side, features)
        hierarchy = descend(hierarchy, kind_of(last), begin)
        if field == FORM:
            continue

        length += word.paired + word.gaps
        information = information + word.kept_information + word.lost_information
        lost_information += word.lost_information
        if field == BRAND:
            brand_length += word.paired + word.gaps
            brand_paired += word.paired
        elif field == BRANCH:
            has_branch = True
            branch_paired += word.paired
        if (word.gaps or word.typos) and changed < _MOST_CHANGED_WORDS:
            changed_words[changed] = begin
            changed += 1
        # What follows is about the core of the name. People leave out its places and legal form freely.
        if first & PLACE:
            continue
        if word.gaps:
            run = _follow_gaps(own, begin, end, run, side, features)
            weight = _LOST_LETTER_WEIGHT if is_letter(first) else _LOST_CHARACTER_WEIGHT
            add(features, F.LOST_CHARACTERS + side, word.gaps * weight)
            if not last & NUMBER:
                _measure_word_in_list(statistics, word_unit(tokens, begin, end), side, features)
        elif word.paired:
            run = _close_run(run, side, features)
    changed_words[changed] = END_OF_WORDS

    add(features, F.LOST_TRAILING + side, run.information)
    add(features, F.LOST_SHARE + side, 2 * lost_information / (information + _LEAST_INFORMATION_IN_A_SHARE))
    add(features, F.LENGTH + side, math.log(length + 1) - _USUAL_LOG_LENGTH)
    add(features, F.INFORMATION + side, math.log(information + _LEAST_INFORMATION_IN_A_LOG) - _USUAL_LOG_INFORMATION)
    add(features, F.BRAND_FOUND + side, brand_paired / max(brand_length, 1))
    add(features, F.HAS_BRANCH + side, has_branch)
    add(features, F.BRANCH_LOST + side, has_branch and not branch_paired)
    add(features, F.IS_LATIN + side, tokens[0] & LATIN != 0)
    add(features, F.IS_ENGLISH + side, tokens[0] & ENGLISH != 0)
    if side == QUERY and length <= _LONGEST_SHORT:
        add(features, F.SHORTNESS + max(length - _SHORTEST, 0), 1.0)
    return hierarchy


@inline
def _lost_word_feature(side: int) -> int:
    return F.LEFT_OUT.value if side == NAME else F.ADDED.value


@inline
def _tally_word(own: Side, begin: int, end: int, side: int, features: Floats) -> _Tally:
    """This also gives each gap its reason, and measures the optional characters, which no tally includes."""
    paired = typos = gaps = 0
    kept_information = lost_information = 0.0
    # Unsigned positions spare numba's test for a negative index.
    for at in range(np.uint64(begin), np.uint64(end)):
        token, edit = own.tokens[at], own.edits[at]
        if edit == GAP:
            own.reasons[at] = F.EXCHANGE_MARK.value if token & EXCHANGE else _lost_word_feature(side)
            if token & OPTIONAL:
                add(features, F.LOST_SUFFIXES + side, token & PLACE != 0)
                keep_max(features, F.EXCHANGE_MARK, token & EXCHANGE != 0)
            else:
                gaps += 1
                lost_information += information_of(token)
        else:
            own.reasons[at] = NO_REASON
            if not token & OPTIONAL:
                paired += 1
                kept_information += information_of(token)
                if edit == TYPO:
                    typos += 1
    return _Tally(paired, typos, gaps, kept_information, lost_information)


@inline
def _measure_word(word: _Tally, last: int, first_edit: int, other: Ints, side: int, features: Floats) -> None:
    """`last` is the word's last token, which carries its meaning."""
    role, kind = role_of(last).value, kind_of(last)
    role_and_side = by_side(role, side)
    add(features, F.KEPT + role_and_side, word.kept_information / 2)
    if word.gaps and word.paired:
        cut = F.HEAD_CUT if first_edit == GAP else F.TAIL_CUT
        add(features, cut + role_and_side, 1.0)
        add(features, F.CUT_INFORMATION + role_and_side, word.lost_information)
    elif word.gaps:
        add(features, _lost_word_feature(side) + role, 1.0)
        add(features, F.LOST_INFORMATION + role_and_side, word.lost_information)
        if meaning_of(last) >= FIRST_TELLING and not last & (PLACE | NUMBER):
            add(features, F.LOST_WORD + by_side(meaning_of(last) - FIRST_TELLING, side), 1.0)
    if kind:
        keep_max(features, F.HAS_KIND + by_side(kind, side), 1.0)
        if word.gaps and not kinds_in(other) & (1 << kind):
            keep_max(features, F.LOST_KIND + by_side(kind, side), 1.0)


@inline
def _measure_word_in_list(statistics: Statistics, unit: int, side: int, features: Floats) -> None:
    """A word that often tells two listed names apart is one that a query cannot lose."""
    seen = count_of(statistics, counted.SEEN, unit, 0)
    if seen:
        replaced = count_of(statistics, counted.REPLACED, unit, 0)
        dropped = count_of(statistics, counted.DROPPED, unit, 0)
        keep_max(features, F.WORD_SEEN + side, log_count(seen))
        keep_max(features, F.WORD_REPLACED + side, math.sqrt(replaced / (seen + PRIOR_SIGHTINGS)))
        keep_max(features, F.WORD_DROPPED + side, math.sqrt(dropped / (seen + PRIOR_SIGHTINGS)))


@inline
def _follow_gaps(own: Side, begin: int, end: int, run: _LostRun, side: int, features: Floats) -> _LostRun:
    """Carry the run of gaps through a word that has some."""
    for at in range(np.uint64(begin), np.uint64(end)):
        token = own.tokens[at]
        if token & OPTIONAL:
            continue
        if own.edits[at] == GAP:
            keep_max(features, F.LOST_RAREST + side, information_of(token))
            add(features, F.LOST_RUNS + side, run.size == 0)
            run = _LostRun(run.size + 1, run.information + information_of(token), run.is_leading)
        else:
            run = _close_run(run, side, features)
    return run


@inline
def _close_run(run: _LostRun, side: int, features: Floats) -> _LostRun:
    """A paired character ends the run."""
    add(features, (F.LOST_LEADING if run.is_leading else F.LOST_INNER) + side, run.information)
    return _CLOSED_RUN
