//! What a class handed in: from a download, a folder or loose files to one entry a student.

mod archive;
mod blob;
mod class;
mod feedback;
mod folder;
mod loose;
mod names;
mod notebook;
mod paths;
mod reader;
mod siblings;
mod source;
mod tag;
mod tagged;
mod versions;

use std::path::{Path, PathBuf};

use self::blob::Part;
pub(crate) use self::feedback::{PAGE_OPENING, ZIP_COMMENT, is_feedback_zip};
pub(crate) use self::siblings::helpers;
pub(crate) use self::source::{Source, Upload};
pub(crate) use self::versions::IF_SEVERAL;
use crate::submission::{Submission, Task, without_copy};

/// Where one student's files are. They are read only when they are needed.
pub(crate) struct Handin {
    /// The name in the download, or else the folder's, or the file's without its extension.
    pub(crate) student: String,
    /// The download's own id for the student.
    pub(crate) id: Option<String>,
    /// Whether a name that the id came from can be read as giving another.
    pub(crate) is_id_guessed: bool,
    /// Whether it was late, if the download says.
    pub(crate) late: Option<bool>,
    pub(crate) source: Source,
    /// What was assumed in finding it, as sentences.
    notes: Vec<String>,
    /// Where it really is, which tells when one student is reached twice.
    place: PathBuf,
    /// Whether it is a file that lies in no student's folder and that no system has named.
    is_loose: bool,
    /// A later one replaces an earlier one of the same name.
    own: Vec<Part>,
    /// The siblings that a lone file imports.
    borrowed: Vec<Part>,
    /// Why something of theirs is not in `own`.
    trouble: Option<String>,
}

impl Handin {
    /// Where it is, if it is a loose file, whose name is all that tells whose it is.
    pub(crate) fn loose_place(&self) -> Option<&Path> {
        self.is_loose.then_some(&self.place)
    }

    /// Its student's name as that of their other file or copy would be, and their id.
    pub(crate) fn likeness(&self) -> (String, Option<&str>) {
        let name = without_copy(&self.student).0.to_lowercase();
        (name.replace("advanced", "basic"), self.id.as_deref())
    }

    /// Reads all that was handed in.
    pub(crate) fn read(&self) -> Submission {
        let mut submission = reader::read(&self.own, &self.borrowed, self.trouble.clone());
        submission.notes.splice(..0, self.notes.iter().cloned());
        submission
    }
}

/// What to look for, and what to pass over.
pub(crate) struct Search<'a> {
    /// Loose files that spell out its files are one student, and its helpers are nobody.
    pub(crate) task: Task<'a>,
    /// Where the marks are written, which is nobody's work.
    pub(crate) outputs: Vec<PathBuf>,
}

#[cfg(test)]
mod tests;
