import numpy as np
import pytest
from scipy.stats import chi2

import walks
from graphs import Graph


def random_weights(seed, size, density, directed=False):
    generator = np.random.default_rng(seed)
    weights = generator.lognormal(0, 1.5, (size, size)) * (generator.random((size, size)) < density)
    return weights if directed else np.triu(weights) + np.triu(weights, 1).T


def assert_follows(counts, weights):
    """One chi-squared test of every distribution along the last axis."""
    assert not counts[weights == 0].any()
    expected = counts.sum(-1, keepdims=True) * weights / np.maximum(weights.sum(-1, keepdims=True), 1e-300)
    cells = expected >= 10
    freedom = cells.sum() - cells.any(-1).sum()
    assert freedom > 20
    assert chi2.sf(((counts - expected)[cells] ** 2 / expected[cells]).sum(), cells.sum()) > 1e-4


def tally(size, *columns):
    counts = np.zeros((size,) * len(columns))
    alive = columns[-1] >= 0
    np.add.at(counts, tuple(column[alive] for column in columns), 1)
    return counts


@pytest.mark.parametrize(("p", "q"), [(100, 5), (100, 0.2), (0.05, 3), (0.5, 0.25), (4, 1), (1, 1)])
@pytest.mark.parametrize(
    ("size", "density", "directed"), [(40, 0.1, False), (14, 0.5, False), (25, 0.2, True), (90, 0.9, False)]
)
def test_node2vec_follows_the_formula(p, q, size, density, directed):
    weights = random_weights(size, size, density, directed)
    paths = walks.node2vec(Graph.from_scipy(weights), p, q, steps=5, walks_per_node=300_000 // size)
    assert_follows(tally(size, paths[:, 0], paths[:, 1]), weights)
    bias = np.where(np.eye(size, dtype=bool), 1 / p, np.where(weights > 0, 1, 1 / q))
    triples = tally(size, paths[:, :-2], paths[:, 1:-1], paths[:, 2:])
    assert_follows(triples, bias[:, None, :] * weights[None, :, :])


def test_the_same_seed_gives_the_same_walks_on_any_number_of_threads():
    graph = Graph.from_scipy(random_weights(0, 300, 0.03))
    one, three, other = (
        walks.node2vec(graph, 100, 5, 5, 200, seed, threads) for seed, threads in [(1, 1), (1, 3), (2, 3)]
    )
    assert one.shape == (300 * 200, 6)
    assert np.array_equal(one, three)
    assert not np.array_equal(one, other)


def test_dead_ends_and_isolated_nodes_invent_no_node():
    graph = Graph.from_scipy(np.array([[0, 1, 0], [0, 0, 0], [0, 0, 0]]))
    assert walks.node2vec(graph, 2, 3, steps=2, walks_per_node=1).tolist() == [[0, 1, -1], [1, -1, -1], [2, -1, -1]]
    assert walks.node2vec(Graph.from_scipy(np.zeros((1, 1))), 2, 3, steps=2, walks_per_node=1).tolist() == [[0, -1, -1]]


def test_metapaths_follow_their_kinds_and_the_weights():
    weights, kinds = random_weights(3, 32, 0.9), np.arange(32) % 4
    paths = walks.metapath2vec(
        Graph.from_scipy(weights, kinds=kinds), ["3-2-1-0", "3-1-3"], steps=5, walks_per_node=20_000
    )
    assert {tuple(row) for row in np.unique(kinds[paths], axis=0)} == {(3, 2, 1, 0, 1, 2), (3, 1, 3, 1, 3, 1)}
    counts = tally(32, paths[:, :-1], paths[:, 1:])
    assert_follows(*(np.stack([table * (kinds == kind) for kind in range(4)]) for table in (counts, weights)))


def test_a_second_metapath_reaches_the_nodes_that_the_first_drops():
    graph = Graph.from_scipy(np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]]), kinds=[3, 1, 0])
    assert not len(walks.metapath2vec(graph, "3-2-1-0"))
    assert walks.metapath2vec(graph, ["3-2-1-0", "3-1-0"], steps=2, walks_per_node=1).tolist() == [[0, 1, 2]]


@pytest.mark.parametrize(
    "options", [{"p": 0}, {"q": np.nan}, {"q": np.inf}, {"steps": 0}, {"walks_per_node": 0}, {"threads": 0}]
)
def test_bad_settings_are_refused(options):
    with pytest.raises(ValueError, match="must be"):
        walks.node2vec(Graph.from_edges([(0, 1)]), **options)
