"""A quick, order-blind estimate of how well a name fits a query, to choose the few that are scored in full."""

import json
from enum import IntEnum, auto
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.alphabet import BLURRED_SYLLABLE, MAX_SYLLABLE_LENGTH, Alphabet, row_of
from alphaembed.embedding.pinyin import echoes_of, find_syllables
from alphaembed.embedding.statistics import sound_of, surprise_of
from alphaembed.names.kinds import FORMAL, GROUP, STOCK
from alphaembed.names.lexicon import Lexicon
from alphaembed.names.synonyms import BEGIN, END, LIST, find_synonyms
from alphaembed.names.tokens import (
    BRANCH,
    BRAND,
    ENGLISH,
    FORM,
    KNOWN,
    LATIN,
    MAX_NAME_LENGTH,
    NUMBER,
    OPTIONAL,
    PLACE,
    WORD_START,
    code_of,
    field_of,
    is_letter,
    kind_of,
    meaning_of,
    word_end,
)
from graphs.kernels import Floats, Ints, bit_length, inline, popcount
from graphs.kernels.lanes import WIDTH, aligned_rows, prefetch_row

WEIGHTS_PATH = Path(__file__).with_name("prefilter.json")
SCRIPTS = ("chinese", "pinyin", "english")
_UNITS = 31
_KEYS = 1 << 14


class Clue(IntEnum):
    # What the name has and the query lacks, in nats: one for each field, in the fields' order.
    MORE_REGION = 0
    MORE_BRAND = auto()
    MORE_TRADE = auto()
    MORE_FORM = auto()
    MORE_BRANCH = auto()
    MORE_LETTERS = auto()
    MORE_WHEN_FORMAL = auto()
    # The query's units that the name has only by sound or by an initial, or lacks.
    BY_SOUND = auto()
    BY_INITIAL = auto()
    MISSED = auto()
    MISSED_UNITS = auto()
    FIRST_MISSED = auto()
    # How near in the graph's space a missed character is to the one in its place.
    NEARNESS = auto()
    IN_ORDER = auto()
    BRAND_LEADS = auto()
    SAME_LENGTH = auto()
    OTHER_FORM = auto()
    UNASKED_BRANCH = auto()
    LISTED = auto()
    # An English brand's letters echo the first character of the name's, and its others.
    ECHO_FIRST = auto()
    ECHO_MORE = auto()
    NO_ECHO = auto()
    OBSCURITY = auto()
    VOTES = auto()


@cache
def prefilter_weights() -> Floats:
    """A row for each of SCRIPTS. scripts/fit/ranker.py writes them."""
    weights, fitted = aligned_rows(len(SCRIPTS), WIDTH), json.loads(WEIGHTS_PATH.read_text("utf-8"))
    weights[:, : len(Clue)] = np.transpose([fitted.get(clue.name.lower(), [0] * len(SCRIPTS)) for clue in Clue])
    return weights


class Sketch(NamedTuple):
    """A query as units: characters, syllables, numbers and English words. A set of them is a bit set."""

    # The units that a name's token has, by its `_key`; then by its sound; then by its initial. Zeros between queries.
    covers: Ints
    # Where `covers` is not zero, after how many there are.
    written: Ints
    # The unit of each token; then the first token of each unit.
    units: Ints
    weights: Floats


_SOUNDS, _INITIALS = _KEYS, _KEYS + 1024


def new_sketch() -> Sketch:
    size = _INITIALS + 1024
    return Sketch(
        np.zeros(size, np.uint32),
        np.zeros(size + 1, np.int32),
        np.zeros((2, MAX_NAME_LENGTH), np.int64),
        np.zeros(_UNITS, np.float32),
    )


@inline
def script_of(query: Ints) -> int:
    return int(query[0] & LATIN > 0) + int(query[0] & ENGLISH > 0)


@inline
def _key(token: int, previous: int) -> int:
    if token & NUMBER:
        return meaning_of(token)
    return (code_of(token) + 32 * code_of(previous) * is_letter(token)) & _KEYS - 1


@inline
def _cover(sketch: Sketch, key: int, units: int) -> None:
    if units and not sketch.covers[key]:
        sketch.written[0] += 1
        sketch.written[sketch.written[0]] = key
    sketch.covers[key] |= units


@inline
def _units_in(sketch: Sketch, begin: int, end: int) -> int:
    units = 0
    for i in range(begin, end):
        units |= sketch.units[0, i]
    return units


