"""Everything that kernels need to know about a character, in arrays: its sound, its shape and its graph vector.

A syllable is known by its number, from 1, and 0 is no syllable. Its blurred form is the number of the first syllable
that accents confuse it with, so that zhang, zang and zan have the same one.
"""

import string
import zlib
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from alphaembed.names.tokens import ASCII_END, code_of
from graphs.characters import Character, Usage, common_characters, outlines, usage
from graphs.kernels import Floats, Ints, inline, parallel, spans
from graphs.kernels.lanes import WIDTH, aligned_rows
from graphs.readings import blur, near_syllables, rare_readings, readings_of, split_syllable, syllables

CODE_POINTS = 0x32400
READINGS = 3
NEIGHBOURS = 24
MAX_SYLLABLE_LENGTH = 6
SYLLABLE_BITS = 10
# The columns of `Alphabet.spellings` after those of the letters.
SYLLABLE, BLURRED_SYLLABLE = 26, 27
# Bits of `Alphabet.relations`.
BLURRED, ONE_LETTER, SAME_INITIAL, SAME_FINAL = 1, 2, 4, 8

# The characters that have neither a node nor a reading share this many rows of random vectors.
_UNKNOWN_ROWS = 509
# A short list says little about which characters suit a brand, so it is given this many more, spread by a power of
# their frequency in ordinary text.
_PRIOR_CHARACTERS, _PRIOR_POWER = 20_000, 0.6
_MOST_RARITY = 13
# Neighbours are chosen from so many of the commonest characters in brands, and each nat of rarity costs this much.
_NEIGHBOUR_CHOICES, _RARITY_COST = 3000, 0.02
_ROWS_PER_TASK = 256
# The length of the rows of `characters.outlines`.
_OUTLINE_LENGTH = 127
# A four-corner code is read as hexadecimal and shifted into an int16, whose highest value means that there is none.
_CORNERS_OFFSET, NO_CORNERS = 1 << 15, (1 << 15) - 1
_COMPONENT_BITS = 63
# A sequence of letters is stored as its length, and then as a bit set of positions for each of a letter's low bits.
_LONGEST_SEQUENCE, BIT_PLANES = 30, 5

TRAITS = np.dtype(
    [
        # The syllables of its readings, the usual one first, and their blurred forms.
        ("sounds", "i2", READINGS),
        ("blurred", "i2", READINGS),
        # Of the usual reading. The initial is a letter's code point.
        ("tone", "i1"),
        ("initial", "i1"),
        ("radical", "i2"),
        ("phonetic", "i2"),
        ("corners", "i2"),
        # The letters that any of its readings may start with, and end with, as bit sets.
        ("initials", "i4"),
        ("finals", "i4"),
        # The code point of another form of it, or 0.
        ("variant", "i4"),
        # On a log scale: how common it is in ordinary text, and how common all those that sound like it are.
        ("frequency", "f4"),
        ("homophones", "f4"),
        # How surprising it is, in nats, among the list's brands.
        ("rarity", "f4"),
        # Itself, its components and theirs, hashed into a bit set.
        ("components", "i8"),
        # Sequences of letters.
        ("strokes", "i4", 1 + BIT_PLANES),
        ("cangjie", "i4", 1 + BIT_PLANES),
    ]
)


class Alphabet(NamedTuple):
    # By code point, its row in the four arrays that follow. The rows are for the common characters, the list's other
    # characters, the syllables and then the unknown. A character with no node has the row of its syllable.
    rows: Ints
    traits: Ints
    # (rows, WIDTH) unit vectors: from the graph, and of the character's printed shape.
    vectors: Floats
    outlines: Floats
    # (rows, NEIGHBOURS): the code points of the characters with the nearest vectors.
    neighbours: Ints
    # (syllables, syllables) of relation bits.
    relations: Ints
    # A trie of pinyin spellings, (states, 28): the next state for each letter, the syllable, and its blurred form.
    spellings: Ints
    # (syllables, MAX_SYLLABLE_LENGTH) of code points, padded with zeros.
    letters: Ints
    # By blurred syllable, the letters that it may start with, as a bit set.
    initials: Ints
    usage: Usage


@inline
def row_of(alphabet: Alphabet, token: int) -> int:
    return int(alphabet.rows[np.uint64(code_of(token))])


