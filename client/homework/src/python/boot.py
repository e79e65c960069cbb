"""Reads where to import from, our modules and a script from its input: Windows keeps arguments short."""

import sys

STARTUP = set(sys.modules)
sys.path[:] = filter(None, sys.path)


def boot() -> None:
    """Runs the script."""
    import json
    import os
    from importlib.machinery import ModuleSpec
    from typing import Any, cast

    class Sources:
        def find_spec(self, name: str, *_: object) -> Any:
            return ModuleSpec(name, cast(Any, self)) if name in sources else None

        def create_module(self, _spec: object) -> None:
            return None

        def exec_module(self, module: Any) -> None:
            exec(compile(sources[module.__name__], module.__name__, "exec"), vars(module))

    # What the client's own parent left open is past the sandbox"s reach.
    os.closerange(3, 1024)
    sys.path[:], sources, script = json.loads(sys.stdin.buffer.readline())
    sys.meta_path.insert(0, Sources())
    exec(compile(script, "script", "exec"), {})


boot()
