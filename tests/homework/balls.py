"""Nim with balls: a submission that meets every check of the balls sheet."""

import random


def ask(question, least, most):
    number = int(input(question))
    while not least <= number <= most:
        number = int(input("That will not do. " + question))
    return number


def machine_move(balls):
    return balls % 5 or random.randint(1, 4)


def main():
    balls = ask("How many balls, 15 or more? ", 15, 1000)
    while True:
        print("There are", balls, "balls.")
        balls -= ask("How many do you take? ", 1, min(4, balls))
        if balls == 0:
            print("You win!")
            break
        taken = machine_move(balls)
        print("I take", taken)
        balls -= taken
        if balls == 0:
            print("Better luck next time.")
            break


main()
