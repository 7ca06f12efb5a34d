"""Compiles the lexicon from the word lists in `data/` and the table of kinds."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

from alphaembed.names import lexicon as role
from alphaembed.names import places
from alphaembed.names.kinds import FIRST_TELLING, KINDS, TELLING_WORDS
from alphaembed.names.lexicon import ROOT, SLOTS, TRIE_COLUMNS, Lexicon, edge_key, first_slot, role_bits
from alphaembed.names.numbers import ENGLISH_NUMBERS
from graphs.kernels import Ints
from graphs.readings import syllables

DATA = Path(__file__).with_name("data")
# The roles of the words in each section of words.txt, and in each part of the table of kinds.
_SECTIONS = {
    "country": role.NATION,
    "abroad": role.ABROAD,
    "zone": role.ZONE,
    "street": role.STREET,
    "counter": role.COUNTER,
    "filler": role.FILLER,
    "place ending": role.PLACE_ENDING,
    "ordinal ending": role.ORDINAL_ENDING,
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
# An English word shorter than this is as likely a set of initials, unless it is a legal form.
_SHORTEST_FOREIGN_WORD = 4
# Plurals are made for words of this length or more, unless they end as a plural, an adjective or a participle does.
_SHORTEST_NOUN = 4
_HAS_NO_PLURAL = ("s", "ic", "cal", "nal", "ral", "ed", "ing", "ive", "ar", "ology")


@dataclass(slots=True)
class _Word:
    roles: int = 0
    provinces: int = 0
    meaning: int = 0
    synonyms: list[str] = field(default_factory=list)


def sections(file: str) -> dict[str, list[str]]:
    """The words under each [title] of a file in `data/`. A comment ends a section."""
    text = (DATA / file).read_text("utf-8")
    return {section: words.split() for section, words in re.findall(r"^\[(.+)\]\n([^\[#]*)", text, re.M)}


@cache
def synonyms(section: str) -> list[tuple[str, str]]:
    """Pairs of another wording and the usual one."""
    return [(other, usual) for item in sections("synonyms.txt")[section] for other, usual in [item.split("=")]]


def glossary() -> list[tuple[list[str], list[str]]]:
    """English words, and the Chinese ones that they translate, the most usual first."""
    lines = (DATA / "glossary.tsv").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines if line and not line.startswith("#"))
    return [(english.split("|"), chinese.split()) for english, chinese in rows]


@cache
def default_folds() -> Ints:
    """`Lexicon.folds`, for those who need not wait for the rest to be compiled."""
    # Most characters fold to themselves, so the file compresses well as differences.
    shifts: Ints = np.load(DATA / "folds.npz")["shifts"]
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
                words[word].roles |= role_bits(*_PARTS[part])
                words[word].meaning = number
    for number, word in enumerate(TELLING_WORDS, FIRST_TELLING):
        words[word].meaning = number
    place_codes = _add_places(words)
    _add_synonyms(words)
    _add_english(words)
    _add_romanisations(words)
    trie, synonym_lists = _build_trie(words)
    return Lexicon(default_folds(), trie, place_codes, synonym_lists)


def _add_places(words: dict[str, _Word]) -> Ints:
    """Return `Lexicon.places`. A place word's meaning is its row there."""
    regions = places.regions(synonyms("place"))
    stem_roles: dict[str, int] = defaultdict(int)
    stems_by_english = {english: [stem] for english, stem in synonyms("english")}
    for region in regions:
        if stem := region.stem:
            stem_roles[stem] |= role_bits(role.COUNTY if region.level == places.COUNTY else role.CITY)
            # A county's pinyin is as likely to be a brand.
            if region.pinyin and region.level != places.COUNTY:
                stems_by_english.setdefault("".join(region.pinyin[: len(stem)]), []).append(stem)

    codes_by_spelling = places.spellings(regions)
    row_by_codes: dict[tuple[int, ...], int] = {(): 0}
    for spelling, codes in codes_by_spelling.items():
        word = words[spelling]
        word.roles |= stem_roles.get(spelling, role_bits(role.FULL_PLACE))
        word.provinces = sum({places.province_bit(code) for code in codes})
        word.meaning = row_by_codes.setdefault(codes, len(row_by_codes))
    for english, stems in stems_by_english.items():
        codes = tuple(code for stem in stems for code in codes_by_spelling.get(stem, ()))[: places.NAMESAKES]
        row = row_by_codes.setdefault(codes, len(row_by_codes))
        words[english] = _Word(roles=role_bits(role.ENGLISH_PLACE), meaning=row, synonyms=stems)
    return np.array([codes + (0,) * (places.NAMESAKES - len(codes)) for codes in row_by_codes], np.int32)


