"""Exports that are imported on first use, so that `--help` loads no numba and searching no training code."""

import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any


def exports(package: str, modules: dict[str, list[str]]) -> Callable[[str], Any]:
    """A module `__getattr__` for the names that each submodule provides."""

    def find(name: str) -> Any:
        for module, names in modules.items():
            if name in names:
                setattr(sys.modules[package], name, getattr(import_module(f"{package}.{module}"), name))
                return getattr(sys.modules[package], name)
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return find
