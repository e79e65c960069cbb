//! From a class's download to its marks: who gets a row, what is run, and what is written.

use std::fs;
use std::io::{Cursor, Write};

use nim_tests::{Finished, User};
use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const GOOD: &[u8] = b"input('How many? ')\n";
const BAD: &[u8] = b"1 / 0\n";
/// It asks something only if `hw5_advanced` is beside it under that name.
const BASIC: &[u8] = b"import hw5_advanced\nhw5_advanced.ask()\n";
const ADVANCED: &[u8] = b"def ask():\n    input('How many? ')\n";
const RULES: &str = "[rules]\nstart = 'asked'\nsmallest = 15\ntake = '1-4'\nlast = 'wins'\n[checks.runs]\npoints = 10\n";

type Entries<'a> = &'a [(&'a str, &'a [u8])];

/// Someone with two short sheets: `one.toml` for any one file, and `two.toml` for two named ones.
fn teacher() -> User {
    let teacher = User::new("Teacher");
    teacher.write("one.toml", RULES);
    teacher.write("two.toml", &format!("files = ['hw5_basic.py', 'hw5_advanced.py']\n{RULES}"));
    teacher
}

fn zip(entries: Entries) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        let method = if bytes.is_empty() {
            zip::CompressionMethod::Stored
        } else {
            zip::CompressionMethod::Deflated
        };
        zip.start_file(name, SimpleFileOptions::default().compression_method(method)).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Changes the size that `zip` declares for each of its entries.
fn declaring(size: u32, mut zip: Vec<u8>) -> Vec<u8> {
    for at in 0..zip.len() {
        if zip[at..].starts_with(b"PK\x01\x02") {
            zip[at + 24..at + 28].copy_from_slice(&size.to_le_bytes());
        }
    }
    zip
}

/// Writes files, and a folder for each name that ends in a slash.
fn put(teacher: &User, folder: &str, entries: Entries) {
    for (name, bytes) in entries {
        let path = teacher.home().join(folder).join(name);
        if name.ends_with('/') {
            fs::create_dir_all(path).unwrap();
        } else {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
    }
}

fn grade(teacher: &User, arguments: &str) -> Finished {
    teacher.run(&format!("grade --sheet {arguments}"), "")
}

fn students(teacher: &User, arguments: &str) -> Vec<Value> {
    grade(teacher, &format!("{arguments} --json")).json()["students"].as_array().unwrap().clone()
}

/// Each student's name, any id, and the result of `runs`.
fn rows(teacher: &User, arguments: &str) -> Vec<String> {
    let row = |student: &Value| {
        let words = [&student["student"], &student["id"], &student["checks"][0]["result"]];
        words.into_iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" ")
    };
    students(teacher, arguments).iter().map(row).collect()
}

/// Checks the rows of a class as a folder and as a zip, each also inside a wrapping folder.
#[track_caller]
fn check_class(sheet: &str, entries: Entries, expected: &[&str]) {
    let teacher = teacher();
    let names: Vec<String> = entries.iter().map(|(name, _)| format!("hw5/{name}")).collect();
    let wrapped: Vec<_> = names.iter().zip(entries).map(|(name, it)| (&**name, it.1)).collect();
    put(&teacher, "my class", &wrapped);
    put(&teacher, ".", &[("plain.zip", &zip(entries)), ("wrapped.ZIP", &zip(&wrapped))]);
    // Python is slow to start under Wine.
    let paths = ["my class", "plain.zip", "my class/hw5", "wrapped.ZIP"];
    for path in &paths[..if cfg!(windows) { 2 } else { 4 }] {
        assert_eq!(rows(&teacher, &format!("{sheet} '{path}'")), expected, "{path}");
    }
}

fn notebook(cells: &[(&str, &str)]) -> Vec<u8> {
    let cell = |(kind, source): &(&str, &str)| json!({"cell_type": kind, "source": source.split_inclusive('\n').collect::<Vec<_>>()});
    json!({"cells": cells.iter().map(cell).collect::<Vec<_>>()}).to_string().into()
}