def _add_synonyms(words: dict[str, _Word]) -> None:
    renamed = [(places.stem_of(old) or old, places.stem_of(new) or new) for old, new in synonyms("place")]
    for other, usual in synonyms("short") + renamed:
        words[other].synonyms.append(usual)
        words[usual].synonyms.append(other)
    for initial, place in synonyms("initial"):
        words[initial].roles |= role_bits(role.INITIAL_PLACE)
        words[initial].synonyms.append(place)


def _add_english(words: dict[str, _Word]) -> None:
    translations_by_text: dict[str, list[str]] = defaultdict(list)
    for phrases, translations in glossary():
        for phrase in phrases:
            translations_by_text[phrase.replace(" ", "")] += translations
    # A plural that the glossary lists keeps its own translations: "works" is not more than one "work".
    plurals = {_plural(text): listed for text, listed in translations_by_text.items() if len(text) >= _SHORTEST_NOUN}
    for text, translations in (plurals | translations_by_text).items():
        words[text].roles |= role_bits(role.ENGLISH_WORD)
        words[text].synonyms += translations
    for text, value in ENGLISH_NUMBERS.items():
        words[text].roles |= role_bits(role.NUMBER_WORD)
        words[text].meaning = value

    with_vowel = (syllable for syllable in syllables() if set(syllable) & set("aeiouv"))
    pinyin = re.compile(f"(?:{'|'.join(with_vowel)})+")
    for text, word in words.items():
        is_form = word.roles & (1 << role.ENGLISH_FORM)
        is_long_word = word.roles & (1 << role.ENGLISH_WORD) and len(text) >= _SHORTEST_FOREIGN_WORD
        if (is_form or is_long_word) and not pinyin.fullmatch(text):
            word.roles |= role_bits(role.FOREIGN)


def _plural(noun: str) -> str:
    if noun.endswith(_HAS_NO_PLURAL):
        return noun
    if noun.endswith("y") and noun[-2] not in "aeou":
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("ch", "sh", "x")) else "s")


def _add_romanisations(words: dict[str, _Word]) -> None:
    for line in (DATA / "romanisations.tsv").read_text("utf-8").splitlines()[1:]:
        syllable, characters = line.split("\t")
        words[syllable + chr(role.SYLLABLE_MARK)] = _Word(meaning=syllable not in syllables(), synonyms=[characters])


def _build_trie(words: dict[str, _Word]) -> tuple[Ints, Ints]:
    """Return `Lexicon.trie` and `Lexicon.synonyms`."""
    rows_by_slot: dict[int, tuple[int, ...]] = {}
    slot_by_prefix, no_word = {"": ROOT}, _Word()
    # Position 0 stands for no list, so the first list starts after it.
    lists, lists_end = ["\0"], 1
    chinese = _prefixes(word for word in words if not word.isascii())
    # In sorted order, each prefix comes after its parent.
    for prefix in sorted(chinese) + sorted(_prefixes(filter(str.isascii, words)) - chinese):
        parent, code, word = slot_by_prefix[prefix[:-1]], ord(prefix[-1]), words.get(prefix, no_word)
        slot = first_slot(parent, code)
        while slot in rows_by_slot:
            slot = (slot + 1) % SLOTS
        slot_by_prefix[prefix] = slot
        list_start = 0
        if word.synonyms:
            lists.append("\0".join(dict.fromkeys(word.synonyms)) + "\0\0")
            list_start, lists_end = lists_end, lists_end + len(lists[-1])
        edge = edge_key(parent, code) if prefix in chinese else -edge_key(parent, code)
        rows_by_slot[slot] = edge, word.roles, word.provinces, word.meaning, list_start
    trie = np.zeros((SLOTS, TRIE_COLUMNS), np.int64)
    trie[list(rows_by_slot)] = list(rows_by_slot.values())
    return trie, np.frombuffer(bytearray("".join(lists), "utf-32-le"), np.int32)


def _prefixes(words: Iterable[str]) -> set[str]:
    return {word[:end] for word in words for end in range(1, len(word) + 1)}
