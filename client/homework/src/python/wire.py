"""The client's requests and our replies, each a line of JSON.

The student's code gets other streams, so nothing that it prints can pass for a reply.
"""

from __future__ import annotations

import os
from json import dumps, loads
from os import _exit
from typing import Any, NoReturn

requests = os.fdopen(os.dup(0), encoding="utf-8")
replies = os.fdopen(os.dup(1), "w", encoding="utf-8")


class Stop(BaseException):
    """Abandons the student's code. No `except` of theirs can catch it."""


def receive() -> dict[str, Any]:
    """Returns the next request, or ends the process if there is none."""
    line = requests.readline()
    if not line:
        _exit(0)
    request: dict[str, Any] = loads(line)
    return request


def send(reply: dict[str, Any]) -> None:
    """Sends a reply. A lone surrogate, which Python's strings may hold, becomes a question mark."""
    replies.write(dumps(reply, ensure_ascii=False).encode("utf-8", "replace").decode() + "\n")
    replies.flush()


def leave(reply: dict[str, Any] | None) -> NoReturn:
    """Ends the process after any last reply, when the student's code cannot be stopped in a gentler way."""
    if reply:
        send(reply)
    _exit(0)
