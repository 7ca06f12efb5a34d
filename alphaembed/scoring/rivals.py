"""Measures where the two sides say different things: another place, number, kind of body or word."""

from alphaembed.embedding import statistics as counted
from alphaembed.embedding.statistics import Statistics, count_at, count_of, expect, word_unit
from alphaembed.names.kinds import FAMILIES
from alphaembed.names.places import CONTAINS, INSIDE, SAME_PLACE, UNPLACED, nearest_relation
from alphaembed.names.tokens import (
    COUNTRY,
    GENERIC,
    NUMBER,
    OPTIONAL,
    PLACE,
    WORD_START,
    kind_of,
    meaning_of,
    word_end,
)
from alphaembed.scoring.alignment import CHANGED, GAP, MARK, PARTNER, REASON, SAME, TYPO
from alphaembed.scoring.familiarity import request
from alphaembed.scoring.features import Feature as F
from alphaembed.scoring.features import note, note_most
from alphaembed.scoring.words import role_of
from graphs.kernels import Floats, Ints, inline
from graphs.kernels.lanes import dot


@inline
def _blame(query: Ints, name: Ints, asked: Ints, named: Ints, i: int, j: int, reason: int) -> None:
    """Give two words one reason, so that they are explained together."""
    for at in range(i, word_end(query, i)):
        asked[REASON, at], asked[PARTNER, at] = reason, j
    for at in range(j, word_end(name, j)):
        named[REASON, at], named[PARTNER, at] = reason, i


@inline
def measure_places(places: Ints, name: Ints, marks: Ints, other: Ints, side: int, out: Floats) -> None:
    """How each place that only this side has lies to the other side's places."""
    for begin in range(len(name)):
        token = name[begin]
        if token & (PLACE | WORD_START) != PLACE | WORD_START:
            continue
        end, lost = word_end(name, begin), False
        for i in range(begin, end):
            lost |= marks[MARK, i] >= TYPO and not name[i] & OPTIONAL
        if not lost:
            # 长安县 is a place, whatever brand is called 长安.
            as_word = not other[marks[PARTNER, begin]] & PLACE
            note(out, F.PLACE_AS_WORD, side, as_word * (1.0 if marks[MARK, end - 1] == GAP else 0.25))
            continue
        code, nearest = places[meaning_of(token), 0], UNPLACED
        level = (
            2
            if code % 100
            else 1
            if code % 10_000
            else 0
            if code
            else 5
            if token & COUNTRY
            else 3 + (token & GENERIC > 0)
        )
        for word in other:
            if word & (PLACE | WORD_START) == PLACE | WORD_START:
                nearest = min(nearest, nearest_relation(places, meaning_of(token), meaning_of(word)))
        for i in range(len(name)):
            if name[i] & (PLACE | WORD_START) == PLACE | WORD_START and marks[MARK, i] < TYPO:
                implied = nearest_relation(places, meaning_of(token), meaning_of(name[i])) <= CONTAINS
                note_most(out, F.LOST_PLACE_IMPLIED, side, 1.0 * implied)
        note(out, F.LOST_PLACE, 2 * level + side, 1.0)
        note_most(out, F.LOST_PLACE_LIES, 2 * nearest + side, 1.0)


@inline
def _anchor(marks: Ints, at: int) -> int:
    """The last character before this one that both sides have, or -1."""
    at -= 1
    while at >= 0 and marks[MARK, at] >= TYPO:
        at -= 1
    return at


