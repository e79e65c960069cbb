//! Reports as CSV files.

use std::fs::{self, File};
use std::io;
use std::path::Path;

/// Checks that `path` can be written, and leaves any earlier report in it.
pub(super) fn prepare(path: &Path) -> io::Result<()> {
    // `--csv` with its value forgotten takes the next path for it.
    let is_input = |end: &&str| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(end));
    match ["py", "ipynb", "zip", "toml"].into_iter().find(is_input) {
        Some(end) => Err(io::Error::other(format!("a .{end} file is no place for a spreadsheet"))),
        None => File::options().create(true).append(true).open(path).map(drop),
    }
}

/// Replaces the file with `rows`.
pub(super) fn write(path: &Path, rows: &[Vec<String>]) -> io::Result<()> {
    let mut csv = super::report::spreadsheet();
    rows.iter().try_for_each(|row| csv.write_record(row))?;
    fs::write(path, csv.into_inner().map_err(|error| error.into_error())?)
}

/// The sentence for a report that cannot be saved.
pub(super) fn cannot_write(path: &Path, error: &io::Error) -> String {
    let path = path.display();
    match error.kind() {
        io::ErrorKind::NotFound => {
            format!("Cannot write to {path}, since its folder does not exist; make that first.")
        }
        _ => format!("Cannot write to {path} ({error}); name another, or close it if it is open."),
    }
}
