"""Building and searching against the TF-IDF baseline, then the other commands on the million-name model."""

import random
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

import alphaembed
from scripts.bench.baseline import Baseline
from scripts.measuring import best_time, cli, header, parser, row, run, timed, write_lines

LISTS = ("schools", "firms", "brands", "companies")
TRIES = 2


def main() -> None:
    data = parser(__doc__).parse_args().data
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        model = folder / "model"
        cli("build", Path(__file__).parents[2] / "examples/companies.csv", "-o", model)
        header("Work", "alphaembed", "Baseline", "Ratio", "Baseline, first")
        for label in LISTS:
            listed = data.folder / f"{label}.txt.gz"
            peer, peer_seconds = timed(partial(Baseline, data.names(label)))
            _, build_seconds, memory = cli("build", listed, "-o", model)
            ours = f"{build_seconds:.1f} s, {memory:.1f} GiB"
            row([f"`build`, {label}", ours, f"{peer_seconds:.1f} s", f"{peer_seconds / build_seconds:.1f}x", ""])
            index = alphaembed.load(model)
            index.search("腾迅")
            for name in data.query_sets(label):
                queries, answers = data.held_out(name)
                ours, theirs = (
                    len(queries) / best_time(partial(work, queries), TRIES)
                    for work in (index.search_many, peer.retrieve)
                )
                # The better of its two rankings, so that it is never undersold.
                first = (answers == np.array(peer.firsts(queries, peer.retrieve(queries))).T).mean(axis=1).max()
                row(
                    [name, f"{ours:,.0f}/s", f"{theirs:,.0f}/s", f"{ours / theirs:.1f}x", first if any(answers) else ""]
                )
        del peer

        header("On the million-name model", "Result")
        queries = data.queries("companies.recalled")[0] * 3
        one, two = (best_time(partial(index.match, queries, threads=threads)) for threads in (1, 2))
        row(["`match`, two threads over one", f"{one / two:.2f}x"])
        many, single = (
            best_time(partial(index.search_many, queries)),
            best_time(lambda: [index.search(query) for query in queries]),
        )
        row(["A loop of `search`, against `search_many`", f"{many / single:.2f} of its rate"])
        process, imports = (
            median(work()[1] for _ in range(7))
            for work in (
                partial(cli, "search", model, queries[0]),
                partial(run, "-c", "import numba, scipy.sparse, pypinyin"),
            )
        )
        row(
            [
                "`alphaembed search`, whole process",
                f"{process:.2f} s; importing numba, scipy.sparse and pypinyin takes {imports:.2f} s",
            ]
        )
        companies = data.names("companies")
        many_queries = write_lines(
            folder / "queries.txt", (name[:3] + "华" + name[4:] for name in random.Random(0).sample(companies, 10**5))
        )
        new = write_lines(folder / "new.txt", data.queries("companies.absent")[0][:1000])
        for label, command in {
            "`add`, 1,000 names": ["add", model, new],
            "`remove`, one name": ["remove", model, "1"],
            "`match`, 100,000 queries": ["match", model, many_queries, "-o", folder / "matched.csv"],
            "`dedupe`, the whole list": [
                "dedupe",
                listed,
                "-o",
                folder / "groups.csv",
                "--review",
                folder / "review.csv",
            ],
            "`export` to .npy": ["export", model, "-o", folder / "vectors.npy"],
        }.items():
            _, seconds, memory = cli(*command)
            row([label, f"{seconds:.1f} s ({seconds / build_seconds:.2f} of `build`), {memory:.1f} GiB"])


if __name__ == "__main__":
    main()
