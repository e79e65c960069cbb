//! The time that a league of 30 homework files takes.

use std::time::Instant;

use nim_tests::{User, client_binary};
use serde_json::{Value, json};

use crate::measure::rounded;

const FILES: usize = 30;
/// The students take turns at these: three legal, one illegal at times, and one that crashes at times.
const MOVES: [&str; 5] = [
    "random.randint(1, min(3, n - 1))",
    "n - 1 if n <= 4 else random.randint(1, 3)",
    "(n - 1) % 4 or 1",
    "random.randint(1, 3)",
    "random.randint(1, min(3, n - 2))",
];

/// One row.
pub fn measure() -> Vec<Value> {
    let teacher = User::new("Teacher");
    for student in 0..FILES {
        let body = MOVES[student % MOVES.len()];
        let text =
            format!("import random\ndef computer_turn(n):\n    return {body}  # {student}\n");
        teacher.write(&format!("class/student{student}/hw5_basic.py"), &text);
    }
    let mut command = teacher.command(client_binary());
    command.args("league --homework class --seed 1 --csv league.csv --json".split(' '));

    let started = Instant::now();
    let output = command.output().unwrap();
    let seconds = started.elapsed().as_secs_f64();

    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let rows = report["standings"].as_array().unwrap();
    assert_eq!(rows.len(), FILES);
    let total = |key: &str| rows.iter().filter_map(|row| row[key].as_u64()).sum::<u64>();
    vec![json!({
        "what": format!("{FILES} files"),
        "seconds": rounded(seconds),
        "games": total("points"),
        "forfeits": total("forfeits"),
    })]
}
