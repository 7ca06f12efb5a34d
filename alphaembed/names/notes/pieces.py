"""Cuts a cell into pieces at its punctuation, and says what each piece looks like."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from alphaembed.names.kinds import KINDS
from alphaembed.names.notes.outline import (
    COUNTY_START,
    DIGIT,
    IN_FORM,
    IN_PLACE,
    IN_TRADE,
    LETTER,
    OTHER_CHINESE,
    PLACE_START,
    Outline,
)
from alphaembed.names.vocabulary import sections


def _any_of(*parts: str) -> str:
    """A pattern for the words that play these parts in a name, longest first."""
    words = {word for kind in KINDS.values() for part in parts for word in kind.get(part, "").split() if word[1:]}
    return "|".join(sorted(words, key=lambda word: (-len(word), word)))


# The last character of nearly every organisation's name.
LAST_CHARACTERS = "司厂店所站场馆院校社行队矿局厅园庄厦苑会"
_SHORTEST_NAME = 4
_OUTLETS = "|".join(sorted(sections("notes.txt")["outlet"]))
_ENDING = re.compile(
    f"{_any_of('branch', 'closing', 'body', 'unit')}|{_OUTLETS}|集团|银行|超市|药房|商城|基地|[{LAST_CHARACTERS}]"
)
_BRANCH = re.compile(f"(?:{_any_of('branch')})$")
_COMPANY = re.compile("公司|合伙企业|[限通]合伙|株式会社")
_LIMITED = re.compile("(?:有限|责任|股份)公司|合伙企业|[限通]合伙|株式会社")
_ENGLISH_FORM = re.compile(rf"(?<=[ ,.])(?:{_any_of('english')})(?![a-z0-9])")
_SHOP = re.compile("(?:[店站厅馆]|超市|药房)$")
_BANK = re.compile(
    "(?<=..)(?<!商业|村镇)银行|(?<=....)银行|(?<=..)(?:信用社|联社|农商行)|^[工农中建交招]行|^bank of |(?<=.) bank$"
)
_PAYMENT_COMPANY = re.compile("^(?:支付宝|财付通|银联|中国银联|网银在线)|支付.{0,6}公司$")

# These patterns read `Outline.classes`.
_PLACE = f"[{PLACE_START}{COUNTY_START}]{IN_PLACE}+"
_BRAND = re.compile(
    f"(?:{_PLACE}|[()])*"
    f"(?:[{OTHER_CHINESE}{LETTER}{DIGIT}][A-Za-z]|{COUNTY_START}{IN_PLACE}+[{OTHER_CHINESE}{IN_TRADE}])"
)
_PLACES_AND_FORM = re.compile(f"(?:{_PLACE})+(?:{IN_FORM}|$)")
_WORDS = re.compile("[A-Za-z]+")
_FROM_WORD_TO_WORD = re.compile("[A-Za-z](?:.*[A-Za-z])?", re.DOTALL)
# Latin words and codes hold together over spaces and light punctuation.
_WITHIN_LATIN = re.compile(r"[.,]{0,2} ?|[-_/#'@]|://| ?& ?")
_INNER_BRACKET = re.compile(rf" ?[(][A-Za-z& ]{{1,12}}[)](?:,? (?={LETTER}))? ?[A-Za-z]")


class Piece(NamedTuple):
    """A stretch of a cell. `text` is folded, and `before` and `after` are the punctuation on either side."""

    begin: int
    text: str
    classes: str
    before: str
    after: str

    @property
    def end(self) -> int:
        return self.begin + len(self.text)

    def cut(self, begin: int, end: int | None = None) -> "Piece":
        """Part of this piece, without any punctuation at its edges but a bracket that closes."""
        classes, size = self.classes, len(self.text)
        end = size if end is None else end
        if not begin and end == size:
            return self
        found = _FROM_WORD_TO_WORD.search(classes, begin, end)
        begin, end = found.span() if found else (begin, begin)
        end += classes.startswith(")", end) and classes.count("(", begin, end) > classes.count(")", begin, end)
        before = _WORDS.split(classes[:begin])[-1] if begin else self.before
        after = _WORDS.split(classes[end:], 1)[0] if end < size else self.after
        return Piece(self.begin + begin, self.text[begin:end], classes[begin:end], before, after)

    @property
    def is_bracketed(self) -> bool:
        return self.before.rstrip().endswith(tuple("([{【〔<"))

    @property
    def closes_bracket(self) -> bool:
        return bool(set(self.after) & set(")]}】〕>"))

    @property
    def is_label(self) -> bool:
        return self.after.lstrip(' ".').startswith((":", "="))

    @property
    def is_place(self) -> bool:
        return bool(re.fullmatch(f"(?:{_PLACE})+", self.classes))

    @property
    def is_form(self) -> bool:
        return set(self.classes) == {IN_FORM}

    @property
    def starts_with_place(self) -> bool:
        return self.classes.startswith(PLACE_START)

    @property
    def has_brand(self) -> bool:
        """After any place come words of its own: true of 华为技术有限公司, but not of 上海体育用品有限公司."""
        return bool(_BRAND.match(self.classes))

    @property
    def has_own_words(self) -> bool:
        """More than places and a legal form: 中国电信股份有限公司 has, and 湖南有限公司 has not."""
        return not _PLACES_AND_FORM.match(self.classes)

    @property
    def ends_in_trade(self) -> bool:
        return self.classes.endswith(IN_TRADE)

    @property
    def is_limited(self) -> bool:
        """It has a legal form that only a whole company has."""
        return bool((_ENGLISH_FORM if self.text.isascii() else _LIMITED).search(self.text))

    @property
    def is_closed(self) -> bool:
        """It ends as an organisation does."""
        return len(self.text.rstrip(")")) in self.endings()

    @property
    def is_branch(self) -> bool:
        return bool(_BRANCH.search(self.text))

    @property
    def is_shop(self) -> bool:
        return bool(_SHOP.search(self.text))

    @property
    def is_bank(self) -> bool:
        """Or a company that carries payments for others."""
        return bool(_BANK.search(self.text) or _PAYMENT_COMPANY.search(self.text))

    def endings(self) -> list[int]:
        """Each position at which an organisation's name could end."""
        return _endings(self.text)[0]

    def company_endings(self) -> list[int]:
        """Those of the endings that close a legal form, after which the name can only go on with a branch."""
        return _endings(self.text)[1]

    def place_starts(self) -> list[int]:
        return [found.start() for found in re.finditer(PLACE_START, self.classes)]


