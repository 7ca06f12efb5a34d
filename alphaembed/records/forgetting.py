"""Takes the words that only removed records had out of a model's graph, whose labels would spell their brands.

Scores, name vectors and the model id come from the other tables, so they do not change.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from alphaembed.embedding.model import Model, Nodes
from alphaembed.names.parser import tokenise
from alphaembed.names.tokens import CODE, Names
from alphaembed.records.columns import SEPARATOR, cells_at
from alphaembed.records.listing import Listing
from graphs.edges import MAX_WORD_LENGTH, Kind
from graphs.kernels import Ints, offsets, spans

# The list is searched in pieces. Common words turn up in the first, and the rest are searched for the rare ones only.
_NAMES_AT_ONCE = 1 << 16
# Of a polynomial hash over code points, so larger than any of them.
_HASH_BASE = 1_000_003


def forget(model: Model, names: Sequence[str], alias_cells: Sequence[str], remaining: Listing) -> Model:
    """Without the words that occur in these names and aliases of removed records, and in none of `remaining`."""
    nodes = model.tables.nodes
    aliases = [alias for cell in alias_cells for alias in cell.split(SEPARATOR)]
    words = np.flatnonzero(nodes.kinds == Kind.WORD)
    labels = np.array(cells_at(nodes.labels, words), f"U{MAX_WORD_LENGTH}")
    spellings = labels.view(np.uint32).reshape(-1, MAX_WORD_LENGTH)

    # Rows of `spellings`: the words of the removed records that have not been seen elsewhere so far.
    unseen = np.flatnonzero(_occur(spellings, tokenise([*names, *aliases], model.tables.lexicon)))
    for part in remaining.parts:
        tokens, starts = part.segment.entries.names
        for rows in spans(len(starts) - 1, _NAMES_AT_ONCE):
            unseen = unseen[~_occur(spellings[unseen], Names(tokens, starts[rows.start : rows.stop + 1]))]
    if not len(unseen):
        return model
    return replace(model, tables=model.tables._replace(nodes=_subgraph(nodes, _staying(nodes, words[unseen]))))


def _occur(spellings: Ints, names: Names) -> Ints:
    """Flags the words that are somewhere within a name. `spellings` is (words, code points), padded with zeros.

    It does not matter how the name is parsed, which a later release may do otherwise. Words and positions in the names
    are extended a character at a time, and each is dropped once nothing on the other side begins as it does.
    """
    found = np.zeros(len(spellings), bool)
    if not len(spellings):
        return found
    first, lengths = names.starts[0], np.count_nonzero(spellings, axis=1)
    # A zero ends each name, so that no word is found across two.
    codes = np.insert(names.tokens[first : names.starts[-1]] & CODE, names.starts[1:] - first, 0)
    words, positions = np.arange(len(spellings)), np.flatnonzero(np.isin(codes, spellings[:, 0]))
    word_hashes, name_hashes = np.zeros_like(words), np.zeros_like(positions)
    for depth in range(MAX_WORD_LENGTH):
        word_hashes = word_hashes * _HASH_BASE + spellings[words, depth]
        name_hashes = name_hashes * _HASH_BASE + codes[positions + depth]
        reached, whole = np.isin(word_hashes, name_hashes), lengths[words] == depth + 1
        found[words[reached & whole]] = True
        words, word_hashes = words[reached & ~whole], word_hashes[reached & ~whole]
        promising = np.isin(name_hashes, word_hashes)
        positions, name_hashes = positions[promising], name_hashes[promising]
    return found


def _staying(nodes: Nodes, words: Ints) -> Ints:
    """A flag for each node: false for these words, and for the subwords and spelt-out pinyin of no other word."""
    staying = np.ones(len(nodes.kinds), bool)
    staying[words] = False
    pinyin = np.flatnonzero(nodes.kinds == Kind.PINYIN)
    several_syllables = pinyin[np.array(["'" in label for label in cells_at(nodes.labels, pinyin)], bool)]
    # Subwords hang from words, and pinyin such as teng'xun from words and subwords.
    for kind, dependants in (Kind.SUBWORD, nodes.kinds == Kind.SUBWORD), (Kind.PINYIN, several_syllables):
        holders = staying & (nodes.kinds > kind) & (nodes.kinds <= Kind.WORD)
        held = np.zeros_like(staying)
        held[nodes.indices[np.repeat(holders, np.diff(nodes.indptr))]] = True
        staying[dependants] = held[dependants]
    return staying


def _subgraph(nodes: Nodes, staying: Ints) -> Nodes:
    """The nodes go whole, because their edges and vectors point to their characters."""
    rows, renumbered = np.flatnonzero(staying), offsets(staying).astype(nodes.indices.dtype)
    edges = np.repeat(staying, np.diff(nodes.indptr)) & staying[nodes.indices]
    return Nodes(
        nodes.labels.take(rows),
        nodes.kinds[rows],
        offsets(edges)[nodes.indptr[np.append(rows, len(staying))]],
        renumbered[nodes.indices[edges]],
        nodes.weights[edges],
        nodes.vectors[rows],
    )
