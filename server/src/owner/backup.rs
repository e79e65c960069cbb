//! A whole copy of a store, made while a server may be writing it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use super::folder::Folder;

const SQLITE_MAGIC: &[u8] = b"SQLite format 3\0";

/// Why `file` must not be replaced by a copy of the store in `folder`, as a clause.
pub(crate) fn objection(folder: &Folder, file: &Path) -> Option<&'static str> {
    let real = |path: &Path| path.canonicalize().ok();
    let own = Folder::file_in(&folder.path);
    let is_own = |name: &std::ffi::OsStr| {
        let own = own.file_name().unwrap_or_default().as_encoded_bytes();
        name == "lock"
            || name
                .as_encoded_bytes()
                .strip_prefix(own)
                .is_some_and(|end| matches!(end, [] | [b'-', ..]))
    };
    let is_inside = real(folder_of(file)) == real(&folder.path);
    if real(file) == real(&own) || (is_inside && file.file_name().is_some_and(is_own)) {
        return Some("it is a part of the store itself");
    } else if !folder_of(file).is_dir() {
        return Some("its folder does not exist");
    }
    let kind = fs::metadata(file).ok()?;
    let mut start = Vec::new();
    let is_a_copy = kind.is_file()
        && File::open(file)
            .and_then(|it| it.take(SQLITE_MAGIC.len() as u64).read_to_end(&mut start))
            .is_ok()
        && (start.is_empty() || start == SQLITE_MAGIC);
    (!is_a_copy).then_some("something that is no backup has that name")
}

/// Writes the copy, which only this user can read. Any earlier one stays until it is whole.
pub(crate) fn write(folder: &Folder, file: &Path) -> io::Result<()> {
    let draft = tempfile::Builder::new()
        .prefix(".nim-backup")
        .tempfile_in(folder_of(file))?
        .into_temp_path();
    let name = draft.to_str().ok_or(io::ErrorKind::InvalidFilename)?;
    folder.db.execute("VACUUM INTO ?1", [name]).map_err(io::Error::other)?;
    File::options().write(true).open(&draft)?.sync_all()?;
    Ok(draft.persist(file)?)
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
