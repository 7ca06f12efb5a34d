"""The fitted numbers that scoring uses. scripts/fit_coefficients.py writes the defaults."""

import json
from functools import cache, lru_cache
from pathlib import Path

from alphaembed.embedding.model import Model
from alphaembed.scoring.confusion import CHANNELS, FEATURES
from alphaembed.scoring.differences import Feature
from graphs.kernels import Floats
from graphs.kernels.lanes import WIDTH, aligned_rows

DEFAULTS_PATH = Path(__file__).with_name("coefficients.json")
DIFFERENCES = tuple(difference.name.lower() for difference in Feature)
# The rows of the weight matrix, and what the columns of each mean.
LAYOUT = {**dict.fromkeys(CHANNELS, FEATURES), "cost": DIFFERENCES, "doubt": DIFFERENCES}

Coefficients = dict[str, dict[str, float]]


@cache
def default_coefficients() -> Coefficients:
    coefficients: Coefficients = json.loads(DEFAULTS_PATH.read_text("utf-8"))
    return coefficients


def coefficients_of(model: Model) -> Coefficients:
    return model.tuning or default_coefficients()


@lru_cache(4)
def weights_of(model: Model) -> Floats:
    return weight_matrix(coefficients_of(model))


def weight_matrix(coefficients: Coefficients) -> Floats:
    weights = aligned_rows(len(LAYOUT), WIDTH)
    for row, (group, columns) in enumerate(LAYOUT.items()):
        for name, value in coefficients[group].items():
            weights[row, columns.index(name)] = value
    return weights
