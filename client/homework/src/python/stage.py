"""Stands between a student's code and the client: its keyboard, screen, clock, dice and imports.

The client sends requests and reads replies, each a line of JSON. The student's
code gets other streams, so nothing that it prints can pass for a reply.
"""

from __future__ import annotations

import ast
import errno
import faulthandler
import io
import json
import os
import random
import signal
import sys
import threading
import time
import traceback
from functools import lru_cache
from importlib.machinery import FileFinder, SourceFileLoader
from types import CodeType, ModuleType
from typing import Any, Callable, NoReturn
from weakref import WeakValueDictionary

FOLDER = os.path.realpath(os.getcwd())
STOP_NAME = "_nim_stop"
TICK_SECONDS = 0.05
# Ticks are counted only when this process gets to run, so a busy machine does not add to them.
IDLE_TICKS_ALLOWED = 60
STUCK_SECONDS = 15
# A seed that is no whole number below this is taken to come from the clock.
LARGEST_CHOSEN_SEED = 10**9
WINDOW_MODULES = ("turtle", "tkinter", "pygame", "graphics")
# What the sandbox answers to a call, a file or a size that it does not allow.
REFUSALS = (errno.EPERM, errno.EACCES, errno.ENOSYS, errno.EMFILE, errno.EFBIG, errno.ENOMEM, errno.ENOTTY)
FUTURE_ANNOTATIONS = __import__("__future__").annotations.compiler_flag

requests = os.fdopen(os.dup(0), encoding="utf-8")
replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
real_sleep = time.sleep
source_of: dict[CodeType, ast.stmt] = {}
real_seed = random.Random.seed
shared_dice: random.Random = vars(random)["_inst"]
# Seeds the student's own generators, so that making one does not change what the others draw.
spare_dice = random.Random(0)
unseeded_dice: WeakValueDictionary[int, random.Random] = WeakValueDictionary()


class Stop(BaseException):
    """Abandons the student's code. No `except` of theirs can catch it."""


def receive() -> dict[str, Any]:
    """Returns the next request, or ends the process if there is none."""
    line = requests.readline()
    if not line:
        os._exit(0)
    request: dict[str, Any] = json.loads(line)
    return request


def send(reply: dict[str, Any]) -> None:
    """Sends a reply. A lone surrogate, which Python's strings may hold, becomes a question mark."""
    replies.write(json.dumps(reply, ensure_ascii=False).encode("utf-8", "replace").decode() + "\n")
    replies.flush()


def is_students(path: str | None) -> bool:
    """Whether a source file is part of the submission."""
    return (path or "").startswith(FOLDER + os.sep)


def describe(error: BaseException) -> str:
    """Names an exception, and the student's line that raised it."""
    if isinstance(error, SyntaxError):
        place = f"{os.path.basename(error.filename or '')} line {error.lineno}"
        return f"{type(error).__name__} in {place}: {error.msg}"
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if is_students(frame.filename)]
    place = f" in {os.path.basename(frames[-1].filename)} line {frames[-1].lineno}" if frames else ""
    return f"{type(error).__name__}{place}: {error}".replace(FOLDER + os.sep, "")[:300].rstrip(": ")


def is_ours(error: BaseException | None, depth: int = 8) -> bool:
    """Whether an exception may come of this computer, the sandbox or a stand-in, and not of a mistake."""
    if error is None or not depth:
        return False
    if isinstance(error, (MemoryError, ModuleNotFoundError, io.UnsupportedOperation)):
        return True
    if isinstance(error, OSError) and error.errno in REFUSALS:
        return True
    if isinstance(error, (AttributeError, NameError, TypeError)) and Nothing.is_used:
        return True
    signs = ("can't start new thread", "failed to map segment", "Inappropriate ioctl", "'Terminal' object")
    return any(sign in str(error) for sign in signs) or is_ours(error.__context__, depth - 1)


def is_importing_library() -> bool:
    """Whether the main thread is loading an installed module, which can take seconds of nobody's fault."""
    frame = sys._current_frames().get(threading.main_thread().ident or 0)
    while frame and not is_students(frame.f_code.co_filename):
        if frame.f_code.co_name == "<module>" and os.path.isabs(frame.f_code.co_filename):
            return True
        frame = frame.f_back
    return False


class Stopwatch:
    """Calls `overrun` from another thread when the student's code spins, or waits for nothing."""

    def __init__(self, overrun: Callable[[str], None]) -> None:
        self.overrun = overrun
        self.deadline: float | None = None
        self.allowance = 0.0
        self.idle_ticks = 0
        self.lock = threading.RLock()
        threading.Thread(target=self.watch, daemon=True).start()

    def start(self, cpu_seconds: float) -> None:
        """Allows this much processor time from now."""
        with self.lock:
            self.allowance, self.idle_ticks = cpu_seconds, 0
            self.deadline = time.process_time() + cpu_seconds
            if sys.platform != "win32":
                # One long sum holds up every thread, and then only the system can end it.
                signal.setitimer(signal.ITIMER_PROF, 2 * cpu_seconds + 1)

    def stop(self) -> None:
        """Ends the allowance."""
        with self.lock:
            self.deadline = None
            if sys.platform != "win32":
                signal.setitimer(signal.ITIMER_PROF, 0)

    def watch(self) -> None:
        """Looks at the clock for as long as the process lives."""
        while True:
            if sys.platform == "win32":
                # No timer counts processor time here. This one rings only if one long sum
                # keeps this thread from coming round again.
                faulthandler.dump_traceback_later(STUCK_SECONDS, file=replies, exit=True)
            before = self.others_time()
            real_sleep(TICK_SECONDS)
            has_run = self.others_time() - before > 1e-4
            self.idle_ticks = 0 if has_run else self.idle_ticks + 1
            with self.lock:
                if has_run and self.deadline is not None and is_importing_library():
                    self.start(self.allowance)
            verdict = self.verdict()
            if verdict:
                self.overrun(verdict)

    @staticmethod
    def others_time() -> float:
        """The processor time of all threads but this one."""
        # In this order, since reading a thread's clock is what brings the process's up to date.
        if sys.platform == "darwin":
            # Apple's own Python has no `thread_time`.
            own = time.clock_gettime(time.CLOCK_THREAD_CPUTIME_ID)
        else:
            own = time.thread_time()
        return time.process_time() - own

    def verdict(self) -> str:
        """How the allowance has been overrun, if it has."""
        deadline = self.deadline
        if deadline is None:
            return ""
        if time.process_time() > deadline:
            return "spins"
        return "stalls" if self.idle_ticks > IDLE_TICKS_ALLOWED else ""


