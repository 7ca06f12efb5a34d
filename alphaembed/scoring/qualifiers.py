"""Finds text that sets one of two names apart, however alike the ranker thinks them: X（越南） is not X.

The ranker prices the differences that it was fitted on: slips, words left out, other places and branches. It has never
seen a bracket after the legal form, a brand before a whole name, or GmbH for Ltd, so those are not left to it.
"""

from typing import NamedTuple

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.names.kinds import FIRST_BODY, FIRST_PART, FORMAL, LIMITED, NUMBERS
from alphaembed.names.tokens import (
    AFTER_BREAK,
    BRANCH,
    COUNTRY,
    FORM,
    GENERIC,
    KNOWN,
    LATIN,
    OPTIONAL,
    PLACE,
    Names,
    code_of,
    field_of,
    is_letter,
    kind_of,
    kinds_in,
    meaning_of,
)
from alphaembed.scoring.features import NAME, QUERY, SIZE, Feature
from alphaembed.scoring.ranking import Details
from alphaembed.scoring.searcher import compare_tokens
from graphs.kernels import Ints, inline, kernel

# The reasons that mark a character for which the other name has neither an equal nor a likely slip.
_UNMATCHED = [
    Feature.ADDED,
    Feature.LEFT_OUT,
    Feature.OTHER_WORD,
    Feature.OTHER_PLACE,
    Feature.OTHER_NUMBER,
    Feature.OTHER_KIND,
    Feature.OTHER_CHARACTER,
]
_IS_UNMATCHED = np.isin(np.arange(SIZE), _UNMATCHED)
# People who keep lists of schools file a campus or a section under its school, and the ranker has learnt when.
_PARTS_OF_A_SCHOOL = 1 << NUMBERS["campus"] | 1 << NUMBERS["section"]
_PUBLIC_BODIES = (1 << FIRST_PART) - (1 << NUMBERS["institute"])
_ENDS_OF_PARTS = tuple(map(ord, "校区部院"))
_OUTSIDE_THE_MAINLAND = tuple(ord(first) << 32 | ord(second) for first, second in ("香港", "澳门", "台湾"))
# A Latin word of up to this many letters, such as UK, has no room for a slip.
_SHORT_WORD = 3
# Where both names go on after their legal form for this many telling characters, one of those may be a slip.
_LONG_TAIL = 4


class Qualifier(NamedTuple):
    # QUERY or NAME: which of the two has it.
    side: int
    # Among that side's tokens.
    begin: int
    end: int


def qualifiers(model: Model, queries: Names, names: Names, entries: Ints) -> dict[int, Qualifier]:
    """By row, for the queries that differ so from their entry of `names`. An entry of -1 is passed over."""
    suspect = np.zeros(len(entries), bool)
    _flag_suspects(queries, names, entries, suspect)
    rows = suspect.nonzero()[0]
    if not len(rows):
        return {}
    queries, names = queries.take(rows), names.take(entries[rows])
    asked, named = (np.zeros((2, len(side.tokens)), np.int32) for side in (queries, names))
    compare_tokens(model, queries, names, Details(asked=asked, named=named))
    found = np.zeros((len(rows), len(Qualifier._fields)), np.int64)
    _find_qualifiers(queries, names, _IS_UNMATCHED[asked[1]], _IS_UNMATCHED[named[1]], found)
    having = found[:, -1] > 0
    return dict(zip(rows[having].tolist(), map(Qualifier._make, found[having].tolist()), strict=True))


@inline
def _stretch_end(name: Ints, begin: int) -> int:
    """A stretch runs from one break, such as a space or a bracket, to the next."""
    end = begin + 1
    while end < len(name) and not name[end] & AFTER_BREAK:
        end += 1
    return end


@inline
def _after_form(name: Ints) -> int:
    """Where the text after a company's legal form begins, or else the name's length."""
    for i in range(1, len(name)):
        if field_of(name[i]) == BRANCH and field_of(name[i - 1]) == FORM:
            return i
    return len(name)


