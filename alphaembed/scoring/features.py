"""Everything that the ranker is told about a query and a name, declared once.

A feature with a wording also marks the characters that it is about, and `explain` reports it in those words.
Amounts of information are in units of eight nats, and counts from the list are logarithms.
"""

from enum import IntEnum
from itertools import product

import numpy as np

from alphaembed.names.kinds import KINDS, TELLING_WORDS
from graphs.kernels import Floats, inline

# What a word does in its name.
ROLES = (
    "place",
    "brand",
    "letters",
    "trade",
    "unknown_trade",
    "form",
    "branch",
    "branch_word",
    "branch_place",
    "number",
)
IN_PLACE, IN_BRAND, IN_LETTERS, IN_TRADE, IN_UNKNOWN_TRADE, IN_FORM, IN_BRANCH, IN_BRANCH_WORD = range(8)
IN_BRANCH_PLACE, IN_NUMBER = range(8, 10)
SIDES = ("query", "name")
QUERY, NAME = range(2)
_FIELDS = ("region", "brand", "trade", "form", "branch")
_RELATIONS = ("same", "contains", "inside", "same_city", "same_province", "apart", "unplaced")
_LEVELS = ("province", "city", "county", "zone", "guessed", "country")
_KINDS = tuple(kind or "none" for kind in KINDS)
# Beyond this a value says nothing more, and the ranker has seen too few to go by.
CEILING = 6.0


class Feature(IntEnum):
    """A wording, then axes. A feature has a column for each combination of its axes, and its value is the first."""

    wording: str
    columns: list[str]

    def __new__(cls, wording: str = "", *axes: tuple[str, ...]) -> "Feature":
        first = sum(len(earlier.columns) for earlier in cls.__members__.values())
        feature = int.__new__(cls, first)
        feature._value_, feature.wording = first, wording
        feature.columns = ["".join(f".{label}" for label in labels) for labels in product(*axes)]
        return feature

    BIAS = ""

    # Each side by itself.
    LENGTH = "", SIDES
    SHORTNESS = "", ("two", "three", "four", "five")
    INFORMATION = "", SIDES
    HAS_KIND = "", _KINDS, SIDES
    HAS_BRANCH = "", SIDES
    IS_LATIN = "", SIDES
    IS_ENGLISH = "", SIDES
    REVERSED = ""
    PROMINENCE = ""
    LIST_SIZE = ""

    # What one side has and the other lacks, word by word.
    KEPT = "", ROLES, SIDES
    LEFT_OUT = "left out", ROLES
    ADDED = "not in the name", ROLES
    LOST_INFORMATION = "", ROLES, SIDES
    TAIL_CUT = "", ROLES, SIDES
    HEAD_CUT = "", ROLES, SIDES
    CUT_INFORMATION = "", ROLES, SIDES
    LOST_CHARACTERS = "", SIDES
    LOST_SHARE = "", SIDES
    LOST_RAREST = "", SIDES
    LOST_LEADING = "", SIDES
    LOST_INNER = "", SIDES
    LOST_TRAILING = "", SIDES
    LOST_RUNS = "", SIDES
    LOST_KIND = "", _KINDS, SIDES
    LOST_WORD = "", TELLING_WORDS, SIDES
    LOST_SUFFIXES = "", SIDES
    BRAND_FOUND = "", SIDES
    BRANCH_LOST = "", SIDES
    EXCHANGE_MARK = "exchange mark"
    CUT_OFF = ""

    # What the list says of the words that differ.
    WORD_SEEN = "", SIDES
    WORD_REPLACED = "", SIDES
    WORD_DROPPED = "", SIDES
    OTHER_WORD = "another word", ROLES
    WORDS_EXCHANGED = ""
    WORDS_NEAR = ""

    # Places, numbers and kinds of organisation.
    LOST_PLACE = "", _LEVELS, SIDES
    LOST_PLACE_LIES = "", _RELATIONS, SIDES
    LOST_PLACE_IMPLIED = "", SIDES
    PLACE_AS_WORD = "", SIDES
    OTHER_PLACE = "another place", _RELATIONS
    SAME_NUMBER = "same number"
    OTHER_NUMBER = "another number"
    SAME_KIND = "", ("same", "family")
    OTHER_KIND = "another kind of body", ("sibling", "stranger")
    OTHER_PART = ""
    DEEPER = "", SIDES

    # The order of what both sides have.
    CROSSED = "", _FIELDS, _FIELDS
    JOINED = ""
    LONGEST_RUN = ""
    WORD_BROKEN = "", ROLES
    BROKEN_FAMILIARITY = ""
    JUMPS = "", ("between_words", "from_inside", "to_inside")
    STARTS_AT = "", ("start", "brand", "word", "inside")
    SWAPPED = "swapped"
    MOVED = "moved", ("place", "other")

    # Other ways to write the same thing.
    SYNONYM = "another wording", ("place", "other")
    TRANSLATION = "translation", ROLES
    PINYIN = "pinyin", ("exact", "loose")
    INITIALS = "initials", ("brand", "other")
    BRAND_SPELLED = ""
    SOUNDS_ALIKE = "", ("initial", "initial_group", "prefix", "of_name", "of_query", "unechoed")
    PINYIN_CHANGED = ""

    # Characters in place of others. SLIP features describe the least likely one.
    TYPOS = "", ROLES
    VARIANT = "variant"
    SAME_SOUND = "same sound"
    SIMILAR_SOUND = "similar sound"
    SIMILAR_SHAPE = "similar shape"
    OTHER_CHARACTER = "different character"
    # Alike in nothing at all, in a word so short that it is then another word.
    UNLIKE = ""
    SLIP_SOUND = "", ("syllable", "tone", "other_reading", "blurred", "one_letter", "initial", "final", "homophones")
    SLIP_SHAPE = "", ("outline", "strokes", "cangjie", "corners", "components", "radical", "phonetic", "stroke_gap")
    SLIP_USAGE = "", ("vector", "typed_frequency", "meant_frequency", "word_together", "used_alike")
    SLIP_SURPRISE = "", ("own", "next", "in_brands"), SIDES
    SLIP_FAMILIAR = "", ("before", "after", "word"), SIDES
    SLIP_IN_KNOWN_WORD = "", SIDES
    SLIP_AT = "", ("first", "last", "of_two", "of_three", "numerals", "directions", "letters")
    SLIP_EXCHANGED = ""
    SLIP_REPLACED = ""


COLUMNS = [feature.name.lower() + column for feature in Feature for column in feature.columns]
SIZE = len(COLUMNS)


@inline
def note(out: Floats, feature: Feature, column: int, value: float) -> None:
    out[np.uint64(feature.value + column)] += np.float32(value)


@inline
def note_most(out: Floats, feature: Feature, column: int, value: float) -> None:
    at = np.uint64(feature.value + column)
    out[at] = max(out[at], np.float32(value))
