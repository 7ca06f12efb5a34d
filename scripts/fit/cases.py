"""What the ranker is fitted on: lists, and queries with their answers. Held-out answers are never used."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from alphaembed.matching.variants import same_company
from alphaembed.names.parser import tokenise
from alphaembed.names.tokens import BRAND, FORM, KNOWN, NUMBER, OPTIONAL, PLACE
from alphaembed.names.vocabulary import default_lexicon
from scripts.fit.invented import Inventor
from scripts.fit.simulation import Writer
from scripts.fit.words import words_of
from scripts.measuring import Data, held_out

# The share of each kind of query, by the method of `Writer` that writes it.
Mix = dict[str, int]

COMPANIES = {
    "brand_typo": 20,
    "recalled": 16,
    "reworded": 8,
    "typo": 10,
    "ocr": 3,
    "fumbled": 4,
    "casual": 10,
    "placed": 8,
    "informal": 6,
    "careless": 4,
    "short": 10,
    "inner": 4,
    "padded": 1,
    "reordered": 1,
    "cut": 2,
    "shortened": 2,
    "pinyin": 6,
    "mixed_pinyin": 1,
    "initials": 1,
    "english": 10,
}
BRANCHES = {"near_typo": 8, "casual": 12, "placed": 6, "informal": 8, "abbreviated": 4, "cut": 1, "renumbered": 2}
BODIES = {
    "near_typo": 4,
    "casual": 6,
    "placed": 12,
    "loosely_placed": 7,
    "informal": 14,
    "careless": 2,
    "renumbered": 5,
    "shortened": 8,
    "affiliate": 4,
}
BRANDS = {"typo": 70, "ocr": 25, "fumbled": 3, "pinyin": 2}
ISLAND = {"clipped": 6, "short": 2, "casual": 1, "brand_typo": 1}
ENGLISH = {"respelled": 1}
# These are made from a listed name, but mean something that is not in the list.
OTHERS = {
    "other_brand": 9,
    "other_place": 5,
    "other_number": 3,
    "other_branch": 2,
    "other_street": 4,
    "other_outlet": 5,
    "other_level": 6,
    "other_word": 5,
    "vague": 2,
}
ENGLISH_OTHERS = {"other_syllable": 1, "other_number": 1}
OTHER_BRANCHES = {"other_bank": 2, "other_landform": 1}
OTHER_HEAD_OFFICES = {"other_town": 1, "other_split": 1}
OTHER_RELATIVES = {"other_trade": 4, "other_part": 4, "other_kind": 3, "other_in_english": 1, "other_english_brand": 1}

# The sets that people really wrote. Each view of a list lacks one fold of their answers.
REAL = (
    *("firms.filing", "companies.ticker", "companies.variants", "companies.english", "schools.typed"),
    *("lagou.brand", "court.short", "court.branch", "hk.short", "hk.english", "osm.alias", "pku.abbrev"),
    *("ror.zh_alias", "ror.en_label", "ror.en_alias"),
)
# The lists that are there for their real sets, and the simulated queries that suit each.
_SMALL_LISTS = {"lagou": COMPANIES, "court": COMPANIES, "hk": ISLAND, "osm": BODIES, "pku": BODIES, "ror": BODIES}
FOLDS = 5
# A company with this many branches is known well enough to be abbreviated.
_FAMOUS_BRANCHES = 15
_SCHOOL_ENDING = re.compile("(?:[中小]学?|校区?)[)）]?$")


class Case(NamedTuple):
    """A query and the listed name that it means. An empty answer means that nothing should match."""

    # The list's subject, any traits of the list, and the kind of query, as in "schools.tiny.casual". A star at the end
    # marks a set of the data folder, as in "companies.ticker*".
    source: str
    query: str
    answer: str

    @property
    def subject(self) -> str:
        return self.source.split(".")[0]

    @property
    def traits(self) -> list[str]:
        return self.source.split(".")[1:-1]

    @property
    def kind(self) -> str:
        return self.source.split(".")[-1].removesuffix("*")

    @property
    def query_set(self) -> str:
        return f"{self.subject}.{self.kind}"

    @property
    def simulated(self) -> bool:
        return not self.source.endswith("*")

    @property
    def written_by_people(self) -> bool:
        return not self.simulated and self.query_set in REAL


class View(NamedTuple):
    """A list, and the cases to look up in it."""

    names: list[str]
    cases: list[Case]
    # Whether each case gets a list of its own, of a few of its neighbours.
    tiny: bool = False

    def plus(self, cases: list[Case]) -> "View":
        return self._replace(cases=self.cases + cases)


def views(data: Data, seed: int = 0) -> Iterator[View]:
    made = list(_ViewMaker(data, seed).all_views())
    writer = Writer(data, seed + 1)
    return (view.plus(_near_misses(writer, view)) for view in made)


def _simulate(writer: Writer, label: str, sources: list[str], mix: Mix, count: int, listed: set[str]) -> list[Case]:
    """About `count` queries made from these names."""
    cases = []
    for kind, share in mix.items():
        means_its_source = not kind.startswith("other") and kind != "vague"
        for query, name in writer.write(sources, kind, count * share // sum(mix.values()), listed):
            cases.append(Case(f"{label}.{kind}", query, name if means_its_source and name in listed else ""))
    return cases


def _usable(writer: Writer, names: list[str], most: int = 60_000) -> list[str]:
    """A shuffled sample, less the names that are held out."""
    return [name for name in writer.random.sample(names, min(most, len(names))) if not held_out(name, name)]


def _near_misses(writer: Writer, view: View) -> list[Case]:
    """Absent look-alikes of the names that are the view's answers, and in proportion to those.

    They are abridged as true matches are, or the ranker would take a short form as a sign that the rest is right.
    """
    label = next(case.source for case in view.cases if case.simulated).rpartition(".")[0]
    answers = sorted({case.answer for case in view.cases if case.answer and case.simulated})
    branches = [name for name in answers if name.endswith(("支行", "分行", "分理处", "储蓄所", "营业部", "分公司"))]
    listed = set(view.names)
    cases = _simulate(writer, label, branches, OTHER_BRANCHES, len(branches) * 3 // 8, listed)
    cases += _simulate(writer, label, answers, OTHER_HEAD_OFFICES, min(len(answers) // 8, 300), listed)
    cases += _simulate(writer, label, answers, OTHER_RELATIVES, min(len(answers) * 2 // 5, 900), listed)
    abridged = (case._replace(query=writer.abridged(case.query)) for case in cases)
    return [case for case in abridged if case.query not in listed]


class _ViewMaker:
    """All views draw on one stream of random numbers, so a change to one of them changes those after it."""

    def __init__(self, data: Data, seed: int) -> None:
        self.data, self.writer = data, Writer(data, seed)
        self.sample = self.writer.random.sample
        self.companies, self.firms, self.brands = data.names("companies"), data.names("firms"), data.names("brands")
        self.schools, self.banks = data.names("schools"), data.names("banks")
        self.inventor = Inventor(self.brands, seed)
        self.branches = [name for name in self.companies if re.search("公司...", name)]
        head_offices = Counter(found[0] for name in self.branches if (found := re.match(".+?公司(?=...)", name)))
        self.famous = [
            name for name, count in head_offices.items() if count >= _FAMOUS_BRANCHES and not held_out(name, name)
        ]

    def all_views(self) -> Iterator[View]:
        yield from self._whole_lists()
        yield from self._lists_of_one_kind()
        yield from self._short_lists()
        yield from self._invented_lists()
        yield from self._tiny_lists()
        yield from self._translated_lists()
        yield from self._numbered_english_lists()
        yield from self._small_real_lists()

    def _whole_lists(self) -> Iterator[View]:
        view = self._view("companies", self.companies, COMPANIES, 14_000, with_sets=True)
        all_branches = set(self.branches)
        branches = [name for name in _usable(self.writer, view.names, 200_000) if name in all_branches]
        view = self._extended(view, "companies.branch", branches, BRANCHES, 2500)
        yield self._extended(view, "companies.famous", self.famous, {"abbreviated": 4, "short": 2, "pinyin": 1}, 800)
        for fold in range(2):
            yield self._view("firms", self.firms, COMPANIES, 3000, fold=fold, with_sets=True)
        yield self._view("brands", self.brands, BRANDS, 16_000, with_sets=True)
        for fold in range(FOLDS):
            yield self._view("schools", self.schools, BODIES, 500, fold=fold, with_sets=True)
        yield self._view("banks", self.banks, BRANCHES, 1200, with_sets=True)
        yield self._view("banks", self.banks, BRANCHES, 1200)

    def _lists_of_one_kind(self) -> Iterator[View]:
        drug_makers = [name for name in self.companies if re.search("药业|制药|药厂", name)]
        in_two_cities = [name for name in self.companies if name.startswith(("宁波", "合肥"))]
        yield self._view("companies.drugs", drug_makers, COMPANIES, 2500)
        yield self._view("companies.branches", self.branches[::4], BRANCHES, 2500)
        yield self._view("companies.city", in_two_cities, COMPANIES, 2000)

    def _short_lists(self) -> Iterator[View]:
        """The answers of the real sets and the famous companies, among a few others."""
        for label, fold, others in ("firms", 2, 1000), ("companies", 3, 15_000):
            real_sets = [name for name in self.data.query_sets(label) if name in REAL]
            answers = [answer for name in real_sets for answer in self.data.queries(name).answers]
            names = sorted({*answers, *self.famous, *self.sample(self.companies, others)})
            view = self._view(label, names, COMPANIES, 1500, fold=fold, with_sets=True)
            cases = [case for case in view.cases if case.simulated or case.written_by_people]
            view = _with_trait(View(view.names, cases), "short")
            yield self._extended(view, f"{label}.famous", self.famous, {"abbreviated": 1}, 300)

    def _invented_lists(self) -> Iterator[View]:
        for label, invent, mix, count in (
            ("hospitals", self.inventor.hospitals, BODIES, 2200),
            ("colleges", self.inventor.colleges, BODIES, 2000),
            ("offices", self.inventor.offices, BODIES, 1200),
            ("funds", self.inventor.funds, BODIES, 600),
            ("island", self.inventor.listed_on_an_island, ISLAND, 900),
        ):
            names = sorted(set(invent()))
            yield self._view(label, names, mix, count)
            yield self._view(f"{label}.short", self.sample(names, len(names) // 8), mix, count // 4)
            yield self._view(f"{label}.tiny", names, mix, count // 2)

    def _tiny_lists(self) -> Iterator[View]:
        shortened = [case.answer for name in ("firms.filing", "companies.ticker") for case in self._set(name)]
        yield self._view("schools.tiny", self.schools, BODIES, 800)
        yield self._view("banks.tiny", self.banks, BRANCHES, 800)
        yield self._view("firms.tiny", self.firms[::3] + shortened, COMPANIES, 3000)
        view = self._view("companies.tiny", self.branches[::20] + self.famous, BRANCHES, 800)
        view = self._extended(view, "companies.tiny", self.famous, {"other_brand": 1}, 300)
        yield self._extended(view, "companies.tiny", self.famous, {"abbreviated": 2, "pinyin": 1}, 400)

    def _translated_lists(self) -> Iterator[View]:
        """An English list, with queries in English and in Chinese."""
        firms = _usable(self.writer, [name for name in self.firms if name.startswith(("宁波", "上海"))], 15_000)
        chinese_for = {self.writer.english(name): name for name in firms}
        chinese_for |= {case.query: case.answer for case in self._set("companies.english")}
        names = sorted({*(name for name in chinese_for if name.isascii()), *self.inventor.numbered_in_english()})
        for label in ("english", "english.tiny"):
            view = self._view(label, names, ENGLISH, 1200)
            listed, translated = set(view.names), [name for name in self.sample(names, 1200) if name in chinese_for]
            yield view.plus(
                [Case(f"{label}.reverse", chinese_for[name], name if name in listed else "") for name in translated]
            )

    def _numbered_english_lists(self) -> Iterator[View]:
        names = sorted(set(self.inventor.numbered_in_english()))
        listed = set(names)

        def means_a_listed_name(query: str, source: str) -> bool:
            """Another number, or a respelling, may by chance give a sibling's name or lose the source's."""
            return any(_with_values(query) == _with_values(name) for name in names if name[:6] == source[:6])

        for label in ("english", "english.tiny"):
            renumbered, respelled, others = (
                self.writer.write(names, kind, 400, listed)
                for kind in ("renumbered_in_english", "respelled", "other_english_number")
            )
            cases = [Case(f"{label}.renumbered_in_english", *pair) for pair in renumbered if means_a_listed_name(*pair)]
            cases += [Case(f"{label}.respelled", *pair) for pair in respelled]
            cases += [
                Case(f"{label}.other_english_number", query, "")
                for query, source in others
                if not means_a_listed_name(query, source)
            ]
            yield View(names, cases, tiny=label.endswith(".tiny"))

    def _small_real_lists(self) -> Iterator[View]:
        """Each also stands among many other names, and in tiny lists, so that a list's size does not tell its style."""
        for label, mix in _SMALL_LISTS.items():
            names = self.data.names(label)
            for fold in range(FOLDS):
                yield self._view(label, names, mix, 100, fold=fold, with_sets=True)
            padded = sorted({*names, *self.sample(self.firms, 40_000), *self.sample(self.schools, 2000)})
            for fold, (trait, listed) in enumerate((("long", padded), ("tiny", names))):
                view = self._view(label, listed, mix, 100, fold=fold, with_sets=True)
                yield _with_trait(view, trait)._replace(tiny=trait == "tiny")

    def _set(self, name: str) -> list[Case]:
        """The rows of one of the data folder's sets that are not held out."""
        rows = zip(*self.data.queries(name), strict=True)
        return [Case(f"{name}*", query, answer) for query, answer in rows if not held_out(query, answer)]

    def _extended(self, view: View, label: str, sources: list[str], mix: Mix, count: int) -> View:
        return view.plus(_simulate(self.writer, label, sources, mix, count, set(view.names)))

    def _view(self, label: str, names: list[str], mix: Mix, count: int, fold: int = 0, with_sets: bool = False) -> View:
        """About `count` simulated cases with an answer, as many without, and perhaps the data folder's sets.

        Some names are taken out before anything is learnt from the list, as they would be in real use.
        """
        # Traditional script folds to the listed name itself, so that set never reaches the ranker.
        sets = [name for name in self.data.query_sets(label) if with_sets and "traditional" not in name]
        given = [case for name in sets for case in self._set(name)]
        pool = _usable(self.writer, names)
        taken_out = set(pool[: min(len(pool) // 5, count)]) - {case.answer for case in given}
        taken_out.update(sorted({case.answer for case in given if case.written_by_people})[fold::FOLDS])
        listed = set(names) - taken_out
        present = [name for name in pool if name in listed]
        absent = _without_twins(sorted(taken_out - {""}), listed)

        def simulate(sources: list[str], kinds: Mix, how_many: int) -> list[Case]:
            return _simulate(self.writer, label, sources, kinds, how_many, listed)

        cases = [case if case.answer in listed else case._replace(answer="") for case in given]
        cases += simulate(present, mix, count)
        decoys = self._decoys(cases)
        if mix is not BRANDS:
            cases += simulate(absent, {"same": 1}, count // 2)
            cases += simulate(present, ENGLISH_OTHERS if mix is ENGLISH else OTHERS, count * 2 // 5)
        cases += simulate(absent, mix, count // 6)
        return View([name for name in names if name in listed] + decoys, cases, tiny=label.endswith(".tiny"))

    def _decoys(self, cases: list[Case]) -> list[str]:
        """Names to add to the list, which sound like every fourth short name and must lose to its exact brand."""
        short_names = [
            case.query
            for case in cases
            if case.answer and len(case.query) == 4 and not case.query.endswith("公司")
            if case.kind in ("inner", "filing", "ticker") or (case.simulated and case.kind == "short")
        ]
        return [self.writer.decoy(query) for query in short_names[::4]]


def _with_trait(view: View, trait: str) -> View:
    cases = [case._replace(source=case.source.replace(".", f".{trait}.", 1)) for case in view.cases]
    return view._replace(cases=cases)


def _with_values(name: str) -> tuple[object, ...]:
    """Its words less the legal form, with each number as its value: the same for Fund III LP and Fund 3 Ltd."""
    words = (word for word in words_of(name) if word.field != FORM and not word.has(OPTIONAL))
    return tuple(word.meaning if word.has(NUMBER) else word.text for word in words)


def _without_twins(names: list[str], listed: set[str]) -> list[str]:
    """A name is not really absent if it is still listed under another spelling."""
    first_spellings = same_company(tokenise(sorted(listed) + names, default_lexicon()), {})[len(listed) :]
    schools = {_school_identity(name) for name in listed if _SCHOOL_ENDING.search(name)}
    return [
        name
        for name, first in zip(names, first_spellings, strict=True)
        if first >= len(listed) and _school_identity(name) not in schools
    ]


def _school_identity(name: str) -> tuple[object, ...]:
    """The same for 合肥38中 and 合肥市第三十八中学. The place counts only if the school has no brand."""
    words = words_of(re.sub("民办|教育集团|初级|高级|(?<=中学)校", "", name).replace("附属", "附") or name)
    rest = "".join(
        str(word.meaning) if word.has(NUMBER) else word.text for word in words if not word.has(PLACE | OPTIONAL)
    )
    rest = re.sub("(?<=[中小])学", "", rest)
    branded = any(word.field == BRAND and len(word.text) > 1 and not word.has(KNOWN | NUMBER) for word in words)
    places = [word.place.code if word.place else word.text for word in words if word.has(PLACE)]
    return (rest, places[-1]) if places and not branded else (rest,)
