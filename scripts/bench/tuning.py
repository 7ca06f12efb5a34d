"""What `tune` gains from 200 pairs of a real style, on held-out rows.

"Wrong" is the share of the queries that are accepted and wrong: first with the whole list, and then with a fifth of
the answers taken out, as the mean over each of the five fifths.
"""

import random
from pathlib import Path

import numpy as np

import alphaembed
from alphaembed.scoring import network
from scripts.bench.accuracy import without
from scripts.measuring import Data, QuerySet, header, held_out, parser, ranking_with, row, verdicts

SETS = ["court.short", "lagou.brand", "pku.abbrev", "osm.alias", "hk.short", "hk.english"]
PAIRS = 200
FIFTHS = 5


def figures(index: alphaembed.Index, rows: QuerySet) -> np.ndarray:
    """The shares that are accepted and right, accepted and wrong, and accepted and wrong with a fifth absent."""
    right, accepted, _ = verdicts(index, *rows)
    answers = sorted(set(rows.answers))
    smaller = [verdicts(without(index, set(answers[fifth::FIFTHS])), *rows) for fifth in range(FIFTHS)]
    wrong_if_absent = np.mean([each.accepted & ~each.right for each in smaller])
    return np.array([np.mean(accepted & right), np.mean(accepted & ~right), wrong_if_absent])


def measure(data: Data, name: str, index: alphaembed.Index, draws: int) -> None:
    rows = data.held_out(name)
    others = [pair for pair in zip(*data.queries(name), strict=True) if not held_out(*pair)]
    after, kept = [], 0
    for seed in range(draws):
        tuned = alphaembed.Index(index.model, index.listing)
        kept += alphaembed.tune(tuned, *zip(*random.Random(seed).sample(others, PAIRS), strict=True)).kept
        after.append(figures(tuned, rows))
    changes = [f"{old:.3f} → {new:.3f}" for old, new in zip(figures(index, rows), np.mean(after, axis=0), strict=True)]
    row([name, len(rows.queries), f"{kept} of {draws}", *changes])


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--weights", type=Path, default=network.WEIGHTS_PATH, help="another fit of the ranker")
    options.add_argument("--sets", nargs="+", default=SETS)
    options.add_argument("--draws", type=int, default=3, help="how many samples of pairs to average over")
    arguments = options.parse_args()
    header("Set", "Queries", "Kept", "Accepted and right", "Wrong", "Wrong, a fifth absent")
    with ranking_with(arguments.weights):
        for name in arguments.sets:
            index = alphaembed.build(arguments.data.names(name.split(".")[0]), threads=1)
            measure(arguments.data, name, index, arguments.draws)


if __name__ == "__main__":
    main()
