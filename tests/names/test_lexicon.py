"""The compiled trie against the word lists that it is made from."""

import numpy as np

from alphaembed.names.lexicon import EDGE, SLOTS, first_slot
from alphaembed.names.parser import tokenise
from alphaembed.names.tokens import KNOWN, NUMBER, OPTIONAL, PLACE
from alphaembed.names.vocabulary import default_lexicon, glossary


def test_every_entry_of_the_glossary_is_parsed_as_known():
    phrases = [phrase for english, _ in glossary() for phrase in english]
    tokens, starts = tokenise([f"Plastics {phrase}" for phrase in phrases], default_lexicon())
    assert all(tokens[starts[1:] - 1] & (KNOWN | PLACE | NUMBER | OPTIONAL))


def test_no_english_edge_lies_in_the_way_of_a_chinese_one():
    edges = default_lexicon().trie[:, EDGE].tolist()
    for slot in np.flatnonzero(np.array(edges) > 0).tolist():
        home = first_slot(*divmod(edges[slot], 1 << 21))
        assert all(edges[(home + step) % SLOTS] > 0 for step in range((slot - home) % SLOTS))


def test_the_trie_has_room_to_spare():
    """Linear probing slows sharply as the table fills."""
    assert np.count_nonzero(default_lexicon().trie[:, EDGE]) < 0.7 * SLOTS
