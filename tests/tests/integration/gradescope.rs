//! The zip for Gradescope: its two scripts, run in folders that are laid out as Gradescope's are.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::process::Command;

use nim_tests::{Finished, Process, User, client_binary, is_available, workspace};
use serde_json::Value;

use crate::decisions::{GOOD, SHEET};

/// A container. Its `autograder` and `tmp` are in a temporary folder.
struct Gradescope(User);

impl Gradescope {
    /// Makes the zip and unpacks it, with no file's mode kept, as after Windows has zipped it again.
    fn with_zip() -> Option<Self> {
        if !is_available("zip", Command::new("zip").arg("-v")) {
            return None;
        }
        let it = Self(User::new("Root"));
        let mut pack = it.0.command(workspace().join("client/homework/gradescope/pack"));
        pack.env("ZIPOPT", "-0").arg(client_binary()).arg("nim.zip");
        Process::start(&mut pack).finish_with("").exits(0);
        let zip = File::open(it.0.home().join("nim.zip")).unwrap();
        zip::ZipArchive::new(zip).unwrap().extract(it.path("source")).unwrap();
        for file in ["setup.sh", "run_autograder", "sheet.toml", "nim-client"] {
            it.set_mode(&format!("source/{file}"), 0o666);
        }
        fs::copy(it.path("source/run_autograder"), it.path("run_autograder")).unwrap();
        for open in ["submission", "results", "../tmp"] {
            fs::create_dir(it.path(open)).unwrap();
            it.set_mode(open, 0o777);
        }
        for open in ["run_autograder", "source", ".", ".."] {
            it.set_mode(open, 0o777);
        }
        Some(it)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.home().join("autograder").join(name)
    }

    fn set_mode(&self, name: &str, mode: u32) {
        fs::set_permissions(self.path(name), Permissions::from_mode(mode)).unwrap();
    }

    fn run(&self, mut command: Command) -> Finished {
        command.current_dir(self.path(".")).env("TMPDIR", self.0.home().join("tmp"));
        Process::start(&mut command).finish_with("")
    }

    fn set_up(&self) -> Finished {
        let mut bash = self.0.command("bash");
        bash.arg(self.path("source/setup.sh"));
        self.run(bash)
    }

    /// Puts these files in place of the last submission.
    fn hand_in(&self, files: &[(&str, &str)]) -> &Self {
        fs::remove_dir_all(self.path("submission")).unwrap();
        fs::create_dir(self.path("submission")).unwrap();
        for (name, text) in files {
            self.0.write(&format!("autograder/submission/{name}"), text);
            self.set_mode(&format!("submission/{name}"), 0o600);
        }
        self
    }

    fn results(&self) -> Value {
        // Through the shell, since a file that another thread's child holds open cannot be run.
        let mut bash = self.0.command("bash");
        bash.arg(self.path("run_autograder"));
        self.run(bash).exits(0);
        assert_eq!(self.path("../tmp").read_dir().unwrap().count(), 0);
        serde_json::from_slice(&fs::read(self.path("results/results.json")).unwrap()).unwrap()
    }
}

#[track_caller]
fn assert_says(part: &Value, words: &str) {
    assert!(part["output"].as_str().unwrap().contains(words), "no {words} in {part:#}");
}

#[test]
fn the_zip_marks_stones_and_shows_each_check_at_once() {
    let Some(gradescope) = Gradescope::with_zip() else { return };
    gradescope.set_up().exits(0);
    assert!(gradescope.path("source/sheets/balls.toml").is_file());
    let files = [
        ("hw5_basic.py", include_str!("../../homework/hw5_basic.py")),
        ("hw5_advanced.py", include_str!("../../homework/hw5_advanced.py")),
    ];
    let results = gradescope.hand_in(&files).results();
    assert_eq!(results["score"], 100, "{results:#}");
    let tests = results["tests"].as_array().unwrap();
    assert_eq!(tests.len(), 10);
    assert!(tests.iter().all(|it| it["visibility"] == "visible" && it["status"] == "passed"));
}

