"""Fit the ranker and the prefilter that comes before it, and write their weights into the package.

uv run --with torch python -m scripts.fit.ranker DATA WORK

WORK keeps the cases, the indexed lists and the features between runs: delete what a change outdates.
"""

import pickle
import random
import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from alphaembed.embedding.model import Model, Parents
from alphaembed.embedding.statistics import count, make_statistics
from alphaembed.embedding.training import Recipe
from alphaembed.jobs.build import learn
from alphaembed.matching.results import MIN_CONFIDENCE
from alphaembed.names.fingerprints import fingerprints
from alphaembed.names.parser import tokenise
from alphaembed.names.vocabulary import default_lexicon
from alphaembed.scoring import network
from alphaembed.scoring.entries import Entries, make_entries
from alphaembed.scoring.examples import Examples, collect
from alphaembed.scoring.features import COLUMNS
from alphaembed.scoring.searcher import FULL, Searcher
from scripts.fit.cases import Case, View, views
from scripts.fit.prefilter import write_prefilter
from scripts.fit.training import Groups, fit_network
from scripts.measuring import header, parser, row

# How much a case counts, by the first pattern that its source matches. A star marks the sets of the data folder.
WEIGHTS = {
    r"(tiny|short).*(recalled|reworded)": 2,
    r"firms.*filing": 4,
    r"schools.typed": 2,
    r"schools.*same": 0.4,
    r"companies.typo\*": 6,
    r"companies.*(ticker|variants|english)\*": 4,
    r"absent.*\*": 2,
    r"\*|brand_typo|famous|tiny.pinyin": 2,
    r"(companies|firms).*same": 1.3,
    r"(tiny|short).*(other_brand|vague)": 3,
    r"vague|(hospitals|colleges|offices|banks).*other": 2,
    r"colleges.*same": 3,
    r"same|inner": 2,
    "": 1,
}
# A short brand with an unrelated character is often a typo, but paying another company costs more than a miss.
UNLIKE_HANDICAP = 0.4
# The share of wrong labels that the loss allows for.
NOISE = {r"schools.(typed|same)": 0.02, r"filing|ticker|variants": 0.005, "": 0.0005}


def cached(path: Path, make: Callable[[], Any]) -> Any:
    if not path.exists():
        path.write_bytes(pickle.dumps(make(), protocol=5))
    return pickle.loads(path.read_bytes())


def indexed(names: list[str], model: Model | None = None) -> tuple[Model, Entries]:
    """With a model, its vectors are kept and only the statistics are learnt."""
    tokens = tokenise(names, default_lexicon(), None)
    if model:
        statistics = make_statistics(count(tokens, 1), np.zeros(0, np.int64), model.tables.statistics.vectors)
        model = replace(
            model, tables=model.tables._replace(statistics=statistics, parents=Parents(*np.zeros((2, 0), int)))
        )
    else:
        model = learn(tokens, Recipe(), 0, None)
    return model, make_entries(model, tokens, fingerprints(tokens)[0], np.zeros(len(names), bool), None)[0]


def tiny_lists(view: View, model: Model, searcher: Searcher) -> Iterator[tuple[list[Case], tuple[Model, Entries]]]:
    """For a few cases at a time, a list of just their answers and their nearest look-alikes."""
    generator, blank = random.Random(0), indexed(view.names[:2])[0]
    name_of = dict(zip(fingerprints(tokenise(view.names, default_lexicon()))[0].tolist(), view.names, strict=True))
    cases = generator.sample(view.cases, len(view.cases))
    nearest = searcher.candidates(
        model, tokenise([case.query for case in cases], default_lexicon()), 3, FULL, None, searcher.new_workspace()
    )
    while cases:
        size = generator.choice([1, 1, 2, 5, 20, 60])
        some, cases, near, nearest = (
            cases[:size],
            cases[size:],
            nearest[:size, : generator.choice([1, 1, 3])],
            nearest[size:],
        )
        names = {name_of[identity] for identity in searcher.entries.identities[near.ravel()].tolist()}
        yield some, indexed(sorted(names | {case.answer for case in some if case.answer}), blank)


