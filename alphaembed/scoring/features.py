"""Everything that the ranker is told about a query and a name, declared once.

A feature has one column, or one for each combination of the labels on its axes. Its value as an integer is its first
column, so `Feature.JUMPS + Jump.TO_INSIDE` is a column too. The names of the columns are stored with the ranker's
weights and in users' tuning, so renaming a feature or a label loses its weight.

A character is "lost" if the other side has nothing for it. Its "information" is how surprising it is in the list.
Values are scaled to lie near 1, which the fit needs. The scales are arbitrary, but changing one needs a refit.
"""

import math
from collections.abc import Sequence
from enum import IntEnum
from itertools import product

import numpy as np

from alphaembed.embedding.statistics import surprise_of
from alphaembed.names.kinds import KINDS, TELLING_WORDS
from graphs.kernels import Floats, inline

# Beyond this a value says nothing more, and the ranker has seen too few to go by.
CEILING = 6.0
_NATS_IN_A_UNIT = 8
_LOG_COUNT_SCALE = 4

SIDES = ("query", "name")
QUERY, NAME = range(len(SIDES))
_SIDE_COUNT = len(SIDES)
# These axes follow the numbering of `names.tokens`, `names.places` and `names.kinds`.
FIELDS = ("region", "brand", "trade", "form", "branch")
_RELATIONS = ("same", "contains", "inside", "same_city", "same_province", "apart", "unplaced")
_KINDS = tuple(kind or "none" for kind in KINDS)


class Role(IntEnum):
    """What a word does in its name."""

    PLACE = 0
    BRAND = 1
    LETTERS = 2  # a Latin word that is not in the vocabulary
    TRADE = 3
    UNKNOWN_TRADE = 4
    FORM = 5
    BRANCH = 6  # a branch's own name
    BRANCH_WORD = 7  # a common word in a branch, such as 支行
    BRANCH_PLACE = 8
    NUMBER = 9


class Level(IntEnum):
    """What sort of place a word names."""

    PROVINCE = 0
    CITY = 1
    COUNTY = 2
    ZONE = 3  # a known place that has no administrative code
    GUESSED = 4
    COUNTRY = 5


class Kinship(IntEnum):
    """How two kinds of body agree."""

    SAME = 0
    FAMILY = 1  # one is the other's family: 学校 and 中学


class Contrast(IntEnum):
    """How two kinds of body differ."""

    SIBLING = 0  # they are of one family: 小学 and 中学
    STRANGER = 1


class Jump(IntEnum):
    """Where the query skips from one part of the name to another."""

    BETWEEN_WORDS = 0
    FROM_INSIDE = 1  # it leaves a word unfinished
    TO_INSIDE = 2  # it lands in the middle of a word


class Start(IntEnum):
    """Where in the name the query begins."""

    START = 0
    BRAND = 1
    WORD = 2  # at the start of any other word
    INSIDE = 3


class Subject(IntEnum):
    """What was moved or reworded."""

    PLACE = 0
    OTHER = 1


class Reading(IntEnum):
    """Whether pinyin spells a character's usual reading, or a rarer or blurred one."""

    EXACT = 0
    LOOSE = 1


class InitialOf(IntEnum):
    """The field of a character that is given by its initial."""

    BRAND = 0
    OTHER = 1


class Transliteration(IntEnum):
    """How an English word resembles the pinyin of a Chinese brand."""

    INITIAL = 0  # they start with the same letter
    INITIAL_GROUP = 1  # their first letters sound alike
    PREFIX = 2  # the length of their common prefix
    OF_NAME = 3  # the share of the pinyin that the word has
    OF_QUERY = 4  # the share of the word that the pinyin has
    UNECHOED = 5  # the amount of the pinyin that the word lacks


class Rendering(IntEnum):
    """How a Chinese name has a word of an English one."""

    USUAL = 0  # by its usual translation
    RARER = 1
    PARTIAL = 2  # by a part of a translation
    SHARED = 3  # by a translation that another word has too
    COMPOUND = 4  # it is unknown, but an end of it is translated
    SPELT = 5  # it is pinyin
    ROMANISED = 6  # it is Cantonese or Wade-Giles, and its character is next to that of a neighbouring syllable
    ROMANISED_ALONE = 7
    INITIALS = 8  # each letter is the initial of a character
    LITERAL = 9  # the name has the same letters or number


class EnglishWord(IntEnum):
    """What sort of word an English name has."""

    PLACE = 0
    COUNTRY = 1
    KNOWN = 2  # it is in the glossary
    PINYIN = 3
    UNKNOWN = 4


