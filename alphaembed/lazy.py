"""Exports that are imported on first use, so that `--help` loads no numba and searching no training code."""

import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any


def exports(package: str, modules: dict[str, list[str]]) -> Callable[[str], Any]:
    """A module `__getattr__` for a package, given the names that each of its submodules provides."""
    modules_by_name = {name: module for module, names in modules.items() for name in names}

    def import_name(name: str) -> Any:
        if name not in modules_by_name:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        value = getattr(import_module(f"{package}.{modules_by_name[name]}"), name)
        setattr(sys.modules[package], name, value)  # Python finds it there next time, and does not call this again.
        return value

    return import_name
