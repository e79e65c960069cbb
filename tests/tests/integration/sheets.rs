//! Sheets that state other assignments: menus, two people, counting up, halves and large numbers.

use nim_tests::{User, workspace};

use crate::marking::assert_verdicts;

fn example(name: &str) -> String {
    std::fs::read_to_string(workspace().join(format!("examples/sheets/{name}.toml"))).unwrap()
}

fn balls_with(edits: &[(&str, &str)]) -> String {
    let sheet = User::new("Teacher").run("grade --sheet balls --print", "").exits(0).out;
    edits.iter().fold(sheet, |sheet, (old, new)| {
        assert!(sheet.contains(old), "{old}");
        sheet.replace(old, new)
    })
}

const BEST: &str = "return balls % 5 or random.randint(1, 4)";
const GUESSED: &str = "start? moves? legal? strategy? ending? functions?";
const WHO_STARTS: (&str, &str) = (
    "    while True:",
    "    if input('Who starts, you or me? ') == 'me':\n        taken = machine_move(balls)\n        print('I take', taken)\n        balls -= taken\n    while True:",
);

#[test]
#[rustfmt::skip]
fn without_an_opening_nothing_rests_on_a_guessed_answer() {
    assert_verdicts("balls", &["balls.py"], &[
        ("asks who starts", &[WHO_STARTS], GUESSED),
        ("has levels", &[(BEST, "return 1 if level == 1 else balls % 5 or 1"), ("\nmain()", "\nlevel = int(input('1 easy, 2 hard: '))\nmain()")], GUESSED),
        ("asks the limit", &[("min(4, balls)", "min(most, balls)"), (BEST, "return balls % (most + 1) or 1"), ("    while True:", "    global most\n    most = int(input('Most a move? '))\n    while True:")], GUESSED),
        ("never gets to a game", &[("\nmain()", "\nwhile input('e or h? ') not in ('e', 'h'):\n    pass")], GUESSED),
    ]);
}

#[test]
#[rustfmt::skip]
fn every_way_of_an_opening_is_played() {
    let sheet = balls_with(&[("# opening = [[\"1\", \"{start}\"], [\"2\", \"{start}\"]]", "opening = [['{start}', 'you'], ['{start}', 'me']]")]);
    assert_verdicts(&sheet, &["balls.py"], &[
        ("both right", &[WHO_STARTS], ""),
        ("asks a name too", &[WHO_STARTS, ("\nmain()", "\nprint('Hello', input('Name? '))\nmain()")], ""),
        ("opens badly", &[WHO_STARTS, ("taken = machine_move(balls)\n        print('I", "taken = 1\n        print('I")], "strategy"),
        ("has no such question", &[], GUESSED),
    ]);
}

