import multiprocessing
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import polars as pl
import pytest
from conftest import MISREMEMBERED, TENCENT

import alphaembed
from alphaembed import InputError, Recipe

ICBC = "中国工商银行股份有限公司"


def slips(names, count, seed=0):
    generator = random.Random(seed)
    for name in generator.sample(names, count):
        at = generator.randrange(len(name))
        yield name[:at] + generator.choice(["", "华", "信达"]) + name[at + 1 :]


@pytest.mark.parametrize(
    ("query", "name"),
    [
        (MISREMEMBERED, TENCENT),
        ("深圳腾讯科技有限公司", TENCENT),
        ("科技腾讯", TENCENT),
        ("讯腾科技", TENCENT),
        ("tengxunkeji", TENCENT),
        ("Teng Xun Ke Ji", TENCENT),
        ("腾xun科技", TENCENT),
        ("txkj", TENCENT),
        ("changdian keji", "江苏长电科技股份有限公司"),
        ("比亚迪汽丰有限公司", "比亚迪汽车有限公司"),
        ("哇哈哈集团", "杭州娃哈哈集团有限公司"),
        ("海康威数字技术", "杭州海康威视数字技术股份有限公司"),
        ("工行", ICBC),
        ("工商银行", ICBC),
        ("工行泰州分行", f"{ICBC}泰州分行"),
        ("中国工商银行股份有限公司台州分", f"{ICBC}台州分行"),
        ("东航", "中国东方航空股份有限公司"),
        ("*ST南微医学", "南微医学科技股份有限公司"),
        ("京东方A", "京东方科技集团股份有限公司"),
        ("五八同城", "58同城"),
        ("360安全科技", "三六零安全科技股份有限公司"),
        ("中铁12局", "中铁十二局集团有限公司"),
        ("ｔｃｌ科技", "TCL科技集团股份有限公司"),
        ("安钢集团有限公司", "鞍钢集团有限公司"),
        ("安钢股份有限公司", "鞍钢股份有限公司"),
    ],
)
def test_the_ways_people_write_names(index, query, name):
    assert index.search(query, 1)[0].name == name


def test_an_exact_name_ranks_first_with_its_row_number(index, names):
    assert [tuple(hits[0]) for hits in index.search_many(names, 1)] == [
        (name, str(row), 1, 1) for row, name in enumerate(names, 1)
    ]


@pytest.fixture(scope="module")
def scanned(index, names):
    """Slips in every kind of name, each with its hits and with the score of every name in the list."""
    return [
        (index.search(query, 10), dict(zip(names, index.rescore(query, names), strict=True)))
        for query in slips(names, 120)
    ]


def test_hits_have_the_scores_of_a_full_scan(scanned):
    for hits, scores in scanned:
        assert [hit.score for hit in hits] == [scores[hit.name] for hit in hits]
        assert all(1 >= a.score >= b.score >= 0 for a, b in pairwise(hits))
        assert sum(hit.confidence for hit in hits[:8]) <= 1 + 1e-6


def test_search_finds_the_best_score_of_a_full_scan(scanned):
    assert [hits[0].score for hits, _ in scanned] == [max(scores.values()) for _, scores in scanned]


def test_batches_threads_and_forks_agree_with_single_searches(index, names):
    queries = list(slips(names, 280))
    expected = [index.search(query) for query in queries]
    assert index.search_many(pl.Series(queries), threads=3) == expected
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(index.search, queries)) == expected
    if sys.platform == "linux":
        child = multiprocessing.get_context("fork").Process(
            target=lambda: sys.exit(index.search_many(queries) != expected)
        )
        child.start()
        child.join()
        assert child.exitcode == 0


def test_any_text_gets_ranked_hits_and_a_unit_vector(index):
    generator = random.Random(0)
    alphabet = [*"腾讯有限公司分行第一十市县abxn019（） *\0\ud800𠮷㈱é😀", "有限公司", "zhuang", "北京市"]
    texts = ["".join(generator.choices(alphabet, k=generator.choice([1, 2, 5, 20, 40]))) for _ in range(1500)]
    texts += ["华" * 256, "a" * 256, "长行重" * 85, "㈱" * 256]
    for text, hits in zip(texts, index.search_many(texts, 3), strict=True):
        assert len(hits) == 3 * bool(alphaembed.normalise(text))
        assert all(0 <= hit.score <= 1 and 0 <= hit.confidence <= 1 for hit in hits)
        assert all(
            text[slice(*part.query_span)] == part.typed for hit in hits for part in index.explain(text, hit.name)
        )
    np.testing.assert_allclose(np.linalg.norm(index.encode([*texts, "", None]), axis=1), 1, atol=1e-5)


