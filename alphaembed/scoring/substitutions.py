"""Measures where the two sides say different things: another place, number, kind of body or word.

Two such words are given one reason and made each other's partners, so that they are explained together. That
overwrites the alignment's partners, so these features are measured last.
"""

from typing import NamedTuple

from alphaembed.embedding import statistics as counted
from alphaembed.embedding.statistics import Statistics, count_at, count_of, expect, word_unit
from alphaembed.names.kinds import FAMILIES, FIRST_BODY, FIRST_PART
from alphaembed.names.places import INSIDE, UNPLACED, nearest_relation
from alphaembed.names.tokens import GENERIC, NUMBER, PLACE, WORD_START, kind_of, meaning_of, word_end
from alphaembed.scoring.edits import GAP, NO_REASON, Side, is_matched, word_begin
from alphaembed.scoring.familiarity import request_count
from alphaembed.scoring.features import NAME, QUERY, Contrast, Kinship, add, keep_max
from alphaembed.scoring.features import Feature as F
from alphaembed.scoring.words import END_OF_WORDS, role_of
from graphs.kernels import Floats, Ints, inline
from graphs.kernels.lanes import dot

_NOWHERE = -1
_MOST_LEVELS_DEEPER = 2


class _Hierarchy(NamedTuple):
    """The bodies and parts that a name runs through: 北京大学第三医院北院区 has two bodies and then a part."""

    # The position of the last character of the last body, or _NOWHERE.
    body_at: int
    # The kind of the last part, or 0.
    part_kind: int
    depth: int


@inline
def measure_substitutions(
    places: Ints, statistics: Statistics, query: Side, name: Side, changed_words: Ints, requests: Ints, features: Floats
) -> None:
    """Compare each changed word of the query with each of the name. `measure_words` lists them."""
    for i in changed_words[QUERY]:
        if i == END_OF_WORDS:
            break
        typed_end, matched_before = word_end(query.tokens, i), _last_match_before(query.edits, i)
        anchor = _NOWHERE if matched_before == _NOWHERE else query.partners[matched_before]
        for j in changed_words[NAME]:
            if j == END_OF_WORDS:
                break
            listed_end = word_end(name.tokens, j)
            typed, listed = query.tokens[typed_end - 1], name.tokens[listed_end - 1]
            # Two words face each other if they are partly paired, or follow the same matched character.
            are_partly_paired = query.edits[i] != GAP and j <= query.partners[i] < listed_end
            are_facing = are_partly_paired or _last_match_before(name.edits, j) == anchor
            reason = NO_REASON
            if typed & listed & NUMBER:
                keep_max(features, F.OTHER_NUMBER, 1.0)
                reason = F.OTHER_NUMBER.value
            elif typed & listed & PLACE:
                relation = nearest_relation(places, meaning_of(typed), meaning_of(listed))
                if _is_another_place(relation, are_facing):
                    keep_max(features, F.OTHER_PLACE + relation, 1.0)
                    # A guessed place is too unsure to be called one in an explanation.
                    if not (typed | listed) & GENERIC:
                        reason = F.OTHER_PLACE.value
            elif are_facing and not (typed | listed) & PLACE:
                typed_unit, listed_unit = word_unit(query.tokens, i, typed_end), word_unit(name.tokens, j, listed_end)
                _measure_word_likeness(statistics, typed_unit, listed_unit, requests, features)
                if _loses_an_end(query.edits, i, typed_end) and _loses_an_end(name.edits, j, listed_end):
                    keep_max(features, F.OTHER_WORD + role_of(listed), 1.0)
                    if query.reasons[i] == F.ADDED.value and name.reasons[j] == F.LEFT_OUT.value:
                        reason = F.OTHER_WORD.value
            if reason != NO_REASON:
                _explain_together(query, name, i, j, reason)


@inline
def measure_kinds(query: Side, name: Side, features: Floats) -> None:
    """Compare the kinds of body and of part in which the two sides end."""
    typed, listed = _hierarchy_of(query.tokens), _hierarchy_of(name.tokens)
    deeper_side = NAME if listed.depth > typed.depth else QUERY
    add(features, F.DEEPER + deeper_side, float(min(abs(listed.depth - typed.depth), _MOST_LEVELS_DEEPER)))
    add(features, F.OTHER_PART, typed.part_kind > 0 and listed.part_kind > 0 and typed.part_kind != listed.part_kind)
    if typed.body_at == _NOWHERE or listed.body_at == _NOWHERE:
        return
    typed_kind, listed_kind = kind_of(query.tokens[typed.body_at]), kind_of(name.tokens[listed.body_at])
    typed_family, listed_family = FAMILIES[typed_kind], FAMILIES[listed_kind]
    if typed_kind == listed_kind:
        add(features, F.SAME_KIND + Kinship.SAME, 1.0)
    elif typed_kind == listed_family or listed_kind == typed_family:
        add(features, F.SAME_KIND + Kinship.FAMILY, 1.0)
    else:
        add(features, F.OTHER_KIND + (Contrast.SIBLING if typed_family == listed_family else Contrast.STRANGER), 1.0)
        i, j = word_begin(query.tokens, typed.body_at), word_begin(name.tokens, listed.body_at)
        if query.reasons[i] != NO_REASON and name.reasons[j] != NO_REASON:
            _explain_together(query, name, i, j, F.OTHER_KIND.value)


@inline
def _last_match_before(edits: Ints, at: int) -> int:
    for before in range(at - 1, -1, -1):
        if is_matched(edits[before]):
            return before
    return _NOWHERE


@inline
def _is_another_place(relation: int, are_facing: bool) -> bool:
    """杭州 is another place than 宁波, but not than 浙江. Places off the map differ only if they face each other."""
    return are_facing if relation == UNPLACED else relation > INSIDE


@inline
def _loses_an_end(edits: Ints, begin: int, end: int) -> bool:
    return bool(edits[begin] == GAP or edits[end - 1] == GAP)


@inline
def _measure_word_likeness(
    statistics: Statistics, typed_unit: int, listed_unit: int, requests: Ints, features: Floats
) -> None:
    lower, higher = min(typed_unit, listed_unit), max(typed_unit, listed_unit)
    request_count(statistics, requests, F.WORDS_EXCHANGED.value, counted.EXCHANGED, lower, higher)
    # Prefetching one row while the other is read overlaps the two cache misses.
    typed_key = expect(statistics, counted.VECTOR_ROW, typed_unit, 0)
    listed_row = count_of(statistics, counted.VECTOR_ROW, listed_unit, 0)
    keep_max(features, F.WORDS_NEAR, dot(statistics.vectors, count_at(statistics, typed_key), listed_row))


@inline
def _hierarchy_of(tokens: Ints) -> _Hierarchy:
    body_at, part_kind, depth = _NOWHERE, 0, 0
    for at in range(len(tokens)):
        kind = kind_of(tokens[at])
        # A word's kind is that of its last character.
        if kind >= FIRST_BODY and (at + 1 == len(tokens) or tokens[at + 1] & WORD_START):
            depth += 1
            if kind >= FIRST_PART:
                part_kind = kind
            else:
                body_at = at
    return _Hierarchy(body_at, part_kind, depth)


@inline
def _explain_together(query: Side, name: Side, i: int, j: int, reason: int) -> None:
    """Give the words that begin at `i` and `j` one reason, and make them each other's partners."""
    for at in range(i, word_end(query.tokens, i)):
        query.reasons[at], query.partners[at] = reason, j
    for at in range(j, word_end(name.tokens, j)):
        name.reasons[at], name.partners[at] = reason, i
