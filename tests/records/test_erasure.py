import itertools
import pickle
import shutil
from dataclasses import replace

import numpy as np
import pytest
from conftest import MISREMEMBERED, TENCENT
from hypothesis import given, settings
from hypothesis import strategies as st

import alphaembed
from alphaembed.names.tokens import CODE
from alphaembed.records import forgetting
from alphaembed.records.arrays import by_file
from graphs.edges import Kind

BRAND, ALIAS = "麒翎骁", "翡琥珀"
SECRET = {
    "name": f"杭州{BRAND}科技有限公司",
    "id": "ID-SECRET",
    "key": "KEY4711SECRET",
    "alias": f"{ALIAS}+贸易有限公司",
    "place": "西藏那曲市秘密路9号",
    "kept": "6222-0000-4711",
}
LISTED = 40


def build(names, style="fasttext"):
    """The first names of the examples, and then the secret record."""
    name, label, key, alias, place, kept = SECRET.values()
    return alphaembed.build(
        [*names[:LISTED], name],
        ids=[*map(str, range(LISTED)), label],
        keys=[*(f"K{row}" for row in range(LISTED)), key],
        aliases=[""] * LISTED + [alias],
        places=["深圳"] * LISTED + [place],
        keep={"account": [""] * LISTED + [kept]},
        recipe=alphaembed.Recipe(style=style, character_walks=1),
        threads=1,
    )


@pytest.fixture(scope="module")
def built(names, tmp_path_factory):
    path = tmp_path_factory.mktemp("secret") / "model"
    build(names).save(path)
    return path


@pytest.fixture
def model(built, tmp_path):
    return shutil.copytree(built, tmp_path / "model")


def contents(folder):
    return [file.read_bytes() for file in folder.rglob("*") if file.is_file()]


def holds(blobs, text):
    """As UTF-8, or as 64-bit tokens at any alignment."""
    codes = [ord(char) for char in text]
    for blob in blobs:
        if text.encode() in blob:
            return True
        at = -1
        while (at := blob.find(codes[0].to_bytes(4, "little")[:2], at + 1, len(blob) - 8 * len(codes) + 2)) >= 0:
            if (np.frombuffer(blob, "<i8", len(codes), at) & CODE).tolist() == codes:
                return True
    return False