#[test]
fn a_canvas_download_has_its_names_restored_and_the_latest_counts() {
    check_class(
        "two.toml",
        &[
            ("doejane_LATE_12345_678_hw5_basic.py", BASIC),
            ("doejane_LATE_12345_679_hw5_advanced-2.py", BAD),
            ("doejane_LATE_12345_680_hw5_advanced-10.py", ADVANCED),
            ("doejane_777_681_hw5_basic.py", GOOD),
            ("doejane_777_682_hw5_basic-1.py", BAD),
            (
                "testaverdevinny_8_683_work-1.zip",
                &zip(&[("a/hw5_basic.py", BASIC), ("a/hw5_advanced.py", ADVANCED)]),
            ),
            ("essayed_9_684_essay.pdf", b"%PDF"),
            ("brokenbo_10_685_work.zip", b"PK\x03\x04 and no more"),
            ("__MACOSX/._doejane_1_2_hw5_basic.py", BAD),
            (".DS_Store", b""),
        ],
        &[
            "brokenbo 10 fail",
            "doejane 12345 pass",
            "doejane 777 fail",
            "essayed 9 fail",
            "testaverdevinny 8 pass",
        ],
    );
}

#[test]
fn canvas_quizzes_anonymous_names_and_groups_have_a_row_each() {
    let teacher = teacher();
    let entries: Entries = &[
        ("doe_jane101_question_555_9001_hw5_basic.py", BASIC),
        ("doe_jane101_question_556_9002_hw5_advanced.py", ADVANCED),
        ("li_bo102_question_555_9003_hw5_basic.py", BAD),
        ("LATE_anon_x7Kq2_9004_hw5_basic.py", BASIC),
        ("LATE_anon_x7Kq2_9005_hw5_advanced.py", ADVANCED),
        ("group_1_501_9006_hw5_basic.py", GOOD),
        ("period1_1_502_9007_hw5_basic.py", BAD),
        ("room_101_503_9008_hw5_basic.py", GOOD),
        ("zed_7_900_9009_hw5_basic.py", BASIC),
        ("zed_7_901_hw5_advanced.py", ADVANCED),
    ];
    put(&teacher, "class", &entries[..8]);
    put(&teacher, "other", &entries[8..]);
    assert_eq!(
        rows(&teacher, "two.toml class other"),
        [
            "anon_x7Kq2 pass",
            "doe_jane 101 pass",
            "group_1 501 pass",
            "li_bo 102 fail",
            "period1_1 502 fail",
            "room_101 503 pass",
            "zed 7 pass"
        ]
    );
}

#[test]
fn the_latest_of_teams_versions_is_marked() {
    let teacher = teacher();
    let entries: Entries = &[
        ("Submitted files/Ana/Nim/Version 1/hw5_basic.py", BAD),
        ("Submitted files/Ana/Nim/Version 2/hw5_basic.py", BAD),
        ("Submitted files/Ana/Nim/Version 10/hw5_basic.py", GOOD),
        ("Submitted files/Ben/Nim/Version 1/hw5_basic.py", GOOD),
        ("Submitted files/Ben/Nim/Version 2/essay.pdf", b"%PDF"),
        ("Working files/Ana/Nim/hw5_basic.py", BAD),
        ("Working files/Cy/Nim/hw5_basic.py", GOOD),
    ];
    put(&teacher, "class", entries);
    for (path, expected) in [
        ("class", &["Ana pass", "Ben pass", "Cy pass"][..]),
        ("class/Submitted files", &["Ana pass", "Ben pass"]),
        ("class/Submitted files/Ana", &["Ana pass"]),
    ] {
        assert_eq!(rows(&teacher, &format!("two.toml '{path}'")), expected, "{path}");
    }
}

#[test]
fn numbered_copies_in_a_class_are_different_students() {
    let teacher = teacher();
    let entries: Entries = &[
        ("hw5_basic.py", BAD),
        ("hw5_basic(1).py", BASIC),
        ("hw5_advanced (1).py", ADVANCED),
        ("hw5_basic(2).py", GOOD),
        ("ana_hw5_basic.py", BASIC),
        ("ana_hw5_advanced (1).py", ADVANCED),
    ];
    put(&teacher, "class", entries);
    assert_eq!(
        rows(&teacher, "two.toml class"),
        ["ana pass", "class fail", "class (1) pass", "hw5_basic(2) pass"]
    );
}

