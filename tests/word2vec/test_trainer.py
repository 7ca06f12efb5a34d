import heapq
from dataclasses import replace

import networkx
import numpy as np
import pytest
from scipy.special import expit, log_expit

from alphaembed import InputError
from alphaembed.word2vec import Settings, cbow, skipgram, train_graph
from alphaembed.word2vec.huffman import huffman_paths
from alphaembed.word2vec.objectives import sample_batch
from alphaembed.word2vec.trainer import Sentences, make_network, train

COUNTS = np.array([50.0, 40, 20, 12, 9, 7, 4, 3, 2, 1])


def reference(model, network, inputs, outputs, sentence, noise, rate):
    """word2vec with a window of 1, in plain numpy: one step for each run of centres that shares its negatives."""
    loss = 0
    for block, first in enumerate(range(0, len(sentence), network.sharing)):
        negatives = noise[block * network.negative :][: network.negative]
        input_steps, output_steps = np.zeros_like(inputs), np.zeros_like(outputs)
        for at in range(first, min(first + network.sharing, len(sentence))):
            centre, context = (
                sentence[at],
                [sentence[other] for other in (at - 1, at + 1) if 0 <= other < len(sentence)],
            )
            path = network.paths[network.path_starts[centre] : network.path_starts[centre + 1]]
            targets = [(row, 1) if row >= 0 else (~row, 0) for row in path]
            spared = centre if model is cbow else sentence[first]
            targets += [(centre, 1)] * bool(network.negative) + [(word, 0) for word in negatives if word != spared]
            for words in [context] if model is cbow else [[word] for word in context]:
                hidden = inputs[words].mean(axis=0)
                for row, label in targets:
                    score = hidden @ outputs[row]
                    loss -= log_expit(score if label else -score)
                    output_steps[row] += rate * (label - expit(score)) * hidden
                    np.add.at(input_steps, words, rate * (label - expit(score)) * outputs[row])
        inputs += input_steps
        outputs += output_steps
    return loss


@pytest.mark.parametrize("size", [10, 100])
@pytest.mark.parametrize(("model", "sharing"), [(skipgram, 1), (skipgram, 4), (cbow, 1)])
@pytest.mark.parametrize(("hs", "negative"), [(False, 3), (True, 0), (True, 3)])
def test_each_objective_steps_along_the_numpy_gradient(size, model, sharing, hs, negative):
    settings = Settings(size, window=1, cbow=model is cbow, hs=hs, negative=negative, sharing=sharing)
    network, generator = make_network(COUNTS, settings, 0), np.random.default_rng(0)
    for matrix in (network.inputs, network.outputs):
        matrix[:, :size] = generator.normal(0, 2 / size**0.25, (len(matrix), size))
    sentence, noise = np.array([3, 0, 7, 0, 9, 1, 4], np.int32), generator.integers(10, size=40, dtype=np.int32)
    inputs, outputs = network.inputs.astype(float), network.outputs.astype(float)
    expected = reference(model, network, inputs, outputs, sentence, noise, 0.02)
    loss, _ = model.learn(
        network, sentence, np.array([7]), noise, 0, network.tree_top, (0.02, 0.02), model.new_scratch(network)
    )
    assert loss == pytest.approx(expected, rel=1e-3)
    np.testing.assert_allclose(network.inputs, inputs, atol=1e-4)
    np.testing.assert_allclose(network.outputs, outputs, atol=1e-4)


def test_noise_and_subsampling_follow_the_original_formulas():
    network = make_network(COUNTS, Settings(sample=0.02), 0)
    tokens = np.tile(np.arange(10, dtype=np.int32), 20_000)
    kept, ends, noise = np.zeros(len(tokens) + 1, np.int32), np.zeros(1, np.int64), np.zeros(5 * len(tokens), np.int32)
    sample_batch(network, tokens, np.array([0, len(tokens)]), 7, kept, ends, noise)
    threshold = 0.02 * COUNTS.sum()
    keep = np.minimum((np.sqrt(COUNTS / threshold) + 1) * threshold / COUNTS, 1)
    np.testing.assert_allclose(np.bincount(kept[: ends[0]]) / 20_000, keep, atol=0.012)
    np.testing.assert_allclose(
        np.bincount(noise[: 5 * ends[0]]) / (5 * ends[0]), COUNTS**0.75 / (COUNTS**0.75).sum(), atol=0.003
    )


def test_the_window_shrinks_at_random_from_its_size_to_one():
    network = make_network(COUNTS, Settings(window=5), 0)
    words = np.zeros(20_000, np.int32)
    _, pairs = skipgram.learn(
        network,
        words,
        np.array([len(words)]),
        np.ones(100_005, np.int32),
        0,
        0,
        (0.0, 0.0),
        skipgram.new_scratch(network),
    )
    assert pairs / len(words) == pytest.approx(2 * np.mean([1, 2, 3, 4, 5]), abs=0.1)


@pytest.mark.parametrize("seed", range(5))
def test_huffman_codes_are_optimal_and_complete(seed):
    counts = np.random.default_rng(seed).zipf(1.5, 200).clip(1, 1e6)
    heap, best = sorted(counts), 0
    while len(heap) > 1:
        merged = heapq.heappop(heap) + heapq.heappop(heap)
        heapq.heappush(heap, merged)
        best += merged
    starts, paths = huffman_paths(counts, 0)
    assert np.diff(starts) @ counts == best
    assert len({tuple(path) for path in np.split(paths, starts[1:-1])}) == len(counts)
    assert (0.5 ** np.diff(starts)).sum() == 1


def train_on_a_cycle(settings, threads=1):
    tokens = np.tile(np.arange(10, dtype=np.int32), 200)
    return train(
        COUNTS, lambda epoch, number: Sentences(tokens, np.array([0, len(tokens)])), 4, settings, threads=threads
    )


def test_one_thread_is_reproducible_and_the_loss_falls():
    settings = Settings(size=20, window=1, sample=0, hs=True)
    first, second, other = map(train_on_a_cycle, [settings, settings, replace(settings, seed=1)])
    assert first.vectors.tobytes() == second.vectors.tobytes() != other.vectors.tobytes()
    assert first.losses[-1] < first.losses[0]


@pytest.mark.parametrize("hs", [False, True])
def test_cbow_is_stable_on_runs_of_one_word(hs):
    tokens = np.repeat(np.random.default_rng(0).integers(50, size=3000), 30)
    sentences = Sentences(tokens, np.arange(0, len(tokens) + 1, 30))
    settings = Settings(cbow=True, hs=hs, negative=0 if hs else 5, sample=0, epochs=3)
    assert train(np.bincount(tokens), lambda epoch, number: sentences, 1, settings, threads=1).losses[-1] < 0.1


def test_divergence_is_an_error():
    with pytest.raises(InputError, match="diverged"):
        train_on_a_cycle(Settings(alpha=50, sample=0))


def test_any_graph_embeds_with_its_communities_apart():
    graph = networkx.planted_partition_graph(3, 20, 0.5, 0.01, seed=0)
    graph.add_node("alone")
    vectors = train_graph(graph, q=2, threads=1)  # only one thread repeats its result
    assert all(vectors.most_similar(node, topn=1)[0][0] // 20 == node // 20 for node in range(60))
    assert np.linalg.norm(vectors["alone"]) > 0
