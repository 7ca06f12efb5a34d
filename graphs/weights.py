"""How much each kind of edge weighs."""

from dataclasses import dataclass

# Weights in this range can be multiplied together without leaving that of float32.
_LIGHTEST, _HEAVIEST = 1e-6, 1e6


@dataclass(frozen=True)
class Weights:
    """Zero leaves a kind of edge out. The defaults for sound and shape come from scripts/fit/edges.py.

    A common character has thousands of edges to words and one to its pinyin, so the first five are shares:
    all of a character's edges of one kind add up to that kind's weight.
    """

    sound: float = 0.5
    strokes: float = 0.075
    components: float = 0.175
    lookalikes: float = 0.15
    words: float = 0.1
    # This weighs a polyphone's other readings against its first.
    polyphone: float = 0.4
    # These weigh an edge between two syllables against the rarer syllable's edges to its characters.
    retroflex: float = 0.12
    nasal: float = 0.12
    lateral: float = 0.036
    labial: float = 0.039
    letter: float = 0.0042
    # These weigh a subword's edges to its words, and to the subwords beside it, against those to its characters.
    composition: float = 1.0
    sequence: float = 0.5
    # This weighs a word's edges to the words that replace or shorten it in the list, against those to its parts.
    exchange: float = 4.0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not (value == 0 or _LIGHTEST <= value <= _HEAVIEST):
                raise ValueError(f"the weight '{name}' must be 0, or between 1e-6 and 1e6, not {value}")
