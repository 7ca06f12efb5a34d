import json
import re
import sys

import numpy as np
import polars as pl
import pyarrow.parquet
import pytest
from conftest import MISREMEMBERED, ROOT, TENCENT, read_csv, run, write

import alphaembed
from alphaembed.jobs import export, faiss_index
from alphaembed.word2vec import Vectors

DTYPES = ["float32", "float16", "int8"]
AWKWARD_IDS = ["-A1", "=1+1", "'-A1", "007", "@x", '="5"']
AWKWARD_NAMES = [TENCENT, "+加号科技", "@家便利店", "=等号, 有限公司", '"引号"商行', "-负号贸易"]


@pytest.fixture
def faiss():
    return pytest.importorskip("faiss")


@pytest.fixture
def short_batches(monkeypatch):
    monkeypatch.setattr(export, "_BATCH_ROWS", 100)


def test_npy_has_unit_rows_with_their_ids_and_model_beside_it(index, names, tmp_path, short_batches):
    alphaembed.export(index, tmp_path / "向量.npy")
    vectors, rows = np.load(tmp_path / "向量.npy"), read_csv(tmp_path / "向量.npy.csv")
    assert (vectors.dtype, vectors.shape) == (np.float32, (len(names), 256))
    assert np.array_equal(vectors, index.encode(names))
    assert rows == [{"id": str(row), "name": name, "alias_of": ""} for row, name in enumerate(names, 1)]
    assert pl.read_parquet(tmp_path / "向量.npy.parquet").fill_null("").to_dicts() == rows
    assert json.loads((tmp_path / "向量.npy.json").read_text())["model"] == index.model.id
    assert names[np.argmax(vectors @ index.encode([MISREMEMBERED])[0])] == TENCENT


@pytest.mark.parametrize(("dtype", "error"), [("float32", 0), ("float16", 2e-4), ("int8", 0.51 / 320)])
def test_each_dtype_holds_the_same_vectors(model_path, index, names, tmp_path, dtype, error):
    run("export", model_path, "-o", tmp_path / "v.parquet", "--dtype", dtype)
    run("encode", model_path, write(tmp_path / "q.txt", *names), "-o", tmp_path / "q.npy", "--dtype", dtype)
    table, matrix = pyarrow.parquet.read_table(tmp_path / "v.parquet"), np.load(tmp_path / "q.npy")
    stored, about = np.stack(table["vector"].to_numpy()), json.loads(table.schema.metadata[b"alphaembed"])
    assert (table["name"].to_pylist(), about["model"]) == (names, index.model.id)
    assert stored.dtype == matrix.dtype == dtype
    assert np.array_equal(stored, matrix)
    assert np.abs(stored.astype(float) / about["scale"] - index.encode(names)).max() <= error


def test_aliases_are_further_rows_of_their_record(index_of, tmp_path):
    douyin = "北京抖音信息服务有限公司"
    index = index_of([douyin, TENCENT, "注销公司"], aliases=[f"字节跳动;ByteDance;字节跳动;{douyin}", "", "已注销"])
    index.remove(["3"])
    index.add(["比亚迪汽车有限公司"], ids=["b"], aliases=["BYD"])
    alphaembed.export(index, tmp_path / "v.npy")
    labels = pl.read_parquet(tmp_path / "v.npy.parquet")
    assert labels["id"].to_list() == ["1", "2", "b", "1", "1", "b"]
    assert labels["name"].to_list()[3:] == ["字节跳动", "ByteDance", "BYD"]
    assert labels["alias_of"].to_list() == [None, None, None, douyin, douyin, "比亚迪汽车有限公司"]
    assert np.array_equal(np.load(tmp_path / "v.npy"), index.encode(labels["name"]))


@pytest.mark.parametrize("store", ["faiss", "lancedb"])
def test_the_manuals_recipes_return_ids_and_names_intact(index_of, tmp_path, monkeypatch, store):
    pytest.importorskip(store)
    monkeypatch.chdir(tmp_path)
    index = index_of(AWKWARD_NAMES, ids=AWKWARD_IDS)
    index.save("model")
    alphaembed.export(index, "vectors.parquet")
    recipes = re.findall(r"```python\n(.*?)```", (ROOT / "docs/vectors.md").read_text("utf-8"), re.S)
    recipe = next(code for code in recipes if f"import {store}" in code)
    exec(recipe.replace('"000001"', '"-A1"'), found := {})
    assert set(pl.DataFrame(found["hits"]).select("id", "name").rows()) == set(
        zip(AWKWARD_IDS, AWKWARD_NAMES, strict=True)
    )


