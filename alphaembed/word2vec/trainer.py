"""The one word2vec trainer. It sees integer ids, from walks or from text alike."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from alphaembed.errors import InputError
from alphaembed.progress import progress
from alphaembed.word2vec import cbow, skipgram
from alphaembed.word2vec.huffman import huffman_paths
from alphaembed.word2vec.objectives import Network, draw
from graphs.kernels import Floats, Ints, parallel, thread_count
from graphs.kernels.lanes import aligned_rows
from walks.alias import COIN, alias_table

NOISE_POWER = 0.75
_LIMITS = {
    "size": (1, 10_000),
    "window": (1, 1_000),
    "negative": (0, 1_000),
    "epochs": (1, 100_000),
    "sharing": (1, 64),
}
# Guessing costs ln 2 for each output a prediction has. Only exploding vectors do this many times worse.
_DIVERGED = 10
# Two threads each copy this much of the top of the tree. More threads copy less, since their copies go staler.
_CROWN_ROWS, _BUSIEST_ROWS = 2048, 256


@dataclass(frozen=True)
class Settings:
    """The original word2vec's options. `sharing` skip-gram centres in a row share one draw of negatives."""

    size: int = 100
    window: int = 5
    cbow: bool = False
    hs: bool = False
    negative: int = 5
    sample: float = 1e-3
    # The original's rate for CBOW. Skip-gram needs it too here, since shared negatives teach less per step.
    alpha: float = 0.05
    min_alpha: float = 1e-4
    epochs: int = 5
    seed: int = 0
    sharing: int = 1

    def __post_init__(self) -> None:
        for name, (low, high) in _LIMITS.items():
            if not low <= getattr(self, name) <= high:
                raise InputError(f"{name} must be between {low} and {high:,}, not {getattr(self, name)}")
        if not (self.hs or self.negative):
            raise InputError("nothing to train: turn on hierarchical softmax or set negative above 0")
        if not (0 < self.alpha < math.inf and 0 <= self.min_alpha < math.inf and 0 <= self.sample < math.inf):
            raise InputError("alpha must be above 0, and min_alpha and sample 0 or more")


class Sentences(NamedTuple):
    """Sentence `i` is `tokens[starts[i]:starts[i + 1]]`. Negative tokens are left out."""

    tokens: Ints
    starts: Ints


class Trained(NamedTuple):
    vectors: Floats
    # The mean negative log-likelihood of a prediction, in each epoch.
    losses: list[float]


