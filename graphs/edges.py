"""The edges of the word graph, as tables of text. Word edges need only their word, so they can be made anywhere."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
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
# A link is a character, the text of the node that it is joined to, and their similarity. Every build makes so many
# that a plain tuple is worth its speed.
_Link = tuple[str, str, float]

MAX_WORD_LENGTH = 12
# Longer words get only their runs as combinations: 66 at most, where all subsets would be 4,096.
_ALL_COMBINATIONS_UP_TO = 5
# Characters are joined by the runs of this many strokes that they share, as in cw2vec.
_STROKE_GRAM = 4
# These stand in for stroke counts that the table lacks.
_USUAL_COMPONENT_STROKES, _USUAL_CHARACTER_STROKES = 3, 10


class Kind(IntEnum):
    """Node kinds. The first four are numbered as in the metapath "3-2-1-0"."""

    PINYIN = 0
    CHARACTER = 1
    SUBWORD = 2
    WORD = 3
    STROKES = 4
    COMPONENT = 5


class Edges(NamedTuple):
    """Parallel arrays, with an item for each edge.

    `similarity` is 1 minus the edit distance between the ends, over the longer's length.
    """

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
        # This gives the columns their types when there are no parts.
        nothing = cls.between(Kind.WORD, [], Kind.WORD, [], similarity=1)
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
    """Code points of shape (words, length) as one text for each word."""
    return np.ascontiguousarray(codes).view(f"U{codes.shape[1]}").ravel()


def _fasttext_edges(codes: Ints) -> Iterable[Edges]:
    """Join words of one length to their bigrams, and those to their characters and to the next bigram.

    A two-character word is its own bigram, so it goes straight to its characters.
    """
    length = codes.shape[1]
    bigrams = [_texts(codes[:, start : start + 2]) for start in range(length - 1)]
    kind = Kind.WORD if length == 2 else Kind.SUBWORD
    for start, bigram in enumerate(bigrams):
        for column in (start, start + 1):
            yield Edges.between(kind, bigram, Kind.CHARACTER, _texts(codes[:, [column]]), similarity=1 / 2)
        if length > 2:
            yield Edges.between(Kind.WORD, _texts(codes), Kind.SUBWORD, bigram, similarity=2 / length)
        if start:
            yield Edges.between(Kind.SUBWORD, bigrams[start - 1], Kind.SUBWORD, bigram, similarity=1)


def _combination_edges(codes: Ints) -> Iterable[Edges]:
    """Join words of one length to each ordered choice of two or more of their characters, and those to their pinyin."""
    length = codes.shape[1]
    syllables = _usual_syllables(codes)
    if length <= _ALL_COMBINATIONS_UP_TO:
        choices = [list(choice) for size in range(2, length + 1) for choice in combinations(range(length), size)]
    else:
        choices = [list(range(begin, end)) for begin, end in combinations(range(length + 1), 2) if end - begin > 1]
    for choice in choices:
        pinyin = syllables[:, choice[0]]
        for column in choice[1:]:
            pinyin = np.char.add(np.char.add(pinyin, "'"), syllables[:, column])
        # numpy leaves room for the longest syllable in every place, which would widen the whole table of edges.
        pinyin = pinyin.astype(f"U{np.char.str_len(pinyin).max()}")
        kind = Kind.WORD if len(choice) == length else Kind.SUBWORD
        part = _texts(codes[:, choice])
        yield Edges.between(kind, part, Kind.PINYIN, pinyin, similarity=1)
        if kind == Kind.SUBWORD:
            yield Edges.between(Kind.WORD, _texts(codes), kind, part, similarity=len(choice) / length)


def _usual_syllables(codes: Ints) -> Texts:
    """The usual syllable of each code point, in the same shape. A character that has none stands for itself."""
    distinct, numbers = np.unique(codes, return_inverse=True)
    syllables = [(sounds_of(character) or [character])[0] for character in map(chr, distinct.tolist())]
    return np.array(syllables)[numbers.reshape(codes.shape)]


def character_edges(extra: Iterable[str], weights: Weights) -> Edges:
    """The sounds and shapes of all common characters and of `extra` ones, and the confusions between syllables."""
    links_by_kind = {
        Kind.PINYIN: list(_sound_links({*common_characters(), *extra}, weights.polyphone)),
        Kind.CHARACTER: list(_lookalike_links()),
        Kind.STROKES: _favour_rare_shapes(list(_stroke_links())),
        Kind.COMPONENT: _favour_rare_shapes(list(_component_links())),
    }
    parts = []
    for kind, links in links_by_kind.items():
        characters, targets, similarities = zip(*links, strict=True)
        parts.append(Edges.between(Kind.CHARACTER, characters, kind, targets, similarities))
    return Edges.join([*parts, _syllable_edges(weights)])


def _sound_links(characters: Iterable[str], polyphone_weight: float) -> Iterator[_Link]:
    for character in characters:
        for rank, sound in enumerate(sounds_of(character)):
            yield character, sound, 1 if rank == 0 else polyphone_weight


def _lookalike_links() -> Iterator[_Link]:
    """The closest look-alike has a similarity of 1/2, the next 1/3, and so on."""
    for character, row in common_characters().items():
        for rank, other in enumerate(row.lookalikes, start=2):
            yield character, other, 1 / rank


def _stroke_links() -> Iterator[_Link]:
    for character, row in common_characters().items():
        # The brackets tell the first and last strokes from the same run in the middle.
        strokes = f"<{row.strokes}>"
        for gram in {strokes[start : start + _STROKE_GRAM] for start in range(len(strokes) - _STROKE_GRAM + 1)}:
            yield character, gram, 1


def _component_links() -> Iterator[_Link]:
    """A component is as similar to a character as the share of its strokes that it makes up."""
    common = common_characters()
    for character, row in common.items():
        strokes = len(row.strokes) or _USUAL_CHARACTER_STROKES
        # A character is a component of its own, which joins 马 to 妈.
        for component in {character, *row.components}:
            component_strokes = len(common[component].strokes) if component in common else 0
            yield character, component, min(1, (component_strokes or _USUAL_COMPONENT_STROKES) / strokes)


def _favour_rare_shapes(links: list[_Link]) -> list[_Link]:
    """A shape that one character has joins nothing, and one that hundreds have says little."""
    uses = Counter(shape for _, shape, _ in links)
    return [
        (character, shape, similarity / uses[shape] ** 0.5) for character, shape, similarity in links if uses[shape] > 1
    ]


def _syllable_edges(weights: Weights) -> Edges:
    """Join easily confused syllables. Each pair is one edit apart, counting zh, ng and hu as one letter."""
    near = near_syllables()
    similarities = []
    for pair, confusion in near.items():
        # Adding 1 to the length leaves two syllables of one letter with some similarity.
        longer = max(map(len, pair))
        similarities.append(getattr(weights, confusion) * (1 - 1 / (1 + longer)))
    left, right = zip(*near, strict=True)
    return Edges.between(Kind.PINYIN, left, Kind.PINYIN, right, similarities)
