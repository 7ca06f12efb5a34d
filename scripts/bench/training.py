"""Time to equal recall: skip-gram NEG on the brands graph's walks, against gensim's `corpus_file` mode.

Recall is that of the exported vectors alone on brands.typo and brands.ocr together. alphaembed's time includes
drawing the walks; gensim gets them as a finished file. Both try the same learning rates.
"""

import tempfile
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from gensim.models import Word2Vec

import alphaembed
from alphaembed.embedding.training import Recipe, embed, walks_per_start
from graphs import Graph
from scripts.measuring import best_time, header, parser, row, timed, vector_ranks, with_vectors

# Each run draws this multiple of the default number of walks.
SCALES = (1 / 3, 2 / 3, 1, 2)
GENSIM_SCALES = (1 / 3, 1)
RATES = (0.04, 0.08)


class Run(NamedTuple):
    seconds: float
    recall: float


def recipe_for(scale: float, rate: float) -> Recipe:
    default = Recipe()
    return Recipe(
        walks=round(default.walks * scale), character_walks=round(default.character_walks * scale), alpha=rate
    )


def write_walks(graph: Graph, recipe: Recipe, path: Path) -> None:
    """The walks that this recipe trains on, shuffled, as a text file."""
    walker = recipe.walker(graph)
    starts = np.repeat(np.arange(len(graph)), walks_per_start(graph, walker, recipe))
    walks = walker.walk(np.random.default_rng(0).permutation(starts), 0, 0)
    pl.from_numpy(walks, orient="row").write_csv(path, include_header=False, separator=" ")


def main() -> None:
    data = parser(__doc__).parse_args().data
    brands, typo, ocr = data.names("brands"), data.queries("brands.typo"), data.queries("brands.ocr")
    queries, answers = typo.queries + ocr.queries, typo.answers + ocr.answers
    index = alphaembed.build(brands)
    graph = index.words.graph

    def recall(vectors: np.ndarray) -> float:
        return float((vector_ranks(with_vectors(index, brands, vectors).encode, brands, queries, answers) == 1).mean())

    def our_run(recipe: Recipe) -> Run:
        train = partial(embed, graph, recipe, seed=0, threads=2)
        return Run(best_time(train, repeats=2), recall(train().vectors))

    def gensim_run(recipe: Recipe) -> Run:
        settings = {"vector_size": 64, "window": recipe.window, "sample": 0, "min_count": 1, "alpha": recipe.alpha}
        with tempfile.TemporaryDirectory() as folder:
            write_walks(graph, recipe, path := Path(folder, "walks.txt"))
            model, seconds = timed(partial(Word2Vec, corpus_file=str(path), sg=1, epochs=1, workers=2, **settings))
        return Run(seconds, recall(model.wv[[str(node) for node in range(len(graph))]]))

    ours = [our_run(recipe_for(scale, rate)) for scale in SCALES for rate in RATES]
    never = Run(np.nan, max(run.recall for run in ours))
    header(
        "gensim: walks from a character", "Seconds", "Recall", "alphaembed: seconds to that recall", "Recall", "Ratio"
    )
    for scale in GENSIM_SCALES:
        recipes = [recipe_for(scale, rate) for rate in RATES]
        target = max(map(gensim_run, recipes), key=lambda run: run.recall)
        soonest = min((run for run in ours if run.recall >= target.recall), default=never)
        figures = f"{target.seconds:.1f}", target.recall, f"{soonest.seconds:.2f}", soonest.recall
        row([recipes[0].character_walks, *figures, f"{target.seconds / soonest.seconds:.1f}x"])
    train = partial(embed, graph, Recipe(epochs=3), seed=0)
    one, two = (best_time(partial(train, threads=threads), repeats=3) for threads in (1, 2))
    print(f"\nTwo threads over one: {one / two:.2f}x")


if __name__ == "__main__":
    main()
