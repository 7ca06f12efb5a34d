"""Skip-gram: each word of a window predicts its centre.

A step scores every context against every output, so each row is fetched once however many pairs it is in. The pair of
an output and a context is number `output * contexts + context`, and has a label of 0 if it does not occur.
"""

from typing import NamedTuple

import numpy as np

from alphaembed.word2vec.objectives import Network, path_output, prefetch_ahead, rate_at, window_reach
from alphaembed.word2vec.update import NEGATIVE, POSITIVE, Step, add_lanes, new_step, scores_to_errors
from graphs.kernels import Floats, Ints, inline, kernel
from graphs.kernels.lanes import WIDTH, aligned_rows, dot_rows, load, prefetch_row, spread, store

# One spare cache line keeps two threads' small arrays from sharing one.
_PADDING = 8


class Scratch(NamedTuple):
    step: Step
    # `in_window[centre, context]` is 1 or 0, and the last row sums the others; shape (centres + 1, contexts).
    in_window: Floats
    # This is how far each centre's window reaches to either side.
    reaches: Ints
    # The change to each context's vector has shape (contexts, width).
    changes: Floats


def new_scratch(network: Network) -> Scratch:
    centres, width = network.sharing, network.inputs.shape[1]
    contexts, outputs = 2 * network.window + centres + 1, centres * network.most_outputs()
    return Scratch(
        step=new_step(contexts, outputs, pairs=contexts * outputs),
        in_window=aligned_rows(centres + 1, contexts),
        reaches=np.empty(centres + _PADDING, np.int64),
        changes=aligned_rows(contexts, width),
    )


@kernel
def learn(
    network: Network,
    words: Ints,
    ends: Ints,
    negatives: Ints,
    seed: int,
    own_tree_top: int,
    rates: tuple[float, float],
    scratch: Scratch,
) -> tuple[float, float]:
    """Train on what `sample_batch` gave. Returns the summed loss and the number of predictions it is summed over."""
    step, in_window, reaches, changes = scratch
    # This is the last row of `in_window`. The negatives use it, as they count once for each centre.
    all_centres = network.sharing
    loss = predictions = 0.0
    negatives_used = end = 0
    for sentence in range(len(ends)):
        begin, end = end, ends[sentence]
        for first in range(begin, end, network.sharing):
            centres = min(network.sharing, end - first)
            negatives_used += network.negative
            # These are the negatives of the next step.
            for number in range(negatives_used, negatives_used + network.negative):
                prefetch_row(network.outputs, negatives[number], to_write=True)

            low, high = end, begin
            for centre in range(centres):
                prefetch_ahead(network, words, first + centre, ends[-1] - 1)
                reaches[centre] = window_reach(network.window, seed, first + centre)
                low, high = min(low, first + centre - reaches[centre]), max(high, first + centre + reaches[centre] + 1)

            # Window sizes are random and cannot be predicted, so this loop adds booleans where it might branch.
            contexts = 0
            for position in range(max(begin, low), min(end, high)):
                windows, context = 0, np.uint64(contexts)
                for centre in range(centres):
                    distance = abs(position - first - centre)
                    within = (distance > 0) & (distance <= reaches[centre])
                    in_window[centre, context] = within
                    windows += within
                in_window[np.uint64(all_centres), context] = windows
                step.context_rows[context] = words[np.uint64(position)]
                contexts += windows > 0
                predictions += windows
            if not contexts:
                continue

            outputs = 0
            for centre in range(centres):
                target = words[first + centre]
                if network.negative:
                    outputs = _add_output(step, outputs, target, POSITIVE, contexts, in_window, centre)
                for item in range(network.path_starts[target], network.path_starts[target + 1]):
                    row, label = path_output(network.paths[item], network.tree_top, own_tree_top)
                    outputs = _add_output(step, outputs, row, label, contexts, in_window, centre)
            for number in range(negatives_used - network.negative, negatives_used):
                if negatives[number] != words[first]:
                    outputs = _add_output(step, outputs, negatives[number], NEGATIVE, contexts, in_window, all_centres)

            rate = rate_at(rates, first, ends[-1])
            loss += _take_step(network.inputs, contexts, network.outputs, outputs, step, changes, rate)
    return loss, predictions


@inline
def _add_output(step: Step, output: int, row: int, label: float, contexts: int, in_window: Floats, centre: int) -> int:
    """Pair an output row with the contexts in this centre's window, and return the new number of outputs."""
    step.output_rows[output] = row
    for context in range(contexts):
        step.labels[np.uint64(output * contexts + context)] = np.float32(label) * in_window[np.uint64(centre), context]
    return output + 1


@inline
def _take_step(
    inputs: Floats, contexts: int, outputs: Floats, output_count: int, step: Step, changes: Floats, rate: float
) -> float:
    """Score every pair, move the rows of both sides, and return the loss."""
    context_rows, output_rows, labels, errors = step
    width = inputs.shape[1]
    for output in range(output_count):
        row = output_rows[output]
        for context in range(contexts):
            score = dot_rows(inputs, context_rows[context], outputs, row, width)
            errors[np.uint64(output * contexts + context)] = score
    loss = scores_to_errors(errors, labels, contexts * output_count, rate)

    # The inputs' changes are held back until the outputs have moved, so that every gradient is taken at the same point.
    for column in range(0, width, WIDTH):
        for context in range(contexts):
            change = spread(0.0)
            for output in range(output_count):
                error = spread(errors[np.uint64(output * contexts + context)])
                change = change + error * load(outputs, output_rows[output] * width + column)
            store(changes, context * width + column, change)
        for output in range(output_count):
            position = output_rows[output] * width + column
            moved = load(outputs, position)
            for context in range(contexts):
                error = spread(errors[np.uint64(output * contexts + context)])
                moved = moved + error * load(inputs, context_rows[context] * width + column)
            store(outputs, position, moved)
        for context in range(contexts):
            add_lanes(inputs, context_rows[context] * width + column, load(changes, context * width + column))
    return loss
