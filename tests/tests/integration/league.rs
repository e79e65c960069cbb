//! `league`: all programs play all.

use nim_tests::User;
use serde_json::{Value, json};

use crate::TAKES_ONE;
use crate::bots::python;

fn class(files: &[(&str, &str)]) -> User {
    let teacher = User::new("Teacher");
    for (name, body) in files {
        let head = "import os, random\ndice = random.Random()\ndef computer_turn(n):";
        teacher.write(&format!("class/{name}.py"), &format!("{head}\n    {body}\n"));
    }
    teacher
}

fn row(report: &Value, name: &str, keys: &str) -> Value {
    let rows = report["standings"].as_array().unwrap();
    let row = rows.iter().find(|row| row["name"].as_str().unwrap().contains(name)).unwrap();
    keys.split(' ').map(|key| row[key].clone()).collect()
}

#[test]
fn equal_programs_are_equal_and_a_seed_repeats() {
    let shared = "return random.randint(1, min(3, n - 1))";
    let own = "random.seed(); return dice.randint(1, min(3, n - 1))";
    let perfect = "return (n - 1) % 4 or 1";
    let teacher =
        class(&[("ana", shared), ("bo", own), ("cy", perfect), ("di", shared), ("ed", own)]);
    let report = teacher.json("league --homework class --seed 7");
    assert_eq!(row(&report, "cy.py", "rank games forfeits"), json!([1, 48, 0]));
    for [one, other] in [["ana.py", "di.py"], ["bo.py", "ed.py"]] {
        assert_eq!(row(&report, one, "rank points"), row(&report, other, "rank points"));
    }
    assert_eq!(report, teacher.json("league --homework class --seed 7"));
}

#[test]
fn a_seed_repeats_wherever_chance_comes_from() {
    let teacher = class(&[
        ("ana", "return random.SystemRandom().randint(1, min(3, n - 1))"),
        ("bo", "import secrets; return 1 + secrets.randbelow(min(3, n - 1))"),
        ("cy", "import time; random.seed(time.time()); return random.randint(1, min(3, n - 1))"),
        ("di", "return random.Random(os.urandom(8)).randint(1, min(3, n - 1))"),
    ]);
    let report = teacher.json("league --homework class --seed 7");
    assert_eq!(report, teacher.json("league --homework class --seed 7"));
    assert!(report["standings"].as_array().unwrap().iter().all(|row| row["forfeits"] == 0));
}

#[test]
fn students_are_named_without_the_downloads_numbers_unless_two_are_alike() {
    let teacher = class(&[
        ("Ana Good_100_assignsubmission_file_/hw5_basic", "return (n - 1) % 4 or 1"),
        ("Bo Li_101_assignsubmission_file_/hw5_basic", "return 1"),
        ("Bo Li_102_assignsubmission_file_/hw5_basic", "return 1"),
    ]);
    let run = teacher.run("league --homework class --seed 1 --csv out.csv", "").exits(0);
    let (standings, crosstable) = run.out.split_once("Crosstable").unwrap();
    assert!(standings.contains("#1   Ana Good (hw5_basic.py)"), "{standings}");
    assert!(standings.contains("Bo Li_101") && standings.contains("Bo Li_102"), "{standings}");
    assert!(crosstable.contains("#1   Ana Good "), "{crosstable}");
    let csv = std::fs::read_to_string(teacher.home().join("out.csv")).unwrap();
    assert!(csv.contains("timeouts,student,against Ana Good (hw5_basic.py),"), "{csv}");
    assert!(csv.contains(",0,Ana Good,,"), "{csv}");
}

