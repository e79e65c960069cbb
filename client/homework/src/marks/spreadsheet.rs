//! The marks as the rows of a spreadsheet.

use nim_protocol::spreadsheet_text;

use super::outputs::Outputs;
use super::row::Row;
use crate::marking::{Outcome, Points};

/// The headings, and a row for each student.
pub(super) fn cells(checks: &[(String, u32)], rows: &[Row], outputs: &Outputs) -> Vec<Vec<String>> {
    let has_comments = outputs.decisions.is_some();
    let has_lateness = rows.iter().any(|row| row.late.is_some());
    // A spreadsheet that splits at semicolons takes 7.5 for a date.
    let point = if outputs.separator == b';' { "," } else { "." };
    let number = |points: Points| points.to_string().replace('.', point);
    let names = checks.iter().map(|(name, _)| name.as_str());
    let keys = ["student", "id", "points", "undecided", "out_of"].into_iter().chain(names);
    let keys = keys.chain(has_comments.then_some("comments")).chain(has_lateness.then_some("late"));
    let mut cells = vec![keys.map(spreadsheet_text).collect()];
    for row in rows {
        let who = [&row.student, row.id.as_deref().unwrap_or_default()].map(spreadsheet_text);
        let totals = [row.points(), row.undecided().into(), row.out_of().into()].map(number);
        let points = row.marks.iter().map(|mark| match mark.verdict.outcome {
            Outcome::Unsure => String::new(),
            _ => number(mark.points()),
        });
        let comments =
            has_comments.then(|| spreadsheet_text(&Vec::from_iter(row.comments()).join(" / ")));
        let late = row.late.map_or("", |is_late| if is_late { "yes" } else { "no" });
        let late = has_lateness.then(|| late.into());
        cells.push(
            who.into_iter().chain(totals).chain(points).chain(comments).chain(late).collect(),
        );
    }
    cells
}
