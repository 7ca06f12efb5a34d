"""One million against ten million synthetic names, made by recombining the fields of real ones."""

import random
import tempfile
from dataclasses import astuple
from functools import partial
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein

import alphaembed
from scripts.fit.simulation import Writer
from scripts.measuring import best_time, cli, header, parser, row, write_lines


def synthetic(real: list[str], count: int) -> list[str]:
    generator = random.Random(0)
    regions, brands, trades, forms, branches = zip(*(astuple(alphaembed.parse(name)) for name in real), strict=True)
    endings = [form + branch for form, branch in zip(forms, branches, strict=True)]
    names: dict[str, None] = {}
    while len(names) < count:
        columns = (generator.choices(column, k=count - len(names)) for column in (regions, brands, trades, endings))
        names |= dict.fromkeys(filter(None, map("".join, zip(*columns, strict=True))))
    return list(names)


def main() -> None:
    data = parser(__doc__).parse_args().data
    names = synthetic(data.names("companies"), 10**7)
    queries, answers = zip(*Writer(data, seed=0).write(names[:100_000], "brand_typo", 2000, set(names)), strict=True)
    with tempfile.TemporaryDirectory() as scratch:
        files = {size: write_lines(Path(scratch, f"{size}.txt"), names[:size]) for size in (10**6, 10**7)}
        del names
        header("Synthetic names", "Build, s", "Peak GiB", "On disk, GiB", "Queries/s", "First", "Or as near a name")
        for size, path in files.items():
            model = path.with_suffix("")
            build = cli("build", path, "-o", model)
            index, disk = alphaembed.load(model), sum(file.stat().st_size for file in model.rglob("*.npy")) / 2**30
            rate = len(queries) / best_time(partial(index.search_many, queries))
            firsts = [hits[0].name for hits in index.search_many(queries, k=1)]
            right = [first == answer for first, answer in zip(firsts, answers, strict=True)]
            # Recombining makes twins so close that a typo often leaves another name as near as the one it came from.
            as_near = [
                Levenshtein.distance(query, first) <= Levenshtein.distance(query, answer)
                for query, first, answer in zip(queries, firsts, answers, strict=True)
            ]
            costs = f"{build.seconds:.0f}", f"{build.peak_gib:.1f}", f"{disk:.1f}", f"{rate:,.0f}"
            row([f"{size:,}", *costs, np.mean(right), np.mean(as_near)])


if __name__ == "__main__":
    main()
