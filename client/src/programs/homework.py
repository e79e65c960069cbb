"""Makes a bot of a function in a student's file, without changing the file.

Usage: python -c THIS FILE FUNCTION. Each line of input is a position as JSON.
Each line of output is a move, or "!" and what went wrong.

A file is loaded one top-level statement at a time. A statement that asks for
input, exits, fails or runs too long is abandoned and the next one is tried, so
a game that starts on import costs nothing and the functions still get defined.
"""

from __future__ import annotations

import ast
import builtins
import json
import os
import sys
import time
import traceback
from importlib.machinery import FileFinder, SourceFileLoader
from types import FrameType, ModuleType
from typing import Any, Callable, NoReturn

SECONDS_PER_STATEMENT = 0.7
STOP_NAME = "_nim_stop"
FILE = os.path.abspath(sys.argv[1])
FOLDER = os.path.dirname(FILE)
FUNCTION = sys.argv[2]


class Stop(BaseException):
    """Abandons the student's code. No `except` of theirs can catch it."""


class LetStopThrough(ast.NodeTransformer):
    """Gives every `try` a first handler that raises Stop again."""

    def visit_Try(self, node: ast.Try) -> ast.Try:
        """Rewrites one `try`, and those inside it."""
        self.generic_visit(node)
        if node.handlers:
            handler = ast.ExceptHandler(ast.Name(STOP_NAME, ast.Load()), None, [ast.Raise()])
            node.handlers.insert(0, handler)
        return node


class CarefulLoader(SourceFileLoader):
    """Loads the student's file, and each sibling that it imports."""

    first_error: BaseException | None = None

    def exec_module(self, module: ModuleType) -> None:
        """Runs each top-level statement that can be run."""
        tree = LetStopThrough().visit(ast.parse(self.get_data(self.path), self.path))
        for statement in ast.fix_missing_locations(tree).body:
            code = compile(ast.Module([statement], []), self.path, "exec")
            outer = sys.gettrace()
            sys.settrace(stop_after(SECONDS_PER_STATEMENT))
            try:
                exec(code, module.__dict__)
            except (Stop, SystemExit):
                pass
            except Exception as error:
                if not isinstance(statement, ast.Expr):
                    CarefulLoader.first_error = CarefulLoader.first_error or error
            finally:
                sys.settrace(outer)


def stop_after(seconds: float) -> Callable[[FrameType, str, Any], Any]:
    """Returns a tracer that raises Stop in the student's code once time is up."""
    deadline = time.monotonic() + seconds

    def trace(frame: FrameType, _event: str, _argument: Any) -> Any:
        if not is_students(frame.f_code.co_filename):
            return None
        if time.monotonic() > deadline:
            raise Stop
        return trace

    return trace


def is_students(path: str) -> bool:
    """Whether a source file is in the folder that is being graded."""
    return path.startswith(FOLDER)


def refuse_input(*_prompt: object) -> NoReturn:
    """Stands in for input(), since nobody is there to type."""
    raise Stop


def describe(error: BaseException) -> str:
    """Names an exception, and the student's line that raised it."""
    if isinstance(error, SyntaxError):
        place = f"{os.path.basename(error.filename or '')} line {error.lineno}"
        return f"{type(error).__name__} in {place}: {error.msg}"
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if is_students(frame.filename)]
    place = f" in {os.path.basename(frames[-1].filename)} line {frames[-1].lineno}" if frames else ""
    return f"{type(error).__name__}{place}: {error}"


def load() -> Callable[[int], object] | str:
    """Returns the student's function, or why it cannot be had."""
    sys.path.insert(0, FOLDER)
    sys.path_importer_cache[FOLDER] = FileFinder(FOLDER, (CarefulLoader, [".py"]))
    sys.argv = [FILE]
    module = ModuleType("homework")
    module.__file__ = FILE
    sys.modules[module.__name__] = module
    try:
        os.chdir(FOLDER)
        CarefulLoader(module.__name__, FILE).exec_module(module)
    except (OSError, SyntaxError, ValueError) as error:
        return f"could not be loaded ({describe(error)})"
    function: object = getattr(module, FUNCTION, None)
    return function if callable(function) else f"has no function named {FUNCTION}{earlier_error()}"


def earlier_error() -> str:
    """Mentions what failed while loading, which is often the real cause."""
    error = CarefulLoader.first_error
    return f" (while loading: {describe(error)})" if error else ""


def answer(function: Callable[[int], object], stones: int) -> str:
    """Returns the function's move, or "!" and what went wrong."""
    try:
        taken = function(stones)
    except Stop:
        return "!called input(), but the computer's turn must need no typing"
    except SystemExit:
        return "!ended the program instead of returning a number"
    except Exception as error:
        cause = earlier_error() if isinstance(error, NameError) else ""
        return f"!raised {describe(error)}{cause}"
    if isinstance(taken, bool) or not hasattr(taken, "__index__"):
        return f"!returned {taken!r:.40}, which is not a whole number"
    count: int = taken.__index__()
    return str(count) if 0 <= count < 10**9 else f"!returned {count!r:.40}, which is not a move"


def main() -> None:
    """Answers each position on standard input."""
    # The student's code gets streams that lead nowhere, so its prints are not answers.
    questions = os.fdopen(os.dup(0))
    answers, complaints = (os.fdopen(os.dup(fd), "w", 1, "utf-8", "replace") for fd in (1, 2))
    nowhere = os.open(os.devnull, os.O_RDWR)
    for fd in (0, 1, 2):
        os.dup2(nowhere, fd)
    sys.stdout = sys.stderr = os.fdopen(nowhere, "w", encoding="utf-8", errors="replace")
    vars(builtins).update({STOP_NAME: Stop, "input": refuse_input})
    vars(time).update(sleep=lambda _seconds: None)

    function = load()
    for line in questions:
        piles: list[int] = json.loads(line)["piles"]
        if isinstance(function, str) or len(piles) > 1:
            why = function if isinstance(function, str) else "can only play a game with one pile"
            print(" ".join(why.split()), file=complaints)
            sys.exit(1)
        print(" ".join(answer(function, piles[0]).split()), file=answers)


main()
