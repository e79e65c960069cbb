//! A whole copy of a store, made while a server may be writing it.

use std::path::Path;
use std::{fs, io};

use super::folder::Folder;
use crate::store::{self, Result};

/// Why `file` must not be replaced by a copy of the store in `folder`, as a clause.
pub(crate) fn objection(folder: &Folder, file: &Path) -> Option<&'static str> {
    let real = |path: &Path| path.canonicalize().ok();
    let own = Folder::file_in(&folder.path);
    let is_own = |name: &std::ffi::OsStr| {
        let own = own.file_name().unwrap_or_default().as_encoded_bytes();
        name == store::LOCK_NAME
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
    let is_a_copy = kind.is_file() && (kind.len() == 0 || store::is_unused_copy(file));
    (!is_a_copy).then_some("something that is no backup has that name")
}

/// Writes the copy, which only this user can read. Any earlier one stays until it is whole.
pub(crate) fn write(folder: &Folder, file: &Path) -> Result<()> {
    let draft = tempfile::Builder::new()
        .prefix(".nim-backup")
        .tempfile_in(folder_of(file))?
        .into_temp_path();
    store::copy_into(&folder.db, &draft)?;
    Ok(draft.persist(file).map_err(io::Error::from)?)
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
