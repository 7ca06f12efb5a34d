import os
import signal
import subprocess
import sys

import pytest
from conftest import ROOT

from alphaembed import build
from alphaembed.cli import rehearsal
from alphaembed.retrieval import postings, shortlist
from alphaembed.scoring import ranking
from graphs.kernels import parallel

pytestmark = pytest.mark.slow

HELPERS = """
from pathlib import Path
from typing import NamedTuple
import numpy as np
from graphs.kernels import inline
import unrelated

TABLE = np.array([int(Path("table.txt").read_text())])
STEP = 10

class Pair(NamedTuple):
    left: int
    right: int

@inline
def helper(value):
    return value + 100 + STEP + TABLE[0]
"""
MAIN = """
import sys
from graphs.kernels import kernel
from package.helpers import Pair
{spelling}

@kernel
def run(pair):
    return {call}(pair.left)

print(run(Pair(left=1000, right=2000)), "cached" if run.stats.cache_hits else "compiled", "scipy.linalg" in sys.modules)
"""


class Project:
    def __init__(self, folder, spelling="from package.helpers import helper", call="helper"):
        self.folder = folder
        (folder / "package").mkdir()
        (folder / "package/helpers.py").write_text(HELPERS)
        (folder / "package/main.py").write_text(MAIN.format(spelling=spelling, call=call))
        (folder / "unrelated.py").write_text("VALUE = 1")
        (folder / "table.txt").write_text("1")

    def edit(self, name, old, new):
        path = self.folder / name
        path.write_text(path.read_text().replace(old, new))

    def run(self, *arguments):
        arguments = arguments or ("-m", "package.main")
        return python("-B", *arguments, cwd=self.folder, NUMBA_CACHE_DIR=str(self.folder / "cache"))


def python(*arguments, cwd=None, **variables):
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | variables
    result = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, cwd=cwd, env=environment)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout.split()


def test_the_cache_follows_what_a_kernel_is_made_from_and_nothing_else(tmp_path):
    project = Project(tmp_path)
    assert project.run()[:2] == ["1111", "compiled"]
    project.edit("unrelated.py", "1", "22")
    project.edit("package/helpers.py", "STEP = 10", "UNUSED = 5\nSTEP = 10")
    assert project.run() == ["1111", "cached", "False"]
    project.edit("package/helpers.py", "STEP = 10", "STEP = 20")
    assert project.run()[0] == "1121"
    project.edit("table.txt", "1", "2")
    assert project.run()[0] == "1122"
    project.edit("package/helpers.py", "left: int\n    right: int", "right: int\n    left: int")
    assert project.run()[0] == "1122"


@pytest.mark.parametrize(
    ("spelling", "call"),
    [("from .helpers import helper as other", "other"), ("import package.helpers", "package.helpers.helper")],
)
def test_an_edited_callee_is_seen_however_it_was_imported(tmp_path, spelling, call):
    project = Project(tmp_path, spelling, call)
    assert project.run()[0] == "1111"
    project.edit("package/helpers.py", "+ 100", "+ 200")
    assert project.run()[0] == "1211"


def test_processes_that_start_together_compile_a_kernel_once(tmp_path):
    project = Project(tmp_path)
    assert sorted(parallel(lambda _: project.run()[1], range(3), 3)) == ["cached", "cached", "compiled"]


def test_a_rehearsal_compiles_just_what_a_real_search_uses(index):
    index.search("腾迅科技")
    build(["华为技术有限公司"])
    kernels = ranking._score, shortlist.shortlist, postings._file_names
    before = [list(each.signatures) for each in kernels]
    for part in rehearsal.PARTS:
        rehearsal.rehearse(part)
    assert [each.signatures for each in kernels] == before


