"""What the graph's vectors add to search, on held-out rows.

BLIND is a ranker fitted without them: scripts.fit.ranker DATA --blind 'vector|words_near' --output BLIND
"""

from pathlib import Path

import numpy as np

import alphaembed
from alphaembed.scoring import network
from scripts.measuring import header, parser, ranking_with, recall, row, with_vectors

SETS = {
    "brands": ["typo", "ocr", "two_chars"],
    "firms": ["filing"],
    "schools": ["typed"],
    "companies": ["recalled", "ticker"],
}


def main() -> None:
    options = parser(__doc__)
    options.add_argument("blind", type=Path)
    arguments = options.parse_args()
    data, shipped = arguments.data, network.WEIGHTS_PATH
    header("First", "Graph vectors", "Random vectors", "Random vectors, ranker refitted")
    for label, kinds in SETS.items():
        names = data.names(label)
        index = alphaembed.build(names)
        noise = np.random.default_rng(0).standard_normal(index.model.tables.nodes.vectors.shape, np.float32)
        untrained, figures = with_vectors(index, names, noise), []
        for searched, weights in ((index, shipped), (untrained, shipped), (untrained, arguments.blind)):
            with ranking_with(weights):
                figures.append([recall(searched, *data.held_out(f"{label}.{kind}")) for kind in kinds])
        for kind, *recalls in zip(kinds, *figures, strict=True):
            row([f"{label}.{kind}", *recalls])


if __name__ == "__main__":
    main()
