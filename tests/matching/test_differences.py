"""A difference that is not recognised sends a row to review, and keeps two rows apart."""

import csv

import pytest
from conftest import ROOT, fault_columns
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import alphaembed

QIYA, HUAXIN, FACTORY = "宁波奇亚新能源科技有限公司", "上海华信环保科技有限公司", "扬中市华宏电器仪表厂"
OTHER, BANK = "成都鹿鸣涧食品有限公司", "中国工商银行股份有限公司"
with (ROOT / "tests/data/faults/pairs.tsv").open(encoding="utf-8") as file:
    DIFFERENT = [(query, name) for query, name, same in csv.reader(file, delimiter="\t") if same == "no"]
DIFFERENT += [("Norvane Steel Oy", "Norvane Steel AB"), ("Bank of the East", "东莞银行股份有限公司")]
# A cell, the listed name that it resembles, and what sets them apart.
QUALIFIED = [
    *(
        (f"{QIYA}{tail}", QIYA, tail.strip("（）- "))
        for tail in ("（越南）", "（香港）", " 万象城", "（102）", "-1023店")
    ),
    *((f"{name}{tail}", name, tail) for name in (QIYA, FACTORY) for tail in ("幼儿园", "食堂", "工会")),
    *((f"{lead}{name}", name, lead) for name in (HUAXIN, FACTORY) for lead in ("爱回收", "转转", "汇付")),
    *((f"{QIYA}{link}{OTHER}", QIYA, OTHER) for link in (" c/o ", " 代 ", "/", "、", "")),
    (f"{OTHER} c/o {QIYA}", QIYA, OTHER),
    (f"{QIYA}与{OTHER}联合体", QIYA, "联合体"),
    (f"V31571 {QIYA}（泰国）（停用）", QIYA, "泰国"),
    (f"{QIYA} 门店：万象城", QIYA, "万象城"),
    *(
        (f"{QIYA}（{tail}）", QIYA, tail)
        for tail in ("加盟", "越南办", "马来", "SH1023", "南京路100号", "手机城", "未央")
    ),
    *((f"{QIYA}{tail}", QIYA, tail) for tail in ("的供应商", "经销商")),
    *((f"{BANK}－{fund}", BANK, fund[-2:]) for fund in ("量化对冲5号", "客户资金", "企业年金计划")),
    ("汇青砚网络股份有限公司", "青砚网络股份有限公司", "汇"),
    ("58 青砚网络股份有限公司", "青砚网络股份有限公司", "58"),
    ("Aldren Ltd (IT)", "Aldren Ltd", "IT"),
    (f"{BANK}－华岚沪深300交易型开放式指数证券投资基金", BANK, "华岚"),
    ("无锡芷岫电池（越南）有限公司", "无锡芷岫电池有限公司", "越南"),
    ("香港华为技术有限公司", "华为技术有限公司", "香港"),
    ("全家便利店（20481）", "全家便利店", "20481"),
    ("Velto 471", "Velto", "471"),
    ("Aldren Ltd (UK)", "Aldren Ltd", "UK"),
    ("Aldren Ltd / Fairbanks Ltd", "Aldren Ltd", "Fairbanks"),
    ("Norvane Steel Ltd", "Norvane Steel GmbH", "Ltd"),
    ("Norvane Steel Pte Ltd", "Norvane Steel Pty Ltd", "Pte"),
]
MARKED = [
    ("嘉兴澜石1-2号股权投资合伙企业", "嘉兴澜石12号股权投资合伙企业"),
    ("嘉兴澜石1-11号股权投资合伙企业", "嘉兴澜石11-1号股权投资合伙企业"),
    ("上海*明贸易有限公司", "上海明贸易有限公司"),
    ("上海?明贸易有限公司", "上海明贸易有限公司"),
    ("上海_明贸易有限公司", "上海明贸易有限公司"),
    ("深圳市A-教育科技有限公司", "深圳市A教育科技有限公司"),
    ("A+", "A"),
    ("C++ Studio", "C# Studio"),
    ("H&M Trading Ltd", "HM Trading Ltd"),
    ("Công ty TNHH Hòa Phú", "Công ty TNHH Hoa Phủ"),
    ("บริษัท ข้าว จำกัด", "บริษัท ขาว จำกัด"),
]


@pytest.mark.parametrize(("query", "name"), DIFFERENT, ids=range(len(DIFFERENT)))
def test_known_different_organisations(list_of, query, name):
    assert list_of(name).match([query])[0].match is None
    reverse = list_of(query).match([name])[0].match
    assert reverse is None or reverse.name == name


@pytest.mark.parametrize(("cell", "name", "difference"), QUALIFIED, ids=range(len(QUALIFIED)))
def test_the_likely_record_is_nearest_and_why_gives_the_difference(list_of, cell, name, difference):
    index = list_of(name)
    for least in (0.1, 0.6):
        found = index.match([cell], min_confidence=least)[0]
        assert (found.match, found.nearest.name) == (None, name)
        assert difference in found.reason
    assert index.search(cell)[0].confidence <= 0.5


def test_the_same_holds_when_the_list_has_the_cell(index_of):
    # A query that lacks one character of a brand has a slip in it, which is the ranker's to judge.
    pairs = [(cell, name) for cell, name, difference in QUALIFIED if len(difference) > 1]
    assert [cell for cell, name in pairs if index_of([cell]).match([name])[0].match] == []


