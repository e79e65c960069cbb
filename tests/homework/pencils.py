"""A submission that meets every check of examples/sheets/last-pencil.toml."""


def number(most):
    while not ((text := input()).isdigit() and 1 <= int(text) <= most):
        print("Try another number")
    return int(text)


print("Pencils?")
pencils = number(999)
who = input("John or Jack?\n")
while pencils > 0:
    print("|" * pencils)
    print(who, "to move")
    if who == "John":
        pencils -= number(min(3, pencils))
    else:
        taken = (pencils - 1) % 4 or 1
        print(taken)
        pencils -= taken
    who = "John" if who == "Jack" else "Jack"
print(who, "won!")
