"""Learns the open classes of words that notes are made of, and what a person's name looks like.

jieba's dictionary says which words are ordinary Chinese, and which are people's names. The lists of organisations and
brands say which words also turn up in names, where they would be no evidence of a note.

uv run --group full --with babel python -m scripts.fit.language DATA
"""

import math
import re
import textwrap
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import babel
import jieba
from pypinyin import lazy_pinyin

import alphaembed
from alphaembed.names.notes.people import PERSON_IN_CONTEXT, UNSEEN_CHARACTER
from alphaembed.names.notes.words import kind_words
from alphaembed.names.places import regions, spellings
from alphaembed.names.vocabulary import DATA, sections
from scripts.measuring import held_out, parser

OUTPUT = DATA / "language.txt"
# jieba's parts of speech.
PREDICATES = {"v", "vn", "d", "p", "c"}
COMMON = {*PREDICATES, "n", "a", "ad", "an", "b", "t", "r", "f", "l"}
PEOPLE, PROPER_NOUNS = {"nr", "nrfg"}, {"ns", "nz", "nrt"}
# How often the dictionary must have seen a word. It lists the rare verbs of bookkeeping with a nominal count.
LEAST_COUNT, LEAST_AS_VERB, LEAST_AS_CHARACTER = 20, 3, 300
# A remark is in no more names than this, or else this many times commoner in the dictionary than in the names.
MOST_NAMES, RARER_IN_NAMES = 1, 100
# A word that ends in one of these may be a unit or a site, such as 食堂 or 南区, and so tell two parties apart.
SITE_ENDINGS = "司厂店铺所站场馆院校社行队团矿局厅园庄厦苑会堂楼区城市省县国村镇乡路街门港岛湾山河湖部处科室"
ORDINAL = re.compile("^第|[一二三四五六七八九十][期号]")
# Every character is taken to be in this many more of the words that are not people.
SMOOTHING = 2.0
# The site in the name of a branch or an outlet, such as the 海淀 of 海淀支行.
BRANCH_ENDINGS = ("店", "支行", "分理处", "部", "站")
SITE_OF_BRANCH = re.compile("(.{2,3}?)(?:分?店|支行|分理处|..部|..站)")
# Only one brand in this many counts among the words that are not people, so that brands do not swamp the rest.
BRAND_STEP = 10
LONGEST_WORD, LINE_WIDTH = 3, 70


class Word(NamedTuple):
    text: str
    count: int
    tag: str


class PersonOdds(NamedTuple):
    """The log odds of a person, given each character of a text of two or three."""

    first: dict[str, float]
    middle: dict[str, float]
    last: dict[str, float]

    def of(self, text: str) -> float:
        middle = self.middle.get(text[1], UNSEEN_CHARACTER) if len(text) == 3 else 0
        return self.first.get(text[0], -math.inf) + middle + self.last.get(text[-1], UNSEEN_CHARACTER)


def read_dictionary() -> list[Word]:
    lines = map(str.split, jieba.get_dict_file().read().decode().splitlines())
    short_chinese = re.compile(f"[一-鿿]{{1,{LONGEST_WORD}}}")
    return [Word(text, int(count), tag) for text, count, tag in lines if short_chinese.fullmatch(text)]


def log_odds(people: Iterable[str], others: Iterable[str]) -> dict[str, float]:
    """For each character that people have, how much likelier it is in their names than in the others."""
    own, other = Counter(people), Counter(others)
    scale = other.total() / own.total()
    return {
        char: math.log(count * scale / (other[char] + SMOOTHING * scale)) for char, count in own.items() if count > 1
    }


def common_words(dictionary: list[Word], places: set[str]) -> list[Word]:
    """Those that name no place, person or kind of organisation."""
    # The dictionary also lists scraps of proper nouns as verbs, such as the 加拿 of 加拿大.
    counts = {word.text: word.count for word in dictionary}
    longer = [word for word in dictionary if word.tag in PROPER_NOUNS and len(word.text) == 3]
    scraps = {part for text, count, _ in longer for part in (text[:2], text[1:]) if counts.get(part, 0) < count}
    excluded = places | kind_words() | scraps

    def is_common(word: Word) -> bool:
        if len(word.text) == 1:
            return word.tag in PREDICATES and word.count >= LEAST_AS_CHARACTER
        least = LEAST_AS_VERB if word.tag == "v" and len(word.text) == 2 else LEAST_COUNT
        return word.tag in COMMON and word.count >= least and not ORDINAL.search(word.text)

    possible = (word for word in dictionary if word.text not in excluded and word.text[-1] not in SITE_ENDINGS)
    return [word for word in possible if is_common(word)]


