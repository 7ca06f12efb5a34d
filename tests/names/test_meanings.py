import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alphaembed.names import places, tokens
from alphaembed.names.kinds import KINDS
from alphaembed.names.parser import parse, tokenise
from alphaembed.names.vocabulary import default_lexicon, synonyms


def meanings(name, flag):
    starts = flag | tokens.WORD_START
    found = tokenise([name], default_lexicon()).tokens.tolist()
    return [(token >> tokens.MEANING_SHIFT) & (tokens.MEANINGS - 1) for token in found if token & starts == starts]


def spelt(value, digits, units):
    """As in 三百零五."""
    text = "".join(
        digits[int(digit)] + unit * (digit != "0")
        for digit, unit in zip(str(value), units[-len(str(value)) :], strict=True)
    )
    return text.rstrip(digits[0])


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.integers(1, 999))
def test_a_number_has_one_value_in_every_script(value):
    by_digit = "".join("〇一二三四五六七八九"[int(digit)] for digit in str(value))
    usual, formal = (
        spelt(value, "零一二三四五六七八九", ["百", "十", ""]),
        spelt(value, "零壹贰叁肆伍陆柒捌玖", ["佰", "拾", ""]),
    )
    for text in (value, by_digit, usual, formal, usual.removeprefix("一") if 10 <= value < 20 else usual):
        assert meanings(f"嘉兴澜石第{text}号投资合伙企业", tokens.NUMBER) == [value], text


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Larkfield Capital Fund XIV LP", [14]),
        ("Larkfield Capital Fund Ⅲ LP", [3]),
        ("Harbin Third Machinery Factory", [3]),
        ("澜石IX号投资中心", [9]),
        ("合肥三十八中", [38]),
        ("杭州第一五金厂", [1]),
        ("九江三星百货有限公司", []),
        ("Xi Yang Trading Co", []),
    ],
)
def test_what_counts_as_a_number(name, values):
    assert meanings(name, tokens.NUMBER) == values


def test_a_series_is_not_a_count():
    values = [meanings(f"澜石{label}期投资中心", tokens.NUMBER) for label in ("甲", "乙", "一", "A", "B")]
    assert len({value for (value,) in values}) == 5


def code_of(name):
    return default_lexicon().places[meanings(f"{name}鸿柏机械有限公司", tokens.PLACE)[0]].tolist()


def test_a_place_keeps_its_code_under_other_names():
    assert code_of("襄樊市") == code_of("襄阳市") == code_of("襄阳")[:1] + [0] * 3 == [420600, 0, 0, 0]
    assert code_of("奉化市") == code_of("奉化区")
    assert code_of("长沙县") != code_of("长沙市")
    for former, present in synonyms("place"):
        assert set(code_of(former)) & set(code_of(present)) - {0}, former


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("北京大学第三医院", "北京||大学||第三医院"),
        ("哈尔滨市第三中学校", "哈尔滨市|第三|中学校||"),
        ("合肥38中北校区", "合肥|38|中||北校区"),
        ("诸暨中学", "诸暨||中学||"),
        ("Zhe Jiang Supor Machinery Co., Ltd.", "Zhe Jiang|Supor|Machinery|Co., Ltd|"),
    ],
)
def test_bodies_and_english_names_have_fields_too(name, fields):
    parts = parse(name)
    assert "|".join((parts.region, parts.brand, parts.trade, parts.legal_form, parts.branch)) == fields


def test_the_tables_fit_a_token():
    assert len(KINDS) < 63
    assert len(default_lexicon().places) < tokens.MEANINGS
    assert max(len(codes) for codes in places.spellings(places.regions()).values()) <= places.NAMESAKES
