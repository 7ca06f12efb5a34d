"""What each kind of row costs through each way in, for a small job and a large one."""

import random
import tempfile
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

import alphaembed
from alphaembed.tables import write_table
from scripts.bench.places import placed_names
from scripts.measuring import best_time, cli, header, mistyped, parser, row, serving

# Names in the list, and rows to match.
SIZES = ((1_000, 100), (300_000, 10_000))
NOTES = ("{}（停用）", "应付账款-{}", "付{}货款", "V0031 {}")


class Job(NamedTuple):
    """Some rows, and how each way in is asked to treat them."""

    rows: pl.DataFrame
    join_arguments: dict[str, Any]
    command_options: list[Any]
    # None if the server has no such feature.
    request_body: dict[str, Any] | None


def measure(folder: Path, listed: pl.DataFrame, count: int) -> None:
    model, decided = folder / "model", folder / "decided.csv"
    index = alphaembed.build(listed["name"], keys=listed["key"], keep=listed.select("place"))
    index.save(model)
    meant, generator = listed.sample(count, seed=0), random.Random(0)
    slips = meant.with_columns(name=pl.Series([mistyped(name) for name in meant["name"]]))
    noted = slips.with_columns(name=pl.Series([generator.choice(NOTES).format(name) for name in slips["name"]]))
    write_table(decided, [alphaembed.join(slips, index, left_on="name").with_columns(decision=pl.lit("no"))])
    keys, places = slips["key"].to_list(), slips["place"].to_list()
    jobs = {
        "a slip": Job(slips, {}, [], {}),
        "and a note": Job(noted, {}, [], {}),
        "and a key": Job(slips, {"left_key": "key"}, ["--key-column", "key"], {"keys": keys}),
        "and a place": Job(slips, {"left_places": "place"}, ["--place-column", "place"], {"places": places}),
        "explained": Job(slips, {"explain": True}, ["--explain"], {"explain": True}),
        "decided": Job(slips, {"decisions": [decided]}, ["--decisions", decided], None),
    }
    with serving(model) as (client, _):

        def post(body: dict[str, Any]) -> None:
            client.post("/match", json=body).raise_for_status()

        for feature, (rows, arguments, options, body) in jobs.items():
            works = [partial(alphaembed.join, rows, index, left_on="name", **arguments)]
            for suffix in (".csv", ".xlsx"):
                write_table(table := folder / f"rows{suffix}", [rows])
                works.append(partial(cli, "match", model, table, "-o", folder / f"out{suffix}", *options))
            seconds = [f"{best_time(work, repeats=2):.2f}" for work in works]
            request = None if body is None else partial(post, {"queries": rows["name"].to_list(), **body})
            over_http = f"{best_time(request, repeats=2):.2f}" if request else ""
            row([f"{count:,} in {listed.height:,}", feature, *seconds, over_http])


def main() -> None:
    places = placed_names(parser(__doc__).parse_args().data, "firms")
    firms = pl.DataFrame({"name": list(places), "place": list(places.values())})
    firms = firms.with_columns(key=pl.format("K{}", pl.int_range(pl.len()) + 10**6))
    header("Rows", "Each with", "`join`, s", "`match`, CSV", "`match`, xlsx", "`POST /match`")
    for names, count in SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(scratch), firms.sample(min(names, firms.height), seed=0), count)


if __name__ == "__main__":
    main()
