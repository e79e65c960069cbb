"""Plays a whole game with programs that have just been built. `game.py ARCHIVE` tries an archive's."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

# Taking one stone is always legal, and no game has more than fifteen.
MOVES = "1\n" * 15


def play(command: list[str]) -> None:
    """Has the client that `command` starts play to the end, as a new user, and exits if it does not."""
    with tempfile.TemporaryDirectory() as home:
        environment = {**os.environ, "NIM_HOME": home}
        game = subprocess.run(command, input=MOVES, stdout=subprocess.PIPE, text=True, env=environment)
    print(game.stdout, flush=True)
    if game.returncode != 0 or not re.search(r"(Player|Computer) wins", game.stdout):
        sys.exit(f"{' '.join(command)} did not finish a game; its exit code was {game.returncode}.")


def play_on_server(client: Path, server: Path, data: Path) -> None:
    """The same against a server of its own, over an encrypted link."""
    command = [str(server), "--listen", "127.0.0.1:0", "--data", str(data)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as running:
        try:
            greeting = running.stdout.readline() if running.stdout else ""
            if not greeting.startswith("Listening on "):
                sys.exit(f"{server} did not start.")
            play([str(client), "--server", greeting.split()[-1]])
        finally:
            running.kill()


def play_archive(archive: Path) -> None:
    """Unpacks `archive`, and plays with each of its programs."""
    folder = Path(tempfile.mkdtemp())
    try:
        shutil.unpack_archive(archive, folder)
        programs = {path.stem: path for path in folder.rglob("nim-*") if path.is_file()}
        needed = ["nim-client"] if "gradescope" in archive.name else ["nim-client", "nim-server"]
        for program in needed:
            if program not in programs:
                sys.exit(f"{archive} has no {program}.")
            if archive.suffix == ".zip":
                # Python does not restore the modes in a zip.
                programs[program].chmod(0o755)
        play([str(programs["nim-client"])])
        if "nim-server" in needed:
            play_on_server(programs["nim-client"], programs["nim-server"], folder / "data")
    finally:
        # Windows may hold on to a program that has just been killed.
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("Usage: game.py ARCHIVE")
    play_archive(Path(sys.argv[1]))
