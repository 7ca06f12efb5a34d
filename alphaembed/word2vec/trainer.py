"""The one word2vec trainer. It sees integer ids, from walks or from text alike."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from alphaembed.errors import InputError
from alphaembed.messages import Problem
from alphaembed.progress import progress
from alphaembed.word2vec import cbow, skipgram
from alphaembed.word2vec.huffman import huffman_paths
from alphaembed.word2vec.objectives import Network, sample_batch
from alphaembed.word2vec.tree_top import own_tree_top, tree_top_rows
from graphs.kernels import Floats, Ints, parallel, thread_count
from graphs.kernels.lanes import aligned_rows
from walks.alias import COIN, alias_table

# As in the original word2vec, a word is drawn as a negative in proportion to this power of its count.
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
_SEED_LIMIT = 1 << 63
# A batch's seed leaves room for its random streams to be numbered from it.
_BATCH_SEED_LIMIT = 1 << 62
# This keeps the generator that shuffles an epoch apart from that of the batch with the same number.
_SHUFFLING = 1


@dataclass(frozen=True)
class Settings:
    """The original word2vec's options. `sharing` skip-gram centres in a row share one draw of negatives."""

    size: int = 100
    window: int = 5
    cbow: bool = False
    hs: bool = False
    negative: int = 5
    sample: float = 1e-3
    # This is the original's rate for CBOW. Skip-gram needs it too here, since shared negatives teach less per step.
    alpha: float = 0.05
    min_alpha: float = 1e-4
    epochs: int = 5
    seed: int = 0
    sharing: int = 1

    def __post_init__(self) -> None:
        for name, (low, high) in _LIMITS.items():
            if not low <= getattr(self, name) <= high:
                raise InputError(
                    Problem.SETTING_OUT_OF_RANGE(setting=name, low=low, high=high, value=getattr(self, name))
                )
        if not (self.hs or self.negative):
            raise InputError(Problem.NO_OBJECTIVE())
        if not (0 < self.alpha < math.inf and 0 <= self.min_alpha < math.inf and 0 <= self.sample < math.inf):
            raise InputError(Problem.BAD_RATES())

    def generator(self, *stream: int) -> np.random.Generator:
        """A random generator that depends only on the seed, which may be any integer, and on these numbers."""
        return np.random.default_rng([self.seed % _SEED_LIMIT, *stream])


class Sentences(NamedTuple):
    """Sentence `i` is `tokens[starts[i]:starts[i + 1]]`. Negative tokens are left out."""

    tokens: Ints
    starts: Ints


class Trained(NamedTuple):
    vectors: Floats
    # This is the mean negative log-likelihood of a prediction in each epoch.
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
    vectors = network.inputs[:, : settings.size]
    if initial:
        initial(vectors)
    model = cbow if settings.cbow else skipgram
    scratches: list[Any] = [model.new_scratch(network) for _ in range(workers)]
    idle_workers = list(range(workers))
    rates = np.linspace(settings.alpha, min(settings.min_alpha, settings.alpha), settings.epochs * batches + 1)
    highest_sane_loss = _DIVERGED * math.log(2) * network.most_outputs()

    def learn_batch(epoch: int, order: Ints, turn: int) -> tuple[float, float]:
        done = epoch * batches + turn
        seed = int(settings.generator(done).integers(_BATCH_SEED_LIMIT))
        words, ends, negatives = _sample(network, batch(epoch, int(order[turn])), seed)
        batch_rates = rates[done], rates[done + 1]
        worker = idle_workers.pop()
        with own_tree_top(network, worker, workers) as first_row:
            scratch = scratches[worker]
            loss, predictions = model.learn(network, words, ends, negatives, seed, first_row, batch_rates, scratch)
        idle_workers.append(worker)
        bar.update()
        return loss, predictions

    losses = []
    with progress("Training", settings.epochs * batches, "batches") as bar:
        for epoch in range(settings.epochs):
            # Without a fresh order in each epoch, the end of a corpus would always be learnt at the lowest rate.
            order = settings.generator(epoch, _SHUFFLING).permutation(batches)
            totals = parallel(partial(learn_batch, epoch, order), range(batches), threads)
            loss, predictions = np.reshape(totals, (batches, 2)).sum(axis=0)
            losses.append(float(loss / max(predictions, 1)))
            if not losses[-1] < highest_sane_loss or not np.isfinite(vectors.max()):
                raise InputError(Problem.TRAINING_DIVERGED(epoch=epoch + 1, alpha=settings.alpha))
            bar.set_postfix(loss=f"{losses[-1]:.3f}", refresh=False)
    return Trained(np.ascontiguousarray(vectors), losses)


