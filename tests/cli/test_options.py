import pytest
import typer
from conftest import run_process, write
from typer.testing import CliRunner

from alphaembed import InputError
from alphaembed.cli import app

OPTIONS = [
    (name, option)
    for name, command in typer.main.get_command(app).commands.items()
    for option in command.params
    if option.param_type_name == "option" and not option.is_flag
]


def invoke(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_in_every_command_only_a_list_option_may_be_repeated():
    for command, option in OPTIONS:
        arguments = command, option.opts[0], "1", option.opts[-1], "2"
        if option.multiple:
            assert "Missing argument" in invoke(*arguments).output
        else:
            with pytest.raises(InputError, match=f"{option.opts[0]}.* is given 2 times"):
                invoke(*arguments)


@pytest.mark.parametrize(
    "line",
    [
        "search model 华为 -k3 -k 4",
        "match model --column=a in.csv --column b",
        "word2vec in.txt -o out.bin --keep-punctuation --drop-punctuation",
    ],
)
def test_a_repeat_is_seen_however_it_is_spelt(line):
    with pytest.raises(InputError, match="give it once"):
        invoke(*line.split())


@pytest.mark.parametrize("line", ["search --json --json", "match --column --column", "search -k 1 -h -- -k -k"])
def test_a_plain_flag_or_a_value_that_looks_like_an_option_is_no_repeat(line):
    assert "Usage:" in invoke(*line.split()).output


def test_the_refusal_is_one_line_and_nothing_is_built(tmp_path):
    names = write(tmp_path / "in.csv", "name,税号,账号", "华为技术有限公司,K1,A1")
    result = run_process("build", names, "-o", tmp_path / "model", "--key-column", "税号", "--key-column", "账号")
    assert result.stderr == "error: --key-column is given 2 times, but takes one value; give it once\n"
    assert result.returncode == 1
    assert not (tmp_path / "model").exists()
