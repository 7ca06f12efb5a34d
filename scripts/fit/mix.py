"""How much each case counts in the fit, and how far its label is trusted. Neither changes the examples."""

from scripts.fit.cases import Case

_BODIES_AND_BRANCHES = ("hospitals", "colleges", "offices", "banks")
# By the kind of query in a set of the data folder. The others of those sets count double.
_SET_WEIGHTS = {
    "companies.typo": 6,
    "firms.filing": 4,
    "companies.ticker": 4,
    "companies.variants": 4,
    "companies.english": 4,
}
# By subject, for a name that was taken out of its list. Such a school is often still listed under another spelling.
_TAKEN_OUT_WEIGHTS = {"schools": 0.4, "companies": 1.3, "firms": 1.3, "colleges": 3}
# A short brand with an unrelated character is often a typo, but a wrong match costs more than a miss.
_OTHER_BRAND_FACTOR = 1.5


def weight_of(case: Case) -> float:
    if not case.simulated:
        return _SET_WEIGHTS.get(f"{case.subject}.{case.kind}", 2)
    if case.kind == "same":
        return _TAKEN_OUT_WEIGHTS.get(case.subject, 2)
    if case.kind == "other_brand":
        return _OTHER_BRAND_FACTOR * _look_alike_weight(case)
    if case.kind.startswith("other") or case.kind == "vague":
        return _look_alike_weight(case)
    return 2 if _is_emphasised(case) else 1


def _on_a_short_list(case: Case) -> bool:
    return "short" in case.traits or "tiny" in case.traits


def _look_alike_weight(case: Case) -> float:
    """A short list has few other candidates to cast doubt on a look-alike, so there the ranker alone must refuse it."""
    if case.kind in ("other_brand", "vague") and _on_a_short_list(case):
        return 3
    return 2 if case.kind == "vague" or case.subject in _BODIES_AND_BRANCHES else 1


def _is_emphasised(case: Case) -> bool:
    """These are the queries that people write most, or that the look-alikes would otherwise outweigh."""
    if case.kind in ("recalled", "reworded"):
        return _on_a_short_list(case)
    if case.kind == "pinyin" and "tiny" in case.traits:
        return True
    return case.kind in ("brand_typo", "inner") or "famous" in case.traits


def noise_of(case: Case) -> float:
    """The share of wrong labels that the loss allows for."""
    if case.subject == "schools" and not case.traits and case.kind in ("typed", "same"):
        return 0.02
    return 0.005 if case.kind in ("filing", "ticker", "variants") else 0.0005
