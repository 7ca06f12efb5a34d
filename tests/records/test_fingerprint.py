"""Models that another release saved, imitated by saving altered arrays under an altered fingerprint."""

import json
import logging
import pickle
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from conftest import MISREMEMBERED, TENCENT, run
from records.saved_models import amend, manifest_of, stamps, unpack

import alphaembed
from alphaembed.embedding.model import Parents, Tuning, pack_pairs
from alphaembed.names import kinds, vocabulary
from alphaembed.names.tokens import OPTIONAL
from alphaembed.records import fingerprint, segment
from alphaembed.records.arrays import by_file
from alphaembed.records.fingerprint import RECORDED_PATH, Fingerprint, current_fingerprint
from alphaembed.records.manifest import write_manifest
from alphaembed.records.part import Part
from alphaembed.records.source import SourceColumns
from alphaembed.scoring.network import ranker_digest
from scripts.fixtures import fingerprint as recording

ENGLISH = "Wuhan Hengxin Machinery Co., Ltd."
QUERIES = [MISREMEMBERED, "老字号商航", "工商银行泰州分行", "biyadi qiche", ENGLISH]
TUNING = Tuning({"habit": 0.25}, ranker_digest(), 0.5, pack_pairs([("恒信", "武汉恒信机械有限公司")]))


def recorded():
    return json.loads(RECORDED_PATH.read_bytes())


def test_the_recorded_digests_are_those_of_todays_code():
    digests = recording.compute_digests()
    assert digests == recorded(), f"run `python -m scripts.fixtures.fingerprint` to record {digests}"


@pytest.mark.parametrize("error", [-1e-6, 1e-6])
def test_the_digests_do_not_rest_on_how_a_processor_rounds(error):
    fixed = recording.fixed_tables()
    traits = fixed.alphabet.traits.copy()
    traits["rarity"] += np.float32(error)
    nudged = fixed._replace(alphabet=fixed.alphabet._replace(traits=traits))
    assert recording.indexing_digest(nudged) == recording.indexing_digest(fixed)


