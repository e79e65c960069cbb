"""The student's keyboard and screen, which pass for a terminal however they are reached."""

from __future__ import annotations

import builtins
import contextlib
import io
import os
import sys
from types import ModuleType
from typing import IO, Any, Callable
from weakref import WeakSet

from stand_ins import replace

SIZE = os.terminal_size((80, 24))
# Commands that only clear or dress the window.
SCREEN_COMMANDS = ("chcp", "clear", "cls", "color", "mode", "pause", "reset", "title")

real_open, real_read, real_write = open, os.read, os.write
opened: WeakSet[IO[Any]] = WeakSet()
# The three streams, by their numbers.
ends: list[Terminal] = []


class Terminal(io.RawIOBase):
    """One of the student's three streams."""

    def __init__(self, number: int, ask: Callable[[], str], show: Callable[[bytes], None]) -> None:
        self.number, self.ask, self.show = number, ask, show
        self.name = ("<stdin>", "<stdout>", "<stderr>")[number]
        self.unread = b""

    def readable(self) -> bool:
        return self.number == 0

    def writable(self) -> bool:
        return self.number != 0

    def isatty(self) -> bool:
        return True

    def fileno(self) -> int:
        return self.number

    def readinto(self, buffer: Any) -> int:
        line = self.unread or (self.ask() + "\n").encode()
        count = min(len(line), len(buffer))
        buffer[:count], self.unread = line[:count], line[count:]
        return count

    def write(self, data: Any) -> int:
        self.show(bytes(data))
        return len(data)


def stream(number: int, mode: str = "") -> Any:
    """A new file for one of the three streams. What is written to it shows at once."""
    raw: Any = Terminal(number, ends[number].ask, ends[number].show)
    binary = raw if number else io.BufferedReader(raw)
    return binary if "b" in mode else io.TextIOWrapper(binary, "utf-8", "replace", "\n", write_through=True)


def plug_in(ask: Callable[[], str], show: Callable[[bytes], None]) -> None:
    """Gives the student's code fresh streams: each line that it reads comes from `ask`."""
    ends[:] = [Terminal(number, ask, show) for number in range(3)]
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        # The second name keeps a stream open when the student's code wraps it and drops the first.
        vars(sys)[name] = vars(sys)[f"__{name}__"] = stream(number)


def flush() -> None:
    """Shows what the student's own wrappers of the streams still hold."""
    for name in ("stdout", "stderr"):
        with contextlib.suppress(Exception):
            getattr(sys, name).flush()


def close_files() -> None:
    """Closes what the student's code has left open."""
    for file in list(opened):
        with contextlib.suppress(Exception):
            file.close()


def open_file(file: Any, mode: str = "r", *arguments: Any, **options: Any) -> Any:
    """Stands in for `open`."""
    if file in (0, 1, 2):
        return stream(file, mode)
    result = real_open(file, mode, *arguments, **options)
    opened.add(result)
    return result


def read_password(prompt: str = "Password: ", stream: object = None) -> str:
    """Stands in for `getpass`, which would go round the streams to the teacher's own terminal."""
    line = input(prompt)
    print()
    return line


class Finished(contextlib.AbstractContextManager):  # type: ignore[type-arg]
    """Stands in for a process that has done its work without a word."""

    returncode = 0

    def __init__(self, args: object, is_text: bool) -> None:
        self.args, self.stdout = args, io.StringIO() if is_text else io.BytesIO()

    def __exit__(self, *_error: object) -> None:
        pass

    def wait(self, timeout: object = None) -> int:
        return 0

    poll = wait

    def communicate(self, input: object = None, timeout: object = None) -> tuple[object, object]:
        return self.stdout.read(), self.stdout.read()


def skip_screen_commands(subprocess: ModuleType) -> None:
    """Has a command that only clears the window succeed without a process."""

    def new(kind: type, args: Any = "", *_arguments: object, **options: object) -> object:
        line = " ".join(map(str, args)) if isinstance(args, (list, tuple)) else str(args)
        words = [word for word in line.lower().split() if word not in ("cmd", "/c")]
        is_harmless = words and os.path.basename(words[0]) in SCREEN_COMMANDS
        is_text = any(options.get(name) for name in ("text", "universal_newlines", "encoding"))
        return Finished(args, is_text) if is_harmless else object.__new__(kind)

    subprocess.Popen.__new__ = staticmethod(new)


def install() -> None:
    """Puts the stand-ins in place, and cuts the real streams off."""
    # An empty pipe, since Windows takes its null device for a terminal, which `input` would then read.
    empty, other_end = os.pipe()
    os.close(other_end)
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for number, source in enumerate((empty, nowhere, nowhere)):
        os.dup2(source, number)
    replace(builtins, open=open_file)
    replace(io, open=open_file)
    replace(
        os,
        read=lambda number, count: real_read(number, count) if number else ends[0].read(count),
        write=lambda number, data: ends[number].write(data) if number in (1, 2) else real_write(number, data),
        isatty=lambda number: number in (0, 1, 2),
        get_terminal_size=lambda _number=1: SIZE,
        system=lambda command: 0,
    )