#[test]
fn of_copies_in_a_students_folder_the_latest_is_marked_however_the_class_is_named() {
    let teacher = teacher();
    let ana: Entries = &[
        ("hw5_basic.py", BAD),
        ("hw5_basic (2).py", BAD),
        ("hw5_basic (10).py", BASIC),
        ("hw5_advanced.py", BAD),
        ("hw5_advanced (1).py", ADVANCED),
    ];
    put(&teacher, "class/ana", ana);
    put(&teacher, "class/ben", &[("ben_hw5_basic.py", BAD), ("ben_hw5_basic(1).py", GOOD)]);
    put(&teacher, "class/cy", &[("hw5_basic.py", GOOD), ("hw5_basic 2.py", BAD)]);
    put(&teacher, ".", &[("ana.zip", &zip(ana))]);
    for paths in ["class", "class/ana class/ben class/cy", "ana.zip class/ben class/cy"] {
        let run = grade(&teacher, &format!("two.toml {paths}")).exits(0).notes("[3/3]");
        run.notes("ana: hw5_basic (10).py counts as the latest copy, and not hw5_basic.py and")
            .notes("cy: hw5_basic.py is marked, and not hw5_basic 2.py.");
    }
}

#[test]
fn a_broken_zip_beside_good_python_costs_no_mark_and_is_named() {
    let teacher = teacher();
    put(&teacher, "class", &[("ana/nim.py", GOOD), ("ana/final.zip", b"PK"), ("ben/nim.py", GOOD)]);
    grade(&teacher, "one.toml class").exits(0).notes("ana: final.zip cannot be opened");
}

#[test]
fn a_moodle_download_has_a_row_for_each_id() {
    check_class(
        "two.toml",
        &[
            ("Zoë Ng_41_assignsubmission_file_/hw5_basic.py", BASIC),
            ("Zoë Ng_41_assignsubmission_file_/hw5_advanced.py", ADVANCED),
            ("Zoë Ng_41_assignsubmission_onlinetext_/onlinetext.html", b"Sorry"),
            ("Zoë Ng_42_assignsubmission_file/hw5_basic.py", BAD),
            ("No Body_43_assignsubmission_file/", b""),
        ],
        &["No Body 43 fail", "Zoë Ng 41 pass", "Zoë Ng 42 fail"],
    );
}

#[test]
fn a_blackboard_download_gives_real_names_and_the_later_attempt_counts() {
    check_class(
        "one.toml",
        &[
            ("HW_5_j_doe_attempt_2026-01-30-10-00-00_a.py", GOOD),
            ("HW_5_j_doe_attempt_2026-01-31-09-00-00_b.py", BAD),
            (
                "HW_5_j_doe_attempt_2026-01-31-09-00-00.txt",
                b"Name: Jane Doe (j_doe)\r\nAssignment: HW 5",
            ),
            ("HW_5_ben_attempt_2026-01-30-10-00-00_nim.py", GOOD),
            ("HW_5_cy_attempt_2026-01-30-10-00-00.txt", b"Name: Cy Young (cy)\n"),
        ],
        &["ben ben pass", "Cy Young cy fail", "Jane Doe j_doe fail"],
    );
}

#[test]
fn each_folder_or_repository_is_a_student_without_what_tools_left() {
    check_class(
        "one.toml",
        &[
            ("ana/.git/hooks/nim.py", BAD),
            ("ana/src/nim.py", GOOD),
            ("ana/README.md", b"Nim"),
            ("ben/env/pyvenv.cfg", b""),
            ("ben/env/bin/nim.py", GOOD),
            ("ben/__pycache__/nim.py", GOOD),
            ("empty/", b""),
            ("testa/nim.py", GOOD),
            ("roster.csv", b""),
        ],
        &["ana pass", "ben fail", "empty fail", "testa pass"],
    );
}

