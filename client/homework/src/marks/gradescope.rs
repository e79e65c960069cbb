//! `--gradescope`: one student's marks, as the `results.json` that Gradescope shows them.

use nim_protocol::printable;
use serde_json::{Value, json};

use super::feedback::question;
use super::row::Row;
use crate::marking::{Exchange, Mark, Outcome};

/// The whole document, with a test for each check.
pub(super) fn results(row: &Row) -> Value {
    let mut results = json!({
        "score": row.points(),
        "tests": row.marks.iter().map(test).collect::<Value>(),
    });
    if row.undecided() > 0 {
        results["output"] = format!("{} more points await your teacher.", row.undecided()).into();
    }
    results
}

fn test(mark: &Mark) -> Value {
    let Mark { check, out_of, verdict, decision } = mark;
    let exchange = |Exchange { typed, printed }: &Exchange| {
        typed.as_deref().map(|line| format!("[{line}]\n")).unwrap_or_default() + printed
    };
    let run: String = verdict.transcript.iter().map(exchange).collect();
    let awaits = "This awaits your teacher, and scores 0 until they have judged it.";
    let paragraphs = [
        ("", question(check)),
        ("", if verdict.outcome == Outcome::Unsure { awaits } else { "" }),
        ("Your teacher says: ", &decision.comment),
        ("", &verdict.why),
        ("What your program printed, with what was typed in [ ]:\n", &run),
    ];
    let paragraphs = paragraphs.into_iter().filter(|(_, text)| !text.is_empty());
    let output =
        Vec::from_iter(paragraphs.map(|(opening, text)| format!("{opening}{text}"))).join("\n\n");
    let mut test = json!({
        "name": check,
        "score": mark.points(),
        "max_score": out_of,
        "output": Vec::from_iter(output.lines().map(printable)).join("\n"),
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