def test_awkward_names_find_themselves(index_of):
    generator = random.Random(1)
    awkward = list(
        {"".join(generator.choices("长行重乐a1十公司分", k=size)) for size in (1, 2, 3, 9, 256) for _ in range(60)}
    )
    assert [hits[0].name for hits in index_of(awkward).search_many(awkward, 1)] == awkward


@pytest.mark.parametrize(
    "query",
    [
        "云溪小满咖啡有限公司",
        f"{ICBC}温州分行",
        "成都腾讯计算机系统有限公司",
        "中铁十三局集团有限公司",
        "深圳市拓普计算机系统有限公司",
        "中国银行股份有限公司泰州分行",
    ],
)
def test_another_brand_city_or_number_is_no_match(index, query):
    verdict = index.match([query])[0]
    assert (verdict.status, verdict.match) == ("none", None)
    assert index.match([query], min_confidence=0)[0].match == verdict.nearest is not None


def test_equal_rivals_share_their_confidence_but_repeats_do_not(index_of):
    query, beijing, shanghai = "恒润达精密机械有限公司", "北京恒润达精密机械有限公司", "上海恒润达精密机械有限公司"
    rivals = index_of([beijing, shanghai])
    assert rivals.match([query])[0].status == "ambiguous"
    assert rivals.search(query)[0].confidence == rivals.search(query)[1].confidence < 0.5
    repeated = index_of([beijing] * 30, ids=None)
    repeated.add([beijing])
    assert repeated.match([query])[0].status == "matched"
    assert len({hit.id for hit in repeated.search(query, 40)}) == 31


def test_the_query_s_own_spelling_comes_first(index_of):
    spellings = ["腾讯科技(深圳)有限公司"] * 50 + [TENCENT, "騰訊科技（深圳）有限公司"]
    assert [hits[0].name for hits in index_of(spellings).search_many(spellings[-3:], 1)] == spellings[-3:]


def test_aliases_find_their_record_once(index_of):
    index = index_of(["北京抖音信息服务有限公司", TENCENT], aliases=[["北京字节跳动科技有限公司", "抖音"], None])
    assert index.match(["北京字节跳东科技有限公司"])[0].match.id == "1"
    assert [hit.id for hit in index.search("抖音")] == ["1", "2"]


def test_explanations_name_the_field_and_the_kind_of_slip(index):
    assert [tuple(part[:4]) for part in index.explain(MISREMEMBERED, TENCENT)] == [
        ("brand", "same sound", "迅", "讯"),
        ("region", "left out", "", "深圳"),
        ("legal_form", "another form", "集团股份有限责任公司", "有限公司"),
    ]
    assert str(index.explain("比亚迪汽丰", "比亚迪汽车")[0]).endswith("丰→车: similar shape")
    assert index.explain("華為", "华为") == []


def test_limits_and_missing_values(index):
    for call in (
        lambda: index.search("华为", 1001),
        lambda: index.search("华" * 257),
        lambda: index.search_many("华为"),
    ):
        with pytest.raises(InputError):
            call()
    assert [len(hits) for hits in index.search_many([None, float("nan"), "华" * 999, "华为"], 1)] == [0, 0, 0, 1]
    with pytest.raises(InputError, match="no names"):
        alphaembed.build(["", "—"])


@pytest.mark.parametrize("recipe", [Recipe(walk="dfs"), Recipe(walk="metapath"), Recipe(style="combination")])
def test_every_recipe_does_the_main_job(names, recipe):
    index = alphaembed.build(names, recipe=recipe, threads=1)
    assert index.search(MISREMEMBERED)[0].name == TENCENT
    assert "迅" in [neighbour.text for neighbour in index.words.neighbours("讯", 20)]


def test_an_unseen_word_has_neighbours_by_its_characters(index):
    assert ("腾讯", "word") in [neighbour[:2] for neighbour in index.words.neighbours("腾迅", 3)]
    vectors = index.words.trained
    np.testing.assert_allclose(index.words.average("腾㐀"), (vectors["腾"] + vectors["pinyin:qiu"]) / 2)


def test_an_explanation_does_not_depend_on_the_one_before(index, names):
    generator = random.Random(0)
    pairs = [["".join(generator.sample(names, 2)) for _ in range(2)] for _ in range(300)]
    assert [index.explain(*pair) for pair in pairs] == [index.explain(*pair) for pair in pairs[::-1]][::-1]


def test_long_numbers_are_the_same_only_if_they_are_equal(index):
    def reasons(*numbers):
        return [each.reason for each in index.explain(*(f"青砚商贸有限公司第{number}分店" for number in numbers))]

    # A token has room for a number's remainder by 8,152.
    assert reasons(6712, 6712 + 8152) == reasons(10051, 10051 + 8152) == ["another number"]
    assert reasons(9000, "九千") == ["same number"]
