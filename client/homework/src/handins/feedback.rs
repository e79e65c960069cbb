//! Knows the feedback of an earlier run, which may lie among a class's work.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

/// How a page of feedback begins.
pub(crate) const PAGE_OPENING: &str = "<!DOCTYPE html>\n<!-- Feedback from nim-client -->\n";
/// The comment of a class's zip of feedback, and so its last bytes.
pub(crate) const ZIP_COMMENT: &str = "Feedback from nim-client";

/// Whether the file at `path` is a page or a zip of feedback.
pub(super) fn is_feedback(path: &Path) -> bool {
    match path.extension() {
        Some(end) if end == "html" => has(path, SeekFrom::Start(0), PAGE_OPENING),
        Some(end) if end.eq_ignore_ascii_case("zip") => is_feedback_zip(path),
        _ => false,
    }
}

/// Whether the zip at `path` is a class's feedback.
pub(crate) fn is_feedback_zip(path: &Path) -> bool {
    has(path, SeekFrom::End(-(ZIP_COMMENT.len() as i64)), ZIP_COMMENT)
}

fn has(path: &Path, place: SeekFrom, text: &str) -> bool {
    let read = || -> io::Result<_> {
        let (mut file, mut bytes) = (File::open(path)?, vec![0; text.len()]);
        file.seek(place)?;
        file.read_exact(&mut bytes).map(|()| bytes)
    };
    read().is_ok_and(|bytes| bytes == text.as_bytes())
}
