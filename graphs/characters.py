"""What is known about each common character: the table that scripts/tables/make.py generates."""

import string
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from graphs.kernels import Ints

_DATA = Path(__file__).with_name("data")
_DIGIT_READINGS = ("ling2", "yi1 yao1", "er4", "san1", "si4", "wu3", "liu4", "qi1", "ba1", "jiu3")
_LATIN_LOOKALIKES = {"0": "o", "1": "l", "i": "l", "5": "s", "8": "b", "2": "z"}
# Digits and Latin letters count as common characters, with this log frequency.
_ASCII_FREQUENCY = "10"


class Character(NamedTuple):
    """A row of `data/characters.tsv`, with every column left as text."""

    character: str
    # The readings are pinyin with tone digits, separated by spaces, the most usual first.
    readings: str = ""
    # This is the natural log of its count in a general corpus.
    frequency: str = "0"
    strokes: str = ""
    cangjie: str = ""
    corners: str = ""
    radical: str = ""
    phonetic: str = ""
    components: str = ""
    # This is a character that is often written in its place.
    variant: str = ""
    lookalikes: str = ""


@cache
def common_characters() -> dict[str, Character]:
    """The standard list of Chinese characters and GB 2312, then digits and Latin letters."""
    _header, *lines = (_DATA / "characters.tsv").read_text("utf-8").splitlines()
    rows = [Character(*line.split("\t")) for line in lines]
    readings = dict(zip(string.digits, _DIGIT_READINGS, strict=True))
    for character in string.digits + string.ascii_lowercase:
        twin = _LATIN_LOOKALIKES.get(character, "")
        rows.append(Character(character, readings.get(character, ""), _ASCII_FREQUENCY, variant=twin, lookalikes=twin))
    return {row.character: row for row in rows}


def outlines() -> Ints:
    """A vector for the printed shape of each Chinese row of `common_characters`, in an array of shape (rows, 64).

    Each vector has length 127, and look-alikes have a high dot product.
    """
    result: Ints = np.load(_DATA / "outlines.npy")
    return result


class Usage(NamedTuple):
    """How dictionary words relate pairs of Chinese rows of `common_characters`, as a CSR matrix by the lower row.

    A value's low byte says how common a word the two characters make. Its high byte says how alike the characters are
    that each of them makes words with. Both are in 40ths.
    """

    starts: Ints
    others: Ints
    values: Ints


def usage() -> Usage:
    return Usage(**np.load(_DATA / "usage.npz"))
