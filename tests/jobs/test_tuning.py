import csv
import random

import numpy as np
import pytest
from conftest import MISREMEMBERED, ROOT, TENCENT

import alphaembed
from alphaembed import InputError


def test_evaluation_on_a_worked_example(index):
    second = index.search("腾讯", 2)[1].name
    pairs = [
        (MISREMEMBERED, "1"),
        ("腾讯", second),
        ("华为", TENCENT + "无"),
        ("云溪小满咖啡有限公司", ""),
        (TENCENT, None),
    ]
    result = alphaembed.evaluate(index, *zip(*pairs, strict=True))
    assert result.recall == pytest.approx({1: 1 / 3, 5: 2 / 3, 10: 2 / 3})
    assert result.mrr == pytest.approx((1 + 1 / 2) / 3)
    assert result.thresholds[0] == (0, 1 / 5, 1)
    assert [(miss.query, miss.rank) for miss in result.misses] == [("腾讯", 2), ("华为", None), (TENCENT, None)]


def test_tuning_learns_a_habit_and_leaves_the_vectors_alone(index_of, names):
    """These users mean the sales company when they name no trade, where the defaults lean to the maker."""
    generator = random.Random(0)
    brands = sorted({"".join(generator.sample("恒润达鑫泰宏远嘉瑞丰盛德隆昌", 3)) for _ in range(150)})
    index = index_of([*names, *(f"{brand}机械{trade}有限公司" for brand in brands for trade in ("销售", "制造"))])
    queries, answers = [f"{brand}机械公司" for brand in brands], [f"{brand}机械销售有限公司" for brand in brands]
    vectors = index.encode(queries)
    result = alphaembed.tune(index, queries, answers)
    assert result.kept
    assert result.before.default.coverage * (result.before.default.precision or 0) < 0.5
    assert result.after.default.coverage * result.after.default.precision > 0.9
    assert np.array_equal(index.encode(queries), vectors)


def test_tuning_does_not_buy_its_pairs_with_other_queries(index_of):
    """Reviewers who accept nearly anything must not make the index do so."""
    with (ROOT / "tests/data/labelled.tsv").open(encoding="utf-8") as file:
        pairs = [pair for pair in csv.DictReader(file, delimiter="\t") if pair["kind"] != "note"]
    generator = random.Random(0)
    words = ["".join(generator.sample("恒润达鑫泰宏远嘉瑞丰盛德隆昌捷克西百", 3)) for _ in range(300)]
    answers = [f"苏州{word[:2]}信息科技有限公司" for word in words]
    index = index_of(sorted({*answers, "苏州百捷信息科技有限公司", *(pair["listed"] for pair in pairs)}))

    def outcome():
        found = index.match([pair["query"] for pair in pairs])
        accepted = [
            (verdict.match.name == pair["listed"] and pair["same"] == "yes")
            for verdict, pair in zip(found, pairs, strict=True)
            if verdict.match
        ]
        return sum(accepted), len(accepted) - sum(accepted)

    right, wrong = outcome()
    alphaembed.tune(index, [f"苏州{word[2]}{word[:2]}科技" for word in words], answers)
    still_right, now_wrong = outcome()
    assert still_right >= right - 3
    assert now_wrong <= wrong + 1
    assert index.match(["苏州西捷克缓冲科技"])[0].match is None


def test_tuning_that_cannot_help_changes_nothing(index_of, names):
    index = index_of(names)
    model = index.model
    with pytest.raises(InputError, match="at least 40"):
        alphaembed.tune(index, names[:5], names[:5])
    full = [name for name in names if name.endswith("股份有限公司") and len(name) > 10]
    assert not alphaembed.tune(index, [name[:-1] for name in full], full).kept
    assert index.model is model