@inline
def _is_closed(name: Ints) -> bool:
    """It ends as an organisation or a branch does, so it is more than a brand."""
    return kind_of(name[-1]) > 0 or field_of(name[-1]) == BRANCH


@inline
def _find_whole(name: Ints, other: Ints) -> int:
    """Where this name has all of the other, letter for letter; or -1."""
    for begin in range(len(name) - len(other) + 1):
        size = 0
        while size < len(other) and code_of(name[begin + size]) == code_of(other[size]):
            size += 1
        if size == len(other):
            return begin
    return -1


@inline
def _has_foreign_stretch(name: Ints, other: Ints) -> bool:
    """Whether the name is in several stretches, and one of them is not plainly in the other name."""
    tail, begin, is_foreign = _after_form(name), 0, False
    if (name[0] ^ other[0]) & LATIN:  # of a translation, only what follows the legal form is judged
        return tail < len(name)
    while begin < len(name):
        end = _stretch_end(name, begin)
        end = tail if begin < tail < end else end
        if name[0] & LATIN or (begin and not kinds_in(name[begin:end]) & FORMAL) or begin >= tail:
            is_foreign |= end - begin < len(name) and _find_whole(other, name[begin:end]) < 0
        elif end < len(name):
            is_foreign |= _shares_under_half(name[begin:end], other)
        begin = end
    return is_foreign


@inline
def _shares_under_half(stretch: Ints, other: Ints) -> bool:
    """Whether the other name has under half of the stretch's own characters, as opposed to its common words."""
    own = shared = 0
    for token in stretch:
        if not token & KNOWN or token & PLACE:
            is_shared = False
            for theirs in other:
                is_shared |= code_of(theirs) == code_of(token)
            own, shared = own + 1, shared + is_shared
    return 2 * shared < own


@inline
def _may_enclose(name: Ints, other: Ints) -> bool:
    """Whether the other name could start or end inside this one, which is longer, with one character to spare."""
    spare, inside = min(len(name) - len(other) + 1, len(name) - 1), False
    for i in range(1, spare + 1):
        inside |= code_of(name[i]) == code_of(other[0]) and code_of(name[-1]) == code_of(other[-1])
        inside |= code_of(name[-1 - i]) == code_of(other[-1]) and code_of(name[-1]) != code_of(other[-1])
    return inside


@kernel
def _flag_suspects(queries: Names, names: Names, entries: Ints, suspect: Ints) -> None:
    """Aligning a pair again takes time, and most pairs plainly have nothing of the kind."""
    for row in range(len(suspect)):
        query = queries.tokens[queries.starts[row] : queries.starts[row + 1]]
        name = names.tokens[names.starts[max(entries[row], 0)] : names.starts[entries[row] + 1]]
        if len(query) and len(name):
            for own, other in ((query, name), (name, query)):
                if len(own) > len(other) and _is_closed(other) and not (own[0] ^ other[0]) & LATIN:
                    suspect[row] |= _may_enclose(own, other) or _find_whole(own, other) >= 0
                suspect[row] |= _has_foreign_stretch(own, other)


@inline
def _is_abbreviation(short: Ints, long: Ints) -> bool:
    """As Ltd is of Limited."""
    found = 0
    for token in long:
        found += found < len(short) and code_of(token) == code_of(short[found])
    return found == len(short) and code_of(short[0]) == code_of(long[0])


@inline
def _has_other_wording(word: Ints, other: Ints) -> bool:
    """Whether a word of the other name abbreviates this one, or the reverse."""
    begin, found = 0, False
    while begin < len(other) and is_letter(word[0]):
        end = _stretch_end(other, begin)
        short, long = (word, other[begin:end]) if len(word) < end - begin else (other[begin:end], word)
        found |= (
            len(short) > 1 and _is_abbreviation(short, long) and (len(short) < len(long) - 1 or word[0] & KNOWN > 0)
        )
        begin = end
    return found


