//! What the marks are told of each hand-in.

use std::fs;

use super::*;

/// The students under `paths`, in a folder of `files` that each hold their own name.
fn find(files: &[&str], paths: &[&str]) -> (tempfile::TempDir, Vec<Handin>) {
    let home = tempfile::tempdir().unwrap();
    for file in files {
        let path = home.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, format!("# {file}")).unwrap();
    }
    let required = ["a.py".into(), "b.py".into()];
    let search = Search { task: Task::Game(&required), outputs: Vec::new() };
    let found = search.find(&Vec::from_iter(paths.iter().map(|it| home.path().join(it))));
    (home, found.unwrap())
}

#[test]
fn each_guess_and_each_thing_passed_over_has_a_note() {
    for (files, note) in [
        (&["x/a.py", "x/work.zip"][..], "work.zip cannot be opened"),
        (&["x/a.py", "x/b.ipynb"], "b.ipynb is not a notebook"),
        (&["x/a.py", "x/a.py.txt"], "a.py counts, and not"),
        (&["x/a.py", "x/a(1).py", "y/a.py"], "a(1).py and a.py count as one student's"),
        (&["x/1/a.py", "x/2/a.py", "y/a.py"], "1/a.py and 2/a.py count as one student's"),
        (&["x/N/Version 1/a.py", "x/N/Version 2/a.py"], "N/Version 2 counts, and not Version 1."),
        (&["Submitted files/y/a.py", "Working files/x/a.py"], "so Working files counts"),
        (&["a.py", "a(1).py"], "taken to be different students'"),
        (&["group_1_501_9001_a.py"], "taken to be 501, but may be 1."),
        (&["x_1_2_a.py", "x_1_3_a-1.py"], "x_1_2_a.py is passed over for the later x_1_3_a-1.py"),
        (&["lab_5_1_x.py", "lab_5_1_y.py"], "count as one student's"),
        (&["Team B_2_assignsubmission_file/a.py"], "a group, by its name"),
        (&["room/x.py", "room/y.py", "z/a.py"], "x.py and y.py count as one student's"),
        (&["H_x_attempt_2026-01-30_c.py", "H_x_attempt_2026-01-31_d.py"], "for a later attempt"),
        (&["a.py", "x.py", "y.py"], "x.py and y.py count as one student's"),
        (&["x/nim.py", "x/final.zip"], "x is taken for a class"),
        (&["x_1_2_a.py", "y_1_3_a.py"], "2 hand-ins have the id 1"),
        (
            &["A_1_assignsubmission_file/a.py", "Team B_2_assignsubmission_file/a.py"],
            "a group, since Team B",
        ),
    ] {
        let (_home, found) = find(files, &["."]);
        let notes = Vec::from_iter(found.iter().flat_map(|it| it.read().notes));
        assert!(notes.iter().any(|it| it.contains(note)), "{files:?}: {notes:?}");
    }
    let (_home, found) = find(&["x/a.py", "y/b.py"], &["x/a.py", "y/b.py"]);
    assert!(found[0].read().notes[0].contains("in different folders"));
}

#[test]
fn a_plain_class_has_no_notes() {
    let files = ["x/a.py", "x/b (1).py", "y/N/Version 1/a.py", "z_1_20_a.py", "z_1_21_300_b.py"];
    let (_home, found) = find(&files, &["."]);
    assert_eq!(Vec::from_iter(found.iter().map(|it| it.read().notes.len())), [0, 0, 0]);
}

#[test]
fn canvas_gives_lateness_and_the_ids_of_the_files_that_count() {
    let (_home, found) = find(&["x_1_2_a.py", "x_LATE_1_3_a-1.py", "y_4_5_a.py", "z/a.py"], &["."]);
    assert_eq!(Vec::from_iter(found.iter().map(|it| it.late)), [Some(true), Some(false), None]);
    let upload = Upload { id: 3, name: "a.py".into(), download: "x_LATE_1_3_a-1.py".into() };
    assert_eq!(found[0].source, Source::Canvas { user: Some("1".into()), uploads: vec![upload] });
}
