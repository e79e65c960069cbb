//! `--gradescope`: one student's marks, as the `results.json` that Gradescope shows them.

use std::path::PathBuf;

use nim_protocol::printable;
use serde_json::{Value, json};

use super::remarks::Remark;
use super::row::{Row, is_partial};
use crate::error::Error;
use crate::handins::{Handin, IF_SEVERAL, Search};
use crate::marking::{Mark, Outcome};

/// The folder in which Gradescope puts all that one student hands in.
const SUBMISSION: &str = "submission";

/// The one student under `paths`, who may have an empty folder. A class is refused.
pub(super) fn student<'a>(
    search: impl Fn() -> Search<'a>,
    paths: &[PathBuf],
) -> Result<Vec<Handin>, Error> {
    let folder = paths.first().filter(|path| paths.len() == 1 && path.is_dir());
    let found = match folder {
        Some(folder) if folder.ends_with(SUBMISSION) => Vec::new(),
        _ => search().find(paths)?,
    };
    match (&found[..], folder) {
        ([], Some(folder)) => Ok(vec![search().whole(folder)]),
        ([first, second, ..], _) => Err(Error::Usage(format!(
            "--gradescope is for one student, but this is the work of {}, such as {} and {}; name one's files.",
            found.len(),
            first.student,
            second.student
        ))),
        _ => Ok(found),
    }
}

/// The whole document, with a test for each check.
pub(super) fn results(row: &Row) -> Value {
    let notes = row.notes.iter().filter(|note| !note.ends_with(IF_SEVERAL));
    let mut lines = Vec::from_iter(notes.map(|note| printable(note)));
    if row.undecided() > 0 {
        lines.push(format!("{} more points await your teacher.", row.undecided()));
    }
    json!({
        "score": row.points(),
        "output": lines.join("\n"),
        "output_format": "text",
        "visibility": "visible",
        "tests": row.marks.iter().map(|mark| test(mark, row)).collect::<Value>(),
    })
}

fn test(mark: &Mark, row: &Row) -> Value {
    let Mark { check, out_of, verdict, .. } = mark;
    let mut output = Remark::on(mark, row).text();
    if verdict.outcome == Outcome::Unsure {
        output
            .insert_str(0, "This awaits your teacher, and scores 0 until they have judged it.\n\n");
    } else if is_partial(mark) {
        output.insert_str(0, &format!("Your teacher gave {} of {out_of}.\n\n", mark.points()));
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
        // There is no third status, and without one a test that lacks any point shows as failed.
        Outcome::Fail if is_partial(mark) => test["status"] = "passed".into(),
        Outcome::Fail => test["status"] = "failed".into(),
        Outcome::Unsure => {}
    }
    test
}
