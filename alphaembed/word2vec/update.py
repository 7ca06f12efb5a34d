"""The one gradient step behind skip-gram and CBOW, with negative sampling or hierarchical softmax.

Every objective is a sum of logistic losses between a few hidden rows and a few output rows. A step scores
all those pairs at once, so each row is fetched once however many pairs it is in.
"""

from typing import Any, NamedTuple

import numpy as np

from graphs.kernels import Floats, Ints, inline
from graphs.kernels.lanes import WIDTH, aligned_rows, load, spread, store, total, where_negative


class Block(NamedTuple):
    """One thread's scratch space for a step."""

    hidden_rows: Ints
    output_rows: Ints
    # (outputs, hiddens) flattened: how often a pair was seen; negative where its label is 0.
    labels: Floats
    errors: Floats
    gradients: Floats


def new_block(hiddens: int, outputs: int, size: int) -> Block:
    labels, errors = aligned_rows(2, hiddens * outputs + WIDTH)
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
def update(hidden: Floats, hiddens: int, output: Floats, outputs: int, block: Block, rate: float) -> float:
    """Step the block's output rows, leave the hidden rows' steps in `block.gradients`, and return the loss."""
    width = hidden.shape[1]
    for j in range(outputs):
        target = block.output_rows[j] * width
        for i in range(hiddens):
            source = block.hidden_rows[i] * width
            products = load(hidden, source) * load(output, target)
            for lane in range(WIDTH, width, WIDTH):
                products = products + load(hidden, source + lane) * load(output, target + lane)
            block.errors[np.uint64(j * hiddens + i)] = total(products)

    zero = loss = spread(0.0)
    store(block.labels, hiddens * outputs, zero)
    for lane in range(0, hiddens * outputs, WIDTH):
        labels, scores = load(block.labels, lane), load(block.errors, lane)
        errors, losses = _logistic(where_negative(labels, zero - scores, scores))
        store(block.errors, lane, errors * labels * spread(rate))
        loss = loss + losses * where_negative(labels, zero - labels, labels)

    for lane in range(0, width, WIDTH):
        for i in range(hiddens):
            step = zero
            for j in range(outputs):
                step = step + spread(block.errors[np.uint64(j * hiddens + i)]) * load(
                    output, block.output_rows[j] * width + lane
                )
            store(block.gradients, i * width + lane, step)
        for j in range(outputs):
            target = block.output_rows[j] * width + lane
            step = load(output, target)
            for i in range(hiddens):
                step = step + spread(block.errors[np.uint64(j * hiddens + i)]) * load(
                    hidden, block.hidden_rows[i] * width + lane
                )
            store(output, target, step)
    return np.float64(total(loss))


@inline
def add_row(target: Floats, row: int, source: Floats, source_row: int, factor: float) -> None:
    width = target.shape[1]
    for lane in range(0, width, WIDTH):
        added = spread(factor) * load(source, source_row * width + lane)
        store(target, row * width + lane, load(target, row * width + lane) + added)
