//! The marks as CSV.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use nim_protocol::printable;

use super::row::Row;
use crate::marking::Outcome;

/// Without it, Excel does not take the file for UTF-8.
const BYTE_ORDER_MARK: &str = "\u{feff}";
/// A longer number is shown with an exponent.
const MOST_DIGITS: usize = 11;
const MONTHS: &str =
    "january february march april may june july august september october november december";

/// Checks that `path` can be written, and leaves any earlier marks in it for now.
pub(super) fn prepare(path: &Path) -> io::Result<()> {
    // `--csv` with its value forgotten takes the next path for it.
    let is_input = |end: &&str| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(end));
    match ["py", "ipynb", "zip", "toml"].into_iter().find(is_input) {
        Some(end) => Err(io::Error::other(format!("a .{end} file is no place for marks"))),
        None => File::options().create(true).append(true).open(path).map(drop),
    }
}

/// Replaces the file with a row for each student.
pub(super) fn write(path: &Path, checks: &[(&str, u32)], rows: &[Row]) -> io::Result<()> {
    let mut csv = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from(BYTE_ORDER_MARK));
    let names = checks.iter().map(|(name, _)| *name);
    csv.write_record(["student", "id", "points", "undecided", "out_of"].into_iter().chain(names))?;
    for row in rows {
        let who = [&row.student, row.id.as_deref().unwrap_or_default()].map(as_text);
        let totals = [row.points(), row.undecided(), row.out_of()].map(|it| it.to_string());
        let points = row.checks.iter().map(|check| match check.verdict.outcome {
            Outcome::Unsure => String::new(),
            _ => check.points().to_string(),
        });
        csv.write_record(who.into_iter().chain(totals).chain(points))?;
    }
    fs::write(path, csv.into_inner().map_err(|error| error.into_error())?)
}

/// Puts an apostrophe before what a spreadsheet would take for a formula, a number or a date.
fn as_text(cell: &str) -> String {
    let cell = printable(cell).trim().to_string();
    let lower = cell.to_lowercase();
    let is_month = |word: &str| word.len() >= 3 && MONTHS.split(' ').any(|it| it.starts_with(word));
    let mut words = lower.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let is_changed = match cell.chars().next() {
        None => false,
        Some(first) if cell.bytes().all(|byte| byte.is_ascii_digit()) => {
            first == '0' || cell.len() > MOST_DIGITS
        }
        Some(first) if first.is_numeric() => {
            words.all(|word| is_month(word) || ["e", "t", "am", "pm", "a", "p"].contains(&word))
        }
        Some(first) if first.is_alphabetic() => {
            ["true", "false"].contains(&&*lower)
                || cell.contains(char::is_numeric) && words.all(is_month)
        }
        Some(_) => true,
    };
    if is_changed { format!("'{cell}") } else { cell }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_spreadsheet_would_change_is_guarded() {
        for cell in [
            "=cmd",
            "+1",
            "-x",
            "@a",
            "007",
            "1e5",
            "March 1",
            "sep-2",
            "1/2",
            "TRUE",
            "123456789012",
        ] {
            assert_eq!(as_text(cell), format!("'{cell}"));
        }
        for cell in ["", "12345", "May", "April March", "O'Neil", "李小龙", "a1234567", "22jdoe"]
        {
            assert_eq!(as_text(cell), cell);
        }
        assert_eq!([as_text("\t=1"), as_text("a\t=1")], ["'=1", "a =1"]);
    }
}
