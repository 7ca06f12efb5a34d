import random

import numpy as np
import pytest
from conftest import MISREMEMBERED, TENCENT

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


def test_tuning_learns_a_habit_and_leaves_the_vectors_alone(index_of):
    """These users mean the factory when they give no legal form, where the defaults lean to the listed company."""
    generator = random.Random(0)
    brands = list({"".join(generator.sample("恒润达鑫泰宏远嘉瑞丰盛德隆昌", 3)) for _ in range(150)})
    index = index_of(
        [f"{brand}机械{form}" for brand in brands for form in ("电器厂", "股份有限公司")]
        + [f"{brand}精密机械厂" for brand in brands]
    )
    vectors = index.encode(brands)
    queries, answers = [f"{brand}机械公司" for brand in brands], [f"{brand}机械电器厂" for brand in brands]
    result = alphaembed.tune(index, queries, answers)
    assert result.kept
    assert result.before.recall[1] < 0.1 < 0.9 < result.after.recall[1]
    assert np.array_equal(index.encode(brands), vectors)


def test_tuning_that_cannot_help_changes_nothing(index_of, names):
    index = index_of(names)
    model = index.model
    with pytest.raises(InputError, match="at least 40"):
        alphaembed.tune(index, names[:5], names[:5])
    full = [name for name in names if name.endswith("股份有限公司") and len(name) > 10]
    assert not alphaembed.tune(index, [name[:-1] for name in full], full).kept
    assert index.model is model
