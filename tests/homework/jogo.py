"""A submission that meets every check of examples/sheets/jogo-do-nim.toml."""


def computador_escolhe_jogada(n, m):
    return n % (m + 1) or min(n, m)


def usuario_escolhe_jogada(n, m):
    while not 1 <= (tira := int(input("Sua vez, quantas? "))) <= min(n, m):
        print("Assim não vale.")
    return tira


def partida():
    n, m = int(input("Total? ")), int(input("Limite? "))
    humano = n % (m + 1) == 0
    while n > 0:
        tira = usuario_escolhe_jogada(n, m) if humano else computador_escolhe_jogada(n, m)
        n -= tira
        print("Você" if humano else "O computador", "levou", "uma peça" if tira == 1 else f"{tira} peças")
        if n > 0:
            print("Sobra só uma." if n == 1 else f"Sobram {n}.")
        humano = not humano
    print("O computador ganhou!" if humano else "Você ganhou!")


def campeonato():
    for rodada in (1, 2, 3):
        print("Rodada", rodada)
        partida()


if input("1 é uma partida, 2 é um campeonato: ") == "1":
    partida()
else:
    campeonato()