class Sound(IntEnum):
    """How two characters sound alike."""

    SYLLABLE = 0  # their usual readings are one syllable
    TONE = 1  # and have one tone too
    OTHER_READING = 2  # they share only a rarer reading
    BLURRED = 3  # they differ as accents do: zh and z, in and ing
    ONE_LETTER = 4  # their pinyin is one letter apart
    INITIAL = 5
    FINAL = 6
    HOMOPHONES = 7  # how common the intended character's syllable is


class Shape(IntEnum):
    """How two characters look alike."""

    OUTLINE = 0  # the cosine of their glyphs' vectors
    STROKES = 1  # the overlap of their stroke sequences
    CANGJIE = 2  # the overlap of their Cangjie codes
    CORNERS = 3  # the share of their four-corner codes that agrees
    COMPONENTS = 4  # the share of their components that both have
    RADICAL = 5
    PHONETIC = 6  # they are of one phonetic series
    STROKE_GAP = 7  # the difference in their numbers of strokes


class Use(IntEnum):
    """How two characters are used in the language."""

    VECTOR = 0  # the cosine of their graph vectors
    TYPED_FREQUENCY = 1
    MEANT_FREQUENCY = 2
    WORD_TOGETHER = 3  # how common a word the two make
    USED_ALIKE = 4  # how far they make words with the same other characters


class Surprise(IntEnum):
    """Which information around a typo is meant."""

    OWN = 0  # the character's, given the one before
    NEXT = 1  # the next character's
    IN_BRANDS = 2  # the character's among the list's brands, whatever precedes it


class Context(IntEnum):
    """What a character is counted together with."""

    BEFORE = 0
    AFTER = 1
    WORD = 2


class Position(IntEnum):
    """Where in the name a typo is."""

    FIRST = 0  # first in its word
    LAST = 1
    OF_TWO = 2  # in a word of two characters
    OF_THREE = 3
    NUMERALS = 4  # one numeral stands for another
    DIRECTIONS = 5  # one direction stands for another
    LETTERS = 6


def _declare(*axes: Sequence[str] | type[IntEnum], wording: str = "") -> tuple[str, list[str]]:
    """The wording, and the suffix of each column's name. `explain` reports only the features that have a wording."""
    labels = [[label.name.lower() for label in axis] if isinstance(axis, type) else axis for axis in axes]
    return wording, ["".join(f".{label}" for label in combination) for combination in product(*labels)]


