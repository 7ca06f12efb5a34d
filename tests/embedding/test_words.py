import json
from dataclasses import replace

import numpy as np
import pytest
from conftest import run
from hypothesis import given, settings
from hypothesis import strategies as st

import alphaembed
from alphaembed import InputError, Recipe
from alphaembed.embedding.training import ARTICLE, embed
from alphaembed.records.migrations.tables import relearn_model
from graphs import Weights
from graphs.edges import Kind

# A brand, and the same with a homophone in it.
HOMOPHONES = [("腾讯", "腾迅"), ("华为", "华维"), ("恒润", "衡润"), ("百度", "百渡"), ("比亚迪", "比亚笛")]
BRIEF_ARTICLE = Recipe(**ARTICLE | {"walks": 1, "character_walks": 2, "epochs": 1})


@pytest.fixture(scope="module")
def as_trained(names):
    return alphaembed.build(names, recipe=BRIEF_ARTICLE, threads=1)


@pytest.mark.parametrize(("brand", "homophone"), HOMOPHONES)
def test_a_homophone_is_nearer_than_a_reversal_except_by_the_plain_average(index, brand, homophone):
    words = index.words
    assert words.vector(brand) @ words.vector(homophone) > words.vector(brand) @ words.vector(brand[::-1])
    np.testing.assert_allclose(words.average(brand), words.average(brand[::-1]), atol=1e-6)


def test_subwords_keep_order(index):
    vectors = index.words.vectors
    subwords = [label for label in vectors.keys if label.startswith("subword:") and label[-1] != label[-2]]
    assert np.mean([vectors[label] @ index.words.vector(label[:-3:-1]) for label in subwords]) < 0.5


def test_a_word_has_the_same_vector_whether_or_not_it_is_a_node(index, emptied):
    assert "腾讯" in index.words.vectors
    assert "腾讯" not in emptied.words.vectors
    np.testing.assert_allclose(emptied.words.vector("腾讯"), index.words.vectors["腾讯"], atol=1e-6)


def test_a_short_name_is_a_word_for_as_long_as_it_is_listed(index_of, names):
    index = index_of(names)
    assert "青砚食品" not in index.words.vectors
    index.add(["青砚食品"], ids=["short"])
    assert index.words.neighbours("青燕食品", 1)[0][:2] == ("青砚食品", "word")
    before = set(index.words.vectors.keys)
    index.remove(["short"])
    assert before ^ set(index.words.vectors.keys) == {"青砚食品"}


@pytest.mark.parametrize("kind", [kind.name.lower() for kind in Kind])
def test_the_neighbours_of_a_kind_are_those_that_gensim_finds(index, kind, tmp_path):
    keyed_vectors = pytest.importorskip("gensim.models").KeyedVectors
    alphaembed.export(index, tmp_path / "nodes.bin")
    exported = keyed_vectors.load_word2vec_format(tmp_path / "nodes.bin", binary=True)
    ranked = [(*key.rpartition(":")[::2], cosine) for key, cosine in exported.most_similar("腾讯", topn=len(exported))]
    expected = [
        (text, kind, pytest.approx(cosine, abs=1e-5))
        for prefix, text, cosine in ranked
        if (prefix or ("character" if len(text) == 1 else "word")) == kind and text != "腾讯"
    ]
    assert index.words.neighbours("腾讯", 5, kind=kind) == expected[:5]


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.text("腾讯科技马电子a1㐀𠀀", min_size=1, max_size=7), st.integers(1, 40), st.booleans())
def test_neighbours_are_k_other_texts_in_order(index, word, k, average):
    texts, _, similarities = zip(*index.words.neighbours(word, k, average=average), strict=True)
    assert len(set(texts) - {word}) == len(texts) == k
    assert (np.diff(similarities) < 1e-4).all()


def test_a_text_that_is_a_word_and_a_subword_is_shown_as_the_word(index):
    words = index.words
    both = [label for label in words.graph.labels if f"subword:{label}" in words.trained]
    assert both
    for text in both:
        kinds = [each.kind for each in words.neighbours(text + text[-1], 50) if each.text == text]
        assert kinds == ["word"]


def test_pinyin_and_characters_lie_near_their_word(index):
    words = index.words
    assert words.neighbours("tengxun", 1)[0].text == "腾讯"
    assert {each.text for each in words.neighbours("腾讯", 2, kind="pinyin")} == {"teng", "xun"}
    assert "腾" in [each.text for each in words.neighbours("腾讯", 3, kind="character")]
    assert "卂" in [each.text for each in words.neighbours("讯", 3, kind="component")]


def test_by_the_plain_average_a_reversal_is_the_word_itself(index):
    assert index.words.neighbours("讯腾", 1, average=True) == [("腾讯", "word", pytest.approx(1, abs=1e-5))]


def test_the_command_takes_a_kind_and_python_refuses_an_unknown_one(model_path, index):
    rows = json.loads(run("neighbours", model_path, "腾迅", "--kind", "word", "--json"))
    assert (rows[0]["text"], {row["kind"] for row in rows}) == ("腾讯", {"word"})
    with pytest.raises(InputError, match="not 'words'"):
        index.words.neighbours("腾迅", kind="words")


def test_a_node_without_edges_still_has_a_unit_vector(names):
    recipe = Recipe(weights=Weights(strokes=0), character_walks=1)
    matrix = alphaembed.build(names[:5], recipe=recipe, threads=1).words.vectors.matrix
    np.testing.assert_allclose(np.linalg.norm(matrix, axis=1), 1, atol=1e-5)


def test_the_articles_recipe_keeps_what_skip_gram_trained(as_trained, tmp_path):
    as_trained.save(tmp_path / "model")
    words = alphaembed.load(tmp_path / "model").words
    trained = embed(as_trained.words.graph, BRIEF_ARTICLE, seed=0, threads=1).vectors
    assert np.array_equal(words.vectors.matrix, trained.astype(np.float16))
    np.testing.assert_allclose(words.vector("腾迅"), (words.vectors["腾"] + words.vectors["迅"]) / 2)


def test_name_vectors_do_not_depend_on_how_words_are_placed(as_trained, names):
    aggregated = alphaembed.build(names, recipe=replace(BRIEF_ARTICLE, aggregate=True), threads=1)
    assert np.array_equal(aggregated.encode(names), as_trained.encode(names))


def test_a_model_that_is_learnt_again_from_uncentred_vectors_keeps_its_alphabet(as_trained):
    model, tokens = as_trained.model, as_trained.listing.parts[0].segment.entries.names
    alphabet = model.tables.alphabet
    relearnt = relearn_model(model.id, model.tables.nodes, alphabet.vectors, alphabet.rows, model.training, tokens)
    assert (relearnt.tables.alphabet.vectors * alphabet.vectors).sum(axis=1).min() > 0.9
