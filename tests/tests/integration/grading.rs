//! `grade`, and homework as it is handed in.

use nim_tests::{Process, User, client_binary};
use serde_json::{Value, json};

use crate::bots::{example, python};

const BASIC: &str = "import random\n\ndef computer_turn(stones_in_pile: int) -> int:\n    return random.randint(1, min(3, stones_in_pile - 1))\n";
const ADVANCED: &str = "from hw5_basic import computer_turn\n\ndef smart_computer_turn(n):\n    return n - 1 if n <= 4 else computer_turn(n)\n";

fn bot(user: &User, name: &str, expression: &str) -> String {
    let source = format!(
        "import json, random, sys\nfor line in sys.stdin:\n    n = json.loads(line)['piles'][0]\n    print({expression})\n"
    );
    user.write(name, &source);
    format!("--bot 'python3 {name}'")
}

fn native(path: &str) -> String {
    path.replace('/', std::path::MAIN_SEPARATOR_STR)
}

fn column(report: &Value, key: &str) -> Value {
    report["bots"].as_array().unwrap().iter().map(|bot| bot[key].clone()).collect()
}

#[test]
fn each_standard_passes_just_the_bots_that_meet_it() {
    let teacher = User::new("Teacher");
    let bots = [
        bot(&teacher, "greedy.py", "min(n, 3)"),
        bot(&teacher, "legal.py", "1"),
        example(),
        bot(&teacher, "perfect.py", "(n - 1) % 4 or 1"),
    ];
    for (level, passed) in [
        ("random", [false, true, true, true]),
        ("smart", [false, false, true, true]),
        ("perfect", [false, false, false, true]),
    ] {
        let report = teacher
            .run(&format!("grade --json --level {level} {}", bots.join(" ")), "")
            .exits(1)
            .notes("[4/4]")
            .json();
        assert_eq!(
            (column(&report, "passed"), column(&report, "positions")),
            (json!(passed), json!([14; 4].as_slice()))
        );
        let fault = &report["bots"][0]["faults"][0];
        assert_eq!((&fault["piles"], &fault["answer"]), (&json!([2]), &json!("2")));
    }
    teacher
        .run(&format!("grade {}", bots[0]), "")
        .exits(1)
        .prints("with 3 stones it took 3, which leaves none");
    teacher.run(&format!("grade --level perfect {}", bots[3]), "").exits(0).prints("passed all 14");
}

#[test]
fn a_fault_that_shows_only_now_and_then_is_found() {
    let teacher = User::new("Teacher");
    teacher.write("rare.py", "import sys\nfor asked, line in enumerate(sys.stdin):\n    print(4 if asked == 500 else 1)\n");
    teacher.run("grade --level random --bot 'python3 rare.py'", "").exits(1).prints("it took 4");
}

#[test]
fn a_large_game_is_sampled_and_says_so() {
    let run = User::new("Teacher")
        .run(&format!("grade nimatron --level smart --json {}", example()), "")
        .exits(0)
        .notes("a fixed sample of 500");
    assert_eq!(run.json()["sampled"], true);
}

#[test]
fn one_bad_program_never_stops_the_rest() {
    let teacher = User::new("Teacher");
    let sources = [
        "linger()",
        "sys.exit(3)",
        "while True: print('y')",
        "import ctypes; ctypes.CFUNCTYPE(None)(8)()",
    ];
    let bots: Vec<_> =
        (0..).zip(sources).map(|(n, it)| python(&teacher, &format!("{n}.py"), it)).collect();
    let report =
        teacher.run(&format!("grade --json {} {}", bots.join(" "), example()), "").exits(1).json();
    assert_eq!(column(&report, "passed"), json!([false, false, false, false, true]));
}

