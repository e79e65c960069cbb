//! `--csv`: a report as a file, if one is named.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use crate::failure::Failure;

/// Refuses a file that cannot be written, and leaves any earlier report in it.
pub(super) fn prepare(path: Option<&Path>) -> Result<(), Failure> {
    let Some(path) = path else { return Ok(()) };
    // `--csv` with its value forgotten takes the next path for it.
    let is_input = |end: &&str| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(end));
    let opened = match ["py", "ipynb", "zip", "toml"].into_iter().find(is_input) {
        Some(end) => Err(io::Error::other(format!("a .{end} file is no place for a spreadsheet"))),
        None => File::options().create(true).append(true).open(path).map(drop),
    };
    opened.map_err(|error| Failure::Usage(cannot_write(path, &error)))
}

/// Replaces the file with `rows`, or says in a sentence why not.
pub(super) fn write(
    path: Option<&Path>,
    rows: impl IntoIterator<Item: IntoIterator<Item = String>>,
) -> Result<(), String> {
    let Some(path) = path else { return Ok(()) };
    // Without its byte order mark, Excel does not take a file for UTF-8.
    let mut csv = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from("\u{feff}"));
    let save = || {
        rows.into_iter().try_for_each(|row| csv.write_record(row))?;
        fs::write(path, csv.into_inner().map_err(|error| error.into_error())?)
    };
    save().map_err(|error| cannot_write(path, &error))
}

fn cannot_write(path: &Path, error: &io::Error) -> String {
    let path = path.display();
    match error.kind() {
        io::ErrorKind::NotFound => {
            format!("Cannot write to {path}, since its folder does not exist; make that first.")
        }
        _ => format!("Cannot write to {path} ({error}); name another, or close it if it is open."),
    }
}
