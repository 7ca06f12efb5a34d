"""The edges of the word graph, as tables of text. Word edges need only their word, so they can be made anywhere."""

from collections import Counter
from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import combinations
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphs.characters import common_characters
from graphs.kernels import Floats, Ints
from graphs.readings import near_syllables, sounds_of
from graphs.weights import Weights

Style = Literal["fasttext", "combination"]
Texts = NDArray[np.str_]

MAX_WORD_LENGTH = 12
# Longer words get only their runs as combinations: 66 at most, where all subsets would be 4,096.
_ALL_COMBINATIONS_UP_TO = 5
_STROKE_GRAM = 4


class Kind(IntEnum):
    """Node kinds. The first four are numbered as in the metapath "3-2-1-0"."""

    PINYIN = 0
    CHARACTER = 1
    SUBWORD = 2
    WORD = 3
    STROKES = 4
    COMPONENT = 5


class Edges(NamedTuple):
    """Parallel arrays. `similarity` is 1 minus the edit distance between the ends, over the longer's length."""

    source_kind: Ints
    source: Texts
    target_kind: Ints
    target: Texts
    similarity: Floats

    @classmethod
    def between(cls, source_kind: Kind, sources: Any, target_kind: Kind, targets: Any, similarity: Any) -> "Edges":
        size = len(sources)
        return cls(
            np.full(size, source_kind, np.uint8),
            np.asarray(sources, np.str_),
            np.full(size, target_kind, np.uint8),
            np.asarray(targets, np.str_),
            np.full(size, similarity, np.float32),
        )

    @classmethod
    def join(cls, parts: Iterable["Edges"]) -> "Edges":
        nothing = cls.between(Kind.WORD, [], Kind.WORD, [], 1)
        return cls(*(np.concatenate(column) for column in zip(nothing, *parts, strict=True)))


def word_edges(words: Sequence[str], style: Style = "fasttext") -> Edges:
    """The edges that these words add; some repeat. Words are cut to MAX_WORD_LENGTH characters."""
    if style not in ("fasttext", "combination"):
        raise ValueError(f"style must be 'fasttext' or 'combination', not {style!r}")
    codes = np.array(words, f"U{MAX_WORD_LENGTH}").view(np.uint32).reshape(-1, MAX_WORD_LENGTH)
    lengths = np.count_nonzero(codes, axis=1)
    make = _fasttext_edges if style == "fasttext" else _combination_edges
    return Edges.join(
        edges for length in np.unique(lengths[lengths > 1]) for edges in make(codes[lengths == length, :length])
    )


def _texts(codes: Ints) -> Texts:
    return np.ascontiguousarray(codes).view(f"U{codes.shape[1]}").ravel()


def _fasttext_edges(codes: Ints) -> Iterable[Edges]:
    """Word to bigram to character; a two-character word goes straight to its characters."""
    length = codes.shape[1]
    pairs = [_texts(codes[:, start : start + 2]) for start in range(length - 1)]
    kind = Kind.WORD if length == 2 else Kind.SUBWORD
    for start, pair in enumerate(pairs):
        for column in (start, start + 1):
            yield Edges.between(kind, pair, Kind.CHARACTER, _texts(codes[:, column : column + 1]), 1 / 2)
        if length > 2:
            yield Edges.between(Kind.WORD, _texts(codes), Kind.SUBWORD, pair, 2 / length)
        if start:
            yield Edges.between(Kind.SUBWORD, pairs[start - 1], Kind.SUBWORD, pair, 1)


def _combination_edges(codes: Ints) -> Iterable[Edges]:
    """Word to each ordered choice of two or more of its characters, and each of those to its whole pinyin."""
    length = codes.shape[1]
    distinct, numbers = np.unique(codes, return_inverse=True)
    spoken = np.array([(sounds_of(chr(code)) or [chr(code)])[0] for code in distinct.tolist()])[
        numbers.reshape(codes.shape)
    ]
    if length <= _ALL_COMBINATIONS_UP_TO:
        choices = [list(choice) for size in range(2, length + 1) for choice in combinations(range(length), size)]
    else:
        choices = [list(range(begin, end)) for begin, end in combinations(range(length + 1), 2) if end - begin > 1]
    for choice in choices:
        pinyin = spoken[:, choice[0]]
        for column in choice[1:]:
            pinyin = np.char.add(np.char.add(pinyin, "'"), spoken[:, column])
        kind, part = Kind.WORD if len(choice) == length else Kind.SUBWORD, _texts(codes[:, choice])
        yield Edges.between(kind, part, Kind.PINYIN, pinyin.astype(f"U{np.char.str_len(pinyin).max()}"), 1)
        if kind == Kind.SUBWORD:
            yield Edges.between(Kind.WORD, _texts(codes), kind, part, len(choice) / length)


def character_edges(extra: Iterable[str], weights: Weights) -> Edges:
    """The sounds and shapes of all common characters and of `extra` ones, and the confusions between syllables."""
    common = common_characters()
    links: dict[Kind, list[tuple[str, str, float]]] = {kind: [] for kind in Kind}
    for char in {*common, *extra}:
        links[Kind.PINYIN] += [(char, sound, weights.polyphone if i else 1) for i, sound in enumerate(sounds_of(char))]
    for char, row in common.items():
        strokes = f"<{row.strokes}>"
        grams = {strokes[start : start + _STROKE_GRAM] for start in range(len(strokes) - _STROKE_GRAM + 1)}
        links[Kind.STROKES] += [(char, gram, 1) for gram in grams]
        # A character is a component of its own, which joins 马 to 妈.
        for part in {char, *row.components}:
            size = len(common[part].strokes) if part in common else 0
            links[Kind.COMPONENT].append((char, part, min(1, (size or 3) / (len(row.strokes) or 10))))
        links[Kind.CHARACTER] += [(char, other, 1 / (2 + rank)) for rank, other in enumerate(row.lookalikes)]
    for kind in (Kind.STROKES, Kind.COMPONENT):
        # A shape that one character has joins nothing, and one that hundreds have says little.
        uses = Counter(shape for _, shape, _ in links[kind])
        links[kind] = [
            (char, shape, share / uses[shape] ** 0.5) for char, shape, share in links[kind] if uses[shape] > 1
        ]

    parts = [
        Edges.between(Kind.CHARACTER, sources, kind, targets, shares)
        for kind, rows in links.items()
        if rows
        for sources, targets, shares in [zip(*rows, strict=True)]
    ]
    # Each pair is one edit apart, counting zh, ng and hu as one letter.
    near = near_syllables()
    shares = [getattr(weights, kind) * (1 - 1 / (1 + max(map(len, pair)))) for pair, kind in near.items()]
    left, right = zip(*near, strict=True)
    return Edges.join([*parts, Edges.between(Kind.PINYIN, left, Kind.PINYIN, right, shares)])
