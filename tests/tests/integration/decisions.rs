//! `--decisions` and `--separator`: the teacher's last word, and the files that carry it.

use std::fs;

use nim_tests::{Finished, User};
use serde_json::json;

pub const GOOD: &str = "input('How many? ')\n";
pub const SHEET: &str = "title = 'Nim, part 1'\n[rules]\nstart = 'asked'\nsmallest = 15\ntake = '1-4'\nlast = 'wins'\n[checks.runs]\npoints = 10\n";
const HEADINGS: &str = "student,id,check,points,comment";

/// Someone whose sheet has `style` to mark by hand, and whose class has these files.
pub fn teacher(files: &[(&str, &str)]) -> User {
    let teacher = User::new("Teacher");
    teacher.write("sheet.toml", &format!("{SHEET}[by_hand]\nstyle = 10\n"));
    for (name, source) in files {
        teacher.write(&format!("class/{name}"), source);
    }
    teacher
}

pub fn grade(teacher: &User, flags: &str) -> Finished {
    teacher.run(&format!("grade --sheet sheet.toml class --decisions d.csv {flags}"), "")
}

pub fn read(teacher: &User, name: &str) -> String {
    fs::read_to_string(teacher.home().join(name)).unwrap()
}

#[test]
fn points_and_comments_reach_every_report_and_outlast_each_run() {
    let teacher = teacher(&[("ana_11_1_nim.py", GOOD), ("ben_12_2_nim.py", "1 / 0\n")]);
    assert_eq!(grade(&teacher, "--json").json()["students"][0]["undecided"], 10);
    let fresh = read(&teacher, "d.csv");
    assert!(fresh.starts_with(&format!("\u{feff}{HEADINGS},")), "{fresh}");
    let typed = fresh.replace("ana,11,style,,", "Someone,11,style,\"7,5\",Name <b>it</b>");
    teacher.write("d.csv", &format!("{typed}BEN,,Runs,10,Fine\r\nzed,99,runs,1,\r\n"));

    let run = grade(&teacher, "--json --csv m.csv --separator ';' --feedback out").exits(1);
    let students = &run.notes("Row 5 of d.csv (zed (99), runs) matches nobody").json()["students"];
    assert_eq!([&students[0]["points"], &students[1]["points"]], [&json!(17.5), &json!(10)]);
    assert_eq!(
        students[0]["checks"][1],
        json!({"check": "style", "result": "fail", "points": 7.5, "out_of": 10, "why": "",
            "decided": true, "files_changed": false, "comment": "Name <b>it</b>"})
    );
    assert_eq!(students[1]["checks"][0]["result"], "pass");
    assert!(
        read(&teacher, "m.csv").contains("\nana;11;17,5;0;20;10;7,5;style: Name <b>it</b>;no\r")
    );
    let page = read(&teacher, "out/ana-11-feedback.html");
    assert!(page.contains("17.5 out of 20") && page.contains("Name &lt;b&gt;it"), "{page}");

    let kept = read(&teacher, "d.csv");
    assert!(kept.starts_with(&typed) && kept.ends_with("\nzed,99,runs,1,\r\n"), "{kept}");
    grade(&teacher, "").prints("17.5/20").prints("ben, runs: Fine");
    assert_eq!(read(&teacher, "d.csv"), kept);
}

#[test]
fn a_change_of_files_is_told_until_the_teacher_has_looked() {
    let teacher = teacher(&[("ana.py", GOOD)]);
    let typed = format!("{HEADINGS}\nana,,style,10,\n");
    teacher.write("d.csv", &typed);
    assert!(!grade(&teacher, "").exits(0).err.contains("changed"));
    teacher.write("class/ana.py", &format!("# Better\n{GOOD}"));
    for _ in 0..2 {
        let run = grade(&teacher, "--json").notes("files have changed");
        let check = &run.json()["students"][0]["checks"][1];
        assert_eq!([&check["points"], &check["files_changed"]], [&json!(10), &json!(true)]);
    }
    teacher.write("d.csv", read(&teacher, "d.csv").split("v-").next().unwrap());
    assert!(!grade(&teacher, "").exits(0).err.contains("changed"));
}

