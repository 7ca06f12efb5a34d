"""Skip-gram: each word of a window predicts its centre.

A step scores every context against every output, so each row is fetched once however many pairs it is in.
"""

import numpy as np

from alphaembed.word2vec.objectives import Network, path_step, prefetch_ahead, window_reach
from alphaembed.word2vec.update import Block, add_lanes, new_block, scores_to_errors
from graphs.kernels import Floats, Ints, inline, kernel
from graphs.kernels.lanes import WIDTH, aligned_rows, dot_rows, load, prefetch_row, spread, store


def new_scratch(network: Network) -> tuple[Block, Floats, Ints]:
    contexts, outputs = 2 * network.window + network.sharing + 1, network.sharing * network.most_outputs()
    block = new_block(contexts, outputs, contexts * outputs, network.inputs.shape[1])
    return block, aligned_rows(network.sharing + 1, contexts), np.empty(network.sharing + 8, np.int64)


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
    pairs: Floats,
    reach: Ints,
) -> tuple[float, float]:
    """Train on what `draw` kept. Returns the summed loss and the number of predictions it is summed over.

    `pairs[c, i]` is 1 where context `i` predicts the block's centre `c`; its last row sums the others.
    """
    inputs, outputs, sharing = network.inputs, network.outputs, network.sharing
    loss = predictions = 0.0
    drawn = end = 0
    for sentence in range(len(ends)):
        begin, end = end, ends[sentence]
        for first in range(begin, end, sharing):
            centres = min(sharing, end - first)
            drawn += network.negative
            for number in range(drawn, drawn + network.negative):
                prefetch_row(outputs, noise[number], to_write=True)

            low, high = end, begin
            for centre in range(centres):
                prefetch_ahead(network, words, first + centre, ends[-1] - 1)
                reach[centre] = window_reach(network.window, stream, first + centre)
                low, high = min(low, first + centre - reach[centre]), max(high, first + centre + reach[centre] + 1)
            contexts = 0
            for position in range(max(begin, low), min(end, high)):
                uses, column = 0, np.uint64(contexts)
                for centre in range(centres):
                    distance = abs(position - first - centre)
                    within = (distance > 0) & (distance <= reach[centre])
                    pairs[centre, column] = within
                    uses += within
                pairs[np.uint64(sharing), column] = uses
                block.hidden_rows[column] = words[np.uint64(position)]
                contexts += uses > 0
                predictions += uses
            if not contexts:
                continue

            columns = 0
            for centre in range(centres):
                target = words[first + centre]
                if network.negative:
                    columns = _add_output(block, columns, target, 1, contexts, pairs, centre)
                for step in range(network.path_starts[target], network.path_starts[target + 1]):
                    row, label = path_step(network.paths[step], network.crown, own_crown)
                    columns = _add_output(block, columns, row, label, contexts, pairs, centre)
            for number in range(drawn - network.negative, drawn):
                if noise[number] != words[first]:
                    columns = _add_output(block, columns, noise[number], -1, contexts, pairs, sharing)

            rate = rates[0] + (rates[1] - rates[0]) * first / ends[-1]
            loss += _step(inputs, contexts, outputs, columns, block, rate)
    return loss, predictions


@inline
def _add_output(block: Block, column: int, row: int, label: float, hiddens: int, pairs: Floats, centre: int) -> int:
    block.output_rows[column] = row
    for i in range(hiddens):
        block.labels[np.uint64(column * hiddens + i)] = np.float32(label) * pairs[np.uint64(centre), i]
    return column + 1


@inline
def _step(inputs: Floats, contexts: int, outputs: Floats, columns: int, block: Block, rate: float) -> float:
    hidden_rows, output_rows, labels, errors, gradients = block
    width = inputs.shape[1]
    for j in range(columns):
        row = output_rows[j]
        for i in range(contexts):
            errors[np.uint64(j * contexts + i)] = dot_rows(inputs, hidden_rows[i], outputs, row, width)
    loss = scores_to_errors(errors, labels, contexts * columns, rate)

    for lane in range(0, width, WIDTH):
        for i in range(contexts):
            step = spread(0.0)
            for j in range(columns):
                step = step + spread(errors[np.uint64(j * contexts + i)]) * load(outputs, output_rows[j] * width + lane)
            store(gradients, i * width + lane, step)
        for j in range(columns):
            target = output_rows[j] * width + lane
            step = load(outputs, target)
            for i in range(contexts):
                step = step + spread(errors[np.uint64(j * contexts + i)]) * load(inputs, hidden_rows[i] * width + lane)
            store(outputs, target, step)
        for i in range(contexts):
            add_lanes(inputs, hidden_rows[i] * width + lane, load(gradients, i * width + lane))
    return loss
