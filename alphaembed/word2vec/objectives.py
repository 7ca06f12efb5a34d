"""What skip-gram and CBOW have in common: subsampling, windows, and the outputs that each objective predicts."""

from typing import NamedTuple

import numpy as np

from graphs.kernels import Floats, Ints, inline, kernel, mix, prefetch
from graphs.kernels.lanes import prefetch_row
from walks.alias import COIN, pick_item, pick_slot

# A word's rows are prefetched this many words before they are needed.
_LOOKAHEAD = 4
# A batch has three random streams, which are numbered from its seed.
_SUBSAMPLING_STREAM, _NEGATIVES_STREAM, _WINDOW_STREAM = range(3)
_INT32_SIGN_BIT = 31


class Network(NamedTuple):
    """The weights, and the tables and settings that training reads. Rows are padded to whole SIMD lanes."""

    # The word vectors have shape (words, width).
    inputs: Floats
    # There is a row for each word if negatives are sampled, and then a row for each inner node of the Huffman tree.
    outputs: Floats
    # This is the chance, out of COIN, that subsampling keeps each word. It is empty if all words are kept.
    keep_chances: Ints
    # Negatives are drawn from this alias table.
    noise_table: Ints
    # Each word's path through the tree is a run of output rows, each complemented (~row) where its label is 0.
    path_starts: Ints
    paths: Ints
    # The output rows from this one on are the top of the tree, of which each thread has its own copy.
    tree_top: int
    window: int
    negative: int
    # This many neighbouring centre words share one set of negatives, and one gradient step.
    sharing: int

    def most_outputs(self) -> int:
        """How many output rows one prediction can have: the negatives, the word itself and the longest path."""
        return self.negative + 1 + int(np.diff(self.path_starts).max())


@kernel
def sample_batch(
    network: Network, tokens: Ints, starts: Ints, seed: int, words: Ints, ends: Ints, negatives: Ints
) -> None:
    """Subsample the sentences and draw all their negatives, so that training can prefetch what comes next.

    The tokens that are kept go to `words`, and `ends` says where each sentence ends there. `negatives` gets
    `network.negative` words for each step.
    """
    keeps_all = len(network.keep_chances) == 0
    kept = steps = 0
    for sentence in range(len(ends)):
        begin = kept
        for position in range(starts[sentence], starts[sentence + 1]):
            word = words[kept] = tokens[position]
            if word >= 0:
                # Adding the outcome avoids a branch on a coin toss, which cannot be predicted.
                kept += keeps_all or mix(seed + _SUBSAMPLING_STREAM, position) & COIN <= network.keep_chances[word]
        ends[sentence] = kept
        steps += (kept - begin + network.sharing - 1) // network.sharing
    for number in range(steps * network.negative):
        bits = mix(seed + _NEGATIVES_STREAM, number)
        negatives[number] = pick_item(network.noise_table, pick_slot(bits, len(network.noise_table)), bits)


@inline
def window_reach(window: int, seed: int, position: int) -> int:
    """As in the original word2vec, each centre's window shrinks at random to between 1 and `window`."""
    return 1 + pick_slot(mix(seed + _WINDOW_STREAM, position), window)


@inline
def rate_at(rates: tuple[float, float], position: int, length: int) -> float:
    """The learning rate, which falls linearly over a batch of `length` words."""
    first_rate, last_rate = rates
    return first_rate + (last_rate - first_rate) * position / length


@inline
def _row_and_label(path_item: int) -> tuple[int, int]:
    """Undo the complement of an item of `Network.paths` without a branch. The label is 1, or -1 in place of 0."""
    sign = path_item >> _INT32_SIGN_BIT
    return path_item ^ sign, sign | 1


@inline
def path_output(path_item: int, tree_top: int, own_tree_top: int) -> tuple[int, int]:
    """The output row and label of an item of `Network.paths`, for a thread whose copy begins at `own_tree_top`."""
    row, label = _row_and_label(path_item)
    # A branch would be mispredicted once in every path.
    return row + (row >= tree_top) * (own_tree_top - tree_top), label


@inline
def prefetch_ahead(network: Network, words: Ints, position: int, last: int) -> None:
    """Start loading the rows that the words after `position` will need."""
    word = int(np.uint64(words[np.uint64(min(position + _LOOKAHEAD, last))]))
    prefetch_row(network.inputs, word, to_write=True)
    if network.negative:
        prefetch_row(network.outputs, word, to_write=True)
    if len(network.paths):
        # A path's rows are three dependent loads away (its start, its items, the rows), so each is asked for in turn.
        prefetch(network.path_starts, words[np.uint64(min(position + 3 * _LOOKAHEAD, last))])
        prefetch(network.paths, network.path_starts[words[np.uint64(min(position + 2 * _LOOKAHEAD, last))]])
        for item in range(network.path_starts[word], network.path_starts[word + np.uint64(1)]):
            row, _ = _row_and_label(network.paths[np.uint64(item)])
            # The top of the tree is used so often that it is always cached.
            if row >= network.tree_top:
                break
            prefetch_row(network.outputs, row, to_write=True)
