"""Turns sentences into gradient steps: subsampling, windows, and the outputs that each objective predicts."""

from typing import NamedTuple

import numpy as np

from alphaembed.word2vec.update import Block, add_row, update
from graphs.kernels import Floats, Ints, inline, kernel, mix, prefetch, prefetch_to_write
from graphs.kernels.lanes import WIDTH, spread, store
from walks.alias import COIN, pick_item, pick_slot

_LOOKAHEAD = 3


class Network(NamedTuple):
    inputs: Floats
    # A row per word for negative sampling, then a row per inner node of the Huffman tree.
    outputs: Floats
    # The chance, out of COIN, that subsampling keeps a word; empty if it keeps all.
    keep: Ints
    noise: Ints
    # Each word's way through the tree: output rows, complemented (~row) where the label is 0.
    path_starts: Ints
    paths: Ints
    # Rows from here on are the top of the tree, which every word passes. Each thread has a copy of them.
    crown: int
    window: int
    negative: int
    cbow: bool
    # How many neighbouring centre words share one draw of negatives.
    sharing: int


@kernel
def draw(network: Network, tokens: Ints, starts: Ints, stream: int, kept: Ints, ends: Ints, noise: Ints) -> None:
    """Subsample the sentences and draw all their negatives, so that training can prefetch what comes next."""
    count = blocks = 0
    for sentence in range(len(ends)):
        begin = count
        for position in range(starts[sentence], starts[sentence + 1]):
            word = kept[count] = tokens[position]
            if word >= 0:
                count += len(network.keep) == 0 or mix(stream, position) & COIN <= network.keep[word]
        ends[sentence] = count
        blocks += (count - begin + network.sharing - 1) // network.sharing
    for number in range(blocks * network.negative):
        bits = mix(stream + 1, number)
        noise[number] = pick_item(network.noise, pick_slot(bits, len(network.noise)), bits)


@inline
def _prefetch_row(matrix: Floats, row: int) -> None:
    for column in range(0, matrix.shape[1], 16):
        prefetch_to_write(matrix, row * matrix.shape[1] + column)


@inline
def _add_output(block: Block, column: int, row: int, label: float, hiddens: int, pairs: Floats, centre: int) -> int:
    block.output_rows[column] = row
    for i in range(hiddens):
        block.labels[np.uint64(column * hiddens + i)] = np.float32(label) * pairs[np.uint64(centre), i]
    return column + 1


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
    scratch: tuple[Floats, Floats, Ints],
) -> tuple[float, float]:
    """Train on what `draw` kept. Returns the summed loss and the number of predictions it is summed over.

    `pairs[c, i]` is 1 where hidden row `i` predicts the block's centre `c`; its last row sums the others.
    """
    inputs, outputs, window, sharing = network.inputs, network.outputs, network.window, network.sharing
    pairs, mean, reach = scratch
    loss = predictions = 0.0
    drawn = end = 0
    for sentence in range(len(ends)):
        begin, end = end, ends[sentence]
        for first in range(begin, end, sharing):
            centres = min(sharing, end - first)
            for position in range(first + _LOOKAHEAD, min(first + _LOOKAHEAD + centres, ends[-1])):
                _prefetch_row(inputs, words[position])
                if network.negative:
                    _prefetch_row(outputs, words[position])
                if len(network.paths):
                    prefetch(network.path_starts, words[min(position + 2 * _LOOKAHEAD, ends[-1] - 1)])
                    prefetch(network.paths, network.path_starts[words[min(position + _LOOKAHEAD, ends[-1] - 1)]])
                for step in range(network.path_starts[words[position]], network.path_starts[words[position] + 1]):
                    row = network.paths[step] ^ network.paths[step] >> 31
                    if row >= network.crown:
                        break
                    _prefetch_row(outputs, row)
            drawn += network.negative
            for number in range(drawn, drawn + network.negative):
                _prefetch_row(outputs, noise[number])

            # As in the original word2vec, each centre's window shrinks at random to between 1 and `window`.
            low, high = end, begin
            for centre in range(centres):
                reach[centre] = 1 + pick_slot(mix(stream + 2, first + centre), window)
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
            if not contexts:
                continue

            hiddens, word = contexts, block.hidden_rows[0]
            if network.cbow:
                for lane in range(0, mean.shape[1], WIDTH):
                    store(mean, lane, spread(0.0))
                for i in range(contexts):
                    add_row(mean, 0, inputs, block.hidden_rows[i], 1 / contexts)
                hiddens, block.hidden_rows[0] = 1, 0

            columns = 0
            for centre in range(centres):
                target = words[first + centre]
                if network.negative:
                    columns = _add_output(block, columns, target, 1, hiddens, pairs, centre)
                for step in range(network.path_starts[target], network.path_starts[target + 1]):
                    sign = network.paths[step] >> 31
                    row = network.paths[step] ^ sign
                    row += (row >= network.crown) * (own_crown - network.crown)
                    columns = _add_output(block, columns, row, sign | 1, hiddens, pairs, centre)
            for number in range(drawn - network.negative, drawn):
                if noise[number] != words[first]:
                    columns = _add_output(block, columns, noise[number], -1, hiddens, pairs, sharing)

            rate = rates[0] + (rates[1] - rates[0]) * first / ends[-1]
            loss += update(mean if network.cbow else inputs, hiddens, outputs, columns, block, rate)
            for i in range(hiddens):
                predictions += pairs[sharing, i]
            block.hidden_rows[0] = word
            for i in range(contexts):
                add_row(inputs, block.hidden_rows[i], block.gradients, 0 if network.cbow else i, 1.0)
    return loss, predictions
