"""Compiles the lexicon from the word lists in `data/` and the table of kinds."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

from alphaembed.names import lexicon as role
from alphaembed.names import places
from alphaembed.names.kinds import FIRST_TELLING, KINDS, TELLING_WORDS
from alphaembed.names.lexicon import SLOTS, Lexicon, first_slot
from alphaembed.names.numbers import ENGLISH_NUMBERS
from graphs.kernels import Ints
from graphs.readings import syllables

_DATA = Path(__file__).with_name("data")
_SECTIONS = {
    "country": role.NATION,
    "abroad": role.ABROAD,
    "zone": role.ZONE,
    "street": role.STREET,
    "counter": role.COUNTER,
    "filler": role.FILLER,
    "trade ending": role.TRADE_ENDING,
    "brand word": role.BRAND_WORD,
    "trade": role.TRADE_WORD,
}
_PARTS = {
    "closing": [role.CLOSING],
    "form": [role.FORM_WORD],
    "cut": [role.CUT_FORM],
    "unit": [role.UNIT],
    "head": [role.HEAD],
    "body": [role.BODY, role.TRADE_WORD],
    "branch": [role.BRANCH_WORD],
    "counted": [role.COUNTED_BODY],
    "english": [role.ENGLISH_FORM],
}


@dataclass(slots=True)
class _Word:
    roles: int = 0
    provinces: int = 0
    meaning: int = 0
    synonyms: list[str] = field(default_factory=list)


def sections(file: str) -> dict[str, list[str]]:
    text = (_DATA / file).read_text("utf-8")
    return {section: words.split() for section, words in re.findall(r"^\[(.+)\]\n([^\[#]*)", text, re.M)}


@cache
def synonyms(section: str) -> list[tuple[str, str]]:
    """Pairs of another wording and the usual one."""
    return [(other, usual) for item in sections("synonyms.txt")[section] for other, usual in [item.split("=")]]


def glossary() -> list[tuple[list[str], list[str]]]:
    """English words, and the Chinese ones that they translate, the most usual first."""
    rows = (
        line.split("\t") for line in (_DATA / "glossary.tsv").read_text("utf-8").splitlines() if line[:1] not in "#"
    )
    return [(english.split("|"), chinese.split()) for english, chinese in rows]


@cache
def default_folds() -> Ints:
    """`Lexicon.folds`, for those who need not wait for the rest to be compiled."""
    shifts: Ints = np.load(_DATA / "folds.npz")["shifts"]
    return shifts + np.arange(len(shifts), dtype=np.int32)


@cache
def default_lexicon() -> Lexicon:
    words: dict[str, _Word] = defaultdict(_Word)
    for section, listed in sections("words.txt").items():
        for word in listed:
            words[word].roles |= 1 << _SECTIONS[section]
    for number, parts in enumerate(KINDS.values()):
        for part, texts in parts.items():
            for word in texts.split():
                words[word].roles |= sum(1 << bit for bit in _PARTS[part])
                words[word].meaning = number
    for number, word in enumerate(TELLING_WORDS, FIRST_TELLING):
        words[word].meaning = number
    codes = _add_places(words)
    _add_synonyms(words)
    trie, other_words = _build_trie(words)
    return Lexicon(default_folds(), trie, codes, other_words)


def _add_places(words: dict[str, _Word]) -> Ints:
    regions = places.regions(synonyms("place"))
    stems: dict[str, int] = defaultdict(int)
    english = {name: [chinese] for name, chinese in synonyms("english")}
    for region in regions:
        if stem := region.stem:
            stems[stem] |= 1 << (role.COUNTY if region.level == places.COUNTY else role.CITY)
            # A county's pinyin is as likely to be a brand.
            if region.pinyin and region.level != places.COUNTY:
                english.setdefault("".join(region.pinyin[: len(stem)]), []).append(stem)
    spelled = places.spellings(regions)
    rows: dict[tuple[int, ...], int] = {(): 0}
    for spelling, codes in spelled.items():
        word = words[spelling]
        word.roles |= stems.get(spelling, 1 << role.FULL_PLACE)
        word.provinces = sum({1 << (code // 10_000 - 10) % 63 for code in codes})
        word.meaning = rows.setdefault(codes, len(rows))
    for name, chinese in english.items():
        codes = tuple(code for stem in chinese for code in spelled.get(stem, ()))[: places.NAMESAKES]
        words[name] = _Word(1 << role.ENGLISH_PLACE, 0, rows.setdefault(codes, len(rows)), chinese)
    return np.array([[*codes, *[0] * places.NAMESAKES][: places.NAMESAKES] for codes in rows], np.int32)


def _add_synonyms(words: dict[str, _Word]) -> None:
    places_by_stem = [
        (places.Region(a, 0, []).stem or a, places.Region(b, 0, []).stem or b) for a, b in synonyms("place")
    ]
    for other, usual in synonyms("short") + places_by_stem:
        words[other].synonyms.append(usual)
        words[usual].synonyms.append(other)
    for initial, place in synonyms("initial"):
        words[initial].roles |= 1 << role.INITIAL_PLACE
        words[initial].synonyms.append(place)
    for english, chinese in glossary():
        for phrase in english:
            word = words[re.sub("[^a-z0-9]", "", phrase)]
            word.roles |= 1 << role.ENGLISH_WORD
            word.synonyms += chinese
    for text, value in ENGLISH_NUMBERS.items():
        words[text].roles |= 1 << role.NUMBER_WORD
        words[text].meaning = value
    pinyin = re.compile(f"(?:{'|'.join(syllable for syllable in syllables() if set(syllable) & set('aeiouv'))})+")
    for text, word in words.items():
        is_english = word.roles & (1 << role.ENGLISH_WORD | 1 << role.ENGLISH_FORM)
        if is_english and (len(text) > 3 or word.roles >> role.ENGLISH_FORM & 1) and not pinyin.fullmatch(text):
            word.roles |= 1 << role.FOREIGN


def _build_trie(words: dict[str, _Word]) -> tuple[Ints, Ints]:
    rows: dict[int, tuple[int, ...]] = {}
    slots, nothing = {"": SLOTS}, _Word()
    lists, size = ["\0"], 1
    for prefix in sorted({word[:end] for word in words for end in range(1, len(word) + 1)}):
        parent, code, word = slots[prefix[:-1]], ord(prefix[-1]), words.get(prefix, nothing)
        slot = first_slot(parent, code)
        while slot in rows:
            slot = (slot + 1) % SLOTS
        slots[prefix] = slot
        rows[slot] = parent << 21 | code, word.roles, word.provinces, word.meaning, size * bool(word.synonyms)
        if word.synonyms:
            lists.append("\0".join([*dict.fromkeys(word.synonyms), "", ""]))
            size += len(lists[-1])
    trie = np.zeros((SLOTS, 5), np.int64)
    trie[list(rows)] = list(rows.values())
    return trie, np.frombuffer(bytearray("".join(lists), "utf-32-le"), np.int32)
