"""Hashes that say whether two names are the same text, or belong to the same head office."""

import numpy as np

from alphaembed.names.kinds import GROUP, STOCK
from alphaembed.names.tokens import BRANCH, FORM, OPTIONAL, REGION, Names, code_of, field_of, kind_of
from graphs.kernels import Ints, inline, kernel, mix

# The rows of `fingerprints`.
_ROWS = 3
TEXT_HASH, PARENT_HASH, IS_BRANCH = range(_ROWS)
_CORE_MULTIPLIER, _CORE_MASK = 1_000_003, (1 << 40) - 1


@inline
def text_hash(name: Ints) -> int:
    digest = 0
    for i in range(len(name)):
        digest = mix(digest, code_of(name[i]))
    return digest


@inline
def parent_hash(name: Ints) -> int:
    """The same for a head office and its branches."""
    digest = 0
    for i in range(len(name)):
        if field_of(name[i]) < FORM and not name[i] & OPTIONAL:
            digest = mix(digest, code_of(name[i]))
    return digest


@inline
def core_hash(name: Ints) -> int:
    """The same for namesakes in different regions. Of the legal form, only 股份 and 集团 tell two names apart."""
    digest = 0
    for token in name:
        is_plain_form = field_of(token) == FORM and not (1 << kind_of(token)) & (STOCK | GROUP)
        if field_of(token) != REGION and not is_plain_form:
            digest = (digest * _CORE_MULTIPLIER + code_of(token)) & _CORE_MASK
    return digest


def fingerprints(names: Names) -> Ints:
    """(3, names): each name's TEXT_HASH, PARENT_HASH and IS_BRANCH. An empty name has zeros."""
    result = np.zeros((_ROWS, len(names.starts) - 1), np.int64)
    _fingerprint(names.tokens, names.starts, result)
    return result


@kernel
def _fingerprint(tokens: Ints, starts: Ints, result: Ints) -> None:
    for row in range(len(starts) - 1):
        name = tokens[starts[row] : starts[row + 1]]
        if len(name):
            result[TEXT_HASH, row] = text_hash(name)
            result[PARENT_HASH, row] = parent_hash(name)
            result[IS_BRANCH, row] = field_of(name[-1]) == BRANCH