@inline
def _count(name: Ints, unmatched: Ints, begin: int, end: int, with_places: bool) -> tuple[int, int]:
    """How many characters here could tell two organisations apart, and how many of those the other name lacks."""
    telling = lacking = 0
    for i in range(begin, end):
        token = name[i]
        is_abroad = not (meaning_of(token) or token & COUNTRY)
        tells = (with_places or is_abroad) if token & PLACE else not token & KNOWN and field_of(token) != FORM
        if tells and not token & OPTIONAL:
            telling, lacking = telling + 1, lacking + unmatched[i]
    return telling, lacking


@inline
def _is_outside_the_mainland(name: Ints, at: int) -> bool:
    """香港 before a whole name makes another company. A mainland place there is mostly just where the company is."""
    return at < 2 <= len(name) and code_of(name[0]) << 32 | code_of(name[1]) in _OUTSIDE_THE_MAINLAND


@inline
def _is_branch(name: Ints) -> bool:
    return field_of(name[-1]) == BRANCH and kind_of(name[-1]) > 0


@inline
def _tail(name: Ints, unmatched: Ints, other: Ints, side: int) -> tuple[int, int]:
    """What follows the legal form, or else a last stretch: X有限公司幼儿园, 星巴克（万象城）."""
    begin, end = _after_form(name), len(name)
    if begin == end and not (name[0] | other[0]) & LATIN:
        for i in range(1, end):
            begin = i if name[i] & AFTER_BREAK else begin
        begin = end if kinds_in(name[begin:]) & FORMAL else begin
    # English names often go on after a legal form, and then close with another.
    if begin == end or 1 << kind_of(name[-1]) & _PARTS_OF_A_SCHOOL or (name[0] & LATIN and field_of(name[-1]) == FORM):
        return 0, 0
    telling, lacking = _count(name, unmatched, begin, end, True)
    if not telling:
        is_unit = (field_of(name[-1]) == BRANCH or kind_of(name[-1]) >= FIRST_BODY) and not name[-1] & OPTIONAL
        differs = is_unit and unmatched[begin] and unmatched[end - 1]
    elif kind_of(name[-1]) >= FIRST_BODY or (_is_branch(other) and not kinds_in(name[begin:]) & LIMITED):
        # The ranker knows branches, and how people shorten and mistype them.
        differs = 2 * lacking > telling if side == QUERY else lacking == telling
    else:
        differs = lacking > (telling >= _LONG_TAIL and _after_form(other) < len(other))
    return (begin, end) if differs else (0, 0)


@inline
def _inner_stretch(name: Ints, unmatched: Ints, other: Ints, side: int) -> tuple[int, int]:
    """X（越南）有限公司. A short form may lack any of a listed name, and a full one its （深圳）."""
    if side == NAME and not kinds_in(other) & FORMAL:
        return 0, 0
    begin, last = 0 if side == QUERY else _stretch_end(name, 0), _after_form(name)
    while begin < last:
        end = _stretch_end(name, begin)
        if end == len(name):
            break
        telling, lacking = _count(name, unmatched, begin, end, side == QUERY and begin > 0)
        if lacking and 2 * lacking >= telling + (begin == 0) and not (begin == 0 and is_letter(name[0])):
            return begin, end
        begin = end
    return 0, 0