def train(
    counts: Ints,
    batch: Callable[[int, int], Sentences],
    batches: int,
    settings: Settings,
    *,
    threads: int | None = None,
    initial: Callable[[Floats], None] | None = None,
) -> Trained:
    """Train a vector for each word id; `counts` says how often each occurs.

    Worker threads call `batch(epoch, number)` for each number below `batches`. Batches should be of about equal
    size, some 100,000 tokens. `initial` may overwrite rows of the random starting vectors. Threads update
    without locks, so only one thread gives the same bits twice.
    """
    workers = thread_count(threads)
    network = make_network(np.asarray(counts, np.float64), settings, workers)
    crowns = network.outputs[network.crown :].reshape(workers + 1, -1, network.outputs.shape[1])
    idle = list(range(1, workers + 1))
    vectors = network.inputs[:, : settings.size]
    if initial:
        initial(vectors)
    outputs = network.most_outputs()
    model = cbow if settings.cbow else skipgram
    scratches = [model.new_scratch(network) for _ in range(workers + 1)]
    rates = np.linspace(settings.alpha, min(settings.min_alpha, settings.alpha), settings.epochs * batches + 1)

    def run(epoch: int, number: int) -> tuple[float, float]:
        # In a fresh order each epoch, or the end of a corpus would always be learnt at the lowest rate.
        sentences = batch(epoch, int(order[number]))
        tokens, starts = (
            np.require(sentences.tokens, np.int32, ["C", "W"]),
            np.require(sentences.starts, np.int64, ["C", "W"]),
        )
        if tokens.max(initial=0) >= len(counts) or (np.diff(starts, prepend=0, append=len(tokens)) < 0).any():
            raise InputError("a batch has a word id without a count, or sentence starts outside its tokens")
        done = epoch * batches + number
        stream = int(np.random.default_rng([settings.seed % (1 << 63), done]).integers(1 << 62))
        words, ends = np.empty(len(tokens) + 1, np.int32), np.empty(len(starts) - 1, np.int64)
        noise = np.zeros((len(tokens) // network.sharing + len(starts)) * settings.negative, np.int32)
        draw(network, tokens, starts, stream, words, ends, noise)
        # Sharing these few rows would have the cores fight over them at every step.
        worker = idle.pop()
        crowns[worker] = crowns[0]
        before = crowns[worker, :-_BUSIEST_ROWS].copy()
        own_crown = network.crown + worker * crowns.shape[1]
        loss, predictions = model.learn(
            network, words, ends, noise, stream, own_crown, (rates[done], rates[done + 1]), *scratches[worker]
        )
        # Adding up more than two threads' changes would overshoot. The busiest rows settle within a batch, so
        # there the last thread to finish may simply overwrite the others'.
        crowns[0, :-_BUSIEST_ROWS] += (crowns[worker, :-_BUSIEST_ROWS] - before) * min(1, 2 / workers)
        crowns[0, -_BUSIEST_ROWS:] = crowns[worker, -_BUSIEST_ROWS:]
        idle.append(worker)
        bar.update()
        return loss, predictions

    losses = []
    with progress("Training", settings.epochs * batches, "batches") as bar:
        for epoch in range(settings.epochs):
            order = np.random.default_rng([settings.seed % (1 << 63), epoch, 1]).permutation(batches)
            loss, predictions = np.sum([(0, 0), *parallel(partial(run, epoch), range(batches), threads)], axis=0)
            losses.append(float(loss / max(predictions, 1)))
            if not losses[-1] < _DIVERGED * math.log(2) * outputs or not np.isfinite(vectors.max()):
                raise InputError(f"training diverged in epoch {epoch + 1}: lower alpha (it is {settings.alpha})")
            bar.set_postfix(loss=f"{losses[-1]:.3f}", refresh=False)
    return Trained(np.ascontiguousarray(vectors), losses)


def make_network(counts: Ints, settings: Settings, workers: int) -> Network:
    words = len(counts)
    if not words or not (counts > 0).all():
        raise InputError("training needs at least one word, and a positive count for each")
    inputs = aligned_rows(words, settings.size)
    np.random.default_rng(settings.seed % (1 << 63)).random(dtype=np.float32, out=inputs)
    inputs -= 0.5
    inputs /= settings.size
    inputs[:, settings.size :] = 0

    word_rows = words if settings.negative else 0
    inner_nodes = (words - 1) * settings.hs
    crown_rows = min(inner_nodes, max(4 * _CROWN_ROWS // workers**2 if workers > 1 else 0, _BUSIEST_ROWS))
    outputs = aligned_rows(word_rows + inner_nodes + workers * crown_rows, settings.size)
    crown = word_rows + inner_nodes - crown_rows
    no_paths = np.zeros(words + 1, np.int64), np.zeros(0, np.int32)
    path_starts, paths = huffman_paths(counts, word_rows) if settings.hs else no_paths
    ratio = settings.sample * counts.sum() / counts
    keep = (np.minimum(np.sqrt(ratio) + ratio, 1) * COIN).astype(np.int32)[: words if settings.sample else 0]
    noise = alias_table(np.array([0, words]), np.arange(words, dtype=np.int32), (counts**NOISE_POWER).astype("f4"))
    sharing = cbow.SHARING if settings.cbow else settings.sharing
    return Network(inputs, outputs, keep, noise, path_starts, paths, crown, settings.window, settings.negative, sharing)
