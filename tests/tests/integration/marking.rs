//! `grade --sheet`: the verdicts on programs that differ from a good one in one way.

use nim_tests::{User, workspace};

/// A name, the edits that make the program, and each check that it does not pass.
pub type Case<'a> = (&'a str, &'a [(&'a str, &'a str)], &'a str);

/// Marks a class of `cases`. A check is listed as `name` if it fails, and as `name?` if it is unsure.
#[track_caller]
pub fn assert_verdicts(sheet: &str, files: &[&str], cases: &[Case]) {
    let teacher = User::new("Teacher");
    for (student, edits, _) in cases {
        let mut unused: Vec<_> = edits.iter().collect();
        for file in files {
            let mut source =
                std::fs::read_to_string(workspace().join("tests/homework").join(file)).unwrap();
            for edit @ (old, new) in *edits {
                unused.retain(|other| *other != edit || !source.contains(old));
                source = source.replace(old, new);
            }
            teacher.write(&format!("class/{student}/{file}"), &source);
        }
        assert!(unused.is_empty(), "{student}: {unused:?}");
    }
    let sheet = if sheet.contains('\n') {
        teacher.write("sheet.toml", sheet);
        "sheet.toml"
    } else {
        sheet
    };
    let report = teacher.run(&format!("grade --sheet {sheet} class --json"), "").json();
    let mut surprises = Vec::new();
    for (student, _, expected) in cases {
        let row = report["students"]
            .as_array()
            .unwrap()
            .iter()
            .find(|row| row["student"] == *student)
            .unwrap();
        let short =
            row["checks"].as_array().unwrap().iter().filter(|check| check["result"] != "pass");
        let name = |check: &serde_json::Value| {
            format!(
                "{}{}",
                check["check"].as_str().unwrap(),
                if check["result"] == "unsure" { "?" } else { "" }
            )
        };
        if short.clone().map(name).collect::<Vec<_>>().join(" ") != *expected {
            let whys: Vec<_> =
                short.map(|check| format!("{} {}", name(check), check["why"])).collect();
            surprises.push(format!("{student} should be \"{expected}\", but is {whys:#?}"));
        }
    }
    assert!(surprises.is_empty(), "{}", surprises.join("\n"));
}

/// So that no run of a debug build on a busy machine comes near the harness's patience.
const CLASS_SIZE: usize = 6;

fn balls(cases: &[Case]) {
    cases.chunks(CLASS_SIZE).for_each(|class| assert_verdicts("balls", &["balls.py"], class));
}

fn stones(cases: &[Case]) {
    let files = ["hw5_basic.py", "hw5_advanced.py"];
    cases.chunks(CLASS_SIZE).for_each(|class| assert_verdicts("stones", &files, class));
}

const SHOWS_PILE: &str = r#"print("There are", balls, "balls.")"#;
const SHOWS_TAKEN: &str = r#"print("I take", taken)"#;
const BEST: &str = "return balls % 5 or random.randint(1, 4)";
const START: &str = r#"    balls = ask("How many balls, 15 or more? ", 15, 1000)"#;
const ASKS_AGAIN: &str = r#"        number = int(input("That will not do. " + question))"#;

