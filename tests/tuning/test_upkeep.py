import pickle
import random
import shutil
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from conftest import run
from records.saved_models import amend, manifest_of, stamps, unpack

import alphaembed
from alphaembed.embedding.model import Pair, Tuning, pack_pairs
from alphaembed.scoring import network
from alphaembed.server.live import LiveIndex
from scripts.measuring import ranking_with

_generator = random.Random(0)
BRANDS = sorted({"".join(_generator.sample("恒润达鑫泰宏远嘉瑞丰盛德隆昌", 3)) for _ in range(100)})
# These users mean the sales company when they name no trade.
QUERIES = [f"{brand}机械公司" for brand in BRANDS]
ANSWERS, MAKERS = ([f"{brand}机械{trade}有限公司" for brand in BRANDS] for trade in ("销售", "制造"))


@pytest.fixture(scope="module")
def saved(emptied, names, tmp_path_factory):
    index, path = alphaembed.Index(emptied.model, emptied.listing), tmp_path_factory.mktemp("tuned") / "model"
    index.add([*names, *ANSWERS, *MAKERS])
    assert alphaembed.tune(index, QUERIES, ANSWERS).kept
    index.save(path)
    return path


@pytest.fixture
def tuned(saved, tmp_path):
    return shutil.copytree(saved, tmp_path / "tuned")


@pytest.fixture
def another_ranker(tmp_path):
    """A context in which the ranker is today's with some changes to its direct weights."""

    def ranker(changes):
        weights, path = dict(np.load(network.WEIGHTS_PATH)), tmp_path / f"{len(list(tmp_path.iterdir()))}.npz"
        weights["direct"] += np.float32([changes.get(column, 0) for column in weights["columns"]])
        np.savez(path, **weights)
        return ranking_with(path)

    return ranker


def right_share(index):
    matches = index.match(QUERIES)
    return np.mean([bool(each.match) and each.match.name == name for each, name in zip(matches, ANSWERS, strict=True)])


def with_tuning(index, tuning):
    return alphaembed.Index(replace(index.model, tuning=tuning), index.listing)


def scores(index):
    return index.rescore(QUERIES[0], ANSWERS[:5])


def test_a_model_is_tuned_again_for_another_ranker_as_tune_would(tuned, another_ranker, caplog):
    before, stale = stamps(tuned), alphaembed.load(tuned)
    with another_ranker({"bias": -2}):
        index = alphaembed.load(tuned)
        (notice,) = caplog.messages
        assert f"tuned again from its {len(QUERIES)} pairs" in notice
        fresh = with_tuning(index, None)
        assert scores(stale) == scores(fresh)
        assert right_share(fresh) < 0.5 < 0.9 < right_share(index)
        alphaembed.tune(fresh, QUERIES, ANSWERS)
        assert index.model.tuning.changes == fresh.model.tuning.changes != stale.model.tuning.changes
        assert scores(LiveIndex(tuned).current.source) == scores(index)
    assert stamps(tuned) == before


def test_after_an_upgrade_opening_neither_fits_nor_reads_the_pairs(tuned, another_ranker, caplog, monkeypatch):
    with another_ranker({"bias": -2}):
        run("upgrade", tuned)
        caplog.clear()
        monkeypatch.delattr(Tuning, "pairs")
        assert right_share(alphaembed.load(tuned)) > 0.9
    assert not caplog.messages


def test_pairs_that_a_ranker_does_not_need_are_kept_for_the_next(tuned, another_ranker):
    lesson = alphaembed.load(tuned).model.tuning.changes
    with another_ranker(lesson), alphaembed.update(tuned) as index:
        assert right_share(index) > 0.9
    assert right_share(alphaembed.load(tuned)) > 0.9


def test_answers_that_are_not_listed_do_not_stop_a_retune(tuned, another_ranker):
    with alphaembed.update(tuned) as index:
        pairs = [
            *index.model.tuning.pairs(),
            Pair("云溪小满", "云溪小满咖啡有限公司"),
            Pair("", ""),
            Pair("无" * 300, ""),
        ]
        index.model = replace(index.model, tuning=replace(index.model.tuning, packed_pairs=pack_pairs(pairs)))
    with another_ranker({"bias": -2}):
        assert right_share(alphaembed.load(tuned)) > 0.9


