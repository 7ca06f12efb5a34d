"""The ranker: a small neural network from a pair's features to the log odds of that name against none at all.

scripts/fit/ranker.py fits it. Its weights are stored by feature name, so a new feature counts for nothing until then.
"""

from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.scoring.features import CEILING, COLUMNS, SIZE
from graphs.kernels import Floats, Ints, inline, popcount
from graphs.kernels.lanes import WIDTH, aligned_rows, load, maximum, nonzero, spread, store, total

WEIGHTS_PATH = Path(__file__).with_name("ranker.npz")
HIDDEN = 2 * WIDTH


class Network(NamedTuple):
    # (features, HIDDEN)
    first: Floats
    # (HIDDEN + 2, WIDTH): the second layer, its bias, and the output's weights.
    second: Floats
    # What each feature adds to the output directly. This is the part that `tune` changes.
    direct: Floats


def make_network(columns: list[str], first: Floats, second: Floats, direct: Floats) -> Network:
    network = Network(aligned_rows(SIZE, HIDDEN), aligned_rows(HIDDEN + 2, WIDTH), np.zeros(SIZE, np.float32))
    _, ours, theirs = np.intersect1d(COLUMNS, columns, return_indices=True)
    network.first[ours], network.second[:], network.direct[ours] = first[theirs], second, direct[theirs]
    return network


@cache
def default_network() -> Network:
    return make_network(**np.load(WEIGHTS_PATH))


@lru_cache(4)
def network_of(model: Model) -> Network:
    """A model's tuning maps feature names to changes in their direct weights."""
    network = default_network()
    changes = np.array([model.tuning.get(column, 0) for column in COLUMNS], np.float32)
    return network._replace(direct=network.direct + changes)


@inline
def _list_nonzero(values: Floats, active: Ints) -> int:
    count = 0
    for first in range(0, len(values), WIDTH):
        bits = nonzero(load(values, first))
        while bits:
            active[np.uint64(count)] = first + popcount(~bits & bits - 1)
            count, bits = count + 1, bits & bits - 1
    return count


@inline
def log_odds(network: Network, features: Floats, active: Ints, hidden: Floats) -> float:
    """Most features and hidden units are zero, so only the rows of the others are added.

    `features` is padded to whole lanes, and the last two are scratch.
    """
    count = _list_nonzero(features, active)
    result, low, high = np.float32(0), spread(0.0), spread(0.0)
    for i in range(count):
        at = np.uint64(active[i])
        value = min(features[at], np.float32(CEILING))
        result += value * network.direct[at]
        low = low + spread(value) * load(network.first, active[i] * HIDDEN)
    for i in range(count):
        value = min(features[np.uint64(active[i])], np.float32(CEILING))
        high = high + spread(value) * load(network.first, active[i] * HIDDEN + WIDTH)
    store(hidden, 0, maximum(low, spread(0.0)))
    store(hidden, WIDTH, maximum(high, spread(0.0)))
    count = _list_nonzero(hidden, active)
    sums = load(network.second, HIDDEN * WIDTH)
    for i in range(count):
        sums = sums + spread(hidden[np.uint64(active[i])]) * load(network.second, active[i] * WIDTH)
    return float(result + total(maximum(sums, spread(0.0)) * load(network.second, (HIDDEN + 1) * WIDTH)))