#[test]
fn a_folder_of_homework_is_graded_as_it_was_handed_in() {
    let teacher = User::new("Teacher");
    let game = "\ndef main():\n    while True:\n        try:\n            print('Stones: ●', int(input('How many? ')))\n        except:\n            print('Invalid input')\n";
    let class = [
        ("Ana Díaz/hw5_advanced.py", ADVANCED.to_string(), ""),
        ("Ana Díaz/hw5_basic.py", format!("{BASIC}{game}main()\n"), ""),
        ("asks/hw5_basic.py", "def computer_turn(n):\n    return int(input())\n".into(), "called input()"),
        ("chatty/hw5_basic.py", "\u{feff}print('hi')\r\nname = input()\r\nimport sys\r\nsys.exit()\r\ndef computer_turn(n):\r\n    print(3)\r\n    return 1\r\n".into(), ""),
        ("crash/hw5_basic.py", "def computer_turn(n):\n    return 1 + 0 // (n - 5)\n".into(), "with 5 stones it raised ZeroDivisionError in hw5_basic.py line 2"),
        ("forgot/hw5_basic.py", "def computer_turn(n):\n    print(1)\n".into(), "returned None"),
        ("hangs/hw5_basic.py", "def computer_turn(n):\n    while True:\n        pass\n".into(), "gave no answer"),
        ("helper/hw5_basic.py", "import util\nBEST = {}\nfor n in range(99):\n    BEST[n] = util.ONE\ndef computer_turn(n):\n    return BEST[n]\n".into(), ""),
        ("lazy/hw5_advanced.py", "def smart_computer_turn(n):\n    return 1\n".into(), "with 3 stones it took 1, when it could take 2 and win at once"),
        ("loops/hw5_basic.py", format!("import time\nwhile True:\n    time.sleep(1)\n{BASIC}"), ""),
        ("misnamed/hw5_basic.py", "def computerTurn(n):\n    return 1\n".into(), "has no function named computer_turn"),
        ("orphan/hw5_advanced.py", ADVANCED.into(), "No module named 'hw5_basic'"),
        ("typo/hw5_basic.py", "def computer_turn(n)\n    return 1\n".into(), "SyntaxError in hw5_basic.py line 1"),
    ];
    class
        .iter()
        .for_each(|(path, source, _)| drop(teacher.write(&format!("my class/{path}"), source)));
    teacher.write("my class/helper/util.py", "ONE = 1\n");

    let report = teacher
        .run("grade --json --homework 'my class'", "")
        .exits(1)
        .notes(if cfg!(target_os = "linux") {
            "runs the students' code on this computer"
        } else {
            "no full sandbox"
        })
        .json();
    assert_eq!(
        column(&report, "command"),
        class.iter().map(|(path, ..)| native(&format!("my class/{path}"))).collect::<Value>()
    );
    for (row, (_, _, fault)) in report["bots"].as_array().unwrap().iter().zip(&class) {
        assert_eq!(row["passed"], fault.is_empty(), "{row}");
        assert!(row["faults"][0]["reason"].as_str().unwrap_or("").contains(fault), "{row}");
    }
    assert!(!teacher.home().join("my class/Ana Díaz/__pycache__").exists());
    teacher.run("grade --homework 'my class/lazy' --level random", "").exits(0);
    teacher
        .run("grade --homework 'my class/misnamed' --function computerTurn --level random", "")
        .exits(0);
}

#[test]
fn a_student_plays_against_their_own_homework_or_lets_it_play() {
    let student = User::new("Ana");
    student.write("hw5_basic.py", BASIC);
    student.write("hw5_advanced.py", ADVANCED);
    student.write("broken.py", "def computer_turn(n):\n    return 7\n");
    let game = student.run("--against hw5_advanced.py --piles 5 --first me", "1\n").exits(0);
    assert!(
        game.out.starts_with("-- Turn 1 --")
            && game
                .out
                .ends_with("hw5_advanced.py removes 3\n\nGame Over!\nhw5_advanced.py wins\n")
    );
    student
        .run("--against broken.py --piles 9 --first opponent", "")
        .exits(1)
        .notes("With 9 stones the bot said \"7\"");
    student
        .run("--homework hw5_advanced.py --piles 4 --first me", "")
        .exits(0)
        .prints("Player wins");
}