def _sample(network: Network, sentences: Sentences, seed: int) -> tuple[Ints, Ints, Ints]:
    """Check a batch, since kernels check no bounds, and return the words, ends and negatives from `sample_batch`."""
    tokens = np.require(sentences.tokens, np.int32, ["CONTIGUOUS", "WRITEABLE"])
    starts = np.require(sentences.starts, np.int64, ["CONTIGUOUS", "WRITEABLE"])
    starts_rise_within_tokens = (np.diff(starts, prepend=0, append=len(tokens)) >= 0).all()
    if tokens.max(initial=0) >= len(network.inputs) or not starts_rise_within_tokens:
        raise InputError(Problem.BAD_BATCH())
    words, ends = np.empty(len(tokens) + 1, np.int32), np.empty(len(starts) - 1, np.int64)
    # Each sentence may end in a short step, and the last step prefetches the negatives of one more.
    most_steps = len(tokens) // network.sharing + len(ends) + 1
    negatives = np.zeros(most_steps * network.negative, np.int32)
    sample_batch(network, tokens, starts, seed, words, ends, negatives)
    return words, ends, negatives


def make_network(counts: Ints, settings: Settings, workers: int) -> Network:
    words = len(counts)
    if not words or not (counts > 0).all():
        raise InputError(Problem.NO_COUNTED_WORDS())
    word_rows = words if settings.negative else 0
    if settings.hs:
        inner_nodes = words - 1
        path_starts, paths = huffman_paths(counts, first_row=word_rows)
    else:
        inner_nodes = 0
        path_starts, paths = np.zeros(words + 1, np.int64), np.zeros(0, np.int32)
    top_rows = tree_top_rows(inner_nodes, workers)
    noise_weights = (counts**NOISE_POWER).astype(np.float32)
    return Network(
        inputs=_random_vectors(words, settings),
        outputs=aligned_rows(word_rows + inner_nodes + workers * top_rows, settings.size),
        keep_chances=_keep_chances(counts, settings.sample),
        noise_table=alias_table(np.array([0, words]), np.arange(words, dtype=np.int32), noise_weights),
        path_starts=path_starts,
        paths=paths,
        tree_top=word_rows + inner_nodes - top_rows,
        window=settings.window,
        negative=settings.negative,
        sharing=cbow.SHARING if settings.cbow else settings.sharing,
    )


def _random_vectors(words: int, settings: Settings) -> Floats:
    """As in the original word2vec, each value starts within 0.5 / size of zero. The padding is zero and stays so."""
    vectors = aligned_rows(words, settings.size)
    settings.generator().random(dtype=np.float32, out=vectors)
    vectors -= 0.5
    vectors /= settings.size
    vectors[:, settings.size :] = 0
    return vectors


def _keep_chances(counts: Ints, sample: float) -> Ints:
    """The original word2vec's subsampling, which thins out the words that make up well over `sample` of the text."""
    if not sample:
        return np.zeros(0, np.int32)
    rarity = sample * counts.sum() / counts
    chances: Ints = (np.minimum(np.sqrt(rarity) + rarity, 1) * COIN).astype(np.int32)
    return chances
