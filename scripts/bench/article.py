"""The article's comparison of graphs and walks on `brands`, the training curve, and what graph convolution adds."""

from dataclasses import replace

import numpy as np

import alphaembed
from alphaembed import Recipe
from alphaembed.embedding.training import ARTICLE, convolve, embed
from alphaembed.word2vec import train_text
from graphs import word_graph
from scripts.measuring import header, parser, recall, row, timed, vector_ranks

RECIPES = {
    "combination": Recipe(style="combination"),
    "fasttext, dfs": Recipe(walk="dfs"),
    "fasttext, bfs": Recipe(),
    "fasttext, metapath": Recipe(walk="metapath"),
}


def as_written(vector_of, brands: list[str], queries: list[str], answers: list[str]) -> float:
    """Recall@1 by the article's method: a word's own vector, or else the mean of its characters'."""

    def encode(words: list[str]) -> np.ndarray:
        vectors = np.array([vector_of(word) for word in words])
        return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)

    return float((vector_ranks(encode, brands, queries, answers) == 1).mean())


def lookup(vectors, size: int):
    return lambda word: (
        vectors[word]
        if word in vectors
        else sum((vectors[char] for char in word if char in vectors), np.zeros(size, "f4"))
    )


def main() -> None:
    data = parser(__doc__).parse_args().data
    brands, typo = data.names("brands"), data.queries("brands.typo")

    # Every brand is one word here, as in the article, and nothing is done to the vectors after training.
    header("Graph and walk", "Nodes", "Seconds", "Word vectors", "With convolution", "Search", "Nearest to 腾讯")
    for label, recipe in RECIPES.items():
        graph = word_graph(brands, recipe.style)
        trained, seconds = timed(lambda: embed(graph, replace(recipe, **ARTICLE | {"epochs": 1}), 0, None).vectors)  # noqa: B023
        plain, convolved = (
            alphaembed.word2vec.Vectors(graph.labels, vectors) for vectors in (trained, convolve(graph, trained))
        )
        nearest = " ".join(word for word, _ in plain.most_similar("腾讯", topn=6))
        searched = recall(alphaembed.build(brands, recipe=recipe), *typo)
        row(
            [
                label,
                f"{len(graph):,}",
                f"{seconds:.0f}",
                *(as_written(lookup(vectors, 64), brands, *typo) for vectors in (plain, convolved)),
                searched,
                nearest,
            ]
        )
    text, seconds = timed(lambda: train_text(data.folder / "text/news.txt.gz", min_count=2))
    nearest = " ".join(word for word, _ in text.most_similar("腾讯", topn=6)) if "腾讯" in text else "not in the text"
    row(
        [
            "running text",
            f"{len(text):,}",
            f"{seconds:.0f}",
            as_written(lookup(text, 100), brands, *typo),
            "",
            "",
            nearest,
        ]
    )


if __name__ == "__main__":
    main()
