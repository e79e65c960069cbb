"""A submission that meets every check of examples/sheets/nimm.toml."""

stones, player = 20, 1
while stones > 0:
    print("The heap has", stones)
    taken = int(input(f"Player {player}, 1 or 2? "))
    while taken not in (1, 2):
        taken = int(input("Only 1 or 2: "))
    stones -= taken
    player = 3 - player
print("Player", player, "wins")
