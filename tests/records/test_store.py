import dataclasses
import json
import os
import random
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from conftest import MISREMEMBERED, TENCENT, run_process

import alphaembed
from alphaembed import InputError
from alphaembed.embedding.model import Tuning
from alphaembed.scoring.network import ranker_digest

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
    assert 1 < len(grown.listing.parts) <= 6
    queries = [name[:-2] for name in names if len(name) > 8]
    assert [hits[0][:2] for hits in grown.search_many(queries)] == [hits[0][:2] for hits in whole.search_many(queries)]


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
        command,
        *arguments,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},  # Python would cache a cut-off file
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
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
    tokens = max(copy.glob("segment-*/*.npy"), key=lambda file: file.stat().st_size)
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


@pytest.mark.parametrize("change", ["add", "remove", "build"])
def test_a_write_that_falls_short_by_any_amount_loses_nothing(copy, names, index_of, tmp_path, change):
    resource = pytest.importorskip("resource")
    rebuilt = index_of(names[:50])

    def attempt(path):
        if change == "build":
            return rebuilt.save(path)
        with alphaembed.update(path) as index:
            index.add(names) if change == "add" else index.remove(range(1, 200))

    trial = shutil.copytree(copy, tmp_path / "trial")
    attempt(trial)
    before = sorted(copy.rglob("*"))
    written = [file for file in trial.rglob("*.*") if file.suffix == ".json" or not (copy / file.parent.name).exists()]
    sizes = sorted({file.stat().st_size for file in written} - {0})
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    for size in {sizes[-1] - short for short in (1, 10, 1000, 4096, 8192)} | {0, 127, *sizes[:-1:4]}:
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
        try:
            with pytest.raises(OSError, match="too large") as failure:
                attempt(copy)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert failure.value.filename == str(copy)
        assert sorted(copy.rglob("*")) == before
    assert len(alphaembed.load(copy)) == len(names)


@pytest.mark.skipif(sys.platform != "linux", reason="names open files through /proc")
def test_new_files_and_folders_are_durable_before_the_old_ones_go(copy, index_of, monkeypatch):
    events, replace, rebuilt = [], Path.replace, index_of([NEW])
    monkeypatch.setattr(os, "fsync", lambda descriptor: events.append(Path(f"/proc/self/fd/{descriptor}").readlink()))
    monkeypatch.setattr(Path, "replace", lambda *paths: (events.append("commit"), replace(*paths)))
    monkeypatch.setattr(shutil, "rmtree", lambda *paths, **options: events.append("delete"))
    before = set(copy.rglob("*"))
    rebuilt.save(copy)
    commit = events.index("commit")
    assert set(copy.rglob("*")) - before | {copy} <= set(events[:commit])
    assert events[commit + 1 : commit + 3] == [copy, "delete"]


def test_one_changed_byte_in_any_file_is_an_error(copy):
    with alphaembed.update(copy) as index:
        index.remove(["1"])
    generator = random.Random(0)
    for file in [*copy.glob("*/*.npy"), *[copy / "model.json"] * 20]:
        whole = file.read_bytes()
        at = generator.choice([at for at in generator.choices(range(len(whole)), k=30) if whole[at] not in b" \n"])
        file.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        with pytest.raises(InputError, match=r"damaged|format version"):
            alphaembed.load(copy)
        file.write_bytes(whole)
    next(copy.glob("removed-*/*.npy")).unlink()
    result = run_process("search", copy, "华为")
    assert (result.returncode, result.stdout) == (1, "")
    assert "records.npy is missing" in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot catch a termination")
@pytest.mark.parametrize(
    "write",
    [
        "with alphaembed.update(copy) as index: index.add(['新的公司'])",
        "with replacing(copy / 'out.csv') as scratch: scratch.write_text('new')",
    ],
)
def test_termination_leaves_no_partial_files(copy, write):
    script = f"""
import os, pathlib, signal, alphaembed
from alphaembed.atomic import replacing
pathlib.Path.replace = lambda *paths: signal.raise_signal(signal.SIGTERM)
copy = pathlib.Path({str(copy)!r})
{write}
"""
    before = sorted(copy.rglob("*"))
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGTERM
    assert sorted(copy.rglob("*")) == before


def test_an_interruption_just_after_the_last_step_keeps_the_new_model(copy, index_of, monkeypatch):
    rebuilt, replace = index_of([NEW]), Path.replace

    def interrupted(*paths):
        replace(*paths)
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        rebuilt.save(copy)
    assert len(alphaembed.load(copy)) == 1


def test_a_rebuild_keeps_the_tuning(copy, index_of):
    tuning, rebuilt = Tuning({"habit": 0.25}, ranker_digest()), index_of([NEW])
    with alphaembed.update(copy) as index:
        index.model = dataclasses.replace(index.model, tuning=tuning)
    rebuilt.save(copy)
    assert alphaembed.load(copy).model.tuning.changes == rebuilt.model.tuning.changes == tuning.changes


def test_a_removal_rewrites_no_segment_until_many_are_gone(copy, names):
    segments = set(copy.glob("segment-*"))
    with alphaembed.update(copy) as index:
        index.remove(range(1, 31))
    assert set(copy.glob("segment-*")) == segments
    found = alphaembed.load(copy).search_many(names[:30], len(names))
    assert all(sorted(hit.name for hit in hits) == sorted(names[30:]) for hits in found)
    with alphaembed.update(copy) as index:
        index.remove(range(31, 101))
    assert not set(copy.glob("segment-*")) & segments
    assert not list(copy.glob("removed-*"))


def test_windows_may_refuse_for_a_while_what_a_reader_holds(copy, index_of, monkeypatch):
    rebuilt, old = index_of([NEW]), set(copy.glob("*-*"))

    def refuse_twice(action):
        refusals = [PermissionError(13, "in use by another process")] * 2

        def attempt(*paths):
            if refusals:
                raise refusals.pop()
            return action(*paths)

        return attempt

    def refuse(*paths, **options):
        raise PermissionError(13, "in use by another process")

    def unlink_unless_mapped(path, unlink=os.unlink, **options):
        return refuse() if str(path).endswith(".npy") else unlink(path, **options)

    with monkeypatch.context() as windows:
        windows.setattr(Path, "replace", refuse_twice(Path.replace))
        windows.setattr(Path, "read_bytes", refuse_twice(Path.read_bytes))
        windows.setattr(os, "unlink", unlink_unless_mapped)
        rebuilt.save(copy)
        assert old < set(copy.glob("*-*"))
        assert len(alphaembed.load(copy)) == 1
    with alphaembed.update(copy):
        pass
    assert not old & set(copy.glob("*-*"))
