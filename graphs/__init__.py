"""Weighted graphs, and the word–subword–character–pinyin graph of a list of words."""

from graphs.builder import word_graph
from graphs.edges import Kind
from graphs.graph import Graph
from graphs.weights import Weights

__all__ = ["Graph", "Kind", "Weights", "word_graph"]