@inline
def measure_rivals(
    places: Ints, statistics: Statistics, query: Ints, name: Ints, asked: Ints, named: Ints, requests: Ints, out: Floats
) -> None:
    """Compares each changed word of the query with each of the name. It overwrites their partners, so it comes last."""
    for i in range(len(query)):
        # 吉林省 and 吉林市 differ only in what people may leave out.
        if (
            query[i] & (PLACE | WORD_START) == PLACE | WORD_START
            and asked[MARK, i] == SAME == asked[MARK, min(i + 1, len(query) - 1)]
        ):
            listed = name[asked[PARTNER, i]]
            if listed & PLACE and meaning_of(listed) != meaning_of(query[i]):
                relation = nearest_relation(places, meaning_of(query[i]), meaning_of(listed))
                note_most(out, F.OTHER_PLACE, relation, 1.0 * (SAME_PLACE < relation < UNPLACED))
    for typed in asked[CHANGED]:
        if typed < 0:
            break
        typed_end, before = word_end(query, typed), _anchor(asked, typed)
        anchor = asked[PARTNER, before] if before >= 0 else -1
        for listed in named[CHANGED]:
            if listed < 0:
                break
            listed_end = word_end(name, listed)
            left, right = query[typed_end - 1], name[listed_end - 1]
            facing = listed <= max(asked[PARTNER, typed], 0) < listed_end and asked[MARK, typed] != GAP
            facing |= _anchor(named, listed) == anchor
            if left & right & NUMBER:
                note_most(out, F.OTHER_NUMBER, 0, 1.0)
                _blame(query, name, asked, named, typed, listed, F.OTHER_NUMBER.value)
            elif left & right & PLACE:
                relation = nearest_relation(places, meaning_of(left), meaning_of(right))
                if INSIDE < relation < UNPLACED or (relation == UNPLACED and facing):
                    note_most(out, F.OTHER_PLACE, relation, 1.0)
                    if not (left | right) & GENERIC:
                        _blame(query, name, asked, named, typed, listed, F.OTHER_PLACE.value)
            elif facing and not (left | right) & PLACE:
                first, second = word_unit(query, typed, typed_end), word_unit(name, listed, listed_end)
                pair = counted.EXCHANGED, min(first, second), max(first, second)
                request(statistics, requests, F.WORDS_EXCHANGED, 0, pair)
                typed_key = expect(statistics, counted.VECTOR_ROW, first, 0)
                listed_row = count_of(statistics, counted.VECTOR_ROW, second, 0)
                note_most(out, F.WORDS_NEAR, 0, dot(statistics.vectors, count_at(statistics, typed_key), listed_row))
                typed_gap = asked[MARK, typed] == GAP or asked[MARK, typed_end - 1] == GAP
                if typed_gap and (named[MARK, listed] == GAP or named[MARK, listed_end - 1] == GAP):
                    note_most(out, F.OTHER_WORD, role_of(right), 1.0)
                    if asked[REASON, typed] == F.ADDED.value and named[REASON, listed] == F.LEFT_OUT.value:
                        _blame(query, name, asked, named, typed, listed, F.OTHER_WORD.value)


@inline
def measure_kinds(
    query: Ints,
    name: Ints,
    asked: Ints,
    named: Ints,
    typed: tuple[int, int, int],
    listed: tuple[int, int, int],
    out: Floats,
) -> None:
    """`typed` and `listed` are from `measure_words`."""
    note(out, F.DEEPER, int(listed[2] > typed[2]), 1.0 * min(abs(listed[2] - typed[2]), 2))
    note(out, F.OTHER_PART, 0, 1.0 * (typed[1] > 0 and listed[1] > 0 and typed[1] != listed[1]))
    if min(typed[0], listed[0]) >= 0:
        left, right = kind_of(query[word_end(query, typed[0]) - 1]), kind_of(name[word_end(name, listed[0]) - 1])
        if left == right or left == FAMILIES[right] or right == FAMILIES[left]:
            note(out, F.SAME_KIND, int(left != right), 1.0)
        else:
            note(out, F.OTHER_KIND, int(FAMILIES[left] != FAMILIES[right]), 1.0)
            if asked[REASON, typed[0]] and named[REASON, listed[0]]:
                _blame(query, name, asked, named, typed[0], listed[0], F.OTHER_KIND.value)
