"""Pairs that are, or are not, one organisation: each on a list of its own, and all inside a longer one."""

import csv

import pytest
from conftest import ROOT

import alphaembed


def table(name):
    with (ROOT / "tests/data" / name).open(encoding="utf-8") as file:
        return list(csv.reader(file, delimiter="\t"))[1:]


PAIRS = [(query, name, same == "yes", same.split()[2:3]) for query, name, same, _ in table("faults/names.tsv")]
PAIRS += [(query, name, True, []) for query, name, same in table("faults/pairs.tsv") if same == "yes"]
PAIRS += [
    ("浙江绍兴市第一中学", "绍兴市第一中学", True, []),
    ("Ningbo Xinwei Machinery Co., Ltd.", "Ningbo Xingwei Machinery Co., Ltd.", False, []),
    ("Larkfield Growth Fund 3 L.P.", "Larkfield Growth Fund III LP", True, []),
    ("上海联明机械股份有限公司", "Shanghai Lianming Machinery Co., Ltd.", True, []),
]


@pytest.fixture(scope="module")
def long_list(names):
    listed = {*names, *(row[1] for row in table("labelled.tsv"))}
    listed |= {name for pair in PAIRS[:-1] for name in (pair[1], *pair[3])}
    return alphaembed.build(sorted(listed - {pair[0] for pair in PAIRS if not pair[2]}), threads=1)


@pytest.mark.slow
@pytest.mark.parametrize(("query", "name", "same", "beside"), PAIRS, ids=range(len(PAIRS)))
def test_on_a_short_list(query, name, same, beside):
    match = alphaembed.build([name, *beside], threads=1).match([query])[0].match
    assert (match is not None and match.name == name) == same


@pytest.mark.parametrize(("query", "name", "same", "_"), PAIRS[:-1], ids=range(len(PAIRS) - 1))
def test_inside_a_long_list(long_list, query, name, same, _):
    match = long_list.match([query])[0].match
    assert (match is not None and match.name == name) == same
