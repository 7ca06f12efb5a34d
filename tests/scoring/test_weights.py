"""The shipped weights were fitted on the features that the code gives."""

import json

import pytest

from alphaembed.scoring import network
from scripts.fit.provenance import changed_features, record_path


@pytest.fixture
def record():
    return json.loads(record_path(network.WEIGHTS_PATH).read_text("utf-8"))


def test_no_feature_has_changed_since_the_fit():
    assert changed_features(network.WEIGHTS_PATH) == [], "refit with scripts.fit.ranker"


def test_the_checksums_cover_every_feature(record):
    unused = [name for name, checksum in record["feature_checksums"].items() if not checksum]
    assert unused == [], "add a pair to scripts/fit/provenance.py"


def test_nothing_was_left_out_of_the_fit(record):
    assert not (record["check"] or record["without"] or record["blind"])


def test_a_changed_feature_is_noticed(record, tmp_path):
    record["feature_checksums"]["same_sound"] += 0.1
    del record["feature_checksums"]["moved"]
    record_path(tmp_path / "ranker.npz").write_text(json.dumps(record), "utf-8")
    assert changed_features(tmp_path / "ranker.npz") == ["moved", "same_sound"]
