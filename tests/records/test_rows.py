import numpy as np
import polars as pl
import pyarrow
import pytest
from conftest import TENCENT

import alphaembed
from alphaembed import InputError

HUAWEI = "华为技术有限公司"


@pytest.mark.parametrize("kind", ["pandas", "polars", "arrow", "dict"])
def test_a_table_s_headers_are_never_taken_for_names(index, kind):
    makers = {"polars": pl.DataFrame, "arrow": pyarrow.table, "dict": dict}
    make = makers.get(kind) or pytest.importorskip("pandas").DataFrame
    assert [verdict.match.name for verdict in index.match(make({"name": [TENCENT, HUAWEI]}))] == [TENCENT, HUAWEI]
    for call in (index.match, alphaembed.build, alphaembed.dedupe):
        with pytest.raises(InputError, match="choose one of 'id', 'name'"):
            call(make({"id": [1, 2], "name": [TENCENT, HUAWEI]}))


def test_a_matrix_is_not_a_column(index):
    with pytest.raises(InputError):
        index.match(np.array([["1", TENCENT]]))


@pytest.mark.parametrize(
    "aliases",
    [
        ["字节跳动； 今日头条", None],
        [["字节跳动|今日头条"], []],
        [("字节跳动", "今日头条"), float("nan")],
        pl.Series([["字节跳动", "今日头条"], None]),
        pyarrow.array(["字节跳动、今日头条", None]),
    ],
)
def test_aliases_are_split_as_on_the_command_line(index_of, aliases):
    index = index_of(["北京抖音信息服务有限公司", TENCENT], aliases=aliases)
    assert index.listing.cells("aliases", [0, 1]) == ["字节跳动\x1f今日头条", ""]
    assert [verdict.match.id for verdict in index.match(["字节跳动", "今日头条"])] == ["1", "1"]


def test_a_text_that_is_both_an_id_and_a_name_is_asked_about(index_of):
    index = index_of([HUAWEI, "360", "58"], ids=["360", "7", "58"])
    with pytest.raises(InputError, match=f"both a name in the model and the id of {HUAWEI}"):
        index.ids_of(["360"])
    assert (index.ids_of(["360"], "name"), index.ids_of(["360"], "id")) == (["7"], ["360"])
    assert index.ids_of(["58", "華為技術有限公司"]) == ["58", "360"]


def test_kept_columns_may_differ_between_additions(index_of):
    index = index_of([TENCENT], keep={"城市": ["深圳"]})
    index.add([HUAWEI], ids=["2"], keep=pl.DataFrame({"账期": [30]}))
    assert [verdict.kept for verdict in index.match([TENCENT, HUAWEI, ""])] == [
        {"城市": "深圳", "账期": ""},
        {"城市": "", "账期": "30"},
        None,
    ]
