//! Files of results, which stay as they were until the results are whole.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::os;

/// Refuses, in a sentence, a file that cannot be written. It neither makes nor changes the file.
pub fn check_writable(path: &Path) -> Result<(), String> {
    // A flag with its value forgotten takes the next path for it.
    let is_input = |end: &&str| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(end));
    let Some(end) = ["py", "ipynb", "zip", "toml"].into_iter().find(is_input) else {
        return check_replaceable(path);
    };
    Err(cannot_write(path, &io::Error::other(format!("a .{end} file is no place for a report"))))
}

/// The same, whatever kind of file its name says it is.
pub(crate) fn check_replaceable(path: &Path) -> Result<(), String> {
    let checked = match path.metadata() {
        // To open a pipe is to wait for its reader.
        Ok(it) if !it.is_file() && !it.is_dir() => Ok(()),
        Ok(_) => File::options().append(true).open(path).map(drop),
        Err(_) => draft_beside(&real_path(path)).map(drop),
    };
    checked.map_err(|error| cannot_write(path, &error))
}

/// Replaces the file with `rows` in UTF-8, or says in a sentence why not.
pub fn save_csv(
    path: &Path,
    separator: u8,
    rows: impl IntoIterator<Item: IntoIterator<Item = String>>,
) -> Result<(), String> {
    // Without its byte order mark, Excel does not take a file for UTF-8.
    let bytes = csv_after("\u{feff}", separator, rows);
    save(path, &bytes.map_err(|error| cannot_write(path, &error))?)
}

/// `opening`, and then a line for each of `rows`.
pub(crate) fn csv_after(
    opening: &str,
    separator: u8,
    rows: impl IntoIterator<Item: IntoIterator<Item = String>>,
) -> io::Result<Vec<u8>> {
    let mut csv = csv::WriterBuilder::new()
        .delimiter(separator)
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from(opening));
    rows.into_iter().try_for_each(|row| csv.write_record(row))?;
    csv.into_inner().map_err(|error| error.into_error())
}

/// Replaces the file with `bytes`, in one step if it can, or says in a sentence why not.
pub(crate) fn save(path: &Path, bytes: &[u8]) -> Result<(), String> {
    let replace = || {
        let Some(mut draft) = stand_in(path) else { return fs::write(path, bytes) };
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        Ok(draft.persist(path).map(drop)?)
    };
    replace().map_err(|error| cannot_write(path, &error))
}

/// A draft that can take the file's place with nothing lost. A link or a pipe can have none.
fn stand_in(path: &Path) -> Option<NamedTempFile> {
    let draft = || draft_beside(&real_path(path)).ok();
    let Ok(earlier) = path.symlink_metadata() else { return draft() };
    let draft = earlier.is_file().then(draft)??;
    if !os::is_owned_alike(&draft.as_file().metadata().ok()?, &earlier) {
        return None;
    }
    // Some disks have no permissions to keep.
    let _ = draft.as_file().set_permissions(earlier.permissions());
    Some(draft)
}

/// Where the file is or will be, with no link on the way.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    let planned = || {
        let whole = std::path::absolute(path).ok()?;
        Some(whole.parent()?.canonicalize().ok()?.join(whole.file_name()?))
    };
    path.canonicalize().ok().or_else(planned).unwrap_or_else(|| path.into())
}

/// A hidden file, with the permissions that any new one gets.
fn draft_beside(real: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().make_in(real.parent().unwrap_or(real), |path| File::create_new(path))
}

/// The sentence for a file that `error` keeps from being written.
pub(crate) fn cannot_write(path: &Path, error: &io::Error) -> String {
    let path = path.display();
    match error.kind() {
        ErrorKind::NotFound => {
            format!("Cannot write to {path}, since its folder does not exist; make that first.")
        }
        _ => format!("Cannot write to {path} ({error}); name another, or close it if it is open."),
    }
}
