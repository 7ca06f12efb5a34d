"""Draws a word's weighted neighbourhood in the graph."""

from pathlib import Path

import networkx
import numpy as np

from alphaembed.atomic import replacing
from alphaembed.embedding.words import Words
from alphaembed.errors import InputError, require
from graphs.edges import Kind

_COLOURS = ("#f6c667", "#8ecae6", "#b7e4c7", "#f4a6a0", "#d8c7ec", "#dddddd")
# How many of its heaviest edges to follow from the word, then from each node reached, and so on.
_FAN_OUT = [4, 4, 2]


def plot_neighbourhood(words: Words, word: str, path: Path) -> None:
    """Write a PNG, SVG or PDF, by the path's extension."""
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"cannot draw {path}: end its name in .png, .svg or .pdf")
    figure = require("matplotlib.figure", "plot").Figure(figsize=(9, 7), layout="tight")
    label = words.label(word)
    drawn = _neighbourhood(words, label)
    texts = {node: node.rpartition(":")[2] for node in drawn}
    font = _font_for("".join(texts.values()))
    axes = figure.subplots()
    axes.set_axis_off()
    places = networkx.kamada_kawai_layout(drawn, weight=None)
    widths = [0.4 + 3 * edge.get("share", 0) for edge in drawn.edges.values()]
    rows = words.vectors.rows
    kinds = [int(words.graph.kinds[rows[node]]) if node in rows else Kind.WORD for node in drawn]
    colours = [_COLOURS[kind] for kind in kinds]
    sizes = [1800 if node == label else 900 for node in drawn]
    networkx.draw_networkx(
        drawn,
        places,
        ax=axes,
        labels=texts,
        font_family=font,
        node_color=colours,
        node_size=sizes,
        width=widths,
        edge_color="#888888",
    )
    weights = {ends: f"{edge['weight']:.2g}" for ends, edge in drawn.edges.items() if edge}
    networkx.draw_networkx_edge_labels(drawn, places, weights, ax=axes, font_size=7)
    for kind in sorted(set(kinds)):
        axes.scatter([], [], color=_COLOURS[kind], label=Kind(kind).name.lower())
    axes.legend(frameon=False)
    with replacing(path) as scratch:
        figure.savefig(scratch, format=path.suffix[1:].lower(), dpi=130)


def _neighbourhood(words: Words, label: str) -> "networkx.Graph[str]":
    graph, rows = words.graph, words.vectors.rows
    drawn: networkx.Graph[str] = networkx.Graph()
    drawn.add_node(label)
    frontier, fan_out = [label], _FAN_OUT
    if label not in rows:
        frontier, fan_out = words.parts(label), _FAN_OUT[1:]
        drawn.add_edges_from((label, part) for part in frontier)
    for most in fan_out:
        reached = []
        for source in frontier:
            edges = slice(*graph.indptr[rows[source] : rows[source] + 2])
            weights, targets = graph.weights[edges], graph.indices[edges]
            for edge in np.argsort(-weights, kind="stable")[:most]:
                target = graph.labels[targets[edge]]
                reached += [target] * (target not in drawn)
                drawn.add_edge(source, target, weight=float(weights[edge]), share=float(weights[edge] / weights.max()))
        frontier = reached
    return drawn


def _font_for(text: str) -> str:
    """The installed font that has the most of these characters."""
    fonts = require("matplotlib.font_manager", "plot")
    paths = {font.name: font.fname for font in fonts.fontManager.ttflist if "Last Resort" not in font.name}
    charmaps = {name: fonts.get_font(path).get_charmap() for name, path in sorted(paths.items())}
    chinese = [name for name, charmap in charmaps.items() if ord("讯") in charmap]
    if not chinese:
        raise InputError("no installed font has Chinese characters: install one, such as Noto Sans CJK")
    return str(max(chinese, key=lambda name: (sum(ord(char) in charmaps[name] for char in text), "Sans" in name)))
