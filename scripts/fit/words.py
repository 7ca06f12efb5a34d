"""A parsed name as a list of words, which is easier to rewrite than its tokens."""

from functools import cache
from itertools import pairwise
from typing import NamedTuple

from alphaembed.names import places, tokens
from alphaembed.names.parser import tokenise
from alphaembed.names.vocabulary import default_lexicon

REGIONS = {region.code: region for region in places.regions()}
# A region's code has two digits each for its province, its city and its county.
_CODES_IN_A_CITY, _CODES_IN_A_PROVINCE = 100, 10_000


class Word(NamedTuple):
    text: str
    field: int
    # Its last token, which has its flags and meaning.
    token: int

    def has(self, flags: int) -> bool:
        """Whether it has any of these flags from `names.tokens`."""
        return bool(self.token & flags)

    @property
    def meaning(self) -> int:
        """A number's value, or a place's row in the lexicon."""
        return self.token >> tokens.MEANING_SHIFT & tokens.MEANINGS - 1

    @property
    def place(self) -> places.Region | None:
        """None unless the word names just one region."""
        if not self.has(tokens.PLACE):
            return None
        code, namesake, *_ = default_lexicon().places[self.meaning].tolist()
        return None if namesake else REGIONS.get(code)


@cache
def words_of(name: str) -> list[Word]:
    parsed = tokenise([name], default_lexicon()).tokens
    text, fields, values = tokens.text_of(parsed), tokens.fields_of(parsed).tolist(), parsed.tolist()
    starts = [at for at, token in enumerate(values) if at == 0 or token & tokens.WORD_START]
    return [Word(text[begin:end], fields[begin], values[end - 1]) for begin, end in pairwise([*starts, len(values)])]


def texts(name: str, *fields: int) -> list[str]:
    """The words in these fields."""
    return [word.text for word in words_of(name) if word.field in fields]


def joined(name: str, *fields: int) -> str:
    return "".join(texts(name, *fields))


def first_word(name: str, field: int) -> str:
    """Empty if the name lacks the field."""
    return next(iter(texts(name, field)), "")


def places_in(name: str) -> list[tuple[str, places.Region]]:
    """Each word that names just one region, with that region."""
    return [(word.text, region) for word in words_of(name) if (region := word.place)]


def city_code(region: places.Region) -> int:
    return region.code - region.code % _CODES_IN_A_CITY


def province_code(region: places.Region) -> int:
    return region.code - region.code % _CODES_IN_A_PROVINCE
