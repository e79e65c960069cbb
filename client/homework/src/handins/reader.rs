//! Reads one student's files within limits, and turns each form of Python into a `.py`.

use std::collections::BTreeMap;
use std::path::Path;

use super::archive::{self, LARGEST_INNER, MB};
use super::blob::{Part, Storage};
use super::names::{Kind, split, split_folder};
use super::{notebook, versions};
use crate::submission::{Script, Submission};

const MOST_FILES: usize = 2_000;
const MOST_PYTHON: u64 = 32 * MB;
/// A program may open a small file of its own. A larger one is a document or a video.
const LARGEST_DATA: u64 = MB;
const MOST_DATA: u64 = 8 * MB;

/// A reading that is under way, and how much it has used of each limit.
#[derive(Default)]
struct Reader {
    submission: Submission,
    /// Why each thing that could not be read was not.
    troubles: Vec<String>,
    files: usize,
    python: u64,
    data: u64,
    zips: u64,
}

/// Reads `own`, over `borrowed`. Beside Python that can be run, any `trouble` is only a note.
pub(super) fn read(own: &[Part], borrowed: &[Part], trouble: Option<String>) -> Submission {
    let mut reader = Reader::default();
    // A sibling that cannot be read shows as a failed import.
    let _ = reader.add_all(borrowed, 0);
    reader.submission.scripts.values_mut().for_each(|script| script.is_own = false);
    reader.submission = Submission { others: Vec::new(), notes: Vec::new(), ..reader.submission };
    reader.troubles = Vec::from_iter(trouble);
    if let Err(why) = reader.add_all(own, 0) {
        return Submission { trouble: Some(why), ..Submission::default() };
    }
    let Reader { mut submission, mut troubles, .. } = reader;
    if submission.own().next().is_none() {
        submission.trouble = troubles.pop();
    }
    submission.notes.extend(troubles.iter().map(|why| format!("{why}, and is passed over.")));
    submission.notes.extend(versions::copies(&submission));
    submission
}

impl Reader {
    fn add_all(&mut self, parts: &[Part], nesting: usize) -> Result<(), String> {
        let parts = versions::latest(parts, &mut self.submission.notes);
        self.files += parts.len();
        if self.files > MOST_FILES {
            return Err(format!("it is past the limit of {MOST_FILES} files for one student"));
        }
        parts.into_iter().try_for_each(|part| match Kind::of(&part.name) {
            Kind::Zip => self.add_zip(part, nesting),
            Kind::Other => {
                self.add_other(part);
                Ok(())
            }
            _ => self.add_python(part),
        })
    }

    fn add_other(&mut self, Part { name, blob }: &Part) {
        self.submission.others.push(name.clone());
        if blob.size <= LARGEST_DATA && self.data + blob.size <= MOST_DATA {
            self.data += blob.size;
            self.submission.files.extend(blob.read().map(|bytes| (name.clone(), bytes)));
        }
    }

    fn add_python(&mut self, Part { name, blob }: &Part) -> Result<(), String> {
        self.python = self.python.saturating_add(blob.size);
        if self.python > MOST_PYTHON {
            return Err(format!(
                "{name} is past the limit of {} MB of Python for one student",
                MOST_PYTHON / MB
            ));
        }
        let bytes = blob.read().map_err(|error| format!("{name} cannot be read ({error})"))?;
        let (source, (stem, kind)) =
            (encoding_rs::UTF_8.decode(&bytes).0.into_owned(), split(name));
        let (folder, stem) = split_folder(stem);
        let script = format!("{stem}.py");
        let scripts = match kind {
            Kind::Notebook => notebook::convert(&script, &source).unwrap_or_else(|error| {
                self.troubles.push(format!("{name} is not a notebook ({error})"));
                BTreeMap::new()
            }),
            _ => [(script, source)].into(),
        };
        let is_verbatim = !matches!(kind, Kind::Notebook) && declares_encoding(&bytes);
        for (script, source) in scripts {
            let key = format!("{folder}{script}");
            let source = source.replace("\r\n", "\n").replace('\r', "\n");
            let contents = if is_verbatim { bytes.clone() } else { source.clone().into_bytes() };
            if key.ends_with(".py") {
                let script =
                    Script::new(&source, blob.shown.display().to_string(), blob.origin().into());
                let differs = self.submission.files.get(&key).is_some_and(|old| *old != contents);
                let old = self.submission.scripts.insert(key.clone(), script);
                if let Some(old) =
                    old.filter(|old| differs && old.is_own && old.origin != blob.origin())
                {
                    let shown = blob.shown.display();
                    self.submission.notes.push(format!("{shown} counts, and not {}.", old.shown));
                }
            }
            self.submission.files.insert(key, contents);
        }
        Ok(())
    }

    /// Adds what is in a zip where the zip is, without a folder that only wraps it.
    fn add_zip(&mut self, Part { name, blob }: &Part, nesting: usize) -> Result<(), String> {
        if matches!(blob.storage, Storage::Zip(..)) {
            self.zips += blob.size;
        }
        if self.zips > LARGEST_INNER {
            let limit = format!("{} MB of zips for one student", LARGEST_INNER / MB);
            self.troubles.push(format!("{name} is past the limit of {limit}"));
            return Ok(());
        }
        let top = match archive::list(blob, Path::new(""), nesting) {
            Ok(top) => top,
            Err(why) => {
                self.troubles.push(format!("{name} cannot be opened ({why})"));
                return Ok(());
            }
        };
        let mut inner = &top;
        while let (0, [only]) = (inner.files.len(), &Vec::from_iter(inner.folders.values())[..]) {
            inner = only;
        }
        let (mut parts, trouble) = inner.parts();
        self.troubles.extend(trouble);
        let folder = split_folder(name).0;
        parts.iter_mut().for_each(|part| part.name.insert_str(0, folder));
        self.add_all(&parts, nesting + 1)
    }
}

/// Whether a comment in the first two lines names an encoding other than UTF-8, for Python to read it in.
fn declares_encoding(bytes: &[u8]) -> bool {
    let declares = |line: &[u8]| {
        let line = String::from_utf8_lossy(line).to_ascii_lowercase();
        let comment = line.trim_start().strip_prefix('#').unwrap_or_default();
        let name = comment.split_once("coding:").or(comment.split_once("coding="));
        name.is_some_and(|(_, name)| !name.trim_start().starts_with("utf"))
    };
    bytes.split(|&byte| byte == b'\n').take(2).any(declares)
}
