"""A submission that meets every check of examples/sheets/baskin-robbins-31.toml."""

import random


def ask():
    while (text := input("How many numbers (1, 2, 3)? ")) not in ("1", "2", "3"):
        print("No.")
    return int(text)


said, who = 0, "computer"
while said < 31:
    count = ask() if who == "player" else random.randint(1, 3)
    numbers = range(said + 1, min(31, said + count) + 1)
    for number in numbers:
        print(who, ":", number)
    said = numbers[-1]
    who = "player" if who == "computer" else "computer"
print(who, "is the winner")
