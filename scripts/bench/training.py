"""Time to equal recall: skip-gram NEG on the brands graph's walks, against gensim's `corpus_file` mode.

Recall is that of the exported vectors alone on brands.typo and brands.ocr together. alphaembed's time includes
drawing the walks; gensim gets them as a finished file. Both try the same learning rates.
"""

import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from gensim.models import Word2Vec

import alphaembed
from alphaembed.embedding.training import Recipe, embed, walks_per_start
from scripts.measuring import best_time, header, parser, row, timed, vector_ranks, with_vectors

SCALES = (1 / 3, 2 / 3, 1, 2)
GENSIM_SCALES = (1 / 3, 1)
RATES = (0.04, 0.08)


def main() -> None:
    data = parser(__doc__).parse_args().data
    brands = data.names("brands")
    queries, answers = (
        typo + ocr for typo, ocr in zip(data.queries("brands.typo"), data.queries("brands.ocr"), strict=True)
    )
    index = alphaembed.build(brands)
    graph, default = index.words.graph, Recipe()

    def quality(vectors: np.ndarray) -> float:
        return float((vector_ranks(with_vectors(index, brands, vectors).encode, brands, queries, answers) == 1).mean())

    def recipe_for(scale: float, rate: float) -> Recipe:
        return Recipe(
            walks=round(default.walks * scale), character_walks=round(default.character_walks * scale), alpha=rate
        )

    ours = []
    for recipe in (recipe_for(scale, rate) for scale in SCALES for rate in RATES):
        ours.append((best_time(partial(embed, graph, recipe, 0, 2), 2), quality(embed(graph, recipe, 0, 2).vectors)))

    header(
        "gensim: walks from a character", "Seconds", "Recall", "alphaembed: seconds to that recall", "Recall", "Ratio"
    )
    for scale in GENSIM_SCALES:
        recipe = recipe_for(scale, default.alpha)
        walker = recipe.walker(graph)
        picks = np.random.default_rng(0).permutation(
            np.repeat(np.arange(len(graph)), walks_per_start(graph, walker, recipe))
        )
        theirs = []
        with tempfile.TemporaryDirectory() as folder:
            path = str(Path(folder, "walks.txt"))
            pl.from_numpy(walker.walk(picks, 0, 0), orient="row").write_csv(path, include_header=False, separator=" ")
            for rate in RATES:
                settings = {"vector_size": 64, "window": recipe.window, "sample": 0, "min_count": 1, "alpha": rate}
                model, seconds = timed(partial(Word2Vec, corpus_file=path, sg=1, epochs=1, workers=2, **settings))
                theirs.append((quality(model.wv[[str(node) for node in range(len(graph))]]), seconds))
        target, seconds = max(theirs)
        soonest, reached = min((run for run in ours if run[1] >= target), default=(np.nan, max(run[1] for run in ours)))
        row([recipe.character_walks, f"{seconds:.1f}", target, f"{soonest:.2f}", reached, f"{seconds / soonest:.1f}x"])
    one, two = (best_time(partial(embed, graph, replace(default, epochs=3), 0, threads), 3) for threads in (1, 2))
    print(f"\nTwo threads over one: {one / two:.2f}x")


if __name__ == "__main__":
    main()
