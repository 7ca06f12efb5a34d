import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from conftest import MISREMEMBERED, ROOT, TENCENT, run_process

import alphaembed
from alphaembed import InputError

NEW = "杭州深度求索人工智能有限公司"


def test_added_names_are_found_at_once_and_nothing_else_moves(copy, index, names):
    with alphaembed.update(copy) as changed:
        assert changed.add([NEW, "", "北京月之暗面科技有限公司"]) == 2
    changed = alphaembed.load(copy)
    assert changed.search("杭州深度球索")[0][:2] == (NEW, str(len(names) + 1))
    assert changed.search("月之暗面")[0].id == str(len(names) + 3)
    assert changed.model.id == index.model.id
    assert np.array_equal(changed.encode(names), index.encode(names))
    assert changed.search(MISREMEMBERED)[0][:3] == index.search(MISREMEMBERED)[0][:3]


def test_ids_are_never_shifted_or_reused(copy, names):
    last = str(len(names))
    with alphaembed.update(copy) as index:
        assert index.remove(["1", last]) == 2
    with alphaembed.update(copy) as index:
        index.add([TENCENT])
        assert [index.search(name)[0].id for name in (TENCENT, names[1])] == [str(len(names) + 1), "2"]
        with pytest.raises(InputError, match="not in the model"):
            index.remove(["2", "1"])
        with pytest.raises(InputError, match="already in the model"):
            index.add([NEW], ids=["2"])
        assert len(index) == len(names) - 1


def test_many_small_adds_equal_one_large_one(index_of, names):
    whole, grown = index_of(names), index_of(names[:1])
    for row in range(1, len(names), 7):
        grown.add(names[row : row + 7], ids=range(row + 1, min(row + 8, len(names) + 1)))
    assert 1 < len(grown.searchers) <= 6
    queries = [name[:-3] for name in names]
    assert [hits[0][:3] for hits in grown.search_many(queries)] == [hits[0][:3] for hits in whole.search_many(queries)]


def test_two_writers_keep_each_other_s_rows(copy, names, tmp_path):
    def add(number):
        (tmp_path / f"{number}.txt").write_text(f"第{number}号新公司\n", "utf-8")
        return run_process("add", copy, tmp_path / f"{number}.txt").returncode

    stale = alphaembed.load(copy)
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(add, range(3))) == [0, 0, 0]
    stale.add([NEW])
    with pytest.raises(InputError, match="changed since it was loaded"):
        stale.save(copy)
    assert len(alphaembed.load(copy)) == len(names) + 3


def test_a_reader_outlives_the_files_it_mapped(copy, index_of):
    reader = alphaembed.load(copy)
    index_of([NEW]).save(copy)
    assert reader.search(MISREMEMBERED)[0].name == TENCENT
    assert len(alphaembed.load(copy)) == 1
    assert len([item for item in copy.iterdir() if item.is_dir()]) == 2


def test_a_writer_killed_before_its_last_step_leaves_the_old_model(copy, names):
    script = f"""
import os, pathlib, alphaembed
pathlib.Path.replace = lambda *paths: os._exit(9)
with alphaembed.update({str(copy)!r}) as index:
    index.remove(["1"])
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    with alphaembed.update(copy) as index:
        assert len(index) == len(names)
    assert len(list(copy.iterdir())) == 4


@pytest.mark.parametrize("command", ["build", "add", "export"])
def test_a_full_disk_leaves_the_old_files_whole(copy, names, tmp_path, command):
    resource = pytest.importorskip("resource")
    listed, vectors = tmp_path / "names.txt", tmp_path / "vectors.npy"
    listed.write_text("\n".join(names), "utf-8")
    vectors.write_bytes(b"old")
    before = sorted(tmp_path.rglob("*"))
    arguments = {"build": [listed, "-o", copy], "add": [copy, listed], "export": [copy, "-o", vectors]}[command]
    result = run_process(
        command, *arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
    )
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].startswith("error: ")
    assert sorted(tmp_path.rglob("*")) == before
    assert vectors.read_bytes() == b"old"
    assert len(alphaembed.load(copy)) == len(names)


def test_a_folder_that_is_not_a_model_is_never_replaced(index, tmp_path):
    for name, text in [("notes.txt", "mine"), ("model.json", '{"layers": 3}')]:
        (tmp_path / name).write_text(text)
        for path in (tmp_path, tmp_path / name):
            with pytest.raises(InputError, match="will not be replaced"):
                index.save(path)
    assert sorted(item.read_text() for item in tmp_path.iterdir()) == ["mine", '{"layers": 3}']


def test_damaged_foreign_and_newer_models_name_the_cause(copy):
    manifest = json.loads((copy / "model.json").read_text())
    tokens = next(copy.glob("segment-*/entries.names.tokens.npy"))
    tokens.write_bytes(tokens.read_bytes()[:-100])
    for text, cause in [
        (json.dumps(manifest), "cut short"),
        (json.dumps(manifest | {"version": 99}), "upgrade alphaembed"),
        (json.dumps(manifest)[:50], "not valid JSON"),
        ("[]", "belongs to something else"),
    ]:
        (copy / "model.json").write_text(text)
        with pytest.raises(InputError, match=cause):
            alphaembed.load(copy)


def test_a_model_of_format_1_opens_whole(tmp_path):
    shutil.unpack_archive(ROOT / "tests/data/model-v1.tar.xz", tmp_path, filter="data")
    index = alphaembed.load(tmp_path / "model")
    expected = json.loads((tmp_path / "expected.json").read_text("utf-8"))
    assert list(map(list, next(index.records()))) == expected["records"]
    assert [hits[0].id for hits in index.search_many(expected["queries"])] == expected["ids"]
    np.testing.assert_allclose(index.encode([MISREMEMBERED])[0], expected["vector"], atol=1e-5)
    assert index.match(["?"], keys=["K2"])[0].match.id == "002"
    assert index.words.neighbours("腾迅", 1)[0].text == "腾讯"
