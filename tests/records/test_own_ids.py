import pytest
from conftest import TENCENT

import alphaembed
from alphaembed.records.migrations.reindexing import were_given


def test_ids_are_the_users_own_once_given_even_if_they_look_like_row_numbers(copy):
    with alphaembed.update(copy) as index:
        index.add(["小米汽车有限公司"])
    assert not alphaembed.load(copy).listing.own_ids
    with alphaembed.update(copy) as index:
        index.add(["蔚来汽车有限公司"], ids=[index.listing.rows + 1])
        index.add(["理想汽车有限公司"])
    assert alphaembed.load(copy).listing.own_ids
    assert alphaembed.build([TENCENT], ids=[1], threads=1).listing.own_ids


@pytest.mark.parametrize(
    ("ids", "given"),
    [("", False), ("1 2 5", False), ("1 2 6", True), ("2 1", True), ("1 1", True), ("01", True), ("1 #2", True)],
)
def test_ids_that_could_not_be_row_numbers_were_given(ids, given):
    assert were_given(ids.split(), rows=5) == given
