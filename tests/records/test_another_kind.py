"""Opens every fixture as a release with one more kind of organisation, in the middle of KINDS, would have saved it.

The kernels have the numbers of kinds compiled in, so it is the fixtures that are renumbered and not the package.
"""

import shutil
import zipfile

import numpy as np
import pytest
from conftest import ROOT
from records.saved_models import RELEASED, amend, manifest_of, unpack

import alphaembed
from alphaembed.names import kinds, vocabulary
from alphaembed.names.tokens import MEANING_SHIFT, MEANINGS, NUMBER, PLACE
from alphaembed.records.arrays import by_file, write_arrays
from alphaembed.records.fingerprint import current_fingerprint
from alphaembed.records.migrations import tables
from scripts.fixtures.model import make

# Each differs from a listed name in its legal form or its kind of branch, so its score rests on the numbers of kinds.
QUERIES = ["TCL科技有限公司", "中国工商银行泰州支行", "腾讯科技股份公司"]
NEW_NUMBER = 2


@pytest.fixture(scope="module")
def other_release():
    """Its lexicon and its fingerprint."""
    items = list(kinds.KINDS.items())
    items.insert(NEW_NUMBER, ("trust", {"form": "信托计划"}))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kinds, "KINDS", dict(items))
        patch.setattr(vocabulary, "KINDS", dict(items))
        return vocabulary.default_lexicon.__wrapped__(), current_fingerprint.__wrapped__()


def renumbered(tokens):
    meanings = (tokens >> MEANING_SHIFT) % MEANINGS
    moves = ((tokens & (PLACE | NUMBER)) == 0) & (meanings >= NEW_NUMBER) & (meanings < kinds.FIRST_TELLING)
    return tokens + (moves.astype(np.int64) << MEANING_SHIFT)


def renumber(model, lexicon, fingerprint):
    """Write the folders of a model again, with the other release's lexicon and tokens."""
    manifest, replacements = manifest_of(model), by_file(lexicon, "lexicon.")
    for folder, files in manifest["folders"].items():
        arrays = {file: replacements.get(file, np.load(model / folder / file)) for file in files}
        arrays |= {file: renumbered(array) for file, array in arrays.items() if file.endswith(".tokens.npy")}
        shutil.rmtree(model / folder)
        files.update(write_arrays(model / folder, arrays))
    # Format 2 had no fingerprint.
    amend(model, **manifest | ({"fingerprint": fingerprint._asdict()} if manifest["version"] > 2 else {}))


@pytest.mark.parametrize("version", ["today's", *RELEASED[1:]])
def test_records_answers_id_and_vectors_stay(version, other_release, tmp_path):
    make(tmp_path) if version == "today's" else unpack(version, tmp_path)
    original = alphaembed.load(tmp_path / "model")
    model = shutil.copytree(tmp_path / "model", tmp_path / "renumbered")
    renumber(model, *other_release)
    opened = alphaembed.load(model)

    def answers(index):
        records = index.listing.records(index.listing.numbers())
        return records, [hits[0][:3] for hits in index.search_many(QUERIES, 1)], index.model.id

    assert answers(opened) == answers(original)
    assert np.array_equal(opened.encode(QUERIES), original.encode(QUERIES))


def test_format_1_has_no_lexicon_to_keep_and_so_gets_an_id_for_each_vocabulary(other_release, tmp_path, monkeypatch):
    model, (_, fingerprint) = unpack(1, tmp_path), other_release
    today = alphaembed.load(model).model.id
    monkeypatch.setattr(tables, "current_fingerprint", lambda: fingerprint)
    assert alphaembed.load(model).model.id != today


def test_an_encoder_file_gives_the_same_vectors(other_release, tmp_path):
    original = ROOT / "tests/data/v1.encoder"
    lexicon, _ = other_release
    replacements = by_file(lexicon, "basis.lexicon.")
    with zipfile.ZipFile(original) as old, zipfile.ZipFile(tmp_path / "x.encoder", "w") as new:
        assert replacements.keys() <= set(old.namelist())
        for name in old.namelist():
            with new.open(name, "w") as member:
                np.save(member, replacements[name]) if name in replacements else member.write(old.read(name))
    # The fixture drops the characters that its own names lack, so these have none of those.
    queries = ["TCL科技有限公司", "中国工商银行泰州支行"]
    vectors = [alphaembed.load_encoder(path).encode(queries) for path in (original, tmp_path / "x.encoder")]
    assert np.array_equal(*vectors)
