//! The time and the memory that it takes to mark a class on the `stones` sheet.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use nim_tests::User;
use serde_json::Value;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::footprint::run_client;

const FILES: [(&str, &str); 2] = [
    ("hw5_basic.py", include_str!("../../homework/hw5_basic.py")),
    ("hw5_advanced.py", include_str!("../../homework/hw5_advanced.py")),
];
/// Every other student makes the next of these slips.
const SLIPS: [(&str, &str); 5] = [
    ("1 <= int(text)", "0 <= int(text)"),
    ("text.isdigit() and ", ""),
    ("min(3, stones - 1)", "3"),
    ("stones <= 4", "stones <= 3"),
    ("randint(7, 15)", "randint(7, 14)"),
];
const WORDINGS: [&str; 3] = ["removes", "takes", "picks up"];
/// What an awkward student's computer does before each move.
const AWKWARD: [(&str, &str); 6] = [
    ("spins", "while True: pass"),
    ("spins late in a game", "while stones < 4: pass"),
    ("stalls", "import threading; threading.Event().wait()"),
    ("floods", "while True: print('Thinking')"),
    ("searches slowly", "sum(n % 7 for n in range(20_000_000))"),
    ("is very wordy", "for n in range(1500): print('Thinking about move', n, 'of', stones)"),
];
const COMPUTERS_MOVE: &str = "    return random.randint(1, min(3, stones - 1))";

/// A row for a class of 30, one for 300, one for each awkward program alone, which is as long as it
/// can hold up a class, and one for 30 with the worst of those among them.
pub fn measure() -> Vec<Value> {
    let mut rows = Vec::from([30, 300].map(|size| mark(&format!("{size} students"), size, "")));
    let alone = AWKWARD.map(|(kind, line)| (mark(&format!("1 that {kind}"), 1, line), kind, line));
    let seconds = |row: &Value| row["seconds"].as_f64().unwrap();
    let (_, kind, line) =
        alone.iter().max_by(|a, b| seconds(&a.0).total_cmp(&seconds(&b.0))).unwrap();
    let together = mark(&format!("30, of whom 1 {kind}"), 30, line);
    rows.extend(alone.map(|(row, ..)| row).into_iter().chain([together]));
    rows
}

fn mark(what: &str, students: usize, awkward: &str) -> Value {
    let teacher = User::new("Teacher");
    write_download(&teacher.home().join("class.zip"), students, awkward);
    let arguments = "grade --sheet stones class.zip --csv marks.csv --feedback pages";
    let (report, mut row) = run_client(&teacher, what, arguments);
    let rows = report["students"].as_array().unwrap();
    assert_eq!(rows.len(), students);
    row["full_marks"] = rows.iter().filter(|row| row["points"] == row["out_of"]).count().into();
    row
}

/// A zip as Canvas names it, in which no two students' files are the same. The first student's
/// computer does what is `awkward`, if anything.
fn write_download(path: &Path, students: usize, awkward: &str) {
    let mut zip = ZipWriter::new(File::create(path).unwrap());
    assert!(FILES[0].1.contains(COMPUTERS_MOVE));
    for student in 0..students {
        let awkward = if student == 0 { awkward } else { "" };
        let (right, wrong) = SLIPS[student / 2 % SLIPS.len()];
        assert!(FILES.iter().any(|(_, text)| text.contains(right)), "the samples have no {right}");
        for (index, (name, text)) in FILES.iter().enumerate() {
            let text = text
                .replace(COMPUTERS_MOVE, &format!("    {awkward}\n{COMPUTERS_MOVE}"))
                .replace(right, if student % 2 == 1 { wrong } else { right })
                .replace(WORDINGS[0], WORDINGS[student % WORDINGS.len()]);
            let name =
                format!("student{student}_{}_{}_{name}", 1000 + student, 2 * student + index);
            zip.start_file(name, SimpleFileOptions::default()).unwrap();
            writeln!(zip, "{text}# By student {student}").unwrap();
        }
    }
    zip.finish().unwrap();
}
