"""`attach.py TAG ARCHIVE` plays with an archive, and only then attaches it to the tag's draft release."""

import subprocess
import sys
from pathlib import Path

import game

if len(sys.argv) != 3:
    sys.exit("Usage: attach.py TAG ARCHIVE")
tag, archive = sys.argv[1], Path(sys.argv[2])
if not archive.name.startswith(f"nim-{tag.lstrip('v')}-"):
    sys.exit(f"{archive.name} is not of the version that the tag {tag} names.")
game.play_archive(archive)
if subprocess.run(["gh", "release", "view", tag], capture_output=True).returncode != 0:
    subprocess.run(["gh", "release", "create", tag, "--draft", "--verify-tag", "--notes", ""], check=True)
subprocess.run(["gh", "release", "upload", tag, str(archive), "--clobber"], check=True)
