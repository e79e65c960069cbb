"""Runs a student's whole program again and again, one typed line at a time. It judges nothing.

A request is `run` (start a file afresh), `type` (answer its question) or `outline`
(describe its source). The reply to the first two is what happened until it next asked.
"""

from __future__ import annotations

import ast
import contextlib
import io
import random
import sys
import threading
import time
import tokenize
import traceback
from types import CodeType, FrameType, ModuleType
from typing import Any, Callable

import clock
import dice
import leftovers
import loader
import stage
import terminal
import wire
from stopwatch import Stopwatch

CPU_SECONDS_A_STEP = 2.0
MOST_BYTES_A_STEP = 64 * 1024
CALLS_KEPT = 4
LINES_KEPT = 2
# A run that asks this often after its end is catching Stop, and will not end.
MOST_LATE_QUESTIONS = 100


class Run:
    """One start of the program."""

    def __init__(self, request: dict[str, Any]) -> None:
        self.request = request
        self.output = bytearray()
        self.draw: int | None = None
        # The last few returns of each function.
        self.calls: dict[str, list[dict[str, Any]]] = {}
        self.questions = 0
        self.began = time.process_time()
        # For each function under way, how many questions had been asked when it began, and its arguments.
        self.under_way: list[tuple[int, list[int | None]]] = []
        self.is_quiet = False
        # Whether it has ended, or is only being wound up. What it still prints is then lost.
        self.is_over = False
        self.late_questions = 0
        # Held from a reply until the next request, so that no thread replies out of turn.
        self.turn = threading.Lock()
        # The request that came in place of an answer.
        self.successor: dict[str, Any] | None = None

    def step(self, end: str, error: str = "", is_ours: bool = False) -> dict[str, Any]:
        """All that has happened since the last step."""
        text = self.output.decode("utf-8", "replace")
        calls = [call for calls in self.calls.values() for call in calls]
        step = {"output": text, "end": end, "error": error, "draw": self.draw, "calls": calls}
        self.output, self.calls = bytearray(), {}
        waited, stopwatch.idle_seconds = stopwatch.idle_seconds, 0.0
        return {**step, "is_ours": is_ours, "seconds": time.process_time() - self.began + waited}

    def show(self, data: bytes) -> None:
        """Takes what the program prints."""
        if not self.is_quiet and not self.is_over:
            self.output += data
        if len(self.output) > MOST_BYTES_A_STEP:
            del self.output[MOST_BYTES_A_STEP // 16 :]
            self.give_up("floods")

    def give_up(self, end: str) -> None:
        """Ends the process. A successor gets no reply, so the client gives it to a new one."""
        wire.leave(None if self.successor else self.step("exits" if self.is_over else end))

    def abandon(self) -> None:
        """Takes nothing more from the program, unless it is only another file's game that has ended."""
        if not self.is_quiet:
            self.is_over = True
            clock.stop()

    def ask(self) -> str:
        """Reports a step, and returns the next typed line."""
        with self.turn:
            self.late_questions += self.is_over
            if self.late_questions > MOST_LATE_QUESTIONS:
                self.give_up("exits")
            if self.is_quiet or self.is_over:
                raise wire.Stop
            stopwatch.stop()
            wire.send({**self.step("asks"), "asked_at": asking_lines()})
            request = wire.receive()
            self.began = time.process_time()
            stopwatch.start(CPU_SECONDS_A_STEP)
            if "type" not in request:
                self.successor = request
                self.abandon()
                raise wire.Stop
        # So that the same moves get the same answers, whatever was refused in between.
        dice.reseed(request["seed"])
        # A function that only waits for Enter is not the player's.
        self.questions += bool(request["type"])
        return str(request["type"])

    def watch(self, frame: FrameType, event: str, value: object) -> None:
        """Notes what each of the student's functions is given, and what it returns."""
        name = frame.f_code.co_name
        if event.startswith("c_") or name == "<module>" or not loader.is_students(frame.f_code.co_filename):
            return
        if event == "call":
            names = frame.f_code.co_varnames[: min(frame.f_code.co_argcount, 8)]
            self.under_way.append((self.questions, [whole(frame.f_locals.get(it)) for it in names]))
            return
        questions, given = self.under_way.pop()
        parts = value[:8] if isinstance(value, (tuple, list)) else [value]
        returned = None if value is None else [it for it in map(whole, parts) if it is not None]
        call = {"name": name, "given": given, "returned": returned, "asked": questions != self.questions}
        self.calls[name] = [*self.calls.get(name, []), call][-CALLS_KEPT:]

    def execute(self, module: ModuleType, code: CodeType) -> None:
        """Runs a statement. One that starts another file's game, on import, is abandoned."""
        if self.is_quiet or module.__name__ not in self.request["quiet"]:
            return loader.execute(module, code)
        self.is_quiet = True
        try:
            loader.execute(module, code)
        except (wire.Stop, SystemExit):
            pass
        finally:
            self.is_quiet = False

    def run_main(self) -> None:
        """Runs the file, and then any function that starts its game."""
        module = stage.new_main(self.request["run"])
        dice.reseed(self.request["seed"])
        vars(module).update({"raw_input": input} if self.request["old"] else {})
        try:
            sys.setprofile(self.watch if self.request["watch"] else None)
            loader.run(module)
            if self.request["entry"]:
                terminal.flush()
                self.output.clear()
                getattr(module, self.request["entry"])()
        except SystemExit as leaving:
            if leaving.code is not None and not isinstance(leaving.code, int):
                print(leaving.code, file=sys.stderr)
        finally:
            sys.setprofile(None)

    def play(self) -> dict[str, Any]:
        """Runs the program to its end, and returns the next request."""
        terminal.plug_in(self.ask, self.show)
        loader.Loader.execute = self.execute
        stopwatch.start(CPU_SECONDS_A_STEP)
        error, is_ours = "", False
        try:
            self.run_main()
            stage.exit_gently()
        except wire.Stop:
            pass
        except BaseException as raised:
            if not self.is_over:
                error, is_ours = stage.describe(raised), stage.is_ours(raised)
        stage.clear_up()
        with self.turn:
            self.is_over = True
            stopwatch.stop()
        if not self.successor:
            wire.send(self.step("crashes" if error else "exits", error, is_ours))
        return self.successor or wire.receive()


def asking_lines() -> list[int]:
    """The last few of the student's lines that have led to this call."""
    frames = traceback.walk_stack(sys._getframe())
    return [line for frame, line in frames if loader.is_students(frame.f_code.co_filename)][:LINES_KEPT]


def whole(value: object) -> int | None:
    """The whole number that a value is or spells, if it is of a size that a game may have."""
    if type(value) is str and value.isdecimal() and len(value) < 9:
        return int(value)
    return value if type(value) is int and abs(value) < 2**31 else None


def noting_draw(draw: Callable[..., Any]) -> Callable[..., Any]:
    """Wraps a method of `Random`, to note the first whole number that a run draws."""

    def noted(*arguments: Any, **options: Any) -> Any:
        value = draw(*arguments, **options)
        if current.draw is None and type(value) is int and abs(value) < 2**31:
            current.draw = value
        return value

    return noted


def does_nothing(node: ast.stmt) -> bool:
    """Whether a statement is `pass`, a bare `return`, or a constant such as a docstring."""
    if isinstance(node, (ast.Expr, ast.Return)):
        return node.value is None or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
    return isinstance(node, ast.Pass)


def outline(file: str) -> dict[str, Any]:
    """A file's comments and, if it compiles, its functions and other top-level names."""
    found: dict[str, Any] = {"comments": [], "first_code_line": None, "functions": [], "names": []}
    found["error"] = ""
    try:
        with tokenize.open(file) as source:
            text = source.read()
        # The parser meets the same fault, and names its line.
        with contextlib.suppress(tokenize.TokenError, SyntaxError):
            for token in tokenize.generate_tokens(io.StringIO(text).readline):
                # A string that starts its line stands alone, as a comment.
                stands_alone = token.type == tokenize.STRING and not token.line[: token.start[1]].strip()
                is_prose = token.string.endswith(("'''", '"""')) or found["first_code_line"] is None
                if token.type == tokenize.COMMENT or (stands_alone and is_prose):
                    found["comments"].append({"line": token.start[0], "text": token.string[:2000]})
                elif token.string.strip() and not stands_alone and found["first_code_line"] is None:
                    found["first_code_line"] = token.start[0]
        tree = ast.parse(text, file)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return {**found, "error": stage.describe(error)}
    starts = [node.lineno for node in tree.body if not loader.is_string(node)]
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            end = node.end_lineno or node.lineno
            found["functions"].append(
                {
                    "name": node.name,
                    "docstring": ast.get_docstring(node),
                    "lines": [node.lineno, min((line for line in starts if line > end), default=10**9)],
                    "takes": len(node.args.args),
                    "needs": len(node.args.args) - len(node.args.defaults),
                    "is_empty": all(map(does_nothing, node.body)),
                    "gives": any(isinstance(part, ast.Return) and part.value for part in ast.walk(node)),
                }
            )
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            found["names"] += [alias.asname or alias.name for alias in node.names]
        elif isinstance(node, ast.Assign) and isinstance(node.value, (ast.Lambda, ast.Name, ast.Attribute)):
            found["names"] += [target.id for target in node.targets if isinstance(target, ast.Name)]
    return found


def is_as_new() -> bool:
    """Undoes what the last run has left, and says whether that could be done."""
    try:
        original.restore()
    except OSError:
        return False
    return clock.restart()


current: Run
stage.prepare(lambda: current.abandon())
stopwatch = Stopwatch(lambda end: current.give_up(end))
for method in ("randint", "randrange", "choice"):
    setattr(random.Random, method, noting_draw(getattr(random.Random, method)))
    setattr(random, method, getattr(dice.shared_dice, method))
original = leftovers.Original()
wire.send({})
request = wire.receive()
while True:
    is_fit = is_as_new()
    if "outline" in request:
        wire.send(outline(request["outline"]))
        request = wire.receive()
    elif is_fit:
        current = Run(request)
        request = current.play()
    else:
        # The client gives the request to a new process, in a new copy.
        wire.leave(None)
