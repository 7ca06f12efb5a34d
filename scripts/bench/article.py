"""The article's comparison of graphs and walks on `brands`, and what graph convolution adds."""

from dataclasses import replace
from functools import partial

import numpy as np

import alphaembed
from alphaembed import Recipe
from alphaembed.embedding.training import ARTICLE, convolve, embed
from alphaembed.word2vec import Vectors, train_text
from graphs import word_graph
from scripts.measuring import QuerySet, header, parser, recall, row, timed, vector_ranks

RECIPES = {
    "combination": Recipe(style="combination"),
    "fasttext, dfs": Recipe(walk="dfs"),
    "fasttext, bfs": Recipe(),
    "fasttext, metapath": Recipe(walk="metapath"),
}
EXAMPLE = "腾讯"


def as_written(vectors: Vectors, brands: list[str], typos: QuerySet) -> float:
    """Recall@1 by the article's method: a word's own vector, or else the mean of its characters'."""
    zero = np.zeros(vectors.matrix.shape[1], np.float32)

    def vector_of(word: str) -> np.ndarray:
        return vectors[word] if word in vectors else sum((vectors[char] for char in word if char in vectors), zero)

    def encode(words: list[str]) -> np.ndarray:
        rows = np.array([vector_of(word) for word in words])
        return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)

    return float((vector_ranks(encode, brands, *typos) == 1).mean())


def nearest(vectors: Vectors) -> str:
    if EXAMPLE not in vectors:
        return "not in the text"
    return " ".join(word for word, _ in vectors.most_similar(EXAMPLE, topn=6))


def main() -> None:
    data = parser(__doc__).parse_args().data
    brands, typos = data.names("brands"), data.queries("brands.typo")

    # Every brand is one word here, as in the article, and nothing is done to the vectors after training.
    header("Graph and walk", "Nodes", "Seconds", "Word vectors", "With convolution", "Search", f"Nearest to {EXAMPLE}")
    for label, recipe in RECIPES.items():
        graph, one_epoch = word_graph(brands, recipe.style), replace(recipe, **ARTICLE | {"epochs": 1})
        trained, seconds = timed(partial(embed, graph, one_epoch, seed=0, threads=None))
        plain = Vectors(graph.labels, trained.vectors)
        convolved = Vectors(graph.labels, convolve(graph, trained.vectors))
        recalls = [as_written(plain, brands, typos), as_written(convolved, brands, typos)]
        searched = recall(alphaembed.build(brands, recipe=recipe), *typos)
        row([label, f"{len(graph):,}", f"{seconds:.0f}", *recalls, searched, nearest(plain)])
    text, seconds = timed(partial(train_text, data.folder / "text/news.txt.gz", min_count=2))
    row(["running text", f"{len(text):,}", f"{seconds:.0f}", as_written(text, brands, typos), "", "", nearest(text)])


if __name__ == "__main__":
    main()
