import datetime
import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import polars as pl
import pyarrow
import pytest
from conftest import MISREMEMBERED, TENCENT

import alphaembed

LONG_ID = 2**60 + 1
LEFT = pl.DataFrame(
    {"供应商": ["云溪小满咖啡有限公司", MISREMEMBERED, None, "華為技術有限公司"], "score": [1, 2, 3, 4]}
)
RIGHT = pl.DataFrame(
    {
        "id": [5, 7, LONG_ID],
        "name": ["", "华为技术有限公司", TENCENT],
        "since": [datetime.datetime(2020, 1, day) for day in (1, 2, 3)],
        "active": [True, False, True],
        "tier": pl.Series(["a", "b", "a"], dtype=pl.Categorical),
        "tags": [[], ["x"], ["y", "z"]],
    }
)


def convert(frame, kind):
    if kind == "pandas":
        pytest.importorskip("pandas")
        return frame.to_pandas().set_axis(["z", "y", "y", "a"][: frame.height])
    return frame if kind == "polars" else frame.to_arrow()


@pytest.mark.parametrize(
    ("left_kind", "right_kind"), [("pandas", "pandas"), ("polars", "polars"), ("arrow", "arrow"), ("pandas", "polars")]
)
def test_the_frame_keeps_its_kind_order_index_and_types(left_kind, right_kind):
    left = convert(LEFT, left_kind)
    joined = alphaembed.join(left, convert(RIGHT, right_kind), left_on="供应商", right_on="name", threads=1)
    assert type(joined) is type(left)
    if left_kind == "pandas":
        assert list(joined.index) == list(left.index)
        assert list(left.columns) == LEFT.columns
    frame = pl.from_pandas(joined) if left_kind == "pandas" else pl.DataFrame(joined)
    assert frame["score_input"].equals(LEFT["score"], check_dtypes=True)
    assert frame["status"].to_list() == ["none", "matched", "none", "exact"]
    for header in ("id", "since", "active", "tier", "tags"):
        assert frame[f"match_{header}"].to_list() == RIGHT[header].gather([None, 2, None, 1]).to_list()
        assert frame[f"match_{header}"].dtype.base_type() == RIGHT[header].dtype.base_type()


def test_an_index_gives_its_kept_columns_and_earlier_results_their_decisions(index_of):
    index = index_of(RIGHT["name"], keep={"tier": RIGHT["tier"]})
    first = alphaembed.join(LEFT, index, left_on="供应商")
    assert first["match_tier"].to_list() == [None, "a", None, "b"]
    first = first.with_columns(decision=pl.Series(["2", "no", None, None]))
    assert alphaembed.join(LEFT, index, left_on="供应商", decisions=first)["match_id"].to_list() == [
        "2",
        None,
        None,
        "2",
    ]
    assert alphaembed.join(LEFT.clear(), index, left_on="供应商").columns == first.columns


def test_what_cannot_be_joined_says_why(index):
    for left, options, cause in [
        (LEFT.lazy(), {}, "in memory"),
        (pyarrow.table({"name": ["华为"]}), {}, "no column '供应商'"),
        (LEFT, {"right_on": "name"}, "its own names"),
        (LEFT, {"left_key": "score"}, "no keys"),
    ]:
        with pytest.raises(alphaembed.InputError, match=cause):
            alphaembed.join(left, index, left_on="供应商", **options)


def test_an_index_goes_to_another_process(index):
    expected = index.match([MISREMEMBERED])
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(index.match, [MISREMEMBERED]).result() == expected