#[test]
fn a_section_is_looked_into_and_a_students_drafts_and_screenshots_are_not() {
    check_class(
        "two.toml",
        &[
            ("canvas/ana_1_2_hw5_basic.py", GOOD),
            ("canvas/ben_3_4_hw5_basic.py", GOOD),
            ("room/cy/hw5_basic.py", GOOD),
            ("room/di/hw5_basic.py", GOOD),
            ("room/eve/hw5_basic.py", GOOD),
            ("flo/new/hw5_basic.py", GOOD),
            ("flo/old/hw5_basic.py", GOOD),
            ("flo/Screenshot_20260130_101500_Idle.png", b""),
            ("flo/Screenshot_20260131_101500_Idle.png", b""),
        ],
        &["ana 1 pass", "ben 3 pass", "cy pass", "di pass", "eve pass", "flo pass"],
    );
}

#[test]
fn every_form_of_python_is_run() {
    let utf16: Vec<u8> =
        "\u{feff}input('¿Cuántas? ')\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cells = [
        ("markdown", "My *game*\nof Nim"),
        ("code", "%%bash\nls -l"),
        ("code", "%%writefile words.py\nASK = 'How many? '"),
        ("code", "!pip install x\nif True:\n    %cd here\nimport words"),
        ("code", "%%time\ninput(words.ASK)"),
    ];
    check_class(
        "one.toml",
        &[
            ("a.PY", GOOD),
            ("b.py.txt", GOOD),
            ("c.py", &utf16),
            ("d.py", b"# Nim\rif True:\r    input()\r"),
            ("e.ipynb", &notebook(&cells)),
            ("f.zip", &zip(&[("again.zip", &zip(&[("nim.py", GOOD)]))])),
            ("f.pdf", b"%PDF"),
            ("g.ipynb", b"{"),
        ],
        &["a pass", "b pass", "c pass", "d pass", "e pass", "f pass", "g fail"],
    );
}

#[test]
fn a_lone_file_brings_only_what_it_imports_and_never_a_stand_in_for_the_library() {
    let ana = b"import os, random, helper\nrandom.randint(1, 2)\nassert not os.path.exists('ben.py')\nhelper.ask()\n";
    let entries: Entries = &[
        ("ana.py", ana),
        ("ben.py", BAD),
        ("helper.py", b"from deeper import ask\n"),
        ("deeper.py", ADVANCED),
        ("random.py", BAD),
    ];
    check_class("one.toml", entries, &["ana pass", "ben fail", "random fail"]);
    let teacher = teacher();
    put(&teacher, "flat", entries);
    for paths in ["flat/ana.py", "flat/ana.py flat/helper.py flat/deeper.py"] {
        assert_eq!(rows(&teacher, &format!("one.toml {paths}")), ["ana pass"]);
    }
}

#[test]
fn a_package_or_a_test_beside_lone_files_is_nobody_and_a_mention_borrows_nothing() {
    check_class(
        "one.toml",
        &[
            ("ana.py", b"'''\nimport cy\n'''\nfrom lib import words\nwords.ask()\n"),
            ("ana_test.py", b"import ana\n"),
            ("cy.py", ADVANCED),
            ("lib/words.py", ADVANCED),
            ("lib/unused.py", b""),
            ("lib/words.txt", b""),
        ],
        &["ana pass", "cy fail"],
    );
}

#[test]
fn the_required_files_together_are_one_student() {
    let teacher = teacher();
    let both: Entries = &[("hw5_basic.py", BASIC), ("hw5_advanced.py", ADVANCED)];
    put(&teacher, "class/ana", both);
    put(&teacher, "class/ben", both);
    put(&teacher, "class", &[("hw5_basic.py", GOOD)]);
    put(
        &teacher,
        "flat",
        &[("cy_hw5_basic.py", BASIC), ("cy_hw5_advanced.py", ADVANCED), ("di.py", BAD)],
    );
    put(&teacher, ".", &[("eve.zip", &zip(both))]);
    for (paths, expected) in [
        ("class/ana", &["ana pass"][..]),
        ("class/ana/hw5_advanced.py class/ana/hw5_basic.py", &["ana pass"]),
        ("class/ana class/ben class/ana/../ben eve.zip", &["ana pass", "ben pass", "eve pass"]),
        ("class", &["ana pass", "ben pass", "class pass"]),
        ("flat", &["cy pass", "di fail"]),
    ] {
        assert_eq!(rows(&teacher, &format!("two.toml {paths}")), expected, "{paths}");
    }
}

