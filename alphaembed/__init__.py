"""Find Chinese company names that were mistyped or misremembered."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from alphaembed.errors import InputError
    from alphaembed.names.parser import Fields, normalise, parse
    from alphaembed.search.building import build
    from alphaembed.search.deduplication import dedupe
    from alphaembed.search.evaluation import evaluate
    from alphaembed.search.explanation import Difference
    from alphaembed.search.index import Index, load, update
    from alphaembed.search.results import Hit, Match
    from alphaembed.search.training import Recipe
    from alphaembed.search.tuning import tune

# Imported on first use, so that `--help` loads no numba and searching loads no training code.
_MODULES = {
    "errors": ["InputError"],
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
    "load",
    "normalise",
    "parse",
    "tune",
    "update",
]


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"alphaembed.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module 'alphaembed' has no attribute {name!r}")
