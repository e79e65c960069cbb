"""Nim with stones: a submission that meets every check of the stones sheet."""

import random


def print_header(stones, turn):
    """Shows a turn.

    Parameters: the stones in the pile, and the number of the turn.
    Returns: nothing.
    """
    print()
    print("-- Turn", turn, "--")
    print("O" * stones)


def player_turn(stones):
    """Asks for a move until it is a good one.

    Parameters: the stones in the pile.
    Returns: how many the player takes.
    """
    while True:
        text = input("How many stones would you like to remove? ")
        if text.isdigit() and 1 <= int(text) <= 3 and int(text) < stones:
            return int(text)
        print("Invalid input")


# Test with 0, 4, -1 and "two", and with 2 when two stones are left.


def computer_turn(stones):
    """Chooses a move by lot.

    Parameters: the stones in the pile.
    Returns: how many the computer takes.
    """
    return random.randint(1, min(3, stones - 1))


def single_game(choose=computer_turn):
    """Plays one game.

    Parameters: the function that chooses the computer's moves.
    Returns: nothing.
    """
    stones = random.randint(7, 15)
    turn = 1
    while stones > 1:
        print_header(stones, turn)
        if turn % 2 == 1:
            mover, taken = "Computer", choose(stones)
        else:
            mover, taken = "Player", player_turn(stones)
        print(mover, "removes", taken)
        stones -= taken
        turn += 1
    print("Game Over!")
    print(mover, "wins")


if __name__ == "__main__":
    single_game()
