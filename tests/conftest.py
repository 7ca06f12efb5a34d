import csv
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import alphaembed
from alphaembed.cli import app

ROOT = Path(__file__).parents[1]
COMPANIES = ROOT / "examples/companies.csv"
TENCENT = "腾讯科技（深圳）有限公司"
MISREMEMBERED = "腾迅科技集团股份有限责任公司"


def read_csv(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def fault_columns(name):
    rows = read_csv(ROOT / "tests/data/faults" / name)
    return [[row[header] for row in rows] for header in rows[0]]


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def write(path, *lines):
    path.write_text("\n".join(lines) + "\n", "utf-8")
    return path


def run_process(*arguments, **options):
    command = [sys.executable, "-m", "alphaembed", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)


@pytest.fixture(scope="session")
def names():
    return [row["name"] for row in read_csv(COMPANIES)]


@pytest.fixture(scope="session")
def model_path(names, tmp_path_factory):
    path = tmp_path_factory.mktemp("shared") / "model"
    alphaembed.build(names, threads=1).save(path)
    return path


@pytest.fixture(scope="session")
def index(model_path):
    return alphaembed.load(model_path)


@pytest.fixture
def copy(model_path, tmp_path):
    """A model folder that a test may change."""
    alphaembed.load(model_path).save(tmp_path / "模型")
    return tmp_path / "模型"


@pytest.fixture(scope="session")
def emptied(model_path):
    index = alphaembed.load(model_path)
    index.remove([label for ids, _ in index.records() for label in ids])
    return index


@pytest.fixture
def index_of(emptied):
    """Indexes other names with the shared model, which is quicker than training."""

    def make(names, **columns):
        index = alphaembed.Index(emptied.model, emptied.listing)
        index.add(names, **{"ids": range(1, len(names) + 1)} | columns)
        return index

    return make


@pytest.fixture(params=["short", "long"])
def list_of(request, index_of, names):
    """Indexes some names by themselves, and then among the sample list's."""
    return lambda *listed: index_of(
        [*listed, *(name for name in names if request.param == "long" and name not in "".join(listed))]
    )


@pytest.fixture
def no_training(monkeypatch, index):
    """Every build gets the shared model. Training takes seconds even for one name, and indexing takes none."""
    monkeypatch.setattr("alphaembed.jobs.build.train_model", lambda *arguments: index.model)
