"""Names with notes around them, which should match, and with other text around them, which should go to review.

The shapes of cell in `cell_shapes.tsv` are model-written, without sight of the matcher. It was developed on those so
marked. The figures are for the others, which were written separately and repeat none of them. In a shape, {name} is the
company, {other} a company in no list, and {bank} a listed bank branch.
"""

import csv
import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import alphaembed
from scripts.measuring import header, held_out, parser, row

NOTES = ("code", "department", "contact", "status", "memo", "former_name")
# A branch is never a note, however it is set off.
BRANCH_SHAPES = [
    "{head} {branch}",
    "{head}（{branch}）",
    "{head}-{branch}",
    "{head}/{branch}",
    "V1024 {head}{branch}（停用）",
]
# Each cell gets its own {other}, with a brand of these characters.
OTHERS = ["杭州{}软件有限公司", "苏州{}贸易有限公司", "成都{}食品有限责任公司", "{}（天津）机械有限公司"]
BRAND_CHARACTERS = "砚泊澜岫鹿涧苓芷蔚岚杉桦檀樾珩璟翎鹭汀沅洛漪濯荻菡蓁霁昀皓曜"


def shapes_by_kind(for_development: bool = False) -> dict[str, list[str]]:
    shapes = defaultdict(list)
    with Path(__file__).with_name("cell_shapes.tsv").open(encoding="utf-8") as file:
        for each in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            if (each["use"] == "development") == for_development:
                shapes[each["kind"]].append(each["shape"])
    return shapes


def in_shapes(names: Sequence[str], shapes: Sequence[str], banks: Sequence[str]) -> list[str]:
    """A cell for each name, with the shapes taken in turn."""
    generator = random.Random(0)
    return [
        shapes[number % len(shapes)].format(
            name=name,
            other=generator.choice(OTHERS).format("".join(generator.sample(BRAND_CHARACTERS, 4))),
            bank=generator.choice(banks),
            digits=generator.randrange(10_000, 99_999),
            phone=generator.randrange(13 * 10**9, 19 * 10**9),
        )
        for number, name in enumerate(names)
    ]


def accepted(index: alphaembed.Index, cells: Sequence[str]) -> list[str | None]:
    return [found.match and found.match.name for found in index.match(cells)]


def share(flags: Sequence[object]) -> float:
    return sum(map(bool, flags)) / len(flags)


def right_and_wrong(index: alphaembed.Index, cells: Sequence[str], answers: Sequence[str]) -> tuple[float, float]:
    """The shares of the cells that are matched to their answer, and to another name."""
    found = list(zip(accepted(index, cells), answers, strict=True))
    return share([name == answer for name, answer in found]), share([name and name != answer for name, answer in found])


def absent_branches(index: alphaembed.Index, branches: list[str]) -> None:
    parts = [(name.removesuffix(tail), tail) for name in branches if (tail := alphaembed.parse(name).branch)]
    header("Absent branch", "Wrongly matched")
    for shape in ["{head}{branch}", *BRANCH_SHAPES]:
        row([shape, share(accepted(index, [shape.format(head=head, branch=tail) for head, tail in parts]))])


def grouping(names: list[str], cells: list[str]) -> tuple[float, int]:
    """The share of the cells that `dedupe` puts with their bare name, and how many companies share a group."""
    groups = alphaembed.dedupe(names + cells).groups
    together = [bare == cell for bare, cell in zip(groups[: len(names)], groups[len(names) :], strict=True)]
    return share(together), len(set(zip(groups, names + names, strict=True))) - len(set(groups))


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--model", help="a saved model of the companies list")
    options.add_argument("--development", action="store_true", help="use the shapes that may be read")
    arguments = options.parse_args()
    kinds = shapes_by_kind(arguments.development)
    notes = [shape for kind in NOTES for shape in kinds[kind]]
    others = [shape for kind in kinds if kind not in NOTES for shape in kinds[kind]]
    data, names = arguments.data, arguments.data.names("companies")
    index = alphaembed.load(arguments.model) if arguments.model else alphaembed.build(names)
    banks = [name for name in names if name.endswith("支行")]
    listed = [name for name in random.Random(0).sample(names, 10_000) if held_out(name, name)]

    header("Beside a listed name", "Shapes", "Matched to it", "Matched to another")
    for kind, shapes in [*kinds.items(), ("all notes", notes), ("all others", others)]:
        row([kind, len(shapes), *right_and_wrong(index, in_shapes(listed, shapes, banks), listed)])

    header("Name inside", "Shapes", "Cells", "Right", "Wrong")
    for label, query_set in ("mistyped", "companies.typo"), ("absent", "companies.absent"):
        queries, answers = data.held_out(query_set)
        for kind, shapes in ("none", ["{name}"]), ("notes", notes):
            row([label, kind, len(queries), *right_and_wrong(index, in_shapes(queries, shapes, banks), answers)])

    absent_branches(index, data.held_out("companies.absent_branches").queries)

    header("Shapes", "Grouped with the bare name", "Groups with two companies")
    for kind, shapes in ("notes", notes), ("others", others):
        row([kind, *grouping(listed, in_shapes(listed, shapes, banks))])


if __name__ == "__main__":
    main()
