"""Measures what both sides have: in what wording, and whether it is in one piece and in order."""

from alphaembed.names.tokens import BRAND, FORM, FULL_FIELD, OPTIONAL, PLACE, WORD_START, field_of, is_letter
from alphaembed.scoring.edits import (
    GAP,
    INITIAL,
    LOOSE_PINYIN,
    MOVED,
    NOWHERE,
    PINYIN,
    SAME,
    SAME_NUMBER,
    SWAPPED,
    SYNONYM,
    Side,
    is_matched,
)
from alphaembed.scoring.features import FIELDS, InitialOf, Jump, Reading, Start, Subject, add, information_of
from alphaembed.scoring.features import Feature as F
from alphaembed.scoring.words import role_of
from graphs.kernels import Floats, Ints, inline

_FIELD_COUNT = len(FIELDS)
_ONLY_COLUMN = 0
# A letter says less than a Chinese character does, so it counts for less in a length.
_REWORDED_CHARACTER_WEIGHT, _REWORDED_LETTER_WEIGHT = 0.5, 0.25
_CHARACTER_LENGTH, _LETTER_LENGTH = 1.0, 0.3
_LENGTH_SCALE = 4


@inline
def measure_rewordings(query: Side, name: Side, features: Floats) -> None:
    """Measure the characters that the query has in another wording or position, and give them their reasons."""
    brand_length = brand_spelled = 0
    has_rewording = False
    for j in range(len(name.tokens)):
        listed, edit = name.tokens[j], name.edits[j]
        if field_of(listed) == BRAND:
            brand_length += 1
            if edit == PINYIN:
                brand_spelled += 1
        if _is_reworded(edit):
            feature, label = _feature_for(edit, query.tokens[name.partners[j]], listed)
            name.reasons[j], has_rewording = feature, True
            add(features, feature + label, _REWORDED_LETTER_WEIGHT if is_letter(listed) else _REWORDED_CHARACTER_WEIGHT)
    add(features, F.BRAND_SPELLED, brand_spelled / max(brand_length, 1))
    if has_rewording:
        for i in range(len(query.tokens)):
            if _is_reworded(query.edits[i]):
                query.reasons[i] = name.reasons[query.partners[i]]


@inline
def measure_order(query: Side, name: Side, features: Floats) -> None:
    """Follow the query from left to right, and measure how its partners move through the name."""
    previous, run, longest_run = NOWHERE, 0.0, 0.0
    for i in range(len(query.tokens)):
        typed, j = query.tokens[i], query.partners[i]
        # The letters of a syllable share one partner, which counts once.
        if query.edits[i] == GAP or typed & OPTIONAL or j == previous:
            continue
        listed = name.tokens[j]
        if field_of(typed) == FORM and field_of(listed) == FORM:
            continue
        length = _LETTER_LENGTH if is_letter(listed) else _CHARACTER_LENGTH
        add(features, F.CROSSED + field_of(typed) * _FIELD_COUNT + field_of(listed), length / _LENGTH_SCALE)
        expected = _next_position(name, previous, j)
        if previous == NOWHERE:
            add(features, F.STARTS_AT + _start_at(listed, j), 1.0)
        elif j == expected:
            add(features, F.JOINED, length / _LENGTH_SCALE)
        else:
            run = 0.0
            add(features, F.JUMPS + _jump(name.tokens, expected, j), 1.0)
            if not typed & WORD_START:
                add(features, F.WORD_BROKEN + role_of(typed), 1.0)
                add(features, F.BROKEN_FAMILIARITY, max(1 - information_of(typed), 0.0))
        previous, run = j, run + length
        longest_run = max(longest_run, run)
    add(features, F.LONGEST_RUN, longest_run / _LENGTH_SCALE)
    add(features, F.CUT_OFF, _is_cut_off(query, len(name.tokens)))


@inline
def _is_reworded(edit: int) -> bool:
    return edit != SAME and is_matched(edit)


@inline
def _feature_for(edit: int, typed: int, listed: int) -> tuple[int, int]:
    """The feature that counts a reworded character, and the label on its axis."""
    if edit == PINYIN:
        return F.PINYIN.value, Reading.EXACT.value
    if edit == LOOSE_PINYIN:
        return F.PINYIN.value, Reading.LOOSE.value
    if edit == INITIAL:
        return F.INITIALS.value, (InitialOf.BRAND if field_of(listed) == BRAND else InitialOf.OTHER).value
    if edit == SAME_NUMBER:
        return F.SAME_NUMBER.value, _ONLY_COLUMN
    if edit == SWAPPED:
        return F.SWAPPED.value, _ONLY_COLUMN
    if edit == SYNONYM and is_letter(typed):
        return F.TRANSLATION.value, role_of(listed).value
    subject = Subject.PLACE if listed & PLACE else Subject.OTHER
    return (F.MOVED if edit == MOVED else F.SYNONYM).value, subject.value


@inline
def _next_position(name: Side, previous: int, limit: int) -> int:
    """Where an unbroken run would go on. It may pass over optional characters and the rest of a synonym."""
    j = previous + 1
    while j < limit and (name.tokens[j] & OPTIONAL or name.edits[j] == SYNONYM):
        j += 1
    return j


@inline
def _start_at(listed: int, j: int) -> Start:
    if j == 0:
        return Start.START
    if not listed & WORD_START:
        return Start.INSIDE
    return Start.BRAND if field_of(listed) == BRAND else Start.WORD


@inline
def _jump(name: Ints, expected: int, landing: int) -> Jump:
    if not name[landing] & WORD_START:
        return Jump.TO_INSIDE
    leaves_a_word = expected < len(name) and not name[expected] & WORD_START
    return Jump.FROM_INSIDE if leaves_a_word else Jump.BETWEEN_WORDS


@inline
def _is_cut_off(query: Side, name_length: int) -> bool:
    """Whether the query fills a fixed-width field, and stops while the name goes on."""
    last = len(query.tokens) - 1
    stops_early = query.edits[last] == SAME and query.partners[last] < name_length - 1
    return bool(query.tokens[0] & FULL_FIELD != 0 and stops_early)
