"""The rules that say which text is a qualifier. Each looks at one name of a pair, `own`, against the `other`.

A rule returns the span of the qualifier among the tokens of `own`, or _NO_SPAN. `side` says whether `own` is the QUERY
or the listed NAME. The rules are stricter with a query, because people leave out much of a name but add little to it.

A stretch is the text from one break, such as a space or a bracket, to the next. A character is distinctive if it could
tell two organisations apart, which a common word or a legal form cannot.
"""

from typing import NamedTuple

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
    code_of,
    field_of,
    is_letter,
    kind_of,
    kinds_in,
    meaning_of,
)
from alphaembed.scoring.edits import NOWHERE
from alphaembed.scoring.features import NAME, QUERY
from graphs.kernels import Ints, inline

_NO_SPAN = (0, 0)
_CAMPUS, _SECTION = NUMBERS["campus"], NUMBERS["section"]
# As a bit set, the kinds from institutes up to the parts of a body.
_PUBLIC_BODIES = sum(1 << kind for kind in range(NUMBERS["institute"], FIRST_PART))
_ENDINGS_OF_PARTS = tuple(map(ord, "区院"))
_OUTSIDE_THE_MAINLAND = tuple((ord(first), ord(second)) for first, second in ("香港", "澳门", "台湾"))
# A Latin word of up to this many letters, such as UK, has no room for a typo.
_SHORT_WORD = 3
# Where both names go on after their legal form, a tail with this many distinctive characters may have one typo.
_LONG_TAIL = 4


class Compared(NamedTuple):
    """One name of an aligned pair."""

    tokens: Ints
    # For each token, whether the other name has neither its equal nor a likely typo of it.
    unmatched: Ints


@inline
def find_qualifier(own: Compared, other: Compared, side: int) -> tuple[int, int]:
    """The span from the first rule that finds one."""
    if own.tokens[0] & other.tokens[0] & LATIN:
        return _extra_latin_word(own, other, side)
    span = _extra_tail(own, other.tokens, side)
    if span != _NO_SPAN or is_translation(own.tokens, other.tokens):
        return span
    span = _extra_inner_stretch(own, other.tokens, side)
    if span != _NO_SPAN:
        return span
    return _extra_words_around(own, other.tokens, side)


# ---- The shape of a name.


@inline
def is_translation(own: Ints, other: Ints) -> bool:
    """Whether just one of the two names is Latin."""
    return bool(own[0] & LATIN != other[0] & LATIN)


@inline
def stretch_end(name: Ints, begin: int) -> int:
    end = begin + 1
    while end < len(name) and not name[end] & AFTER_BREAK:
        end += 1
    return end


@inline
def after_legal_form(name: Ints) -> int:
    """Where the text after a company's legal form begins, or else the name's length."""
    for at in range(1, len(name)):
        if field_of(name[at]) == BRANCH and field_of(name[at - 1]) == FORM:
            return at
    return len(name)


@inline
def ends_as_an_organisation(name: Ints) -> bool:
    """华宏电器仪表厂 ends as an organisation or a branch does. 华宏电器 does not, and may be only a brand."""
    return kind_of(name[-1]) > 0 or field_of(name[-1]) == BRANCH


@inline
def find_verbatim(name: Ints, text: Ints) -> int:
    """Where the name has all of the text, character for character, or NOWHERE."""
    for begin in range(len(name) - len(text) + 1):
        size = 0
        while size < len(text) and code_of(name[begin + size]) == code_of(text[size]):
            size += 1
        if size == len(text):
            return begin
    return NOWHERE


@inline
def _count_distinctive(own: Compared, begin: int, end: int, counts_any_place: bool) -> tuple[int, int]:
    """How many characters of the span are distinctive, and how many of those the other name lacks."""
    distinctive = lacking = 0
    for at in range(begin, end):
        token = own.tokens[at]
        if token & PLACE:
            # A place that is off the map may be abroad, so it always counts.
            is_distinctive = counts_any_place or not (meaning_of(token) or token & COUNTRY)
        else:
            is_distinctive = not token & KNOWN and field_of(token) != FORM
        if is_distinctive and not token & OPTIONAL:
            distinctive += 1
            if own.unmatched[at]:
                lacking += 1
    return distinctive, lacking


