"""Building and searching against the TF-IDF baseline, then the other commands on the million-name model."""

import random
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

import alphaembed
from scripts.bench.baseline import Baseline
from scripts.measuring import Data, best_time, cli, header, parser, row, run, timed, write_lines

# The companies come last, so that their model is the one left for the other commands.
LISTS = ("schools", "firms", "brands", "companies")
TRIES, PROCESS_TRIES = 2, 7


def against_baseline(data: Data, label: str, model: Path) -> float:
    """Builds this list into `model`, and returns the seconds that took."""
    peer, peer_seconds = timed(partial(Baseline, data.names(label)))
    build = cli("build", data.folder / f"{label}.txt.gz", "-o", model)
    cost = f"{build.seconds:.1f} s, {build.peak_gib:.1f} GiB"
    row([f"`build`, {label}", cost, f"{peer_seconds:.1f} s", f"{peer_seconds / build.seconds:.1f}x", ""])
    index = alphaembed.load(model)
    index.search("腾迅")  # loads the kernels
    for name in data.query_sets(label):
        queries, answers = data.held_out(name)
        ours = len(queries) / best_time(partial(index.search_many, queries), TRIES)
        theirs = len(queries) / best_time(partial(peer.retrieve, queries), TRIES)
        # The baseline gets the better of its two rankings, so that it is never undersold.
        rankings = np.array(peer.firsts(queries, peer.retrieve(queries))).T
        first = (rankings == answers).mean(axis=1).max() if any(answers) else ""
        row([name, f"{ours:,.0f}/s", f"{theirs:,.0f}/s", f"{ours / theirs:.1f}x", first])
    return build.seconds


def overheads(data: Data, model: Path) -> None:
    """What threads gain, and what single calls and a whole process cost."""
    index, queries = alphaembed.load(model), data.queries("companies.recalled").queries * 3
    one, two = (best_time(partial(index.match, queries, threads=threads)) for threads in (1, 2))
    row(["`match`, two threads over one", f"{one / two:.2f}x"])
    many = best_time(partial(index.search_many, queries))
    single = best_time(lambda: [index.search(query) for query in queries])
    row(["A loop of `search`, against `search_many`", f"{many / single:.2f} of its rate"])
    process = median(cli("search", model, queries[0]).seconds for _ in range(PROCESS_TRIES))
    imports = median(run("-c", "import numba, scipy.sparse, pypinyin").seconds for _ in range(PROCESS_TRIES))
    result = f"{process:.2f} s; importing numba, scipy.sparse and pypinyin takes {imports:.2f} s"
    row(["`alphaembed search`, whole process", result])


def other_commands(data: Data, model: Path, build_seconds: float) -> None:
    folder, listed = model.parent, data.folder / "companies.txt.gz"
    sample = random.Random(0).sample(data.names("companies"), 10**5)
    queries = write_lines(folder / "queries.txt", (name[:3] + "华" + name[4:] for name in sample))
    new = write_lines(folder / "new.txt", data.queries("companies.absent").queries[:1000])
    commands = {
        "`add`, 1,000 names": ["add", model, new],
        "`remove`, one name": ["remove", model, "1"],
        "`match`, 100,000 queries": ["match", model, queries, "-o", folder / "matched.csv"],
        "`dedupe`, the whole list": ["dedupe", listed, "-o", folder / "groups.csv", "--review", folder / "review.csv"],
        "`export` to .npy": ["export", model, "-o", folder / "vectors.npy"],
    }
    for label, command in commands.items():
        _, seconds, memory = cli(*command)
        row([label, f"{seconds:.1f} s ({seconds / build_seconds:.2f} of `build`), {memory:.1f} GiB"])


def main() -> None:
    data = parser(__doc__).parse_args().data
    with tempfile.TemporaryDirectory() as scratch:
        model = Path(scratch, "model")
        cli("build", Path(__file__).parents[2] / "examples/companies.csv", "-o", model)  # compiles
        header("Work", "alphaembed", "Baseline", "Ratio", "Baseline, first")
        build_seconds = {label: against_baseline(data, label, model) for label in LISTS}
        header("On the million-name model", "Result")
        overheads(data, model)
        other_commands(data, model, build_seconds["companies"])


if __name__ == "__main__":
    main()
