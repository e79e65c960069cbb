//! The time and the memory that a league of homework files takes.

use nim_tests::User;
use serde_json::Value;

use crate::footprint::run_client;

/// The students take turns at these: three legal, one illegal at times, and one that crashes at times.
const MOVES: [&str; 5] = [
    "random.randint(1, min(3, n - 1))",
    "n - 1 if n <= 4 else random.randint(1, 3)",
    "(n - 1) % 4 or 1",
    "random.randint(1, 3)",
    "random.randint(1, min(3, n - 2))",
];

/// A row for 30 files, and one for as many as a league takes.
pub fn measure() -> Vec<Value> {
    [30, 150].map(play).into()
}

fn play(files: usize) -> Value {
    let teacher = User::new("Teacher");
    for student in 0..files {
        let body = MOVES[student % MOVES.len()];
        let text =
            format!("import random\ndef computer_turn(n):\n    return {body}  # {student}\n");
        teacher.write(&format!("class/student{student}/hw5_basic.py"), &text);
    }
    let arguments = "league --homework class --seed 1 --csv league.csv";
    let (report, mut row) = run_client(&teacher, &format!("{files} files"), arguments);
    let rows = report["standings"].as_array().unwrap();
    assert_eq!(rows.len(), files);
    let total = |key: &str| rows.iter().filter_map(|row| row[key].as_u64()).sum::<u64>();
    row["games"] = total("points").into();
    row["forfeits"] = total("forfeits").into();
    row
}
