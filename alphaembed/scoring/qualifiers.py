"""Finds a qualifier: text that sets one of two names apart, however alike the ranker thinks them. X（越南） is not X.

The ranker prices the differences that it was fitted on: typos, words left out, other places and branches. It has never
seen a bracket after the legal form, a brand before a whole name, or GmbH for Ltd, so those are not left to it.

The rules are in `qualifier_rules`. They need the pair aligned again, which takes time, so a prefilter here first
passes over the many pairs that plainly have no qualifier.
"""

from typing import NamedTuple

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.names.kinds import FORMAL
from alphaembed.names.tokens import KNOWN, LATIN, PLACE, Names, code_of, kinds_in, span_of
from alphaembed.scoring.edits import NOWHERE
from alphaembed.scoring.features import NAME, QUERY, SIZE, Feature
from alphaembed.scoring.pairs import compare_tokens
from alphaembed.scoring.qualifier_rules import (
    Compared,
    after_legal_form,
    ends_as_an_organisation,
    find_qualifier,
    find_verbatim,
    is_translation,
    stretch_end,
)
from alphaembed.scoring.ranking import REASONS, Details
from graphs.kernels import Ints, inline, kernel

# A character with one of these reasons has neither an equal nor a likely typo in the other name.
_UNMATCHED_REASONS = [
    Feature.ADDED,
    Feature.LEFT_OUT,
    Feature.OTHER_WORD,
    Feature.OTHER_PLACE,
    Feature.OTHER_NUMBER,
    Feature.OTHER_KIND,
    Feature.OTHER_CHARACTER,
]
_IS_UNMATCHED = np.isin(np.arange(SIZE), _UNMATCHED_REASONS)


class Qualifier(NamedTuple):
    # QUERY or NAME: which of the two has it.
    side: int
    # Its span among that side's tokens.
    begin: int
    end: int


_SIDE, _BEGIN, _END = range(len(Qualifier._fields))


def qualifiers(model: Model, queries: Names, names: Names, entries: Ints) -> dict[int, Qualifier]:
    """The qualifier, by row, of each query that has one against its entry of `names`. An entry of -1 is passed over."""
    is_suspect = np.zeros(len(entries), bool)
    _flag_suspects(queries, names, entries, is_suspect)
    rows = is_suspect.nonzero()[0]
    if not len(rows):
        return {}
    queries, names = queries.take(rows), names.take(entries[rows])
    details = Details.for_tracing(queries, names)
    compare_tokens(model, queries, names, details)
    query_unmatched, name_unmatched = (
        _IS_UNMATCHED[details.query_trace[REASONS]],
        _IS_UNMATCHED[details.name_trace[REASONS]],
    )
    found = np.zeros((len(rows), len(Qualifier._fields)), np.int64)
    _find_qualifiers(queries, names, query_unmatched, name_unmatched, found)
    has_one = found[:, _END] > 0
    return dict(zip(rows[has_one].tolist(), map(Qualifier._make, found[has_one].tolist()), strict=True))


@kernel
def _find_qualifiers(queries: Names, names: Names, query_unmatched: Ints, name_unmatched: Ints, found: Ints) -> None:
    """Fill `found` (pairs, 3) with each pair's first `Qualifier`, if it has one. The flags are by token."""
    for row in range(len(found)):
        query_span, name_span = span_of(queries, row), span_of(names, row)
        query = Compared(queries.tokens[query_span], query_unmatched[query_span])
        name = Compared(names.tokens[name_span], name_unmatched[name_span])
        for side in (QUERY, NAME):
            own, other = (name, query) if side == NAME else (query, name)
            begin, end = find_qualifier(own, other, side)
            if end:
                found[row, _SIDE], found[row, _BEGIN], found[row, _END] = side, begin, end
                break


@kernel
def _flag_suspects(queries: Names, names: Names, entries: Ints, is_suspect: Ints) -> None:
    for row in range(len(is_suspect)):
        query, name = queries.tokens[span_of(queries, row)], names.tokens[span_of(names, entries[row])]
        if len(query) and len(name):
            for own, other in ((query, name), (name, query)):
                is_suspect[row] |= _may_enclose(own, other) or _has_a_stretch_of_its_own(own, other)


@inline
def _may_enclose(own: Ints, other: Ints) -> bool:
    """Whether the other name, even with a typo, could lie inside this one.

    华宏电器仪表厂食堂 may enclose 华宏电器仪表厂. It cannot enclose 华宏, which is only a brand.
    """
    if len(own) <= len(other) or not ends_as_an_organisation(other) or is_translation(own, other):
        return False
    end_alike = code_of(own[-1]) == code_of(other[-1])
    # One more character is allowed for, in case the other name has one too many.
    most_extra = min(len(own) - len(other) + 1, len(own) - 1)
    for extra in range(1, most_extra + 1):
        if end_alike and code_of(own[extra]) == code_of(other[0]):
            return True
        if not end_alike and code_of(own[-1 - extra]) == code_of(other[-1]):
            return True
    return find_verbatim(own, other) != NOWHERE


@inline
def _has_a_stretch_of_its_own(own: Ints, other: Ints) -> bool:
    """Whether the name is in several stretches, and one of them is not plainly in the other name.

    华宏（越南）有限公司 has one against 华宏有限公司, but not against 越南华宏有限公司.
    """
    tail = after_legal_form(own)
    if is_translation(own, other):
        # Of a translation, only what follows the legal form is judged.
        return tail < len(own)
    begin = 0
    while begin < len(own):
        end = stretch_end(own, begin)
        if begin < tail < end:
            end = tail
        stretch = own[begin:end]
        # The first stretch of a Chinese name, and that with its legal form, are often shortened or mistyped.
        must_be_verbatim = own[0] & LATIN != 0 or begin >= tail or (begin > 0 and not kinds_in(stretch) & FORMAL)
        if must_be_verbatim:
            if len(stretch) < len(own) and find_verbatim(other, stretch) == NOWHERE:
                return True
        elif end < len(own) and _shares_under_half(stretch, other):
            return True
        begin = end
    return False


@inline
def _shares_under_half(stretch: Ints, other: Ints) -> bool:
    """Whether the other name has under half of the stretch's characters, leaving its common words aside."""
    distinctive = shared = 0
    for token in stretch:
        if token & KNOWN and not token & PLACE:
            continue
        distinctive += 1
        for theirs in other:
            if code_of(theirs) == code_of(token):
                shared += 1
                break
    return 2 * shared < distinctive
