"""Stands between a student's code and the computer, from the start of a run to its end."""

from __future__ import annotations

import atexit
import builtins
import errno
import io
import os
import sys
from types import ModuleType
from typing import Callable, NoReturn

import clock
import dice
import imports
import leftovers
import terminal
from loader import FOLDER, STOP_NAME, is_students
from stand_ins import replace
from wire import Stop

# What the sandbox answers to a call, a file or a size that it does not allow.
REFUSALS = (errno.EPERM, errno.EACCES, errno.ENOSYS, errno.EMFILE, errno.EFBIG, errno.ENOMEM, errno.ENOTTY)
# The modules whose errors say that there is no real terminal, or no such language, here.
SYSTEM_MODULES = ("termios", "_curses", "locale")
SIGNS_OF_A_LACK = (
    "can't start new thread",
    "failed to map segment",
    "access permission denied",
    "'Terminal' object",
    "'Finished' object",
    "'windll'",
    "'startfile'",
)


class Halt(Stop):
    """The student's code has called `os._exit`."""


def describe(error: BaseException) -> str:
    """Names an exception, and the student's line that raised it."""
    if isinstance(error, SyntaxError):
        place = f"{os.path.basename(error.filename or '')} line {error.lineno}"
        return f"{type(error).__name__} in {place}: {error.msg}"
    place, trace = "", error.__traceback__
    while trace:
        if is_students(trace.tb_frame.f_code.co_filename):
            place = f" in {os.path.basename(trace.tb_frame.f_code.co_filename)} line {trace.tb_lineno}"
        trace = trace.tb_next
    return f"{type(error).__name__}{place}: {error}".replace(FOLDER + os.sep, "")[:300].rstrip(": ")


def is_ours(error: BaseException | None, depth: int = 8) -> bool:
    """Whether an exception may come of this computer, the sandbox or a stand-in, and not of a mistake."""
    if error is None or not depth:
        return False
    return (
        isinstance(error, (MemoryError, ModuleNotFoundError, io.UnsupportedOperation))
        or (isinstance(error, OSError) and error.errno in REFUSALS)
        or (isinstance(error, (AttributeError, NameError, TypeError)) and imports.Nothing.is_used)
        or type(error).__module__ in SYSTEM_MODULES
        or any(sign in str(error) for sign in SIGNS_OF_A_LACK)
        or is_ours(error.__context__, depth - 1)
    )


def new_main(file: str) -> ModuleType:
    """Goes to the folder of `file`, and returns an empty `__main__` for it, as Python would make."""
    module = sys.modules["__main__"] = ModuleType("__main__")
    module.__file__ = os.path.join(FOLDER, *file.split("/"))
    vars(module).update(__builtins__=builtins, __annotations__={})
    folder, name = os.path.split(module.__file__)
    os.chdir(folder)
    sys.argv = [name]
    imports.look_in(folder)
    dice.unseeded_dice.clear()
    return module


def exit_gently() -> None:
    """Does what Python does when a program has reached its end."""
    clock.await_threads()
    if not clock.is_stopped:
        atexit._run_exitfuncs()


def clear_up() -> None:
    """Ends a run, however far it got."""
    clock.stop()
    atexit._clear()
    terminal.flush()
    for module in [sys.modules["__main__"], *imports.forget()]:
        # Last first, so that an object's `__del__` still finds what was defined before it.
        while names := vars(module):
            names.popitem()
    terminal.close_files()


def refuse(*_arguments: object) -> NoReturn:
    """Stands in for a call that would put another program in this one's place."""
    raise PermissionError(errno.EPERM, "Another program cannot be started here")


def prepare(on_halt: Callable[[], None]) -> None:
    """Makes this process fit for a student's code. `on_halt` is called when that tries to end it at once."""
    process, real_exit = os.getpid(), os._exit

    def halt(status: int) -> NoReturn:
        if os.getpid() != process:
            real_exit(status)
        on_halt()
        raise Halt

    vars(builtins)[STOP_NAME] = Stop
    replace(os, _exit=halt, execv=refuse, execve=refuse, getlogin=lambda: os.environ["LOGNAME"])
    for part in (terminal, clock, dice, imports):
        part.install()
    leftovers.remember(builtins)