def lexicon_without_glossary(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(vocabulary, "glossary", list)
        return vocabulary.default_lexicon.__wrapped__()


def test_another_vocabulary_changes_only_the_digest_of_indexing(monkeypatch):
    before, lexicon = recording.compute_digests(), lexicon_without_glossary(monkeypatch)
    monkeypatch.setattr(recording, "default_lexicon", lambda: lexicon)
    assert [name for name, digest in recording.compute_digests().items() if digest != before[name]] == ["indexing"]


def with_other_terms(entries):
    """Each posting list is where another hash function would have put it."""
    buckets, postings = entries.postings
    return entries._replace(postings=type(entries.postings)(np.append(buckets[:1], buckets[:-1]), postings))


def with_other_tokens(entries):
    return entries._replace(names=entries.names._replace(tokens=entries.names.tokens ^ OPTIONAL))


@pytest.mark.parametrize("alter", [with_other_terms, with_other_tokens])
def test_other_terms_or_tokens_change_the_digest_of_indexing(alter, monkeypatch):
    def make_altered_segment(*arguments, **options):
        made = segment.make_segment(*arguments, **options)
        return made._replace(entries=alter(made.entries))

    before = recording.indexing_digest(recording.fixed_tables())
    monkeypatch.setattr(recording, "make_segment", make_altered_segment)
    assert recording.indexing_digest(recording.fixed_tables()) != before


def test_a_kind_counts_by_its_position_and_not_by_its_name(monkeypatch):
    def numbering(table):
        monkeypatch.setattr(kinds, "KINDS", table)
        return fingerprint.current_fingerprint.__wrapped__().numbering

    first, second, *others = kinds.KINDS.items()
    today = numbering(kinds.KINDS)
    assert numbering({name.upper(): parts for name, parts in kinds.KINDS.items()}) == today
    assert numbering(dict([second, first, *others])) != today


def test_a_model_with_todays_fingerprint_opens_without_the_default_lexicon(model_path):
    program = f"""
import alphaembed
from alphaembed.embedding.model import Tuning, pack_pairs
from alphaembed.scoring.network import ranker_digest
from alphaembed.names.vocabulary import default_lexicon
alphaembed.load({str(model_path)!r})
assert default_lexicon.cache_info().misses == 0
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


@pytest.fixture
def listed(index_of, names):
    """A tuned index with two segments, a removed record, an ignored key and every kind of column."""
    rest = [""] * (len(names) - 4)
    index = index_of(
        names,
        keys=["K1", "K2", "987-XXXX", "PENDING", *rest],
        aliases=["", "", "老字号商行", "", *rest],
        places=["广东 深圳", "", "", "", *rest],
        keep={"账期": ["30", "60", "", "", *rest]},
    )
    index.remove(["2"])
    index.add(["武汉恒信机械有限公司"], ids=["new"])
    index.model = replace(index.model, tuning=TUNING)
    index.listing = replace(index.listing, source=SourceColumns("名称", "编号", kept=("账期",)))
    assert (len(index.listing.parts), index.listing.ignored_keys) == (2, {"PENDING"})
    return index


def save_as_another_release(index, path, *digests):
    index.save(path)
    amend(path, fingerprint=current_fingerprint()._asdict() | dict.fromkeys(digests, "other"))
    return path


def contents(index):
    listing = index.listing
    facts = listing.rows, listing.own_ids, listing.ignored_keys, listing.source, index.kept_columns
    tuning = index.model.tuning
    tuned = tuning and (tuning.changes, tuning.ranker, tuning.strength, tuning.pairs())
    return listing.records(listing.numbers()), facts, tuned, index.model.training


def best(index):
    return [hits[0][:3] for hits in index.search_many(QUERIES, 1) if hits]


@pytest.mark.parametrize("alter", [with_other_terms, with_other_tokens])
@pytest.mark.parametrize("digest", ["numbering", "indexing", "none at all"])
def test_a_model_with_other_terms_or_tokens_is_indexed_anew(listed, tmp_path, alter, digest):
    def altered_segment(segment):
        # The vectors would find the names even without the posting lists.
        return segment._replace(entries=alter(segment.entries)._replace(vectors=segment.entries.vectors[::-1].copy()))

    parts = [Part(altered_segment(part.segment), part.removed) for part in listed.listing.parts]
    altered = alphaembed.Index(listed.model, replace(listed.listing, parts=tuple(parts)))
    assert best(altered) != best(listed)
    path = save_as_another_release(altered, tmp_path / "model", digest)
    if digest not in Fingerprint._fields:
        write_manifest(path, {name: value for name, value in manifest_of(path).items() if name != "fingerprint"})

    before, opened = stamps(path), alphaembed.load(path)
    assert best(opened) == best(listed)
    assert (opened.model.id, contents(opened)) == (listed.model.id, contents(listed))
    assert stamps(path) == before


def test_a_segment_whose_indexes_have_other_files_opens(listed, tmp_path):
    path = save_as_another_release(listed, tmp_path / "model", "indexing")
    parts = [
        ({file: folder for file, folder in files.items() if file.startswith("records.")}, removed)
        for files, removed in manifest_of(path)["parts"]
    ]
    amend(path, parts=parts)
    assert best(alphaembed.load(path)) == best(listed)


def test_an_upgrade_ends_the_indexing_on_each_opening(listed, tmp_path, caplog):
    caplog.set_level(logging.INFO, "alphaembed")
    path = save_as_another_release(listed, tmp_path / "model", "indexing")
    alphaembed.load(path)
    assert "indexed anew" in caplog.text
    run("upgrade", path)
    caplog.clear()
    caplog.set_level(logging.INFO, "alphaembed")
    assert contents(alphaembed.load(path)) == contents(listed)
    assert "indexed anew" not in caplog.text
    assert manifest_of(path)["fingerprint"] == current_fingerprint()._asdict()
    assert sorted(folder.name.partition("-")[0] for folder in path.glob("*-*")) == ["pairs", "segment", "tables"]


def test_search_takes_todays_vocabulary_and_the_vectors_keep_the_old_one(listed, tmp_path, monkeypatch):
    tables = listed.model.tables._replace(lexicon=lexicon_without_glossary(monkeypatch))
    old = alphaembed.Index(replace(listed.model, tables=tables), listed.listing)
    exported = old.encode(QUERIES)
    assert not np.allclose(exported, listed.encode(QUERIES), atol=0.01)
    assert best(old) != best(listed)
    path = save_as_another_release(old, tmp_path / "model", "indexing")

    def check(index):
        assert best(index) == best(listed)
        assert index.model.id == old.model.id
        assert np.array_equal(index.encode(QUERIES), exported)

    check(alphaembed.load(path))
    check(pickle.loads(pickle.dumps(alphaembed.load(path))))
    run("remove", path, "100")
    check(alphaembed.load(path))
    # A second change of vocabulary must not replace the first lexicon.
    amend(path, fingerprint=current_fingerprint()._asdict() | {"indexing": "yet another"})
    run("upgrade", path)
    check(alphaembed.load(path))
    assert len(list(path.glob("encoder-*"))) == 1
    run("export", path, "-o", tmp_path / "names.encoder")
    assert np.array_equal(alphaembed.load_encoder(tmp_path / "names.encoder").encode(QUERIES), exported)


def test_format_2_searches_with_todays_lexicon_and_encodes_with_its_own(tmp_path):
    index = alphaembed.load(unpack(2, tmp_path))
    stored = recording.fixed_tables().lexicon
    assert all(map(np.array_equal, index.model.tables.lexicon, vocabulary.default_lexicon()))
    assert all(map(np.array_equal, index.encoder.encoding.basis.lexicon, stored))


def test_statistics_stay_even_if_the_model_has_no_records(index, tmp_path):
    opened = alphaembed.load(save_as_another_release(alphaembed.Index(index.model), tmp_path / "model", "indexing"))
    kept, learnt = by_file(opened.model.tables), by_file(index.model.tables)
    assert (len(opened), [file for file in learnt if not np.array_equal(kept[file], learnt[file])]) == (0, [])


@pytest.mark.parametrize("digest", ["parser", "tables"])
def test_vectors_that_cannot_be_made_again_get_a_new_id(listed, tmp_path, caplog, digest):
    path = save_as_another_release(listed, tmp_path / "model", digest)
    opened = alphaembed.load(path)
    assert "export its vectors again" in caplog.text
    assert opened.model.id != listed.model.id
    assert contents(opened) == contents(listed)
    assert np.array_equal(opened.words.trained.matrix, listed.words.trained.matrix)
    run("upgrade", path)
    assert alphaembed.load(path).model.id == opened.model.id
    assert np.array_equal(alphaembed.load(path).encode([TENCENT]), opened.encode([TENCENT]))


@pytest.mark.parametrize("has_records", [True, False])
def test_statistics_under_other_keys_are_learnt_again(index, tmp_path, has_records):
    tables = index.model.tables
    unreadable = tables._replace(
        statistics=tables.statistics._replace(counts=np.roll(tables.statistics.counts, 99)),
        parents=Parents(tables.parents.hashes + 1, tables.parents.branches),
    )
    old = alphaembed.Index(replace(index.model, tables=unreadable), index.listing if has_records else None)
    opened = alphaembed.load(save_as_another_release(old, tmp_path / "model", "tables"))
    if has_records:
        assert np.array_equal(opened.model.tables.statistics.counts, tables.statistics.counts)
        assert all(map(np.array_equal, opened.model.tables.parents, tables.parents))
    else:
        opened.add([TENCENT])
    assert opened.search(MISREMEMBERED)[0].name == TENCENT
