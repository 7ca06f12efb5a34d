"""Fit the default coefficients and write them into the package.

Character costs are fitted on simulated queries alone, whose wrong characters come from typos/. The other costs
and the confidence also see the even rows of the exchange short names and the real variants.
"""

import json
from collections import Counter
from dataclasses import replace

import alphaembed
from alphaembed.scoring.coefficients import DEFAULTS_PATH, default_coefficients
from alphaembed.scoring.confusion import CHANNELS
from alphaembed.scoring.fitting import Examples, collect, fit_costs, fit_doubt
from scripts.fit.simulation import Writer
from scripts.measuring import parser

FULL_NAMES = {
    "brand_typo": 4000,
    "recalled": 6000,
    "reworded": 1500,
    "typo": 3000,
    "ocr": 500,
    "two_typos": 400,
    "fumbled": 1200,
    "casual": 2500,
    "short": 800,
    "padded": 300,
    "reordered": 300,
    "cut": 300,
    "pinyin": 1500,
    "mixed_pinyin": 300,
    "initials": 200,
}
BRANDS = {"typo": 9000, "ocr": 3000, "fumbled": 600, "pinyin": 200}
# Shorter lists teach the confidence how much a list's size matters.
SMALLER_LISTS = (1_000, 30_000)
ABSENT_SHARE = 0.8
PULL = 1.0


def brand_cases(writer: Writer, brands: list[str]) -> list[tuple[list[str], list[str]]]:
    return [
        writer.write([brand for brand in brands if len(brand) > 2], BRANDS),
        writer.write([brand for brand in brands if len(brand) == 2], {"typo": 2500, "ocr": 400}),
    ]


def main() -> None:
    data = parser(__doc__).parse_args().data
    writer = Writer(data, seed=0)
    companies, brands = data.names("companies"), data.names("brands")
    branches = [name for name in writer.random.sample(companies, 60_000) if alphaembed.parse(name).branch]
    heads = {name for name in companies if len(name) <= 18}
    large = [head for name in branches if (head := name.removesuffix(alphaembed.parse(name).branch)) in heads]
    big, small = alphaembed.build(companies), alphaembed.build(brands)
    simulated = [
        (big, *writer.write(companies, FULL_NAMES)),
        (big, *writer.write(branches, {"typo": 1000, "casual": 1500, "fumbled": 200, "abbreviated": 200})),
        (big, *writer.write([head for head, count in Counter(large).items() if count >= 10], {"abbreviated": 150})),
        *((small, *case) for case in brand_cases(writer, brands)),
    ]
    real = [(big, *(column[::2] for column in data.queries(f"companies.{kind}"))) for kind in ("ticker", "variants")]
    shorter = []
    for size in SMALLER_LISTS:
        names = writer.random.sample(companies, size)
        shorter.append(
            (alphaembed.build(names), *writer.write(names, {kind: n // 8 for kind, n in FULL_NAMES.items()}))
        )
    coefficients = default_coefficients()

    def examples(cases: list[tuple[alphaembed.Index, list[str], list[str]]]) -> Examples:
        return Examples.join(
            [
                collect(replace(index.model, coefficients=coefficients), index.searchers, *pairs)
                for index, *pairs in cases
            ]
        )

    coefficients = fit_costs(examples(simulated), coefficients, [*CHANNELS, "cost"], PULL)
    coefficients = fit_costs(examples(simulated + real), coefficients, ["cost"], PULL)
    # A listed name, with its own entry hidden, is a real company that the list lacks.
    present = simulated + real + shorter
    absent = []
    for index, _, answers in present:
        names = writer.random.sample(answers, int(ABSENT_SHARE * len(answers)))
        absent.append((index, names, [""] * len(names)))
    absent.append((big, branches[:3000], [""] * 3000))
    listed = examples(present)
    # Absent companies are misremembered too.
    unlisted = listed.where(slice(None, None, 4)).without_answers()
    coefficients = fit_doubt(Examples.join([listed, unlisted, examples(absent)]), coefficients, PULL)
    DEFAULTS_PATH.write_text(json.dumps(coefficients, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
