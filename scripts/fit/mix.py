"""How much each case counts in the fit, and how far its label is trusted. Neither changes the examples."""

import math
from collections import Counter, defaultdict

import numpy as np

from scripts.fit.cases import Case

# A simulated case weighs 1. A real set weighs this much in all, so that many kinds count for more than many rows.
_REAL_SET_WEIGHT = 8000
# A real set with fewer queries than this says less, and weighs less by the square root.
_FULL_SET = 1000
# The data folder's other sets have real typos in real names, or real names that the list lacks.
_REAL_TYPO_WEIGHT, _REAL_ABSENT_WEIGHT = 5, 11
# A look-alike must be refused, since a wrong match costs more than a miss. A tiny list has no other candidates to cast
# doubt on one, so there the ranker alone must refuse it.
_LOOK_ALIKE_WEIGHT, _TINY_LIST_FACTOR = 1.5, 3
# No real set has a typo in a short form, or pinyin, so on the shorter lists the simulated ones stand in for it.
_MISREMEMBERED_WEIGHT = 4
# Finding a company in a long list is the main use, and most real sets are of other things.
_MAIN_USE_FACTOR = 2
# The share of wrong labels that the loss allows for. A school that is taken out is often listed in another spelling.
_REAL_NOISE, _TAKEN_OUT_SCHOOL_NOISE, _SIMULATED_NOISE = 0.04, 0.02, 0.0005


def weights_of(cases: list[Case]) -> np.ndarray:
    real = [case for case in cases if case.written_by_people]
    case_counts, queries = Counter(case.query_set for case in real), defaultdict(set)
    for case in real:
        queries[case.query_set].add(case.query)

    def weight_of(case: Case) -> float:
        if case.written_by_people:
            fullness = min(len(queries[case.query_set]) / _FULL_SET, 1)
            return _REAL_SET_WEIGHT * math.sqrt(fullness) / case_counts[case.query_set]
        if not case.simulated:
            return _REAL_TYPO_WEIGHT if case.answer else _REAL_ABSENT_WEIGHT
        if case.kind.startswith("other") or case.kind == "vague":
            return _LOOK_ALIKE_WEIGHT * (_TINY_LIST_FACTOR if "tiny" in case.traits else 1)
        return _MISREMEMBERED_WEIGHT if case.kind in ("recalled", "pinyin") and case.traits else 1

    return np.array([weight_of(case) * (_MAIN_USE_FACTOR if _is_main_use(case) else 1) for case in cases])


def _is_main_use(case: Case) -> bool:
    is_on_a_long_list = case.subject in ("companies", "firms") and not case.traits
    return is_on_a_long_list and bool(case.answer or case.written_by_people)


def noise_of(case: Case) -> float:
    if case.written_by_people:
        return _REAL_NOISE
    return _TAKEN_OUT_SCHOOL_NOISE if case.source == "schools.same" else _SIMULATED_NOISE