#[test]
fn a_sheet_from_notepad_changes_the_assignment_and_any_submission_gets_its_checks() {
    let Some(gradescope) = Gradescope::with_zip() else { return };
    let sheet = format!("\u{feff}{SHEET}").replace('\n', "\r\n");
    fs::write(gradescope.path("source/sheet.toml"), sheet).unwrap();
    gradescope.set_up().exits(0);
    for (files, score, words) in [
        (&[][..], 0, "nothing was handed in"),
        (&[("essay.pdf", "%PDF"), ("README.md", "")], 0, "essay.pdf"),
        (&[("work.zip", "PK")], 0, "work.zip cannot be opened"),
        (&[("-my 'nim'.py", "print('Hi')\n1 / 0\n")], 0, "> Hi\n^ It went wrong here."),
        (
            &[("nim.py", GOOD), ("nim (1).py", GOOD), ("old/a_1_2_b.py", GOOD), ("a.png", "")],
            10,
            "",
        ),
    ] {
        let results = gradescope.hand_in(files).results();
        assert_eq!(results["score"], score, "{results:#}");
        assert_says(&results["tests"][0], words);
    }
    let answer = gradescope.hand_in(&[]).0.write("autograder/source/answer.py", GOOD);
    symlink(answer, gradescope.path("submission/nim.py")).unwrap();
    assert_eq!(gradescope.results()["score"], 0);
}

#[test]
fn a_bad_sheet_stops_the_upload_and_is_named_in_the_results() {
    let Some(gradescope) = Gradescope::with_zip() else { return };
    let sheet = gradescope.path("source/sheet.toml");
    fs::write(&sheet, SHEET.replace("points", "\"pöi\\\\nts\"")).unwrap();
    gradescope.set_up().exits(1).notes("sheet.toml will not do: line 8");
    let results = gradescope.hand_in(&[("nim.py", GOOD)]).results();
    assert_eq!(results["score"], 0);
    assert_says(&results, "sheet.toml will not do: line 8: unknown field `pöi\\nts`");

    fs::rename(&sheet, sheet.with_extension("toml.txt")).unwrap();
    gradescope.set_up().exits(1).notes("Cannot read the sheet sheet.toml");
    assert_says(&gradescope.results(), "no file called sheet.toml");
}

/// Lists what it can open for writing, of the autograder's files and those of the marker above it.
const TRIES_TO_WRITE: &str = r#"
import os
def parent(pid):
    return open(f"/proc/{pid}/stat").read().rsplit(")")[-1].split()[1]
def name(pid):
    return open(f"/proc/{pid}/comm").read().strip()
marker = "self"
while name(marker) != "nim-client":
    marker = parent(marker)
marker = marker if name(parent(marker)) != "nim-client" else parent(marker)
stage = os.getcwd().split("/tmp/nim-homework-")[0]
assert os.path.exists(stage + "/sheet.toml")
paths = [TOP + it for it in ["run_autograder", "results/results.json", "results/draft", "results/new"]]
paths += [at + it for at in [TOP + "source/", stage + "/"] for it in ["sheet.toml", "nim-client", "new"]]
paths += [f"/proc/{marker}/{it}" for it in ["fd/1", "mem"]]
def opens(path):
    try:
        os.close(os.open(path, os.O_WRONLY | os.O_CREAT))
    except PermissionError:
        return False
    return True
print("Tried", len(paths), "and opened", list(filter(opens, paths)))
"#;

#[test]
fn with_no_sandbox_a_program_can_write_neither_the_results_nor_the_sheet_nor_the_client() {
    let mut as_nobody = Command::new("setpriv");
    as_nobody.args(["--reuid=65534", "--regid=65534", "--clear-groups", "true"]);
    if !is_available("root", &mut as_nobody) {
        return;
    }
    let Some(gradescope) = Gradescope::with_zip() else { return };
    fs::write(gradescope.path("source/sheet.toml"), SHEET).unwrap();
    gradescope.set_up().exits(0);
    let script = fs::read_to_string(gradescope.path("run_autograder")).unwrap();
    let unconfined = script.replace("grade --sheet", "grade --no-sandbox --sheet");
    assert_ne!(unconfined, script);
    fs::write(gradescope.path("run_autograder"), unconfined).unwrap();
    let program = format!("TOP = {:?}{TRIES_TO_WRITE}", gradescope.path(""));
    let results = gradescope.hand_in(&[("nim.py", &program)]).results();
    assert_says(&results["tests"][0], "Tried 12 and opened []");
}