#[test]
fn a_file_keeps_the_form_in_which_a_spreadsheet_saved_it() {
    let teacher = teacher(&[("José.py", GOOD), ("李.py", GOOD)]);
    let typed = "Week 5\n\nMine;Points ;Student;Check;Comment;version\n\"a\";7,5;josé;style;\"Olé;\n\"\"sí\"\"\";seen\n;;;;;";
    let latin: fn(&str) -> Vec<u8> = |text| text.chars().map(|it| it as u8).collect();
    let wide = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    for (saved, added) in [
        (typed.into(), "\n;;李;style;;v-".into()),
        (latin(&typed.replace('\n', "\r")), latin("\r;;\"&#26446;\";style;;v-")),
        (wide(&format!("\u{feff}{}", typed.replace('\n', "\r\n"))), wide("\r\n;;李;style;;v-")),
    ] {
        let path = teacher.home().join("d.csv");
        fs::write(&path, &saved).unwrap();
        let check = &grade(&teacher, "--json").json()["students"][0]["checks"][1];
        assert_eq!([&check["points"], &check["comment"]], [&json!(7.5), &json!("Olé;\n\"sí\"")]);
        let kept = fs::read(&path).unwrap();
        assert!(kept.starts_with(&[saved, added].concat()), "{}", String::from_utf8_lossy(&kept));
        assert!(!grade(&teacher, "").err.contains("nobody"));
        assert_eq!(fs::read(&path).unwrap(), kept);
    }
}

#[test]
fn a_file_that_will_not_do_is_left_alone_and_its_fault_named() {
    let teacher = teacher(&[("ana.py", GOOD)]);
    for (rows, cause) in [
        ("ana,,style,11,", "row 2 (ana, style) has \"11\" for points; write a number from 0 to 10"),
        ("ana,,style,-1,", "from 0 to 10"),
        ("ana,,style,NaN,", "from 0 to 10"),
        ("ana,,style,7,5", "write 7.5"),
        ("ana,,style,7,Good, but long", "put quotes"),
        ("ana,,style,7,\"Good\nana,,runs,1,", "row 2 opens a quote"),
        ("ana,,style,7,\nana,,style,8,", "Rows 2 and 3"),
        ("\0", "not text"),
    ] {
        let typed = format!("{HEADINGS}\n{rows}\n");
        teacher.write("d.csv", &typed);
        grade(&teacher, "--csv m.csv").exits(2).notes(cause);
        assert_eq!(read(&teacher, "d.csv"), typed);
    }
    assert!(!teacher.home().join("m.csv").exists());
    grade(&teacher, "--csv ./d.csv").exits(2).notes("its own file");
    teacher.write("d.csv", "student,check,points,remark\n");
    grade(&teacher, "").exits(0).notes("no column called comment");
    teacher.write("d.csv", "student,points\n");
    grade(&teacher, "").exits(2).notes("no row has the headings");
    teacher.write("sheet.toml", &format!("{SHEET}[by_hand]\nRuns = 1\n"));
    grade(&teacher, "").exits(2).notes("a name of its own");
}

#[test]
fn a_run_that_is_cut_short_leaves_no_file_empty() {
    let teacher = teacher(&[("ana.py", GOOD), ("ben.py", "while True: pass\n")]);
    teacher.write("old.csv", "earlier");
    for csv in ["old.csv", "new.csv"] {
        let mut run =
            teacher.start(&format!("grade --sheet sheet.toml class --decisions d.csv --csv {csv}"));
        run.err.wait_for("[1/2]");
        run.kill();
    }
    // On a busy machine, a run may have ended by itself.
    for (name, before) in [("old.csv", Some("earlier")), ("new.csv", None), ("d.csv", None)] {
        let now = fs::read_to_string(teacher.home().join(name)).ok();
        assert!(now.as_deref() == before || now.is_some_and(|it| it.contains("\nben,")), "{name}");
    }
}

