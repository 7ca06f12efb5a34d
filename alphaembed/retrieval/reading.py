"""Finds a name's syllables and synonyms once, for both its terms and the prefilter."""

from typing import NamedTuple

from alphaembed.embedding.alphabet import Alphabet
from alphaembed.embedding.pinyin import find_syllables, new_syllable_table
from alphaembed.names.lexicon import Lexicon
from alphaembed.names.synonyms import find_synonyms, new_synonym_table
from graphs.kernels import Ints, inline


class ReadingScratch(NamedTuple):
    syllables: Ints
    synonyms: Ints


class Reading(NamedTuple):
    """A name with its tables from `find_syllables` and `find_synonyms`, valid until their scratch space is reused."""

    tokens: Ints
    syllables: Ints
    synonyms: Ints
    synonym_count: int


def new_reading_scratch() -> ReadingScratch:
    return ReadingScratch(new_syllable_table(), new_synonym_table())


@inline
def read(alphabet: Alphabet, lexicon: Lexicon, name: Ints, with_synonyms: bool, scratch: ReadingScratch) -> Reading:
    find_syllables(alphabet.spellings, name, scratch.syllables)
    synonym_count = find_synonyms(lexicon.trie, name, scratch.synonyms) if with_synonyms else 0
    return Reading(name, scratch.syllables, scratch.synonyms, synonym_count)
