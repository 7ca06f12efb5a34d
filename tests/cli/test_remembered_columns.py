import pytest
from conftest import COMPANIES, ROOT, TENCENT, run, write

import alphaembed

HEADER = "编号,简称,公司名称,代码,曾用名,省,市,Bank"
OPTIONS = "--column 简称 --id-column 编号 --key-column 代码 --alias-column 曾用名 --keep-column bank"
XIAOMI = "S2,小米汽车,小米汽车有限公司,K2,小米造车,北京,大兴,6222"
XIAOMI_RECORD = ("小米汽车", "S2", "K2", "小米造车", "北京 大兴", "6222")


@pytest.fixture
def model(tmp_path, no_training):
    listed = write(tmp_path / "list.csv", HEADER, f"3,腾讯科技,{TENCENT},K1,企鹅,广东,深圳,6225")
    run("build", listed, "-o", tmp_path / "model", *OPTIONS.split(), "--place-column", "省", "--place-column", "市")
    return tmp_path / "model"


def add(model, *lines, options=""):
    """Returns the last record."""
    run("add", model, write(model.parent / "new.csv", *lines), *options.split())
    listing = alphaembed.load(model).listing
    return listing.records(listing.numbers())[-1]


def warnings(caplog):
    return "\n".join(record.getMessage() for record in caplog.records if record.levelname == "WARNING")


@pytest.mark.parametrize("header", [HEADER, HEADER.upper()])
def test_add_reads_the_columns_of_the_build(model, caplog, header):
    assert add(model, header, XIAOMI) == XIAOMI_RECORD
    assert alphaembed.load(model).kept_columns == ("Bank",)
    assert not warnings(caplog)


def test_an_option_overrides_its_own_column_for_that_file_only(model, caplog):
    record = add(model, HEADER.replace("编号", "新号"), XIAOMI, options="--id-column 新号 --keep-column 省")
    assert record == (*XIAOMI_RECORD[:5], "6222\x1f北京")
    assert not warnings(caplog)
    assert add(model, f"{HEADER},新号", "S3,蔚来,,,,,,,N3").id == "S3"


def test_a_column_that_the_file_lacks_is_reported_with_those_that_were_not_read(model, caplog):
    record = add(model, "新号,简称,税号,省", "S2,小米汽车,K2,北京")
    assert record == ("小米汽车", "#2", "", "", "北京", "")
    for words in ("'编号' (--id-column)", "'代码' (--key-column)", "'曾用名'", "'市'", "'Bank'", "'新号', '税号'"):
        assert words in warnings(caplog)


def test_a_row_number_neither_collides_with_an_own_id_nor_passes_for_one(model):
    assert add(model, "简称", "小米汽车", "蔚来汽车").id == "#3"
    with alphaembed.update(model) as index:
        index.add(iter(["理想汽车"]))
        index.add(["小鹏汽车"], ids=["4"])
        assert next(index.records())[0] == ["3", "#2", "#3", "#4", "4"]


def test_a_file_with_other_headers_is_still_added(tmp_path, names, caplog, no_training):
    run("build", COMPANIES, "-o", tmp_path / "model", "--id-column", "id")
    run("add", tmp_path / "model", ROOT / "examples/suppliers.csv")
    assert alphaembed.load(tmp_path / "model").search("腾迅科技（深圳）有限公司")[0].id == f"#{len(names) + 1}"
    assert "no column 'id'" in warnings(caplog)


def test_a_model_from_python_keeps_its_columns_warns_of_the_rest_and_learns_them(index_of, tmp_path, caplog):
    model, header = tmp_path / "model", "编号,name,代码,Bank"
    index_of([TENCENT], ids=["S1"], keys=["K1"], keep={"Bank": ["6225"]}).save(model)
    record = add(model, header, "S2,小米汽车有限公司,K2,6222")
    assert (record.id[0], record.key, record.kept) == ("#", "", "6222")
    for words in ("no --id-column", "no --key-column", "not reading '编号', '代码'"):
        assert words in warnings(caplog)
    add(model, header, "S3,蔚来汽车有限公司,K3,6223", options="--id-column 编号 --key-column 代码")
    assert add(model, header, "S4,理想汽车有限公司,K4,6224") == ("理想汽车有限公司", "S4", "K4", "", "", "6224")


def test_a_model_that_may_have_had_ids_names_the_columns_that_it_does_not_read(copy, names, caplog):
    assert add(copy, "id,name", "900,小米汽车有限公司").id == str(len(names) + 1)
    assert "not reading 'id'" in warnings(caplog)
