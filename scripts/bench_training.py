"""Time to equal recall: skip-gram NEG on the brands graph's walks, against gensim's `corpus_file` mode.

Recall is that of the exported vectors alone on brands.typo and brands.ocr together. alphaembed's time includes
drawing the walks; gensim gets them as a finished file, and its best learning rate.
"""

import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from gensim.models import Word2Vec
from measuring import best_time, header, parser, row, timed, vector_ranks

import alphaembed
from alphaembed.search.training import Recipe, embed, make_model, walks_per_start

SCALES = (1 / 3, 1)
GENSIM_RATES = (0.025, 0.05)


def main() -> None:
    data = parser(__doc__).parse_args().data
    brands = data.names("brands")
    queries, answers = (
        typo + ocr for typo, ocr in zip(data.queries("brands.typo"), data.queries("brands.ocr"), strict=True)
    )
    index = alphaembed.build(brands)
    graph, tables, default = index.words.graph, index.model.tables, Recipe()
    in_brands = np.ones(len(tables.alphabet.rows))

    def quality(vectors: np.ndarray) -> float:
        index.model = make_model(graph, vectors, in_brands, tables.parents, {}, None)
        return float((vector_ranks(index.encode, brands, queries, answers) == 1).mean())

    header("Walks from a character", "alphaembed, s", "Recall", "gensim, s", "Recall", "Ratio")
    for scale in SCALES:
        recipe = replace(
            default, walks=max(round(default.walks * scale), 1), character_walks=round(default.character_walks * scale)
        )
        ours = best_time(partial(embed, graph, recipe, 0, 2), 3), quality(embed(graph, recipe, 0, 2).vectors)
        walker = recipe.walker(graph)
        picks = np.random.default_rng(0).permutation(
            np.repeat(np.arange(len(graph)), walks_per_start(graph, walker, recipe))
        )
        theirs = []
        with tempfile.TemporaryDirectory() as folder:
            path = str(Path(folder, "walks.txt"))
            pl.from_numpy(walker.walk(picks, 0, 0), orient="row").write_csv(path, include_header=False, separator=" ")
            for rate in GENSIM_RATES:
                settings = {"vector_size": 64, "window": recipe.window, "sample": 0, "min_count": 1, "alpha": rate}
                model, seconds = timed(partial(Word2Vec, corpus_file=path, sg=1, epochs=1, workers=2, **settings))
                theirs.append((quality(model.wv[[str(node) for node in range(len(graph))]]), seconds))
        best, seconds = max(theirs)
        row([recipe.character_walks, f"{ours[0]:.2f}", ours[1], f"{seconds:.1f}", best, f"{seconds / ours[0]:.0f}x"])
    one, two = (best_time(partial(embed, graph, replace(default, epochs=3), 0, threads), 3) for threads in (1, 2))
    print(f"\nTwo threads over one: {one / two:.2f}x")


if __name__ == "__main__":
    main()
