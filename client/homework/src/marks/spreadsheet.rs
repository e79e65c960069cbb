//! The marks as the rows of a spreadsheet.

use nim_protocol::spreadsheet_text;

use super::row::Row;
use crate::marking::Outcome;

/// The headings, and a row for each student.
pub(super) fn cells(checks: &[(&str, u32)], rows: &[Row]) -> Vec<Vec<String>> {
    let names = checks.iter().map(|(name, _)| *name);
    let keys = ["student", "id", "points", "undecided", "out_of"].into_iter().chain(names);
    let mut cells = vec![keys.map(String::from).collect()];
    for row in rows {
        let who = [&row.student, row.id.as_deref().unwrap_or_default()].map(spreadsheet_text);
        let totals = [row.points(), row.undecided(), row.out_of()].map(|it| it.to_string());
        let points = row.marks.iter().map(|mark| match mark.verdict.outcome {
            Outcome::Unsure => String::new(),
            _ => mark.points().to_string(),
        });
        cells.push(who.into_iter().chain(totals).chain(points).collect());
    }
    cells
}
