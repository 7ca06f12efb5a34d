"""The parts of a gradient step. Every objective is a sum of logistic losses between hidden rows and output rows.

A step covers a few neighbouring centre words, so that one pass of SIMD lanes turns all their scores into errors.
"""

from typing import Any, NamedTuple

import numpy as np

from graphs.kernels import Floats, Ints, inline
from graphs.kernels.lanes import WIDTH, aligned_rows, load, spread, store, total, where_negative


class Block(NamedTuple):
    """One thread's scratch space for a step."""

    hidden_rows: Ints
    output_rows: Ints
    # For each pair of a hidden and an output row: how often it was seen, negative where its label is 0.
    labels: Floats
    # Each pair's score, and then its error.
    errors: Floats
    gradients: Floats


def new_block(hiddens: int, outputs: int, pairs: int, size: int) -> Block:
    labels, errors = aligned_rows(2, pairs + WIDTH)
    return Block(np.zeros(hiddens, np.int64), np.zeros(outputs, np.int64), labels, errors, aligned_rows(hiddens, size))


@inline
def _logistic(margins: Any) -> tuple[Any, Any]:
    """sigmoid(-margin) and the loss -log(sigmoid(margin)), to about 1e-4, without a branch or a table."""
    zero, one = spread(0.0), spread(1.0)
    size = where_negative(margins, zero - margins, margins)
    small = where_negative(size - spread(16.0), size, spread(16.0)) * spread(-1 / 16)
    decay = spread(1 / 6) + small * (spread(1 / 24) + small * spread(1 / 120))
    decay = one + small * (one + small * (spread(0.5) + small * decay))
    for _ in range(4):
        decay = decay * decay
    ratio = decay / (spread(2.0) + decay)
    square = ratio * ratio
    log1p = ratio * (spread(2.0) + square * (spread(2 / 3) + square * (spread(2 / 5) + square * spread(2 / 7))))
    return where_negative(margins, one, decay) / (one + decay), log1p + where_negative(margins, size, zero)


@inline
def scores_to_errors(errors: Floats, labels: Floats, pairs: int, rate: float) -> float:
    """Replace each pair's score by the size of its step, and return the summed loss."""
    zero = loss = spread(0.0)
    store(labels, pairs, zero)
    for lane in range(0, pairs, WIDTH):
        counts, scores = load(labels, lane), load(errors, lane)
        slopes, losses = _logistic(where_negative(counts, zero - scores, scores))
        store(errors, lane, slopes * counts * spread(rate))
        loss = loss + losses * where_negative(counts, zero - counts, counts)
    return np.float64(total(loss))


@inline
def add_lanes(matrix: Floats, position: int, step: Any) -> None:
    store(matrix, position, load(matrix, position) + step)
