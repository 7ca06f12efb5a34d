"""Measures what both sides have: whether it is in one piece and in order, and in what wording."""

from alphaembed.embedding.statistics import surprise_of
from alphaembed.names.tokens import (
    BRAND,
    FORM,
    FULL_FIELD,
    OPTIONAL,
    PLACE,
    WORD_START,
    field_of,
    is_letter,
)
from alphaembed.scoring.alignment import (
    GAP,
    INITIAL,
    LOOSE,
    MARK,
    MOVED,
    PARTNER,
    REASON,
    RESPELLED,
    REWORDED,
    SAME,
    SPELLED,
    SWAPPED,
    TYPO,
)
from alphaembed.scoring.features import Feature as F
from alphaembed.scoring.features import note
from alphaembed.scoring.words import role_of
from graphs.kernels import Floats, Ints, inline


@inline
def _wording(mark: int, typed: int, listed: int) -> tuple[int, int]:
    """The feature and column for a pair that is neither the same character nor a typo."""
    if mark in (SPELLED, LOOSE):
        return F.PINYIN.value, int(mark == LOOSE)
    if mark == INITIAL:
        return F.INITIALS.value, int(field_of(listed) != BRAND)
    if mark == REWORDED and is_letter(typed):
        return F.TRANSLATION.value, role_of(listed)
    if mark in (RESPELLED, SWAPPED):
        return F.SWAPPED.value if mark == SWAPPED else F.SAME_NUMBER.value, 0
    return F.MOVED.value if mark == MOVED else F.SYNONYM.value, int(not listed & PLACE)


@inline
def measure_order(query: Ints, name: Ints, asked: Ints, named: Ints, out: Floats) -> None:
    brand = spelled = 0
    for j in range(len(name)):
        mark = named[MARK, j]
        brand += field_of(name[j]) == BRAND
        if SAME < mark < TYPO:
            named[REASON, j], column = _wording(mark, query[named[PARTNER, j]], name[j])
            out[named[REASON, j] + column] += 0.25 if is_letter(name[j]) else 0.5
            spelled += mark == SPELLED and field_of(name[j]) == BRAND
    note(out, F.BRAND_SPELLED, 0, spelled / max(brand, 1))

    previous, run, longest = -1, 0.0, 0.0
    for i in range(len(query)):
        token, j = query[i], asked[PARTNER, i]
        if asked[MARK, i] == GAP:
            continue
        if SAME < asked[MARK, i] < TYPO:
            asked[REASON, i] = named[REASON, j]
        if token & OPTIONAL or j == previous or (field_of(token) == FORM and field_of(name[j]) == FORM):
            continue
        listed, size = name[j], 0.3 if is_letter(name[j]) else 1.0
        note(out, F.CROSSED, 5 * field_of(token) + field_of(listed), size / 4)
        after = previous + 1
        while after < j and (name[after] & OPTIONAL or named[MARK, after] == REWORDED):
            after += 1
        if previous < 0:
            starts = 0 if j == 0 else 3 if not listed & WORD_START else 1 if field_of(listed) == BRAND else 2
            note(out, F.STARTS_AT, starts, 1.0)
        elif after == j:
            note(out, F.JOINED, 0, size / 4)
        else:
            run, cut = 0.0, after < len(name) and not name[after] & WORD_START
            note(out, F.JUMPS, 2 if not listed & WORD_START else 1 if cut else 0, 1.0)
            if not token & WORD_START:
                note(out, F.WORD_BROKEN, role_of(token), 1.0)
                note(out, F.BROKEN_FAMILIARITY, 0, max(1 - surprise_of(token) / 8, 0.0))
        previous, run = j, run + size
        longest = max(longest, run)
    note(out, F.LONGEST_RUN, 0, longest / 4)
    last = len(query) - 1
    note(
        out,
        F.CUT_OFF,
        0,
        1.0 * (query[0] & FULL_FIELD > 0 and asked[MARK, last] == SAME and asked[PARTNER, last] < len(name) - 1),
    )
