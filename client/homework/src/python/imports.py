"""Decides what the student's `import` finds: their own files first, as in plain Python."""

from __future__ import annotations

import builtins
import os
import sys
from functools import lru_cache
from types import ModuleType
from typing import Any, Callable

import dice
import leftovers
import terminal
from loader import FOLDER, find_in, is_students

LIBRARY = [path for path in sys.path if path]
# No file can take the place of these.
BUILT_IN = {*vars(sys.modules["__main__"])["STARTUP"], *sys.builtin_module_names}
WINDOW_MODULES = ("turtle", "tkinter", "pygame", "graphics")
# These keep hold of a run's streams, so each run imports them afresh.
FORGOTTEN = ("logging", "colorama")

real_import = builtins.__import__
# What to change in a library once it has been imported, which most programs never need.
adapters: dict[str, Callable[[ModuleType], None]] = {
    "getpass": lambda getpass: vars(getpass).update(getpass=terminal.read_password),
    "numpy.random": dice.reseed_numpy,
    "subprocess": terminal.skip_screen_commands,
}
# The libraries that have made way for the student's files of the same names.
hidden: dict[str, ModuleType] = {}
# The names in `sys.modules` that stay from run to run.
known: set[str] = set()


class Nothing(ModuleType):
    """Stands in for a library that opens windows, and for all that is got from it."""

    is_used = False

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name != "__all__":
            raise AttributeError(name)
        Nothing.is_used = True
        return DRAWING_WORDS.split() if name == "__all__" else self

    def __call__(self, *_arguments: object, **_options: object) -> Nothing:
        return self

    def __mro_entries__(self, _bases: object) -> tuple[type]:
        return (object,)


DRAWING_WORDS = """Pen Screen Tk Turtle back backward begin_fill bgcolor bye circle clear color done dot down
    end_fill exitonclick fd fillcolor forward goto hideturtle home left mainloop pencolor pendown pensize
    penup reset right setheading setpos setup shape showturtle speed stamp title tracer up update width
    write"""


def is_own(module: object) -> bool:
    """Whether something in `sys.modules` is one of the student's files or folders."""
    names = getattr(module, "__dict__", {})
    # A plain folder has no file, and asking it for its paths would search for them again.
    folders = getattr(names.get("__path__"), "_path", [])
    return any(map(is_students, [names.get("__file__"), *folders]))


def is_library(module: object) -> bool:
    """Whether something in `sys.modules` is a module that has finished loading, and is not the student's."""
    if not isinstance(module, ModuleType) or is_own(module):
        return False
    return not getattr(vars(module).get("__spec__"), "_initializing", False)


def import_module(name: str, *arguments: Any, **options: Any) -> ModuleType:
    """Stands in for `__import__`."""
    module = real_import(name, *arguments, **options)
    for ready in [it for it in adapters if it in sys.modules and is_library(sys.modules[it])]:
        adapters.pop(ready)(sys.modules[ready])
    if is_students(sys._getframe(1).f_code.co_filename) and module not in leftovers.libraries:
        if is_library(module) and name.partition(".")[0] not in FORGOTTEN:
            leftovers.remember(module)
    return module


@lru_cache(maxsize=None)
def names_in(folder: str) -> set[str]:
    """The modules and packages in one of the student's folders that come before a library's."""
    names = set()
    for entry in os.listdir(folder):
        name, ending = os.path.splitext(entry)
        if os.path.isfile(os.path.join(folder, entry, "__init__.py")):
            names.add(entry)
        elif ending == ".py" and not (name in WINDOW_MODULES and opens_windows(os.path.join(folder, entry))):
            names.add(name)
    return names - BUILT_IN


def opens_windows(path: str) -> bool:
    """Whether a file is a copy of a library such as `graphics.py`, and not just its namesake."""
    with open(path, "rb") as file:
        return b"tkinter" in file.read().lower()


def forget() -> list[ModuleType]:
    """Has the student's modules imported afresh from now on, and returns them."""
    new = sorted(sys.modules.keys() - known)
    own = [sys.modules.pop(name) for name in new if name != "__main__" and is_own(sys.modules[name])]
    for name in new:
        if name.partition(".")[0] in FORGOTTEN:
            sys.modules.pop(name, None)
    sys.modules.update(hidden)
    hidden.clear()
    known.update(sys.modules)
    return own


def look_in(folder: str) -> None:
    """Puts one of the student's folders before the libraries, even those that we have imported."""
    sys.path[:] = [folder, *LIBRARY]
    names = names_in(folder)
    if not names.isdisjoint(sys.modules):
        shadowed = [name for name in sys.modules if name.partition(".")[0] in names]
        hidden.update({name: sys.modules.pop(name) for name in shadowed})
        known.difference_update(shadowed)
    Nothing.is_used = False


def install() -> None:
    """Puts the stand-ins in place, and our own modules out of the student's reach."""
    ours: object = sys.meta_path.pop(0)
    for name in [name for name, module in sys.modules.items() if getattr(module, "__loader__", 0) is ours]:
        del sys.modules[name]
    sys.modules.update({name: Nothing(name) for name in WINDOW_MODULES})
    sys.path_hooks.insert(0, find_in)
    sys.path_importer_cache.pop(FOLDER, None)
    vars(builtins)["__import__"] = import_module
