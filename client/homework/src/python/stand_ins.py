"""Puts our functions in the place of Python's own."""

from __future__ import annotations

from types import ModuleType
from typing import Any


def replace(module: ModuleType, **functions: Any) -> None:
    """Gives `module` these functions. Like built-in ones, they do not become methods in a class."""
    vars(module).update({name: function.__call__ for name, function in functions.items()})
