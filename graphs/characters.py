"""What is known about each common character: the table that scripts/make_tables.py generates."""

import string
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from graphs.kernels import Ints

_DATA = Path(__file__).with_name("data")
_DIGIT_READINGS = ("ling2", "yi1 yao1", "er4", "san1", "si4", "wu3", "liu4", "qi1", "ba1", "jiu3")
_LATIN_LOOKALIKES = {"0": "o", "1": "l", "i": "l", "5": "s", "8": "b", "2": "z"}


class Character(NamedTuple):
    character: str
    # Pinyin with tone digits, the most usual first.
    readings: str = ""
    # The natural log of its count in a general corpus.
    frequency: str = "0"
    strokes: str = ""
    cangjie: str = ""
    corners: str = ""
    radical: str = ""
    phonetic: str = ""
    components: str = ""
    # A character that is often written in its place.
    variant: str = ""
    lookalikes: str = ""


@cache
def common_characters() -> dict[str, Character]:
    """The standard list of Chinese characters and GB 2312, then digits and Latin letters."""
    rows = [Character(*line.split("\t")) for line in (_DATA / "characters.tsv").read_text("utf-8").splitlines()[1:]]
    readings = dict(zip(string.digits, _DIGIT_READINGS, strict=True))
    for char in string.digits + string.ascii_lowercase:
        twin = _LATIN_LOOKALIKES.get(char, "")
        rows.append(Character(char, readings.get(char, ""), "10", variant=twin, lookalikes=twin))
    return {row.character: row for row in rows}


def outlines() -> Ints:
    """(Chinese rows of `common_characters`, 64) of length 127: look-alikes have a high dot product."""
    result: Ints = np.load(_DATA / "outlines.npy")
    return result


class Usage(NamedTuple):
    """How dictionary words relate two Chinese rows of `common_characters`, as CSR by the lower row.

    A value's low byte says how common a word the two make, and its high byte how alike their partners are; in 40ths.
    """

    starts: Ints
    others: Ints
    values: Ints


def usage() -> Usage:
    return Usage(**np.load(_DATA / "usage.npz"))