#[test]
fn against_a_file_the_games_own_rule_says_who_moves_first() {
    let student = User::new("Ana");
    student.write("one.py", "def computer_turn(n):\n    return 1\n");
    // Often enough that a lot would not pass.
    for _ in 0..4 {
        student.run("--against one.py --piles 2", "1\n").exits(0).prints("one.py wins");
        student.run("protons --against one.py --piles 1", "1\n").exits(0).prints("Ana wins");
    }
}

/// Grades a class of these files. Each must have a first fault that says this, or else none.
#[track_caller]
fn grades(flags: &str, class: &[(&str, &str, &str)]) -> Value {
    let teacher = User::new("Teacher");
    for (path, source, _) in class {
        teacher.write(&format!("class/{path}"), source);
    }
    let report = teacher.run(&format!("grade {flags} --json --homework class"), "").json();
    let rows = report["bots"].as_array().unwrap();
    for (path, _, fault) in class {
        let row = rows.iter().find(|row| row["command"] == native(&format!("class/{path}")));
        assert_eq!(row.is_none(), *fault == NO_ROW, "{path} in {report}");
        if let Some(row) = row {
            assert_eq!(row["passed"], fault.is_empty(), "{row}");
            assert!(row["faults"][0]["reason"].as_str().unwrap_or("").contains(fault), "{row}");
        }
    }
    report
}

const NO_ROW: &str = "no row";
const SMART: &str = "def smart_computer_turn(n):\n    return n - 1 if n <= 4 else 1\n";

#[test]
fn another_convention_is_named_as_the_cause() {
    let left = "def computer_turn(n):\n    return n - (n % 5 or 1)\n";
    let most = "def computer_turn(pile, most):\n    return pile % (most + 1) or 1\n";
    let report = grades(
        "balls",
        &[
            ("a/nim.py", left, "seems to return how many are left"),
            ("b/nim.py", most, "takes (pile, most), but is given only the size of the pile"),
            ("c/nim.py", "def computer_turn(n):\n    return len(n)\n", "raised TypeError"),
        ],
    );
    assert_eq!(report.to_string().matches("--sheet").count(), 2);
}

#[test]
fn in_another_game_a_function_is_held_to_that_games_standard() {
    let random = "import random\ndef computer_turn(n):\n    return random.randint(1, min(4, n))\n";
    let perfect = "def computer_turn(n):\n    return n % 5 or 1\n";
    let report = grades("balls", &[("a/nim.py", random, "it took"), ("b/nim.py", perfect, "")]);
    assert_eq!(column(&report, "level"), json!(["perfect", "perfect"]));
}

#[test]
fn functions_are_found_by_python_and_both_are_asked() {
    let nine = format!("def computer_turn(n):\n    return 9\n{SMART}");
    let class: [(&str, &str, &str); _] = [
        ("a/hw5.py", &nine, "computer_turn: with 2 stones it took 9"),
        ("b/hw5.py", &format!("{BASIC}{SMART}"), ""),
        ("c/hw5_advanced.py", BASIC, "has no function named smart_computer_turn"),
        ("d/hw5.py", "from brain import best as smart_computer_turn\n", "win at once"),
        ("d/brain.py", "def best(n):\n    return 1\n", NO_ROW),
        ("e/hw5.py", "smart_computer_turn = lambda n: 1\n", "win at once"),
        ("f/hw5.py", "x = 1\rdef smart_computer_turn(n):\r    return 1\r", "win at once"),
        ("g/hw5.py", &format!("{BASIC}'''\n{SMART}'''\n"), ""),
        ("g/hw5_test.py", "from hw5 import computer_turn\n", NO_ROW),
        ("g/test_hw5.py", "from hw5 import computer_turn\nassert computer_turn(2) == 1\n", NO_ROW),
    ];
    let levels = json!(["smart", "smart", "smart", "smart", "smart", "smart", "random"]);
    assert_eq!(column(&grades("", &class), "level"), levels);
    grades("--level smart", &class[..2]);
}

