"""Fit the graph's edge weights to real typos, and print them for graphs/weights.py.

A typo is taken to be a short walk from the meant character to the typed one, through one kind of edge.
Expectation-maximisation finds how often each kind is used.
"""

from dataclasses import replace

import numpy as np

from graphs import Kind, Weights, word_graph
from graphs.characters import common_characters
from graphs.readings import CONFUSIONS, near_syllables
from scripts.measuring import parser

# The typo tables are nearly all typed, so scanned pairs are weighed up to this share.
SCANNED_SHARE = 0.35
WORD_SHARE = Weights().words


def main() -> None:
    data, common = parser(__doc__).parse_args().data, common_characters()
    graph = word_graph([], weights=replace(Weights(), sound=1, strokes=1, components=1, lookalikes=1))
    node = {label: number for number, label in enumerate(graph.labels)}
    typed, scanned = (
        [
            (node[right], node[wrong])
            for source in sources
            for wrong, right, _ in data.rows(f"typos/{source}")
            if {wrong, right} <= common.keys()
        ]
        for sources in (("ecspell", "mcsc", "sighan"), ("ocr",))
    )
    meant, wrong = np.array(typed + scanned).T
    importance = np.repeat([(1 - SCANNED_SHARE) / len(typed), SCANNED_SHARE / len(scanned)], [len(typed), len(scanned)])

    def step(matrix, kind):
        """The chance of each step, among those to nodes of one kind."""
        chosen = (matrix * (graph.kinds == kind)).tocsr()
        return (chosen / np.maximum(chosen.sum(axis=1), 1e-30)[:, None]).tocsr()

    edges = graph.to_scipy()
    back = step(edges, Kind.CHARACTER)
    routes = {
        name: step(edges, kind) @ back
        for name, kind in {"sound": Kind.PINYIN, "strokes": Kind.STROKES, "components": Kind.COMPONENT}.items()
    }
    routes["lookalikes"] = back
    linked = {}
    for name in [*CONFUSIONS, "letter"]:
        ends = np.array(
            [
                [node[f"pinyin:{syllable}"] for syllable in pair]
                for pair, kind in near_syllables().items()
                if kind == name
            ]
        ).T
        links = edges * 0
        links = links.tolil()
        links[ends[0], ends[1]] = links[ends[1], ends[0]] = 1
        routes[name] = step(edges, Kind.PINYIN) @ step(links.tocsr(), Kind.PINYIN) @ back
        linked[name] = importance @ (step(edges, Kind.PINYIN) @ links.tocsr().sum(axis=1))[meant]
    chances = np.column_stack(
        [*(route.tocsr()[meant, wrong] for route in routes.values()), np.full(len(meant), 1 / len(common))]
    )

    shares = np.full(chances.shape[1], 1 / chances.shape[1])
    for _ in range(200):
        shares = importance @ (chances * shares / (chances @ shares)[:, None])
    fitted = dict(zip(routes, shares, strict=False))
    # A confusion's weight is per link, against the walks that stay on the syllable.
    confusions = {name: fitted.pop(name) for name in linked}
    weights = {name: share / linked[name] / fitted["sound"] for name, share in confusions.items()}
    fitted["sound"] += sum(confusions.values())
    for name, value in (
        {name: (1 - WORD_SHARE) * share / sum(fitted.values()) for name, share in fitted.items()} | weights
    ).items():
        print(f"{name}: float = {value:.2g}")


if __name__ == "__main__":
    main()