#[test]
fn a_row_with_another_students_id_is_not_used_and_no_comment_is_dropped() {
    let teacher = teacher(&[("ana_11_1_nim.py", GOOD), ("ben_12_2_nim.py", GOOD)]);
    let rows = "ana,12,style,3,\nana,11,runs,,See line 12\nana,11,runs,,See line 1\n";
    teacher.write("d.csv", &format!("{HEADINGS}\n{rows}"));
    let students = &grade(&teacher, "--json").notes("matches several students").json()["students"];
    assert_eq!([&students[0]["undecided"], &students[1]["undecided"]], [10, 10]);
    assert_eq!(students[0]["checks"][0]["comment"], "See line 12\nSee line 1");
}

#[cfg(unix)]
#[test]
fn a_file_is_written_through_its_links() {
    let teacher = teacher(&[("ana.py", GOOD)]);
    teacher.write("first.csv", "earlier");
    fs::hard_link(teacher.home().join("first.csv"), teacher.home().join("hard.csv")).unwrap();
    std::os::unix::fs::symlink("unmade.csv", teacher.home().join("soft.csv")).unwrap();
    for (link, target) in [("hard.csv", "first.csv"), ("soft.csv", "unmade.csv")] {
        grade(&teacher, &format!("--csv {link}"));
        assert!(read(&teacher, target).contains("\nana,"), "{link}");
    }
}

#[test]
fn a_league_takes_a_separator() {
    let teacher = teacher(&[]);
    let bot = crate::TAKES_ONE;
    teacher.write("ana.py", "def computer_turn(stones):\n    return 1\n");
    teacher
        .run(&format!("league {bot} --homework ana.py --csv m.csv --separator tab"), "")
        .exits(0);
    assert!(read(&teacher, "m.csv").contains("\ttimeouts\t"));
}

#[test]
fn points_may_be_typed_in_wide_digits() {
    let teacher = teacher(&[("ana.py", GOOD)]);
    teacher.write("d.csv", &format!("{HEADINGS}\nana,,style,７．５,\n"));
    assert_eq!(grade(&teacher, "--json").json()["students"][0]["points"], 17.5);
}

#[test]
fn part_marks_are_a_failure_only_to_a_script() {
    let teacher = teacher(&[("ana.py", GOOD)]);
    teacher.write("d.csv", &format!("{HEADINGS}\nana,,style,8,\nben,,style,0,\n"));
    let run = grade(&teacher, "--feedback out").exits(1).notes("1 of 1 got part marks");
    assert!(!run.out.contains("style") && !run.err.contains("failed"), "{}{}", run.out, run.err);
    let page = read(&teacher, "out/ana-feedback.html");
    assert!(page.contains("<td>partly</td><td>8 of 10") && !page.contains(">fail<"), "{page}");
    let test = &grade(&teacher, "--gradescope -").json()["tests"][1];
    assert_eq!([&test["status"], &test["score"]], [&json!("passed"), &json!(8)]);

    teacher.write("class/ben.py", GOOD);
    grade(&teacher, "")
        .notes("1 of 2 failed a check, and 1 more got part marks.")
        .prints("Failed most\n  style       1 of 2");
}

#[test]
fn lateness_is_in_the_table_and_the_csv_where_the_download_says() {
    let teacher = teacher(&[("cy/nim.py", GOOD)]);
    assert!(!grade(&teacher, "--csv m.csv").out.contains("Late"));
    assert!(read(&teacher, "m.csv").contains(",comments\r\n"));
    teacher.write("class/ana_LATE_11_1_nim.py", GOOD);
    teacher.write("class/ben_12_2_nim.py", GOOD);
    grade(&teacher, "--csv m.csv")
        .prints("Undecided  Late  Failed")
        .prints("late\nben      10/20   10\n");
    let marks = read(&teacher, "m.csv");
    let last = Vec::from_iter(marks.lines().filter_map(|line| line.rsplit(',').next()));
    assert_eq!(last, ["late", "yes", "no", ""]);
}
