"""A piece of a cell, and what it looks like."""

import re
from functools import lru_cache
from typing import NamedTuple

from alphaembed.names.notes.characters import (
    DIGIT,
    IN_FORM,
    IN_PLACE,
    IN_TRADE,
    LETTER,
    OTHER_CHINESE,
    PUNCTUATION,
    PUNCTUATION_BYTE,
    SURE_PLACE_START,
    UNSURE_PLACE_START,
)
from alphaembed.names.notes.words import any_word, ends_with, kind_words, pattern_of, words_of

# One character, such as 厂, ends a name only if that has this many. In a shorter text it is as likely a brand's.
_SHORTEST_NAME = 4
_OPENING_BRACKETS, _CLOSING_BRACKETS = tuple("([{【〔<"), frozenset(")]}】〕>")

_BRANCH_WORDS = tuple(kind_words("branch"))
_KIND_ENDINGS = {word for word in kind_words("branch", "closing", "body", "unit") if len(word) > 1}
_ENDING = re.compile(
    any_word(_KIND_ENDINGS | words_of("outlet") | words_of("other ending") | words_of("last character"))
)
_ENGLISH_FORM = re.compile(f"(?<=[ ,.]){any_word(kind_words('english'))}(?![a-z0-9])")
_COMPANY_ENDING, _LIMITED_FORM = pattern_of("company ending"), pattern_of("limited form")
_BANK, _PAYMENT_CHANNEL = pattern_of("bank"), pattern_of("payment channel")


