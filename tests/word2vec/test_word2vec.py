import gzip
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from alphaembed import InputError
from alphaembed.word2vec import Settings, Vectors, analogies, mean_average_precision, train_text, word_pairs

TOPICS = [["苹果", "香蕉", "葡萄", "西瓜"], ["汽车", "火车", "飞机", "轮船"]]
SMALL = {"size": 16, "sample": 0}


def sentences(topics=TOPICS, count=1500):
    generator = random.Random(0)
    return [" ".join(generator.choices(generator.choice(topics), k=8)) + " 。" for _ in range(count)]


@pytest.fixture(scope="module")
def vectors():
    return Vectors(
        [f"词{number}" for number in range(200)], np.random.default_rng(0).normal(size=(200, 12)).astype("f4")
    )


@pytest.mark.parametrize("cbow", [False, True])
@pytest.mark.parametrize(("hs", "negative"), [(False, 5), (True, 0), (True, 5)])
def test_every_mode_learns_the_topics(cbow, hs, negative):
    trained = train_text(sentences(), Settings(cbow=cbow, hs=hs, negative=negative, **SMALL), keep_punctuation=False)
    for topic in TOPICS:
        assert {word for word, _ in trained.most_similar(topic[0], topn=3)} == set(topic[1:])


def test_a_folder_of_gzip_and_gbk_files_equals_the_plain_lines(tmp_path):
    lines = sentences()
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress("\n".join(lines[:700]).encode("utf-8-sig")))
    (tmp_path / "b.txt").write_bytes("\r\n".join(lines[700:]).encode("gbk"))
    (tmp_path / ".DS_Store").write_bytes(b"\xff\0junk")
    from_files, from_lines = (train_text(text, Settings(**SMALL), threads=1) for text in (tmp_path, lines))
    assert from_files.keys == from_lines.keys
    assert np.array_equal(from_files.matrix, from_lines.matrix)


def test_an_endless_line_is_not_cut_inside_a_word(tmp_path):
    (tmp_path / "line.txt").write_text("苹果汁 香蕉 " * 400_000, "utf-8")
    assert set(train_text(tmp_path / "line.txt", Settings(epochs=1, size=8), min_count=1).keys) == {"苹果汁", "香蕉"}


def test_tokenisers_stop_words_and_min_count():
    def vocabulary(**options):
        return set(train_text(["我们 喜欢北京 ！"] * 5 + ["罕见"], Settings(**SMALL), **options).keys)

    assert vocabulary() == {"我们", "喜欢北京", "！"}
    assert vocabulary(tokeniser="characters", keep_punctuation=False, stop_words=["们"]) == set("我喜欢北京")
    assert vocabulary(tokeniser=lambda line: [line[:2]], min_count=1) == {"我们", "罕见"}
    with pytest.raises(InputError, match="no word occurs 9 times"):
        vocabulary(min_count=9)
    pytest.importorskip("jieba")
    assert vocabulary(tokeniser="jieba") == {"我们", "喜欢", "北京", "！"}


def test_a_warm_start_merges_the_vocabulary():
    old = train_text(sentences(), Settings(**SMALL))
    new = train_text(sentences([["苹果", "香蕉", "芒果"]], 50), Settings(epochs=1, **SMALL), start=old)
    assert set(new.keys) == {*old.keys, "芒果"}
    assert np.array_equal(new["汽车"], old["汽车"])
    assert not np.array_equal(new["苹果"], old["苹果"])
    assert np.corrcoef(new["苹果"], old["苹果"])[0, 1] > 0.8


@pytest.mark.parametrize("name", ["v.bin", "v.txt", "v.bin.gz"])
def test_files_round_trip_and_gensim_agrees(vectors, tmp_path, name):
    path, binary = tmp_path / name, ".bin" in name
    vectors.save(path)
    assert np.array_equal(Vectors.load(path).matrix, vectors.matrix)
    theirs = pytest.importorskip("gensim.models").KeyedVectors.load_word2vec_format(path, binary=binary)
    theirs.save_word2vec_format(str(path), binary=binary)
    ours = Vectors.load(path)
    assert ours.keys == theirs.index_to_key == vectors.keys
    assert np.array_equal(ours.matrix, vectors.matrix)
    expected = theirs.most_similar(["词2", "词3"], ["词1"], topn=5)
    assert dict(ours.analogy("词1", "词2", "词3", topn=5)) == pytest.approx(dict(expected), abs=1e-5)


def test_bad_files_and_keys_are_refused(vectors, tmp_path):
    with pytest.raises(InputError, match="space"):
        Vectors(["a b"], np.ones((1, 2), "f4")).save(tmp_path / "v.bin")
    for name in ("v.bin", "v.txt"):
        vectors.save(tmp_path / name)
        (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-30])
        with pytest.raises(InputError, match="cut short"):
            Vectors.load(tmp_path / name)


def test_queries_from_many_threads_agree(vectors):
    fresh = Vectors(vectors.keys, vectors.matrix)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(fresh.most_similar, fresh.keys)) == [vectors.most_similar(key) for key in vectors.keys]


def test_evaluations_on_a_worked_example():
    angles = np.radians([0, 10, 30, 90, 100])
    circle = Vectors(list("abcde"), np.column_stack([np.cos(angles), np.sin(angles)]).astype("f4"))
    assert word_pairs(circle, [("a", "b", 9), ("a", "c", 1), ("a", "d", 5), ("a", "?", 3)]) == pytest.approx(
        (0.5, 0.75)
    )
    assert analogies(circle, ["abde", "abdc", "abd?"]) == pytest.approx((0.5, 2 / 3))
    assert mean_average_precision(circle, {"a": {"b", "d"}}, k=3).value == pytest.approx((1 + 2 / 3) / 2)


def test_sentences_may_be_lists_of_words():
    lines = sentences(count=100)
    from_words, from_lines = (
        train_text(text, Settings(**SMALL), threads=1) for text in ([line.split() for line in lines], lines)
    )
    assert from_words.keys == from_lines.keys
    assert np.array_equal(from_words.matrix, from_lines.matrix)


@pytest.mark.parametrize("text", [[None], [[1, 2]], [[["苹果"]]], [b"bytes"]])
def test_other_sentences_are_refused(text):
    with pytest.raises(InputError, match="must be"):
        train_text(text)


def test_glove_files_have_no_count_line():
    glove = Vectors.load(Path(__file__).parents[1] / "data/faults/glove.txt")
    assert glove.keys == ["北京", "上海"]
    assert glove.matrix == pytest.approx(np.array([[0.1, 0.2], [0.3, 0.4]]))
