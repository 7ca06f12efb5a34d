"""The catalogue of messages is whole, and agrees with the code that uses it."""

import ast
import pickle
from string import Formatter

import pytest
from conftest import ROOT

from alphaembed.errors import InputError, check_k
from alphaembed.messages import Notice, Phrase, Problem, Reason, all_of, chinese, joined, separated
from alphaembed.messages.english import ON_THE_PAGE
from alphaembed.messages.message import reworded
from alphaembed.names.tokens import FIELD_NAMES
from alphaembed.scoring.features import Feature

KINDS = {kind.__name__: kind for kind in (Reason, Problem, Notice, Phrase)}
CODES = [code for kind in KINDS.values() for code in kind]


def fields(wording):
    return {field for _, field, _, _ in Formatter().parse(wording) if field is not None}


def example(code):
    """The message with a number for each field that is formatted as one, and a Chinese text for the others."""
    parsed = Formatter().parse(code.value)
    return code(**{field: 1234 if "," in form else "甲" for _, field, form, _ in parsed if field})


def code_named(node):
    if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id in KINDS:
        return KINDS[node.value.id][node.attr]
    return None


def is_warning(call):
    return isinstance(call.func, ast.Attribute) and call.func.attr == "warning"


@pytest.fixture(scope="module")
def source():
    """Each syntax node of the package, with its place. The tables of wordings are left out."""
    nodes = []
    for path in (ROOT / "alphaembed").rglob("*.py"):
        statements = ast.parse(path.read_text("utf-8")).body
        if path.parent.name == "messages":
            statements = [each for each in statements if isinstance(each, ast.FunctionDef)]
        nodes += [(path.name, node) for statement in statements for node in ast.walk(statement)]
    return nodes


def test_every_code_has_a_chinese_wording_with_the_same_fields():
    assert {code: fields(wording) for code, wording in chinese.WORDINGS.items()} == {
        code: fields(code.value) for code in CODES
    }
    in_chinese = {code: reworded(example(code), chinese.WORDINGS) for code in CODES}
    assert [code for code, text in in_chinese.items() if text.replace("甲", "").isascii()] == []


def test_the_page_s_english_needs_no_other_values_and_names_no_option():
    assert [code for code in ON_THE_PAGE if "--" in reworded(example(code), ON_THE_PAGE)] == []


def test_every_code_is_used(source):
    assert set(CODES) - {code_named(node) for _, node in source} == set()


def test_every_message_is_given_exactly_its_fields(source):
    """Many errors are too rare for any other test to raise them."""
    calls = [(file, node, code_named(node.func)) for file, node in source if isinstance(node, ast.Call)]
    given = [(file, code, {keyword.arg for keyword in node.keywords}) for file, node, code in calls if code]
    assert len(given) > len(CODES) / 2
    assert [(file, code) for file, code, names in given if names != fields(code.value)] == []


def test_no_warning_is_worded_where_it_is_given(source):
    """The type checker holds errors to codes, but a logger takes anything."""
    warnings = [(file, node) for file, node in source if isinstance(node, ast.Call) and is_warning(node)]
    assert warnings
    assert [file for file, node in warnings if isinstance(node.args[0], ast.Constant | ast.JoinedStr | ast.BinOp)] == []


def test_every_field_and_reason_of_a_difference_has_a_chinese_wording():
    assert set(chinese.DIFFERENCE_FIELDS) == set(FIELD_NAMES)
    assert {feature.wording for feature in Feature if feature.wording} <= set(chinese.DIFFERENCE_REASONS)


def test_differences_that_are_not_features_have_a_chinese_wording(index):
    pairs = [("华星有限公司", "华星股份有限公司"), ("华星", "华星有限公司"), ("C++软件", "C软件")]
    reasons = {difference.reason for pair in pairs for difference in index.explain(*pair)}
    assert reasons == set(chinese.DIFFERENCE_REASONS) - {feature.wording for feature in Feature}


def test_a_message_is_its_english_text_and_its_values_are_translated_with_it():
    message = Reason.DECIDED_IN(where=Phrase.ROW_OF(source="{a}.csv", row=2))
    assert message == "decided in {a}.csv, row 2"
    assert reworded(message, chinese.WORDINGS) == "结论来自 {a}.csv 第 2 行"
    assert reworded("plain {text}", chinese.WORDINGS) == "plain {text}"


def test_joined_reasons_come_apart_by_their_codes_not_their_punctuation():
    reasons = [Reason.SET_ASIDE(notes="a; b"), Reason.SAME_KEY(), Reason.PLACE_DECIDES()]
    both = joined(joined(reasons[0], ""), joined(*reasons[1:]))
    assert both == "set aside: a; b; same key; the place decides"
    assert [part.code for part in separated(both)] == [reason.code for reason in reasons]
    assert separated("") == []


def test_a_long_list_can_be_translated():
    items = [f"{number}" for number in range(3000)]
    assert all_of(items) == " and ".join(items)
    assert reworded(all_of(items), chinese.WORDINGS).split("、") == items


def test_messages_and_errors_keep_their_codes_through_pickle():
    """Spark and process pools send them between processes."""
    for message in [*map(example, CODES), joined(Reason.SAME_KEY(), Reason.OTHER_KEY(key="K1"))]:
        copy = pickle.loads(pickle.dumps(message))
        assert (copy, copy.code, copy.values) == (message, message.code, message.values)
        assert reworded(copy, chinese.WORDINGS) == reworded(message, chinese.WORDINGS)
    with pytest.raises(InputError) as raised:
        check_k(0)
    error = pickle.loads(pickle.dumps(raised.value))
    assert (str(error), error.message.code) == ("k must be between 1 and 1,000, not 0", Problem.K_OUT_OF_RANGE)
