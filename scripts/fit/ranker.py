"""Fit the ranker and the prefilter that comes before it, and write their weights into the package.

    uv run --locked --group fit python -m scripts.fit.ranker DATA

The same code, data and seeds give the same bytes, on any number of cores of one kind of processor.
"""

import os

# NumPy reads this as it loads. A matrix product that is split among threads may be rounded differently.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import hashlib
import pickle
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from importlib.metadata import distributions
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

import alphaembed
from alphaembed.retrieval import prefilter
from alphaembed.scoring import network
from alphaembed.scoring.features import COLUMNS
from scripts.fit.cases import Case, View, views
from scripts.fit.examples import (
    IndexedCases,
    Shortlists,
    build_indexes,
    entries_of,
    indexed_cases,
    shortlists,
)
from scripts.fit.mix import noise_of, weights_of
from scripts.fit.prefilter import write_prefilter
from scripts.fit.provenance import record_path, write_record
from scripts.fit.training import EPOCHS, SEED, TrainingSet, fit_network, make_torch_repeatable
from scripts.measuring import Data, header, parser, ranking_with, row, tenth_of, verdicts

Made = TypeVar("Made")

# The shipped weights were fitted on the examples of this seed.
EXAMPLES_SEED = 0

_ROOT = Path(__file__).resolve().parents[2]
_PREFILTER_PATH = prefilter.WEIGHTS_PATH
# What the fit writes, and the code that only runs once the examples are made.
_NOT_IN_THE_EXAMPLES = {
    network.WEIGHTS_PATH.resolve(),
    record_path(network.WEIGHTS_PATH).resolve(),
    _PREFILTER_PATH.resolve(),
    _ROOT / "scripts/fit/mix.py",
    _ROOT / "scripts/fit/training.py",
    _ROOT / "scripts/fit/provenance.py",
}


@contextmanager
def stage(name: str) -> Iterator[None]:
    start = time.process_time()
    yield
    print(f"{name}: {time.process_time() - start:.0f} s of CPU", file=sys.stderr)


def cached(path: Path, make: Callable[[], Made]) -> Made:
    """The file's name must say all that went into it. It appears only once it is whole."""
    if path.exists():
        with path.open("rb") as file:
            return pickle.load(file)
    made, unfinished = make(), path.with_name(f"{path.name}.unfinished")
    with unfinished.open("wb") as file:
        pickle.dump(made, file, protocol=5)
    unfinished.replace(path)
    return made


class Lists:
    """The lists and their cases. They are made when first needed, which with cached examples is only for `--check`."""

    def __init__(self, data: Data, seed: int) -> None:
        self.data, self.seed = data, seed

    @cached_property
    def built(self) -> tuple[list[View], list[alphaembed.Index]]:
        with stage("Cases"):
            made = list(views(self.data, self.seed))
        with stage("Indexes"):
            return made, build_indexes(made, self.seed)

    def indexed_cases(self) -> Iterator[IndexedCases]:
        return indexed_cases(*self.built, self.seed)

    def fit_prefilter_and_shortlist(self) -> tuple[bytes, Shortlists]:
        """The prefilter's file, and the shortlists that it picks."""
        lists = [(view, index.model, entries_of(index)) for view, index in zip(*self.built, strict=True)]
        with stage("Prefilter"):
            write_prefilter(lists)
        with stage("Shortlists"):
            return _PREFILTER_PATH.read_bytes(), shortlists(self.indexed_cases())

    def digest(self) -> str:
        """A hash of all that the shortlists are made from: seed, installed packages, code and data."""
        packages = sorted(f"{each.name} {each.version}" for each in distributions())
        digest = hashlib.sha256(repr((self.seed, sys.version, packages)).encode())
        code = [_ROOT / name for name in ("alphaembed", "graphs", "walks", "scripts/fit")]
        paths = [path for folder in (*code, self.data.folder) for path in sorted(folder.rglob("*"))]
        for path in (_ROOT / "scripts/measuring.py", *paths):
            if path.is_file() and "__pycache__" not in path.parts and path not in _NOT_IN_THE_EXAMPLES:
                digest.update(path.name.encode() + hashlib.sha256(path.read_bytes()).digest())
        return digest.hexdigest()[:16]


