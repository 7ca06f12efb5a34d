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
from pathlib import Path
from typing import NamedTuple

import babel
import jieba
from pypinyin import lazy_pinyin

import alphaembed
from alphaembed.names.kinds import KINDS
from alphaembed.names.notes.people import PERSON_IN_CONTEXT, UNSEEN_CHARACTER
from alphaembed.names.places import regions, spellings
from alphaembed.names.vocabulary import sections
from scripts.measuring import held_out, parser

OUTPUT = Path(alphaembed.__file__).parent / "names/data/language.txt"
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
SMOOTHING = 2.0


class Word(NamedTuple):
    text: str
    count: int
    tag: str


def log_odds(people: Iterable[str], others: Iterable[str]) -> dict[str, float]:
    """For each character that people have, how much likelier it is in their names than in the others."""
    own, other = Counter(people), Counter(others)
    scale = other.total() / own.total()
    return {
        char: math.log(count * scale / (other[char] + SMOOTHING * scale)) for char, count in own.items() if count > 1
    }


def common_words(dictionary: list[Word], places: set[str]) -> list[Word]:
    """Those that name no place, person or kind of organisation."""
    kinds = {word for parts in KINDS.values() for words in parts.values() for word in words.split()}
    # The dictionary also lists scraps of proper nouns as verbs, such as the 加拿 of 加拿大.
    counts = {word.text: word.count for word in dictionary}
    longer = [word for word in dictionary if word.tag in PROPER_NOUNS and len(word.text) == 3]
    scraps = {part for text, count, _ in longer for part in (text[:2], text[1:]) if counts.get(part, 0) < count}
    excluded = places | kinds | scraps

    def is_common(word: Word) -> bool:
        if len(word.text) == 1:
            return word.tag in PREDICATES and word.count >= LEAST_AS_CHARACTER
        least = LEAST_AS_VERB if word.tag == "v" and len(word.text) == 2 else LEAST_COUNT
        return word.tag in COMMON and word.count >= least and not ORDINAL.search(word.text)

    return [w for w in dictionary if is_common(w) and w.text not in excluded and w.text[-1] not in SITE_ENDINGS]


def person_odds(dictionary: list[Word], others: list[str]) -> list[dict[str, float]]:
    """For the first character of a name, the middle one of three, and the last."""
    family_names = set(sections("notes.txt")["family name"])
    people = [text for text, _, tag in dictionary if tag in PEOPLE and len(text) == 3 and text[0] in family_names]
    return [
        log_odds((text[0] for text in people), (text[0] for text in others)),
        log_odds((text[1] for text in people), (text[1] for text in others if len(text) == 3)),
        log_odds((text[-1] for text in people), (text[-1] for text in others)),
    ]


def section(comment: str, title: str, items: Iterable[str]) -> str:
    return f"\n# {comment}\n[{title}]\n{textwrap.fill(' '.join(sorted(items)), 70)}\n"


def weighted(odds: dict[str, float]) -> list[str]:
    return [f"{char}={value:.1f}" for char, value in odds.items()]


def main() -> None:
    data = parser(__doc__).parse_args().data
    lines = map(str.split, jieba.get_dict_file().read().decode().splitlines())
    dictionary = [Word(text, int(count), tag) for text, count, tag in lines if re.fullmatch("[一-鿿]{1,3}", text)]
    names = [name for each in ("companies", "firms", "schools", "banks", "brands") for name in data.names(each)]
    names = [name for name in names if not held_out(name, name)]
    in_names = Counter(
        name[at : at + size] for name in names for size in (1, 2, 3) for at in range(len(name) + 1 - size)
    )
    countries = {name for name in babel.Locale("zh").territories.values() if name.isalpha()}
    places = {*spellings(regions()), *countries}

    words = common_words(dictionary, places)
    unused = {text for text, count, _ in words if in_names[text] <= max(MOST_NAMES, count / RARER_IN_NAMES)}
    remarks = {text for text, count, _ in words if text in unused and text[1:] and count >= LEAST_COUNT}
    # A single character can stand in a note only if names seldom have it, or any name could be spelt out of them.
    ordinary = {text for text, _, _ in words if text[1:] or text in unused} - remarks

    # What else than a person stands beside a name: the site of a branch, a place, a brand or a common word.
    branches = (alphaembed.parse(name).branch for name in names if name.endswith(("店", "支行", "分理处", "部", "站")))
    sites = {found[1] for each in branches if (found := re.fullmatch("(.{2,3}?)(?:分?店|支行|分理处|..部|..站)", each))}
    proper = places | {text for text, count, tag in dictionary if tag in PROPER_NOUNS and count >= LEAST_COUNT}
    others = [*sites, *proper, *(word.text for word in words), *data.names("brands")[::10]]
    surnames, middles, lasts = person_odds(dictionary, [text for text in others if 2 <= len(text) <= 3])

    def passes_for_person(text: str) -> bool:
        middle = middles.get(text[1], UNSEEN_CHARACTER) if len(text) == 3 else 0
        odds = surnames.get(text[0], -math.inf) + middle + lasts.get(text[-1], UNSEEN_CHARACTER)
        return 2 <= len(text) <= 3 and odds >= PERSON_IN_CONTEXT

    never_notes = {
        *countries,
        *(name[:2] for name in countries if name[:2] not in remarks | ordinary),
        *filter(passes_for_person, proper),
    }
    OUTPUT.write_text(
        "# Generated by scripts/fit/language.py.\n"
        + section("Common words that organisations do not use in their names.", "remark", remarks)
        + section("Other common words that name no place, person or kind of organisation.", "ordinary", ordinary)
        + section("The log odds of a person, given the first character.", "surname", weighted(surnames))
        + section("The same for the middle one of three.", "middle", weighted(middles))
        + section("The same for the last.", "last", weighted(lasts))
        + section("As they follow an English given name.", "family name in pinyin", {*lazy_pinyin([*surnames])})
        + section("Countries, and other proper nouns that would pass for people.", "proper noun", never_notes),
        "utf-8",
    )


if __name__ == "__main__":
    main()
