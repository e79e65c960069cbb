//! `--gradescope`: one student's marks, as the `results.json` that Gradescope shows them.

use serde_json::{Value, json};

use super::remarks::Remark;
use super::row::Row;
use crate::marking::{Mark, Outcome};

/// The whole document, with a test for each check.
pub(super) fn results(row: &Row) -> Value {
    let mut results = json!({
        "score": row.points(),
        "tests": row.marks.iter().map(|mark| test(mark, row)).collect::<Value>(),
    });
    if row.undecided() > 0 {
        results["output"] = format!("{} more points await your teacher.", row.undecided()).into();
    }
    results
}

fn test(mark: &Mark, row: &Row) -> Value {
    let Mark { check, out_of, verdict, .. } = mark;
    let mut output = Remark::on(mark, row).text();
    if verdict.outcome == Outcome::Unsure {
        output
            .insert_str(0, "This awaits your teacher, and scores 0 until they have judged it.\n\n");
    }
    let mut test = json!({
        "name": check,
        "score": mark.points(),
        "max_score": out_of,
        "output": output,
        // Never as HTML, since it holds what the program printed.
        "output_format": "text",
        "visibility": "visible",
    });
    match verdict.outcome {
        Outcome::Pass => test["status"] = "passed".into(),
        Outcome::Fail => test["status"] = "failed".into(),
        Outcome::Unsure => {}
    }
    test
}
