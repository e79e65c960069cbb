//! The time and the memory that it takes to mark a class on the `stones` sheet.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use nim_tests::{User, client_binary};
use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::measure::rounded;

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
const SAMPLE_EVERY: Duration = Duration::from_millis(50);

/// A row for a class of 30, and one for a class of 300.
pub fn measure() -> Vec<Value> {
    [30, 300].map(mark).into()
}

fn mark(students: usize) -> Value {
    let teacher = User::new("Teacher");
    write_download(&teacher.home().join("class.zip"), students);
    let report = teacher.home().join("marks.json");
    let mut command = teacher.command(client_binary());
    command
        .args("grade --sheet stones class.zip --csv marks.csv --feedback pages --json".split(' '));
    command.stdout(File::create(&report).unwrap()).stderr(Stdio::null());

    let started = Instant::now();
    let mut client = command.spawn().unwrap();
    let (mut own, mut all) = (0, 0);
    while client.try_wait().unwrap().is_none() {
        own = own.max(kilobytes(client.id()));
        all = all.max(with_descendants(client.id()));
        std::thread::sleep(SAMPLE_EVERY);
    }
    let seconds = started.elapsed().as_secs_f64();

    let report: Value = serde_json::from_slice(&fs::read(report).unwrap()).unwrap();
    let rows = report["students"].as_array().unwrap();
    assert_eq!(rows.len(), students);
    json!({
        "what": format!("{students} students"),
        "seconds": rounded(seconds),
        "client_peak_mb": rounded(own as f64 / 1024.0),
        "with_children_peak_mb": rounded(all as f64 / 1024.0),
        "full_marks": rows.iter().filter(|row| row["points"] == row["out_of"]).count(),
    })
}

/// A zip as Canvas names it, in which no two students' files are the same.
fn write_download(path: &Path, students: usize) {
    let mut zip = ZipWriter::new(File::create(path).unwrap());
    for student in 0..students {
        let (right, wrong) = SLIPS[student / 2 % SLIPS.len()];
        assert!(FILES.iter().any(|(_, text)| text.contains(right)), "the samples have no {right}");
        for (index, (name, text)) in FILES.iter().enumerate() {
            let text = text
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

/// A process's memory, with each page that it shares divided among the sharers; 0 once it is gone.
fn kilobytes(pid: u32) -> u64 {
    let counters = fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).unwrap_or_default();
    let line = counters.lines().find_map(|line| line.strip_prefix("Pss:"));
    line.and_then(|line| line.trim().trim_end_matches(" kB").parse().ok()).unwrap_or(0)
}

fn with_descendants(pid: u32) -> u64 {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let children: String =
        threads.filter_map(|it| fs::read_to_string(it.path().join("children")).ok()).collect();
    kilobytes(pid)
        + children.split_whitespace().flat_map(str::parse).map(with_descendants).sum::<u64>()
}