@inline
def draw(
    alphabet: Alphabet, lexicon: Lexicon, query: Ints, syllables: Ints, synonyms: Ints, sketch: Sketch
) -> tuple[int, int, int]:
    """Sketch an annotated query in place of the last.

    Returns its units, its kinds, and the letters that an English brand echoes: at its start, and above them anywhere.
    """
    for i in range(sketch.written[0]):
        sketch.covers[sketch.written[i + 1]] = 0
    sketch.written[0] = count = kinds = end = echoes = 0
    find_syllables(alphabet.spellings, query, syllables)
    while end < len(query):
        begin, token = end, query[end]
        whole = token & NUMBER or (is_letter(token) and token & (KNOWN | PLACE))
        end = word_end(query, begin) if whole else begin + max(syllables[begin, 0], 1)
        kinds |= 1 << kind_of(token)
        unit = (field_of(token) != FORM and not token & OPTIONAL and count < _UNITS) << count
        for i in range(begin, end):
            sketch.units[0, i] = unit
            if query[0] & ENGLISH and unit and not whole:
                echoes |= echoes_of(query[i]) << 32 * (echoes > 0)
            _cover(sketch, _key(query[i], query[i - 1] * (i > 0)), unit)
        if unit:
            sketch.units[1, count] = token
            lone = is_letter(token) and not whole and not syllables[begin, 0]
            sketch.weights[count] = 1 if lone else 5 if is_letter(token) else 2 + 0.6 * surprise_of(token)
            count += 1
            if not is_letter(token):
                for sound in alphabet.traits[row_of(alphabet, token)]["blurred"]:
                    _cover(sketch, _SOUNDS + sound, unit * (sound > 0))
            elif lone or (token & WORD_START and query[0] & ENGLISH and not whole):
                for state in range(len(alphabet.initials)):
                    _cover(
                        sketch, _INITIALS + state, unit * (alphabet.initials[state] >> code_of(token) - ord("a") & 1)
                    )
    for begin in range(len(query)):
        for size in range(1, MAX_SYLLABLE_LENGTH + 1):
            if syllables[begin, size] and not query[begin] & KNOWN:
                # As xian does in Xi'an.
                splits = begin + size < len(query) and code_of(query[begin + size]) == ord("a")
                sound = alphabet.spellings[syllables[begin, size], BLURRED_SYLLABLE]
                _cover(
                    sketch,
                    _SOUNDS + sound,
                    _units_in(sketch, begin, begin + size) * (size >= syllables[begin, 0] or splits),
                )
    for row in range(find_synonyms(lexicon.trie, query, synonyms)):
        at, units = synonyms[row, LIST], _units_in(sketch, synonyms[row, BEGIN], synonyms[row, END])
        if is_letter(query[synonyms[row, BEGIN]]) or query[synonyms[row, BEGIN]] & PLACE or popcount(units) == 1:
            while lexicon.synonyms[at] or lexicon.synonyms[at + 1]:
                _cover(sketch, lexicon.synonyms[at] & _KEYS - 1, units * (lexicon.synonyms[at] > 0))
                at += 1
    return count, kinds, echoes


@inline
def prefilter(
    alphabet: Alphabet, sketch: Sketch, query: Ints, drawn: tuple[int, int, int], name: Ints, out: Floats
) -> tuple[int, int]:
    """Add the clues that the names themselves give to the zeroed `out`.

    Returns the two rows of `Alphabet.vectors` that give NEARNESS, which are slow to load, or two zeros.
    """
    covers, (units, kinds, echoes) = sketch.covers, drawn
    same = sounds = initials = listed = previous = in_order = last = suspect = in_place = 0
    leads, more = -1, 0.0
    for token in name:
        field = field_of(token)
        listed |= 1 << kind_of(token)
        if field == FORM or token & OPTIONAL:
            continue
        exact, sound = int(np.int64(covers[np.uint64(_key(token, previous))])), np.uint64(sound_of(token))
        spoken, initial = (
            int(np.int64(covers[np.uint64(_SOUNDS) + sound])),
            int(np.int64(covers[np.uint64(_INITIALS) + sound])),
        )
        if query[0] & LATIN:
            other = np.uint64(alphabet.traits[np.uint64(row_of(alphabet, token))]["blurred"][1])
            spoken = int(np.int64(covers[np.uint64(_SOUNDS) + (sound if spoken else other)]))
        same, sounds, initials, previous = same | exact, sounds | spoken, initials | initial, token
        found = exact or spoken or initial
        expected = last << 1 or 1
        in_order |= found & expected
        if field == BRAND:
            if echoes:
                echoed = alphabet.initials[sound] & echoes >> 32 * (leads >= 0) > 0
                out[Clue.NO_ECHO.value if not echoed else Clue.ECHO_FIRST.value + (leads >= 0)] += 1
            leads = int(found > 0) if leads < 0 else leads
            if not exact and not suspect:
                suspect, in_place = token, bit_length(expected) - 1
        if not exact and not spoken:
            surprise = surprise_of(token) * 0.125
            out[Clue.MORE_LETTERS.value if is_letter(token) else field] += surprise
            more += surprise
        last = found & expected or found or (expected if field == BRAND else last)

    missed = (1 << units) - 1 & ~same
    typed = meant = 0
    if suspect and in_place < units and missed >> in_place & 1:
        typed, meant = row_of(alphabet, sketch.units[1, in_place]), row_of(alphabet, suspect)
        prefetch_row(alphabet.vectors, meant)
    out[Clue.FIRST_MISSED.value] = missed & ~sounds & ~initials & 1
    out[Clue.MISSED_UNITS.value] = popcount(missed & ~sounds & ~initials)
    while missed:
        unit = bit_length(missed) - 1
        missed ^= 1 << unit
        clue = (
            Clue.BY_SOUND.value
            if sounds >> unit & 1
            else Clue.BY_INITIAL.value
            if initials >> unit & 1
            else Clue.MISSED.value
        )
        out[clue] += sketch.weights[unit] * 0.125
    formal = kinds & FORMAL > 0 and not query[0] & ENGLISH
    out[Clue.MORE_WHEN_FORMAL.value] = more * formal
    out[Clue.IN_ORDER.value], out[Clue.BRAND_LEADS.value] = popcount(in_order), leads > 0
    out[Clue.SAME_LENGTH.value] = len(name) == len(query)
    out[Clue.OTHER_FORM.value] = popcount(kinds & ~listed & (GROUP | STOCK))
    out[Clue.UNASKED_BRANCH.value] = (field_of(name[-1]) == BRANCH) != (field_of(query[-1]) == BRANCH)
    out[Clue.LISTED.value] = listed & STOCK > 0 and not formal
    return typed, meant