def test_the_csv_runs_no_formula(index_of, tmp_path):
    alphaembed.export(index_of(AWKWARD_NAMES, ids=AWKWARD_IDS), tmp_path / "v.npy")
    cells = [row[column] for row in read_csv(tmp_path / "v.npy.csv") for column in ("id", "name")]
    assert len(cells) == 12
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)


def test_a_short_lists_faiss_index_is_exact(faiss, index, names, tmp_path):
    alphaembed.export(index, tmp_path / "v.faiss")
    store = faiss.read_index(str(tmp_path / "v.faiss"))
    assert isinstance(store, faiss.IndexFlatIP)
    assert np.array_equal(store.reconstruct_n(), index.encode(names))
    assert pl.read_csv(tmp_path / "v.faiss.csv", infer_schema=False)["name"].to_list() == names


@pytest.mark.parametrize(("dtype", "size"), [(None, 64), *zip(DTYPES, (1024, 512, 256), strict=True)])
def test_a_long_lists_is_approximate_unless_a_dtype_is_given(
    faiss, index_of, names, tmp_path, monkeypatch, capfd, short_batches, dtype, size
):
    monkeypatch.setattr(faiss_index, "EXACT_ROWS", 1000)
    listed = sorted({f"{left[:4]}{right[4:]}" for left in names[:60] for right in names[60:160]})
    index = index_of(listed)
    alphaembed.export(index, tmp_path / "索引.faiss", dtype=dtype, threads=1)
    store = faiss.deserialize_index(np.fromfile(tmp_path / "索引.faiss", np.uint8))
    assert (store.ntotal, store.code_size, store.metric_type) == (len(listed), size, faiss.METRIC_INNER_PRODUCT)
    queries = index.encode([name[:2] + name[3:] for name in listed[::20]])
    best = np.argmax(queries @ index.encode(listed).T, axis=1)
    assert (store.search(queries, 50)[1] == best[:, None]).any(axis=1).mean() > 0.97
    assert "WARNING" not in capfd.readouterr().err


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("file", ["v.npy", "v.parquet", "v.faiss"])
def test_an_emptied_list_exports_no_rows(faiss, index_of, tmp_path, file, dtype):
    index = index_of([TENCENT])
    index.remove(["1"])
    alphaembed.export(index, tmp_path / file, dtype=dtype)
    assert pl.read_parquet(next(tmp_path.glob("*.parquet"))).height == 0


def test_without_faiss_the_error_names_the_extra(index, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "faiss", None)
    with pytest.raises(alphaembed.InputError, match="'faiss' extra"):
        alphaembed.export(index, tmp_path / "v.faiss")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("file", "dtype"), [("v.npy", "int4"), ("v.bin", "int8"), ("v.encoder", "int8"), ("v", None)])
def test_what_cannot_be_written_is_refused(index, tmp_path, file, dtype):
    with pytest.raises(alphaembed.InputError):
        alphaembed.export(index, tmp_path / file, dtype=dtype)
    assert not list(tmp_path.iterdir())


def test_a_failure_halfway_leaves_the_earlier_export(index, index_of, tmp_path, monkeypatch, short_batches):
    alphaembed.export(index_of([TENCENT]), tmp_path / "v.npy")
    before, encode = {file: file.read_bytes() for file in tmp_path.iterdir()}, alphaembed.Encoder.encode

    def failing(self, names, **options):
        if len(names) < 100:
            raise MemoryError
        return encode(self, names, **options)

    monkeypatch.setattr(alphaembed.Encoder, "encode", failing)
    with pytest.raises(MemoryError):
        alphaembed.export(index, tmp_path / "v.npy")
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_node_vectors_are_a_word2vec_file(index, tmp_path):
    alphaembed.export(index, tmp_path / "nodes.bin")
    assert np.array_equal(Vectors.load(tmp_path / "nodes.bin")["pinyin:xun"], index.words.vectors["pinyin:xun"])
