"""Each feature through Python, the command line and HTTP, on lists of every size and of awkward kinds."""

import random
import string
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import alphaembed
from scripts.measuring import cli, header, mistyped, parser, row, serving, timed, write_lines

QUERIES = 1000
# Stepping by a prime spreads a short list over the whole of the real one.
STRIDE = 7919


def makers(companies: list[str]) -> dict[str, Callable[[int], str]]:
    """For each kind of list, what makes the name of a given row."""
    generator = random.Random(0)
    syllables = [a + b for a in string.ascii_lowercase for b in ("a", "er", "on", "il", "ex", "u")]
    trades = ["Trading", "Holdings", "Technology", "Logistics", "International"]
    return {
        "real": lambda number: companies[number * STRIDE % len(companies)],
        "long": lambda number: "".join(generator.choices(companies, k=3)),
        "Latin": lambda number: (
            f"{''.join(generator.choices(syllables, k=4)).title()} {generator.choice(trades)} Co., Ltd."
        ),
        "branches": lambda number: f"中国邮政集团有限公司第{number}营业所",
        "duplicates": lambda number: companies[0],
    }


def main() -> None:
    companies = parser(__doc__).parse_args().data.names("companies")
    alphaembed.dedupe(companies[:9])  # loads the kernels
    header(
        "List", "Names", "build", "search", "one character", "explain", "encode", "dedupe", "CLI match", "HTTP match"
    )
    for kind, make in makers(companies).items():
        for size in (100, 10_000, 100_000):
            names = [make(number) for number in range(size)]
            meant = random.Random(1).choices(names, k=QUERIES)
            queries = [mistyped(name) for name in meant]
            index, building = timed(partial(alphaembed.build, names))
            with tempfile.TemporaryDirectory() as scratch:
                model, listed = Path(scratch, "model"), write_lines(Path(scratch, "queries.txt"), queries)
                index.save(model)
                seconds = [
                    timed(partial(index.search_many, queries))[1],
                    timed(partial(index.search_many, [name[2:3] for name in meant]))[1],
                    timed(partial(list, map(index.explain, queries, meant)))[1],
                    timed(partial(index.encode, queries))[1],
                    timed(partial(alphaembed.dedupe, names))[1],
                    cli("match", model, listed, "-o", Path(scratch, "out.csv")).seconds,
                ]
                with serving(model) as (client, _):
                    seconds.append(timed(partial(client.post, "/match", json={"queries": queries}))[1])
            row([kind, f"{size:,}", *(f"{value:.2f}" for value in [building, *seconds])])


if __name__ == "__main__":
    main()