#[test]
fn what_runs_under_python_runs_the_same_here() {
    let turn = "def computer_turn(n):\n    return random.randint(1, 1)\n";
    let guarded = format!("{turn}if __name__ == '__main__':\n    input()\n    import random\n");
    grades(
        "",
        &[
            ("a/hw.py", &guarded, ""),
            ("b/hw.py", &format!("from lib.tools import random\n{turn}"), ""),
            ("b/lib/tools.py", "name = input()\nimport random\n", NO_ROW),
            (
                "c/hw.py",
                "def computer_turn(n: integer):\n    return 1\n",
                "'integer' is not defined",
            ),
            ("d/hw.py", &format!("{BASIC}def f(n: integer):\n    pass\n"), "could not be loaded"),
            ("e/hw.py", &format!("{BASIC}size = input()\ndef f(n=size):\n    pass\n"), ""),
            ("f/hw.py", &format!("import turtle\n{BASIC}turtle.done()\n"), ""),
            ("g/hw.py", &format!("import threading\nthreading.Event().wait()\n{BASIC}"), ""),
        ],
    );
}

#[test]
fn a_mark_does_not_depend_on_the_load() {
    let table = "import time\nend = time.process_time() + 0.1\nwhile time.process_time() < end:\n    pass\nelse:\n    BEST = 1\ndef computer_turn(n):\n    return BEST\n";
    let paths: Vec<_> = (0..15).map(|number| format!("{number}/hw.py")).collect();
    let mut class = vec![("table/hw.py", table, "")];
    class.extend(paths.iter().map(|path| (&**path, "while True:\n    pass\n", "took too long")));
    grades("", &class);
}

#[test]
fn nobodys_mark_depends_on_anyone_elses_files() {
    let vandal = format!(
        "import glob\nfor name in glob.glob('*.py'):\n    open(name, 'w').write('?')\n{BASIC}"
    );
    grades(
        "",
        &[
            ("ana.py", &vandal, ""),
            ("ben.py", BASIC, ""),
            ("random.py", "def computer_turn(n):\n    return 1\n", ""),
            ("testa.py", "", "has no function"),
            ("uma.py", "from util import one as computer_turn\n", ""),
            ("util.py", "def one(n):\n    return 1\n", NO_ROW),
        ],
    );
}

#[test]
fn every_student_gets_a_row_and_every_file_one() {
    let teacher = User::new("Teacher");
    teacher.write("class/doejane_LATE_12345_678_hw5_advanced-1.py", ADVANCED);
    teacher.write("class/doejane_LATE_12345_677_hw5_basic.py", BASIC);
    teacher.write("class/roerick_222_333_essay.pdf", "%PDF");
    teacher.write("class/testaann_444_555_hw5_basic.py.txt", BASIC);
    #[cfg(unix)]
    std::os::unix::fs::symlink(".", teacher.home().join("class/loop")).unwrap();
    let run = teacher.run("grade --json --homework class", "").exits(1).prints("only essay.pdf");
    assert_eq!(column(&run.json(), "passed"), json!([true, true, true, false]));

    teacher.write("a.py", BASIC);
    teacher.write("b.py", SMART);
    let report = teacher.run("grade --json --homework b.py a.py", "").exits(0).json();
    assert_eq!(column(&report, "command"), json!(["b.py", "a.py"]));

    teacher.write("test_a.py", "from a import computer_turn\n");
    for (paths, row) in [("test_a.py a.py", "a.py"), ("test_a.py", "test_a.py")] {
        let report = teacher.json(&format!("grade --homework {paths}"));
        assert_eq!(column(&report, "command"), json!([row]));
    }
}

