"""How much each kind of edge weighs."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Weights:
    """Zero leaves a kind of edge out. The defaults for sound and shape come from scripts/fit_edges.py.

    A common character has thousands of edges to words and one to its pinyin, so the first five are shares:
    all of a character's edges of one kind add up to that kind's weight.
    """

    sound: float = 0.5
    strokes: float = 0.075
    components: float = 0.175
    lookalikes: float = 0.15
    words: float = 0.1
    # A polyphone's other readings, against its first.
    polyphone: float = 0.4
    # Edges between syllables, against the smaller syllable's edges to its homophones.
    retroflex: float = 0.12
    nasal: float = 0.12
    lateral: float = 0.036
    labial: float = 0.039
    letter: float = 0.0042
    # A subword's edges to its words, and to the subwords before and after it, against those to its characters.
    composition: float = 1.0
    sequence: float = 0.5
    # A word's edges to the words that replace or shorten it in the list's names, against those to its parts.
    exchange: float = 4.0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not (value == 0 or (math.isfinite(value) and 1e-6 <= value <= 1e6)):
                raise ValueError(f"the weight '{name}' must be 0, or between 1e-6 and 1e6, not {value}")