#[test]
fn a_loose_file_with_a_near_name_takes_no_classmates_row() {
    check_class(
        "two.toml",
        &[("ana.py", GOOD), ("basic.py", GOOD), ("hw5 basic.py", BAD), ("HW5-basic.py", GOOD)],
        &["ana fail", "basic pass", "hw5 basic fail", "HW5-basic pass"],
    );
}

#[cfg(unix)]
#[test]
fn a_link_never_brings_in_what_is_outside_and_a_loop_counts_once() {
    let teacher = teacher();
    let ana = b"import os\nassert not {'key.txt', 'up', 'round'} & set(os.listdir())\nopen('same.txt')\ninput()\n";
    put(&teacher, "class", &[("ana/nim.py", ana), ("ana/own.txt", b""), ("ben/", b"")]);
    put(&teacher, "outside", &[("key.txt", b"x"), ("nim.py", GOOD)]);
    for (link, target) in [
        ("ana/key.txt", "../../outside/key.txt"),
        ("ana/same.txt", "own.txt"),
        ("ana/up", "../../outside"),
        ("ana/round", "."),
        ("ben/nim.py", "../../outside/nim.py"),
        ("again", "."),
        ("knot", "knot"),
    ] {
        std::os::unix::fs::symlink(target, teacher.home().join("class").join(link)).unwrap();
    }
    assert_eq!(rows(&teacher, "one.toml class"), ["ana pass", "ben fail"]);
}

#[test]
fn no_name_in_a_zip_leads_out_of_its_folder() {
    let teacher = teacher();
    let absolute = format!("ana/{0}/absolute.txt", teacher.home().display());
    let climbing = format!("ana/{}{}/climbing.txt", "../".repeat(9), teacher.home().display());
    let ana = b"open('drive.txt'), open('back.txt')\ninput()\n";
    let own = zip(&[(&absolute[4..], b"x"), ("C:\\drive.txt", b"x")]);
    let entries: Entries = &[
        ("ana/nim.py", ana),
        ("ana/own.zip", &own),
        (&climbing, b"x"),
        ("ana\\..\\back.txt", b"x"),
    ];
    let mut class = ZipWriter::new_append(Cursor::new(zip(entries))).unwrap();
    class.add_symlink("ben/nim.py", "input()", SimpleFileOptions::default()).unwrap();
    put(&teacher, ".", &[("class.zip", &class.finish().unwrap().into_inner())]);
    assert_eq!(rows(&teacher, "one.toml class.zip"), ["ana pass", "ben fail"]);
    assert!(["absolute.txt", "climbing.txt"].iter().all(|it| !teacher.home().join(it).exists()));
}

#[test]
fn a_zip_past_a_limit_is_refused_and_a_students_own_costs_only_their_row() {
    let teacher = teacher();
    let names: Vec<String> = (0..=100_000).map(|number| format!("a/{number}")).collect();
    let nested = (0..5).fold(zip(&[("nim.py", GOOD)]), |inner, _| zip(&[("again.zip", &inner)]));
    for (bytes, limit) in [
        (zip(&names.iter().map(|name| (&**name, &b""[..])).collect::<Vec<_>>()), "100000 files"),
        (zip(&[(&format!("{}nim.py", "a/".repeat(33)), GOOD)]), "32 folders"),
        (nested, "4 zips"),
        (declaring(3 << 30, zip(&[("a.mp4", GOOD), ("b.mp4", GOOD), ("c.mp4", GOOD)])), "8192 MB"),
        (declaring(513 << 20, zip(&[("nim.py", GOOD)])), "512 MB"),
        (declaring(9, zip(&[("nim.py", &[b'#'; 1 << 20])])), "9 bytes"),
    ] {
        put(&teacher, "class", &[("ana.py", GOOD), ("ben.zip", &bytes)]);
        let refused = grade(&teacher, "one.toml class/ben.zip").exits(2).notes(limit);
        assert_eq!(refused.err.lines().count(), 1);
        let [ana, ben] = &students(&teacher, "one.toml class")[..] else { panic!("not two rows") };
        assert_eq!([&ana["points"], &ben["points"]], [10, 0]);
        assert!(ben["checks"][0]["why"].as_str().unwrap().contains(limit), "{ben}");
    }
}

