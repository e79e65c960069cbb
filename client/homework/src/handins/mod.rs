//! What a class handed in: from a download, a folder or loose files to one entry a student.

mod archive;
mod class;
mod folder;
mod names;
mod notebook;
mod paths;
mod reader;
mod siblings;

use std::path::PathBuf;

pub(crate) use self::folder::PAGE_OPENING;
use self::folder::Part;
pub(crate) use self::names::is_called;
pub(crate) use self::reader::Work;
use crate::error::Error;
use crate::python::Files;

/// One student's work. Its files are read only when they are needed.
pub(crate) struct Handin {
    /// The name in the download, or else the folder's, or the file's without its extension.
    pub(crate) student: String,
    /// The download's own id for the student.
    pub(crate) id: Option<String>,
    /// Where it really is, which tells when one student is reached twice.
    place: PathBuf,
    /// A later one replaces an earlier one of the same name.
    own: Vec<Part>,
    /// The siblings that a lone file imports.
    borrowed: Vec<Part>,
    /// Why something of theirs is not in `own`.
    trouble: Option<String>,
}

impl Handin {
    /// Reads all that was handed in.
    pub(crate) fn read(&self) -> Work {
        Work::read(&self.own, &self.borrowed, self.trouble.clone())
    }

    /// The files under their original names, with notebooks and the like turned into `.py` in UTF-8.
    pub(crate) fn files(&self) -> Result<Files, String> {
        let work = self.read();
        work.trouble.map_or(Ok(work.files), Err)
    }

    /// For each of the student's own Python files, its key in [`Self::files`] and its path as the
    /// teacher sees it.
    pub(crate) fn own_python(&self) -> Vec<(String, String)> {
        self.read().python.into_iter().collect()
    }

    /// What there is instead of Python, such as "only essay.pdf", or why it could not be read.
    pub(crate) fn found(&self) -> String {
        self.read().found()
    }
}

/// What to look for, and what to pass over.
#[derive(Default)]
pub(crate) struct Search<'a> {
    /// Loose files that spell out these names are one student.
    pub(crate) required: &'a [String],
    /// Where the marks are written, which is nobody's work.
    pub(crate) outputs: Vec<PathBuf>,
    /// Whether a loose file that only defines things for another to import is no student.
    pub(crate) skip_helpers: bool,
}

/// Every student under `paths`, once. Loose files that spell out `required` are one student.
pub(crate) fn find(paths: &[PathBuf], required: &[String]) -> Result<Vec<Handin>, Error> {
    Search { required, ..Search::default() }.find(paths)
}
