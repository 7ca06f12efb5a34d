"""The examples that the rules for qualifiers give of themselves."""

import numpy as np
import pytest

from alphaembed.names.parser import tokenise
from alphaembed.names.tokens import text_of
from alphaembed.scoring.features import NAME, QUERY
from alphaembed.scoring.qualifiers import qualifiers

FACTORY = "华宏电器仪表厂"


def qualifier_of(index, query, name):
    sides = [tokenise([text], index.model.tables.lexicon) for text in (query, name)]
    found = qualifiers(index.model, *sides, np.arange(1)).get(0)
    return found and (found.side, text_of(sides[found.side].tokens[found.begin : found.end]))


@pytest.mark.parametrize(
    ("query", "name", "side", "text"),
    [
        ("华宏有限公司（越南）", "华宏有限公司", QUERY, "越南"),
        ("星巴克（万象城）", "星巴克", QUERY, "万象城"),
        ("实验中学（食堂）", "实验中学", QUERY, "食堂"),
        ("华宏有限公司幼儿园", "华宏有限公司", QUERY, "幼儿园"),
        ("华宏（越南）有限公司", "华宏有限公司", QUERY, "越南"),
        ("华宏有限公司", "华宏（越南）有限公司", NAME, "越南"),
        (f"{FACTORY}食堂", FACTORY, QUERY, "食堂"),
        (f"香港{FACTORY}", FACTORY, QUERY, "香港"),
        (f"青砚{FACTORY}", FACTORY, QUERY, "青砚"),
        (f"上海{FACTORY}", f"上海{FACTORY}食堂", NAME, "食堂"),
        ("华宏医院食堂", "华宏医院", QUERY, "食堂"),
        ("华宏中学初中部", "华宏中学", QUERY, "初中部"),
        ("Huahong UK Ltd", "Huahong Ltd", QUERY, "uk"),
        ("Huahong UK Ltd", "Huahong US Ltd", QUERY, "uk"),
        ("Huahong GmbH", "Huahong Ltd", QUERY, "gmbh"),
    ],
)
def test_text_that_makes_another_organisation_is_a_qualifier(index, query, name, side, text):
    assert qualifier_of(index, query, name) == (side, text)


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("华宏有限公司北京分公司", "华宏北京分公司"),
        ("实验中学（东校区）", "实验中学"),
        ("华宏（越南）有限公司", "越南华宏有限公司"),
        ("华宏有限公司", "华宏（深圳）有限公司"),
        (f"上海{FACTORY}", FACTORY),
        (FACTORY, f"{FACTORY}食堂"),
        ("青砚华宏医院", "华宏医院"),
        ("华宏集团有限公司", "华宏集团"),
        ("华宏医院东区", "华宏医院"),
        ("实验中学", "实验中学（初中部）"),
        ("Huahong Limited", "Huahong Ltd"),
        ("Huahong Intl Ltd", "Huahong International Ltd"),
    ],
)
def test_other_differences_are_left_to_the_ranker(index, query, name):
    assert qualifier_of(index, query, name) is None
