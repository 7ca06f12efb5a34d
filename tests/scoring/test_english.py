"""How an English name is aligned with a Chinese one. These read the features, so no weights can sway them."""

import numpy as np
import pytest

import alphaembed
from alphaembed.matching.examples import collect
from alphaembed.names.parser import tokenise
from alphaembed.names.places import regions
from alphaembed.scoring.features import COLUMNS, SIZE
from alphaembed.scoring.pairs import compare_tokens
from alphaembed.scoring.ranking import Details


def measured(index, query, name):
    """The columns that have a value."""
    details = Details(np.zeros((1, 1, SIZE), np.float32))
    compare_tokens(index.model, *(tokenise([text], index.model.tables.lexicon) for text in (query, name)), details)
    return {column for column, value in zip(COLUMNS, details.features[0, 0], strict=True) if abs(value) > 1e-6}


@pytest.mark.parametrize(
    ("query", "name", "rendering"),
    [
        ("Huizhou University", "惠州学院", "rarer"),
        ("Department of Justice of Gansu Province", "甘肃省司法厅", "usual"),
        ("Qingyan Academy of Forestry Sciences", "青砚林业科学院", "shared"),
        ("Zhiwei College of Qingyan University", "青砚大学芷蔚学院", "spelt"),
        ("Qingyan Observatories", "青砚天文台", "usual"),
        ("Qingyan Lubricants", "青砚润", "partial"),
        ("Wing Cheung Trading Ltd", "永祥貿易有限公司", "romanised"),
        ("Shingfat Trading Ltd", "盛发贸易有限公司", "romanised"),
        ("Hsin Chiao Trading Co.", "欣桥贸易有限公司", "romanised"),
        ("QY Trading Co.", "青砚贸易有限公司", "initials"),
        ("Shaoxing 38th Middle School", "绍兴市第三十八中学", "literal"),
        ("Shaoxing City 3rd Middle School", "绍兴市第三中学", "literal"),
        ("Seventeenth Middle School of Shimen County", "石门县第十七中学", "literal"),
    ],
)
def test_a_translation_accounts_for_all_of_both_names(index, query, name, rendering):
    assert {f"english_found.{rendering}", "english_whole.query", "english_whole.name"} <= measured(index, query, name)


@pytest.mark.parametrize(
    ("query", "name", "lost"),
    [
        ("Huizhou University", "福州大学", "place"),
        ("Bank of the South", "南京银行股份有限公司", "known"),
        ("Qingyan Electronics Co.", "青砚电力有限公司", None),
        ("Qingyan Hospital", "青砚学院", "known"),
        ("Shaoxing Middle School", "绍兴小学", "known"),
        ("Shaoxing Second Middle School", "绍兴市第二十中学", "unknown"),
        ("Shaoxing First Middle School", "绍兴市第十一中学", "unknown"),
        ("Lanshi Trading Co.", "青砚贸易有限公司", "pinyin"),
        ("Wing Cheung Trading Ltd", "青砚贸易有限公司", "unknown"),
    ],
)
def test_another_word_is_not_accounted_for(index, query, name, lost):
    columns = measured(index, query, name)
    assert "english_whole.name" not in columns
    assert lost is None or {f"english_lost.{lost}", "english_conflict"} <= columns


@pytest.mark.parametrize("query", ["青砚贸易", "qingyan maoyi"])
def test_other_queries_have_no_english_features(index, query):
    assert not [column for column in measured(index, query, "青砚贸易有限公司") if column.startswith("english_")]


def test_a_cantonese_brand_is_retrieved_from_among_many_of_its_trade():

    brands = [
        first + second
        for first in "青澜岫泊樾芷鹿砚石涧汀珩蔚鸿柏盛鲲联明恒"
        for second in "山川林海云雨风雪松竹梅兰菊荷桂枫柳杉桐榆"
    ]
    names = [f"{brand}贸易有限公司" for brand in [*brands, "永祥"]]
    index = alphaembed.build(names, threads=1)
    assert collect(index.model, index.listing, ["Wing Cheung Trading Ltd"], names[-1:]).right.any()


def test_a_county_that_english_puts_last_is_retrieved():
    counties = [region.name for region in regions() if len(region.name) == 3 and region.name.endswith("县")]
    index = alphaembed.build([f"{county}人民医院" for county in counties], threads=1)
    query = "People's Hospital of Shimen County"
    assert collect(index.model, index.listing, [query], ["石门县人民医院"]).right.any()
