"""Guards the ranking with model-labelled pairs. Nothing is fitted on them, but their misses have been read.

The `listed` names form the list. A query labelled `no` resembles its listed name but is not in the list.
"""

import csv

import pytest
from conftest import ROOT

import alphaembed

# The least share ranked first, the least share accepted and right, and the greatest share wrongly accepted.
# The first two are of the `yes` queries, and the last is of all.
FLOORS = {
    "all": (0.985, 0.94, 0.02),
    "company": (0.98, 0.94, 0.035),
    "short": (0.94, 0.92, 0.04),
    "place": (0.96, 0.93, 0.025),
    "bank": (0.96, 0.92, 0.05),
    "school": (0.96, 0.84, 0.03),
    "hospital": (0.95, 0.83, 0.03),
    "english": (0.95, 0.9, 0.06),
}


@pytest.fixture(scope="module")
def outcomes():
    with (ROOT / "tests/data/labelled.tsv").open(encoding="utf-8", newline="") as file:
        pairs = list(csv.DictReader(file, delimiter="\t"))
    listed, queries = sorted({pair["listed"] for pair in pairs}), [pair["query"] for pair in pairs]
    assert not set(listed) & set(queries)
    for pair, result in zip(pairs, alphaembed.build(listed, threads=1).match(queries), strict=True):
        first = result.match or result.nearest
        pair["first"] = first and first.name
        pair["right"] = pair["same"] == "yes" and pair["first"] == pair["listed"]
        pair["accepted"] = result.match is not None
    return pairs


def rates(pairs):
    present = sum(pair["same"] == "yes" for pair in pairs)
    return (
        sum(pair["right"] for pair in pairs) / present,
        sum(pair["accepted"] and pair["right"] for pair in pairs) / present,
        sum(pair["accepted"] and not pair["right"] for pair in pairs) / len(pairs),
    )


@pytest.mark.parametrize("kind", FLOORS)
def test_recall_and_false_matches(outcomes, kind):
    first, accepted, false = rates([pair for pair in outcomes if kind in ("all", pair["kind"])])
    least_first, least_accepted, most_false = FLOORS[kind]
    assert first >= least_first
    assert accepted >= least_accepted
    assert false <= most_false