@inline
def _around(name: Ints, unmatched: Ints, other: Ints, side: int) -> tuple[int, int]:
    """Words that run into all of the other name: 爱回收上海华信环保科技有限公司, 华宏电器仪表厂食堂."""
    begin = _find_whole(name, other)
    end = begin + len(other)
    if begin < 0:  # there may be a slip in it
        begin, end = 0, len(name)
        while begin < end - 1 and unmatched[begin]:
            begin += 1
        while end > begin + 1 and unmatched[end - 1]:
            end -= 1
        begin *= code_of(name[begin]) == code_of(other[0])
        end = end if code_of(name[end - 1]) == code_of(other[-1]) else len(name)
    has_place, ending = other[0] & PLACE > 0, kind_of(other[-1])
    # A query may be any part of a listed name, unless it is a whole firm's. Schools and hospitals go by many lengths.
    is_firm = _is_closed(other) and not kinds_in(other) & _PUBLIC_BODIES
    is_whole = is_firm and (side == QUERY or kinds_in(other) & LIMITED > 0)
    leading = trailing = 0
    for i in range(begin):
        leading += name[i] & (PLACE | GENERIC) != PLACE or _is_outside_the_mainland(name, i)
    if is_whole and (has_place or side == QUERY or _is_outside_the_mainland(name, 0)) and leading:
        return 0, begin
    for i in range(end, len(name)):
        trailing += not (name[i] & OPTIONAL or 0 < kind_of(name[i]) < FIRST_BODY)
    is_whole |= is_firm and has_place and field_of(other[-1]) == FORM and ending >= FIRST_BODY
    # The ranker has learnt the parts that public bodies have, as long as they end as such parts do.
    is_unknown_part = side == QUERY and ending > 0 and not kind_of(name[-1]) and code_of(name[-1]) not in _ENDS_OF_PARTS
    return (end, len(name)) if trailing and (is_whole or is_unknown_part) else (0, 0)


@inline
def _latin_word(name: Ints, unmatched: Ints, other: Ints, other_unmatched: Ints, side: int) -> tuple[int, int]:
    """Any word of the query that the name lacks, and a last word of the name that is no trade or legal form."""
    # A legal form may be left out, but not exchanged for another.
    other_form = other_unmatched[-1] or other_unmatched[max(len(other) - 2, 0)]
    for i in range(len(other)):
        other_form |= other_unmatched[i] and field_of(other[i]) == FORM
    begin = 0
    while begin < len(name):
        end, first = _stretch_end(name, begin), name[begin]
        lacking = 0
        for i in range(begin, end):
            lacking += unmatched[i] and not name[i] & OPTIONAL
        if field_of(first) == FORM:
            tells = other_form and side == QUERY
        else:
            is_last = begin > 0 and end == len(name) and (first & PLACE > 0 or not first & KNOWN)
            tells = side == QUERY or field_of(first) == BRANCH or is_last
        is_exact_word = end - begin <= _SHORT_WORD or not is_letter(first) or field_of(first) == FORM
        if tells and lacking and (is_exact_word or 2 * lacking >= end - begin):
            if not _has_other_wording(name[begin:end], other):
                return begin, end
        begin = end
    return 0, 0


@kernel
def _find_qualifiers(queries: Names, names: Names, asked: Ints, named: Ints, found: Ints) -> None:
    """`asked` and `named` flag the unmatched tokens of each side. A row of `found` is a `Qualifier`, or zeros."""
    for row in range(len(found)):
        typed, listed = (
            slice(queries.starts[row], queries.starts[row + 1]),
            slice(names.starts[row], names.starts[row + 1]),
        )
        name, unmatched, other, other_unmatched = (
            queries.tokens[typed],
            asked[typed],
            names.tokens[listed],
            named[listed],
        )
        is_translation = (name[0] ^ other[0]) & LATIN > 0
        for side in range(QUERY, NAME + 1):
            if name[0] & other[0] & LATIN:
                begin, end = _latin_word(name, unmatched, other, other_unmatched, side)
            else:
                begin, end = _tail(name, unmatched, other, side)
                if not (end or is_translation):
                    begin, end = _inner_stretch(name, unmatched, other, side)
                if not (end or is_translation):
                    begin, end = _around(name, unmatched, other, side)
            if end:
                found[row, 0], found[row, 1], found[row, 2] = side, begin, end
                break
            name, unmatched, other, other_unmatched = other, other_unmatched, name, unmatched
