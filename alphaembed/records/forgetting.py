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

# The list is searched in pieces. Common words turn up in the first, so the others are searched only for rare ones.
_NAMES_AT_ONCE = 1 << 16
# The base of a polynomial hash over code points. It is larger than any that a token can hold.
_HASH_BASE = 1_000_003


def forget(model: Model, names: Sequence[str], alias_cells: Sequence[str], remaining: Listing) -> Model:
    """The model without the words that occur in these names and aliases of removed records, and not in `remaining`."""
    nodes = model.tables.nodes
    aliases = [alias for cell in alias_cells for alias in cell.split(SEPARATOR)]
    words = np.flatnonzero(nodes.kinds == Kind.WORD)
    labels = np.array(cells_at(nodes.labels, words), f"U{MAX_WORD_LENGTH}")
    spellings = labels.view(np.uint32).reshape(-1, MAX_WORD_LENGTH)

    # These rows of `spellings` are the words of the removed records that no remaining name has been seen to have.
    unseen = np.flatnonzero(_occur(spellings, tokenise([*names, *aliases], model.tables.lexicon)))
    for part in remaining.parts:
        tokens, starts = part.segment.entries.names
        for rows in spans(len(starts) - 1, _NAMES_AT_ONCE):
            piece = Names(tokens, starts[rows.start : rows.stop + 1])
            unseen = unseen[~_occur(spellings[unseen], piece)]
    if not len(unseen):
        return model
    staying = _nodes_without(nodes, words[unseen])
    return replace(model, tables=model.tables._replace(nodes=_subgraph(nodes, staying)))


def _occur(spellings: Ints, names: Names) -> Ints:
    """A flag for each word, set if it is somewhere in a name. `spellings` is (words, code points), padded with zeros.

    It does not matter how the name is parsed, which a later release may do otherwise. Words and positions in the names
    are extended a character at a time, and each is dropped once nothing on the other side begins as it does.
    """
    found = np.zeros(len(spellings), bool)
    if not len(spellings):
        return found
    first, lengths = names.starts[0], np.count_nonzero(spellings, axis=1)
    # A zero ends each name, so that no word is found across two.
    codes = np.insert(names.tokens[first : names.starts[-1]] & CODE, names.starts[1:] - first, 0)
    words = np.arange(len(spellings))
    positions = np.flatnonzero(np.isin(codes, spellings[:, 0]))
    word_hashes, name_hashes = np.zeros_like(words), np.zeros_like(positions)
    for depth in range(MAX_WORD_LENGTH):
        word_hashes = word_hashes * _HASH_BASE + spellings[words, depth]
        name_hashes = name_hashes * _HASH_BASE + codes[positions + depth]
        occurs_so_far, ends_here = np.isin(word_hashes, name_hashes), lengths[words] == depth + 1
        found[words[occurs_so_far & ends_here]] = True
        is_undecided = occurs_so_far & ~ends_here
        words, word_hashes = words[is_undecided], word_hashes[is_undecided]
        begins_a_word = np.isin(name_hashes, word_hashes)
        positions, name_hashes = positions[begins_a_word], name_hashes[begins_a_word]
    return found


def _nodes_without(nodes: Nodes, words: Ints) -> Ints:
    """A flag for each node: false for these words, and for the subwords and spelt-out pinyin of no other word."""
    staying = np.ones(len(nodes.kinds), bool)
    staying[words] = False
    pinyin = np.flatnonzero(nodes.kinds == Kind.PINYIN)
    spelt_out = pinyin[np.array(["'" in label for label in cells_at(nodes.labels, pinyin)], bool)]
    is_word, is_subword = nodes.kinds == Kind.WORD, nodes.kinds == Kind.SUBWORD
    staying[is_subword] = _neighbours_of(nodes, staying & is_word)[is_subword]
    # Pinyin of several syllables, such as heng'run, is linked only to the words and subwords that it spells.
    staying[spelt_out] = _neighbours_of(nodes, staying & (is_word | is_subword))[spelt_out]
    return staying


def _neighbours_of(nodes: Nodes, chosen: Ints) -> Ints:
    """A flag for each node, set if it has an edge from one that is flagged in `chosen`."""
    is_neighbour = np.zeros_like(chosen)
    is_neighbour[nodes.indices[np.repeat(chosen, np.diff(nodes.indptr))]] = True
    return is_neighbour


def _subgraph(nodes: Nodes, staying: Ints) -> Nodes:
    """A node is taken out whole, not just its label, because its edges and its vector point to its characters."""
    rows, renumbered = np.flatnonzero(staying), offsets(staying).astype(nodes.indices.dtype)
    staying_edges = np.repeat(staying, np.diff(nodes.indptr)) & staying[nodes.indices]
    old_indptr = nodes.indptr[np.append(rows, len(staying))]
    return Nodes(
        labels=nodes.labels.take(rows),
        kinds=nodes.kinds[rows],
        indptr=offsets(staying_edges)[old_indptr],
        indices=renumbered[nodes.indices[staying_edges]],
        weights=nodes.weights[staying_edges],
        vectors=nodes.vectors[rows],
    )