@pytest.mark.parametrize(
    "damage",
    [lambda content: content[: len(content) // 2], lambda content: content.replace(b"run", b"ran"), lambda _: b""],
    ids=["truncated", "altered", "empty"],
)
def test_a_damaged_cache_is_replaced(tmp_path, damage):
    project = Project(tmp_path)
    project.run()
    (path,) = tmp_path.rglob("*.kernel")
    path.write_bytes(damage(path.read_bytes()))
    assert project.run()[:2] == ["1111", "compiled"]
    assert project.run()[:2] == ["1111", "cached"]


# This runs the project with the write of a kernel's code cut short.
INTERRUPTED = """
import os, pathlib
write = pathlib.Path.write_bytes
def interrupt(path, content):
    write(path, content[:-100])
    print("interrupted", flush=True)
    {interruption}
pathlib.Path.write_bytes = interrupt
import package.main
"""


@pytest.mark.parametrize("interruption", ["raise OSError(28, 'No space left on device')", "os._exit(0)"])
def test_an_interrupted_write_after_an_upgrade_never_brings_back_the_old_kernel(tmp_path, interruption):
    project = Project(tmp_path)
    assert project.run()[0] == "1111"
    project.edit("package/main.py", "(pair.left)", "(pair.right)")
    assert project.run("-c", INTERRUPTED.format(interruption=interruption))[0] == "interrupted"
    assert project.run()[:2] == ["2111", "compiled"]
    assert project.run()[:2] == ["2111", "cached"]


def test_a_kernel_from_another_release_of_numba_is_not_run_after_a_failed_write(tmp_path):
    project = Project(tmp_path)
    project.run("-c", "import numba; numba.__version__ += '.earlier'; import package.main")
    assert project.run("-c", INTERRUPTED.format(interruption="raise OSError"))[:3] == [
        "interrupted",
        "1111",
        "compiled",
    ]
    assert project.run()[:2] == ["1111", "compiled"]


def test_a_kernel_runs_where_nothing_is_writable(tmp_path):
    script = """
import tempfile
def refuse(**options):
    raise PermissionError
tempfile.TemporaryFile = refuse
import package.main
"""
    assert Project(tmp_path).run("-c", script)[:2] == ["1111", "compiled"]
    assert not list(tmp_path.rglob("*.kernel"))


def test_rehearsals_start_once_and_only_when_the_tokeniser_is_compiled(tmp_path):
    script = """
import numba
from alphaembed.cli import rehearsal
rehearsal.thread_count = lambda threads: 2
rehearsal._start = lambda: print("started")
rehearsal.parser.tokenise_codes = tokenise = numba.njit(lambda value: value)
rehearsal.share_compiling()
rehearsal.share_compiling()
numba.njit(lambda: 0)()
print("other")
tokenise(1), tokenise(1.0)
"""
    assert python("-c", script) == ["other", "started"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_rehearsals_end_when_their_parent_is_killed(tmp_path):
    # The rehearsals inherit the captured output, so `run` returns only once every one of them has ended.
    script = """
import os, signal, subprocess
from alphaembed.cli import rehearsal
subprocess.DEVNULL = None
rehearsal._start()
os.kill(os.getpid(), signal.SIGKILL)
"""
    environment = os.environ | {"PYTHONPATH": str(ROOT), "NUMBA_CACHE_DIR": str(tmp_path)}
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, env=environment)
    assert (result.returncode, result.stderr) == (-signal.SIGKILL, b"")
    assert not [*tmp_path.rglob("*.scoring.*.kernel"), *tmp_path.rglob("*.retrieval.*.kernel")]


def test_kernels_give_the_same_results_as_plain_python():
    script = """
import numpy as np
import alphaembed.index
from graphs.kernels import bit_length, kernel, mix, popcount, prefetch
from graphs.kernels.lanes import load, maximum, nonzero, spread, store, total, where_negative

@kernel
def run(bits, row):
    prefetch(row, 1 << 40)
    lanes = load(row, 3)
    store(row, 0, maximum(lanes, spread(0.0)) * where_negative(lanes - spread(5.0), spread(2.0), lanes))
    return mix(bits, -bits), popcount(bits), bit_length(bits), nonzero(load(row, 0)) & 0xFFFFFFFFFF, total(load(row, 0))

print(type(run).__name__)
for bits in (0, 1, 12345, -1, -(1 << 62)):
    print(*map(int, run(bits, np.arange(-30, 40, dtype=np.float32))))
"""
    compiled, plain = python("-c", script), python("-c", script, NUMBA_DISABLE_JIT="1")
    assert compiled[0] != plain[0] == "function"
    assert compiled[1:] == plain[1:]
    assert int(plain[-1]) == sum(max(value, 0) * (2 if value < 5 else value) for value in range(-27, 37))


def test_a_row_is_matched_alike_in_plain_python(model_path):
    script = f"""
import alphaembed
(verdict,) = alphaembed.load({str(model_path)!r}).match(["腾迅科技（深圳）有限公司（停用）"], places=["深圳"])
print(verdict.status, verdict.match.id, verdict.reason.code)
"""
    assert python("-W", "ignore", "-c", script, NUMBA_DISABLE_JIT="1") == python("-c", script)


def test_a_second_run_compiles_nothing(model_path):
    script = f"""
import alphaembed
from numba.core import event

with event.install_recorder("numba:compile") as compiled:
    index = alphaembed.load({str(model_path)!r})
    index.match(["腾迅科技（停用）"], places=["深圳"])
    index.search("腾", prefix=True)
    index.explain("腾迅", "腾讯")
    index.encode(["腾讯"])
print(len(compiled.buffer))
"""
    python("-c", script)
    assert python("-c", script) == ["0"]
