"""Half-typed names on the companies list: what they are offered, and what that costs beside a plain search."""

import random
from functools import partial

import alphaembed
from scripts.measuring import best_time, header, parser, row

OBVIOUS = ["中国工商银", "中国建设", "tengx"]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--model", help="a saved model of the companies list")
    arguments = options.parse_args()
    names = arguments.data.names("companies")
    index = alphaembed.load(arguments.model) if arguments.model else alphaembed.build(names)

    header("Typed", "First five")
    for query in OBVIOUS:
        row([query, ", ".join(hit.name for hit in index.search(query, 5, prefix=True))])

    generator = random.Random(0)
    characters = [name[: generator.randint(1, 10)] for name in generator.sample(names, 1000)]
    pinyin = [query[: generator.randint(2, 10)] for query in arguments.data.queries("companies.pinyin").queries[:1000]]

    def one_by_one(queries: list[str], prefix: bool) -> None:
        for query in queries:
            index.search(query, prefix=prefix)

    header("Typed", "Cost of `search`, against no prefix", "Cost of `search_many`, against no prefix")
    for label, queries in ("characters", characters), ("pinyin", pinyin):
        calls = partial(one_by_one, queries), partial(index.search_many, queries, threads=1)
        costs = ([best_time(partial(call, prefix=prefix)) for prefix in (True, False)] for call in calls)
        row([label, *(f"{completing / plain:.2f}x" for completing, plain in costs)])


if __name__ == "__main__":
    main()