#[test]
#[rustfmt::skip]
fn jogo_do_nim_is_marked_though_its_computer_cannot_be_beaten() {
    assert_verdicts(&example("jogo-do-nim"), &["jogo.py"], &[
        ("right", &[], ""),
        ("takes the limit", &[("n % (m + 1) or min(n, m)", "min(n, m)")], "strategy"),
        ("takes any number", &[("n % (m + 1) or min(n, m)", "n - 1 if n % 3 == 0 and n > 5 else n % (m + 1) or 1")], "legal"),
        ("crashes in a series", &[("        partida()\n\n\n", "        partida()\n        print(placar)\n\n\n")], "ending"),
        ("other words when it starts", &[("    while n > 0:", "    verbo = 'pegou' if humano else 'levou'\n    while n > 0:"), ("\"levou\"", "verbo"), ("if n > 0:", "if n > 0 and (humano or verbo == 'levou'):")], ""),
        ("silent if it takes all", &[("    while n > 0:", "    total = n\n    while n > 0:"), ("    print(\"O computador ganhou", "    tira == total or print(\"O computador ganhou")], "ending"),
        ("crashes at one start", &[("    while n > 0:", "    1 / (n - 7)\n    while n > 0:")], "ending"),
        ("swaps winners", &[("ganhou!\" if humano", "ganhou!\" if not humano")], "ending"),
        ("allows 0", &[("not 1 <=", "not 0 <=")], "moves"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_game_may_count_up() {
    let each = "    for number in numbers:\n        print(who, \":\", number)";
    assert_verdicts(&example("baskin-robbins-31"), &["counting.py"], &[
        ("a number a line", &[], ""),
        ("all in a line", &[(each, "    print(who, 'says', *numbers)")], ""),
        ("only the last", &[(each, "    print('Now at', numbers[-1])")], ""),
        ("says four", &[("randint(1, 3)", "randint(1, 4)")], "legal"),
        ("never three", &[("randint(1, 3)", "randint(1, 2)")], "legal"),
        ("goes on past 31", &[("said < 31", "said != 31"), ("min(31, said + count)", "(said + count if who == 'player' else min(max(31, said + 1), said + count))")], "ending?"),
        ("stops at 30", &[("said < 31", "said < 30")], "ending"),
        ("stops at 29", &[("said < 31", "said < 29")], "ending"),
    ]);
    let sheet = example("baskin-robbins-31").replace("# players", "players").replace("[checks.legal]\npoints = 25\nrandom = true", "");
    let both = ("ask() if who == \"player\" else random.randint(1, 3)", "ask()");
    assert_verdicts(&sheet, &["counting.py"], &[
        ("two people", &[both], ""),
        ("one winner", &[both, ("print(who, \"is", "print('player', \"is")], "ending"),
    ]);
}

#[test]
#[rustfmt::skip]
fn last_pencil_is_played_with_either_side_first() {
    assert_verdicts(&example("last-pencil"), &["pencils.py"], &[
        ("right", &[], ""),
        ("first asks in other words", &[("    print(who, \"to move\")", "    print(who, 'to move' if 'seen' in dir() else 'opens')\n    seen = True")], ""),
        ("starts below nothing", &[("pencils = number(999)", "pencils = 0\nwhile pencils == 0:\n    pencils = int(input())")], "start"),
        ("takes none of one", &[("(pencils - 1) % 4 or 1", "(pencils - 1) % 4 or int(pencils > 1)")], "legal ending?"),
        ("takes two of one", &[("% 4 or 1", "% 4 or 2")], "legal ending?"),
        ("takes too many", &[("min(3, pencils)", "3")], "moves"),
        ("always one", &[("(pencils - 1) % 4 or 1", "1")], "strategy"),
        ("other names", &[("who = input(\"John or Jack?\\n\")", "who = ''\nwhile who != 'Ann':\n    who = input('Ann? ')")], "start? moves? legal? strategy? ending?"),
    ]);
}

#[test]
#[rustfmt::skip]
fn the_referee_types_for_both_of_two_people() {
    let asks_again = "    while taken not in (1, 2):\n        taken = int(input(\"Only 1 or 2: \"))";
    assert_verdicts(&example("nimm"), &["nimm.py"], &[
        ("right", &[], ""),
        ("never shows the heap", &[("print(\"The heap has\", stones)", "pass")], ""),
        ("swaps winners", &[("\"Player\", player,", "\"Player\", 3 - player,")], "ending"),
        ("loses the turn", &[(asks_again, "    taken = taken if taken in (1, 2) else 0")], "moves"),
        ("takes anything for the last", &[("not in (1, 2)", "not in (1, 2) and stones > 1")], "moves"),
        ("starts with 21", &[("20, 1", "21, 1")], "start"),
        ("allows 3", &[("(1, 2)", "(1, 2, 3)")], "moves"),
        ("misses an empty heap", &[("stones > 0", "stones != 1"), ("\"Player\", player,", "\"Player\", 3 - player,")], "ending"),
    ]);
    let sheet = example("nimm").replace("player = ", "# ").replace("computer = ", "# ");
    let names = ("stones, player", "names = [0, input('Name 1? '), input('Name 2? ')]\nstones, player");
    assert_verdicts(&sheet, &["nimm.py"], &[
        ("tosses a coin", &[("20, 1", "20, __import__('random').randint(1, 2)")], "ending?"),
        ("by name", &[names, ("Player {player}", "{names[player]}"), ("\"Player\", player,", "names[player],")], ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_move_may_take_up_to_half() {
    let sheet = balls_with(&[("take = \"1-4\"", "take = 'half'"), ("[0, 5, -1]", "[0, 'too many']"), ("smallest = 15", "smallest = 15\nlargest = 100")]);
    let half = ("min(4, balls)", "max(1, balls // 2)");
    let best = "return next((n for n in range(1, balls // 2 + 1) if balls - n in (2, 5, 11, 23, 47, 95)), 1)";
    assert_verdicts(&sheet, &["balls.py"], &[
        ("right", &[half, (BEST, best)], ""),
        ("right only below 48", &[half, (BEST, best), (", 47, 95", "")], "strategy"),
        ("refuses a large start", &[half, (BEST, best), ("15, 1000", "15, 30")], "start"),
        ("rounds up", &[("min(4, balls)", "(balls + 1) // 2"), (BEST, best)], "moves"),
        ("random", &[half, (BEST, "return random.randint(1, max(1, balls // 2))")], "strategy"),
    ]);
}

#[test]
#[rustfmt::skip]
fn starts_and_moves_may_be_large() {
    let sheet = balls_with(&[
        ("\"asked\"\nsmallest = 15", "'drawn'\nsmallest = 500\nlargest = 1000"), ("take = \"1-4\"", "take = '1-100'"),
        ("[0, 5, -1]", "[0, 101]"), ("[checks.legal]", "[checks.legal]\nrandom = true"), ("level = \"perfect\"", "level = 'smart'"),
    ]);
    let drawn = ("ask(\"How many balls, 15 or more? \", 15, 1000)", "random.randint(500, 1000)");
    let hundred = ("min(4, balls)", "min(100, balls)");
    assert_verdicts(&sheet, &["balls.py"], &[
        ("right", &[drawn, hundred, (BEST, "return balls if balls <= 100 else random.randint(1, 100)")], ""),
        ("timid", &[drawn, hundred, (BEST, "return balls if balls <= 100 else random.randint(1, 50)")], "legal"),
    ]);
}