#[test]
fn the_table_the_json_and_the_csv_give_the_same_marks() {
    let teacher = teacher();
    let sample = include_bytes!("../../homework/balls.py");
    let long = format!("{}{}/", "李".repeat(60), if cfg!(windows) { "" } else { "\x1b[2J" });
    put(
        &teacher,
        "class",
        &[("doejane_12345_6_nim.py", sample), ("=cmd_007_8_essay.pdf", b"%PDF"), (&long, b"")],
    );
    let run =
        grade(&teacher, "balls class --csv marks.csv").exits(1).notes("[3/3]").prints("100/100");
    let run = run
        .prints("only essay.pdf")
        .prints("Failed most\n  runs        2 of 3\n  start       1 of 3");
    let width = |line: &str| line.chars().count() + line.matches('李').count();
    assert!(
        run.out.lines().all(|line| width(line) <= 80) && !run.out.contains('\x1b'),
        "{}",
        run.out
    );

    let csv = fs::read_to_string(teacher.home().join("marks.csv")).unwrap();
    assert_eq!(
        csv.lines().take(3).collect::<Vec<_>>(),
        [
            "\u{feff}student,id,points,undecided,out_of,runs,start,moves,legal,strategy,ending,functions,docstrings,late",
            "'=cmd,'007,0,90,100,0,,,,,,,,no",
            "doejane,12345,100,0,100,10,15,15,15,20,10,10,5,no",
        ]
    );
    let essay = &students(&teacher, "balls class")[0];
    assert_eq!([&essay["points"], &essay["undecided"], &essay["out_of"]], [0, 90, 100]);
    let why = "There is no Python to run: only essay.pdf.";
    assert_eq!(
        essay["checks"][1],
        json!({"check": "start", "result": "unsure", "points": 0, "out_of": 15, "why": why})
    );
    grade(&teacher, "balls class/doejane_12345_6_nim.py").exits(0);
}

/// No folder can be named `<b>` on Windows.
#[cfg(unix)]
#[test]
fn feedback_shows_the_run_escaped_and_a_second_run_replaces_it() {
    let teacher = teacher();
    put(&teacher, "class", &[("<b>/nim.py", b"print('<script>&')\n1 / 0\n"), ("B/nim.py", GOOD)]);
    let page = |path: &str| fs::read_to_string(teacher.home().join("class").join(path)).unwrap();
    let outputs = "--feedback class/out/pages --csv class/out/marks.txt";
    assert_eq!(rows(&teacher, &format!("one.toml class {outputs}")), ["<b> fail", "B pass"]);
    let failed = page("out/pages/b-feedback.html");
    for text in ["0 out of 10", "&lt;script&gt;&amp;", "ZeroDivisionError", "default-src 'none'"] {
        assert!(failed.contains(text), "no {text} in {failed}");
    }
    assert!(!failed.contains("<script") && !failed.contains("<b>"));
    assert!(page("out/pages/B-2-feedback.html").contains("10 out of 10"));

    put(&teacher, "class", &[("<b>/nim.py", GOOD)]);
    for outputs in [outputs, "--feedback class --csv class/out/marks.txt", outputs] {
        assert_eq!(rows(&teacher, &format!("one.toml class {outputs}")), ["<b> pass", "B pass"]);
    }
    assert!(page("out/pages/b-feedback.html").contains("10 out of 10"));
    assert!(page("out/marks.txt").ends_with("runs\r\n'<b>,,10,0,10,10\r\nB,,10,0,10,10\r\n"));
}

