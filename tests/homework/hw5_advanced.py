"""The same game, with a computer that never misses a win in one move."""

from hw5_basic import computer_turn, single_game


def smart_computer_turn(stones):
    """Wins at once if it can.

    Parameters: the stones in the pile.
    Returns: how many the computer takes.
    """
    if stones <= 4:
        return stones - 1
    return computer_turn(stones)


if __name__ == "__main__":
    single_game(smart_computer_turn)