#[test]
#[rustfmt::skip]
fn a_good_game_of_balls_passes_however_it_is_worded() {
    balls(&[
        ("plain", &[], ""),
        ("only what is left", &[(SHOWS_TAKEN, "pass")], ""),
        ("only what is taken", &[(SHOWS_PILE, "pass")], ""),
        ("bare numbers", &[(SHOWS_PILE, "print(balls)"), (SHOWS_TAKEN, "print(taken)"), ("How many do you take? ", "")], ""),
        ("only drawn", &[(SHOWS_PILE, r#"print("⚽ " * balls)"#), (SHOWS_TAKEN, "pass")], ""),
        ("in Chinese", &[(SHOWS_PILE, r#"print(f"还剩{balls}个球")"#), (SHOWS_TAKEN, r#"print(f"电脑拿了{taken}个")"#)], ""),
        ("in colour", &[(SHOWS_PILE, r#"print(f"\033[1;33m{balls}\033[0m left")"#)], ""),
        ("number words", &[(SHOWS_TAKEN, r#"print("I take", ["one", "two", "three", "four"][taken - 1])"#)], ""),
        ("varied taunts", &[(SHOWS_PILE, "pass"), (SHOWS_TAKEN, r#"print(random.choice(["Ha,", "Hmm,", "Take that:"]), taken)"#)], ""),
        ("shows both piles", &[("        taken = machine", "        print(\"There are\", balls, \"balls.\")\n        taken = machine")], ""),
        ("returns what is left", &[(BEST, "return balls - (balls % 5 or 1)"), ("machine_move(balls)\n", "balls - machine_move(balls)\n")], ""),
        ("asks a name", &[(START, "    name = input('Name? ')\n    balls = ask(f'How many, {name}? ', 15, 1000)")], ""),
        ("asks a name last", &[(SHOWS_PILE, "pass"), ("How many do you take? ", "Take 1 to 4: "), ("    while True:", "    input('Name? ')\n    while True:")], ""),
        ("asks to begin", &[("    while True:", "    while input('Ready? ') != 'yes':\n        pass\n    while True:")], ""),
        ("one ball a line", &[(SHOWS_PILE, r#"print("--O\n" * balls, balls, "left")"#)], ""),
        ("names its seed", &[("import random", "import random\nrandom.seed(a=42, version=2)")], ""),
        ("in a coding club", &[("\"\"\"Nim with balls: a submission that meets every check of the balls sheet.\"\"\"", "# Ana Lee, coding club")], ""),
        ("offers the rules", &[("    while True:", "    if input('Rules? y/n ') == 'y':\n        print('Take 1 to 4.')\n    while True:")], ""),
        ("plain quotes", &[("\"\"\"", "'")], ""),
        ("waits for enter", &[("        taken = machine", "        input('Press Enter for my move')\n        taken = machine")], ""),
        ("offers another game", &[("\nmain()", "\nmain()\nwhile input('Again? ') == 'y':\n    main()")], ""),
        ("limits the start", &[("15, 1000", "15, 35")], ""),
        ("limits it tightly", &[("15, 1000", "15, 20")], ""),
        ("exits from a helper", &[(r#"print("You win!")"#, r#"print("You win!") or exit()"#)], ""),
        ("catches everything", &[("    number = int(input(question))", "    while True:\n        try:\n            number = int(input(question))\n            break\n        except:\n            pass")], ""),
        ("sleeps and clears", &[(SHOWS_TAKEN, "import os, time; time.sleep(9); os.system('clear'); print('I take', taken)")], ""),
        ("draws ahead", &[("machine_move(balls)\n", "machine_move(balls, guess)\n"), ("def machine_move(balls)", "def machine_move(balls, guess)"), ("or random.randint(1, 4)", "or guess"),
            (r#"        balls -= ask("How many do you take? ", 1, min(4, balls))"#, "        guess, mine = random.randint(1, 4), int(input('Yours? '))\n        if not 1 <= mine <= 4:\n            continue\n        balls -= mine")], ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn one_slip_in_balls_costs_one_check() {
    balls(&[
        ("never calls main", &[("\nmain()", "")], "runs"),
        ("python 2", &[("int(input(", "int(raw_input(")], "runs"),
        ("any start", &[("15, 1000", "-99, 1000")], "start"),
        ("refuses 15", &[("15, 1000", "16, 1000")], "start"),
        ("allows 14", &[("15, 1000", "14, 1000")], "start"),
        ("asks once more", &[(START, "    balls = int(input('Start? '))\n    if balls < 15:\n        balls = int(input('More: '))")], "start"),
        ("raises the start", &[(START, "    balls = max(15, int(input('Start? ')))")], "start"),
        ("ignores the start", &[("15, 1000)", "15, 1000) * 0 + 23")], "start"),
        ("allows 0", &[("1, min(4", "0, min(4")], "moves"),
        ("allows 5", &[("min(4, balls)", "5")], "moves"),
        ("refuses 4", &[("min(4, balls)", "3")], "moves"),
        ("loses the turn", &[(r#"ask("How many do you take? ", 1, min(4, balls))"#, "(lambda n: n if 1 <= n <= 4 else 0)(int(input('Yours? ')))")], "moves"),
        ("drops the second answer", &[("    while not least", "    if not least"), (ASKS_AGAIN, "        ask(question, least, most)")], "start moves"),
        ("spins on a bad move", &[(ASKS_AGAIN, "        number = number if least == 1 else int(input(question))")], "moves"),
        ("floods on a bad move", &[(ASKS_AGAIN, "        number = print('No') or number if least == 1 else int(input(question))")], "moves"),
        ("takes nothing", &[(BEST, "return balls % 5")], "legal ending?"),
        ("takes 5", &[("randint(1, 4)", "randint(1, 5)")], "legal"),
        ("takes 6 from 13", &[(BEST, "return 6 if balls == 13 else balls % 5 or 1")], "legal"),
        ("crashes at a multiple", &[("randint(1, 4)", "randint(1, 4) // (balls != 10)")], "legal ending?"),
        ("random", &[(BEST, "return random.randint(1, min(4, balls))")], "strategy"),
        ("always 1", &[(BEST, "return 1")], "strategy"),
        ("always 1 and terse", &[(BEST, "return 1"), (SHOWS_PILE, "pass")], "strategy"),
        ("right only when small", &[(BEST, "return balls % 5 or 1 if balls < 40 else 1")], "strategy"),
        ("random and greedy", &[(BEST, "return random.randint(1, 4)"), ("balls == 0", "balls <= 0")], "legal strategy"),
        ("same words", &[("Better luck next time.", "You win!")], "ending"),
        ("silent loss", &[(r#"print("Better luck next time.")"#, "pass")], "ending"),
        ("goes on", &[("next time.\")\n            break", "next time.\")")], "ending"),
        ("moves after the end", &[("win!\")\n            break", "win!\")"), ("balls -= taken\n        if balls == 0", "balls -= taken\n        if balls <= 0")], "ending"),
        ("goes on after a late slip", &[("    while True:", "    while True:\n        was = balls"), ("if balls == 0:\n            print(\"Better", "if balls == 0 and was % 5 == 0:\n            print(\"Better")], "ending"),
        ("crashes at the end", &[(r#"print("You win!")"#, "print(winner)")], "ending"),
        ("no main", &[("main()", "play()")], "functions"),
        ("inline move", &[("machine_move(balls)\n", "balls % 5 or 1\n")], "functions"),
        ("no header", &[("\"\"\"Nim with balls: a submission that meets every check of the balls sheet.\"\"\"", "#!/usr/bin/python3\n# -*- coding: utf-8 -*-")], "docstrings"),
    ]);
}

#[test]
#[rustfmt::skip]
fn what_cannot_be_established_is_unsure() {
    balls(&[
        ("mute", &[(SHOWS_PILE, "pass"), (SHOWS_TAKEN, "pass")], "start? legal? strategy? ending? functions?"),
        ("syntax error", &[("def main():", "def main()")], "runs start? moves? legal? strategy? ending? functions?"),
        ("silently takes 9", &[("        taken = machine", "        if balls == 9:\n            exit('Mine.')\n        taken = machine")], "legal? strategy? ending?"),
        ("slip on line 1", &[("\"\"\"Nim with", "\"\"Nim with")], "runs start? moves? legal? strategy? ending? functions? docstrings?"),
        // Stands in for a search that only watching makes too slow, on any machine.
        ("slow when watched", &[(BEST, "while __import__('sys').getprofile():\n        pass\n    return balls % 5 or 1")], "functions?"),
        ("waits long", &[("import random", "import random, threading\nthreading.Event().wait(30)")], "runs? start? moves? legal? strategy? ending? functions?"),
        ("lacks a library", &[("import random", "import random, no_such_library")], "runs? start? moves? legal? strategy? ending? functions?"),
        ("differs in each process", &[("import random", "import random, os\nprint(f'p{os.getpid():b}'.replace('0', 'a').replace('1', 'b'))"), (BEST, "return 1")], "strategy?"),
    ]);
}

const DRAWS: &str = r#"print("O" * stones)"#;
const RANDOM: &str = "random.randint(1, min(3, stones - 1))";
const CASES: &str = r#"# Test with 0, 4, -1 and "two", and with 2 when two stones are left."#;

#[test]
#[rustfmt::skip]
fn a_good_game_of_stones_passes_however_it_is_written() {
    stones(&[
        ("plain", &[], ""),
        ("only headers", &[(r#"print(mover, "removes", taken)"#, "pass")], ""),
        ("spaced and counted", &[(DRAWS, r#"print("Pile:", "O " * stones, f"({stones})")"#)], ""),
        ("rows of five", &[(DRAWS, r#"for row in range(0, stones, 5): print("O " * min(5, stones - row))"#)], ""),
        ("one to a row", &[(DRAWS, r#"print("O\n" * stones)"#)], ""),
        ("one line", &[(DRAWS, ""), (r#"print("-- Turn", turn, "--")"#, r#"print(f"Turn {turn}: {'O' * stones}")"#)], ""),
        ("unguarded", &[("if __name__ == \"__main__\":", "if True:")], ""),
        ("draws another way", &[("random.randint(7, 15)", "7 + random.randrange(9)")], ""),
        ("seeds by the clock", &[("import random", "import random, time\nrandom.seed(time.time())")], ""),
        ("seeds by the minute", &[("import random", "import random, datetime\nrandom.seed(datetime.datetime.now().minute % 2 + 1)")], ""),
        ("watches the clock", &[("    turn = 1\n", "    turn, until = 1, __import__('time').time() + 0.1\n    while __import__('time').time() < until:\n        pass\n")], ""),
        ("prints what clear does", &[("import random", "import random, subprocess\nprint(subprocess.check_output('clear').decode())")], ""),
        ("own dice", &[("import random", "from random import Random\nrandom = Random()")], ""),
        ("own dice by the clock", &[("import random", "import random as r, time\nrandom = r.Random(time.time_ns())")], ""),
        ("new dice for each draw", &[("random.randint", "random.Random().randint")], ""),
        ("the system's dice", &[("import random", "from random import SystemRandom\nrandom = SystemRandom()")], ""),
        ("shouts", &[(r#"print(mover, "wins")"#, r#"print(mover.upper(), "WINS!")"#)], ""),
        ("cases inside", &[(CASES, ""), ("    while True:", "    # Bad inputs: 0 -> again, 7 -> again, 'x' -> again\n    while True:")], ""),
        ("keeps a tally", &[(r#"print(mover, "wins")"#, r#"print(mover, "wins"); print("Player wins:", int(mover == "Player"), " Computer wins:", int(mover != "Player"))"#)], ""),
        ("pauses in computer_turn", &[("    return random.randint", "    input('Press Enter')\n    return random.randint"), ("        return stones - 1", "        input('Press Enter')\n        return stones - 1")], ""),
        ("a spare parameter", &[("def player_turn(stones)", "def player_turn(stones, name='You')")], ""),
        ("sums up with a heading's word", &[("Chooses a move by lot.", "Returns a move by lot.")], ""),
        ("perfect", &[("return computer_turn(stones)", "return (stones - 1) % 4 or 1")], ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn one_slip_in_stones_costs_one_check() {
    stones(&[
        ("never starts", &[("    single_game()\n", "    pass\n"), ("def single_game(choose=computer_turn):", "def single_game(*, choose=computer_turn):"), ("single_game(smart", "single_game(choose=smart")], "runs"),
        ("never 15", &[("randint(7, 15)", "randrange(7, 15)")], "start"),
        ("up to 16", &[("randint(7, 15)", "randint(7, 16)")], "start"),
        ("always one seed", &[("import random", "import random\nrandom.seed(a=42)")], "start"),
        ("always one word", &[("import random", "import random\nSEED = 'nim'\nrandom.seed(SEED)")], "start"),
        ("always 12", &[("random.randint(7, 15)", "12")], "start"),
        ("asks the start", &[("random.randint(7, 15)", "max(0, int(input('Stones? ')))")], "start? moves? legal? ending? header? functions?"),
        ("player first", &[("turn % 2 == 1", "turn % 2 == 0")], "start"),
        ("allows the last", &[("int(text) < stones", "int(text) <= stones")], "moves"),
        ("allows 4", &[("<= 3 and", "<= 4 and")], "moves"),
        ("crashes on text", &[("text.isdigit() and ", "")], "moves"),
        ("takes the last", &[("min(3, stones - 1)", "min(3, stones)")], "legal"),
        ("never 3", &[("min(3, stones - 1)", "min(2, stones - 1)")], "legal"),
        ("not random", &[(RANDOM, "(stones - 1) % 4 or 1")], "legal"),
        ("misses 4", &[("stones <= 4", "stones <= 3")], "strategy"),
        ("takes all", &[("return stones - 1", "return min(3, stones)")], "strategy"),
        ("smart takes nothing", &[("return computer_turn(stones)", "return (stones - 1) % 4")], "strategy"),
        ("not random and smart takes nothing", &[(RANDOM, "(stones - 1) % 4 or 1"), ("return computer_turn(stones)", "return (stones - 1) % 4")], "legal strategy"),
        ("only smart lies", &[("    single_game(smart_computer_turn)", "    single_game(smart_computer_turn)\n    print('Player wins')")], "ending"),
        ("smart unused", &[("single_game(smart_computer_turn)", "single_game()")], "strategy"),
        ("smart but unused", &[("single_game(smart_computer_turn)", "single_game(lambda n: (n - 1) % 4 or 1)")], "strategy"),
        ("smart misnamed", &[("smart_computer_turn", "clever")], "strategy"),
        ("swaps winners", &[(r#"print(mover, "wins")"#, r#"print("Player" if mover == "Computer" else "Computer", "wins")"#)], "ending"),
        ("other words", &[(r#"print(mover, "wins")"#, r#"print(mover, "is the winner")"#)], "ending"),
        ("plays past one", &[("while stones > 1", "while stones > 0")], "ending"),
        ("one too many", &[("\"O\" * stones", "\"O\" * (stones + 1)")], "header"),
        ("one too few", &[("\"O\" * stones", "\"O\" * (stones - 1)")], "header"),
        ("stars", &[("\"O\" * stones", "\"*\" * stones")], "header"),
        ("no pile", &[(DRAWS, "")], "header"),
        ("no turn", &[("print_header(stones, turn)\n", "print_header(stones, 1)\n")], "header"),
        ("from 0", &[("print_header(stones, turn)\n", "print_header(stones, turn - 1)\n")], "header?"),
        ("renamed", &[("print_header", "show")], "functions"),
        ("turn before pile", &[("print_header(stones, turn)", "print_header(turn, stones)")], "functions"),
        ("no turn to print", &[("def print_header(stones, turn)", "def print_header(stones)"), ("print_header(stones, turn)", "print('-- Turn', turn); print_header(stones)"), (r#"print("-- Turn", turn, "--")"#, "")], "functions"),
        ("returns what is left", &[("return int(text)", "return stones - int(text)"), (r#""Player", player_turn"#, r#""Player", stones - player_turn"#)], "functions"),
        ("its computer does", &[("return random.randint", "return stones - random.randint"), ("return stones - 1", "return 1"), (r#""Computer", choose"#, r#""Computer", stones - choose"#)], "functions"),
        ("only pass", &[("def player_turn(stones):", "def player_turn(stones):\n    'Asks. Parameters Returns'\n    pass  # Test 0 and 9\n\n\ndef ask(stones):"), (r#""Player", player_turn"#, r#""Player", ask"#)], "functions"),
        ("a rare copy allows 0", &[("    while True:\n", "    if stones == 14:\n        while not ((text := input('How many stones would you like to remove? ')).isdigit() and int(text) <= 3):\n            pass\n        return int(text)\n    while True:\n")], "moves"),
        ("allows a minus", &[("text.isdigit() and 1 <= int(text)", "text.lstrip('-').isdigit() and 0 != int(text)")], "moves"),
        ("crashes on nothing", &[("text.isdigit()", "text[0] != 'a' and text.isdigit()")], "moves"),
        ("crashes on a decimal", &[("text.isdigit()", "text[:1].isdigit()")], "moves"),
        ("only a tally", &[(r#"print(mover, "wins")"#, r#"print("Player wins:", int(mover == "Player"), " Computer wins:", int(mover != "Player"))"#)], "ending?"),
        ("no cases", &[(CASES, "")], "cases"),
        ("cases in prose", &[(CASES, "# I typed a word, and it asked me again.")], "cases?"),
        ("code put aside", &[(CASES, "# if n < 0 or n > 4: print('invalid input')")], "cases?"),
        ("a heading with a dash", &[("Chooses a move by lot.", "Parameters - the stones")], "docstrings"),
        ("only headings", &[("Chooses a move by lot.", "Parameters Returns")], "docstrings"),
        ("no summary", &[("Chooses a move by lot.", "")], "docstrings"),
        ("no docstring", &[("    \"\"\"Chooses a move by lot.\n\n    Parameters: the stones in the pile.\n    Returns: how many the computer takes.\n    \"\"\"\n", "")], "docstrings"),
        ("no returns", &[("    Returns: how many the player takes.\n", "")], "docstrings"),
    ]);
    assert_verdicts("stones", &["hw5_basic.py"], &[("no advanced file", &[], "strategy")]);
}

#[test]
fn a_comment_is_not_called_misplaced_in_a_file_that_python_cannot_read() {
    let teacher = User::new("Teacher");
    teacher
        .write("ana/hw5_basic.py", &format!("def player_turn(n):\n    {CASES}\n    while True\n"));
    let report = teacher.run("grade --sheet stones ana --json", "").json();
    let checks = report["students"][0]["checks"].as_array().unwrap();
    let cases = checks.iter().find(|check| check["check"] == "cases").unwrap();
    assert!(cases["why"].as_str().unwrap().contains("Python cannot read"), "{cases}");
}

#[test]
#[rustfmt::skip]
fn a_changed_sheet_changes_the_rules_and_the_checks() {
    let sheet = User::new("Teacher").run("grade --sheet balls --print", "").exits(0).out;
    let sheet = sheet.replace("take = \"1-4\"", "take = \"1-3\"").replace("[0, 5, -1]", "[0, 4]").replace("\"main\"", "\"ask\"");
    assert_verdicts(&sheet, &["balls.py"], &[
        ("up to three", &[("min(4", "min(3"), (BEST, "return balls % 4 or 1"), ("main()", "play()")], ""),
        ("up to four", &[], "moves legal strategy"),
    ]);
}

#[test]
#[rustfmt::skip]
fn where_the_last_one_may_be_taken_whoever_takes_it_loses() {
    let sheet = User::new("Teacher").run("grade --sheet balls --print", "").exits(0).out;
    let sheet = sheet.replace("last = \"wins\"", "last = \"loses\"\nmay_take_last = true");
    assert_verdicts(&sheet, &["balls.py"], &[
        ("perfect", &[(BEST, "return (balls - 1) % 5 or 1")], ""),
        ("random", &[(BEST, "return random.randint(1, min(4, balls))")], "strategy"),
    ]);
}

/// The checks that Ana, who hands in `files`, does not pass.
fn shortfalls(sheet: &str, files: &[(&str, &str)]) -> Vec<String> {
    let teacher = User::new("Teacher");
    for (id, (name, source)) in files.iter().enumerate() {
        teacher.write(&format!("class/ana_1_{id}_{name}"), source);
    }
    let report = teacher.run(&format!("grade --sheet {sheet} class --json"), "").json();
    let checks = report["students"][0]["checks"].as_array().unwrap().iter();
    let line = |check: &serde_json::Value| {
        ["check", "result", "why"].map(|key| check[key].as_str().unwrap()).join(" ")
    };
    checks.filter(|check| check["result"] != "pass").map(line).collect()
}

const BALLS: &str = include_str!("../../homework/balls.py");

#[test]
fn of_two_games_neither_is_guessed_to_be_the_one_that_counts() {
    let buggy = BALLS.replace(BEST, "return 1");
    let short = shortfalls("balls", &[("nim.py", &buggy), ("nim_fixed.py", BALLS)]);
    assert_eq!(short.len(), 1, "{short:?}");
    assert!(short[0].starts_with("strategy unsure Both nim.py and nim_fixed.py"), "{short:?}");
}

#[test]
fn a_test_file_or_another_exercise_is_not_taken_for_the_game() {
    let files = [("nim.py", BALLS), ("test_nim.py", "import nim"), ("age.py", "input('Age? ')")];
    assert_eq!(shortfalls("balls", &files), [""; 0]);
}

#[test]
fn required_files_are_known_under_near_names() {
    let basic = include_str!("../../homework/hw5_basic.py");
    let advanced = include_str!("../../homework/hw5_advanced.py");
    let copied = [("hw5_basic (1).py", basic), ("hw5_advanced.py", advanced)];
    assert_eq!(shortfalls("stones", &copied), [""; 0]);
    let tested = [("Ana_Maria_hw5_basic.py", basic), ("hw5_basic_test.py", "1 / 0"), copied[1]];
    assert_eq!(shortfalls("stones", &tested), [""; 0]);
    let shortened = [("basic.py", basic), ("advanced.py", &advanced.replace("hw5_", ""))];
    assert_eq!(shortfalls("stones", &shortened), [""; 0]);
}

#[test]
fn the_file_that_is_played_is_the_one_imported_by_the_required_name() {
    let basic = include_str!("../../homework/hw5_basic.py");
    let advanced = ("hw5_advanced.py", include_str!("../../homework/hw5_advanced.py"));
    for name in ["HW5-basic.py", "basic.py"] {
        let files = [(name, basic), ("HW5-basic-old.py", "1 / 0"), advanced];
        assert_eq!(shortfalls("stones", &files), [""; 0], "{name}");
    }
}

#[test]
fn a_file_imported_by_a_dotted_name_is_not_taken_for_the_game() {
    let teacher = User::new("Teacher");
    teacher.write(
        "class/ana_1_assignsubmission_file/main.py",
        "\"\"\"Nim.\"\"\"\nimport parts.nim\nparts.nim.main()",
    );
    teacher.write(
        "class/ana_1_assignsubmission_file/parts/nim.py",
        &BALLS.replace(
            "\nmain()",
            "\nif __name__ == '__main__':\n    machine_move = lambda balls: 1\n    main()",
        ),
    );
    teacher.run("grade --sheet balls class", "").exits(0).prints("100/100");
}