#[test]
fn a_stones_student_plays_once_with_the_best_function_that_they_have() {
    let teacher = class(&[("bo/hw5_advanced", "return 1")]);
    let smart = "from hw5_basic import computer_turn\nsmart_computer_turn = computer_turn\n";
    let test = "from hw5_basic import computer_turn\nassert computer_turn(2) == 1\n";
    for (student, advanced) in [("ana", smart), ("cy", "def smart_computer_turn(n)")] {
        teacher.write(&format!("class/{student}/hw5_basic.py"), "computer_turn = lambda n: 1\n");
        teacher.write(&format!("class/{student}/hw5_advanced.py"), advanced);
        teacher.write(&format!("class/{student}/hw5_test.py"), test);
    }
    let all = ["ana/hw5_advanced.py", "bo/hw5_advanced.py", "cy/hw5_basic.py"];
    for (paths, entered) in [
        ("class", &all[..]),
        ("class/ana class/bo class/cy", &all),
        ("class/ana", &["ana/hw5_advanced.py", "ana/hw5_basic.py"]),
    ] {
        let report = teacher.json(&format!("league --seed 1 --homework {paths}"));
        let rows = report["standings"].as_array().unwrap();
        let names: Vec<_> = rows.iter().map(|row| row["name"].as_str().unwrap()).collect();
        assert_eq!(names.join(" ").replace('\\', "/").replace("class/", ""), entered.join(" "));
        assert!(rows.iter().all(|row| row["forfeits"] == 0), "{report}");
    }
}

#[test]
fn a_hand_in_plays_once_and_each_file_that_is_left_out_is_named() {
    let tagged = "Cy Li_100_assignsubmission_file_";
    let (early, late) = (format!("early/{tagged}/hw5_basic"), format!("late/{tagged}/hw5_basic"));
    let loose = ["all/bo_advanced", "all/bo_basic", "all/di_basic"];
    let files = ["all/ana/hw5_advanced (1)", "all/ana/hw5_basic", &early, &late];
    let teacher = class(&Vec::from_iter(files.iter().chain(&loose).map(|&it| (it, "return 1"))));
    let league = "league --seed 1 --homework class/all class/early class/late";
    let report = teacher.json(league);
    let rows = report["standings"].as_array().unwrap();
    let names = rows.iter().map(|row| row["name"].as_str().unwrap().replace('\\', "/"));
    let entered = [files[0], loose[0], loose[2], &early, &late].map(|it| format!("class/{it}.py"));
    assert_eq!(Vec::from_iter(names), entered);
    let run = teacher.run(league, "").exits(0);
    run.notes("hw5_basic.py is left out, as").notes("bo_basic.py is left out, as");
}

#[test]
fn a_student_plays_once_whatever_their_files_are_called_or_a_notice_says_otherwise() {
    let files = ["ana/a_test", "ana/nim", "ana/old", "bo/Version 1/nim", "bo/Version 2/nim"];
    let teacher = class(&files.map(|file| (file, "return 1")));
    teacher.write("class/ana/menu.py", "print('Nim')\n");
    let league =
        |paths: &str| teacher.run(&format!("league --seed 1 --homework {paths}"), "").exits(0);
    let run =
        league("class").notes("2 programs").notes("old.py is left out").prints("ana (nim.py)");
    assert_eq!(run.err.matches("bo: Version 2 counts, and not Version 1.").count(), 1);
    assert!(!run.err.contains("each play"), "{run:?}");
    for paths in ["class/ana/nim.py class/ana/old.py class/bo", "class/ana class/bo"] {
        league(paths).notes("each play, though they may be one student's");
    }
    let flat = ["cy_1_2_nim", "cy_1_3_old", "di_basic", "di_advanced", "ed"];
    let teacher = class(&flat.map(|file| (file, "return 1")));
    for (files, is_told) in [(&flat[..2], true), (&flat[2..], true), (&flat[3..], false)] {
        let paths: String = files.iter().map(|file| format!(" class/{file}.py")).collect();
        let run = teacher.run(&format!("league --homework{paths}"), "").exits(0);
        assert_eq!(run.err.contains("each play"), is_told, "{run:?}");
    }
}

#[test]
fn an_unfinished_file_does_not_play_in_place_of_one_that_works() {
    let teacher = class(&[("ana/hw5_basic", "return 1"), ("bo/hw5_basic", "return 1")]);
    teacher.write("class/ana/hw5_advanced.py", "def smart_computer_turn(n):\n    pass\n");
    teacher.write("class/bo/hw5_advanced.py", "def smart_computer_turn(n):\n    return n\n");
    let report = teacher.json("league --homework class --seed 1 --piles 9");
    let rows = report["standings"].as_array().unwrap();
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row["forfeits"])), [0, 0], "{report}");
}