# ---- Text at the end.


@inline
def _extra_tail(own: Compared, other: Ints, side: int) -> tuple[int, int]:
    """Text after the legal form, or else a last stretch, that the other name lacks.

    华宏有限公司（越南） has one against 华宏有限公司. 华宏有限公司北京分公司 has none against 华宏北京分公司.
    """
    name = own.tokens
    begin, end = _tail_begin(name, other), len(name)
    if begin == end or _ends_as_a_site(name, side) or _ends_in_an_english_legal_form(name):
        return _NO_SPAN
    counts_any_place = True
    distinctive, lacking = _count_distinctive(own, begin, end, counts_any_place)
    if not distinctive:
        differs = _is_an_unmatched_unit(own, begin)
    elif _is_a_branch_tail(name[begin:], other):
        # The ranker knows how people shorten and mistype branches, so most of this one must be lacking.
        differs = 2 * lacking > distinctive if side == QUERY else lacking == distinctive
    else:
        may_have_a_typo = distinctive >= _LONG_TAIL and after_legal_form(other) < len(other)
        differs = lacking > (1 if may_have_a_typo else 0)
    return (begin, end) if differs else _NO_SPAN


@inline
def _tail_begin(name: Ints, other: Ints) -> int:
    """After the legal form, or else at a last stretch such as that of 星巴克（万象城）; failing both, at the end."""
    after_form = after_legal_form(name)
    # Every word of a Latin name is a stretch, so its last one means nothing in particular.
    if after_form < len(name) or (name[0] | other[0]) & LATIN:
        return after_form
    for at in range(len(name) - 1, 0, -1):
        if name[at] & AFTER_BREAK:
            return len(name) if kinds_in(name[at:]) & FORMAL else at
    return len(name)


@inline
def _ends_as_a_site(name: Ints, side: int) -> bool:
    """实验中学（东校区） does, and the query 实验中学（初中部） does not.

    A campus is a site of its school, and the ranker has learnt when a list files it there. A section is often a body
    of its own, so it passes only in a listed name, where it may be the only record of the school.
    """
    return kind_of(name[-1]) == _CAMPUS or (side == NAME and kind_of(name[-1]) == _SECTION)


@inline
def _ends_in_an_english_legal_form(name: Ints) -> bool:
    """An English name often goes on after one legal form and closes with another, and that is no tail."""
    return name[0] & LATIN != 0 and field_of(name[-1]) == FORM


@inline
def _is_an_unmatched_unit(own: Compared, begin: int) -> bool:
    """Whether a tail of common words names a unit that the other name lacks, as in 华宏有限公司幼儿园."""
    last = own.tokens[-1]
    is_unit = (field_of(last) == BRANCH or kind_of(last) >= FIRST_BODY) and not last & OPTIONAL
    return bool(is_unit and own.unmatched[begin] and own.unmatched[-1])


@inline
def _is_a_branch_tail(tail: Ints, other: Ints) -> bool:
    """北京分公司 ends as a branch does. 北京 is taken for one only if the other name is a branch."""
    other_is_a_branch = field_of(other[-1]) == BRANCH and kind_of(other[-1]) > 0
    return kind_of(tail[-1]) >= FIRST_BODY or (other_is_a_branch and not kinds_in(tail) & LIMITED)


# ---- Text in the middle.


