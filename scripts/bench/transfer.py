"""How the ranker does on a kind of list that it was not fitted on, with a fifth of the answers taken out.

    uv run --locked --group fit python -m scripts.bench.transfer DATA --cache FOLDER

The ranker is fitted once for each list, without that list's real sets and without anything simulated from it. The two
lists of registered companies are the exception: most simulated cases come from them, and those stay.
"""

import tempfile
from pathlib import Path

import numpy as np

import alphaembed
from scripts.bench.accuracy import calibration_error, without
from scripts.fit.cases import REAL
from scripts.fit.ranker import Lists, Settings, fit, make_shortlists
from scripts.fit.training import make_torch_repeatable
from scripts.measuring import Data, Verdicts, header, parser, ranking_with, row, verdicts

FIFTHS = 5
ENGLISH = ("companies.english", "hk.english", "ror.en_label", "ror.en_alias")
REGISTERED = ("companies", "firms")


def figures(data: Data, name: str, index: alphaembed.Index) -> list[float]:
    """Each fifth of the answers is taken out in turn. The first two figures are of the rows whose answer is left."""
    queries, answers = data.held_out(name)
    fifths = [set(sorted(set(answers))[fifth::FIFTHS]) for fifth in range(FIFTHS)]
    parts = [verdicts(without(index, absent), queries, answers) for absent in fifths]
    judged = right, accepted, _ = Verdicts(*map(np.concatenate, zip(*parts, strict=True)))
    is_listed = np.array([answer not in absent for absent in fifths for answer in answers])
    wrong_share = (accepted & ~right).sum() / accepted.sum()
    return [right[is_listed].mean(), (accepted & right)[is_listed].mean(), wrong_share, calibration_error(judged)]


def sources_of(label: str) -> str:
    """A pattern for `Settings.without`."""
    kinds = "|".join(name.split(".")[1] for name in REAL if name.startswith(label))
    return rf"^{label}\..*({kinds})\*" if label in REGISTERED else rf"^{label}\."


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--cache", type=Path, help="as for scripts.fit.ranker")
    arguments = options.parse_args()
    data, chinese = arguments.data, []
    make_torch_repeatable()
    found = make_shortlists(Lists(data, seed=0), arguments.cache)
    header("Set", "First", "Accepted and right", "Wrong share of accepted", "Calibration error", "Fitted on it too")
    with tempfile.TemporaryDirectory() as scratch:
        for label in dict.fromkeys(name.split(".")[0] for name in REAL):
            weights, index = Path(scratch, f"{label}.npz"), alphaembed.build(data.names(label), threads=1)
            fit(found, Settings(without=sources_of(label)), weights)
            for name in (name for name in REAL if name.startswith(f"{label}.")):
                with ranking_with(weights):
                    left_out = figures(data, name, index)
                shipped = figures(data, name, index)
                row([name, *left_out, ", ".join(f"{figure:.3f}" for figure in shipped[1:])])
                chinese += [] if name in ENGLISH else [[left_out, shipped]]
    left_out, shipped = np.mean(chinese, axis=0)
    row(["Mean of the Chinese sets", *left_out, ", ".join(f"{figure:.3f}" for figure in shipped[1:])])


if __name__ == "__main__":
    main()
