"""Calls the functions in a student's file, without changing the file.

The first request is `load`, and each later one is `call`. A file is loaded one
top-level statement at a time. One that asks for input, exits, fails or runs too
long is abandoned and the next is tried, so a game that starts by itself costs
nothing and the functions still get defined.
"""

from __future__ import annotations

import _thread
import ast
import os
import signal
import sys
import threading
import time
from types import CodeType, FrameType, ModuleType
from typing import Any, Callable, NoReturn

import dice
import loader
import stage
import terminal
import wire
from stopwatch import Stopwatch

CPU_SECONDS_A_STATEMENT = 1
CPU_SECONDS_AN_ANSWER = 5
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
OVERRUNS = {
    "spins": f"gave no answer in {CPU_SECONDS_AN_ANSWER} seconds of processor time",
    "stalls": "gave no answer, and was waiting for something that never came",
}


class Loading:
    """What has happened while the file was loaded."""

    def __init__(self) -> None:
        self.is_over = False
        # The first thing to go wrong, which is often the real cause of a later fault.
        self.mishap = ""
        # An error in a `def` itself, which Python would never get past.
        self.refusal = ""
        # The names that statements which did not finish may have left undefined.
        self.unfinished: set[str] = set()

    def execute(self, module: ModuleType, code: CodeType) -> None:
        """Runs a top-level statement, if it can be run."""
        if self.is_over:
            return self.attempt(module, code)
        stopwatch.start(CPU_SECONDS_A_STATEMENT)
        try:
            self.attempt(module, code)
        finally:
            # Whatever imported this module goes on with an allowance of its own.
            stopwatch.start(CPU_SECONDS_A_STATEMENT)

    def attempt(self, module: ModuleType, code: CodeType) -> None:
        """Runs a statement, and notes why if it does not finish."""
        statement = loader.source_of[code]
        try:
            return loader.execute(module, code)
        except (wire.Stop, SystemExit):
            if stopwatch.verdict():
                place = f"{os.path.basename(code.co_filename)} line {statement.lineno}"
                self.mishap = self.mishap or f"{place} took too long"
        except BaseException as error:
            if isinstance(statement, DEFINITIONS) and self.unfinished.isdisjoint(str(error).split("'")):
                self.refusal = self.refusal or stage.describe(error)
            elif not isinstance(statement, ast.Expr):
                self.mishap = self.mishap or stage.describe(error)
        self.unfinished.update(code.co_names)

    def remark(self) -> str:
        """Mentions the mishap, if there was one."""
        return f" (while loading: {self.mishap})" if self.mishap else ""


def overrun(how: str) -> None:
    """Abandons a statement, or gives up on an answer. It is called from the stopwatch's thread."""
    if loading.is_over:
        wire.leave({"outcome": {"late": OVERRUNS[how]}, "cpu_seconds": 0})
    if sys.platform == "win32":
        _thread.interrupt_main()
    else:
        signal.pthread_kill(threading.main_thread().ident or 0, INTERRUPT)


def interrupt(_number: int, frame: FrameType | None) -> None:
    """Raises Stop, unless the statement has ended meanwhile."""
    while frame and frame.f_code is not Loading.attempt.__code__:
        if loader.is_students(frame.f_code.co_filename) and stopwatch.verdict():
            raise wire.Stop
        frame = frame.f_back


def refuse_input() -> NoReturn:
    """Stands in for the keyboard, since nobody is there to type."""
    raise wire.Stop


def load(module: ModuleType, wanted: list[str]) -> dict[str, Any]:
    """Runs the file as Python would, and says which of the `wanted` functions it then has."""
    try:
        loader.run(module)
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError) as error:
        loading.refusal = stage.describe(error)
    stopwatch.stop()
    loading.is_over = True
    found = [name for name in wanted if callable(vars(module).get(name))]
    return {"functions": found, "refusal": loading.refusal, "remark": loading.remark()}


def misfit(function: Callable[..., object]) -> str:
    """The function's parameters, if it cannot be called with a pile alone."""
    try:
        # Slow to import, and seldom needed. A file of the student's may stand in its way.
        import inspect

        signature = inspect.signature(function)
    except Exception:
        return ""
    try:
        signature.bind(1)
    except TypeError:
        return f"({', '.join(signature.parameters)})"
    return ""


def call(function: Callable[[int], object], pile: int) -> dict[str, Any]:
    """Returns the function's move, or what went wrong."""
    try:
        taken = function(pile)
        if isinstance(taken, bool) or not hasattr(taken, "__index__"):
            return {"illegal": f"returned {taken!r:.40}, which is not a whole number"}
        count: int = taken.__index__()
        if not 0 <= count < 10**9:
            return {"illegal": f"returned {count!r:.40}, which is not a move"}
        return {"took": count}
    except (SystemExit, stage.Halt):
        return {"fault": "ended the program instead of returning a number"}
    except wire.Stop:
        return {"fault": "called input(), but the computer's turn must need no typing"}
    except BaseException as error:
        parameters = misfit(function) if isinstance(error, TypeError) else ""
        if parameters:
            advice = "grade --sheet marks such a program by its play"
            return {"fatal": f"takes {parameters}, but is given only the size of the pile ({advice})"}
        cause = loading.remark() if isinstance(error, (NameError, LookupError)) else ""
        return {"fault": f"raised {stage.describe(error)}{cause}"}


def main() -> None:
    """Loads a file, and then answers each call."""
    stage.prepare(lambda: None)
    terminal.plug_in(refuse_input, lambda _output: None)
    loader.Loader.execute = loading.execute
    signal.signal(INTERRUPT, interrupt)
    wire.send({})
    request = wire.receive()
    dice.reseed(request["seed"])
    module = stage.new_main(request["load"])
    wire.send(load(module, request["functions"]))
    # The file's own game may have closed its streams on the way out.
    if getattr(sys.stdout, "closed", False):
        terminal.plug_in(refuse_input, lambda _output: None)
    while True:
        request = wire.receive()
        if request["seed"] is not None:
            dice.reseed(request["seed"])
        began = time.process_time()
        stopwatch.start(CPU_SECONDS_AN_ANSWER)
        outcome = call(vars(module)[request["call"]], request["pile"])
        stopwatch.stop()
        wire.send({"outcome": outcome, "cpu_seconds": time.process_time() - began})


# Where there is a choice, not the signal that a student's game may handle for Ctrl-C.
INTERRUPT = getattr(signal, "SIGUSR1", signal.SIGINT)
loading = Loading()
stopwatch = Stopwatch(overrun)
main()