/// Grades two good files, with nothing on the path but these shell scripts.
#[cfg(unix)]
fn grade_with(scripts: &[(&str, &str)]) -> (User, nim_tests::Finished) {
    let teacher = User::new("Teacher");
    let path = std::env::var("PATH").unwrap();
    for (name, script) in scripts {
        let file = teacher.write(name, &format!("#!/bin/sh\nPATH='{path}'\n{script}\n"));
        std::fs::set_permissions(file, std::os::unix::fs::PermissionsExt::from_mode(0o755))
            .unwrap();
    }
    teacher.write("class/a.py", BASIC);
    teacher.write("class/b.py", BASIC);
    let mut command = teacher.command(client_binary());
    command.args(["grade", "--homework", "class"]).env("PATH", teacher.home());
    let run = Process::start(&mut command).finish_with("");
    (teacher, run)
}

#[cfg(unix)]
#[test]
fn the_python_that_works_is_found_once() {
    let shim = ("python", "echo ran >>log; exec python3 \"$@\"");
    for stub in ["echo Install me from the store", "exit 49"] {
        let (teacher, run) = grade_with(&[("python3", stub), shim]);
        run.exits(0);
        assert_eq!(std::fs::read_to_string(teacher.home().join("log")).unwrap(), "ran\n");
        let run = grade_with(&[("python3", stub)]).1.exits(1).notes("Python 3.8");
        assert_eq!((run.out.as_str(), run.err.lines().count()), ("", 1));
    }
}

#[cfg(windows)]
#[test]
fn py_is_used_when_python3_and_python_are_the_stores_stubs() {
    let teacher = User::new("Teacher");
    let launcher = client_binary().with_file_name("examples").join("launcher.exe");
    let grade = |names: &[&str]| {
        for name in names {
            std::fs::copy(&launcher, teacher.home().join(name)).unwrap();
        }
        let mut command = teacher.command(client_binary());
        command.args(["grade", "--homework", "a.py"]).env("PATH", teacher.home());
        Process::start(command.env("REAL_PATH", std::env::var_os("PATH").unwrap())).finish_with("")
    };
    teacher.write("a.py", BASIC);
    grade(&["python3.exe", "python.exe"]).exits(1).notes("Python 3.8");
    grade(&["py.exe"]).exits(0).prints("passed all");
}

#[cfg(windows)]
#[test]
fn one_endless_sum_is_ended_without_a_timer_of_processor_time() {
    grades("", &[("a.py", "def computer_turn(n):\n    sum(range(10**15))\n", "processor time")]);
}

#[test]
fn the_table_names_students_in_straight_columns_and_blames_no_position_for_a_missing_program() {
    let teacher = User::new("Teacher");
    let long = "x".repeat(50);
    for (file, source) in [
        ("doe_1_2_hw5_basic.py", BASIC),
        ("doe_3_4_hw5_basic.py", "def computer_turn(n)\n"),
        ("ito_5_6_essay.pdf", "%PDF"),
        (&format!("{long}_7_8_hw5_basic.py"), BASIC),
    ] {
        teacher.write(&format!("class/{file}"), source);
    }
    let run = teacher.run("grade --homework class", "").exits(1);
    let run = run.prints("doe (hw5_basic.py), id 3  ").prints("\nito  ").prints(&long);
    let run = run.prints("    it has no Python to run (only essay.pdf)");
    assert!(!run.out.contains("class") && !run.out.contains("stones"), "{}", run.out);
    let results = ["Result", "passed all", "FELL SHORT"];
    let place = |line: &str| results.iter().find_map(|it| line.find(it));
    let places = Vec::from_iter(run.out.lines().filter_map(place));
    assert_eq!(places, [places[0]; 5], "{}", run.out);
}
