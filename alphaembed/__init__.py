"""Find Chinese company names that were mistyped or misremembered."""

from typing import TYPE_CHECKING

from alphaembed.lazy import exports

if TYPE_CHECKING:
    from alphaembed.embedding.training import Recipe
    from alphaembed.errors import InputError
    from alphaembed.index import Index, load, update
    from alphaembed.jobs.build import build
    from alphaembed.jobs.dedupe import dedupe
    from alphaembed.jobs.evaluate import evaluate
    from alphaembed.jobs.export import export
    from alphaembed.jobs.join import join
    from alphaembed.jobs.tune import tune
    from alphaembed.matching.decisions import Decisions
    from alphaembed.matching.results import Hit, Match
    from alphaembed.names.parser import Fields, normalise, parse
    from alphaembed.records.encoder import Encoder, load_encoder
    from alphaembed.scoring.explanation import Difference

_MODULES = {
    "errors": ["InputError"],
    "jobs.export": ["export"],
    "records.encoder": ["Encoder", "load_encoder"],
    "names.parser": ["Fields", "normalise", "parse"],
    "jobs.build": ["build"],
    "jobs.dedupe": ["dedupe"],
    "jobs.evaluate": ["evaluate"],
    "scoring.explanation": ["Difference"],
    "index": ["Index", "load", "update"],
    "matching.results": ["Hit", "Match"],
    "embedding.training": ["Recipe"],
    "jobs.join": ["join"],
    "matching.decisions": ["Decisions"],
    "jobs.tune": ["tune"],
}
__all__ = [
    "Decisions",
    "Difference",
    "Encoder",
    "Fields",
    "Hit",
    "Index",
    "InputError",
    "Match",
    "Recipe",
    "build",
    "dedupe",
    "evaluate",
    "export",
    "join",
    "load",
    "load_encoder",
    "normalise",
    "parse",
    "tune",
    "update",
]
__getattr__ = exports(__name__, _MODULES)
