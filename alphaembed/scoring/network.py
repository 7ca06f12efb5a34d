"""The ranker: a small neural network from a pair's features to the log odds of that name against none at all.

It has two hidden layers with ReLU, and each feature also adds to the output directly. scripts/fit/ranker.py fits it.
Its weights are stored by column name, so a new feature counts for nothing until the next fit.
"""

from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.model import Model, model_id
from alphaembed.scoring.features import CEILING, COLUMNS, SIZE
from graphs.kernels import Floats, Ints, inline, popcount
from graphs.kernels.lanes import WIDTH, aligned_rows, load, maximum, nonzero, spread, store, total

WEIGHTS_PATH = Path(__file__).with_name("ranker.npz")
# The first hidden layer has this many units, and the second has WIDTH.
HIDDEN = 2 * WIDTH
_BIAS_ROW, _OUTPUT_ROW = HIDDEN, HIDDEN + 1
# So many names after the best say how crowded the list is around a query.
RUNNERS_UP = 3


class Network(NamedTuple):
    # (features, HIDDEN): the first layer, whose bias is the row of `Feature.BIAS`.
    first: Floats
    # (HIDDEN + 2, WIDTH): the second layer, then its bias, then the weights of the output.
    second: Floats
    # (features,): what each feature adds to the output directly. This is the part that `tune` changes.
    direct: Floats
    # (RUNNERS_UP,): the weights of `scoring.crowding`.
    crowding: Floats


def make_network(columns: list[str], first: Floats, second: Floats, direct: Floats, crowding: Floats) -> Network:
    """Lay out weights that were fitted for these columns. Any column that they lack gets zeros."""
    layers = aligned_rows(SIZE, HIDDEN), aligned_rows(_OUTPUT_ROW + 1, WIDTH)
    network = Network(*layers, np.zeros(SIZE, np.float32), crowding.astype(np.float32))
    _, declared, fitted = np.intersect1d(COLUMNS, columns, return_indices=True)
    network.first[declared] = first[fitted]
    network.second[:] = second
    network.direct[declared] = direct[fitted]
    return network


@cache
def default_network() -> Network:
    return make_network(**np.load(WEIGHTS_PATH))


def ranker_digest() -> str:
    """Names the ranker that is in use: its file of weights, and the columns that they are laid out for."""
    return _digest_of(WEIGHTS_PATH)


@cache
def _digest_of(weights: Path) -> str:
    return model_id(weights.read_bytes() + " ".join(COLUMNS).encode())


@lru_cache(4)
def network_of(model: Model) -> Network:
    """The default network with the model's tuning, unless that was made for another ranker."""
    network, tuning = default_network(), model.tuning
    if not tuning or tuning.ranker != ranker_digest():
        return network
    changes = np.array([tuning.strength * tuning.changes.get(column, 0) for column in COLUMNS], np.float32)
    return network._replace(direct=network.direct + changes)


@inline
def log_odds(network: Network, features: Floats, active: Ints, hidden: Floats) -> float:
    """Run the network. Most features and hidden units are zero, so only the rows of the others are added up.

    `features` is padded to whole lanes. `active` (features,) and `hidden` (HIDDEN,) are scratch.
    """
    active_count = _list_nonzero(features, active)
    direct, first_half, second_half = np.float32(0), spread(0.0), spread(0.0)
    # The first layer is summed one half at a time, so that the sums fit in the processor's registers.
    for i in range(active_count):
        column = np.uint64(active[i])
        value = min(features[column], np.float32(CEILING))
        direct += value * network.direct[column]
        first_half = first_half + spread(value) * load(network.first, active[i] * HIDDEN)
    for i in range(active_count):
        value = min(features[np.uint64(active[i])], np.float32(CEILING))
        second_half = second_half + spread(value) * load(network.first, active[i] * HIDDEN + WIDTH)
    store(hidden, 0, maximum(first_half, spread(0.0)))
    store(hidden, WIDTH, maximum(second_half, spread(0.0)))

    active_count = _list_nonzero(hidden, active)
    second_layer = load(network.second, _BIAS_ROW * WIDTH)
    for i in range(active_count):
        second_layer = second_layer + spread(hidden[np.uint64(active[i])]) * load(network.second, active[i] * WIDTH)
    output = total(maximum(second_layer, spread(0.0)) * load(network.second, _OUTPUT_ROW * WIDTH))
    return float(direct + output)


@inline
def _list_nonzero(values: Floats, positions: Ints) -> int:
    """Write the positions of the values that are not zero, and return how many there are."""
    count = 0
    for first in range(0, len(values), WIDTH):
        bits = nonzero(load(values, first))
        while bits:
            trailing_zeros = popcount(~bits & (bits - 1))
            positions[np.uint64(count)] = first + trailing_zeros
            count += 1
            bits &= bits - 1
    return count
