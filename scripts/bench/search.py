"""Building and searching against the TF-IDF baseline, then the other commands on the million-name model."""

import json
import random
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

import alphaembed
from scripts.measuring import best_time, cli, header, parser, row, run, write_lines

SETS = {"brands": ["typo", "ocr", "two_chars"], "companies": ["typo", "recalled", "other_forms", "ticker", "pinyin"]}


def main() -> None:
    options = parser(__doc__)
    options.add_argument("baseline", type=Path, help="the baseline matcher's script")
    arguments = options.parse_args()
    data = arguments.data
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        model = folder / "model"
        header("Work", "alphaembed", "Baseline", "Ratio")
        for names, kinds in SETS.items():
            listed = data.folder / f"{names}.txt.gz"
            output = run(arguments.baseline, listed, *(data.folder / f"queries/{names}.{kind}.tsv" for kind in kinds))[
                0
            ]
            built, *searched = map(json.loads, output.splitlines())
            cli("build", listed, "-o", model)
            _, build_seconds, memory = cli("build", listed, "-o", model)
            row(
                [
                    f"`build`, {names}",
                    f"{build_seconds:.1f} s, {memory:.1f} GiB",
                    f"{built['build_s']} s",
                    f"{built['build_s'] / build_seconds:.1f}x",
                ]
            )
            index = alphaembed.load(model)
            for peer in searched:
                queries = data.queries(peer["set"])[0]
                ours, theirs = (
                    len(queries) / best_time(partial(index.search_many, queries)),
                    peer["retrieval_queries_per_s"],
                )
                row([f"`search_many`, {peer['set']}", f"{ours:,.0f}/s", f"{theirs:,}/s", f"{ours / theirs:.1f}x"])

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
        million = write_lines(
            folder / "queries.txt", (name[:3] + "华" + name[4:] for name in random.Random(0).sample(companies, 10**6))
        )
        new = write_lines(folder / "new.txt", data.queries("companies.absent")[0][:1000])
        for label, command in {
            "`add`, 1,000 names": ["add", model, new],
            "`remove`, one name": ["remove", model, "1"],
            "`match`, a million queries": ["match", model, million, "-o", folder / "matched.csv"],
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