def gather(lists: list[tuple[View, Model, Entries]]) -> tuple[list[Case], Examples]:
    cases, parts = [], []
    for view, *whole in lists:
        searcher = Searcher(whole[1])
        for some, (model, entries) in tiny_lists(view, whole[0], searcher) if view.tiny else [(view.cases, whole)]:
            examples = collect(model, Searcher(entries), [case.query for case in some], [case.answer for case in some])
            cases += [case for case, kept in zip(some, examples.inexact, strict=True) if kept]
            parts.append(examples.where(examples.inexact))
    return cases, Examples.join(parts)


def by_source(table: dict[str, float], cases: list[Case]) -> np.ndarray:
    sources = {case.source for case in cases}
    values = {
        source: next(value for pattern, value in table.items() if re.search(pattern, source)) for source in sources
    }
    return np.array([values[case.source] for case in cases], np.float32)


def report(cases: list[Case], examples: Examples, odds: np.ndarray, rows: np.ndarray) -> None:
    best = odds.argmax(axis=1)
    chances = np.exp(odds.astype(np.float64))
    accepted = chances.max(axis=1) / (1 + chances.sum(axis=1)) >= MIN_CONFIDENCE
    right, listed = examples.right[np.arange(len(best)), best], np.array([bool(case.answer) for case in cases])
    sources = np.array([case.source for case in cases])
    header("Source", "Listed", "Shortlisted", "First", "Accepted, right", "Wrong", "Absent", "Accepted")
    for source in np.unique(sources):
        have, lack = (rows & (sources == source) & side for side in (listed, ~listed))
        figures = examples.right.any(axis=1), right, accepted & right, accepted & ~right
        shares = [figure[have].mean() if have.any() else "" for figure in figures]
        row([source, have.sum(), *shares, lack.sum(), accepted[lack].mean() if lack.any() else ""])


def main() -> None:
    options = parser(__doc__)
    options.add_argument("work", type=Path)
    options.add_argument("--epochs", type=int, default=10)
    options.add_argument("--check", action="store_true", help="set two answers in seven aside, and report on them")
    options.add_argument("--without", default="^$", help="leave out the sources that match this, to measure transfer")
    options.add_argument("--blind", default="^$", help="leave out the features that match this")
    options.add_argument("--output", type=Path, default=network.WEIGHTS_PATH)
    arguments = options.parse_args()
    work = arguments.work
    work.mkdir(exist_ok=True)

    def examples() -> tuple[list[Case], Examples]:
        lists = [
            (view, *cached(work / f"list-{number}", lambda view=view: indexed(view.names)))
            for number, view in enumerate(cached(work / "cases", lambda: list(views(arguments.data))))
        ]
        write_prefilter(lists)
        return gather(lists)

    cases, found = cached(work / "examples", examples)
    aside = np.array([zlib.crc32((case.answer or case.query).encode()) % 10 >= 8 for case in cases]) & arguments.check
    weights = by_source(WEIGHTS, cases) * by_source({arguments.without: 0, "": 1}, cases) * ~aside
    blind = [number for number, column in enumerate(COLUMNS) if re.search(arguments.blind, column)]
    found.features[..., blind] = 0
    groups = Groups(found.features, found.present, found.right, weights, by_source(NOISE, cases))
    fitted, odds = fit_network(groups, arguments.epochs)
    fitted["direct"][COLUMNS.index("unlike")] -= UNLIKE_HANDICAP
    fitted["first"][blind] = fitted["direct"][blind] = 0
    np.savez_compressed(arguments.output, columns=COLUMNS, **fitted)
    if arguments.check:
        np.save(work / "odds.npy", odds)
        report(cases, found, odds, aside)


if __name__ == "__main__":
    main()
