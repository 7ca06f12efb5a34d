"""What a row's place is worth: with the right one, with none, and with a wrong one."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import alphaembed
from scripts.measuring import Data, header, held_out, parser, row


class Case(NamedTuple):
    query: str
    answer: str
    place: str


def placed_names(data: Data, label: str) -> dict[str, str]:
    """Each name of a list, with its province and city."""
    rows = (line.split("\t") for line in data.lines(f"places/{label}.tsv.gz"))
    return {name: " ".join(place) for name, *place in rows}


def brand_and_trade(name: str) -> str:
    """Empty for a branch, which shares both with its head office."""
    fields = alphaembed.parse(name)
    return fields.brand + fields.trade if fields.brand and fields.trade and not fields.branch else ""


def brand_queries(places: dict[str, str], count: int) -> list[Case]:
    names = random.Random(0).sample(sorted(places), count)
    cases = (Case(brand_and_trade(name), name, places[name]) for name in names)
    return [case for case in cases if case.query and case.place.strip()]


def shared_brand_queries(places: dict[str, str]) -> list[Case]:
    """The hard queries, which are the brand and trade of several firms."""
    by_query: dict[str, list[Case]] = {}
    for case in brand_queries(places, len(places)):
        by_query.setdefault(case.query, []).append(case)
    return [case for cases in by_query.values() if len(cases) > 1 for case in cases]


def report(label: str, index: alphaembed.Index, cases: Sequence[Case]) -> None:
    queries, answers, places = zip(*cases, strict=True)
    generator = random.Random(0)
    wrong = [generator.choice([other for other in generator.sample(places, 50) if other != place]) for place in places]
    already_wrong: set[int] = set()
    for given, column in ("none", None), ("right", places), ("wrong", wrong):
        found = index.match(queries, places=column)
        hits = [each.match or each.nearest for each in found]
        first = {at for at, hit in enumerate(hits) if hit and hit.name == answers[at]}
        accepted = {at: each.match.name for at, each in enumerate(found) if each.match}
        mistaken = accepted.keys() - first
        if column is None:
            already_wrong = mistaken
        # Another firm of just that brand and trade, in the city given, is the right answer to the row as it stands.
        namesakes = {at for at in mistaken if brand_and_trade(accepted[at]) == queries[at]}
        shares = (len(each) / len(cases) for each in (first, accepted.keys() & first, mistaken))
        made_wrong = mistaken - already_wrong
        row([label, len(cases), given, *shares, len(made_wrong & namesakes), len(made_wrong - namesakes)])


def main() -> None:
    data = parser(__doc__).parse_args().data
    header(
        "Queries",
        "Rows",
        "Place",
        "First",
        "Accepted and right",
        "Accepted and wrong",
        "Led to a namesake",
        "Led to another",
    )
    schools, firms = placed_names(data, "schools"), placed_names(data, "firms")
    sets = {
        "schools": (schools, {"schools.typed": [Case(*cells) for cells in data.rows("queries/schools.typed")]}),
        "firms": (firms, {"brand and trade": brand_queries(firms, 10_000), "shared": shared_brand_queries(firms)}),
    }
    for name, (places, query_sets) in sets.items():
        names = data.names(name)
        with_column = alphaembed.build(names, places=[places.get(each) for each in names])
        without = alphaembed.Index(with_column.model)
        without.add(names)
        for label, cases in query_sets.items():
            cases = [case for case in cases if held_out(case.query, case.answer)]
            report(f"{label}, list with places", with_column, cases)
            report(f"{label}, names only", without, cases)


if __name__ == "__main__":
    main()
