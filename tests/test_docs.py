"""Runs each page's `sh` and `python` blocks in order, in an empty folder. `console` blocks are only shown."""

import re
import shlex
import shutil

import pytest
from conftest import ROOT
from typer.testing import CliRunner

from alphaembed.cli import app
from alphaembed.jobs import build

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
OPTIONAL = {
    "--plot": "matplotlib",
    "jieba": "jieba",
}
OPTIONAL |= {f"import {module}": module for module in ("duckdb", "faiss", "lancedb")}


def blocks(page):
    return re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.fixture(scope="module")
def training_once():
    """The pages build the same few lists again and again, so each is trained only the first time."""
    train, models = build.train_model, {}

    def train_once(edges, in_brands, parents, names, recipe, seed, threads):
        key = names.tokens.tobytes(), repr(recipe), seed
        if key not in models:
            models[key] = train(edges, in_brands, parents, names, recipe, seed, threads)
        return models[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(build, "train_model", train_once)
        yield


# test_spark.py runs the Spark page, on its cluster.
@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page) and page.stem != "spark"], ids=lambda page: page.name
)
def test_the_examples_run(page, tmp_path, monkeypatch, training_once):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    for language, code in blocks(page):
        for needle, module in OPTIONAL.items():
            if needle in code:
                pytest.importorskip(module)
        if language == "python":
            exec(code, {})
        for line in code.splitlines() if language == "sh" else []:
            program, *arguments = shlex.split(line, comments=True)
            result = CliRunner().invoke(app, arguments, catch_exceptions=False)
            assert (program, result.exit_code) == ("alphaembed", 0), result.output


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
