"""Fit the graph's edge weights to real typos, and print them for graphs/weights.py.

A typo is taken to be a short walk from the meant character to the typed one, through one kind of edge.
Expectation-maximisation finds how often each kind is used.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, lil_array

from graphs import Graph, Kind, Weights, word_graph
from graphs.characters import common_characters
from graphs.kernels import Ints
from graphs.readings import CONFUSIONS, near_syllables
from scripts.measuring import parser

TYPED_SOURCES, SCANNED_SOURCES = ("ecspell", "mcsc", "sighan"), ("ocr",)
# The typo tables are nearly all typed, so scanned pairs are weighed up to this share.
SCANNED_SHARE = 0.35
# Typos say nothing about a character's edges to words, so those keep their share.
WORD_SHARE = Weights().words
ITERATIONS = 200
# Dividing by no less than this is safe for a node that has no edges of some kind.
TINY = 1e-30


class Typos(NamedTuple):
    """The nodes of the meant and the written character of each typo. The importances add up to 1."""

    meant: Ints
    written: Ints
    importance: NDArray[np.float64]


def read_typos(data: Any, nodes: dict[str, int]) -> Typos:
    def pairs(sources: Iterable[str]) -> list[tuple[int, int]]:
        return [
            (nodes[meant], nodes[written])
            for source in sources
            for written, meant, _ in data.rows(f"typos/{source}")
            if {written, meant} <= common_characters().keys()
        ]

    typed, scanned = pairs(TYPED_SOURCES), pairs(SCANNED_SOURCES)
    meant, written = np.array(typed + scanned).T
    importance = np.repeat([(1 - SCANNED_SHARE) / len(typed), SCANNED_SHARE / len(scanned)], [len(typed), len(scanned)])
    return Typos(meant, written, importance)


def step_chances(graph: Graph, edges: csr_array, kind: Kind) -> csr_array:
    """The chance of each step along these edges, among the steps to nodes of one kind."""
    chosen = (edges * (graph.kinds == kind)).tocsr()
    return (chosen / np.maximum(chosen.sum(axis=1), TINY)[:, None]).tocsr()


def syllable_links(confusion: str, nodes: dict[str, int]) -> csr_array:
    """The adjacency matrix of the syllables that this confusion joins."""
    links = lil_array((len(nodes), len(nodes)), dtype=np.float32)
    for pair, reason in near_syllables().items():
        if reason == confusion:
            left, right = (nodes[f"pinyin:{syllable}"] for syllable in pair)
            links[left, right] = links[right, left] = 1
    return links.tocsr()


def fit_shares(routes: dict[str, csr_array], typos: Typos) -> dict[str, float]:
    """The share of typos that takes each route. The rest are put down to a character chosen at random."""
    at_random = np.full(len(typos.meant), 1 / len(common_characters()))
    chances = np.column_stack([*(route.tocsr()[typos.meant, typos.written] for route in routes.values()), at_random])
    shares = np.full(chances.shape[1], 1 / chances.shape[1])
    for _ in range(ITERATIONS):
        responsibilities = chances * shares / (chances @ shares)[:, None]
        shares = typos.importance @ responsibilities
    return dict(zip(routes, shares[:-1], strict=True))


def main() -> None:
    data = parser(__doc__).parse_args().data
    graph = word_graph([], weights=Weights(sound=1, strokes=1, components=1, lookalikes=1))
    nodes = {label: number for number, label in enumerate(graph.labels)}
    typos = read_typos(data, nodes)

    edges = graph.to_scipy()
    to_character, to_pinyin = step_chances(graph, edges, Kind.CHARACTER), step_chances(graph, edges, Kind.PINYIN)
    direct_routes = {
        "sound": to_pinyin @ to_character,
        "strokes": step_chances(graph, edges, Kind.STROKES) @ to_character,
        "components": step_chances(graph, edges, Kind.COMPONENT) @ to_character,
        "lookalikes": to_character,
    }
    links = {confusion: syllable_links(confusion, nodes) for confusion in [*CONFUSIONS, "letter"]}
    confused_routes = {
        confusion: to_pinyin @ step_chances(graph, links[confusion], Kind.PINYIN) @ to_character for confusion in links
    }
    shares = fit_shares(direct_routes | confused_routes, typos)

    # A walk to a confused syllable also leaves its character by an edge of sound.
    first_steps = {name: shares[name] for name in direct_routes}
    first_steps["sound"] += sum(shares[confusion] for confusion in links)
    weights = {name: (1 - WORD_SHARE) * share / sum(first_steps.values()) for name, share in first_steps.items()}
    # A confusion's weight is for one link, against the walks that stay on the syllable.
    for confusion, adjacency in links.items():
        mean_links = typos.importance @ (to_pinyin @ adjacency.sum(axis=1))[typos.meant]
        weights[confusion] = shares[confusion] / mean_links / shares["sound"]
    for name, weight in weights.items():
        print(f"{name}: float = {weight:.2g}")


if __name__ == "__main__":
    main()
