"""What the embedding adds to search, on held-out rows.

Each argument is a ranker that `scripts.fit.ranker DATA --blind PATTERN --output FILE` has fitted:

    NO_EMBEDDING    'cosine|vector|words_near'
    GRAPH_ONLY      'slip_sound|slip_shape'
"""

from pathlib import Path
from unittest.mock import patch

import numpy as np

import alphaembed
from alphaembed.retrieval import retriever
from alphaembed.retrieval.prefilter import Feature, prefilter_weights
from alphaembed.scoring import network
from scripts.measuring import header, parser, ranking_with, recall, row, with_vectors

SETS = {
    "brands": ["typo", "ocr", "two_chars"],
    "firms": ["filing"],
    "schools": ["typed"],
    "lagou": ["brand"],
    "pku": ["abbrev"],
    "osm": ["alias"],
    "ror": ["zh_alias", "en_label"],
    "companies": ["recalled", "ticker"],
}


def main() -> None:
    options = parser(__doc__)
    options.add_argument("no_embedding", type=Path)
    options.add_argument("graph_only", type=Path)
    arguments = options.parse_args()
    data, shipped = arguments.data, network.WEIGHTS_PATH
    blind_prefilter = prefilter_weights.__wrapped__()
    blind_prefilter[:, [Feature.COSINE, Feature.TYPO_SIMILARITY]] = 0

    header("First", "As shipped", "Random graph vectors", "No embedding", "No sound or shape features")
    for label, kinds in SETS.items():
        names, sets = data.names(label), [data.held_out(f"{label}.{kind}") for kind in kinds]
        index = alphaembed.build(names, threads=1)
        noise = np.random.default_rng(0).standard_normal(index.model.tables.nodes.vectors.shape, np.float32)
        untrained = with_vectors(index, names, noise)

        def recalls(searched: alphaembed.Index, weights: Path, sets: list = sets) -> list[float]:
            with ranking_with(weights):
                return [recall(searched, *each) for each in sets]

        with (
            patch.object(retriever, "prefilter_weights", lambda: blind_prefilter),
            patch("alphaembed.matching.second_look.THOROUGH", retriever.THOROUGH._replace(nearest=0)),
        ):
            without_embedding = recalls(untrained, arguments.no_embedding)
        figures = recalls(index, shipped), recalls(untrained, shipped), without_embedding
        for kind, *each in zip(kinds, *figures, recalls(index, arguments.graph_only), strict=True):
            row([f"{label}.{kind}", *each])


if __name__ == "__main__":
    main()
