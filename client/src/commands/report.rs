//! What a command that only reports prints: text for a person, or one JSON document.

use nim_homework::Report;
use nim_protocol::printable;

use super::spreadsheet::CsvFlags;
use crate::console;
use crate::failure::Failure;

/// Prints `document` if `--json` asked for it, and otherwise `lines`, which must be printable.
pub(super) fn print(
    json: bool,
    document: impl FnOnce() -> serde_json::Value,
    lines: impl FnOnce() -> Vec<String>,
) -> Result<(), Failure> {
    let text = if json { escape_unprintable(&document().to_string()) } else { lines().join("\n") };
    console::print(&(text + "\n"))
}

/// Prints `lines`, made printable.
pub(super) fn say(lines: &[String]) -> Result<(), Failure> {
    console::print(&lines.iter().map(|line| printable(line) + "\n").collect::<String>())
}

/// Prints what `nim_homework` has found, and writes it to any `csv`. It is shown even if it could
/// not be saved, and saved even if nobody reads it.
pub(super) fn show(report: Report, json: bool, csv: &CsvFlags) -> Result<(), Failure> {
    let saved = csv.write(report.rows).map_err(Failure::Unfinished);
    let printed = print(json, || report.json, || report.lines);
    saved.and(report.unsaved.map_or(printed, |error| Err(error.into())))?;
    report.shortfall.map_or(Ok(()), |sentence| Err(Failure::Unfinished(sentence)))
}

/// JSON escapes only the oldest control characters, and a document may end up on a terminal.
pub(super) fn escape_unprintable(json: &str) -> String {
    if printable(json) == json {
        return json.into();
    }
    let escape = |c: char| match c.to_string() {
        text if printable(&text) == text => text,
        text => text.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect(),
    };
    json.chars().map(escape).collect()
}
