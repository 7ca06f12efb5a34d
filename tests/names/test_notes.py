import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alphaembed.names.marks import marks_by_row
from alphaembed.names.notes import Reading, Trust, find_readings
from alphaembed.names.notes.characters import prepare
from alphaembed.names.notes.evidence import Evidence, evidence_in
from alphaembed.names.notes.readings import read_cells
from alphaembed.names.notes.screening import rows_to_read
from alphaembed.names.notes.splitting import split
from alphaembed.names.notes.words import LONGEST_WORD, chinese_words_of, ends_with, expand, kind_words, patterns
from alphaembed.names.parser import tokenise
from alphaembed.names.vocabulary import default_lexicon, sections

X, Y = "杭州青砚软件有限公司", "宁波澜石机械有限公司"
COMPANIES = [X, f"{X}上海分公司", "青砚科技（深圳）有限公司", "青砚软件有限公司", "上海汇青有限公司"]
CHINESE_NAMES = [*COMPANIES, "青砚第3机械厂", "青砚机械", "合肥市第三十八中学"]


def readings(*cells):
    lexicon = default_lexicon()
    return find_readings(cells, tokenise(cells, lexicon), marks_by_row(cells), lexicon)


def screened_in(*cells):
    lexicon = default_lexicon()
    return rows_to_read(tokenise(cells, lexicon), marks_by_row(cells), lexicon).tolist()


def trusted(cell, trust):
    return [reading for reading in read_cells([cell], default_lexicon())[0] if reading.trust == trust]


def set_aside(cell):
    return next((reading.aside for reading in trusted(cell, Trust.SURE)), "")


def pieces(cell):
    return split(prepare([cell], default_lexicon())[0])


def test_readings_come_by_row():
    assert readings(X, f"收{X}退款（停用）", "", f"{X}（原名：{Y}）") == {
        1: [Reading(X, 0, Trust.SURE, "收 退款 停用")],
        3: [Reading(X, 0, Trust.SURE, f"原名 {Y}"), Reading(Y, 1, Trust.SURE, f"{X} 原名")],
    }


def test_every_pattern_finds_its_example():
    for title, lines in patterns().items():
        for example, pattern in lines.items():
            assert re.search(expand(pattern), example), (title, example)


def test_no_listed_word_is_too_long_to_be_found():
    assert max(len(word) for title in sections("notes.txt") for word in chinese_words_of(title)) <= LONGEST_WORD


@pytest.mark.parametrize(
    ("cell", "texts"),
    [
        ("Qiyan Co., Ltd", ["qiyan co., ltd"]),
        ("Qiyan - Finance", ["qiyan", "finance"]),
        ("青砚科技（深圳）有限公司", ["青砚科技(深圳)有限公司"]),
        ("青砚有限公司（停用）财务部", ["青砚有限公司", "停用", "财务部"]),
        ("Qiyan (Nanjing), Inc.", ["qiyan (nanjing), inc"]),
        ("青砚（深圳/上海）科技", ["青砚", "深圳", "上海", "科技"]),
        ("<td>青硯&amp;nbsp;</td>", ["青砚"]),
    ],
)
def test_where_a_cell_is_cut(cell, texts):
    assert [piece.text for piece in pieces(cell)] == texts


@pytest.mark.parametrize(
    ("quality", "having", "lacking"),
    [
        ("is_place", "浙江杭州", "杭州分公司"),
        ("is_form", "股份有限公司", "科技有限公司"),
        ("starts_with_place", "杭州青砚", "长兴青砚"),
        ("ends_in_trade", "青砚包装", "青砚包装有限公司"),
        ("has_brand", "上海青砚有限公司", "上海体育用品有限公司"),
        ("has_brand", "长兴机械", "杭州机械"),
        ("has_own_words", "中国建筑有限公司", "湖南有限公司"),
        ("is_complete", "青砚机械厂", "青砚机械"),
        ("is_limited", "青砚有限公司", "上海分公司"),
        ("is_bank", "青砚银行", "商业银行"),
    ],
)
def test_what_a_piece_looks_like(quality, having, lacking):
    assert [getattr(piece, quality) for piece in pieces(f"{having} {lacking}")] == [True, False]


@pytest.mark.parametrize(
    ("evidence", "text"),
    [
        (evidence, text)
        for evidence, texts in {
            Evidence.STRONG: "应付账款 税率13 2202应付账款 尾款 勿选 品管课 业务一部 王经理 老徐 欧阳明 采购部牛犇",
            Evidence.WEAK: "张伟 草稿 财务管理",
            Evidence.ORDINARY: "建设 草稿科技",
            Evidence.UNKNOWN: "越南货款 13 门市部 门柿部 牛犇 货款牛犇 张伟电器 代付",
        }.items()
        for text in texts.split()
    ],
)
def test_the_evidence_in_a_text(evidence, text):
    assert evidence_in(text) == evidence