def make_shortlists(lists: Lists, cache: Path | None) -> Shortlists:
    """Leaves the prefilter that picked them in the package, whether they are made or come from the cache."""
    if not cache:
        return lists.fit_prefilter_and_shortlist()[1]
    cache.mkdir(parents=True, exist_ok=True)
    prefilter_file, found = cached(cache / f"examples-{lists.digest()}", lists.fit_prefilter_and_shortlist)
    _PREFILTER_PATH.write_bytes(prefilter_file)
    prefilter.prefilter_weights.cache_clear()
    return found


def set_aside(case: Case) -> bool:
    """Two of the seven tenths that are not held out."""
    return tenth_of(case.query, case.answer) >= 8


class Settings(NamedTuple):
    """What the options of the same names say."""

    seed: int = SEED
    epochs: int = EPOCHS
    check: bool = False
    without: str | None = None
    blind: str | None = None


def fit(found: Shortlists, settings: Settings, output: Path) -> None:
    def is_used(case: Case) -> bool:
        unwanted = settings.without and re.search(settings.without, case.source)
        return not (unwanted or (settings.check and set_aside(case)))

    weights = weights_of(found.cases) * np.array([is_used(case) for case in found.cases])
    noise = np.array([noise_of(case) for case in found.cases], np.float32)
    blind = [at for at, column in enumerate(COLUMNS) if settings.blind and re.search(settings.blind, column)]
    seen = found.features[..., blind]
    found.features[..., blind] = 0
    examples = TrainingSet(found.features, found.present, found.right, weights, noise)
    fitted = fit_network(examples, settings.epochs, settings.seed)
    found.features[..., blind] = seen
    # A feature that the fit never saw keeps what is left of its random start, and must count for nothing.
    fitted["first"][blind] = fitted["direct"][blind] = 0
    with output.open("wb") as file:
        np.savez_compressed(file, columns=COLUMNS, **fitted)


def report(lists: Iterable[IndexedCases]) -> None:
    """What `Index.match` makes of the cases that were set aside, by source."""
    cases, parts = [], []
    for index, own in lists:
        aside = [case for case in own if set_aside(case)]
        cases += aside
        parts.append(verdicts(index, [case.query for case in aside], [case.answer for case in aside]))
    right = np.concatenate([part.right for part in parts])
    accepted = np.concatenate([part.accepted for part in parts])
    sources, listed = np.array([case.source for case in cases]), np.array([bool(case.answer) for case in cases])

    def share(flags: np.ndarray, rows: np.ndarray) -> float | str:
        return float(flags[rows].mean()) if rows.any() else ""

    header("Source", "Listed", "First", "Accepted and right", "Accepted and wrong", "Absent", "Accepted")
    for source in np.unique(sources):
        present, absent = (sources == source) & listed, (sources == source) & ~listed
        shares = [share(flags, present) for flags in (right, accepted & right, accepted & ~right)]
        row([source, present.sum(), *shares, absent.sum(), share(accepted, absent)])


def parse_arguments() -> argparse.Namespace:
    options = parser(__doc__)
    options.add_argument("--seed", type=int, default=SEED, help="for the network's start and the order of its batches")
    options.add_argument("--examples-seed", type=int, default=EXAMPLES_SEED, help="for the cases and the embeddings")
    options.add_argument("--epochs", type=int, default=EPOCHS)
    options.add_argument("--cache", type=Path, help="keep the examples in this folder, to try another seed or mix")
    options.add_argument("--check", action="store_true", help="set two answers in seven aside, and report on them")
    options.add_argument("--without", help="leave out the sources that match this pattern, to measure transfer")
    options.add_argument("--blind", help="leave out the features that match this pattern")
    options.add_argument("--output", type=Path, default=network.WEIGHTS_PATH, help="for the ranker, not the prefilter")
    return options.parse_args()


def main() -> None:
    arguments = parse_arguments()
    make_torch_repeatable()
    lists = Lists(arguments.data, arguments.examples_seed)
    found = make_shortlists(lists, arguments.cache)
    settings = Settings(*(vars(arguments)[name] for name in Settings._fields))
    with stage("Network"):
        fit(found, settings, arguments.output)
    with ranking_with(arguments.output):
        write_record(arguments.output, settings._asdict() | {"examples_seed": arguments.examples_seed})
        if arguments.check:
            report(lists.indexed_cases())


if __name__ == "__main__":
    main()
