"""CBOW: the mean of a window predicts its centre."""

from typing import NamedTuple

import numpy as np

from alphaembed.word2vec.objectives import Network, path_output, prefetch_ahead, rate_at, window_reach
from alphaembed.word2vec.update import NEGATIVE, POSITIVE, Step, add_lanes, new_step, scores_to_errors
from graphs.kernels import Floats, Ints, inline, kernel
from graphs.kernels.lanes import WIDTH, aligned_rows, dot_rows, load, prefetch_row, spread, store

# This many centres take a step together. One alone has too few outputs to fill the lanes, and would wait on memory for
# negatives of its own. Eight at once diverge on repetitive text.
SHARING = 4
# These are the columns of `Scratch.starts`.
_CONTEXTS, _OUTPUTS = 0, 1


class Scratch(NamedTuple):
    step: Step
    # The mean of each centre's contexts has shape (centres, width).
    means: Floats
    # This says where each centre's rows begin in `step.context_rows` and `step.output_rows`; shape (centres + 1, 2).
    starts: Ints


def new_scratch(network: Network) -> Scratch:
    centres, width = network.sharing, network.inputs.shape[1]
    outputs = centres * network.most_outputs()
    # The spare context is for the last centre itself, which is written and then not counted.
    step = new_step(contexts=centres * 2 * network.window + 1, outputs=outputs, pairs=outputs)
    return Scratch(step, aligned_rows(centres, width), np.zeros((centres + 1, 2), np.uint64))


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
    """Train on what `sample_batch` gave. Returns the summed loss and the number of predictions it is summed over.

    To spare a branch, each row is written to its list whether or not it belongs there, and is counted only if it does.
    """
    step, means, starts = scratch
    context_rows, output_rows, labels = step.context_rows, step.output_rows, step.labels
    loss = predictions = 0.0
    negatives_used = end = 0
    for sentence in range(len(ends)):
        begin, end = end, ends[sentence]
        for first in range(begin, end, network.sharing):
            centres = min(network.sharing, end - first)
            negatives_used += network.negative
            # These are the negatives of the next step.
            for number in range(negatives_used, negatives_used + network.negative):
                prefetch_row(network.outputs, negatives[np.uint64(number)], to_write=True)
            # A sentence of one word has no context.
            if end - begin < 2:
                continue

            contexts = outputs = 0
            for position in range(first, first + centres):
                prefetch_ahead(network, words, position, ends[-1] - 1)
                reach = window_reach(network.window, seed, position)
                for other in range(max(begin, position - reach), min(end, position + reach + 1)):
                    context_rows[np.uint64(contexts)] = words[np.uint64(other)]
                    contexts += other != position
                target = words[np.uint64(position)]
                output_rows[np.uint64(outputs)], labels[np.uint64(outputs)] = target, POSITIVE
                outputs += network.negative > 0
                for item in range(network.path_starts[target], network.path_starts[target + 1]):
                    row, label = path_output(network.paths[np.uint64(item)], network.tree_top, own_tree_top)
                    output_rows[np.uint64(outputs)], labels[np.uint64(outputs)] = row, label
                    outputs += 1
                for number in range(negatives_used - network.negative, negatives_used):
                    output_rows[np.uint64(outputs)], labels[np.uint64(outputs)] = negatives[np.uint64(number)], NEGATIVE
                    outputs += negatives[np.uint64(number)] != target
                next_centre = np.uint64(position - first + 1)
                starts[next_centre, _CONTEXTS], starts[next_centre, _OUTPUTS] = contexts, outputs

            rate = rate_at(rates, first, ends[-1])
            loss += _take_step(network.inputs, network.outputs, step, means, starts, centres, rate)
            predictions += centres
    return loss, predictions


@inline
def _take_step(
    inputs: Floats, outputs: Floats, step: Step, means: Floats, starts: Ints, centres: int, rate: float
) -> float:
    """Score each centre's mean against its outputs, move the rows of both sides, and return the loss."""
    context_rows, output_rows, labels, errors = step
    width = inputs.shape[1]
    for centre in range(centres):
        first, end = starts[centre, _CONTEXTS], starts[centre + 1, _CONTEXTS]
        for column in range(0, width, WIDTH):
            summed = spread(0.0)
            for context in range(first, end):
                summed = summed + load(inputs, context_rows[context] * width + column)
            store(means, centre * width + column, summed * spread(1 / (end - first)))
        for output in range(starts[centre, _OUTPUTS], starts[centre + 1, _OUTPUTS]):
            errors[output] = dot_rows(means, centre, outputs, output_rows[output], width)
    loss = scores_to_errors(errors, labels, starts[centres, _OUTPUTS], rate)

    # All inputs move before any output does, so that every gradient is taken at the same point.
    for column in range(0, width, WIDTH):
        for centre in range(centres):
            change = spread(0.0)
            for output in range(starts[centre, _OUTPUTS], starts[centre + 1, _OUTPUTS]):
                change = change + spread(errors[output]) * load(outputs, output_rows[output] * width + column)
            for context in range(starts[centre, _CONTEXTS], starts[centre + 1, _CONTEXTS]):
                add_lanes(inputs, context_rows[context] * width + column, change)
        for centre in range(centres):
            mean = load(means, centre * width + column)
            for output in range(starts[centre, _OUTPUTS], starts[centre + 1, _OUTPUTS]):
                add_lanes(outputs, output_rows[output] * width + column, spread(errors[output]) * mean)
    return loss
