"""Pinyin syllables, and the ways in which one is taken for another."""

import re
from collections import defaultdict
from functools import cache
from itertools import combinations

from graphs.characters import common_characters

# Each rule rewrites a syllable so that the ones people confuse become equal.
CONFUSIONS = {
    "retroflex": (r"^([zcs])h", r"\1"),
    "nasal": (r"(?<=[aei])ng$", "n"),
    "lateral": (r"^[nr](?=[aeiouv])", "l"),
    "labial": (r"^hu(?=.)|^h(?=u$)", "f"),
}


@cache
def rare_readings() -> dict[int, str]:
    """The usual reading of every code point that has one, such as "xun4"."""
    from pypinyin.contrib.tone_convert import to_tone3
    from pypinyin.pinyin_dict import pinyin_dict

    numbered = cache(lambda reading: to_tone3(reading, neutral_tone_with_five=True))
    return {code: numbered(readings.partition(",")[0]) for code, readings in pinyin_dict.items()}


def readings_of(character: str) -> list[str]:
    """Every common reading, with tone digits, the most usual first."""
    if common := common_characters().get(character):
        return common.readings.split()
    # A rare character's reading is of use only if some common character has the same syllable.
    rare = rare_readings().get(ord(character), "")
    return [rare] if _without_tone(rare) in syllables() else []


def _without_tone(reading: str) -> str:
    return reading[:-1]


def sounds_of(character: str) -> list[str]:
    """The distinct toneless syllables of a character."""
    return list(dict.fromkeys(_without_tone(reading) for reading in readings_of(character)))


@cache
def syllables() -> dict[str, int]:
    """Toneless syllables, numbered from 1; ü is written v."""
    found = {_without_tone(reading) for row in common_characters().values() for reading in row.readings.split()}
    return {syllable: number for number, syllable in enumerate(sorted(filter(str.isascii, found)), 1)}


def blur(syllable: str) -> str:
    """One spelling for all the syllables that `CONFUSIONS` joins."""
    for pattern, replacement in CONFUSIONS.values():
        syllable = re.sub(pattern, replacement, syllable)
    return syllable


def split_syllable(syllable: str) -> tuple[str, str]:
    """The initial and the final, such as "zh" and "ang". The initial of "an" is empty."""
    final = re.sub(r"^(?:[zcs]h|[^aeiouv])", "", syllable)
    return syllable[: len(syllable) - len(final)], final


@cache
def near_syllables() -> dict[tuple[str, str], str]:
    """Pairs of syllables that are easily confused, and why: a key of `CONFUSIONS`, or "letter" for one slip."""
    groups: dict[tuple[str, str], set[str]] = defaultdict(set)
    for syllable in syllables():
        # Two syllables are one slip apart if they fit one pattern, with "?" in place of a letter or between two.
        for cut in range(len(syllable) + 1):
            groups["letter", f"{syllable[:cut]}?{syllable[cut + 1 :]}"].add(syllable)
            groups["letter", f"{syllable[:cut]}?{syllable[cut:]}"].add(syllable)
    for kind, (pattern, replacement) in CONFUSIONS.items():
        for syllable in syllables():
            groups[kind, re.sub(pattern, replacement, syllable)].add(syllable)
    # The named confusions come last, so they replace "letter" for a pair that is both.
    return {pair: kind for (kind, _), group in groups.items() for pair in combinations(sorted(group), 2)}