#[test]
fn forfeits_are_told_apart_and_rank_below_legal_play() {
    let teacher = class(&[
        ("legal", "return 1"),
        ("greedy", "return 4"),
        ("none", "pass"),
        ("raises", "return 1 // 0"),
        ("syntax", "return ("),
        ("hangs", "import threading; threading.Event().wait()"),
    ]);
    let report = teacher.json("league --homework class --seed 1");
    assert_eq!(row(&report, "legal", "rank points forfeits"), json!([1, 60, 0]));
    for (name, counts) in [
        ("greedy", [2, 36, 36, 0, 0]),
        ("none", [2, 36, 36, 0, 0]),
        ("raises", [2, 36, 0, 36, 0]),
        ("syntax", [2, 36, 0, 36, 0]),
        ("hangs", [2, 36, 0, 0, 36]),
    ] {
        let found = row(&report, name, "rank forfeits illegal crashes timeouts");
        assert_eq!(found, json!(counts), "{name}");
    }
}

#[cfg(unix)]
#[test]
fn in_a_large_league_every_pair_meets_and_few_programs_run_at_once() {
    let teacher = User::new("Teacher");
    let script = "echo + >>log; while read line; do echo 1; done; echo - >>log";
    let bots: String = (0..39).map(|n| format!("--bot '{script} # {n}' ")).collect();
    let report = teacher.json(&format!("league {bots} --piles 3"));
    for row in report["standings"].as_array().unwrap() {
        let against = row["against"].as_array().unwrap();
        assert_eq!(against.iter().filter(|wins| **wins == 6).count(), 38, "{row}");
    }
    let log = std::fs::read_to_string(teacher.home().join("log")).unwrap();
    let running = log.lines().scan(0, |running, line| {
        *running += if line == "+" { 1 } else { -1 };
        Some(*running)
    });
    assert_eq!(running.max(), Some(20));
}

#[test]
fn a_program_that_dies_is_started_again() {
    let teacher = User::new("Teacher");
    let once = "os.mkdir('died') or sys.exit(3) if not os.path.exists('died') else 0";
    let bot = python(&teacher, "died.py", &format!("{once}\nfor line in sys.stdin: print(1)"));
    let report = teacher.json(&format!("league {bot} {TAKES_ONE} --piles 9"));
    assert_eq!(row(&report, "died", "games forfeits crashes"), json!([12, 1, 1]));

    teacher.write(
        "nine.py",
        "import os\ndef computer_turn(n):\n    return 1 if n < 9 else os._exit(1)\n",
    );
    let report = teacher.json(&format!("league --homework nine.py {TAKES_ONE} --piles 9"));
    assert_eq!(row(&report, "nine", "points crashes"), json!([6, 6]));
}

#[cfg(unix)]
#[test]
fn a_large_crosstable_is_narrow_and_names_stay_text() {
    let teacher = User::new("Teacher");
    let bot = |n| format!("--bot '=a 2>&-; while read l; do echo 1; done # 李小龙\x1b[2J {n}' ");
    let bots: String = (0..30).map(bot).collect();
    let run = teacher.run(&format!("league {bots} --piles 2 --csv out.csv"), "").exits(0);
    let crosstable = run.out.split_once("Crosstable").unwrap().1;
    assert!(!run.out.contains('\x1b') && crosstable.lines().all(|it| it.chars().count() <= 80));
    let csv = std::fs::read_to_string(teacher.home().join("out.csv")).unwrap();
    assert_eq!(
        csv.lines().filter(|line| line.trim_start_matches('"').starts_with("'=a")).count(),
        30
    );
}

#[test]
fn helpers_do_not_play_and_a_league_that_cannot_be_says_why() {
    let teacher = class(&[("ana/hw5_basic", "import helper; return helper.ONE")]);
    teacher.write("class/ana/helper.py", "ONE = 1\n");
    for (arguments, cause) in [
        ("", "--homework"),
        ("--homework class", "has 1"),
        ("--homework nowhere", "nowhere"),
        ("classic --homework class --bot true", "one pile"),
        ("--bot true --bot false --piles 1", "start of 1"),
        ("--bot true --bot false --csv no/such.csv", "no/such.csv"),
    ] {
        teacher.run(&format!("league {arguments}"), "").exits(2).notes(cause);
    }
}
