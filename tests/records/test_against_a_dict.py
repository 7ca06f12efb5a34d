import pickle

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

import alphaembed

NAMES = [
    f"{city}{brand}机械有限公司" for city in ("北京", "上海", "杭州") for brand in ("恒润", "鑫泰", "宏远", "嘉瑞")
]


def test_any_sequence_of_changes_agrees_with_a_dict(index_of, tmp_path):
    model, path = index_of([]).model, tmp_path / "model"

    class Changes(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.index, self.expected, self.rows, self.saved = alphaembed.Index(model), {}, 0, None

        @rule(names=st.lists(st.sampled_from([*NAMES, ""]), max_size=14), extras=st.booleans())
        def add(self, names, extras):
            ids = [str(self.rows + row) for row in range(1, len(names) + 1)]
            columns = {"keys": [f"K{label}" for label in ids], "keep": {"note": [f"n{label}" for label in ids]}}
            assert self.index.add(names, **columns if extras else {}) == sum(map(bool, names))
            self.expected |= {label: (name, extras) for label, name in zip(ids, names, strict=True) if name}
            self.rows += len(names)

        @precondition(lambda self: self.expected)
        @rule(data=st.data())
        def remove(self, data):
            ids = data.draw(st.lists(st.sampled_from(list(self.expected)), min_size=1, max_size=3))
            assert self.index.remove(ids) == len(set(ids))
            self.expected = {label: record for label, record in self.expected.items() if label not in ids}
            with pytest.raises(alphaembed.InputError):
                self.index.remove(ids[:1])

        @rule()
        def save(self):
            self.index.save(path)
            self.saved = dict(self.expected), self.rows

        @precondition(lambda self: self.saved)
        @rule()
        def load(self):
            self.index, self.expected, self.rows = alphaembed.load(path), dict(self.saved[0]), self.saved[1]

        @rule()
        def pickle(self):
            self.index = pickle.loads(pickle.dumps(self.index))

        @invariant()
        def agrees(self):
            listed = [pair for batch in self.index.records(5) for pair in zip(*batch, strict=True)]
            assert listed == [(label, name) for label, (name, _) in self.expected.items()]
            assert len(self.index) == len(listed)
            for name, hits in zip(NAMES, self.index.search_many(NAMES, 300), strict=True):
                assert sorted((hit.id, hit.name) for hit in hits) == sorted(listed)
                assert {hit.id for hit in hits if hit.score == 1} == {label for label, own in listed if own == name}
            ids = list(map(str, range(1, self.rows + 1)))
            verdicts = self.index.match([""] * len(ids), keys=[f"K{label}" for label in ids])
            keyed = {label: {"note": f"n{label}"} for label, (_, extras) in self.expected.items() if extras}
            assert {verdict.match.id: verdict.kept for verdict in verdicts if verdict.match} == keyed
            assert self.index.keyed == len(keyed)

    quick = settings(max_examples=15, stateful_step_count=14, deadline=None, derandomize=True, database=None)
    run_state_machine_as_test(Changes, settings=settings(quick, suppress_health_check=list(HealthCheck)))