def test_a_model_with_no_names_waits_to_be_checked(tuned, emptied, another_ranker, caplog):
    """Spark builds such models."""
    alphaembed.Index(emptied.model).save(tuned)
    with another_ranker({"bias": -2}):
        with alphaembed.update(tuned) as index:
            assert "scores untuned" in caplog.text
            assert scores(index) == scores(with_tuning(index, None))
            index.add([*ANSWERS, *MAKERS])
        assert right_share(alphaembed.load(tuned)) > 0.9


def test_tuning_again_on_the_same_pairs_is_judged_fairly(tuned):
    result = alphaembed.tune(alphaembed.load(tuned), QUERIES, ANSWERS)
    assert result.kept
    assert result.before.queries == result.after.queries == len(QUERIES)


def test_a_removal_erases_the_pairs_that_name_the_record(tuned):
    name, alias, key = "龘靐齉贸易有限公司", "爨爩商行", "91440300708461136T"
    naming = [("龘靐齉", name), (f"付{name}货款", ""), (alias, ANSWERS[0]), (f"某公司 {key.lower()}", "")]
    with alphaembed.update(tuned) as index:
        index.add([name], ids=["gone"], aliases=[alias], keys=[key])
        others = index.model.tuning.pairs()
        tuning = replace(index.model.tuning, packed_pairs=pack_pairs([*naming, *others]))
        index.model = replace(index.model, tuning=tuning)
    with alphaembed.update(tuned) as index:
        before = scores(index)
        index.remove(["gone"])
    stored = b"".join([pickle.dumps(index), *(file.read_bytes() for file in tuned.rglob("*.*"))])
    assert QUERIES[0].encode() in stored
    assert not [text for text in ("龘靐齉", alias, key, key.lower()) if text.encode() in stored]
    assert alphaembed.load(tuned).model.tuning.pairs() == others
    assert scores(index) == before


def test_the_pairs_are_in_no_export_or_description(tuned, tmp_path):
    index = alphaembed.load(tuned)
    index.encoder.save(tmp_path / "model.encoder")
    with zipfile.ZipFile(tmp_path / "model.encoder") as archive:
        assert not any(QUERIES[0].encode() in archive.read(member) for member in archive.namelist())
    assert QUERIES[0] not in run("info", tuned) + str(manifest_of(tuned))


def test_a_rebuild_keeps_the_pairs_of_its_own_records_and_tunes_again(tuned, index_of, another_ranker, caplog):
    with another_ranker({"bias": -2}):
        index_of([*ANSWERS[1:], *MAKERS]).save(tuned)
        caplog.clear()
        index = alphaembed.load(tuned)
        assert right_share(index) > 0.9
    assert not caplog.messages
    assert sorted(index.model.tuning.pairs()) == sorted(zip(QUERIES[1:], ANSWERS[1:], strict=True))


def test_damaged_pairs_are_an_error_but_do_not_stop_a_rebuild(tuned, index_of, caplog):
    file = next(tuned.glob("pairs-*/data.npy"))
    file.write_bytes(file.read_bytes()[:-1] + b"x")
    with pytest.raises(alphaembed.InputError, match="damaged"):
        alphaembed.load(tuned)
    index_of(ANSWERS).save(tuned)
    assert "cannot carry over" in caplog.text
    assert alphaembed.load(tuned).model.tuning is None


def test_changes_without_pairs_apply_where_they_are_needed_and_not_twice(copy, another_ranker):
    """The first ranker is as timid as the changes are bold, and the second is as bold already."""
    changes = {"bias": 10.0}
    with_tuning(alphaembed.load(copy), Tuning(changes, ranker="an earlier one")).save(copy)
    for bias, strength in [(-12, 1), (4, 0), (-12, 1)]:
        with another_ranker({"bias": bias}), alphaembed.update(copy) as index:
            assert (index.model.tuning.changes, index.model.tuning.strength) == (changes, strength)
            assert (scores(index) == scores(with_tuning(index, None))) == (strength == 0)


def test_the_changes_of_format_2_reach_the_scores(tmp_path, caplog):
    path = unpack(2, tmp_path)
    plain = alphaembed.load(path).rescore("腾迅科技", ["腾讯科技"])
    amend(path, tuning={"bias": 0.01, "a column that is gone": 3})
    assert alphaembed.load(path).rescore("腾迅科技", ["腾讯科技"]) > plain
    assert "100% strength" in caplog.text
