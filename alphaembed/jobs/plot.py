"""Draws a word's weighted neighbourhood in the graph."""

from pathlib import Path
from typing import Any

import networkx
import numpy as np

from alphaembed.atomic import replacing
from alphaembed.embedding.words import Words, text_of_label
from alphaembed.errors import InputError, require
from alphaembed.messages import Problem
from graphs.edges import Kind

_COLOURS = {
    Kind.PINYIN: "#f6c667",
    Kind.CHARACTER: "#8ecae6",
    Kind.SUBWORD: "#b7e4c7",
    Kind.WORD: "#f4a6a0",
    Kind.STROKES: "#d8c7ec",
    Kind.COMPONENT: "#dddddd",
}
_CENTRE_SIZE, _NODE_SIZE = 1800, 900
_THINNEST_EDGE, _EXTRA_FOR_HEAVIEST_EDGE = 0.4, 3
# How many of its heaviest edges to follow from the word, then from each node reached, and so on.
_FAN_OUT = (4, 4, 2)
# Fonts made for Japanese or traditional Chinese may lack this simplified character.
_TEST_CHARACTER = "讯"


def plot_neighbourhood(words: Words, word: str, path: Path) -> None:
    """Write a PNG, SVG or PDF, by the path's extension."""
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(Problem.UNKNOWN_PLOT_OUTPUT(path=path))
    figure = require("matplotlib.figure", "plot").Figure(figsize=(9, 7), layout="tight")
    centre = words.label(word)
    subgraph = _neighbourhood(words, centre)
    _draw(figure.subplots(), subgraph, centre, kinds=[_kind(words, node) for node in subgraph])
    with replacing(path) as scratch:
        figure.savefig(scratch, format=path.suffix.removeprefix(".").lower(), dpi=130)


def _kind(words: Words, node: str) -> Kind:
    """The only node that the model's graph can lack is the word itself."""
    rows = words.trained.rows
    return Kind(int(words.graph.kinds[rows[node]])) if node in rows else Kind.WORD


def _neighbourhood(words: Words, centre: str) -> "networkx.Graph[str]":
    """The nodes within a few heavy edges of the centre.

    An edge has its `weight`, and its `share` of the heaviest weight at the node that it was reached from. A word that
    is not in the graph is joined to its parts by edges that have neither.
    """
    graph, rows = words.graph, words.trained.rows
    subgraph: networkx.Graph[str] = networkx.Graph()
    subgraph.add_node(centre)
    frontier, fan_out = [centre], list(_FAN_OUT)
    if centre not in rows:
        frontier, fan_out = words.parts(centre), fan_out[1:]
        subgraph.add_edges_from((centre, part) for part in frontier)
    for edges_to_follow in fan_out:
        newly_reached = []
        for source in frontier:
            edges = slice(graph.indptr[rows[source]], graph.indptr[rows[source] + 1])
            weights, targets = graph.weights[edges], graph.indices[edges]
            for edge in np.argsort(-weights, kind="stable")[:edges_to_follow]:
                target, weight = graph.labels[targets[edge]], weights[edge]
                if target not in subgraph:
                    newly_reached.append(target)
                subgraph.add_edge(source, target, weight=float(weight), share=float(weight / weights.max()))
        frontier = newly_reached
    return subgraph


def _draw(axes: Any, subgraph: "networkx.Graph[str]", centre: str, kinds: list[Kind]) -> None:
    texts = {node: text_of_label(node) for node in subgraph}  # The colour stands for the prefix of pinyin:xun.
    positions = networkx.kamada_kawai_layout(subgraph, weight=None)
    axes.set_axis_off()
    networkx.draw_networkx(
        subgraph,
        positions,
        ax=axes,
        labels=texts,
        font_family=_font_for("".join(texts.values())),
        node_color=[_COLOURS[kind] for kind in kinds],
        node_size=[_CENTRE_SIZE if node == centre else _NODE_SIZE for node in subgraph],
        width=[_THINNEST_EDGE + _EXTRA_FOR_HEAVIEST_EDGE * edge.get("share", 0) for edge in subgraph.edges.values()],
        edge_color="#888888",
    )
    weights = {ends: f"{edge['weight']:.2g}" for ends, edge in subgraph.edges.items() if "weight" in edge}
    networkx.draw_networkx_edge_labels(subgraph, positions, weights, ax=axes, font_size=7)
    for kind in sorted(set(kinds)):
        axes.scatter([], [], color=_COLOURS[kind], label=kind.name.lower())  # It has no points, only a legend entry.
    axes.legend(frameon=False)


def _font_for(text: str) -> str:
    """The installed Chinese font that has the most of these characters, and a sans-serif one if several do."""
    fonts = require("matplotlib.font_manager", "plot")
    # The Last Resort font claims every character, and draws each as a box.
    paths = {font.name: font.fname for font in fonts.fontManager.ttflist if "Last Resort" not in font.name}
    code_points = {name: fonts.get_font(path).get_charmap() for name, path in sorted(paths.items())}
    chinese = [name for name in code_points if ord(_TEST_CHARACTER) in code_points[name]]
    if not chinese:
        raise InputError(Problem.NO_CHINESE_FONT())

    def coverage(name: str) -> int:
        return sum(ord(character) in code_points[name] for character in text)

    return str(max(chinese, key=lambda name: (coverage(name), "Sans" in name)))