class Piece(NamedTuple):
    """A stretch of a cell that holds together."""

    # Its position in the cell.
    begin: int
    # Folded, with the class of each character.
    text: str
    classes: bytes
    # The punctuation on either side of it.
    before: str
    after: str

    @property
    def end(self) -> int:
        return self.begin + len(self.text)

    def cut(self, begin: int, end: int | None = None) -> "Piece":
        """Part of this piece, without any punctuation at its edges but a bracket that it opened."""
        text, classes, size = self.text, self.classes, len(self.text)
        end = size if end is None else min(end, size)
        if not begin and end == size:
            return self
        from_first_word = classes[begin:end].lstrip(PUNCTUATION_BYTE)
        if from_first_word:
            begin = end - len(from_first_word)
        end = begin + len(from_first_word.rstrip(PUNCTUATION_BYTE))
        if text.startswith(")", end) and text.count("(", begin, end) > text.count(")", begin, end):
            end += 1
        before, after = self.before, self.after
        if begin:
            previous_word_end = len(classes[:begin].rstrip(PUNCTUATION_BYTE))
            before = text[previous_word_end:begin]
        if end < size:
            next_word_begin = size - len(classes[end:].lstrip(PUNCTUATION_BYTE))
            after = text[end:next_word_begin]
        return Piece(self.begin + begin, text[begin:end], classes[begin:end], before, after)

    # By the punctuation around it.

    @property
    def is_bracketed(self) -> bool:
        return self.before.rstrip().endswith(_OPENING_BRACKETS)

    @property
    def closes_bracket(self) -> bool:
        return not _CLOSING_BRACKETS.isdisjoint(self.after)

    @property
    def is_label(self) -> bool:
        """A colon or an equals sign follows it."""
        return self.after.lstrip(' ".').startswith((":", "="))

    # By the kinds of word in it.

    @property
    def is_place(self) -> bool:
        """浙江杭州 is; 杭州分公司 is not."""
        return 0 < self._end_of_places() == len(self.text)

    @property
    def is_form(self) -> bool:
        """股份有限公司 is; 科技有限公司 is not."""
        return set(self.classes) == {IN_FORM}

    @property
    def starts_with_place(self) -> bool:
        """杭州青砚 does. 长兴青砚 does not, because a county without its 县 may be a brand."""
        return bool(self.classes) and self.classes[0] == SURE_PLACE_START

    @property
    def ends_in_trade(self) -> bool:
        """青砚包装 does; 青砚包装有限公司 does not."""
        return bool(self.classes) and self.classes[-1] == IN_TRADE

    @property
    def has_brand(self) -> bool:
        """After any places comes an unknown word: true of 上海青砚有限公司, not of 上海体育用品有限公司."""
        classes, at = self.classes, 0
        while at + 1 < len(classes):
            if self.text[at] in "()":
                at += 1
            elif (end := _end_of_place(classes, at)) > at:
                # Before a trade or an unknown word, a county may itself be the brand: 长兴机械.
                if classes[at] == UNSURE_PLACE_START and end < len(classes):
                    if classes[end] in (OTHER_CHINESE, IN_TRADE):
                        return True
                at = end
            else:
                return classes[at] in (OTHER_CHINESE, LETTER, DIGIT) and classes[at + 1] != PUNCTUATION
        return False

    @property
    def has_own_words(self) -> bool:
        """It is more than places and a legal form: 中国建筑有限公司 is, and 湖南有限公司 is not."""
        end = self._end_of_places()
        return not end or (end < len(self.classes) and self.classes[end] != IN_FORM)

    def first_place(self) -> int:
        """Where its first sure place begins, or -1."""
        return self.classes.find(SURE_PLACE_START)

    def has_place_at(self, at: int) -> bool:
        return at < len(self.classes) and self.classes[at] == SURE_PLACE_START

    def _end_of_places(self) -> int:
        """Where the run of places that opens it ends."""
        at = 0
        while (end := _end_of_place(self.classes, at)) > at:
            at = end
        return at

    # By how it ends.

    @property
    def is_complete(self) -> bool:
        """It ends as an organisation does: 青砚机械厂 is complete, and 青砚机械 is not."""
        return len(self.text.rstrip(")")) in _endings(self.text)

    @property
    def is_limited(self) -> bool:
        """It has a legal form that only a whole company has: 青砚有限公司 has, and 上海分公司 has not."""
        return bool((_ENGLISH_FORM if self.text.isascii() else _LIMITED_FORM).search(self.text))

    @property
    def is_branch(self) -> bool:
        return self.text.endswith(_BRANCH_WORDS)

    @property
    def is_shop(self) -> bool:
        return ends_with(self.text, "shop ending")

    @property
    def is_bank(self) -> bool:
        """A company that carries payments for others counts too. 青砚银行 is one; a bare 商业银行 is not."""
        return bool(_BANK.search(self.text) or _PAYMENT_CHANNEL.search(self.text))

    def endings(self) -> tuple[int, ...]:
        """Each position at which an organisation's name could end."""
        return _endings(self.text)

    def company_endings(self) -> tuple[int, ...]:
        """Each position at which a legal form ends, after which the name can go on only with a branch."""
        return _company_endings(self.text)


def _end_of_place(classes: bytes, begin: int) -> int:
    """Where the place that starts here ends; `begin`, if none starts here or only its first character is left."""
    if begin == len(classes) or classes[begin] not in (SURE_PLACE_START, UNSURE_PLACE_START):
        return begin
    end = begin + 1
    while end < len(classes) and classes[end] == IN_PLACE:
        end += 1
    return end if end > begin + 1 else begin


# Several rules ask these of the same piece.
@lru_cache(1 << 10)
def _endings(text: str) -> tuple[int, ...]:
    chinese = [found.end() for found in _ENDING.finditer(text) if len(found[0]) > 1 or found.end() >= _SHORTEST_NAME]
    return _with_english_forms(chinese, text)


@lru_cache(1 << 10)
def _company_endings(text: str) -> tuple[int, ...]:
    return _with_english_forms([found.end() for found in _COMPANY_ENDING.finditer(text)], text)


def _with_english_forms(endings: list[int], text: str) -> tuple[int, ...]:
    return tuple(sorted(endings + [found.end() for found in _ENGLISH_FORM.finditer(text)]))