@inline
def _extra_inner_stretch(own: Compared, other: Ints, side: int) -> tuple[int, int]:
    """A stretch before the last one, of which the other name lacks half or more.

    华宏（越南）有限公司 has one against 华宏有限公司. A listed 华宏（深圳）有限公司 has none, as people leave out a
    mainland place.
    """
    name = own.tokens
    # A query with no legal form is a short form, which may lack any part of a listed name.
    if side == NAME and not kinds_in(other) & FORMAL:
        return _NO_SPAN
    begin, tail = 0 if side == QUERY else stretch_end(name, 0), after_legal_form(name)
    while begin < tail:
        end = stretch_end(name, begin)
        if end == len(name):
            break
        counts_any_place = side == QUERY and begin > 0
        distinctive, lacking = _count_distinctive(own, begin, end, counts_any_place)
        if begin == 0:
            # The first stretch is mostly the brand, so over half must be lacking. Letters may be its English form.
            differs = 2 * lacking > distinctive and not is_letter(name[0])
        else:
            differs = lacking > 0 and 2 * lacking >= distinctive
        if differs:
            return begin, end
        begin = end
    return _NO_SPAN


# ---- Text that runs into the other name, with no break.


@inline
def _extra_words_around(own: Compared, other: Ints, side: int) -> tuple[int, int]:
    """Words before or after all of the other name.

    华宏电器仪表厂食堂 has some against 华宏电器仪表厂. 上海华宏电器仪表厂 has none, as a place only says where
    the firm is.
    """
    name = own.tokens
    begin, end = _locate(own, other)
    if _has_extra_words_before(name, begin, other, side):
        return 0, begin
    if _has_extra_words_after(name, end, other, side):
        return end, len(name)
    return _NO_SPAN


@inline
def _locate(own: Compared, other: Ints) -> tuple[int, int]:
    """The span that the other name takes up in this one. An end of it that cannot be found is this name's own end."""
    name = own.tokens
    begin = find_verbatim(name, other)
    if begin != NOWHERE:
        return begin, begin + len(other)
    # There may be a typo in it, so take what lies between the unmatched ends.
    begin, end = 0, len(name)
    while begin < end - 1 and own.unmatched[begin]:
        begin += 1
    while end > begin + 1 and own.unmatched[end - 1]:
        end -= 1
    starts_alike, ends_alike = code_of(name[begin]) == code_of(other[0]), code_of(name[end - 1]) == code_of(other[-1])
    return begin if starts_alike else 0, end if ends_alike else len(name)


@inline
def _is_a_firm(name: Ints) -> bool:
    """华宏电器仪表厂 is a firm. 华宏医院 is not: schools, hospitals and offices go by names of many lengths."""
    return ends_as_an_organisation(name) and not kinds_in(name) & _PUBLIC_BODIES


@inline
def _is_a_whole_firm(other: Ints, side: int) -> bool:
    """A listed firm's name is whole. A query may be any part of a name, so it is whole only with a word like 有限."""
    other_is_listed = side == QUERY
    return _is_a_firm(other) and (other_is_listed or kinds_in(other) & LIMITED != 0)


@inline
def _has_extra_words_before(name: Ints, begin: int, other: Ints, side: int) -> bool:
    """香港 or a brand before a whole firm's name makes another company. A mainland place there does not."""
    if begin == 0 or not (_is_a_whole_firm(other, side) or _is_a_placed_firm(other)):
        return False
    if len(name) > 1 and (code_of(name[0]), code_of(name[1])) in _OUTSIDE_THE_MAINLAND:
        return True
    # A query that does not start with a place may just have left out the start of the listed name, unless a break
    # sets that start apart.
    if side == NAME and not other[0] & PLACE and not name[begin] & AFTER_BREAK:
        return False
    are_all_known_places = True
    for at in range(begin):
        are_all_known_places &= name[at] & (PLACE | GENERIC) == PLACE
    return not are_all_known_places


@inline
def _has_extra_words_after(name: Ints, end: int, other: Ints, side: int) -> bool:
    """食堂 after a whole name makes another organisation. More legal form, as in 华宏集团有限公司, does not."""
    has_words = False
    for at in range(end, len(name)):
        is_legal_form = 0 < kind_of(name[at]) < FIRST_BODY
        has_words |= not is_legal_form and not name[at] & OPTIONAL
    if not has_words:
        return False
    return _is_a_whole_firm(other, side) or _is_a_placed_firm(other) or _adds_an_unknown_part(name, other, side)


