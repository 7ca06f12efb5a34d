import random
from dataclasses import astuple

import pytest

from alphaembed import InputError, normalise, parse


@pytest.mark.parametrize(
    ("written", "normal"),
    [
        ("腾讯科技（深圳）有限公司", "腾讯科技深圳有限公司"),
        ("騰訊科技(深圳) 有限公司", "腾讯科技深圳有限公司"),
        ("ＴＣＬ　科技", "tcl科技"),
        ("⻄⻔子\u200b中国\ufeff", "西门子中国"),
        ("乾照光电", "乾照光电"),
        ("Nestlé", "nestle"),
        ("Nestle\u0301", "nestle"),
        ("㈱𠮷田", "株𠮷田"),
        ("\0\ud800—…", ""),
    ],
)
def test_normalise(written, normal):
    assert normalise(written) == normal


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("腾讯科技（深圳）有限公司", "深圳|腾讯|科技|有限公司|"),
        ("深圳市腾讯计算机系统有限公司西安分公司", "深圳市|腾讯|计算机系统|有限公司|西安分公司"),
        ("TCL科技集团股份有限公司", "|TCL|科技|集团股份有限公司|"),
        ("3M中国有限公司", "中国|3M||有限公司|"),
        ("58同城", "|58同城|||"),
        ("華為技術有限公司", "|華為|技術|有限公司|"),
        ("招商银行杭州分行", "|招商|银行||杭州分行"),
        ("林州市联鑫机械制造厂", "林州市|联鑫|机械制造|厂|"),
        ("广州市政工程有限公司", "广州||市政工程|有限公司|"),
        ("华星电子公司", "|华星|电子|公司|"),
        ("上海三枪（集团）有限公司", "上海|三枪||集团有限公司|"),
        ("长安", "|长安|||"),
        ("*ST美讯", "|美讯|||"),
        ("", "||||"),
    ],
)
def test_parse(name, fields):
    assert "|".join(astuple(parse(name))) == fields


def test_fields_hold_every_character_once_and_normalising_is_stable(names):
    generator = random.Random(0)
    pieces = [name[start : start + size] for name in names for start in range(0, len(name), 3) for size in (1, 3, 6)]
    for _ in range(3000):
        name = "一" + "".join(generator.choices(pieces, k=generator.randint(0, 6))) + "一"
        assert sorted(normalise("".join(astuple(parse(name))))) == sorted(normalise(name)), name
        assert normalise(normalise(name)) == normalise(name)


def test_an_overlong_name_is_refused():
    with pytest.raises(InputError, match="at most 256"):
        parse("华" * 257)
