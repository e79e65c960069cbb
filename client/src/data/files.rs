//! Small files that only their owner can read, and that are never seen half-written.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tempfile::NamedTempFile;

use crate::failure::Failure;
use crate::os;

/// Puts `text` at `path` in one step, and returns the open file.
pub(super) fn replace(path: &Path, text: &str) -> io::Result<File> {
    Ok(draft(path, text)?.persist(path)?)
}

/// The text at `path`, which is `text` unless another process got there first.
pub(super) fn read_or_create(path: &Path, text: &str) -> io::Result<String> {
    if !path.exists() {
        let draft = draft(path, text)?;
        draft.as_file().sync_all()?;
        if let Err(failed) = draft.persist_noclobber(path)
            && failed.error.kind() != ErrorKind::AlreadyExists
        {
            // Some file systems cannot refuse to overwrite, and there the last writer wins.
            failed.file.persist(path)?;
        }
    }
    fs::read_to_string(path)
}

/// Deletes the file at `path`, and says whether there was one.
pub(super) fn delete(path: &Path) -> Result<bool, Failure> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(Failure::Unfinished(format!(
            "Cannot delete {} ({error}); delete it by hand.",
            path.display()
        ))),
        removed => Ok(removed.is_ok()),
    }
}

/// The files in `folder`, each with when it was written.
pub(super) fn newest_first(folder: &Path) -> Vec<(SystemTime, PathBuf)> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files: Vec<_> = entries
        .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())))
        .collect();
    files.sort_unstable_by(|a, b| b.cmp(a));
    files
}

fn draft(path: &Path, text: &str) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    os::create_private_folder(folder)?;
    let mut draft = NamedTempFile::new_in(folder)?;
    draft.write_all(text.as_bytes())?;
    Ok(draft)
}
