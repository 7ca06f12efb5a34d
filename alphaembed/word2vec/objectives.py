"""Turns sentences into gradient steps: subsampling, windows, and the outputs that each objective predicts."""

from typing import NamedTuple

from alphaembed.word2vec.update import Block, add_row, update
from graphs.kernels import Floats, Ints, inline, kernel, mix, prefetch
from walks.alias import COIN, pick_item, pick_slot

_LOOKAHEAD = 8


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
        prefetch(matrix, row * matrix.shape[1] + column)


@inline
def _add_output(block: Block, column: int, row: int, label: float, hiddens: int, pairs: Floats, centre: int) -> int:
    block.output_rows[column] = row
    for i in range(hiddens):
        block.labels[column * hiddens + i] = label * pairs[centre, i]
    return column + 1


@kernel
def learn(
    network: Network,
    words: Ints,
    ends: Ints,
    noise: Ints,
    stream: int,
    rates: tuple[float, float],
    block: Block,
    pairs: Floats,
    mean: Floats,
) -> tuple[float, float]:
    """Train on what `draw` kept. Returns the summed loss and the number of predictions it is summed over.

    `pairs[c, i]` is 1 where hidden row `i` predicts the block's centre `c`; its last row sums the others.
    """
    inputs, outputs, window, sharing = network.inputs, network.outputs, network.window, network.sharing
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
            drawn += network.negative
            for number in range(drawn, drawn + network.negative):
                _prefetch_row(outputs, noise[number])

            # As in the original word2vec, each centre's window shrinks at random to between 1 and `window`.
            contexts = 0
            for position in range(max(begin, first - window), min(end, first + centres + window)):
                uses = 0
                for centre in range(centres):
                    distance = abs(position - first - centre)
                    within = (distance > 0) & (distance <= 1 + pick_slot(mix(stream + 2, first + centre), window))
                    pairs[centre, contexts] = within
                    uses += within
                pairs[sharing, contexts] = uses
                block.hidden_rows[contexts] = words[position]
                contexts += uses > 0
            if not contexts:
                continue

            hiddens, word = contexts, block.hidden_rows[0]
            if network.cbow:
                for column in range(mean.shape[1]):
                    mean[0, column] = 0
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
                    columns = _add_output(block, columns, network.paths[step] ^ sign, sign | 1, hiddens, pairs, centre)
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