@lru_cache(1 << 10)
def _endings(text: str) -> tuple[list[int], list[int]]:
    """Several rules ask this of the same piece."""
    english = [found.end() for found in _ENGLISH_FORM.finditer(text)]
    chinese = (found.end() for found in _ENDING.finditer(text) if len(found[0]) > 1 or found.end() >= _SHORTEST_NAME)
    return sorted([*english, *chinese]), sorted([*english, *(found.end() for found in _COMPANY.finditer(text))])


def pieces_of(outline: Outline) -> list[Piece]:
    spans = list(_spans(outline))
    ends, begins = [0, *(end for _, end in spans)], [*(begin for begin, _ in spans), len(outline.text)]
    classes = outline.classes
    return [
        Piece(begin, outline.folded[begin:end], classes[begin:end], classes[previous:begin], classes[end:following])
        for (begin, end), previous, following in zip(spans, ends, begins[1:], strict=False)
    ]


def _spans(outline: Outline) -> Iterator[tuple[int, int]]:
    classes, runs = outline.classes, [found.span() for found in _WORDS.finditer(outline.classes)]
    at = 0
    while at < len(runs):
        begin, end = runs[at]
        at += 1
        while at < len(runs):
            gap = classes[end : runs[at][0]]
            if {classes[end - 1], classes[runs[at][0]]} <= {LETTER, DIGIT} and _WITHIN_LATIN.fullmatch(gap):
                joined = 1
            elif gap.strip() == "(" and _goes_on_after_bracket(outline, begin, end):
                joined = sum(start <= classes.index(")", end) for start, _ in runs[at:]) + 1
            else:
                break
            at += joined
            end = runs[at - 1][1]
        yield begin, end


def _goes_on_after_bracket(outline: Outline, begin: int, end: int) -> bool:
    """As 腾讯科技（深圳）有限公司 does. After a name that has ended, a bracket is a piece of its own."""
    so_far = Piece(begin, outline.folded[begin:end], outline.classes[begin:end], "", "")
    return bool(_INNER_BRACKET.match(outline.classes, end)) and not so_far.is_closed
