"""From lines of text to words."""

import unicodedata
from collections.abc import Callable

from alphaembed.errors import InputError, require
from alphaembed.messages import Problem

Tokeniser = Callable[[str], list[str]]


def tokeniser_named(name: str) -> Tokeniser:
    if name == "whitespace":
        return str.split
    if name == "characters":
        return lambda line: list("".join(line.split()))
    if name == "jieba":
        jieba = require("jieba", "jieba")
        jieba.setLogLevel("WARNING")
        return lambda line: [word for word in jieba.cut(line) if not word.isspace()]
    raise InputError(Problem.UNKNOWN_TOKENISER(tokeniser=name))


def is_punctuation(word: str) -> bool:
    """Whether a word has only punctuation and symbols, as "……" and "￥" do and "C++" does not."""
    return all(unicodedata.category(character).startswith(("P", "S")) for character in word)
