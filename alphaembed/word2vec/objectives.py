"""What skip-gram and CBOW have in common: subsampling, windows, and the outputs that each objective predicts."""

from typing import NamedTuple

import numpy as np

from graphs.kernels import Floats, Ints, inline, kernel, mix, prefetch
from graphs.kernels.lanes import prefetch_row
from walks.alias import COIN, pick_item, pick_slot

_LOOKAHEAD = 4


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
    # How many neighbouring centre words share one draw of negatives.
    sharing: int

    def most_outputs(self) -> int:
        """How many output rows one prediction can have."""
        return self.negative + 1 + int(np.diff(self.path_starts).max())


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
def window_reach(window: int, stream: int, position: int) -> int:
    """As in the original word2vec, each centre's window shrinks at random to between 1 and `window`."""
    return 1 + pick_slot(mix(stream + 2, position), window)


@inline
def path_step(step: int, crown: int, own_crown: int) -> tuple[int, int]:
    """An entry of `paths` as this thread's output row, and a label of 1 or -1."""
    sign = step >> 31
    row = step ^ sign
    return row + (row >= crown) * (own_crown - crown), sign | 1


@inline
def prefetch_ahead(network: Network, words: Ints, position: int, last: int) -> None:
    """Ask for what the words after `position` will need. A path is found in three hops, each a few words apart."""
    word = int(np.uint64(words[np.uint64(min(position + _LOOKAHEAD, last))]))
    prefetch_row(network.inputs, word, to_write=True)
    if network.negative:
        prefetch_row(network.outputs, word, to_write=True)
    if len(network.paths):
        prefetch(network.path_starts, words[np.uint64(min(position + 3 * _LOOKAHEAD, last))])
        prefetch(network.paths, network.path_starts[words[np.uint64(min(position + 2 * _LOOKAHEAD, last))]])
        for step in range(network.path_starts[word], network.path_starts[word + np.uint64(1)]):
            row = path_step(network.paths[np.uint64(step)], 0, 0)[0]
            if row >= network.crown:
                break
            prefetch_row(network.outputs, row, to_write=True)
