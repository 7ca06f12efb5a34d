import networkx
import numpy as np
import pytest
import scipy.sparse
from rapidfuzz.distance import Levenshtein

from graphs import Graph, Kind, Weights, word_graph
from graphs.edges import word_edges

WORDS = ["腾讯", "腾讯音乐", "腾讯云", "阿里巴巴", "tcl", "㐀业"]


@pytest.fixture(scope="module")
def graph():
    return word_graph(WORDS).to_networkx()


def test_the_fasttext_style_links_words_subwords_characters_and_pinyin(graph):
    assert not graph.is_directed()
    assert set(graph["腾讯"]) == {"腾", "讯"}
    assert set(graph["腾讯音乐"]) == {"subword:腾讯", "subword:讯音", "subword:音乐"}
    assert set(graph["subword:讯音"]) == {"腾讯音乐", "subword:腾讯", "subword:音乐", "讯", "音"}
    assert {"讯", "迅", "训"} <= set(graph["pinyin:xun"])
    assert graph.has_edge("㐀", "pinyin:qiu")
    assert graph.nodes["subword:腾讯"]["kind"] == Kind.SUBWORD


@pytest.mark.parametrize("pair", ["zi zhi", "ci chi", "si shi", "nan lan", "jin jing", "fu hu"])
def test_confusable_syllables_are_linked(graph, pair):
    assert graph.has_edge(*(f"pinyin:{syllable}" for syllable in pair.split()))


def test_polyphones_keep_their_common_readings_only(graph):
    def readings(char):
        return {node.removeprefix("pinyin:") for node in graph[char] if node.startswith("pinyin:")}

    assert (readings("长"), readings("厦"), readings("能")) == ({"chang", "zhang"}, {"sha", "xia"}, {"neng"})


def test_look_alikes_share_shape_nodes(graph):
    shared = {graph.nodes[node]["kind"] for node in networkx.common_neighbors(graph, "讯", "汛")}
    assert {Kind.STROKES, Kind.COMPONENT} <= shared


@pytest.mark.parametrize("style", ["fasttext", "combination"])
def test_composition_weights_are_edit_distance_similarities(style):
    edges = word_edges(WORDS, style)
    parts = (edges.target_kind != Kind.PINYIN) & (edges.source_kind != edges.target_kind)
    expected = list(map(Levenshtein.normalized_similarity, edges.source[parts], edges.target[parts]))
    assert len(expected) > 15
    np.testing.assert_allclose(edges.similarity[parts], expected, rtol=1e-6)


def test_weights_are_shares_that_the_user_sets():
    graph = word_graph(
        [f"讯{chr(code)}" for code in range(0x4E00, 0x4F00)], weights=Weights(sound=0.7, words=0.2, strokes=0)
    )
    node = graph.labels.index("讯")
    edges = slice(*graph.indptr[node : node + 2])
    shares = np.bincount(graph.kinds[graph.indices[edges]], graph.weights[edges], len(Kind))
    assert shares[[Kind.PINYIN, Kind.WORD, Kind.STROKES]] == pytest.approx([0.7, 0.2, 0])
    with pytest.raises(ValueError, match="sound"):
        Weights(sound=-1)


def test_the_combination_style_joins_homophones_and_stays_small():
    graph = word_graph(["腾讯", "腾迅", "腾讯云"], "combination").to_networkx()
    assert {"腾讯", "腾迅"} <= set(graph["pinyin:teng'xun"])
    assert graph.has_edge("腾讯云", "subword:腾云")
    assert len(word_edges(["".join(map(chr, range(0x4E00, 0x4E80)))], "combination").source) <= 2 * 66


def test_the_order_of_words_does_not_matter():
    one, other = word_graph(WORDS), word_graph(WORDS[::-1] * 2)
    assert one.labels == other.labels
    assert (one.to_scipy() != other.to_scipy()).nnz == 0


@pytest.mark.parametrize("directed", [False, True])
def test_networkx_round_trip(directed):
    original = networkx.gnp_random_graph(30, 0.1, seed=1, directed=directed)
    original.add_node("alone")
    networkx.set_edge_attributes(original, {edge: 1 + sum(edge) % 3 for edge in original.edges}, "weight")
    copy = Graph.from_networkx(original).to_networkx()
    assert copy.is_directed() == directed
    assert networkx.to_dict_of_dicts(copy) == networkx.to_dict_of_dicts(original)


@pytest.mark.parametrize("weight", [-1, np.nan, np.inf, 1e300])
def test_bad_weights_are_refused(weight):
    for make in (
        lambda: Graph.from_scipy(scipy.sparse.csr_array([[0, weight], [1, 0]])),
        lambda: Graph.from_edges([("a", "b", 5), ("a", "b", weight)]),
        lambda: Graph.from_networkx(networkx.Graph([("a", "b", {"weight": weight})])),
    ):
        with pytest.raises(ValueError, match="weights must be positive"):
            make()
