"""Which spellings are safely the same company.

They may differ only in 有限 against 有限责任, or in leaving out the legal form or a place's 省, 市 or 县. What one
leaves out must be something that all the others agree on, so no chain of merges can join two companies.
"""

from collections import defaultdict

import numpy as np

from alphaembed.names.fingerprints import fingerprints
from alphaembed.names.kinds import SAME_FORM
from alphaembed.names.marks import with_marks
from alphaembed.names.tokens import BRANCH, CODE, FIELD_SHIFT, FORM, OPTIONAL, PLACE, Names
from graphs.kernels import Ints

# A shorter name with no legal form is a brand, which many companies may share.
_SHORTEST_WITHOUT_FORM = 7
_FORM_SLOT = -1


def same_company(names: Names, marks: dict[int, str]) -> Ints:
    """For each of these distinct, non-empty names, the lowest-numbered name that is safely the same company."""
    omissible = (names.tokens >> FIELD_SHIFT & 7 == FORM) | (names.tokens & (OPTIONAL | PLACE) == OPTIONAL | PLACE)
    before = np.concatenate([[0], np.cumsum(~omissible)])
    skeletons = fingerprints(Names(names.tokens[~omissible], before[names.starts]))[0]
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
        if skipped:
            details[position if token & PLACE else _FORM_SLOT] += chr(token & CODE)
            form_position = form_position if token & PLACE else position
        position += not skipped
    if _FORM_SLOT in details:
        # X有限公司（越南） is not X（越南）有限公司.
        details[_FORM_SLOT] = details[_FORM_SLOT].replace(*SAME_FORM) + str(form_position)
    elif position < _SHORTEST_WITHOUT_FORM and tokens[-1] >> FIELD_SHIFT & 7 != BRANCH:
        details[_FORM_SLOT] = ""
    return details
