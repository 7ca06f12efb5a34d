import json

import numpy as np
import pyarrow.parquet
import pytest
from conftest import MISREMEMBERED, TENCENT, read_csv

import alphaembed
from alphaembed.word2vec import Vectors


def test_npy_has_unit_rows_with_their_ids_and_model_beside_it(index, names, tmp_path):
    alphaembed.export(index, tmp_path / "向量.npy")
    vectors, rows = np.load(tmp_path / "向量.npy"), read_csv(tmp_path / "向量.npy.csv")
    assert vectors.dtype == np.float32
    assert np.array_equal(vectors, index.encode(names))
    assert rows == [{"id": str(row), "name": name} for row, name in enumerate(names, 1)]
    assert json.loads((tmp_path / "向量.npy.json").read_text())["model"] == index.model.id
    assert TENCENT in [names[row] for row in np.argsort(-vectors @ index.encode([MISREMEMBERED])[0])[:3]]


def test_parquet_holds_ids_names_vectors_and_the_model(index, names, tmp_path):
    alphaembed.export(index, tmp_path / "v.parquet")
    table = pyarrow.parquet.read_table(tmp_path / "v.parquet")
    assert table["name"].to_pylist() == names
    assert np.array_equal(table["vector"].to_pylist(), index.encode(names))
    assert json.loads(table.schema.metadata[b"alphaembed"])["model"] == index.model.id


def test_the_faiss_file_is_what_faiss_itself_writes(index, names, tmp_path):
    faiss = pytest.importorskip("faiss")
    alphaembed.export(index, tmp_path / "v.faiss")
    theirs = faiss.IndexFlatIP(512)
    theirs.add(index.encode(names))
    assert (tmp_path / "v.faiss").read_bytes() == faiss.serialize_index(theirs).tobytes()


def test_node_vectors_are_a_word2vec_file(index, tmp_path):
    alphaembed.export(index, tmp_path / "nodes.bin")
    assert np.array_equal(Vectors.load(tmp_path / "nodes.bin")["pinyin:xun"], index.words.vectors["pinyin:xun"])
