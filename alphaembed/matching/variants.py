"""Which spellings are safely the same company.

They may differ only in 有限 against 有限责任, or in leaving out the legal form or a place's 省, 市 or 县. What one
leaves out must be something that all the others agree on, so no chain of merges can join two companies.
"""

from collections import defaultdict

import numpy as np

from alphaembed.names.fingerprints import TEXT_HASH, fingerprints
from alphaembed.names.kinds import SAME_FORM
from alphaembed.names.marks import with_marks
from alphaembed.names.tokens import BRANCH, CODE, FORM, OPTIONAL, PLACE, Names, fields_of
from graphs.kernels import Ints

# A shorter name with no legal form is a brand, which many companies may share.
_SHORTEST_WITHOUT_FORM = 7
# A name's details are keyed by position, and its legal form by this.
_FORM_SLOT = -1
# The flags of a place's 省, 市 or 县.
_PLACE_SUFFIX = OPTIONAL | PLACE


def same_company(names: Names, marks: dict[int, str]) -> Ints:
    """For each of these distinct, non-empty names, the lowest-numbered name that is safely the same company."""
    omissible = (fields_of(names.tokens) == FORM) | ((names.tokens & _PLACE_SUFFIX) == _PLACE_SUFFIX)
    # A skeleton is a name without all that may be left out. Only names with one skeleton can be one company.
    before = np.concatenate([[0], np.cumsum(~omissible)])
    skeletons = fingerprints(Names(names.tokens[~omissible], before[names.starts]))[TEXT_HASH]
    _, family, sizes = np.unique(with_marks(skeletons, marks), return_inverse=True, return_counts=True)
    families = defaultdict(list)
    for name in np.flatnonzero(sizes[family] > 1).tolist():
        families[family[name]].append(name)

    leaders = np.arange(len(skeletons))
    for members in families.values():
        spans = [slice(*names.starts[name : name + 2]) for name in members]
        details = [_details(names.tokens[span].tolist(), omissible[span].tolist()) for span in spans]
        options = defaultdict(set)
        for each in details:
            for slot, text in each.items():
                options[slot].add(text)
        # A name that leaves out a detail is given it, if all the names that have it agree on it.
        agreed = {slot: texts.pop() for slot, texts in options.items() if len(texts) == 1}
        first: dict[frozenset[tuple[int, str]], int] = {}
        for name, each in zip(members, details, strict=True):
            leaders[name] = first.setdefault(frozenset((agreed | each).items()), name)
    return leaders


def _details(tokens: list[int], omissible: list[bool]) -> dict[int, str]:
    """The legal form, and each place suffix by its position among the other characters."""
    details: dict[int, str] = defaultdict(str)
    position = form_position = 0
    for token, skipped in zip(tokens, omissible, strict=True):
        if not skipped:
            position += 1
        elif token & PLACE:
            details[position] += chr(token & CODE)
        else:
            details[_FORM_SLOT] += chr(token & CODE)
            form_position = position
    if _FORM_SLOT in details:
        # X有限公司（越南） is not X（越南）有限公司.
        details[_FORM_SLOT] = details[_FORM_SLOT].replace(*SAME_FORM) + str(form_position)
    elif position < _SHORTEST_WITHOUT_FORM and fields_of(np.array(tokens[-1])) != BRANCH:
        details[_FORM_SLOT] = ""
    return details
