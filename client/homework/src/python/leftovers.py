"""Undoes what one run has changed, so that the next starts as the first did."""

from __future__ import annotations

import os
import signal
import sys
from types import ModuleType
from typing import Any, Iterator

from loader import FOLDER

# Under a path in this form, Windows takes `con.txt` for a file and not for a device.
ROOT = "\\\\?\\" + FOLDER if FOLDER[1:2] == ":" else FOLDER
# The names in each library that the student's code has imported, as they were before it could change them.
libraries: dict[ModuleType, dict[str, Any]] = {}


def remember(library: ModuleType) -> None:
    """Notes a library's names, the first time that the student's code has it in hand."""
    if library not in libraries:
        libraries[library] = dict(vars(library))


def entries(folder: str) -> Iterator[os.DirEntry[str]]:
    """All that is under a folder, each folder after what it holds."""
    for entry in list(os.scandir(folder)):
        if entry.is_dir(follow_symlinks=False):
            yield from entries(entry.path)
        yield entry


def stamp(entry: os.DirEntry[str]) -> tuple[int, int]:
    """What changes when a file does."""
    about = os.lstat(entry.path)
    return about.st_size, about.st_mtime_ns


class Original:
    """The copy's files and the process's settings, before any run."""

    def __init__(self) -> None:
        self.variables = dict(os.environ)
        self.recursion_limit = sys.getrecursionlimit()
        self.folders = {entry.path for entry in entries(ROOT) if entry.is_dir()}
        self.stamps = {entry.path: stamp(entry) for entry in entries(ROOT) if entry.is_file()}
        self.contents = {}
        for path in self.stamps:
            with open(path, "rb") as file:
                self.contents[path] = file.read()

    def restore(self) -> None:
        """Puts them back, and the libraries' names too."""
        for library, names in libraries.items():
            now = vars(library)
            # A package gains a name for each of its modules that is imported, and those stay.
            for name in [name for name in now.keys() - names if not isinstance(now[name], ModuleType)]:
                del now[name]
            now.update(names)
        if os.environ != self.variables:
            os.environ.clear()
            os.environ.update(self.variables)
        sys.setrecursionlimit(self.recursion_limit)
        if sys.platform != "win32":
            signal.alarm(0)
        os.chdir(FOLDER)
        self.restore_files()

    def restore_files(self) -> None:
        """Deletes all that is new or changed, and writes all that is then missing."""
        intact = {}
        for entry in entries(ROOT):
            if entry.is_dir(follow_symlinks=False):
                if entry.path not in self.folders:
                    os.rmdir(entry.path)
            elif self.stamps.get(entry.path) == stamp(entry):
                intact[entry.path] = self.stamps[entry.path]
            else:
                os.remove(entry.path)
        # A file that is written here gets no stamp: the next run may change it within the same tick.
        self.stamps = intact
        for path in self.contents.keys() - intact:
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "wb") as file:
                file.write(self.contents[path])
