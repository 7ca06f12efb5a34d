"""The figures for search and match in docs/accuracy.md, on held-out rows only; then parsing and dedupe."""

import csv
import random
from collections import Counter, defaultdict
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np

import alphaembed
from alphaembed.scoring import network
from graphs.readings import sounds_of
from scripts.fit.cases import REAL
from scripts.measuring import Data, Verdicts, header, held_out, parser, ranking_with, row, verdicts

LISTS = ["firms", "schools", "lagou", "court", "hk", "osm", "pku", "ror", "banks", "companies", "brands"]
TESTS = Path(__file__).parents[2] / "tests/data"
CALIBRATION_BINS = 10
# The last edge is past 1, so that a confidence of just 1 is counted.
CONFIDENCE_EDGES = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.01)


def search(data: Data, label: str, index: alphaembed.Index) -> None:
    for name in data.query_sets(label):
        queries, answers = data.held_out(name)
        right, accepted, _ = verdicts(index, queries, answers)
        if any(answers):
            found = index.search_many(queries)
            first = np.mean([hits[0].name == answer for hits, answer in zip(found, answers, strict=True)])
            top10 = np.mean([answer in [hit.name for hit in hits] for hits, answer in zip(found, answers, strict=True)])
            row([name, len(queries), first, top10, (accepted & right).mean(), (accepted & ~right).mean()])
        else:
            row([name, len(queries), "", "", "", accepted.mean()])


def without(index: alphaembed.Index, names: set[str]) -> alphaembed.Index:
    smaller = alphaembed.Index(index.model, index.listing)
    smaller.remove(sorted(set(index.ids_of(sorted(names), "name"))))
    return smaller


def taken_out(label: str, names: list[str], index: alphaembed.Index) -> None:
    chosen = [name for name in random.Random(0).sample(names, min(len(names) // 4, 5000)) if held_out(name, name)]
    accepted = verdicts(without(index, set(chosen)), chosen, chosen).accepted
    row([f"{label}, names taken out", len(chosen), "", "", "", accepted.mean()])


def with_a_fifth_absent(data: Data, name: str, index: alphaembed.Index) -> Verdicts:
    queries, answers = data.held_out(name)
    return verdicts(without(index, set(sorted(set(answers))[::5])), queries, answers)


def calibration_error(judged: Verdicts) -> float:
    bins = np.minimum(judged.confidence * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    overconfidence = np.bincount(bins, judged.confidence - judged.right)
    return float(np.abs(overconfidence).sum() / len(bins))


def calibration(sets: dict[str, Verdicts]) -> None:
    together = Verdicts(*map(np.concatenate, zip(*sets.values(), strict=True)))
    header("A fifth absent", "Expected calibration error, ten bins")
    for name, judged in (sets | {"All": together}).items():
        row([name, calibration_error(judged)])
    header("Confidence", "Queries", "Right")
    for low, high in pairwise(CONFIDENCE_EDGES):
        within = (low <= together.confidence) & (together.confidence < high)
        row([f"{low}–{min(high, 1)}", f"{within.sum():,}", together.right[within].mean()])


def look_alikes(names: list[str], threads: int | None) -> None:
    """The tests' pairs, inside a long list."""
    with (TESTS / "faults/names.tsv").open(encoding="utf-8") as file:
        _, *pairs = csv.reader(file, delimiter="\t")
    queries, answers, labels, _ = zip(*pairs, strict=True)
    # A label is "yes", "no", or "no, if NAME is listed".
    conditions = [label.split()[2] for label in labels if "if" in label]
    index = alphaembed.build(sorted({*names, *answers, *conditions} - set(queries)), threads=threads)
    right, accepted, _ = verdicts(index, queries, answers)
    judged = zip(queries, labels, right & accepted, strict=True)
    wrong = [query for query, label, matched in judged if matched != (label == "yes")]
    print(f"\nLook-alikes judged wrongly among {len(index):,} names: {len(wrong)} of {len(pairs)}", *wrong)


def fields(data: Data) -> None:
    right = [
        alphaembed.parse(name).brand
        == "".join(part.removesuffix("/brand") for part in labels.split() if part.endswith("/brand"))
        for name, labels in data.rows("segments/fields")
    ]
    print(f"\nBrand found exactly: {np.mean(right):.3f}; on the odd rows, {np.mean(right[1::2]):.3f}")


def pairs_within(labels: list[object]) -> int:
    """How many pairs of rows have the same label."""
    return sum(size * (size - 1) // 2 for size in Counter(labels).values())


def dedupe_planted(data: Data, companies: list[str]) -> None:
    """A sample of the list, with other spellings planted in it, and then typos and look-alikes too."""

    def pairs_of(name: str) -> list[tuple[str, str]]:
        return list(zip(*data.queries(name), strict=True))

    answer_of = dict(pairs_of("companies.traditional") + pairs_of("companies.variants"))
    rows = sorted({*random.Random(0).sample(companies, 100_000), *answer_of, *answer_of.values()})
    groups, truth = alphaembed.dedupe(rows).groups, [answer_of.get(name, name) for name in rows]
    both = pairs_within(list(zip(groups, truth, strict=True)))
    print(f"\nDedupe: pairwise precision {both / pairs_within(groups):.3f}, recall {both / pairs_within(truth):.3f}")

    typos, different = pairs_of("companies.typo"), pairs_of("different_companies")
    rows = sorted({*rows, *(name for pair in typos + different for name in pair)})
    result = alphaembed.dedupe(rows)
    group = dict(zip(rows, result.groups, strict=True))
    reviewed = {frozenset((pair.group, pair.other_group)) for pair in result.review}
    reached = np.mean([frozenset(map(group.get, pair)) in reviewed for pair in typos])
    print(f"Typo pairs in review: {reached:.3f} ({len(reviewed):,} pairs in all)")
    print(f"Different companies merged: {sum(group[a] == group[b] for a, b in different)} of {len(different)}")


def dedupe_whole(companies: list[str]) -> None:
    """Registered names that sound the same are still different companies, so none should be merged."""
    result = alphaembed.dedupe(companies)
    sounds = {char: (sounds_of(char) or [char])[0] for char in set("".join(companies))}
    alike = defaultdict(list)
    for name, number in zip(companies, result.groups, strict=True):
        alike[" ".join(map(sounds.get, name))].append(number)
    merged = [a == b for numbers in alike.values() for a, b in combinations(numbers, 2)]
    print(f"Whole list: {sum(merged)} of {len(merged):,} same-sounding pairs merged, {len(result.review):,} to review")


def matching(data: Data, labels: list[str], threads: int) -> None:
    real = {}
    header("Set", "Queries", "First", "In ten", "Accepted and right", "Accepted and wrong")
    for label in labels:
        names = data.names(label)
        index = alphaembed.build(names, threads=threads)
        search(data, label, index)
        if label != "brands":
            taken_out(label, names, index)
        real |= {name: with_a_fifth_absent(data, name, index) for name in data.query_sets(label) if name in REAL}
    if real:
        calibration(real)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--weights", type=Path, default=network.WEIGHTS_PATH, help="another fit of the ranker")
    options.add_argument("--lists", nargs="+", help="only these, and no parsing or dedupe")
    options.add_argument("--threads", type=int, default=1)
    arguments = options.parse_args()
    data = arguments.data
    with ranking_with(arguments.weights):
        matching(data, arguments.lists or LISTS, arguments.threads)
        if not arguments.lists:
            companies = data.names("companies")
            look_alikes(companies, arguments.threads)
            fields(data)
            dedupe_planted(data, companies)
            dedupe_whole(companies)


if __name__ == "__main__":
    main()
