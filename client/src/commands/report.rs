//! The commands that only report: as text for a person, or as one JSON document.

use crate::commands::Invocation;
use crate::console;
use crate::failure::Failure;

/// Prints `json` if it was asked for, and otherwise `lines`, which must be printable.
pub(crate) fn print(
    invocation: &Invocation,
    json: impl FnOnce() -> serde_json::Value,
    lines: impl FnOnce() -> Vec<String>,
) -> Result<(), Failure> {
    let text =
        if invocation.json { escape_unprintable(&json().to_string()) } else { lines().join("\n") };
    console::print(&(text + "\n"))
}

/// An empty CSV file. Without its byte order mark, Excel does not take it for UTF-8.
pub(super) fn spreadsheet() -> csv::Writer<Vec<u8>> {
    csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::from("\u{feff}"))
}

/// JSON escapes only the oldest control characters, and a document may end up on a terminal.
pub(super) fn escape_unprintable(json: &str) -> String {
    if nim_protocol::printable(json) == json {
        return json.into();
    }
    let escape = |c: char| match c.to_string() {
        text if nim_protocol::printable(&text) == text => text,
        text => text.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect(),
    };
    json.chars().map(escape).collect()
}
