"""The parts of a gradient step. Every objective is a sum of logistic losses over pairs of an input and an output.

A step covers a few neighbouring centre words, so that one pass of SIMD lanes turns all their scores into errors.
"""

from typing import Any, NamedTuple

import numpy as np

from graphs.kernels import Floats, Ints, inline
from graphs.kernels.lanes import WIDTH, aligned_rows, load, spread, store, total, where_negative

# These label a pair that was seen in the text, and one that was not.
POSITIVE, NEGATIVE = 1, -1
# Beyond this margin the sigmoid is within about 1e-7 of 0 or 1.
_LARGEST_MARGIN = 16.0
# exp(-x) is found as exp(-x / 16) squared four times, since a short series is accurate only near zero.
_SQUARINGS = 4
_SERIES_SCALE = -1 / 2**_SQUARINGS


class Step(NamedTuple):
    """One thread's scratch space for a gradient step."""

    # These are the rows of `Network.inputs` and `Network.outputs` that take part.
    context_rows: Ints
    output_rows: Ints
    # Each pair's label is POSITIVE or NEGATIVE, times how often the pair counts.
    labels: Floats
    # This holds each pair's score, and then its error.
    errors: Floats


def new_step(contexts: int, outputs: int, pairs: int) -> Step:
    # The lanes that hold the last pair run on past it.
    labels, errors = aligned_rows(2, pairs + WIDTH)
    return Step(np.zeros(contexts, np.int64), np.zeros(outputs, np.int64), labels, errors)


@inline
def scores_to_errors(errors: Floats, labels: Floats, pairs: int, rate: float) -> float:
    """Replace each pair's score by its error times the learning rate, and return the summed loss."""
    zero = loss = spread(0.0)
    # A label of 0 makes the lanes after the last pair count for nothing.
    store(labels, pairs, zero)
    for pair in range(0, pairs, WIDTH):
        counts, scores = load(labels, pair), load(errors, pair)
        slopes, losses = _logistic(where_negative(counts, zero - scores, scores))
        store(errors, pair, slopes * counts * spread(rate))
        loss = loss + losses * _absolute(counts)
    return np.float64(total(loss))


@inline
def add_lanes(matrix: Floats, position: int, change: Any) -> None:
    store(matrix, position, load(matrix, position) + change)


@inline
def _logistic(margins: Any) -> tuple[Any, Any]:
    """sigmoid(-margin) and the loss -log(sigmoid(margin)), to about 1e-4, without a branch or a table."""
    zero, one = spread(0.0), spread(1.0)
    magnitudes = _absolute(margins)
    exponentials = _exp_of_minus(magnitudes)
    slopes = where_negative(margins, one, exponentials) / (one + exponentials)
    return slopes, _log1p(exponentials) + where_negative(margins, magnitudes, zero)


@inline
def _absolute(lanes: Any) -> Any:
    return where_negative(lanes, spread(0.0) - lanes, lanes)


@inline
def _exp_of_minus(magnitudes: Any) -> Any:
    """exp(-x) for x of 0 or more, by Taylor's series."""
    one, largest = spread(1.0), spread(_LARGEST_MARGIN)
    small = where_negative(magnitudes - largest, magnitudes, largest) * spread(_SERIES_SCALE)
    higher_terms = spread(1 / 6) + small * (spread(1 / 24) + small * spread(1 / 120))
    result = one + small * (one + small * (spread(1 / 2) + small * higher_terms))
    for _ in range(_SQUARINGS):
        result = result * result
    return result


@inline
def _log1p(lanes: Any) -> Any:
    """log(1 + x) for x between 0 and 1, by the series of 2 artanh(x / (2 + x))."""
    ratio = lanes / (spread(2.0) + lanes)
    square = ratio * ratio
    return ratio * (spread(2.0) + square * (spread(2 / 3) + square * (spread(2 / 5) + square * spread(2 / 7))))
