"""Measures the kinds of body and of part in which the two sides end: a 小学 is not a 中学, nor a 分行 a 支行."""

from typing import NamedTuple

from alphaembed.names.kinds import FAMILIES, FIRST_BODY, FIRST_PART
from alphaembed.scoring.edits import NO_REASON, NOWHERE, Side, explain_together
from alphaembed.scoring.features import NAME, QUERY, Contrast, Kinship, add
from alphaembed.scoring.features import Feature as F
from graphs.kernels import Floats, inline

_NO_KIND = 0
_MOST_LEVELS_DEEPER = 2


class Hierarchy(NamedTuple):
    """The bodies and parts that a name runs through: 北京大学第三医院北院区 has two bodies and then a part."""

    # The kind of the last body, and where its word begins.
    body_kind: int
    body_begin: int
    # The kind of the last part.
    part_kind: int
    depth: int


NO_HIERARCHY = Hierarchy(body_kind=_NO_KIND, body_begin=NOWHERE, part_kind=_NO_KIND, depth=0)


@inline
def descend(hierarchy: Hierarchy, kind: int, begin: int) -> Hierarchy:
    """The hierarchy after one more word, which has this kind and begins here."""
    if kind >= FIRST_PART:
        return Hierarchy(hierarchy.body_kind, hierarchy.body_begin, kind, hierarchy.depth + 1)
    if kind >= FIRST_BODY:
        return Hierarchy(kind, begin, hierarchy.part_kind, hierarchy.depth + 1)
    return hierarchy


@inline
def measure_bodies(query: Side, name: Side, typed: Hierarchy, listed: Hierarchy, features: Floats) -> None:
    deeper_side = NAME if listed.depth > typed.depth else QUERY
    add(features, F.DEEPER + deeper_side, float(min(abs(listed.depth - typed.depth), _MOST_LEVELS_DEEPER)))
    if typed.part_kind != _NO_KIND and listed.part_kind != _NO_KIND:
        add(features, F.OTHER_PART, typed.part_kind != listed.part_kind)
    if typed.body_kind == _NO_KIND or listed.body_kind == _NO_KIND:
        return
    typed_family, listed_family = FAMILIES[typed.body_kind], FAMILIES[listed.body_kind]
    if typed.body_kind == listed.body_kind:
        add(features, F.SAME_KIND + Kinship.SAME, 1.0)
    elif typed.body_kind == listed_family or listed.body_kind == typed_family:
        add(features, F.SAME_KIND + Kinship.FAMILY, 1.0)
    else:
        add(features, F.OTHER_KIND + (Contrast.SIBLING if typed_family == listed_family else Contrast.STRANGER), 1.0)
        if query.reasons[typed.body_begin] != NO_REASON and name.reasons[listed.body_begin] != NO_REASON:
            explain_together(query, name, typed.body_begin, listed.body_begin, F.OTHER_KIND.value)
