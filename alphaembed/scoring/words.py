"""Measures, word by word, what one side of an alignment has and the other lacks."""

import math

from alphaembed.embedding import statistics as counted
from alphaembed.embedding.statistics import Statistics, count_of, surprise_of, word_unit
from alphaembed.names.kinds import FIRST_BODY, FIRST_PART, FIRST_TELLING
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
    meaning_of,
    word_end,
)
from alphaembed.scoring import features as role
from alphaembed.scoring.alignment import CHANGED, GAP, MARK, REASON, TYPO
from alphaembed.scoring.features import NAME, note, note_most
from alphaembed.scoring.features import Feature as F
from graphs.kernels import Floats, Ints, inline

# How many changed words a side lists; a name with more is no match anyway.
_MOST_CHANGED = 5


@inline
def role_of(token: int) -> int:
    field = field_of(token)
    if token & NUMBER:
        return role.IN_NUMBER
    if token & PLACE:
        return role.IN_BRANCH_PLACE if field == BRANCH else role.IN_PLACE
    if field == FORM:
        return role.IN_FORM
    if field == BRANCH:
        return role.IN_BRANCH_WORD if token & (KNOWN | GENERIC) else role.IN_BRANCH
    if token & KNOWN:
        return role.IN_TRADE
    return role.IN_LETTERS if is_letter(token) else role.IN_BRAND if field == BRAND else role.IN_UNKNOWN_TRADE


@inline
def measure_words(
    statistics: Statistics, name: Ints, marks: Ints, other_kinds: int, side: int, out: Floats
) -> tuple[int, int, int]:
    """Also lists where the changed words begin in `marks[CHANGED]`, up to a -1.

    Returns where the last word that names a body begins (or -1), the kind of its last part, and how many of both.
    """
    lost_reason = F.LEFT_OUT.value if side == NAME else F.ADDED.value
    end = changed = length = part = depth = brand = brand_found = branch = branch_found = 0
    body, started, in_run = -1, False, False
    information = lost_in_all = pending = 0.0
    while end < len(name):
        begin, end = end, word_end(name, end)
        token, last = name[begin], name[end - 1]
        column, kind, field = 2 * role_of(last) + side, kind_of(last), field_of(token)
        plain = field != FORM and not token & PLACE
        gaps = found = typos = 0
        kept = lost = 0.0
        for i in range(begin, end):
            mark, surprise = marks[MARK, i], surprise_of(name[i]) / 8
            marks[REASON, i] = (F.EXCHANGE_MARK.value if name[i] & EXCHANGE else lost_reason) * (mark == GAP)
            if name[i] & OPTIONAL:
                note(out, F.LOST_SUFFIXES, side, 1.0 * (mark == GAP and name[i] & PLACE > 0))
                note_most(out, F.EXCHANGE_MARK, 0, 1.0 * (mark == GAP and name[i] & EXCHANGE > 0))
            elif mark == GAP:
                gaps, lost = gaps + 1, lost + surprise
                if plain:
                    note_most(out, F.LOST_RAREST, side, surprise)
                    note(out, F.LOST_RUNS, side, 1.0 * (not in_run))
                    pending, in_run = pending + surprise, True
            else:
                found, typos, kept = found + 1, typos + (mark == TYPO), kept + surprise
                if plain:
                    note(out, F.LOST_INNER if started else F.LOST_LEADING, side, pending)
                    pending, started, in_run = 0.0, True, False

        note(out, F.KEPT, column, kept / 2)
        if gaps and found:
            note(out, F.HEAD_CUT if marks[MARK, begin] == GAP else F.TAIL_CUT, column, 1.0)
            note(out, F.CUT_INFORMATION, column, lost)
        elif gaps:
            out[lost_reason + column // 2] += 1
            note(out, F.LOST_INFORMATION, column, lost)
            if meaning_of(last) >= FIRST_TELLING and not last & (PLACE | NUMBER):
                note(out, F.LOST_WORD, 2 * (meaning_of(last) - FIRST_TELLING) + side, 1.0)
        if kind:
            note_most(out, F.HAS_KIND, 2 * kind + side, 1.0)
            note_most(out, F.LOST_KIND, 2 * kind + side, 1.0 * (gaps > 0 and not other_kinds >> kind & 1))
            body, part = (body, kind) if kind >= FIRST_PART else (begin if kind >= FIRST_BODY else body, part)
            depth += kind >= FIRST_BODY
        if field == FORM:
            continue
        length, information, lost_in_all = length + gaps + found, information + kept + lost, lost_in_all + lost
        note(out, F.LOST_CHARACTERS, side, gaps * plain * (0.15 if is_letter(token) else 0.5))
        if field == BRAND:
            brand, brand_found = brand + gaps + found, brand_found + found
        elif field == BRANCH:
            branch, branch_found = branch + 1, branch_found + found
        if gaps + typos and changed < _MOST_CHANGED:
            marks[CHANGED, changed] = begin
            changed += 1
        if gaps and plain and not last & NUMBER:
            unit = word_unit(name, begin, end)
            seen = count_of(statistics, counted.SEEN, unit, 0)
            if seen:
                note_most(out, F.WORD_SEEN, side, math.log(seen) / 4)
                note_most(
                    out, F.WORD_REPLACED, side, math.sqrt(count_of(statistics, counted.REPLACED, unit, 0) / (seen + 3))
                )
                note_most(
                    out, F.WORD_DROPPED, side, math.sqrt(count_of(statistics, counted.DROPPED, unit, 0) / (seen + 3))
                )

    marks[CHANGED, changed] = -1
    note(out, F.LOST_TRAILING, side, pending)
    note(out, F.LOST_SHARE, side, 2 * lost_in_all / (information + 0.1))
    note(out, F.LENGTH, side, math.log(length + 1) - 2)
    note(out, F.INFORMATION, side, math.log(information + 0.25) - 1)
    note(out, F.BRAND_FOUND, side, brand_found / max(brand, 1))
    note(out, F.HAS_BRANCH, side, 1.0 * (branch > 0))
    note(out, F.BRANCH_LOST, side, 1.0 * (branch > 0 and not branch_found))
    note(out, F.IS_LATIN, side, 1.0 * (name[0] & LATIN > 0))
    note(out, F.IS_ENGLISH, side, 1.0 * (name[0] & ENGLISH > 0))
    if side != NAME and length <= 5:
        note(out, F.SHORTNESS, max(length - 2, 0), 1.0)
    return body, part, depth
