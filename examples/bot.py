"""A Nim bot to start from. Try it with:

    nim-client --bot "python3 examples/bot.py" --games 10
    nim-client grade --bot "python3 examples/bot.py" --level perfect

It wins at once when it can, and otherwise guesses. Can you make it perfect?
"""

from __future__ import annotations

import json
import random
import sys


def choose(piles: list[int], takes: list[list[int] | str], last: str) -> tuple[int, int]:
    """Returns a pile, counted from 0, and how many to take from it. `takes` has one entry a pile."""
    # When the last piece loses, nobody may take it.
    in_play = sum(piles) - (1 if last == "loses" else 0)
    moves = [
        (pile, count)
        for pile, (size, take) in enumerate(zip(piles, takes))
        for count in range(1, min(size, in_play) + 1)
        if isinstance(take, str) or count in take
    ]
    finishing = [(pile, count) for pile, count in moves if count == in_play]
    return random.choice(finishing or moves)


# Each turn is one line, such as {"piles":[13],"take":[1,2,3],"last":"loses"}.
for line in sys.stdin:
    turn = json.loads(line)
    # Only a medley has "takes". Otherwise "take" is for every pile.
    takes = turn.get("takes", [turn["take"]] * len(turn["piles"]))
    pile, count = choose(turn["piles"], takes, turn["last"])
    print(chr(ord("A") + pile) + str(count))
