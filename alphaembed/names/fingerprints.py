"""Hashes that say whether two names are the same text, or belong to the same head office."""

import numpy as np

from alphaembed.names.kinds import GROUP, STOCK
from alphaembed.names.tokens import BRANCH, FORM, OPTIONAL, REGION, Names, code_of, field_of, kind_of
from graphs.kernels import Ints, inline, kernel, mix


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
    """The same for namesakes in different regions."""
    digest = 0
    for token in name:
        if field_of(token) != REGION and (field_of(token) != FORM or 1 << kind_of(token) & (STOCK | GROUP)):
            digest = digest * 1_000_003 + code_of(token) & 0xFFFFFFFFFF
    return digest


def fingerprints(names: Names) -> Ints:
    """Three rows: each name's `text_hash`, its `parent_hash`, and whether it is a branch."""
    result = np.zeros((3, len(names.starts) - 1), np.int64)
    _fingerprint(names.tokens, names.starts, result)
    return result


@kernel
def _fingerprint(tokens: Ints, starts: Ints, result: Ints) -> None:
    for row in range(len(starts) - 1):
        name = tokens[starts[row] : starts[row + 1]]
        if len(name):
            result[0, row], result[1, row] = text_hash(name), parent_hash(name)
            result[2, row] = field_of(name[-1]) == BRANCH
