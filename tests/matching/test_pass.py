"""The one pass from cell to verdict, and the callers that must agree with it."""

import random
from collections import Counter

import pytest
from conftest import TENCENT

import alphaembed
from alphaembed.matching import lookup
from alphaembed.matching.rows import Remark
from alphaembed.messages import Reason
from alphaembed.names import parser
from alphaembed.retrieval.retriever import Retriever
from alphaembed.scoring import ranking

CITIES = ["北京", "上海", "南京", "杭州", "宁波", "武汉", "长沙", "成都", "西安", "东莞", "无锡", "苏州"]


@pytest.fixture
def calls(monkeypatch):
    """Counts the calls of the three costly steps."""
    counts = Counter()

    def count(owner, name, step):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *arguments: counts.update([step]) or real(*arguments))

    count(parser, "tokenise_codes", "tokenised")
    count(Retriever, "shortlist", "searched")
    count(ranking, "_score", "scored")
    return counts


@pytest.mark.parametrize(
    ("cell", "place", "cities", "expected"),
    [
        ("恒瑞达包装", None, 1, (1, 1, 1)),
        # The cell, the name inside it, and the place are three texts.
        ("恒瑞达包装（停用）", "苏州", 1, (3, 1, 1)),
        # Where the brand is in many cities, the name is also searched for with its city before it.
        ("恒瑞达包装（停用）", "苏州", 12, (4, 2, 1)),
    ],
)
def test_each_text_is_tokenised_once_and_a_row_is_scored_once(index_of, names, calls, cell, place, cities, expected):
    index = index_of([*(f"{city}恒瑞达包装有限公司" for city in CITIES[-cities:]), *names])
    calls.clear()
    (verdict,) = index.match([cell], places=[place])
    assert verdict.match.name == "苏州恒瑞达包装有限公司"
    assert (calls["tokenised"], calls["searched"], calls["scored"]) == expected


def test_a_new_kind_of_evidence_needs_only_its_function(index_of, monkeypatch):
    index = index_of(["北京恒润达精密机械有限公司", "上海恒润达精密机械有限公司"])
    query = ["恒润达精密机械有限公司"]
    assert index.match(query)[0].status == "ambiguous"
    second = index.search(query[0])[1].name

    def against_the_first(rows):
        odds = rows.candidates.odds.copy()
        odds[:, 0] -= 10
        return rows._replace(candidates=rows.candidates.with_odds(odds)).remarking({0: Remark(Reason.SAME_KEY())})

    monkeypatch.setattr(lookup, "EVIDENCE", (*lookup.EVIDENCE, against_the_first))
    (verdict,) = index.match(query)
    assert (verdict.match.name, verdict.reason.code) == (second, Reason.SAME_KEY)


def test_evaluate_gives_no_coverage_to_an_ambiguous_row(index_of):
    index = index_of([TENCENT, TENCENT], ids=["a", "b"])
    assert index.match([TENCENT])[0].status == "ambiguous"
    assert alphaembed.evaluate(index, [TENCENT], ["a"]).default.coverage == 0


def test_evaluate_reports_what_match_accepts_at_every_threshold(index_of, names):
    index, generator = index_of([*names, *names[:30]]), random.Random(0)
    shapes = ["{}", "{}（越南）", "{}（停用）", "{}/华为技术有限公司"]
    answers = generator.choices(names, k=150)
    queries = [generator.choice(shapes).format(name[: generator.choice([4, 6, None])]) for name in answers]
    for threshold, precision, coverage in alphaembed.evaluate(index, queries, answers).thresholds:
        verdicts = zip(index.match(queries, min_confidence=threshold), answers, strict=True)
        accepted = [verdict.match.name == answer for verdict, answer in verdicts if verdict.match]
        assert (precision, coverage) == (sum(accepted) / len(accepted), len(accepted) / len(queries))


@pytest.mark.parametrize("place", [None, "苏州", "拉萨"])
def test_asking_for_more_hits_never_changes_the_first(index_of, names, place):
    index = index_of([*(f"{city}恒瑞达包装有限公司" for city in CITIES), *names])
    queries = ["恒瑞达包装", "恒瑞达（停用）", "中国银行", "腾迅科技"]
    few, many = (index.match_ranks(queries, k, places=[place] * len(queries)) for k in (3, 40))
    assert few == [ranks[:3] for ranks in many]
    assert all(len({(each.match or each.nearest).id for each in ranks}) == len(ranks) for ranks in many)
