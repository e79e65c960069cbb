"""Says where this Python is and what it needs to read, as a line of JSON."""

import sys

# Before any other import: the current folder may be full of students' files.
sys.path[:] = [path for path in sys.path if path]


def describe() -> None:
    """Prints the line."""
    import json
    import os

    readable = [sys.executable, os.path.join(sys.prefix, "pyvenv.cfg"), *sys.path]
    readable += [os.path.join(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)]
    if sys.platform == "darwin":
        # A framework's library and its real program lie beside `lib`.
        readable += [os.path.join(sys.base_prefix, part) for part in ("Python", "Python3", "Resources")]
    # Some distributions link this to a file among their settings.
    readable.append(getattr(sys.modules.get("sitecustomize"), "__file__", None) or sys.executable)
    if os.path.exists("/proc/self/maps"):
        with open("/proc/self/maps") as maps:
            readable += {line[line.index("/") :].strip() for line in maps if "/" in line and ".so" in line}
    print("\n" + json.dumps({"executable": sys.executable, "path": sys.path, "readable": readable}))


if sys.hexversion >= 0x03080000 and sys.executable:
    describe()
