//! Small files that only their owner can read, and that are never seen half-written.

use std::fs::{self, DirBuilder, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// Creates `folder` and those above it.
pub(super) fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Puts `text` at `path` in one step, and returns the open file.
pub(super) fn replace(path: &Path, text: &str) -> io::Result<File> {
    with_draft(path, text, |draft, _| fs::rename(draft, path))
}

/// The text at `path`, which is `text` unless another process got there first.
pub(super) fn read_or_create(path: &Path, text: &str) -> io::Result<String> {
    if !path.exists() {
        with_draft(path, text, |draft, file| {
            file.sync_all()?;
            match fs::hard_link(draft, path) {
                // Some file systems have no links, and there the last writer wins.
                Err(error) if error.kind() != ErrorKind::AlreadyExists => fs::rename(draft, path),
                _ => Ok(()),
            }
        })?;
    }
    fs::read_to_string(path)
}

fn with_draft(
    path: &Path,
    text: &str,
    publish: impl FnOnce(&Path, &File) -> io::Result<()>,
) -> io::Result<File> {
    path.parent().map(create_private_folder).transpose()?;
    let draft: PathBuf = path.with_extension(format!("{:016x}.new", rand::random::<u64>()));
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.write(true).create_new(true).open(&draft)?;
    let published = file.write_all(text.as_bytes()).and_then(|()| publish(&draft, &file));
    // After a rename there is nothing left to remove.
    let _ = fs::remove_file(&draft);
    published.map(|()| file)
}
