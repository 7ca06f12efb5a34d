"""Every accuracy figure in docs/accuracy.md, except the ablation."""

import random
from collections import Counter, defaultdict
from itertools import combinations

import numpy as np

import alphaembed
from graphs.readings import sounds_of
from scripts.measuring import Data, header, parser, row, vector_ranks


def search(data: Data, indexes: dict[str, alphaembed.Index]) -> None:
    seen = {
        (wrong, right)
        for source in ("ecspell", "mcsc", "sighan", "ocr")
        for wrong, right, _ in data.rows(f"typos/{source}")
    }
    header("Set", "Recall@1", "Odd rows", "Unseen pairs (queries)", "Recall@10", "Matched", "Matched rightly")
    calibration = []
    for names, index in indexes.items():
        for name in data.query_sets(names):
            queries, answers = data.queries(name)
            found = index.search_many(queries)
            right = np.array([hits[0].name == answer for hits, answer in zip(found, answers, strict=True)])
            matched = np.array([verdict.match is not None for verdict in index.match(queries)])
            calibration += [
                (hits[0].confidence, hit) for hits, hit in zip(found, right, strict=True) if hits[0].score < 1
            ]
            if not any(answers):
                row([name, "", "", "", "", matched.mean(), ""])
                continue
            slips = [
                set(zip(query, answer, strict=False)) - set(zip(answer, answer, strict=True))
                for query, answer in zip(queries, answers, strict=True)
            ]
            unseen = np.array([len(pairs) == 1 and not pairs & seen for pairs in slips])
            apart = (
                f"{right[unseen].mean():.3f} ({unseen.sum()})"
                if name.endswith(("typo", "ocr", "chars", "forms"))
                else ""
            )
            top10 = np.mean([answer in [hit.name for hit in hits] for hits, answer in zip(found, answers, strict=True)])
            row(
                [
                    name,
                    f"{right.mean():.4f}",
                    right[1::2].mean(),
                    apart,
                    top10,
                    matched.mean(),
                    (matched & right).mean(),
                ]
            )
    header("Confidence", "Queries", "Right")
    confidence, right = np.array(calibration).T
    for low, high in [(0, 0.1), (0.1, 0.3), (0.3, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1.01)]:
        within = (low <= confidence) & (confidence < high)
        row([f"{low}–{min(high, 1)}", f"{within.sum():,}", right[within].mean()])


def vectors(data: Data, indexes: dict[str, alphaembed.Index]) -> None:
    header("Exported vectors alone", "Recall@1", "Recall@10")
    for name in (
        "brands.typo",
        "brands.ocr",
        "companies.recalled",
        "companies.pinyin",
    ):
        names = name.partition(".")[0]
        ranks = vector_ranks(indexes[names].encode, data.names(names), *data.queries(name))
        row([name, (ranks == 1).mean(), (ranks <= 10).mean()])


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
    data = parser(__doc__).parse_args().data
    indexes = {names: alphaembed.build(data.names(names), threads=1) for names in ("brands", "companies")}
    search(data, indexes)
    vectors(data, indexes)
    fields(data)
    dedupe(data)


if __name__ == "__main__":
    main()
