"""The figures for search and match in docs/accuracy.md, on held-out rows only; then parsing and dedupe."""

import csv
import random
from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path

import numpy as np

import alphaembed
from alphaembed.scoring import network
from graphs.readings import sounds_of
from scripts.fit.cases import REAL
from scripts.measuring import Data, header, held_out, parser, row

LISTS = ("firms", "schools", "banks", "companies", "brands")
TESTS = Path(__file__).parents[2] / "tests/data"


def outcomes(index: alphaembed.Index, queries: list[str], answers: list[str]) -> tuple[np.ndarray, ...]:
    """For each query: whether the best record is right, whether it is accepted, and its confidence."""
    verdicts = index.match(queries)
    best = [verdict.match or verdict.nearest for verdict in verdicts]
    return (
        np.array(
            [
                alphaembed.normalise(hit.name) == alphaembed.normalise(answer)
                for hit, answer in zip(best, answers, strict=True)
            ]
        ),
        np.array([verdict.match is not None for verdict in verdicts]),
        np.array([hit.confidence for hit in best]),
    )


def search(data: Data, label: str, index: alphaembed.Index) -> None:
    for name in data.query_sets(label):
        queries, answers = data.held_out(name)
        right, accepted, _ = outcomes(index, queries, answers)
        if any(answers):
            found = index.search_many(queries)
            first = np.mean([hits[0].name == answer for hits, answer in zip(found, answers, strict=True)])
            top10 = np.mean([answer in [hit.name for hit in hits] for hits, answer in zip(found, answers, strict=True)])
            row([name, len(queries), first, top10, (accepted & right).mean(), (accepted & ~right).mean()])
        else:
            row([name, len(queries), "", "", "", accepted.mean()])


def without(index: alphaembed.Index, names: set[str]) -> alphaembed.Index:
    gone = {alphaembed.normalise(name) for name in names}
    smaller = alphaembed.Index(index.model, index.listing)
    smaller.remove(index.ids_of(sorted(gone), "name"))
    return smaller


def taken_out(label: str, names: list[str], index: alphaembed.Index) -> None:
    chosen = [name for name in random.Random(0).sample(names, min(len(names) // 4, 5000)) if held_out(name, name)]
    accepted = outcomes(without(index, set(chosen)), chosen, chosen)[1]
    row([f"{label}, names taken out", len(chosen), "", "", "", accepted.mean()])


def with_a_fifth_absent(data: Data, name: str, index: alphaembed.Index) -> tuple[np.ndarray, np.ndarray]:
    queries, answers = data.held_out(name)
    right, _, confidence = outcomes(without(index, set(sorted(set(answers))[::5])), queries, answers)
    return confidence, right


def calibration(sets: dict[str, tuple[np.ndarray, np.ndarray]]) -> None:
    sets["All"] = confidence, right = tuple(map(np.concatenate, zip(*sets.values(), strict=True)))
    header("A fifth absent", "Expected calibration error, ten bins")
    for name, (chances, hits) in sets.items():
        row([name, np.abs(np.bincount(np.minimum(chances * 10, 9).astype(int), chances - hits)).sum() / len(hits)])
    header("Confidence", "Queries", "Right")
    for low, high in [(0, 0.1), (0.1, 0.3), (0.3, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1.01)]:
        within = (low <= confidence) & (confidence < high)
        row([f"{low}–{min(high, 1)}", f"{within.sum():,}", right[within].mean()])


def look_alikes(names: list[str], threads: int | None) -> None:
    """The tests' pairs, inside a long list."""
    with (TESTS / "faults/names.tsv").open(encoding="utf-8") as file:
        _, *pairs = csv.reader(file, delimiter="\t")
    listed = {*names, *(pair[1] for pair in pairs), *(pair[2].split()[2] for pair in pairs if "if" in pair[2])}
    index = alphaembed.build(sorted(listed - {pair[0] for pair in pairs}), threads=threads)
    right, accepted, _ = outcomes(index, [pair[0] for pair in pairs], [pair[1] for pair in pairs])
    wrong = [pair[0] for pair, matched in zip(pairs, right & accepted, strict=True) if matched != (pair[2] == "yes")]
    print(f"\nLook-alikes judged wrongly among {len(index):,} names: {len(wrong)} of {len(pairs)}", *wrong)


def fields(data: Data) -> None:
    right = [
        alphaembed.parse(name).brand
        == "".join(part.removesuffix("/brand") for part in labels.split() if part.endswith("/brand"))
        for name, labels in data.rows("segments/fields")
    ]
    print(f"\nBrand found exactly: {np.mean(right):.3f}; on the odd rows, {np.mean(right[1::2]):.3f}")


def dedupe(data: Data) -> None:
    companies = data.names("companies")
    sample = random.Random(0).sample(companies, 100_000)
    same = [
        pair for kind in ("traditional", "variants") for pair in zip(*data.queries(f"companies.{kind}"), strict=True)
    ]
    answer_of = dict(same)
    rows = sorted({*sample, *answer_of, *answer_of.values()})
    groups = alphaembed.dedupe(rows).groups

    def pairs(labels: list[object]) -> int:
        return sum(size * (size - 1) // 2 for size in Counter(labels).values())

    truth = [answer_of.get(name, name) for name in rows]
    both = pairs(list(zip(groups, truth, strict=True)))
    print(f"\nDedupe: pairwise precision {both / pairs(groups):.3f}, recall {both / pairs(truth):.3f}")

    typos = list(zip(*data.queries("companies.typo"), strict=True))
    different = list(zip(*data.queries("different_companies"), strict=True))
    rows = sorted({*rows, *(name for pair in typos + different for name in pair)})
    result = alphaembed.dedupe(rows)
    group = dict(zip(rows, result.groups, strict=True))
    reviewed = {frozenset((pair.group, pair.other_group)) for pair in result.review}
    reached = np.mean([frozenset(map(group.get, pair)) in reviewed for pair in typos])
    print(f"Typo pairs in review: {reached:.3f} ({len(reviewed):,} pairs in all)")
    print(f"Different companies merged: {sum(group[a] == group[b] for a, b in different)} of {len(different)}")

    result = alphaembed.dedupe(companies)
    sounds = {char: (sounds_of(char) or [char])[0] for char in set("".join(companies))}
    alike = defaultdict(list)
    for name, number in zip(companies, result.groups, strict=True):
        alike[" ".join(map(sounds.get, name))].append(number)
    merged = [a == b for numbers in alike.values() for a, b in combinations(numbers, 2)]
    print(f"Whole list: {sum(merged)} of {len(merged):,} same-sounding pairs merged, {len(result.review):,} to review")


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--weights", type=Path, default=network.WEIGHTS_PATH, help="another fit of the ranker")
    options.add_argument("--lists", nargs="+", default=LISTS, help="only these, and no parsing or dedupe")
    options.add_argument("--threads", type=int, default=1)
    arguments = options.parse_args()
    data, network.WEIGHTS_PATH, real = arguments.data, arguments.weights, {}
    header("Set", "Queries", "First", "In ten", "Accepted and right", "Accepted and wrong")
    for label in arguments.lists:
        names = data.names(label)
        index = alphaembed.build(names, threads=arguments.threads)
        search(data, label, index)
        if label != "brands":
            taken_out(label, names, index)
        real |= {name: with_a_fifth_absent(data, name, index) for name in data.query_sets(label) if name in REAL}
    if real:
        calibration(real)
    if arguments.lists is LISTS:
        look_alikes(data.names("companies"), arguments.threads)
        fields(data)
        dedupe(data)


if __name__ == "__main__":
    main()
