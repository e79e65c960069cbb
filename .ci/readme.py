"""Runs the README's first two commands as a newcomer would: one plays, and one tests."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import game

os.chdir(Path(__file__).resolve().parent.parent)
first_block = re.findall(r"```sh\n(.*?)```", Path("README.md").read_text(encoding="utf-8"), re.DOTALL)[0]
plays, tests = (shlex.split(line, comments=True) for line in first_block.splitlines())
# With it set, a test that needs more than the README asks for fails instead of being skipped.
os.environ.pop("CI", None)
game.play(plays)
sys.exit(subprocess.run(tests).returncode)
