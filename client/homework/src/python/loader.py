"""Compiles the student's files, and runs them one top-level statement at a time."""

from __future__ import annotations

import ast
import os
import sys
import threading
import warnings
from functools import lru_cache
from importlib.machinery import FileFinder, SourceFileLoader
from types import CodeType, ModuleType
from typing import Callable

FOLDER = os.path.realpath(os.getcwd())
STOP_NAME = "_nim_stop"
FUTURE_ANNOTATIONS = __import__("__future__").annotations.compiler_flag

source_of: dict[CodeType, ast.stmt] = {}


def is_students(path: str | None) -> bool:
    """Whether a source file is part of the submission."""
    return (path or "").startswith(FOLDER + os.sep)


def is_importing_library() -> bool:
    """Whether the main thread is loading an installed module, which can take seconds of nobody's fault."""
    frame = sys._current_frames().get(threading.main_thread().ident or 0)
    while frame and not is_students(frame.f_code.co_filename):
        if frame.f_code.co_name == "<module>" and os.path.isabs(frame.f_code.co_filename):
            return True
        frame = frame.f_back
    return False


class LetStopThrough(ast.NodeTransformer):
    """Gives every `try` a first handler that raises Stop again."""

    def visit_Try(self, node: ast.Try) -> ast.Try:
        """Rewrites one `try`, and those inside it."""
        self.generic_visit(node)
        if node.handlers:
            node.handlers.insert(0, ast.ExceptHandler(ast.Name(STOP_NAME, ast.Load()), None, [ast.Raise()]))
        return node


@lru_cache(maxsize=None)
def statements(path: str) -> list[CodeType]:
    """Each top-level statement of a file, which must compile as a whole."""
    # The compiler's warnings are nothing that the program prints, and would show in its first run alone.
    with open(path, "rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tree = ast.fix_missing_locations(LetStopThrough().visit(ast.parse(file.read(), path)))
        futures = compile(tree, path, "exec", dont_inherit=True).co_flags & FUTURE_ANNOTATIONS
        # Alone, a string would replace the module's docstring.
        body = [node for index, node in enumerate(tree.body) if index == 0 or not is_string(node)]
        body = [part for node in body for part in split_guard(node)]
        codes = [compile(ast.Module([node], []), path, "exec", futures, dont_inherit=True) for node in body]
    source_of.update(zip(codes, body))
    return codes


def split_guard(node: ast.stmt) -> list[ast.stmt]:
    """Gives each statement under `if __name__ == ...` a guard of its own, so that it can fail alone."""
    if isinstance(node, ast.If) and isinstance(node.test, ast.Compare) and not node.orelse:
        if getattr(node.test.left, "id", "") == "__name__":
            return [ast.copy_location(ast.If(node.test, [part], []), part) for part in node.body]
    return [node]


def is_string(node: ast.AST) -> bool:
    """Whether a statement is nothing but a string."""
    return isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str)


def execute(module: ModuleType, code: CodeType) -> None:
    """Runs one top-level statement."""
    exec(code, module.__dict__)


class Loader(SourceFileLoader):
    """Loads the student's files, through `Loader.execute` for each top-level statement."""

    execute: Callable[[ModuleType, CodeType], None] = execute

    def exec_module(self, module: ModuleType) -> None:
        for code in statements(self.path):
            Loader.execute(module, code)


def find_in(folder: str) -> FileFinder:
    """Finds modules in the student's folders, and declines all others."""
    if not is_students(os.path.join(os.path.realpath(folder), "")):
        raise ImportError
    return FileFinder(os.path.realpath(folder), (Loader, [".py"]))


def run(module: ModuleType) -> None:
    """Runs the file of an empty `__main__`."""
    Loader("__main__", module.__file__ or "").exec_module(module)
