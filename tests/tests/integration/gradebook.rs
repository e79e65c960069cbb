//! `--gradebook`, `--gradescope` and `--feedback`: marks and feedback in the forms that other systems take.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;

use nim_tests::User;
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
fn where_moodles_names_may_be_groups_the_command_says_so() {
    for (names, end, is_doubted) in [
        (["Red Hats", "The Nimmers"], "", true),
        (["Participant", "Participant"], "", false),
        (["Team A-Al Li", "Team A-Bo Pair"], "_", false),
    ] {
        let file = |at: usize| format!("{}_1{at}_assignsubmission_file{end}/nim.py", names[at]);
        let teacher = teacher(&[(&file(0), GOOD), (&file(1), GOOD)]);
        for (flags, goes_back) in
            [("--gradebook g.csv", true), ("--feedback f.zip", true), ("", false)]
        {
            let run = grade(&teacher, flags).exits(0);
            let is_said = run.err.contains("If they are groups, upload nothing");
            assert_eq!(is_said, is_doubted && goes_back, "{names:?} {flags}: {}", run.err);
        }
    }
}

#[test]
fn a_download_that_no_mark_could_go_back_to_is_refused() {
    for (files, cause) in [
        (["ana.py", "ben.py"], "Canvas or Moodle"),
        (["anon_x7Kq2_9001_nim.py", "anon_y8Lr3_9002_nim.py"], "anonymous"),
        (
            ["Group A_1_assignsubmission_file/nim.py", "Group B_2_assignsubmission_file/nim.py"],
            "Group A is taken for a group",
        ),
        (
            ["Red Hats_1_assignsubmission_file/nim.py", "Standard_assignsubmission_file/nim.py"],
            "has no participants' ids; use --csv",
        ),
        (["room_101_503_9008_nim.py", "room_102_504_9009_nim.py"], "two ids"),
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

    std::fs::create_dir(teacher.home().join("empty")).unwrap();
    let printed = teacher.run("grade --sheet sheet.toml empty --gradescope -", "").exits(0).json();
    assert_eq!([&printed["score"], &printed["tests"][0]["status"]], [&json!(0), &json!("failed")]);
    assert!(!teacher.home().join("-").exists());
}

fn unzip(teacher: &User, name: &str) -> BTreeMap<String, String> {
    let mut zip = zip::ZipArchive::new(File::open(teacher.home().join(name)).unwrap()).unwrap();
    let count = zip.len();
    let entry = |index| {
        let (mut file, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        (String::from_utf8_lossy(file.name_raw()).into(), String::from_utf8_lossy(&bytes).into())
    };
    (0..count).map(entry).collect()
}

#[test]
fn canvas_gets_feedback_in_a_file_of_the_kind_that_was_handed_in() {
    let notebook = json!({"cells": [{"cell_type": "code", "source": GOOD}]}).to_string();
    let teacher = teacher(&[
        ("group_1_LATE_501_9001_nim.py", "print('a\\nb')\n1 / 0\n"),
        ("ben_502_9002_nim.ipynb", &notebook),
        ("cy_503_9003_nim.docx", "PK"),
        ("di_504_9004_nim.zip", "broken"),
    ]);
    for _ in 0..2 {
        grade(&teacher, "--feedback class/f.zip")
            .notes("cy is left out")
            .notes("To get their page")
            .notes("for 3 of 4");
    }
    let files = Vec::from_iter(unzip(&teacher, "class/f.zip"));
    let names =
        ["ben_502_9002_feedback.ipynb", "di_504_9004_feedback.zip", "group_501_9001_feedback.py"];
    assert_eq!(Vec::from_iter(files.iter().map(|(name, _)| name)), names);
    let notebook: Value = serde_json::from_str(&files[0].1).unwrap();
    assert!(notebook["cells"][0]["source"].as_str().unwrap().contains("10 out of 20"));
    assert!(files[1].1.starts_with("PK") && files[1].1.contains("feedback.html"));
    let comments = files[2].1.strip_suffix("print('a\\nb')\n1 / 0\n").unwrap();
    assert!(comments.lines().all(|line| line.starts_with('#')), "{comments}");
    assert!(comments.contains("#     1 / 0\n") && comments.contains("What to try"), "{comments}");
}

#[test]
fn moodle_gets_a_page_in_each_folder_and_other_downloads_get_plain_pages() {
    for (handed_in, notice, entry) in [
        (
            "Zoë_Ng_11_assignsubmission_file/nim.py",
            "Upload it to Moodle",
            "Zoë Ng_11_assignsubmission_file/feedback.html",
        ),
        ("Group A_1_assignsubmission_file/nim.py", "group's work", "Group-A-1-feedback.html"),
        ("ana.py", "will not go back", "ana-feedback.html"),
    ] {
        let teacher = teacher(&[(handed_in, GOOD)]);
        grade(&teacher, "--feedback f.ZIP").exits(0).notes(notice);
        assert!(unzip(&teacher, "f.ZIP")[entry].contains("Does the program start"));
    }
}

#[test]
fn feedback_replaces_no_other_zip_and_fills_a_folder_that_is_named_like_one() {
    let teacher = teacher(&[("ana.py", GOOD)]);
    teacher.write("download.zip", "work");
    grade(&teacher, "--feedback download.zip").exits(2).notes("would be lost");
    assert_eq!(read(&teacher, "download.zip"), "work");
    teacher.write("old.zip/note.txt", "");
    grade(&teacher, "--feedback old.zip").exits(0);
    assert!(read(&teacher, "old.zip/ana-feedback.html").contains("10 out of 20"));
}

#[test]
fn feedback_that_is_left_among_the_work_is_nobodys() {
    let teacher = teacher(&[("ana.py", GOOD), ("ben.py", GOOD)]);
    for place in ["class/returned.zip", "class/term_1_2_returned.zip", "class"] {
        grade(&teacher, &format!("--feedback {place}")).exits(0);
    }
    let each = "class/ana.py class/ben.py class/returned.zip class/ana-feedback.html";
    for paths in ["class", each] {
        let report = teacher.json(&format!("grade --sheet sheet.toml {paths}"));
        assert_eq!(report["students"].as_array().unwrap().len(), 2, "{report}");
    }
}

#[test]
fn feedback_marks_the_line_of_the_game_that_went_wrong() {
    let sheet = format!("{SHEET}[checks.moves]\npoints = 5\nbad = ['text']\n");
    let teacher = teacher(&[("ana.py", include_str!("../../homework/balls.py"))]);
    teacher.write("sheet.toml", &sheet);
    grade(&teacher, "--feedback out --gradescope r.json").exits(0);
    let page = read(&teacher, "out/ana-feedback.html");
    assert!(page.contains("<mark><kbd>abc</kbd></mark>\n<strong>↑ It went wrong here."), "{page}");
    assert!(page.contains("of ana.py is: <code>number = int(input("), "{page}");
    let results: Value = serde_json::from_str(&read(&teacher, "r.json")).unwrap();
    let text = results["tests"][1]["output"].as_str().unwrap();
    let marked = Vec::from_iter(text.lines().filter(|line| line.starts_with(['>', '^'])));
    assert!(
        matches!(marked[..], [line, "^ It went wrong here."] if line.ends_with("[abc]")),
        "{text}"
    );
}

#[test]
fn feedback_marks_a_bad_move_that_was_played_and_not_the_good_one_after_it() {
    let lenient = include_str!("../../homework/balls.py").replace("? \", 1, ", "? \", 0, ");
    let teacher = teacher(&[("ana.py", &lenient)]);
    teacher.write(
        "sheet.toml",
        &format!("{SHEET}[checks.moves]\npoints = 5\nbad = [0]\nnoted = ['text']\n"),
    );
    grade(&teacher, "--feedback out --gradescope r.json").exits(0);
    let page = read(&teacher, "out/ana-feedback.html");
    assert!(page.contains("<mark><kbd>0</kbd>") && page.contains("Ask in a while loop"), "{page}");
    let results: Value = serde_json::from_str(&read(&teacher, "r.json")).unwrap();
    let text = results["tests"][1]["output"].as_str().unwrap();
    let answers =
        Vec::from_iter(text.lines().filter(|it| it.starts_with('>') && it.ends_with(']')));
    assert!(matches!(answers[..], [line] if line.ends_with("[0]")), "{text}");
}

#[test]
fn a_failure_in_the_source_gets_its_line_and_advice_for_its_cause() {
    let teacher = teacher(&[
        ("ana.py", "input()\ndef turn():\n    return 1\n"),
        ("ben.py", "input()\ndef turn():\n    'Returns:'\n    return 1\n"),
    ]);
    let check = "[checks.docstrings]\npoints = 5\nevery_function = true\nsummary = true\nheadings = ['Returns']\n";
    teacher.write("sheet.toml", &format!("{SHEET}{check}"));
    grade(&teacher, "--feedback out").exits(1);
    for (student, advice) in [("ana", "in triple quotes"), ("ben", "with a sentence")] {
        let page = read(&teacher, &format!("out/{student}-feedback.html"));
        let line = format!("Line 2 of {student}.py is: <code>def turn():</code>");
        assert!(page.contains(&line) && page.contains(advice), "{page}");
    }
}

#[test]
fn feedback_gives_a_cause_once_with_its_line_and_without_colour_codes() {
    let teacher = teacher(&[
        ("ana.py", "# Nim\nif 1 < 2\n    pass\n"),
        ("ben.py", "print('\\x1b[31mRed\\x1b[0m')\nraise Exception('\\x1b[31mOops')\n"),
    ]);
    teacher.run("grade --sheet balls class --feedback out", "").exits(1);
    let page = read(&teacher, "out/ana-feedback.html");
    for words in ["SyntaxError", "<code>if 1 &lt; 2</code>", "missing colon", "Fix that first"] {
        assert_eq!(page.matches(words).count(), 1, "{words} in {page}");
    }
    assert!(!page.contains("could not be played"), "{page}");
    let page = read(&teacher, "out/ben-feedback.html");
    assert!(
        page.contains("<mark>Red</mark>") && page.contains(": Oops") && !page.contains("[31mRed"),
        "{page}"
    );
}

#[test]
fn feedback_puts_what_went_wrong_before_the_list_of_checks() {
    let teacher = teacher(&[("ana_1_2_nim.py", "raise Exception('There is no empty range')\n")]);
    teacher.write("d.csv", &format!("{HEADINGS}ana,,style,7.5,\n"));
    for place in ["out", "f.zip"] {
        grade(&teacher, &format!("--feedback {place}")).exits(1);
    }
    let text = &unzip(&teacher, "f.zip")["ana_1_2_feedback.py"];
    assert!(text.contains("style: partly, 7.5 of 10"), "{text}");
    for feedback in [text, &read(&teacher, "out/ana-1-feedback.html")] {
        let places =
            ["type the same answers", "gave 7.5 of 10", "Every check"].map(|it| feedback.find(it));
        assert!(places[0].is_some() && places.is_sorted(), "{feedback}");
    }
}
