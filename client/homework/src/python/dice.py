"""Makes all that the student's code draws by lot come from the client's seed."""

from __future__ import annotations

import ast
import os
import random
import sys
from typing import Any
from weakref import WeakValueDictionary

from loader import is_importing_library, source_of
from stand_ins import replace

# Code that uses one of these may have made its seed from the time of day.
CALENDAR_WORDS = {"now", "today", "localtime"}

real_seed = random.Random.seed
shared_dice: random.Random = vars(random)["_inst"]
# Seeds the student's own generators, so that making one does not change what the others draw.
spare_dice = random.Random(0)
# For what a library draws while it is imported, which happens in the first run alone.
library_dice = random.Random(0)
unseeded_dice: WeakValueDictionary[int, random.Random] = WeakValueDictionary()
last_seed = 0


def reseed(seed: int) -> None:
    """Decides all that is drawn from here on, except by a generator that has a seed of its own."""
    global last_seed
    last_seed = seed
    real_seed(shared_dice, seed)
    real_seed(spare_dice, seed + 2**32)
    for dice in list(unseeded_dice.values()):
        real_seed(dice, spare_dice.getrandbits(64))
    if "numpy.random" in sys.modules:
        reseed_numpy(sys.modules["numpy.random"])


def reseed_numpy(numpy_random: Any) -> None:
    """Seeds the generator that NumPy's functions share."""
    numpy_random.seed(last_seed)


def is_chosen(seed: object) -> bool:
    """Whether a seed is written in the student's code, and so is the same in every run."""
    if CALENDAR_WORDS & set(sys._getframe(2).f_code.co_names):
        return False
    nodes = (node for statement in source_of.values() for node in ast.walk(statement))
    return any(isinstance(node, ast.Constant) and node.value == seed for node in nodes)


def seed_repeatably(dice: random.Random, a: object = None, version: int = 2) -> None:
    """Stands in for `Random.seed`, so that neither the system nor the clock decides a game."""
    if isinstance(a, (int, float, str)) and is_chosen(a):
        unseeded_dice.pop(id(dice), None)
        real_seed(dice, a, version)
    elif dice is not shared_dice and is_importing_library():
        real_seed(dice, library_dice.getrandbits(64))
    elif dice is not shared_dice:
        unseeded_dice[id(dice)] = dice
        real_seed(dice, spare_dice.getrandbits(64))


def random_bytes(count: int) -> bytes:
    """Stands in for the system, from which `SystemRandom`, `secrets` and `uuid` draw."""
    dice = library_dice if is_importing_library() else shared_dice
    return bytes(dice.getrandbits(8) for _ in range(count))


def install() -> None:
    """Puts the stand-ins in place."""
    random.Random.seed = seed_repeatably  # type: ignore[method-assign, assignment]
    vars(random).update(seed=shared_dice.seed, _urandom=random_bytes)
    replace(os, urandom=random_bytes)
