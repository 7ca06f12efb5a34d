import csv
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from conftest import ROOT, TENCENT, run, write
from hypothesis import given, settings
from hypothesis import strategies as st

import alphaembed
from scripts.fixtures.encoder import make
from scripts.fixtures.model import NAMES

TEXTS = st.lists(st.text("腾讯科技市第三十5万0有限公司()ai n𰵧！", max_size=30) | st.text(max_size=8), max_size=6)


@pytest.fixture(scope="module")
def encoder_path(model_path, tmp_path_factory):
    path = tmp_path_factory.mktemp("encoder") / "名称.encoder"
    run("export", model_path, "-o", path)
    return path


def likeness(index, text, *others):
    return index.encode(others) @ index.encode([text])[0]


def test_vectors_keep_sound_shape_and_order(index):
    sound, shape, other, turned = likeness(index, "腾讯", "腾训", "腾汛", "腾猫", "讯腾")
    assert min(sound, shape) > other + 0.15
    assert turned < 0.5
    right, wrong = likeness(index, "tengxun", "腾讯", "腾猫")
    assert right > wrong + 0.15


def test_an_unseen_character_falls_back_to_its_pinyin(index):
    homophone, unrelated = likeness(index, "㐀", "秋", "猫")
    assert homophone > unrelated + 0.3


@pytest.mark.parametrize(
    ("query", "wanted", "rival"),
    [
        ("恒信环保设备", "武汉恒信新型环保设备有限公司", "武汉恒达环保设备有限公司"),
        ("武汉恒信国际环保设备有限公司", "武汉恒信环保设备有限公司", "武汉恒达国际环保设备有限公司"),
        ("恒信环保(武汉)有限公司", "武汉恒信环保有限公司", "信恒环保(武汉)有限公司"),
        ("岳阳首创综合环境治理", "岳阳首创环境综合治理有限公司", "岳阳首开综合环境治理有限公司"),
        ("腾迅科技", TENCENT, "讯腾科技（深圳）有限公司"),
        ("合肥38中", "合肥市第三十八中学", "合肥市第八十三中学"),
        ("hengxinhuanbao", "武汉恒信环保有限公司", "武汉恒兴环保有限公司"),
        ("Wuhan Hengxin Machinery Co., Ltd.", "武汉恒信机械有限公司", "武汉恒信食品有限公司"),
    ],
)
def test_a_query_is_nearer_to_its_name_than_to_a_look_alike(index, query, wanted, rival):
    right, wrong = likeness(index, query, wanted, rival)
    assert right > wrong


def test_model_labelled_queries_find_their_names():
    with (ROOT / "tests/data/labelled.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    listed, pairs = sorted({row["listed"] for row in rows}), [row for row in rows if row["same"] == "yes"]
    index = alphaembed.build(listed, threads=1)
    nearest = np.argmax(index.encode([pair["query"] for pair in pairs]) @ index.encode(listed).T, axis=1)
    assert np.mean([listed[row] == pair["listed"] for row, pair in zip(nearest, pairs, strict=True)]) > 0.9


def test_spellings_of_one_name_are_close_but_never_tied(index):
    alike = likeness(index, "深圳市恒信有限公司", "深圳恒信有限公司", "深圳市恒信有限责任公司", "深圳市恆信有限公司")
    assert 0.9 < min(alike) <= max(alike[:2]) < 0.999 < alike[2]


def test_a_text_with_no_name_in_it_is_far_from_every_name(index, names):
    assert likeness(index, "", "？！", None).min() > 0.999
    assert likeness(index, "", *names).max() < 0.35


@settings(derandomize=True, deadline=None, max_examples=60)
@given(TEXTS)
def test_any_text_gets_a_unit_vector_that_its_batch_does_not_change(index, texts):
    texts += ["七千 " * 85, "a" * 256, "it " * 80 + "company", "长" * 257]
    vectors = index.encode(texts)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert np.array_equal(vectors, [index.encode([text])[0] for text in texts])


def test_a_rotation_of_the_graph_vectors_keeps_what_is_alike(index, names):
    tables, rotation = index.model.tables, np.linalg.qr(np.random.default_rng(0).standard_normal((64, 64)))[0]
    alphabet = tables.alphabet._replace(vectors=(tables.alphabet.vectors @ rotation).astype(np.float32))
    rotated = alphaembed.Index(replace(index.model, tables=tables._replace(alphabet=alphabet)))
    before, after = (each.encode(names) @ each.encode(names).T for each in (index, rotated))
    assert 0 < np.abs(before - after).mean() < 0.04


def test_a_model_keeps_the_weights_that_it_was_built_with(index, names, tmp_path):
    tables = index.model.tables
    other = tables._replace(weighting=tables.weighting._replace(sounds=-tables.weighting.sounds))
    built = alphaembed.Index(replace(index.model, tables=other), index.listing)
    built.save(tmp_path / "model")
    assert np.array_equal(alphaembed.load(tmp_path / "model").encode(names), built.encode(names))
    assert not np.allclose(built.encode(names), index.encode(names))


def test_the_small_file_encodes_as_its_model_does(encoder_path, index, names, tmp_path):
    encoder = alphaembed.load_encoder(encoder_path)
    assert encoder.id == index.model.id
    assert np.array_equal(encoder.encode(names), index.encode(names))
    assert encoder_path.stat().st_size < 5e6
    run("encode", encoder_path, write(tmp_path / "q.txt", *names), "-o", tmp_path / "q.npy")
    assert np.array_equal(np.load(tmp_path / "q.npy"), index.encode(names))
    assert json.loads((tmp_path / "q.npy.json").read_text())["model"] == index.model.id


def test_a_damaged_file_never_gives_other_vectors(encoder_path, index, names, tmp_path):
    whole, path, refused = encoder_path.read_bytes(), tmp_path / "x.encoder", 0
    spots = [*range(0, len(whole), len(whole) // 15), *range(len(whole) - 900, len(whole), 60)]
    for content in [b"", whole[:-10], *(whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :] for at in spots)]:
        path.write_bytes(content)
        try:
            encoder = alphaembed.load_encoder(path)
        except alphaembed.InputError:
            refused += 1
        else:  # a byte that nothing reads, such as a date
            assert (encoder.id, encoder.encode(names).tobytes()) == (index.model.id, index.encode(names).tobytes())
    assert refused >= 17


@pytest.mark.parametrize("change", [{"version": 99}, {"probes": {"腾讯": [1 / 16] * 256}}])
def test_a_file_from_a_release_that_encodes_differently_is_refused(encoder_path, tmp_path, change):
    with zipfile.ZipFile(encoder_path) as old, zipfile.ZipFile(tmp_path / "x.encoder", "w") as new:
        for name in old.namelist():
            new.writestr(name, json.dumps(json.loads(old.read(name)) | change) if ".json" in name else old.read(name))
    with pytest.raises(alphaembed.InputError, match="encodes differently"):
        alphaembed.load_encoder(tmp_path / "x.encoder")


@pytest.mark.parametrize("source", ["today's", *(path.name for path in ROOT.glob("tests/data/*.encoder"))])
def test_every_released_format_opens(source, tmp_path):
    make(tmp_path / source) if source == "today's" else None
    encoder = alphaembed.load_encoder((tmp_path if source == "today's" else ROOT / "tests/data") / source)
    assert NAMES[np.argmax(likeness(encoder, "工商银行泰州分行", *NAMES))] == "中国工商银行股份有限公司泰州分行"
