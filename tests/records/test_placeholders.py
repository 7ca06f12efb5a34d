from matching.test_keys import BYD, FIRST, HUAWEI, SECOND, THIRD, UNRELATED

from alphaembed.records.keys import placeholders


def test_a_key_is_judged_by_the_others_in_its_column():
    codes = [FIRST, SECOND, THIRD]
    assert placeholders(UNRELATED[:5], [*codes, "123456", "DE811907980"]) == {"123456"}
    assert placeholders(UNRELATED[:5], [*codes, "T1", "T1"]) == {"T1"}
    assert placeholders([HUAWEI, BYD, *UNRELATED[2:4]], ["T1", "T1", "T2", "123456"]) == set()