class Feature(IntEnum):
    wording: str
    columns: list[str]

    def __new__(cls, wording: str, columns: list[str]) -> "Feature":
        first_column = sum(len(earlier.columns) for earlier in cls.__members__.values())
        feature = int.__new__(cls, first_column)
        feature._value_, feature.wording, feature.columns = first_column, wording, columns
        return feature

    # This is always 1.
    BIAS = _declare()

    # ---- Each side by itself. Lengths and information leave out the legal form.

    # The logarithm of the number of characters.
    LENGTH = _declare(SIDES)
    # The query has just this many characters; "two" also stands for fewer.
    SHORTNESS = _declare(("two", "three", "four", "five"))
    # The logarithm of the information in all the characters.
    INFORMATION = _declare(SIDES)
    # The side has a word for this kind of organisation.
    HAS_KIND = _declare(_KINDS, SIDES)
    # The side names a branch.
    HAS_BRANCH = _declare(SIDES)
    # The side has no Chinese.
    IS_LATIN = _declare(SIDES)
    # The side is Latin, and is English rather than pinyin.
    IS_ENGLISH = _declare(SIDES)
    # The name is Latin and the query is not, so the two have changed sides in every other feature.
    REVERSED = _declare()
    # How prominent the name is in its list.
    PROMINENCE = _declare()
    # The logarithm of the number of names in the list.
    LIST_SIZE = _declare()

    # ---- The embedding.

    # The cosine of the two sides' vectors, from the name encoder.
    COSINE = _declare()

    # ---- What one side has and the other lacks, word by word.

    # The information in the characters that are paired.
    KEPT = _declare(Role, SIDES)
    # The number of the name's words that the query lacks altogether.
    LEFT_OUT = _declare(Role, wording="left out")
    # The number of the query's words that the name lacks altogether.
    ADDED = _declare(Role, wording="not in the name")
    # The information in the words that are lost whole.
    LOST_INFORMATION = _declare(Role, SIDES)
    # The number of words that keep their first character and lose a later one.
    TAIL_CUT = _declare(Role, SIDES)
    # The number of words that lose their first character and keep a later one.
    HEAD_CUT = _declare(Role, SIDES)
    # The information that is lost from those partly kept words.
    CUT_INFORMATION = _declare(Role, SIDES)
    # The number of lost characters outside places and the legal form.
    LOST_CHARACTERS = _declare(SIDES)
    # The share of the side's information that is lost.
    LOST_SHARE = _declare(SIDES)
    # The most information in one lost character. This and the next four pass over places and the legal form.
    LOST_RAREST = _declare(SIDES)
    # The information that is lost before the first paired character.
    LOST_LEADING = _declare(SIDES)
    # The information that is lost between paired characters.
    LOST_INNER = _declare(SIDES)
    # The information that is lost after the last paired character.
    LOST_TRAILING = _declare(SIDES)
    # The number of separate runs of lost characters.
    LOST_RUNS = _declare(SIDES)
    # A word for this kind of organisation loses characters, and the other side is not of that kind.
    LOST_KIND = _declare(_KINDS, SIDES)
    # This common word is lost whole.
    LOST_WORD = _declare(TELLING_WORDS, SIDES)
    # The number of lost characters in the suffixes of places, such as 省 and 市.
    LOST_SUFFIXES = _declare(SIDES)
    # The share of the brand's characters that are paired.
    BRAND_FOUND = _declare(SIDES)
    # The side names a branch, and none of it is paired.
    BRANCH_LOST = _declare(SIDES)
    # Only one side has a stock exchange's mark, such as ST.
    EXCHANGE_MARK = _declare(wording="exchange mark")
    # The query just fills a fixed-width field, and the name goes on after its last character.
    CUT_OFF = _declare()

    # ---- What the list says of the words that differ. Each is the most over all such words.

    # How often the list has a word that loses characters.
    WORD_SEEN = _declare(SIDES)
    # How often that word is all that tells a listed name from one with another word in its place.
    WORD_REPLACED = _declare(SIDES)
    # How often the list has a name both with that word and without it.
    WORD_DROPPED = _declare(SIDES)
    # The query has another word in the place of one with this role.
    OTHER_WORD = _declare(Role, wording="another word")
    # How often two listed names differ in just the two words that face each other.
    WORDS_EXCHANGED = _declare()
    # The cosine of those two words' graph vectors.
    WORDS_NEAR = _declare()

    # ---- Places, numbers and kinds of organisation.

    # The number of places of this level that the other side lacks or misspells.
    LOST_PLACE = _declare(Level, SIDES)
    # Such a place lies in this relation to the nearest of the other side's places.
    LOST_PLACE_LIES = _declare(_RELATIONS, SIDES)
    # Such a place contains one that is matched, so it goes without saying.
    LOST_PLACE_IMPLIED = _declare(SIDES)
    # A place is paired with a word that is no place on the other side.
    PLACE_AS_WORD = _declare(SIDES)
    # The sides name two different places, which lie in this relation.
    OTHER_PLACE = _declare(_RELATIONS, wording="another place")
    # The length of the numbers that are equal but written differently.
    SAME_NUMBER = _declare(wording="same number")
    # Each side has a number that the other lacks.
    OTHER_NUMBER = _declare(wording="another number")
    # The last bodies that the sides name are of compatible kinds.
    SAME_KIND = _declare(Kinship)
    # The last bodies that the sides name are of different kinds.
    OTHER_KIND = _declare(Contrast, wording="another kind of body")
    # The sides name different kinds of part, such as 分行 and 支行.
    OTHER_PART = _declare()
    # How many more bodies and parts this side names than the other: 大学附属医院 names two.
    DEEPER = _declare(SIDES)

    # ---- The order of what both sides have.

    # The length of what is in the first field in the query, and in the second in the name.
    CROSSED = _declare(FIELDS, FIELDS)
    # The number of characters that follow the same character on both sides.
    JOINED = _declare()
    # The length of the longest run that is unbroken in the name. It is 0 if the sides have nothing in common.
    LONGEST_RUN = _declare()
    # The number of jumps in the name that fall in the middle of a word of the query.
    WORD_BROKEN = _declare(Role)
    # How predictable the query's characters are just after those jumps.
    BROKEN_FAMILIARITY = _declare()
    # The number of times that the query skips to another part of the name.
    JUMPS = _declare(Jump)
    # The query's first paired character is at this point of the name.
    STARTS_AT = _declare(Start)
    # The number of characters that changed places with a neighbour.
    SWAPPED = _declare(wording="swapped")
    # The length of the runs that stand elsewhere in the query.
    MOVED = _declare(Subject, wording="moved")

    # ---- Other ways to write the same thing.

    # The length of what the query gives by a short form or a former name.
    SYNONYM = _declare(Subject, wording="another wording")
    # The length of what the query gives in English.
    TRANSLATION = _declare(Role, wording="translation")
    # The length of what the query gives in pinyin.
    PINYIN = _declare(Reading, wording="pinyin")
    # The length of what the query gives by initials.
    INITIALS = _declare(InitialOf, wording="initials")
    # The share of the brand that the query gives in exact pinyin.
    BRAND_SPELLED = _declare()
    # How an English query's first unknown word that differs resembles the pinyin of the name's brand.
    SOUNDS_ALIKE = _declare(Transliteration)
    # The query's first unknown Latin word that differs is sound pinyin, so it probably spells something else.
    PINYIN_CHANGED = _declare()
    # The number of an English query's words that a Chinese name has in this way. Only such a pair has the next five.
    ENGLISH_FOUND = _declare(Rendering)
    # The number of its words of this sort that the name lacks.
    ENGLISH_LOST = _declare(EnglishWord)
    # How rare in the list the translations of the words that are found are, and those of the words that are lost.
    ENGLISH_RARITY = _declare(("found", "lost"))
    # The share of the query's words, or of the name's characters, that the other side has.
    ENGLISH_COVERED = _declare(SIDES)
    # The other side has all of them.
    ENGLISH_WHOLE = _declare(SIDES)
    # How much is lost on both sides at once, which suggests that they say different things.
    ENGLISH_CONFLICT = _declare()

    # ---- Characters in place of others.

    # The number of typos in words of this role.
    TYPOS = _declare(Role)
    # The number of typos that are a variant form of the character. Each typo counts in one of these five.
    VARIANT = _declare(wording="variant")
    # The number of typos that share a reading with the character.
    SAME_SOUND = _declare(wording="same sound")
    # The number of typos that sound nearly like it.
    SIMILAR_SOUND = _declare(wording="similar sound")
    # The number of typos that look like it.
    SIMILAR_SHAPE = _declare(wording="similar shape")
    # The number of typos that neither sound nor look like it.
    OTHER_CHARACTER = _declare(wording="different character")

    # ---- The "slip" is the least likely typo: the one whose two characters have the furthest vectors.

    # The slip's characters are alike in nothing at all, in a word so short that it is then another word.
    UNLIKE = _declare()
    # How the slip's characters sound alike.
    SLIP_SOUND = _declare(Sound)
    # How they look alike.
    SLIP_SHAPE = _declare(Shape)
    # How they are used in the language.
    SLIP_USAGE = _declare(Use)
    # The information at the slip, which is high where a character is out of place.
    SLIP_SURPRISE = _declare(Surprise, SIDES)
    # How often the list has the side's character in this context.
    SLIP_FAMILIAR = _declare(Context, SIDES)
    # The side's character is in a word of the vocabulary.
    SLIP_IN_KNOWN_WORD = _declare(SIDES)
    # The slip is in this position.
    SLIP_AT = _declare(Position)
    # How often two listed names differ in just these two characters.
    SLIP_EXCHANGED = _declare()
    # How often the name's character is all that tells one listed name from another.
    SLIP_REPLACED = _declare()


COLUMNS = [feature.name.lower() + column for feature in Feature for column in feature.columns]
SIZE = len(COLUMNS)


@inline
def add(features: Floats, column: int, value: float) -> None:
    """A condition counts as 1 or 0. The index is unsigned to spare numba's test for a negative one."""
    features[np.uint64(column)] += np.float32(value)


@inline
def keep_max(features: Floats, column: int, value: float) -> None:
    at = np.uint64(column)
    features[at] = max(features[at], np.float32(value))


@inline
def by_side(label: int, side: int) -> int:
    """The offset of a column in a feature that has some axis and then SIDES.

    Pass a label's `.value`, because numba 0.60 fails if one helper is given members of two different enums.
    """
    return label * _SIDE_COUNT + side


@inline
def information_of(token: int) -> float:
    return surprise_of(token) / _NATS_IN_A_UNIT


@inline
def log_count(count: float) -> float:
    """The scale on which counts from the list are given."""
    return math.log(count) / _LOG_COUNT_SCALE
