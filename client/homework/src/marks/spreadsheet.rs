//! The marks as CSV.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use nim_protocol::spreadsheet_text;

use super::row::Row;
use crate::marking::Outcome;

/// Checks that `path` can be written, and leaves any earlier marks in it for now.
pub(crate) fn prepare(path: &Path) -> io::Result<()> {
    // `--csv` with its value forgotten takes the next path for it.
    let is_input = |end: &&str| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(end));
    match ["py", "ipynb", "zip", "toml"].into_iter().find(is_input) {
        Some(end) => Err(io::Error::other(format!("a .{end} file is no place for a spreadsheet"))),
        None => File::options().create(true).append(true).open(path).map(drop),
    }
}

/// Replaces the file with a row for each student.
pub(super) fn write(path: &Path, checks: &[(&str, u32)], rows: &[Row]) -> io::Result<()> {
    let mut csv = crate::reports::spreadsheet();
    let names = checks.iter().map(|(name, _)| *name);
    csv.write_record(["student", "id", "points", "undecided", "out_of"].into_iter().chain(names))?;
    for row in rows {
        let who = [&row.student, row.id.as_deref().unwrap_or_default()].map(spreadsheet_text);
        let totals = [row.points(), row.undecided(), row.out_of()].map(|it| it.to_string());
        let points = row.checks.iter().map(|check| match check.verdict.outcome {
            Outcome::Unsure => String::new(),
            _ => check.points().to_string(),
        });
        csv.write_record(who.into_iter().chain(totals).chain(points))?;
    }
    fs::write(path, csv.into_inner().map_err(|error| error.into_error())?)
}
