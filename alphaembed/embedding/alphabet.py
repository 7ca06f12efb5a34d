"""Everything that kernels need to know about a character, in arrays: its sound, its shape and its graph vector."""

import zlib
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from alphaembed.names.tokens import code_of
from graphs.characters import Character, Usage, common_characters, outlines, usage
from graphs.kernels import Floats, Ints, inline, parallel, spans
from graphs.kernels.lanes import WIDTH, aligned_rows
from graphs.readings import blur, near_syllables, rare_readings, readings_of, split_syllable, syllables

CODE_POINTS = 0x32400
READINGS = 3
NEIGHBOURS = 24
MAX_SYLLABLE_LENGTH = 6
# The last columns of `Alphabet.spellings`.
SYLLABLE, BLURRED_SYLLABLE = 26, 27
# Bits of `Alphabet.relations`.
BLURRED, ONE_LETTER, SAME_INITIAL, SAME_FINAL = 1, 2, 4, 8
# Rows of random vectors, shared by the characters that have neither a node nor a reading.
_STRANGERS = 509

TRAITS = np.dtype(
    [
        ("sounds", "i2", READINGS),
        ("blurred", "i2", READINGS),
        ("tone", "i1"),
        ("initial", "i1"),
        ("radical", "i2"),
        ("phonetic", "i2"),
        ("corners", "i2"),
        # The letters that any of its readings may start with, and end with, as bit sets.
        ("initials", "i4"),
        ("finals", "i4"),
        ("variant", "i4"),
        ("frequency", "f4"),
        ("homophones", "f4"),
        # How surprising it is, in nats, among the list's brands.
        ("rarity", "f4"),
        ("components", "i8"),
        # A sequence of up to 30 letters: its length, then five bit planes.
        ("strokes", "i4", 6),
        ("cangjie", "i4", 6),
    ]
)


class Alphabet(NamedTuple):
    # The row, in the four arrays that follow, of each code point.
    rows: Ints
    traits: Ints
    vectors: Floats
    outlines: Floats
    # Code points of the characters with the nearest vectors.
    neighbours: Ints
    # (syllables, syllables) of relation bits.
    relations: Ints
    # A trie of pinyin spellings, (states, 28): the next state for each letter, the syllable, and its blurred form.
    spellings: Ints
    # Each syllable's letters as code points, padded with zeros.
    letters: Ints
    # The letters that may start a syllable with each blurred form, as bit sets.
    initials: Ints
    usage: Usage


@inline
def row_of(alphabet: Alphabet, token: int) -> int:
    return int(alphabet.rows[np.uint64(code_of(token))])


def make_alphabet(
    characters: Mapping[str, Floats], sounds: Mapping[str, Floats], in_brands: Ints, threads: int | None
) -> Alphabet:
    """From the vectors of character and pinyin nodes, and how often each code point occurs in a brand.

    Rows: the common characters, the list's other characters, the syllables, and the strangers.
    """
    common, numbers = common_characters(), syllables()
    known = [*common, *sorted(characters.keys() - common.keys())]
    codes = np.array([ord(char) for char in known])
    size = len(known) + len(numbers) + _STRANGERS
    rows = (size - _STRANGERS + np.arange(CODE_POINTS) % _STRANGERS).astype(np.int32)
    spoken = {code: numbers[reading[:-1]] for code, reading in rare_readings().items() if reading[:-1] in numbers}
    rows[list(spoken)] = np.array(list(spoken.values())) + len(known) - 1
    rows[codes] = np.arange(len(known))

    vectors = aligned_rows(size, WIDTH)
    vectors[:] = np.random.default_rng(0).standard_normal(vectors.shape)
    trained = np.array([characters[char] for char in known])
    centre = trained.mean(axis=0)
    vectors[: len(known)] = trained - centre
    for syllable in numbers.keys() & sounds.keys():
        vectors[len(known) + numbers[syllable] - 1] = sounds[syllable] - centre
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    shapes = aligned_rows(size, WIDTH)
    drawn = outlines()
    shapes[: len(drawn)] = drawn / 127

    described = [(common.get(char) or Character(char), readings_of(char)) for char in known]
    described += [(Character("\0"), [f"{syllable}0"]) for syllable in numbers] + [(Character("\0"), [])] * _STRANGERS
    traits = _traits(described)
    counts = np.bincount(rows, in_brands, size)
    # A short list says little about which characters suit a brand, so general frequency fills in.
    general = np.exp(0.6 * traits["frequency"].astype(np.float64))
    counts += 20_000 * general / general.sum()
    traits["rarity"] = np.minimum(-np.log(counts / counts.sum()), 13)
    neighbours = codes[_nearest(vectors, vectors[: len(known)], traits["rarity"][: len(known)], threads)]
    letters = np.array(["", *numbers], f"U{MAX_SYLLABLE_LENGTH}").view(np.int32).reshape(-1, MAX_SYLLABLE_LENGTH)
    return Alphabet(
        rows,
        traits,
        vectors,
        shapes,
        neighbours.astype(np.int32),
        _relations(),
        _spellings(),
        letters,
        _initials(),
        usage(),
    )