def make_alphabet(
    characters: Mapping[str, Floats], sounds: Mapping[str, Floats], in_brands: Ints, threads: int | None
) -> Alphabet:
    """From the vectors of the character nodes and pinyin nodes, and how often each code point occurs in a brand."""
    common = common_characters()
    known = [*common, *sorted(characters.keys() - common.keys())]
    codes = np.array([ord(character) for character in known])
    traits = _traits(known)
    rows = _rows(codes, len(traits))
    traits["rarity"] = _rarity(np.bincount(rows, in_brands, len(traits)), traits["frequency"])
    vectors = _vectors(np.array([characters[character] for character in known]), sounds, len(traits))
    shapes, known_shapes = aligned_rows(len(traits), WIDTH), outlines()
    shapes[: len(known_shapes)] = known_shapes / _OUTLINE_LENGTH
    return Alphabet(
        rows=rows,
        traits=traits,
        vectors=vectors,
        outlines=shapes,
        neighbours=codes[_nearest(vectors, traits["rarity"][: len(known)], threads)].astype(np.int32),
        relations=_relations(),
        spellings=_spellings(),
        letters=code_points(["", *syllables()], MAX_SYLLABLE_LENGTH),
        initials=_initials(),
        usage=usage(),
    )


def code_points(texts: list[str], width: int) -> Ints:
    """(texts, width), cut off or padded with zeros."""
    return np.array(texts, f"U{width}").view(np.int32).reshape(-1, width)


def _rows(codes: Ints, row_count: int) -> Ints:
    rows = (row_count - _UNKNOWN_ROWS + np.arange(CODE_POINTS) % _UNKNOWN_ROWS).astype(np.int32)
    numbers = syllables()
    spoken = {code: numbers[reading[:-1]] for code, reading in rare_readings().items() if reading[:-1] in numbers}
    rows[list(spoken)] = np.array(list(spoken.values())) + len(codes) - 1
    rows[codes] = np.arange(len(codes))
    return rows


def _rarity(counts: Ints, frequency: Floats) -> Floats:
    prior = np.exp(_PRIOR_POWER * frequency.astype(np.float64))
    smoothed = counts + _PRIOR_CHARACTERS * prior / prior.sum()
    return np.asarray(np.minimum(-np.log(smoothed / smoothed.sum()), _MOST_RARITY))


def _vectors(characters: Floats, sounds: Mapping[str, Floats], row_count: int) -> Floats:
    """Centred on the characters' mean and of length 1. A row with no node is random, and so far from all others."""
    numbers, centre = syllables(), characters.mean(axis=0)
    vectors = aligned_rows(row_count, WIDTH)
    vectors[:] = np.random.default_rng(0).standard_normal(vectors.shape)
    vectors[: len(characters)] = characters - centre
    for syllable in numbers.keys() & sounds.keys():
        vectors[len(characters) + numbers[syllable] - 1] = sounds[syllable] - centre
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors


def _nearest(vectors: Floats, rarity: Floats, threads: int | None) -> Ints:
    """(rows, NEIGHBOURS) of the characters that brands commonly use, nearest first. `rarity` is of characters only."""
    choices = np.argsort(rarity, kind="stable")[:_NEIGHBOUR_CHOICES]

    def nearest(part: slice) -> Ints:
        distances = _RARITY_COST * rarity[choices] - vectors[part] @ vectors[choices].T
        best = np.argpartition(distances, NEIGHBOURS, axis=1)[:, :NEIGHBOURS]
        order = np.take_along_axis(distances, best, axis=1).argsort(axis=1)
        return choices[np.take_along_axis(best, order, axis=1)]

    return np.concatenate(parallel(nearest, spans(len(vectors), _ROWS_PER_TASK), threads))


def _blurred_numbers() -> Ints:
    first: dict[str, int] = {}
    return np.array([0, *(first.setdefault(blur(syllable), number) for syllable, number in syllables().items())])


def _letter_bit(letter: str) -> int:
    return 1 << string.ascii_lowercase.index(letter)


def _traits(known: list[str]) -> Ints:
    """The traits of every row, all but rarity."""
    common, nothing = common_characters(), Character("\0")
    characters = [common.get(character) or Character(character) for character in known]
    characters += [nothing] * (len(syllables()) + _UNKNOWN_ROWS)
    readings = [readings_of(character) for character in known]
    readings += [[f"{syllable}0"] for syllable in syllables()] + [[]] * _UNKNOWN_ROWS

    traits = np.zeros(len(characters), TRAITS)
    _set_sounds(traits, readings)
    _set_shapes(traits, characters)
    traits["variant"] = [ord(each.variant or "\0") for each in characters]
    traits["frequency"] = [float(each.frequency) for each in characters]
    usual = traits["sounds"][:, 0]
    traits["homophones"] = np.log1p(np.bincount(usual, np.exp(traits["frequency"] / 2)))[usual]
    return traits


