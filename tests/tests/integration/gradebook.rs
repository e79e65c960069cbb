//! `--gradebook` and `--gradescope`: marks in the forms that other systems take.

use serde_json::{Value, json};

use crate::decisions::{GOOD, SHEET, grade, read, teacher};

const HEADINGS: &str = "student,id,check,points,comment\n";

#[test]
fn canvas_gets_each_final_mark_and_the_rest_are_named() {
    let teacher =
        teacher(&[("ana_LATE_11_1_nim.py", GOOD), ("ben_12_2_nim.py", GOOD), ("cy/nim.py", GOOD)]);
    teacher.write("d.csv", &format!("{HEADINGS},11.0,style,7.5E+00,Good\ncy,,style,1,\n"));
    let run = grade(&teacher, "--gradebook class/g.txt --separator ';' --json")
        .notes("ben (12) is left out of class/g.txt until you decide style")
        .notes("cy is left out")
        .notes("marks out of 20 for 1 of 3");
    assert_eq!(
        read(&teacher, "class/g.txt"),
        "Student,ID,Section,\"Nim, part 1\"\r\nana,11,,17.5\r\n"
    );
    let late = [0, 1, 2].map(|at| run.json()["students"][at].get("late").cloned());
    assert_eq!(late, [json!(true), json!(false), Value::Null].map(Some));

    teacher.write("sheet.toml", SHEET.split_once('\n').unwrap().1);
    grade(&teacher, "--gradebook class/g.txt").notes("no title").notes("for 2 of 3");
}

#[test]
fn moodle_gets_a_grading_worksheet() {
    let teacher = teacher(&[
        ("Ana Lee_11_assignsubmission_file/nim.py", GOOD),
        ("Ben Ng_12_assignsubmission_file/nim.py", GOOD),
    ]);
    teacher.write("d.csv", &format!("{HEADINGS}Ana Lee,,style,10,\n"));
    grade(&teacher, "--gradebook g.csv").exits(0).notes("Ben Ng (12) is left out").notes("English");
    assert_eq!(
        read(&teacher, "g.csv"),
        "Identifier,Grade,Last modified (grade)\r\nParticipant 11,20,-\r\n"
    );
}

#[test]
fn a_download_that_no_mark_could_go_back_to_is_refused() {
    for (files, cause) in [
        (["ana.py", "ben.py"], "Canvas or Moodle"),
        (["anon_x7Kq2_9001_nim.py", "anon_y8Lr3_9002_nim.py"], "anonymous"),
        (
            ["Group A_1_assignsubmission_file/nim.py", "Group B_2_assignsubmission_file/nim.py"],
            "group",
        ),
        (["ana_11_1_nim.py", "Ben_12_assignsubmission_file/nim.py"], "some from Moodle"),
    ] {
        let teacher = teacher(&files.map(|name| (name, GOOD)));
        grade(&teacher, "--gradebook g.csv").exits(2).notes(cause);
        assert!(!teacher.home().join("g.csv").exists());
    }
}

#[test]
fn gradescope_gets_a_test_for_each_check_of_one_student() {
    let teacher = teacher(&[("nim.py", "print('Hello')\n1 / 0\n")]);
    let results = || {
        grade(&teacher, "--gradescope results.json").exits(0);
        serde_json::from_str::<Value>(&read(&teacher, "results.json")).unwrap()
    };
    let first = results();
    for (at, name, words) in [(0, "runs", "Hello"), (1, "style", "awaits your teacher")] {
        let test = &first["tests"][at];
        assert_eq!(
            [&test["name"], &test["score"], &test["max_score"]],
            [&json!(name), &json!(0), &json!(10)]
        );
        assert!(test["output"].as_str().unwrap().contains(words), "{test}");
    }
    teacher.write("class/nim.py", GOOD);
    assert_eq!(results()["score"], 10);
    teacher.write("class/ben.py", GOOD);
    grade(&teacher, "--gradescope results.json").exits(2).notes("one student");
}
