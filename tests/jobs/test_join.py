import datetime
import itertools
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from decimal import Decimal

import polars as pl
import pyarrow
import pytest
from conftest import MISREMEMBERED, ROOT, TENCENT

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
def test_the_frame_keeps_its_kind_order_index_and_types(request, left_kind, right_kind):
    if left_kind != "polars":  # One case trains on the right frame, as a real join does.
        request.getfixturevalue("no_training")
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


KINDS = ["pandas", "polars", "arrow"]
EXACT = pyarrow.table(
    {
        "name": ["苏州恒岚机械有限公司", "无锡启明电子有限公司", "常州鼎盛化工有限公司"],
        "id": [LONG_ID, None, LONG_ID + 2],
        "account": pyarrow.array([2**64 - 1, None, 2**63 + 1], "uint64"),
        "complete": pyarrow.array([2**64 - 1, 1, 2**63 + 1], "uint64"),
        "small": pyarrow.array([1, None, -3], "int8"),
        "limit": [Decimal("12345678901234567890.10"), None, Decimal("0.30")],
        "active": [True, None, False],
        "accounts": [[LONG_ID, None], None, [LONG_ID + 2]],
        "bank": [{"account": LONG_ID}, {"account": None}, None],
    }
)


def from_arrow(table, kind):
    if kind == "pandas":
        pandas = pytest.importorskip("pandas")
        nullable = {"id": "Int64", "account": "UInt64", "small": "Int8", "active": "boolean"}
        return pandas.DataFrame(table.to_pydict(), dtype=object).astype(
            {
                header: kind
                for header, kind in (nullable | {"complete": "uint64"}).items()
                if header in table.schema.names
            }
        )
    return pl.from_arrow(table) if kind == "polars" else table


def as_arrow(frame):
    return frame.to_arrow() if isinstance(frame, pl.DataFrame) else pyarrow.table(frame)


@pytest.mark.parametrize(("left_kind", "right_kind"), list(itertools.product(KINDS, KINDS)))
@pytest.mark.parametrize("rows", [[2, 1, 0], [2, None, 1, 0, 0]], ids=["all matched", "one unmatched"])
def test_every_value_of_the_right_side_arrives_exactly(no_training, left_kind, right_kind, rows):
    expected = EXACT.take(rows)
    left, right = from_arrow(expected.select(["name"]), left_kind), from_arrow(EXACT, right_kind)
    joined = as_arrow(alphaembed.join(left, right, left_on="name", threads=1))
    for header in EXACT.column_names[1:]:
        assert joined[f"match_{header}"].to_pylist() == expected[header].to_pylist(), header
    for header in ("id", "account", "complete", "small", "active"):
        assert joined[f"match_{header}"].type == EXACT[header].type
    assert joined["rank"].type == pyarrow.int64()


def test_long_ids_with_a_gap_keep_every_digit_for_pandas(no_training):
    right = pl.read_csv(ROOT / "tests/data/faults/long_ids.csv")
    joined = alphaembed.join(convert(right.select("name"), "pandas"), right, left_on="name", threads=1)
    assert joined["match_id"].astype(str).tolist() == ["1780000000000000001", "<NA>", "1780000000000000003"]


@pytest.mark.parametrize("left_kind", ["polars", "arrow"])
def test_a_pandas_column_that_arrow_has_no_type_for_arrives_as_text(no_training, left_kind):
    right = from_arrow(EXACT.select(["name"]), "pandas").assign(amount=[1.5, "待定", None], card=[10**20 + 1, 2, None])
    joined = as_arrow(alphaembed.join(from_arrow(EXACT.select(["name"]), left_kind), right, left_on="name", threads=1))
    assert joined["match_amount"].to_pylist() == ["1.5", "待定", None]
    assert joined["match_card"].to_pylist() == ["100000000000000000001", "2", None]


@pytest.mark.parametrize("kind", ["pandas", "arrow"])
def test_a_repeated_header_is_refused_in_one_line(index, kind):
    once, headers = pl.DataFrame({"name": [TENCENT]}), ["name", "备注", "备注"]
    if kind == "pandas":
        twice = pytest.importorskip("pandas").DataFrame([[TENCENT, "a", "b"]], columns=headers)
    else:
        twice = pyarrow.table([[TENCENT], ["a"], ["b"]], names=headers)
    for call in (
        lambda: alphaembed.join(twice, index, left_on="name"),
        lambda: alphaembed.join(once, twice, left_on="name"),
        lambda: alphaembed.build([TENCENT], keep=twice),
        lambda: alphaembed.dedupe(twice),
        lambda: index.match(twice),
    ):
        with pytest.raises(alphaembed.InputError, match=r"^a data frame has 2 columns named '备注'; .*one$"):
            call()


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


def test_one_name_in_two_rows_that_differ_carries_neither(no_training):
    left = pl.DataFrame({"name": ["华为技术有限公司", "小米汽车有限公司"]})
    right = pl.DataFrame({"name": left["name"].to_list() * 2, "账号": ["001", "002", "003", "002"]})
    joined = alphaembed.join(left, right, left_on="name")
    assert joined.select("status", "match_账号").rows() == [("ambiguous", None), ("exact", "002")]
    decided = joined.with_columns(decision=pl.Series(["华为技术有限公司 [3]", None]))
    assert alphaembed.join(left, right[::-1], left_on="name", decisions=[decided])["match_账号"][0] == "003"
