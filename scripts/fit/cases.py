"""What the ranker is fitted on: lists, and queries with their answers. Held-out answers are never used."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from alphaembed.matching.variants import same_company
from alphaembed.names.parser import tokenise
from alphaembed.names.tokens import BRAND, FORM, KNOWN, MEANING_SHIFT, MEANINGS, NUMBER, OPTIONAL, PLACE
from alphaembed.names.vocabulary import default_lexicon
from scripts.fit.invented import Inventor
from scripts.fit.simulation import Writer, words_of
from scripts.measuring import Data, held_out

COMPANIES = {
    **{"brand_typo": 20, "recalled": 16, "reworded": 8, "typo": 10, "ocr": 3, "fumbled": 4, "casual": 10, "placed": 8},
    **{"informal": 6, "careless": 4, "short": 10, "inner": 4, "padded": 1, "reordered": 1, "cut": 2, "shortened": 2},
    **{"pinyin": 6, "mixed_pinyin": 1, "initials": 1, "english": 10},
}
BRANCHES = {"near_typo": 8, "casual": 12, "placed": 6, "informal": 8, "abbreviated": 4, "cut": 1, "renumbered": 2}
BODIES = {
    **{"near_typo": 4, "casual": 6, "placed": 12, "loosely_placed": 7, "informal": 14},
    **{"careless": 2, "renumbered": 5, "shortened": 8, "affiliate": 4},
}
BRANDS = {"typo": 70, "ocr": 25, "fumbled": 3, "pinyin": 2}
ENGLISH = {"respelled": 1}
# Made from a listed name, but meaning something that is not in the list.
OTHERS = {
    **{"other_brand": 9, "other_place": 5, "other_number": 3, "other_branch": 2, "other_street": 4},
    **{"other_outlet": 5, "other_level": 6, "other_word": 5, "vague": 2},
}
# The sets that people really wrote. Each view of a list lacks one fold of their answers.
REAL = ("firms.filing", "companies.ticker", "companies.variants", "companies.english", "schools.typed")
FOLDS = 5
_BODY = re.compile("(?:[中小]学?|校区?)[)）]?$")


class Case(NamedTuple):
    """`source` names the kind of list and then the kind of query. An empty answer means that nothing should match."""

    source: str
    query: str
    answer: str


class View(NamedTuple):
    names: list[str]
    cases: list[Case]
    # Whether each case gets a list of its own, of a few of its neighbours.
    tiny: bool = False


def views(data: Data) -> Iterator[View]:
    writer = Writer(data, seed=0)
    companies, firms, brands = data.names("companies"), data.names("firms"), data.names("brands")
    schools, banks, inventor = data.names("schools"), data.names("banks"), Inventor(brands, seed=0)
    sample = writer.random.sample

    def usable(names: list[str], most: int = 60_000) -> list[str]:
        return [name for name in sample(names, min(most, len(names))) if not held_out(name, name)]

    def simulate(label: str, sources: list[str], mix: dict[str, int], count: int, listed: set[str]) -> list[Case]:
        """The answer is empty for a source that is not listed, and for what is not meant as its source."""
        return [
            Case(f"{label}.{kind}", query, name if name in listed and not kind.startswith(("other", "vague")) else "")
            for kind, share in mix.items()
            for query, name in writer.write(sources, kind, count * share // sum(mix.values()), listed)
        ]

    def view(label: str, names: list[str], mix: dict[str, int], count: int, fold: int = 0, real: bool = False) -> View:
        """Some names are taken out before anything is learnt from the list, as they would be in real use."""
        sets = [name for name in data.query_sets(label) if real and "traditional" not in name]
        rows = [
            Case(f"{name}*", *row[:2])
            for name in sets
            for row in data.rows(f"queries/{name}")
            if not held_out(*row[:2])
        ]
        pool = usable(names)
        gone = set(pool[: min(len(pool) // 5, count)]) - {case.answer for case in rows}
        gone |= set(sorted({case.answer for case in rows if case.source[:-1] in REAL})[fold::FOLDS])
        listed = set(names) - gone
        absent, present = _without_twins(sorted(gone - {""}), listed), [name for name in pool if name in listed]
        cases = [case if case.answer in listed else case._replace(answer="") for case in rows]
        cases += simulate(label, present, mix, count, listed)
        shorts = [
            case.query
            for case in cases
            if case.answer and len(case.query) == 4 and re.search("inner|short$|filing|ticker", case.source)
        ]
        decoys = [writer.decoy(query) for query in shorts[::4]]
        if mix is not BRANDS:
            cases += simulate(label, absent, {"same": 1}, count // 2, listed)
            cases += simulate(
                label,
                present,
                {"other_syllable": 1, "other_number": 1} if mix is ENGLISH else OTHERS,
                count * 2 // 5,
                listed,
            )
        cases += simulate(label, absent, mix, count // 6, listed)
        return View([name for name in names if name in listed] + decoys, cases)

    def extend(whole: View, label: str, chosen: Callable[[str], object], mix: dict[str, int], count: int) -> View:
        pool = [name for name in usable(whole.names, 200_000) if chosen(name)]
        return whole._replace(cases=whole.cases + simulate(label, pool, mix, count, set(whole.names)))

    heads = Counter(found[0] for name in companies if (found := re.match(".+?公司(?=...)", name)))
    famous = [head for head, branches in heads.items() if branches >= 15 and not held_out(head, head)]
    branches = [name for name in companies if re.search("公司...", name)]
    big = extend(
        view("companies", companies, COMPANIES, 14_000, real=True),
        "companies.branch",
        set(branches).__contains__,
        BRANCHES,
        2500,
    )
    yield big._replace(
        cases=big.cases
        + simulate("companies.famous", famous, {"abbreviated": 4, "short": 2, "pinyin": 1}, 800, set(big.names))
    )
    for fold in range(2):
        yield view("firms", firms, COMPANIES, 3000, fold, real=True)
    yield view("brands", brands, BRANDS, 16_000, real=True)
    for fold in range(FOLDS):
        yield view("schools", schools, BODIES, 500, fold, real=True)
    for fold in range(2):
        yield view("banks", banks, BRANCHES, 1200, fold, real=not fold)

    filed = [row[1] for name in REAL[:2] for row in data.rows(f"queries/{name}") if not held_out(*row[:2])]
    yield view("companies.drugs", [name for name in companies if re.search("药业|制药|药厂", name)], COMPANIES, 2500)
    yield view("companies.branches", branches[::4], BRANCHES, 2500)
    yield view("companies.city", [name for name in companies if name.startswith(("宁波", "合肥"))], COMPANIES, 2000)
    for fold, (label, size) in enumerate([("firms", 1000), ("companies", 15_000)], 2):
        answers = [row[1] for name in data.query_sets(label) if name in REAL for row in data.rows(f"queries/{name}")]
        short = view(label, sorted({*answers, *famous, *sample(companies, size)}), COMPANIES, 1500, fold, real=True)
        cases = [case for case in short.cases if "*" not in case.source or case.source[:-1] in REAL]
        cases = [case._replace(source=case.source.replace(".", ".short.", 1)) for case in cases]
        yield short._replace(
            cases=cases + simulate(f"{label}.famous", famous, {"abbreviated": 1}, 300, set(short.names))
        )

    invented = {
        "hospitals": (inventor.hospitals, BODIES, 2200),
        "colleges": (inventor.colleges, BODIES, 2000),
        "offices": (inventor.offices, BODIES, 1200),
        "funds": (inventor.funds, BODIES, 600),
        "island": (inventor.listed_on_an_island, {"clipped": 6, "short": 2, "casual": 1, "brand_typo": 1}, 900),
    }
    for label, (invent, mix, count) in invented.items():
        names = sorted(set(invent()))
        yield view(label, names, mix, count)
        yield view(f"{label}.short", sample(names, len(names) // 8), mix, count // 4)
        yield view(f"{label}.tiny", names, mix, count // 2)._replace(tiny=True)
    for label, names, mix in [
        ("schools", schools, BODIES),
        ("banks", banks, BRANCHES),
        ("firms", firms[::3] + filed, COMPANIES),
    ]:
        yield view(f"{label}.tiny", names, mix, 3000 if label == "firms" else 800)._replace(tiny=True)
    tiny = view("companies.tiny", branches[::20] + famous, BRANCHES, 800)
    tiny.cases.extend(simulate("companies.tiny", famous, {"other_brand": 1}, 300, set(tiny.names)))
    yield tiny._replace(
        cases=tiny.cases + simulate("companies.tiny", famous, {"abbreviated": 2, "pinyin": 1}, 400, set(tiny.names)),
        tiny=True,
    )

    # An English list, asked in English and in Chinese.
    translated = {
        writer.english(name): name
        for name in usable([name for name in firms if name.startswith(("宁波", "上海"))], 15_000)
    }
    translated |= {row[0]: row[1] for row in data.rows("queries/companies.english") if not held_out(*row[:2])}
    names = sorted({*(name for name in translated if name.isascii()), *inventor.numbered_in_english()})
    for label in ("english", "english.tiny"):
        english = view(label, names, ENGLISH, 1200)
        listed = set(english.names)
        reverse = [
            Case(f"{label}.reverse", translated[name], name * (name in listed))
            for name in sample(names, 1200)
            if name in translated
        ]
        yield View(english.names, english.cases + reverse, "tiny" in label)
    yield from numbered_in_english(writer, inventor)


def numbered_in_english(writer: Writer, inventor: Inventor) -> Iterator[View]:
    names = sorted(set(inventor.numbered_in_english()))
    for label in ("english", "english.tiny"):
        cases = [
            Case(f"{label}.{kind}", query, name * (not kind.startswith("other")))
            for kind in ("renumbered_in_english", "respelled", "other_english_number")
            for query, name in writer.write(names, kind, 400, set(names))
            # Such a query may be another listed name after all.
            if kind == "respelled"
            or (kind[0] == "r") == (_numbered(query) in {_numbered(each) for each in names if each[:6] == name[:6]})
        ]
        yield View(names, cases, "tiny" in label)


def _numbered(name: str) -> tuple[object, ...]:
    words = (word for word in words_of(name) if word.field != FORM and not word.token & OPTIONAL)
    return tuple(word.token >> MEANING_SHIFT & MEANINGS - 1 if word.token & NUMBER else word.text for word in words)


def _without_twins(names: list[str], listed: set[str]) -> list[str]:
    """A name is not really absent if it is still listed under another spelling."""
    rivals = sorted(listed)
    leaders = same_company(tokenise(rivals + names, default_lexicon(), None))[len(rivals) :]
    gists = {_gist(name) for name in rivals if _BODY.search(name)}
    return [
        name for name, leader in zip(names, leaders, strict=True) if leader >= len(rivals) and _gist(name) not in gists
    ]


def _gist(name: str) -> tuple[object, ...]:
    """What is left of a school's name without its wording. Its place counts only if it has no brand."""
    words = words_of(re.sub("民办|教育集团|初级|高级|(?<=中学)校", "", name).replace("附属", "附") or name)
    rest = "".join(
        str(word.token >> MEANING_SHIFT & MEANINGS - 1) if word.token & NUMBER else word.text
        for word in words
        if not word.token & (PLACE | OPTIONAL)
    )
    branded = any(word.field == BRAND and len(word.text) > 1 and not word.token & (KNOWN | NUMBER) for word in words)
    places = [word.place.code if word.place else word.text for word in words if word.token & PLACE]
    return re.sub("(?<=[中小])学", "", rest), *places[-1:] * (not branded)