def split_by_use_in_names(words: list[Word], names: list[str]) -> tuple[set[str], set[str]]:
    """The remarks, which names do not use, and the ordinary words."""
    sizes = range(1, LONGEST_WORD + 1)
    in_names = Counter(name[at : at + size] for name in names for size in sizes for at in range(len(name) + 1 - size))
    unused = {word.text for word in words if in_names[word.text] <= max(MOST_NAMES, word.count / RARER_IN_NAMES)}
    remarks = {word.text for word in words if word.text in unused and len(word.text) > 1 and word.count >= LEAST_COUNT}
    # A single character can stand in a note only if names seldom have it, or any name could be spelt out of them.
    ordinary = {word.text for word in words if len(word.text) > 1 or word.text in unused}
    return remarks, ordinary - remarks


def sites_of_branches(names: list[str]) -> set[str]:
    branches = (alphaembed.parse(name).branch for name in names if name.endswith(BRANCH_ENDINGS))
    return {found[1] for branch in branches if (found := SITE_OF_BRANCH.fullmatch(branch))}


def has_length_of_person(text: str) -> bool:
    return 2 <= len(text) <= 3


def person_odds(dictionary: list[Word], others: list[str]) -> PersonOdds:
    family_names = set(sections("notes.txt")["family name"])
    people = [text for text, _, tag in dictionary if tag in PEOPLE and len(text) == 3 and text[0] in family_names]
    others = [text for text in others if has_length_of_person(text)]
    return PersonOdds(
        first=log_odds((text[0] for text in people), (text[0] for text in others)),
        middle=log_odds((text[1] for text in people), (text[1] for text in others if len(text) == 3)),
        last=log_odds((text[-1] for text in people), (text[-1] for text in others)),
    )


def section(comment: str, title: str, items: Iterable[str]) -> str:
    return f"\n# {comment}\n[{title}]\n{textwrap.fill(' '.join(sorted(items)), LINE_WIDTH)}\n"


def weighted(odds: dict[str, float]) -> list[str]:
    return [f"{char}={value:.1f}" for char, value in odds.items()]


def main() -> None:
    data = parser(__doc__).parse_args().data
    dictionary = read_dictionary()
    names = [name for each in ("companies", "firms", "schools", "banks", "brands") for name in data.names(each)]
    names = [name for name in names if not held_out(name, name)]
    countries = {name for name in babel.Locale("zh").territories.values() if name.isalpha()}
    places = {*spellings(regions()), *countries}

    words = common_words(dictionary, places)
    remarks, ordinary = split_by_use_in_names(words, names)

    # Besides a person, what stands beside a name is the site of a branch, a place, a common word or a brand.
    proper = places | {word.text for word in dictionary if word.tag in PROPER_NOUNS and word.count >= LEAST_COUNT}
    others = [*sites_of_branches(names), *proper, *(word.text for word in words), *data.names("brands")[::BRAND_STEP]]
    odds = person_odds(dictionary, others)

    short_countries = {name[:2] for name in countries} - remarks - ordinary
    like_people = {text for text in proper if has_length_of_person(text) and odds.of(text) >= PERSON_IN_CONTEXT}
    never_notes = countries | short_countries | like_people
    OUTPUT.write_text(
        "# Generated by scripts/fit/language.py.\n"
        + section("Common words that organisations do not use in their names.", "remark", remarks)
        + section("Other common words that name no place, person or kind of organisation.", "ordinary", ordinary)
        + section("The log odds of a person, given the first character.", "surname", weighted(odds.first))
        + section("The same for the middle one of three.", "middle", weighted(odds.middle))
        + section("The same for the last.", "last", weighted(odds.last))
        + section("As they follow an English given name.", "family name in pinyin", {*lazy_pinyin([*odds.first])})
        + section("Countries, and other proper nouns that would pass for people.", "proper noun", never_notes),
        "utf-8",
    )


if __name__ == "__main__":
    main()