@inline
def _is_a_placed_firm(name: Ints) -> bool:
    """上海华宏电器仪表厂 runs from a place to a word like 厂, so it is whole. 华宏电器仪表厂 may not be."""
    ends_as_a_body = field_of(name[-1]) == FORM and kind_of(name[-1]) >= FIRST_BODY
    return name[0] & PLACE != 0 and ends_as_a_body and _is_a_firm(name)


@inline
def _adds_an_unknown_part(name: Ints, other: Ints, side: int) -> bool:
    """The queries 华宏医院食堂 and 华宏中学初中部 do. 华宏医院东区 does not: the ranker has learnt such parts."""
    kind = kind_of(name[-1])
    ends_as_a_known_part = kind not in (0, _SECTION) or code_of(name[-1]) in _ENDINGS_OF_PARTS
    return side == QUERY and kind_of(other[-1]) > 0 and not ends_as_a_known_part


# ---- Two Latin names.


@inline
def _extra_latin_word(own: Compared, other: Compared, side: int) -> tuple[int, int]:
    """A word that matters, and that the other name has in no form.

    Huahong UK Ltd has one against Huahong Ltd. Huahong Limited has none.
    """
    name, begin = own.tokens, 0
    while begin < len(name):
        end = stretch_end(name, begin)
        if _latin_word_matters(name, begin, end, other, side) and _latin_word_is_lacking(own, begin, end):
            if not _has_another_spelling(other.tokens, name[begin:end]):
                return begin, end
        begin = end
    return _NO_SPAN


@inline
def _latin_word_matters(name: Ints, begin: int, end: int, other: Compared, side: int) -> bool:
    """Any word of a query matters. In a listed name only a branch does, or a last word that is no trade."""
    first = name[begin]
    if field_of(first) == FORM:
        # A legal form may be added or left out, but not exchanged for another, as GmbH for Ltd.
        return side == QUERY and _has_an_unmatched_legal_form(other)
    is_last = begin > 0 and end == len(name)
    is_trade = first & KNOWN != 0 and not first & PLACE
    return side == QUERY or field_of(first) == BRANCH or (is_last and not is_trade)


@inline
def _has_an_unmatched_legal_form(name: Compared) -> bool:
    """An unmatched ending counts as one too, since the vocabulary lacks many foreign legal forms."""
    has_one = name.unmatched[-1] or name.unmatched[max(len(name.tokens) - 2, 0)]
    for at in range(len(name.tokens)):
        has_one |= name.unmatched[at] and field_of(name.tokens[at]) == FORM
    return bool(has_one)


@inline
def _latin_word_is_lacking(own: Compared, begin: int, end: int) -> bool:
    """One letter makes UK another word than US. A long word may have typos, so half of it must be unmatched."""
    lacking, first = 0, own.tokens[begin]
    for at in range(begin, end):
        if own.unmatched[at] and not own.tokens[at] & OPTIONAL:
            lacking += 1
    must_be_exact = end - begin <= _SHORT_WORD or not is_letter(first) or field_of(first) == FORM
    return lacking > 0 and (must_be_exact or 2 * lacking >= end - begin)


@inline
def _has_another_spelling(other: Ints, word: Ints) -> bool:
    """Whether a word of the other name abbreviates this one, or the reverse: Intl and International."""
    if not is_letter(word[0]):
        return False
    begin = 0
    while begin < len(other):
        end = stretch_end(other, begin)
        theirs = other[begin:end]
        short, long = (word, theirs) if len(word) < len(theirs) else (theirs, word)
        # An unknown word that is only one letter shorter is another word rather than an abbreviation.
        may_abbreviate = len(short) > 1 and (len(short) < len(long) - 1 or word[0] & KNOWN != 0)
        if may_abbreviate and _is_abbreviation(short, long):
            return True
        begin = end
    return False


@inline
def _is_abbreviation(short: Ints, long: Ints) -> bool:
    """Ltd abbreviates Limited, as it has the first letter and then some of the others in order. Llc does not."""
    found = 0
    for token in long:
        if found < len(short) and code_of(token) == code_of(short[found]):
            found += 1
    return found == len(short) and code_of(short[0]) == code_of(long[0])
