import json
import shutil
import tarfile

import numpy as np
import pytest
from conftest import ROOT, TENCENT

import alphaembed
from scripts.fixtures.model import make


def unpack(version, folder):
    with tarfile.open(ROOT / f"tests/data/model-v{version}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "model"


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
    def stamps():
        return {item: item.stat().st_mtime_ns for item in [unpacked, *unpacked.rglob("*")]}

    before, index = stamps(), alphaembed.load(unpacked)
    expected = check_answers(index, unpacked.parent)
    assert next(index.records())[1][:5] == expected["records"][1]
    assert np.array_equal(index.model.tables.nodes.vectors, np.load(next(unpacked.glob("*/nodes.vectors.npy"))))
    assert stamps() == before
    assert "tuned" not in caplog.text


def test_a_change_saves_format_1_as_format_2_with_the_same_vectors(old, unpacked):
    first = alphaembed.load(old)
    assert first.model.id != json.loads((old / "model.json").read_text())["id"]
    with alphaembed.update(old) as index:
        index.add(["小米汽车有限公司"])
        assert index.search("小米汽车")[0].id == "7"
        index.remove(["7"])
    index = alphaembed.load(old)
    check_answers(index, unpacked.parent)
    assert json.loads((old / "model.json").read_text())["version"] == 2
    assert index.model.id == first.model.id
    assert np.array_equal(index.encode([TENCENT]), first.encode([TENCENT]))


def test_a_tuned_format_1_says_that_the_tuning_is_gone(old, caplog):
    manifest = json.loads((old / "model.json").read_text())
    manifest["coefficients"]["cost"]["unlisted"] += 0.1
    (old / "model.json").write_text(json.dumps(manifest))
    assert alphaembed.load(old).model.tuning == {}
    assert "run `alphaembed tune` again" in caplog.text


@pytest.mark.parametrize("name", ["records.starts", "nodes.indices", "alphabet.vectors"])
def test_damage_to_format_1_is_an_error(old, name):
    file = next(old.glob(f"*/{name}.npy"))
    file.write_bytes(file.read_bytes()[:-1] + b"\x7f")
    with pytest.raises(alphaembed.InputError, match="damaged"):
        alphaembed.load(old)


@pytest.mark.parametrize("source", ["today's", *(path.name for path in ROOT.glob("tests/data/model-v2.*"))])
def test_format_2_opens_whole(source, tmp_path):
    make(tmp_path) if source == "today's" else unpack(2, tmp_path)
    index = alphaembed.load(tmp_path / "model")
    expected = check_answers(index, tmp_path)
    assert list(map(list, index.listing.records(index.listing.numbers()))) == expected["records"]
    assert index.match([TENCENT])[0].kept == {"账期": "30"}
