"""The result of aligning a query with a name: what became of each character on either side.

Throughout scoring, `i` is a position in the query and `j` is one in the name. A `typed` token comes from the query,
and a `listed` one from the name.
"""

from typing import NamedTuple

import numpy as np

from alphaembed.names.tokens import MAX_NAME_LENGTH, code_of, word_end
from graphs.kernels import Ints, inline

# An edit says how a character relates to the other side. Those before TYPO all keep its meaning.
SAME = 0
PINYIN = 1  # teng for 腾
LOOSE_PINYIN = 2  # the pinyin of a rarer or a blurred reading: zong for 中
INITIAL = 3  # t for 腾
SYNONYM = 4  # part of a short form, a former place name or a translation
SAME_NUMBER = 5  # 38 for 三十八
SWAPPED = 6  # it changed places with its neighbour
MOVED = 7  # part of a run that the other side has elsewhere
# Only an English query has these four. The name's side has SYNONYM for the first three, and LOOSE_PINYIN for the last.
RARER_TRANSLATION = 8  # not the word's usual one: University for 学院
PARTIAL_TRANSLATION = 9  # Chemistry for the 化 of 理化
SHARED_TRANSLATION = 10  # another word has it too: Academy and Sciences for 科学院
ROMANISED = 11  # Wing for 荣
TYPO = 12  # another character stands in its place
GAP = 13  # the other side has nothing for it

NO_REASON = 0
# This stands for a position that was not found.
NOWHERE = -1
_EDITS, _PARTNERS, _REASONS = _ROWS = range(3)


class Side(NamedTuple):
    """The query or the name of an aligned pair. Every array is indexed by the position of a character."""

    tokens: Ints
    edits: Ints
    # The position on the other side that the character is paired with. It means nothing for a GAP.
    partners: Ints
    # The `Feature` in whose wording `explain` reports the character, or NO_REASON. Measuring the features sets it.
    reasons: Ints


def new_side_storage() -> Ints:
    return np.zeros((len(_ROWS), MAX_NAME_LENGTH + 1), np.int32)


@inline
def side_of(tokens: Ints, storage: Ints) -> Side:
    return Side(tokens, storage[_EDITS], storage[_PARTNERS], storage[_REASONS])


@inline
def is_matched(edit: int) -> bool:
    """Whether the other side has this character, in any wording or position."""
    return edit < TYPO


@inline
def pair(query: Side, name: Side, i: int, j: int, edit: int) -> None:
    query.edits[i] = name.edits[j] = edit
    query.partners[i], name.partners[j] = j, i


@inline
def pair_spans(query: Side, name: Side, i: int, typed_size: int, j: int, listed_size: int, edit: int) -> None:
    """Pair two spans that may differ in length, spreading the shorter over the longer."""
    steps = max(typed_size, listed_size)
    for step in range(steps):
        pair(query, name, i + step * typed_size // steps, j + step * listed_size // steps, edit)


@inline
def find_unpaired(name: Side, text: Ints, begin: int, size: int) -> int:
    """Where the unpaired part of the name first has the `size` characters of `text` from `begin` on."""
    for j in range(len(name.tokens) - size + 1):
        if has_text_at(name, j, text, begin, size, GAP):
            return j
    return NOWHERE


@inline
def has_text_at(name: Side, j: int, text: Ints, begin: int, size: int, edit: int) -> bool:
    """Whether the name has those characters of `text` from `j` on, all with this edit. It must have room for them."""
    same = 0
    while (
        same < size and code_of(name.tokens[j + same]) == code_of(text[begin + same]) and name.edits[j + same] == edit
    ):
        same += 1
    return same == size


@inline
def explain_together(query: Side, name: Side, i: int, j: int, reason: int) -> None:
    """Give the words that begin at `i` and `j` one reason, and make them each other's partners.

    That overwrites what alignment found, so it must come after every feature that follows the partners in order.
    """
    for at in range(i, word_end(query.tokens, i)):
        query.reasons[at], query.partners[at] = reason, j
    for at in range(j, word_end(name.tokens, j)):
        name.reasons[at], name.partners[at] = reason, i
