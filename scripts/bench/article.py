"""The source article's two styles of graph and three walks, judged by a mistyped brand's nearest word.

Every brand is one word, as in the article, and so is every mistyped one, so that it has a trained vector.
"""

import random
from collections.abc import Callable
from itertools import product
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from alphaembed import Recipe, normalise
from alphaembed.embedding.census import Census
from alphaembed.embedding.model import Parents
from alphaembed.embedding.statistics import count
from alphaembed.embedding.training import ARTICLE, embed, make_model
from alphaembed.embedding.words import Words
from alphaembed.names.parser import tokenise
from alphaembed.names.vocabulary import default_lexicon
from alphaembed.word2vec.vectors import unit
from graphs import word_graph
from scripts.bench.words import typos_of
from scripts.measuring import QuerySet, header, parser, row, vector_ranks

STYLES, WALKS = ("combination", "fasttext"), ("dfs", "bfs", "metapath")
SETS = ("brands.typo", "brands.ocr")
METHODS = ("As trained", "Unseen", "Plain average", "Aggregated")
COLOURS = ("#f4a6a0", "#f6c667", "#b7e4c7", "#3d85b0")
PICTURE = Path(__file__).parents[2] / "docs/article.png"

VectorOf = Callable[[str], np.ndarray]


def train(brands: list[str], mistyped: list[str], recipe: Recipe) -> tuple[Words, Words]:
    """One training, with its word vectors left as they are, and aggregated."""
    graph, names = word_graph(brands + mistyped, recipe.style), tokenise(brands, default_lexicon())
    vectors, no_parents = embed(graph, recipe, seed=0, threads=1).vectors, Parents(*np.zeros((2, 0), np.int64))
    learnt = Census.of(names).characters, no_parents, count(names, 1)
    as_trained, aggregated = (make_model(graph, vectors, *learnt, {"aggregate": each}, 1) for each in (False, True))
    return Words(as_trained), Words(aggregated)


def recall(of_query: VectorOf, of_brand: VectorOf, brands: list[str], typos: QuerySet) -> float:
    """How often the nearest brand is the one meant. A tie is a miss."""
    listed = set(brands)

    def encode(words: list[str]) -> np.ndarray:
        return unit(np.array([of_brand(word) if word in listed else of_query(word) for word in words]))

    return float((vector_ranks(encode, brands, *typos) == 1).mean())


def recalls(as_trained: Words, aggregated: Words, brands: list[str], typos: QuerySet) -> list[float]:
    """One for each of METHODS."""
    return [
        recall(as_trained.vector, as_trained.vector, brands, typos),
        recall(as_trained.average, as_trained.vector, brands, typos),
        recall(aggregated.average, aggregated.average, brands, typos),
        recall(aggregated.vector, aggregated.vector, brands, typos),
    ]


def draw(labels: list[str], results: np.ndarray, path: Path) -> None:
    """`results` is (labels, SETS, METHODS)."""
    figure = Figure(figsize=(9, 4), layout="constrained")
    rows, thickness = np.arange(len(labels)), 1 / (len(METHODS) + 1)
    for axes, name, of_set in zip(
        figure.subplots(1, len(SETS), sharey=True), SETS, results.swapaxes(0, 1), strict=True
    ):
        for number, colour in enumerate(COLOURS):
            axes.barh(rows + number * thickness, of_set[:, number], thickness, color=colour)
        axes.set(
            title=name, xlabel="The nearest word is right", xlim=(0, 1), ylim=(len(labels) - thickness, -thickness)
        )
        axes.set_yticks(rows + thickness * (len(METHODS) - 1) / 2, labels)
        axes.spines[["top", "right"]].set_visible(False)
    figure.legend(METHODS, loc="outside lower center", ncols=len(METHODS), frameon=False)
    figure.savefig(path, dpi=90)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--brands", type=int, default=10_000, help="how many to sample, besides the answers")
    options.add_argument("--epochs", type=int, default=3, help="the article has 20")
    options.add_argument("--picture", type=Path, default=PICTURE)
    arguments = options.parse_args()
    sets = [typos_of(arguments.data, name) for name in SETS]
    mistyped = sorted({query for typos in sets for query in typos.queries})
    sample = {normalise(brand) for brand in random.Random(0).sample(arguments.data.names("brands"), arguments.brands)}
    brands = sorted(sample.difference(mistyped).union(*(typos.answers for typos in sets)))

    print(f"{len(brands):,} brands; each cell is {' / '.join(SETS)}")
    header("Style and walk", "Nodes", *METHODS)
    labels, results = [], []
    for style, walk in product(STYLES, WALKS):
        recipe = Recipe(style=style, walk=walk, **ARTICLE | {"epochs": arguments.epochs})
        as_trained, aggregated = train(brands, mistyped, recipe)
        labels.append(f"{style}, {walk}")
        results.append([recalls(as_trained, aggregated, brands, typos) for typos in sets])
        cells = [" / ".join(f"{value:.2f}" for value in method) for method in zip(*results[-1], strict=True)]
        row([labels[-1], f"{len(as_trained.graph):,}", *cells])
    draw(labels, np.array(results), arguments.picture)


if __name__ == "__main__":
    main()
