"""Measures the words that stand in the place of others: another number, place or word."""

from alphaembed.embedding import statistics as counted
from alphaembed.embedding.statistics import Statistics, count_at, count_of, expect, word_unit
from alphaembed.names.places import INSIDE, UNPLACED, nearest_relation
from alphaembed.names.tokens import GENERIC, NUMBER, PLACE, meaning_of, word_end
from alphaembed.scoring.edits import GAP, NO_REASON, NOWHERE, Side, explain_together, is_matched
from alphaembed.scoring.familiarity import request_count
from alphaembed.scoring.features import NAME, QUERY, keep_max
from alphaembed.scoring.features import Feature as F
from alphaembed.scoring.words import END_OF_WORDS, role_of
from graphs.kernels import Floats, Ints, inline
from graphs.kernels.lanes import dot


@inline
def measure_substitutions(
    places: Ints, statistics: Statistics, query: Side, name: Side, changed_words: Ints, requests: Ints, features: Floats
) -> None:
    """Compare each changed word of the query with each of the name. `measure_words` lists them."""
    for i in changed_words[QUERY]:
        if i == END_OF_WORDS:
            break
        typed_end, matched_before = word_end(query.tokens, i), _last_match_before(query.edits, i)
        anchor = NOWHERE if matched_before == NOWHERE else query.partners[matched_before]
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
                explain_together(query, name, i, j, reason)


@inline
def _last_match_before(edits: Ints, at: int) -> int:
    for before in range(at - 1, -1, -1):
        if is_matched(edits[before]):
            return before
    return NOWHERE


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
