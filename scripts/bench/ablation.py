"""What the graph vectors, sound, shape and the fitted weights each add on `brands`.

Each variant's character costs are fitted afresh, so that it loses only what the rest cannot make up for.
"""

from dataclasses import replace

import numpy as np
from alphaembed.scoring.confusion import CHANNELS
from alphaembed.scoring.fitting import Examples, collect, fit_costs
from scripts.fit.coefficients import PULL, brand_cases

import alphaembed
from alphaembed.embedding.training import make_model
from graphs import Weights
from scripts.fit.simulation import Writer
from scripts.measuring import header, parser, recall, row, vector_ranks

SETS = ("brands.typo", "brands.ocr", "brands.two_chars")
SOUND = {
    "same_syllable",
    "same_tone",
    "other_reading",
    "blurred",
    "one_letter",
    "same_initial",
    "same_final",
    "homophones",
}
SHAPE = {"outline", "strokes", "cangjie", "corners", "components", "same_radical", "same_phonetic", "stroke_gap"}
EVEN = Weights(*[0.225] * 4, retroflex=0.1, nasal=0.1, lateral=0.1, labial=0.1, letter=0.1)


def main() -> None:
    data = parser(__doc__).parse_args().data
    brands = data.names("brands")
    cases = brand_cases(Writer(data, seed=1), brands)

    def build(**weights: float) -> alphaembed.Index:
        return alphaembed.build(brands, recipe=alphaembed.Recipe(weights=Weights(**weights)))

    def report(label: str, index: alphaembed.Index, without: set[str] | None) -> None:
        if without is not None:
            start = {
                group: {name: value for name, value in values.items() if name not in without}
                for group, values in index.model.coefficients.items()
            }
            examples = Examples.join(
                [collect(index.model, [part.searcher for part in index.listing.parts], *case) for case in cases]
            )
            index.model = replace(index.model, coefficients=fit_costs(examples, start, list(CHANNELS), PULL))
        alone = [(vector_ranks(index.encode, brands, *data.queries(name)) == 1).mean() for name in SETS[:2]]
        row([label, *(recall(index, *data.queries(name)) for name in SETS), *alone])

    header("Variant", "typo", "ocr", "two_chars", "typo, vectors alone", "ocr, vectors alone")
    index = build()
    report("Everything", index, set())
    model, tables = index.model, index.model.tables
    noise = np.random.default_rng(0).standard_normal(tables.nodes.vectors.shape, np.float32)
    in_brands = np.bincount(
        list(map(ord, "".join(map(alphaembed.normalise, brands)))), minlength=len(tables.alphabet.rows)
    )
    index.model = make_model(index.words.graph, noise, in_brands, tables.parents, {}, None)
    report("Random vectors", index, set())
    report("No sound", build(sound=0), SOUND)
    report("No shape", build(strokes=0, components=0, lookalikes=0), SHAPE)
    report("Even edge weights", build(**vars(EVEN)), set())
    # With nothing fitted, a substitution costs its vector distance.
    unfitted = {"sound": {"bias": -10, "vector": 8}, "shape": {"bias": -30}, "other": {"bias": -30}}
    index.model = replace(model, coefficients=model.coefficients | unfitted)
    report("Character costs not fitted", index, None)


if __name__ == "__main__":
    main()