def _set_sounds(traits: Ints, readings: list[list[str]]) -> None:
    """Each reading is a syllable and then the digit of its tone."""
    numbers, blurred = syllables(), _blurred_numbers()
    sounds = [list(dict.fromkeys(numbers.get(reading[:-1], 0) for reading in each)) for each in readings]
    traits["sounds"] = [(each + [0] * READINGS)[:READINGS] for each in sounds]
    traits["blurred"] = blurred[traits["sounds"]]
    traits["tone"] = [int(each[0][-1]) if each else 0 for each in readings]
    traits["initial"] = [ord(each[0][0]) % ASCII_END if each else 0 for each in readings]
    first_letters, last_letters = np.zeros((2, len(numbers) + 1), np.int32)
    for syllable, number in numbers.items():
        first_letters[number] = _letter_bit(syllable[0])
        last_letters[blurred[number]] |= _letter_bit(syllable[-1]) | _letter_bit(syllable[-1].replace("v", "u"))
    traits["initials"] = np.bitwise_or.reduce(first_letters[traits["sounds"]], axis=1)
    traits["finals"] = np.bitwise_or.reduce(last_letters[traits["blurred"]], axis=1)


def _set_shapes(traits: Ints, characters: list[Character]) -> None:
    traits["radical"] = [int(each.radical or 0) for each in characters]
    traits["phonetic"] = [int(each.phonetic or 0) for each in characters]
    traits["corners"] = [int(each.corners, 16) - _CORNERS_OFFSET if each.corners else NO_CORNERS for each in characters]
    traits["components"] = [_component_bits(each) if each.components else 0 for each in characters]
    traits["strokes"] = _bit_planes([each.strokes for each in characters])
    traits["cangjie"] = _bit_planes([each.cangjie for each in characters])


def _component_bits(character: Character) -> int:
    common = common_characters()
    inner = "".join(common[part].components for part in character.components if part in common)
    parts = character.character + character.components + inner
    return sum({1 << zlib.crc32(part.encode()) % _COMPONENT_BITS for part in parts})


def _bit_planes(sequences: list[str]) -> Ints:
    """In this form a kernel finds all the positions of a letter with a few bit operations."""
    letters, position_bits = code_points(sequences, _LONGEST_SEQUENCE), 1 << np.arange(_LONGEST_SEQUENCE)
    planes = [(letters >> plane & 1) @ position_bits for plane in range(BIT_PLANES)]
    return np.column_stack([np.count_nonzero(letters, axis=1), *planes])


def _initials() -> Ints:
    initials, blurred = np.zeros(len(syllables()) + 1, np.int32), _blurred_numbers()
    for syllable, number in syllables().items():
        initials[blurred[number]] |= _letter_bit(syllable[0])
    return initials


def _relations() -> Ints:
    numbers = syllables()
    initials, finals = np.array([split_syllable(syllable) for syllable in ["", *numbers]]).T
    blurred = _blurred_numbers()
    relations = np.zeros((len(blurred), len(blurred)), np.uint8)
    for left, right in near_syllables():
        relations[numbers[left], numbers[right]] = relations[numbers[right], numbers[left]] = ONE_LETTER
    for values, bit in ((blurred, BLURRED), (initials, SAME_INITIAL), (finals, SAME_FINAL)):
        relations[values[:, None] == values] |= bit
    relations[0] = relations[:, 0] = 0
    return relations


def _spellings() -> Ints:
    # The interjections m, n and ng would let any word pass for pinyin. ü is also typed as u.
    spellings = {syllable: number for syllable, number in syllables().items() if set(syllable) & set("aeiouv")}
    spellings = {syllable.replace("v", "u"): number for syllable, number in spellings.items()} | spellings
    prefixes = sorted({spelling[:end] for spelling in spellings for end in range(len(spelling) + 1)})
    states = {prefix: state for state, prefix in enumerate(prefixes)}
    trie = np.zeros((len(states), BLURRED_SYLLABLE + 1), np.int16)
    for prefix in prefixes[1:]:
        trie[states[prefix[:-1]], string.ascii_lowercase.index(prefix[-1])] = states[prefix]
        trie[states[prefix], SYLLABLE] = spellings.get(prefix, 0)
    trie[:, BLURRED_SYLLABLE] = _blurred_numbers()[trie[:, SYLLABLE]]
    return trie