@pytest.mark.parametrize(("one", "other"), MARKED, ids=range(len(MARKED)))
def test_exact_means_the_same_name(index_of, one, other):
    for query, name in ((one, other), (other, one)):
        index = index_of([name])
        found = index.match([query])[0]
        assert (found.status, found.nearest.name) == ("ambiguous", name)
        assert max(found.nearest.score, index.search(query)[0].score, *index.rescore(query, [name])) < 1
        assert index.explain(query, name)
    both = index_of([one, other]).match([one, other])
    assert [(found.status, found.match.name) for found in both] == [("exact", one), ("exact", other)]


@pytest.mark.parametrize(
    ("query", "name", "status"),
    [
        ("Nestle Waters", "Nestlé Waters", "matched"),
        ("Nestle\u0301 Waters", "NESTLÉ WATERS", "exact"),
        ("嘉兴澜石１—２号股权投资合伙企业", "嘉兴澜石1-2号股权投资合伙企业", "exact"),
        ("Halden Roe Co.", "Halden & Roe Co.", "matched"),
        ("Norvane Steel Limited", "Norvane Steel Co., Ltd.", "matched"),
        ("Norvane Steel", "Norvane Steel GmbH", "matched"),
        (f"★{QIYA}*", QIYA, "matched"),
        ("*ST美讯", "ST美讯", "exact"),
    ],
)
def test_a_recognised_difference_is_no_obstacle(index_of, query, name, status):
    assert index_of([name]).match([query])[0].status == status


def test_a_name_without_accents_does_not_choose_between_two_that_have_them(index_of):
    assert index_of(["Hòa Phú", "Hoa Phủ"]).match(["Hoa Phu"])[0].status == "ambiguous"


@pytest.mark.usefixtures("no_training")
def test_dedupe_lists_these_pairs_and_merges_none():
    files = ["funds", "outlet_numbers", "two_parties", "country_note", "trailing_number", "marks"]
    pairs = [*(each[:2] for each in QUALIFIED), *MARKED]
    cells = [cell for name in files for cell in fault_columns(f"{name}.csv")[0]]
    cells = list(dict.fromkeys([*cells, *(cell for pair in [*pairs, *DIFFERENT] for cell in pair)]))
    found = alphaembed.dedupe(cells)
    group_of = dict(zip(cells, found.groups, strict=True))
    merged = [cell for cell in cells if found.groups.count(group_of[cell]) > 1]
    # These differ only in punctuation, or in real notes.
    same = [QIYA + link + OTHER for link in ("/", "、", "")] + [f"V31571 {QIYA}（泰国）（停用）", f"{QIYA}（泰国）"]
    assert set(merged) == set(same)
    listed = {frozenset((pair.group, pair.other_group)) for pair in found.review}
    # Written in one piece, a kindergarten or a union is plainly a body of its own, as a branch is.
    pairs = [pair for pair in pairs if not pair[0].endswith(("幼儿园", "工会"))]
    pairs += [("郑州豫岚集团有限公司 幼儿园", "郑州豫岚集团有限公司")]
    pairs += [("Aldren Ltd (US)", "Aldren Ltd"), ("中石化加油站（105）", "中石化加油站（212）")]
    assert [pair for pair in pairs if frozenset(map(group_of.get, pair)) not in listed] == []


# Characters and signs that are in no word of a note, and no person's name.
UNKNOWN = st.text("砚泊岫涧芷檀樾珩鹭沅濯荻菡霁", min_size=2, max_size=4)
NOTES = st.sampled_from(["", "（停用）", " 财务部", " 编码：31571", " 联系人：张伟"])
SHAPES = ["{name}（{x}）", "{name} {x}", "{name}-{x}", "{name}{x}", "{x}{name}", "{x}-{name}", "【{x}】{name}"]


@st.composite
def unrecognised_cells(draw):
    """A name, and the same with something unrecognised in it or beside it, and perhaps a real note as well."""
    name = draw(st.sampled_from([QIYA, FACTORY, "华为技术有限公司"]))
    kind = draw(st.sampled_from(["word", "number", "sign"]))
    if kind == "word":
        extra = draw(UNKNOWN)
        cell = draw(st.sampled_from(SHAPES)).format(name=name, x=extra)
    elif kind == "number":
        extra = str(draw(st.integers(1, 999)))
        cell = draw(st.sampled_from(SHAPES[:4])).format(name=name, x=extra)
    else:
        at, sign = draw(st.integers(1, len(name) - 1)), draw(st.sampled_from("*+#?□%"))
        extra, cell = f"{at}{sign}", name[:at] + sign + name[at:]
    return name, extra, cell + draw(NOTES)


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(unrecognised_cells())
def test_a_cell_with_anything_unrecognised_is_never_matched(index, drawn):
    name, _, cell = drawn
    listed = alphaembed.Index(index.model)
    listed.add([name])
    assert listed.match([cell], min_confidence=0.1)[0].match is None


@settings(max_examples=3, phases=[Phase.generate], derandomize=True, database=None, deadline=None)
@given(st.randoms(), st.lists(unrecognised_cells(), min_size=60, max_size=60))
def test_two_cells_that_differ_in_anything_unrecognised_never_merge(chance, drawn):
    drawn = [*drawn, *((name, "", name) for name, _, _ in drawn)]
    chance.shuffle(drawn)
    groups = alphaembed.dedupe([cell for _, _, cell in drawn]).groups
    members = {(group, name, extra) for group, (name, extra, _) in zip(groups, drawn, strict=True)}
    assert len(members) == len(set(groups))
