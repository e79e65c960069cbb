//! What a class handed in: from a download, a folder or loose files to one entry a student.

use std::path::PathBuf;

use crate::failure::Failure;
use crate::python::Files;

/// One student's work. Its files are read only when they are needed.
pub(crate) struct Handin {
    /// The name in the download, or else the folder's, or the file's without its extension.
    pub(crate) student: String,
    /// The download's own id for the student.
    pub(crate) id: Option<String>,
}

impl Handin {
    /// The files under their original names, with notebooks and the like turned into `.py` in UTF-8.
    pub(crate) fn files(&self) -> Result<Files, String> {
        Ok(Files::new())
    }
}

/// Every student under `paths`, once. Loose files that answer to `required` are one student.
pub(crate) fn find(_paths: &[PathBuf], _required: &[String]) -> Result<Vec<Handin>, Failure> {
    Ok(Vec::new())
}