def _nearest(vectors: Floats, choices: Floats, rarity: Floats, threads: int | None) -> Ints:
    """Of the characters that brands commonly use, the nearest to each row."""
    usual = np.argsort(rarity, kind="stable")[:3000]

    def nearest(part: slice) -> Ints:
        distance = 0.02 * rarity[usual] - vectors[part] @ choices[usual].T
        best = np.argpartition(distance, NEIGHBOURS, axis=1)[:, :NEIGHBOURS]
        return usual[np.take_along_axis(best, np.take_along_axis(distance, best, 1).argsort(axis=1), 1)]

    return np.concatenate(parallel(nearest, spans(len(vectors), 256), threads))


def _blurred_numbers() -> list[int]:
    first: dict[str, int] = {}
    return [0, *(first.setdefault(blur(syllable), number) for syllable, number in syllables().items())]


def _traits(described: list[tuple[Character, list[str]]]) -> Ints:
    rows, readings = zip(*described, strict=True)
    numbers, common = syllables(), common_characters()
    traits = np.zeros(len(rows), TRAITS)
    sounds = [list(dict.fromkeys(numbers.get(reading[:-1], 0) for reading in each)) for each in readings]
    traits["sounds"] = [[*each, 0, 0, 0][:READINGS] for each in sounds]
    blurred = np.array(_blurred_numbers())
    traits["blurred"] = blurred[traits["sounds"]]
    traits["tone"] = [int(each[0][-1]) if each else 0 for each in readings]
    traits["initial"] = [ord(each[0][0]) % 128 if each else 0 for each in readings]
    traits["radical"] = [int(row.radical or 0) for row in rows]
    traits["phonetic"] = [int(row.phonetic or 0) for row in rows]
    traits["corners"] = [int(row.corners, 16) - (1 << 15) if row.corners else 32767 for row in rows]
    firsts, lasts = np.zeros((2, len(numbers) + 1), np.int32)
    for syllable, number in numbers.items():
        firsts[number] = 1 << ord(syllable[0]) - ord("a")
        for last in {syllable[-1], syllable[-1].replace("v", "u")}:
            lasts[blurred[number]] |= 1 << ord(last) - ord("a")
    traits["initials"] = np.bitwise_or.reduce(firsts[traits["sounds"]], axis=1)
    traits["finals"] = np.bitwise_or.reduce(lasts[traits["blurred"]], axis=1)
    traits["variant"] = [ord(row.variant or "\0") for row in rows]
    traits["frequency"] = [float(row.frequency) for row in rows]
    first = traits["sounds"][:, 0]
    traits["homophones"] = np.log1p(np.bincount(first, np.exp(0.5 * traits["frequency"])))[first]

    def component_bits(row: Character) -> int:
        inner = "".join(common[part].components for part in row.components if part in common)
        return sum({1 << zlib.crc32(part.encode()) % 63 for part in row.character + row.components + inner})

    traits["components"] = [component_bits(row) if row.components else 0 for row in rows]
    for name in ("strokes", "cangjie"):
        letters = np.array([getattr(row, name) for row in rows], "U30").view(np.int32).reshape(-1, 30)
        traits[name][:, 0] = np.count_nonzero(letters, axis=1)
        for plane in range(5):
            traits[name][:, plane + 1] = (letters >> plane & 1) @ (1 << np.arange(30))
    return traits


def _initials() -> Ints:
    initials, blurred = np.zeros(len(syllables()) + 1, np.int32), _blurred_numbers()
    for syllable, number in syllables().items():
        initials[blurred[number]] |= 1 << ord(syllable[0]) - ord("a")
    return initials


def _relations() -> Ints:
    numbers = syllables()
    initials, finals = np.array([split_syllable(syllable) for syllable in ["", *numbers]]).T
    blurred = np.array(_blurred_numbers())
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
        trie[states[prefix[:-1]], ord(prefix[-1]) - ord("a")] = states[prefix]
        trie[states[prefix], SYLLABLE] = spellings.get(prefix, 0)
    trie[:, BLURRED_SYLLABLE] = np.array(_blurred_numbers())[trie[:, SYLLABLE]]
    return trie