@pytest.mark.parametrize("others", [0, LISTED // 2], ids=["erased", "indexed again"])
def test_nothing_of_a_removed_record_is_in_the_folder_or_a_pickle(model, others):
    secrets = [*SECRET.values(), BRAND, BRAND[:2], BRAND[1:], ALIAS]
    index = alphaembed.load(model)
    assert all(holds(contents(model), text) for text in secrets)
    assert BRAND in index.words.vectors
    index.remove([SECRET["id"], *range(others)])
    unsaved = pickle.dumps(index)
    index.save(model)
    blobs = [*contents(model), unsaved, pickle.dumps(index)]
    assert [text for text in secrets if holds(blobs, text)] == []
    assert len(alphaembed.load(model)) == len(pickle.loads(unsaved)) == LISTED - others


def test_no_hash_syllable_or_place_of_a_removed_record_is_left(built):
    index = alphaembed.load(built)
    before = index.listing.parts[0].segment
    index.remove([SECRET["id"]])
    part = index.listing.parts[0]
    assert len(part.segment.ids.hashes) == len(part.segment.keys.hashes) == LISTED
    assert before.sites[LISTED].any()
    assert not part.segment.sites[LISTED].any()
    assert part.segment.entries.identities[part.hidden].tolist() == [0, 0]
    # The name is filed from its place and from its brand, and the alias has no place.
    assert len(before.prefixes.keys) - len(part.segment.prefixes.keys) == 3


def test_every_array_of_a_segment_is_erased_or_known_to_hold_no_text(built):
    index = alphaembed.load(built)
    before = by_file(index.listing.parts[0].segment)
    index.remove([SECRET["id"]])
    untouched = {file for file, array in by_file(index.listing.parts[0].segment).items() if array is before[file]}
    assert {file.removesuffix(".npy") for file in untouched} == {
        *("entries.names.starts", "entries.is_alias", "entries.obscurity"),
        *("entries.postings.buckets", "entries.postings.entries", "members.starts", "members.records"),
        *("prefixes.entries", "prefixes.prominence"),
    }


def test_a_removal_writes_only_what_changed_and_readers_go_on(model, names):
    reader, before = alphaembed.load(model), set(model.glob("*/*.npy"))
    with alphaembed.update(model) as index:
        index.remove([SECRET["id"]])
    first = set(model.glob("*/*.npy"))
    assert not [file for file in first - before if file.name.startswith(("entries.postings", "alphabet", "lexicon"))]
    with alphaembed.update(model) as index:
        index.remove(["1"])
    assert not [file for file in set(model.glob("*/*.npy")) - first if file.name.startswith("records.kept")]
    assert len(list(model.glob("*/*.npy"))) == len(before) + 1
    assert reader.search(BRAND)[0].id == SECRET["id"]
    index = alphaembed.load(model)
    assert index.search(MISREMEMBERED)[0].name == TENCENT
    assert index.model.id == reader.model.id
    assert np.array_equal(index.encode([SECRET["name"], *names]), reader.encode([SECRET["name"], *names]))
    assert index.rescore(BRAND, [SECRET["name"], *names]) == reader.rescore(BRAND, [SECRET["name"], *names])


def test_the_next_save_deletes_what_a_killed_one_left(model, built):
    with alphaembed.update(model) as index:
        index.remove([SECRET["id"]])
    shutil.copytree(built, model, dirs_exist_ok=True, ignore=shutil.ignore_patterns("model.json"))
    with alphaembed.update(model):
        pass
    assert not holds(contents(model), BRAND)


def test_a_word_stays_until_the_last_record_that_has_it_goes(built):
    index = alphaembed.load(built)
    index.add(["另一家公司", SECRET["name"]], ids=["alias", "twin"], aliases=[f"老{BRAND}商行", ""])
    for label in (SECRET["id"], "twin", "alias"):
        assert BRAND in index.words.vectors
        assert index.search(BRAND)[0].id in (SECRET["id"], "twin", "alias")
        index.remove([label])
    assert BRAND not in index.words.vectors


@pytest.mark.parametrize("style", ["fasttext", "combination"])
def test_the_graph_keeps_the_nodes_of_a_list_without_the_record_and_their_edges(names, style):
    index = build(names, style)
    before = index.words
    index.remove([SECRET["id"]])
    recipe = alphaembed.Recipe(style=style, character_walks=1)
    without = alphaembed.build(names[:LISTED], recipe=recipe, threads=1).words.graph
    labels = index.words.graph.labels
    assert set(without.labels) <= set(labels)
    assert not {BRAND, f"subword:{BRAND[:2]}", "pinyin:qi'ling'xiao", "pinyin:qi'ling"} & set(labels)
    rows = [before.vectors.rows[label] for label in labels]
    assert (before.graph.to_scipy()[rows][:, rows] != index.words.graph.to_scipy()).nnz == 0
    assert np.array_equal(before.vectors.matrix[rows], index.words.vectors.matrix)


def test_an_ignored_key_goes_with_its_last_record(index_of, names, tmp_path):
    shared = ["华为技术有限公司", "小米汽车有限公司", "比亚迪汽车有限公司", TENCENT]
    index = index_of([*shared, *names[:LISTED]], keys=[SECRET["key"]] * 4 + [f"K{row}" for row in range(LISTED)])
    index.remove(["1", "2", "3"])
    assert index.listing.ignored_keys == {SECRET["key"]}
    index.save(tmp_path / "model")
    index.remove(["4"])
    assert not holds([pickle.dumps(index)], SECRET["key"])
    index.save(tmp_path / "model")
    assert not holds(contents(tmp_path / "model"), SECRET["key"])


@settings(max_examples=20, deadline=None, derandomize=True, database=None)
@given(st.lists(st.integers(0, LISTED), min_size=1, max_size=8, unique=True))
def test_erasing_records_finds_what_hiding_them_would(built, names, rows):
    index = alphaembed.load(built)
    marked = index.listing.parts[0].without(np.array(rows))
    hiding = alphaembed.Index(index.model, replace(index.listing, parts=(marked,)))
    for label in index.listing.cells("id", rows):
        index.remove([label])
    queries = [name[:length] for name in [*names[:LISTED], SECRET["name"], ALIAS] for length in (2, 5, 99)]
    for prefix in (False, True):
        assert index.search_many(queries, prefix=prefix) == hiding.search_many(queries, prefix=prefix)
    columns = {"keys": [f"K{row}" for row in range(len(queries))], "places": ["深圳"] * len(queries)}
    assert index.match(queries, **columns) == hiding.match(queries, **columns)


def test_completions_are_the_same_in_every_tier_of_a_longer_list(index_of):
    brands = map("".join, itertools.product("恒润鑫泰宏远嘉瑞华", repeat=3))
    listed = [f"{city}{brand}机械有限公司" for brand in brands for city in ("北京", "")]
    index, rows = index_of(listed), np.arange(0, len(listed), 7)
    hiding = alphaembed.Index(index.model, replace(index.listing, parts=(index.listing.parts[0].without(rows),)))
    index.remove(rows + 1)
    assert len(index.listing.parts[0].segment.prefixes.tiers) > 2
    queries = [name[:4] for name in listed[::3]]
    assert index.search_many(queries, prefix=True) == hiding.search_many(queries, prefix=True)


def test_a_word_is_kept_just_if_a_remaining_name_has_it(index, names, monkeypatch):
    def words_of(index):
        graph = index.words.graph
        return {label for label, kind in zip(graph.labels, graph.kinds, strict=True) if kind == Kind.WORD}

    monkeypatch.setattr(forgetting, "_NAMES_AT_ONCE", 50)
    shrinking, words = alphaembed.Index(index.model, index.listing), words_of(index)
    for removed in (0, 20, 200, len(names)):
        shrinking.remove(range(len(names) - len(shrinking) + 1, removed + 1))
        remaining = " ".join(map(alphaembed.normalise, names[removed:]))
        assert words_of(shrinking) == {word for word in words if word in remaining}


def test_a_removed_name_leaves_no_vector(model):
    vectors = [row.tobytes() for row in alphaembed.load(model).encode([SECRET["name"], SECRET["alias"]], dtype="int8")]
    assert all(any(vector in blob for blob in contents(model)) for vector in vectors)
    with alphaembed.update(model) as index:
        index.remove([SECRET["id"]])
    assert not any(vector in blob for blob in contents(model) for vector in vectors)