@pytest.mark.parametrize(
    ("cell", "notes", "similar", "its_notes"),
    [
        # Whole pieces.
        (f"{X} 联系人：万象城", "联系人 万象城", f"{X} 门店：万象城", ""),
        (f"{X} 地址：杭州 青砚园", "地址 杭州 青砚园", f"{X} 地址：杭州 青砚店", "地址 杭州"),
        (f"{X}_102", "102", f"{X}（102）", ""),
        (f"中标方：{X}", "中标方", f"中标方 {X}", ""),
        (f"十二、{X}", "十二", f"十二 {X}", ""),
        # Sites.
        (f"{X} 业务部", "业务部", f"{X} 上海业务部", ""),
        (f"{X} V1024", "V1024", f"{X} SH102", ""),
        ("青砚中学 财务部", "财务部", "青砚中学 光明部", ""),
        (f"{X}（20481）", "20481", "青砚便利店（20481）", ""),
        ("Velto Ltd - Finance", "Finance", "Velto - Finance", ""),
        # Memos.
        ("青砚机械厂货款", "货款", f"{X}幼儿园", ""),
        (f"{X}货款", "货款", f"{X}的供应商", ""),
        (f"{X}联系人张伟", "联系人张伟", f"{X}手机城", ""),
        (f"网银转账{X}", "网银转账", "收藏品有限公司", ""),
        (f"计提{X}仓储费", "计提 仓储费", "化工部湖南青砚机械厂", ""),
        ("转账上海青砚有限公司", "转账", "转账上海有限公司", ""),
        ("付杭州青砚食品厂货款", "付 货款", "付家庄食品厂货款", "货款"),
        # Neighbours.
        (f"{X}（青砚银行）", "青砚银行", "青砚银行－澜石基金", ""),
        ("青砚银行 张伟", "张伟", "张伟 青砚银行", ""),
        ("青砚银行 澜石有限公司", "青砚银行", "青砚银行 Singapore Pte. Ltd.", ""),
        (f"{X} 牛犇 13800138000", "牛犇 13800138000", f"{X} 牛犇", ""),
        (f"{X} 联系人：张伟", "联系人 张伟", f"{X} 收款人：张伟", "收款人"),
        ("青砚便利店 编号：20481", "编号 20481", "青砚便利店 20481", ""),
        (f"{X} 停用 上海分公司", "停用", "中国 青砚 财务 有限公司", ""),
        ("张伟 上海青砚有限公司", "张伟", "张伟 体育用品有限公司", ""),
    ],
)
def test_each_rule_tells_two_similar_cells_apart(cell, notes, similar, its_notes):
    assert (set_aside(cell), set_aside(similar)) == (notes, its_notes)


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        (f"{X}于2019年更名为{Y}", [Y, X]),
        (f"{X}（已更名）", [X]),
        (f"{X}（原：{Y}）", [X, Y]),
        (f"{X}（由{Y}更名而来）", [X, Y]),
        (f"{X}（原青砚澜软件有限公司）", [X, "青砚澜软件有限公司"]),
        (f"{X}（原野科技有限公司）", [f"{X}（原野科技有限公司）"]),
        (f"{X}（原油销售有限公司）", [f"{X}（原油销售有限公司）"]),
        (f"{X}（原名{Y}）上海分公司", [f"{X} 上海分公司", f"{Y}）上海分公司"]),
    ],
)
def test_the_present_name_comes_first(cell, names):
    assert [reading.text for reading in trusted(cell, Trust.SURE)] == names


@pytest.mark.parametrize(
    ("cell", "parts", "whole"),
    [
        (f"{X}（越南）", [X], f"{X} 上海分公司"),
        ("澜石上海青砚有限公司", ["上海青砚有限公司"], "上海青砚有限公司"),
        ("青砚有限公司-U", ["青砚有限公司"], "青砚科技-U"),
        (f"{X} 幼儿园", [X], f"{X}幼儿园"),
        ("青砚 万象城", ["青砚"], "青砚 精密机械厂"),
        (f"{X} 澜石有限公司", [X, "澜石有限公司"], "青砚 澜石机械厂"),
        (f"{X}（上海）", [X], f"{X}（集团）"),
    ],
)
def test_a_part_that_could_be_a_whole_name(cell, parts, whole):
    assert [reading.text for reading in trusted(cell, Trust.PART)] == parts
    assert not trusted(whole, Trust.PART)


def test_clean_names_are_not_read():
    assert screened_in(*CHINESE_NAMES, "Qiyan Steel Ltd") == []


NOTE_SECTIONS = ("bookkeeping", "verb", "detail", "comment", "office", "status", "english")
NOTES = st.one_of(
    *(st.sampled_from(sections("notes.txt")[title]) for title in NOTE_SECTIONS),
    st.sampled_from([example for title in ("format", "address", "statement") for example in patterns()[title]]),
    st.sampled_from([f"{words}{Y}" for title in ("former name", "present name") for words in patterns()[title]]),
    st.sampled_from(["张伟", "王经理", "品管课", "青砚银行"]),
)
SET_OFF = ["{name} {note}", "{name}（{note}）", "{name}/{note}", "{note} {name}", "【{note}】{name}", "{note}：{name}"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(NOTES)
def test_screening_passes_on_the_notes_that_reading_finds(note):
    cells = []
    if note not in kind_words():
        cells += [shape.format(name=name, note=note) for shape in SET_OFF for name in CHINESE_NAMES]
    if not ends_with(note, "last character"):
        cells += [name + note for name in [*COMPANIES, "Qiyan Steel Ltd "]]
    passed_on = {cells[row] for row in screened_in(*cells)}
    assert [cell for cell in cells if cell not in passed_on and set_aside(cell)] == []
