import json
import shutil

import numpy as np
import pytest
from conftest import TENCENT, run, write
from records.saved_models import RELEASED, amend, manifest_of, stamps, unpack

import alphaembed
from alphaembed.records.manifest import VERSION
from scripts.fixtures.model import make

TUNING = {"habit": 0.25}


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    return unpack(1, tmp_path_factory.mktemp("v1"))


@pytest.fixture
def old(unpacked, tmp_path):
    return shutil.copytree(unpacked, tmp_path / "model")


def check_answers(index, folder):
    expected = json.loads((folder / "expected.json").read_text("utf-8"))
    assert [label for ids, _ in index.records() for label in ids] == expected["ids"]
    assert [hits[0].id for hits in index.search_many(expected["queries"])] == expected["ids"]
    assert index.match(["?"], keys=["K2"])[0].match.id == "002"
    assert index.words.neighbours("腾迅", 1)[0].text == "腾讯"
    return expected


def test_format_1_opens_whole_and_nothing_is_written(unpacked, caplog):
    before, index = stamps(unpacked), alphaembed.load(unpacked)
    expected = check_answers(index, unpacked.parent)
    assert next(index.records())[1][:5] == expected["records"][1]
    assert np.array_equal(index.model.tables.nodes.vectors, np.load(next(unpacked.glob("*/nodes.vectors.npy"))))
    assert stamps(unpacked) == before
    assert "tuned" not in caplog.text


def test_a_change_saves_format_1_as_todays_with_the_same_vectors(old, unpacked):
    first = alphaembed.load(old)
    assert first.model.id != json.loads((old / "model.json").read_text())["id"]
    with alphaembed.update(old) as index:
        index.add(["小米汽车有限公司"])
        assert index.search("小米汽车")[0].id == "#7"
        index.remove(["#7"])
    index = alphaembed.load(old)
    check_answers(index, unpacked.parent)
    assert json.loads((old / "model.json").read_text())["version"] == VERSION
    assert index.model.id == first.model.id
    assert np.array_equal(index.encode([TENCENT]), first.encode([TENCENT]))


def test_a_tuned_format_1_says_that_the_tuning_is_gone(old, caplog):
    manifest = json.loads((old / "model.json").read_text())
    manifest["coefficients"]["cost"]["unlisted"] += 0.1
    (old / "model.json").write_text(json.dumps(manifest))
    assert alphaembed.load(old).model.tuning is None
    assert "run `alphaembed tune` again" in caplog.text


@pytest.mark.parametrize("name", ["records.starts", "nodes.indices", "alphabet.vectors"])
def test_damage_to_format_1_is_an_error(old, name):
    file = next(old.glob(f"*/{name}.npy"))
    file.write_bytes(file.read_bytes()[:-1] + b"\x7f")
    with pytest.raises(alphaembed.InputError, match="damaged"):
        alphaembed.load(old)


@pytest.mark.parametrize("version", ["today's", *RELEASED[1:]])
def test_format_2_and_later_open_whole(version, tmp_path):
    make(tmp_path) if version == "today's" else unpack(version, tmp_path)
    index = alphaembed.load(tmp_path / "model")
    expected = check_answers(index, tmp_path)
    assert list(map(list, index.listing.records(index.listing.numbers()))) == expected["records"]
    assert index.match([TENCENT])[0].kept == {"账期": "30"}
    assert (index.listing.rows, index.listing.own_ids) == (7, True)
    # Format 2 knew the headers of its kept columns only.
    assert json.loads(json.dumps(index.listing.source)) == expected.get("columns", ["", "", "", [], [], ["账期"]])


@pytest.fixture
def format_2(tmp_path):
    return unpack(2, tmp_path)


def test_format_2_is_indexed_anew_from_a_read_only_folder_and_keeps_its_tables(format_2):
    # Without its indexes, it can only open if they are made again.
    folders = manifest_of(format_2)["folders"]
    for file in format_2.glob("segment-*/*.npy"):
        if not file.name.startswith("records."):
            file.unlink()
            del folders[file.parent.name][file.name]
    amend(format_2, folders=folders)
    before = stamps(format_2)
    try:
        for item in before:
            item.chmod(0o555)
        index = alphaembed.load(format_2)
    finally:
        for item in before:
            item.chmod(0o755)
    check_answers(index, format_2.parent)
    assert stamps(format_2) == before
    assert index.model.id == manifest_of(format_2)["id"]
    assert np.array_equal(index.model.tables.alphabet.vectors, np.load(next(format_2.glob("*/alphabet.vectors.npy"))))


@pytest.mark.parametrize("command", ["upgrade", "add", "remove"])
def test_a_change_saves_format_2_as_todays_and_loses_nothing(format_2, tmp_path, command):
    amend(format_2, tuning=TUNING, ignored_keys=["K1"])
    first, old_folders = alphaembed.load(format_2), set(format_2.glob("*-*"))
    arguments = {"upgrade": [], "add": [write(tmp_path / "new.txt", "小米汽车有限公司")], "remove": ["005"]}
    run(command, format_2, *arguments[command])
    index = alphaembed.load(format_2)
    assert manifest_of(format_2)["version"] == VERSION > 2
    assert not old_folders & set(format_2.glob("*-*"))
    assert (index.model.id, index.model.tuning.changes, index.kept_columns) == (first.model.id, TUNING, ("账期",))
    assert (index.listing.rows, index.listing.ignored_keys) == (7 + (command == "add"), {"K1"})
    assert len(index) == 6 + (command == "add") - (command == "remove")
    assert np.array_equal(index.encode([TENCENT]), first.encode([TENCENT]))


def test_an_upgrade_erases_the_records_that_format_2_only_marked(format_2):
    def traces():
        blobs = [file.read_bytes() for file in format_2.rglob("*.*")]
        return [text for text in ("已经", "注销", "gone\0", '"K3"') if any(text.encode() in blob for blob in blobs)]

    amend(format_2, ignored_keys=["K3"])
    assert len(traces()) == 4
    run("upgrade", format_2)
    assert traces() == []


def test_a_rebuild_over_format_2_keeps_the_tuning(format_2, index_of):
    amend(format_2, tuning=TUNING)
    index_of([TENCENT]).save(format_2)
    assert alphaembed.load(format_2).model.tuning.changes == TUNING


def test_format_2_opens_with_no_records(format_2):
    amend(format_2, parts=[])
    index = alphaembed.load(format_2)
    assert (len(index), index.listing.rows, index.kept_columns) == (0, 7, ("账期",))


@pytest.mark.parametrize("name", ["*/records.name.data.npy", "*/records.npy", "*/alphabet.vectors.npy", "model.json"])
def test_damage_to_format_2_is_an_error(format_2, name):
    file = next(format_2.glob(name))
    whole = file.read_bytes()
    file.write_bytes(whole.replace(b'"rows": 7', b'"rows": 8') if name == "model.json" else whole[:-1] + b"\x7f")
    with pytest.raises(alphaembed.InputError, match=r"damaged.*altered"):
        alphaembed.load(format_2)