#[test]
fn a_name_that_some_system_forbids_or_reserves_costs_no_mark() {
    let teacher = teacher();
    let entries: Entries =
        &[("ana/nim.py", GOOD), ("ana/con.txt", b"x"), ("ana/why?.txt", b""), ("nul/nim.py", GOOD)];
    fs::write(teacher.home().join("class.zip"), zip(entries)).unwrap();
    assert_eq!(rows(&teacher, "one.toml class.zip --feedback pages"), ["ana pass", "nul pass"]);
    assert_eq!(teacher.home().join("pages").read_dir().unwrap().count(), 2);
}

#[test]
fn feedback_shows_what_was_typed() {
    let teacher = teacher();
    teacher.write("ana.py", &include_str!("../../homework/balls.py").replace("15", "1"));
    grade(&teacher, "balls ana.py --feedback pages").exits(1);
    let page = fs::read_to_string(teacher.home().join("pages/ana-feedback.html")).unwrap();
    assert!(page.contains("start: failed") && page.contains("<kbd>"), "{page}");
}

#[test]
fn an_unclosed_bracket_or_quote_is_named_by_its_line() {
    let teacher = teacher();
    for slip in ["x = (1,\n", "x = '''1\n"] {
        teacher.write("ana.py", &format!("# Nim\n{slip}"));
        let run = grade(&teacher, "balls ana.py --json").exits(1);
        let run = run.prints("cannot read the source (SyntaxError in ana.py line 2");
        assert!(!run.out.contains("TokenError"), "{}", run.out);
    }
}

#[test]
fn a_printed_sheet_can_be_changed_and_used() {
    let teacher = teacher();
    let printed = grade(&teacher, "balls --print").exits(0).out;
    teacher.write("mine.toml", &printed.replace("points = 20", "points = 70"));
    teacher.write("ana.py", include_str!("../../homework/balls.py"));
    grade(&teacher, "mine.toml ana.py").exits(0).prints("150/150");
}

#[test]
fn a_sheet_in_an_old_encoding_is_refused_only_where_that_would_change_a_mark() {
    let teacher = teacher();
    let harmless = [b"title = 'Jos\xe9' # se\xf1or\n", RULES.as_bytes()].concat();
    let spoiled = [&harmless[..], b"[checks.ending]\nplayer = 'Voc\xea'\n"].concat();
    put(&teacher, ".", &[("ana.py", GOOD), ("a.toml", &harmless), ("b.toml", &spoiled)]);
    grade(&teacher, "a.toml ana.py").exits(0);
    grade(&teacher, "b.toml ana.py").exits(2).notes("line 10 is not UTF-8");
}

#[test]
fn misuse_is_one_line_before_anything_is_marked() {
    let teacher = teacher();
    put(
        &teacher,
        ".",
        &[("ana.py", GOOD), ("ben.py", GOOD), ("empty/", b""), ("broken.zip", b"PK")],
    );
    for (arguments, cause) in [
        ("balls", "PATH"),
        ("balls ana.py nowhere", "nowhere"),
        ("balls empty", "empty"),
        ("balls broken.zip", "broken.zip"),
        ("marbles ana.py", "marbles"),
        ("balls ana.py --bot true", "--bot"),
        ("balls ana.py --print", "--print"),
        ("balls ana.py --csv nowhere/marks.csv", "marks.csv, since its folder does not exist"),
        ("balls --csv ben.py ana.py", "ben.py"),
        ("balls ana.py --feedback ben.py", "ben.py"),
    ] {
        let run = grade(&teacher, arguments).exits(2).notes(cause);
        assert!(run.out.is_empty() && run.err.lines().count() == 1, "{arguments}: {run:?}");
    }
}

#[test]
fn a_wildcard_that_no_shell_expands_gets_advice() {
    grade(&teacher(), "balls *.py").exits(2).notes("name a folder");
}
