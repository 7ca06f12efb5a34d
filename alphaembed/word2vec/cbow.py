"""CBOW: the mean of a window predicts its centre."""

import numpy as np

from alphaembed.word2vec.objectives import Network, path_step, prefetch_ahead, window_reach
from alphaembed.word2vec.update import Block, add_lanes, new_block, scores_to_errors
from graphs.kernels import Floats, Ints, inline, kernel
from graphs.kernels.lanes import WIDTH, aligned_rows, dot_rows, load, prefetch_row, spread, store

# One centre has too few outputs to fill the lanes, and would wait on memory for negatives of its own.
# Eight at once diverge on repetitive text.
SHARING = 4


def new_scratch(network: Network) -> tuple[Block, Floats, Ints]:
    centres, width = network.sharing, network.inputs.shape[1]
    pairs = centres * network.most_outputs()
    block = new_block(centres * 2 * network.window + 1, pairs, pairs, width)
    return block, aligned_rows(centres, width), np.zeros((centres + 1, 2), np.uint64)


@kernel
def learn(
    network: Network,
    words: Ints,
    ends: Ints,
    noise: Ints,
    stream: int,
    own_crown: int,
    rates: tuple[float, float],
    block: Block,
    means: Floats,
    starts: Ints,
) -> tuple[float, float]:
    """Train on what `draw` kept. Returns the summed loss and the number of predictions it is summed over.

    `starts[c]` says where the block's centre `c` has its contexts in `hidden_rows`, and its outputs in `output_rows`.
    """
    hidden_rows, output_rows, labels = block.hidden_rows, block.output_rows, block.labels
    loss = predictions = 0.0
    drawn = end = 0
    for sentence in range(len(ends)):
        begin, end = end, ends[sentence]
        for first in range(begin, end, network.sharing):
            centres = min(network.sharing, end - first)
            drawn += network.negative
            for number in range(drawn, drawn + network.negative):
                prefetch_row(network.outputs, noise[np.uint64(number)], to_write=True)
            if end - begin < 2:
                continue

            contexts = columns = 0
            for position in range(first, first + centres):
                prefetch_ahead(network, words, position, ends[-1] - 1)
                reach = window_reach(network.window, stream, position)
                for other in range(max(begin, position - reach), min(end, position + reach + 1)):
                    hidden_rows[np.uint64(contexts)] = words[np.uint64(other)]
                    contexts += other != position
                target = words[np.uint64(position)]
                output_rows[np.uint64(columns)], labels[np.uint64(columns)] = target, 1
                columns += network.negative > 0
                for step in range(network.path_starts[target], network.path_starts[target + 1]):
                    row, label = path_step(network.paths[np.uint64(step)], network.crown, own_crown)
                    output_rows[np.uint64(columns)], labels[np.uint64(columns)] = row, label
                    columns += 1
                for number in range(drawn - network.negative, drawn):
                    output_rows[np.uint64(columns)], labels[np.uint64(columns)] = noise[np.uint64(number)], -1
                    columns += noise[np.uint64(number)] != target
                after = np.uint64(position - first + 1)
                starts[after, 0], starts[after, 1] = contexts, columns

            rate = rates[0] + (rates[1] - rates[0]) * first / ends[-1]
            loss += _step(network.inputs, network.outputs, block, means, starts, centres, rate)
            predictions += centres
    return loss, predictions


@inline
def _step(
    inputs: Floats, outputs: Floats, block: Block, means: Floats, starts: Ints, centres: int, rate: float
) -> float:
    hidden_rows, output_rows, labels, errors, _ = block
    width = inputs.shape[1]
    for centre in range(centres):
        first, last = starts[centre, 0], starts[centre + 1, 0]
        for lane in range(0, width, WIDTH):
            summed = spread(0.0)
            for i in range(first, last):
                summed = summed + load(inputs, hidden_rows[i] * width + lane)
            store(means, centre * width + lane, summed * spread(1 / (last - first)))
        for j in range(starts[centre, 1], starts[centre + 1, 1]):
            errors[j] = dot_rows(means, centre, outputs, output_rows[j], width)
    loss = scores_to_errors(errors, labels, starts[centres, 1], rate)

    for lane in range(0, width, WIDTH):
        for centre in range(centres):
            step = spread(0.0)
            for j in range(starts[centre, 1], starts[centre + 1, 1]):
                step = step + spread(errors[j]) * load(outputs, output_rows[j] * width + lane)
            for i in range(starts[centre, 0], starts[centre + 1, 0]):
                add_lanes(inputs, hidden_rows[i] * width + lane, step)
        for centre in range(centres):
            mean = load(means, centre * width + lane)
            for j in range(starts[centre, 1], starts[centre + 1, 1]):
                add_lanes(outputs, output_rows[j] * width + lane, spread(errors[j]) * mean)
    return loss
