"""A sound key rules out the records that have another, however well their names fit."""

from collections import defaultdict

import numpy as np

from alphaembed.matching.members import examined, first_members
from alphaembed.matching.results import Hit, Match, Verdict
from alphaembed.matching.rows import Remark, Rows
from alphaembed.messages import Reason


def weigh_other_key(rows: Rows) -> Rows:
    listing, candidates, keys = rows.listing, rows.candidates, rows.keys
    if not (keys and listing.has("key")):
        return rows
    firsts, counts = first_members(listing, candidates)
    has_key = np.array([bool(key.text) for key in keys])
    keyed = np.nonzero((counts > 0) & has_key[:, None])
    slots = list(zip(*(positions.tolist() for positions in keyed), strict=True))
    groups = [
        [first] if count == 1 else examined(listing, candidates, row, slot)
        for (row, slot), first, count in zip(slots, firsts[keyed].tolist(), counts[keyed].tolist(), strict=True)
    ]
    numbers = list({number for group in groups for number in group})
    key_of = dict(zip(numbers, listing.keys(numbers), strict=True))

    # A candidate is dropped if all of its records have another key. Otherwise only those records are ruled out.
    ruled_out: dict[int, frozenset[int]] = defaultdict(frozenset)
    dropped = np.zeros(counts.shape, bool)
    for (row, slot), group in zip(slots, groups, strict=True):
        vetoed = [number for number in group if keys[row].vetoes(key_of[number])]
        if len(vetoed) == len(group):
            dropped[row, slot] = True
        elif vetoed:
            ruled_out[row] = ruled_out[row].union(vetoed)

    remarks = {
        row: Remark(Reason.KEY_MASKED() if key.is_masked else Reason.KEY_MISTYPED())
        for row, key in enumerate(keys)
        if key.is_masked or key.is_mistyped
    }
    lost_best = np.flatnonzero(dropped[:, 0]).tolist()
    for row, record in zip(lost_best, listing.records(firsts[lost_best, 0]), strict=True):
        nearest = Hit(record.name, record.id, float(candidates.score[row, 0]), confidence=0.0)
        refusal = Verdict([Match("none", None, nearest, Reason.OTHER_KEY(key=record.key))], [int(firsts[row, 0])])
        remarks[row] = Remark(Reason.BEST_HAS_OTHER_KEY(name=record.name), instead_of_none=refusal)
    return rows._replace(candidates=candidates.without(dropped)).ruling_out(ruled_out).remarking(remarks)