class Terminal(io.RawIOBase):
    """The student's three streams."""

    def __init__(self, ask: Callable[[], str], show: Callable[[bytes], None]) -> None:
        self.ask, self.show = ask, show

    def readable(self) -> bool:
        return True

    def writable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        line = (self.ask() + "\n").encode()
        buffer[: len(line)] = line
        return len(line)

    def write(self, data: Any) -> int:
        self.show(bytes(data))
        return len(data)


def plug_in(ask: Callable[[], str], show: Callable[[bytes], None]) -> None:
    """Gives the student's code fresh streams: each line that it reads comes from `ask`."""
    screen: Any = Terminal(ask, show)
    sys.stdin = io.TextIOWrapper(io.BufferedReader(Terminal(ask, show)), "utf-8")
    sys.stdout = sys.stderr = io.TextIOWrapper(screen, "utf-8", "replace", "\n", write_through=True)


def reseed(seed: int) -> None:
    """Decides all that is drawn from here on, except by a generator that has a seed of its own."""
    real_seed(shared_dice, seed)
    real_seed(spare_dice, seed + 2**32)
    for dice in list(unseeded_dice.values()):
        real_seed(dice, spare_dice.getrandbits(64))


def seed_repeatably(dice: random.Random, a: object = None, version: int = 2) -> None:
    """Stands in for `Random.seed`, so that neither the system nor the clock decides a game."""
    if isinstance(a, int) and abs(a) < LARGEST_CHOSEN_SEED:
        unseeded_dice.pop(id(dice), None)
        real_seed(dice, a, version)
    elif dice is not shared_dice:
        unseeded_dice[id(dice)] = dice
        real_seed(dice, spare_dice.getrandbits(64))


def random_bytes(count: int) -> bytes:
    """Stands in for the system, from which `SystemRandom` and `secrets` draw."""
    return bytes(shared_dice.getrandbits(8) for _ in range(count))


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
    with open(path, "rb") as file:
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


def new_main(file: str) -> ModuleType:
    """Forgets the student's modules, and returns an empty `__main__` for `file`, as Python would make."""
    for name, loaded in list(sys.modules.items()):
        if isinstance(getattr(loaded, "__dict__", {}).get("__loader__"), Loader):
            del sys.modules[name]
    unseeded_dice.clear()
    Nothing.is_used = False
    module = sys.modules["__main__"] = ModuleType("__main__")
    module.__file__ = os.path.join(FOLDER, file)
    sys.argv = [file]
    sys.path[:] = [os.path.dirname(module.__file__), *LIBRARY]
    return module


def run(module: ModuleType) -> None:
    """Runs the file of a module that `new_main` made."""
    Loader("__main__", module.__file__ or "").exec_module(module)


class Nothing(ModuleType):
    """Stands in for a library that opens windows, and for all that is got from it."""

    is_used = False

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return DRAWING_WORDS.split()
        if name.startswith("__"):
            raise AttributeError(name)
        Nothing.is_used = True
        return self

    def __call__(self, *_arguments: object, **_options: object) -> Nothing:
        return self

    def __mro_entries__(self, _bases: object) -> tuple[type]:
        return (object,)


DRAWING_WORDS = """Pen Screen Tk Turtle back backward begin_fill bgcolor bye circle clear color done dot down
    end_fill exitonclick fd fillcolor forward goto hideturtle home left mainloop pencolor pendown pensize
    penup reset right setheading setpos setup shape showturtle speed stamp title tracer up update width
    write"""
LIBRARY = [path for path in sys.path if path]


def leave(reply: dict[str, Any]) -> NoReturn:
    """Sends a last reply, when the student's code cannot be stopped in any gentler way."""
    send(reply)
    os._exit(0)


def prepare() -> None:
    """Makes this process fit for a student's code."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    vars(sys.modules["builtins"])[STOP_NAME] = Stop
    vars(time).update(sleep=lambda _seconds: None)
    random.Random.seed = seed_repeatably  # type: ignore[method-assign, assignment]
    vars(random).update(seed=shared_dice.seed, _urandom=random_bytes)
    vars(os).update(system=lambda _command: 0)
    sys.modules.update({name: Nothing(name) for name in WINDOW_MODULES})
    sys.path_hooks.insert(0, find_in)
    sys.path_importer_cache.pop(FOLDER, None)
