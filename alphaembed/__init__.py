"""Find Chinese company names that were mistyped or misremembered."""

from typing import TYPE_CHECKING

from alphaembed.lazy import exports

if TYPE_CHECKING:
    from alphaembed.errors import InputError
    from alphaembed.exporting import export
    from alphaembed.names.parser import Fields, normalise, parse
    from alphaembed.search.building import build
    from alphaembed.search.deduplication import dedupe
    from alphaembed.search.evaluation import evaluate
    from alphaembed.search.explanation import Difference
    from alphaembed.search.index import Index, load, update
    from alphaembed.search.results import Hit, Match
    from alphaembed.search.training import Recipe
    from alphaembed.search.tuning import tune

_MODULES = {
    "errors": ["InputError"],
    "exporting": ["export"],
    "names.parser": ["Fields", "normalise", "parse"],
    "search.building": ["build"],
    "search.deduplication": ["dedupe"],
    "search.evaluation": ["evaluate"],
    "search.explanation": ["Difference"],
    "search.index": ["Index", "load", "update"],
    "search.results": ["Hit", "Match"],
    "search.training": ["Recipe"],
    "search.tuning": ["tune"],
}
__all__ = [
    "Difference",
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
    "load",
    "normalise",
    "parse",
    "tune",
    "update",
]
__getattr__ = exports(__name__, _MODULES)
