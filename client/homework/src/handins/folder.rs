//! The listing of a folder, on a disk or in a zip. No file is read for it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::blob::{Blob, Part};
use super::feedback::is_feedback;

pub(super) const MOST_ENTRIES: usize = 100_000;
pub(super) const DEEPEST: usize = 32;
const NOT_HANDED_IN: [&str; 8] = [
    "__macosx",
    "__pycache__",
    "venv",
    "site-packages",
    "connected-packages",
    "node_modules",
    "thumbs.db",
    "desktop.ini",
];
const VENV_SETTINGS: &str = "pyvenv.cfg";
const IN_A_VENV: [&str; 7] = ["bin", "etc", "include", "lib", "lib64", "scripts", "share"];

/// Why a folder or a zip cannot be listed. Each is a clause about "it".
#[derive(Debug, thiserror::Error)]
pub(super) enum Unlisted {
    #[error("{0}")]
    PastLimit(String),
    #[error("{0}")]
    Broken(String),
}

impl Unlisted {
    /// There is more than [`MOST_ENTRIES`] in it.
    pub(super) fn too_many() -> Self {
        Self::PastLimit(format!("it is past the limit of {MOST_ENTRIES} files and folders"))
    }
}

impl From<io::Error> for Unlisted {
    fn from(error: io::Error) -> Self {
        Self::Broken(error.to_string())
    }
}

/// What is in a folder, without what tools leave there.
#[derive(Default)]
pub(super) struct Folder {
    /// Its path with no link in it. One in a zip continues the zip's.
    pub(super) real: PathBuf,
    pub(super) files: BTreeMap<String, Blob>,
    pub(super) folders: BTreeMap<String, Folder>,
    /// Links to folders, which have not been followed.
    pub(super) links: BTreeMap<String, PathBuf>,
    pub(super) is_repository: bool,
    /// Why something in it is not listed.
    pub(super) trouble: Option<String>,
    /// Whether marks are written to it, so that it is nobody's if nothing else is in it.
    pub(super) holds_marks: bool,
}

/// Whether a file or a folder of this name is never a student's work.
pub(super) fn is_ignored(name: &str) -> bool {
    name.starts_with('.')
        || name.starts_with("~$")
        || NOT_HANDED_IN.contains(&&*name.to_lowercase())
}

impl Folder {
    /// Lists a folder on a disk, without `outputs`, which are real paths.
    pub(super) fn on_disk(path: &Path, outputs: &[PathBuf]) -> Result<Self, Unlisted> {
        let mut folder = Self { real: path.canonicalize()?, ..Self::default() };
        folder.list(path, outputs, 0, &mut 0)?;
        folder.tidy();
        Ok(folder)
    }

    fn list(
        &mut self,
        shown: &Path,
        outputs: &[PathBuf],
        depth: usize,
        count: &mut usize,
    ) -> Result<(), Unlisted> {
        if depth > DEEPEST {
            return Err(Unlisted::Broken(format!("it is over {DEEPEST} folders deep")));
        }
        self.holds_marks = outputs.contains(&self.real);
        for entry in fs::read_dir(&self.real)? {
            let entry = entry?;
            let (real, path) = (entry.path(), shown.join(entry.file_name()));
            let mut name = entry.file_name().to_string_lossy().into_owned();
            // Names that are not Unicode may have come out alike.
            while self.files.contains_key(&name) || self.folders.contains_key(&name) {
                name.insert(0, char::REPLACEMENT_CHARACTER);
            }
            self.is_repository |= name == ".git";
            *count += 1;
            if *count > MOST_ENTRIES {
                return Err(Unlisted::too_many());
            } else if is_ignored(&name) {
                continue;
            } else if entry.file_type()?.is_dir() {
                let mut inner = Self { real, ..Self::default() };
                match inner.list(&path, outputs, depth + 1, count) {
                    Err(Unlisted::Broken(why)) => {
                        inner.trouble = Some(format!("{name} cannot be read ({why})"));
                    }
                    listed => listed?,
                }
                self.folders.insert(name, inner);
            } else if real.is_dir() {
                self.links.insert(name, path);
            } else if let Some(blob) = Blob::on_disk(&path) {
                if outputs.contains(&real) || is_feedback(&real) {
                    self.holds_marks = true;
                } else {
                    self.files.insert(name, blob);
                }
            }
        }
        Ok(())
    }

    /// Removes virtual environments of any name, and folders that hold only marks.
    pub(super) fn tidy(&mut self) {
        if self.files.remove(VENV_SETTINGS).is_some() {
            self.folders.retain(|name, _| !IN_A_VENV.contains(&&*name.to_lowercase()));
        }
        self.folders.retain(|_, inner| {
            let is_venv = inner.files.contains_key(VENV_SETTINGS);
            inner.tidy();
            let is_empty = inner.files.is_empty() && inner.folders.is_empty();
            self.holds_marks |= is_empty && inner.holds_marks;
            !(is_empty && (is_venv || inner.holds_marks))
        });
    }

    /// Every file in it at any depth, except links that lead out of it, and the first trouble.
    pub(super) fn parts(&self) -> (Vec<Part>, Option<String>) {
        let (mut parts, mut trouble) = (Vec::new(), None);
        let mut waiting = vec![(String::new(), self)];
        while let Some((prefix, folder)) = waiting.pop() {
            trouble = trouble.or(folder.trouble.clone());
            for (name, blob) in &folder.files {
                if blob.is_outside(&self.real) {
                    trouble.get_or_insert_with(|| leads_outside(name));
                } else if !folder.folders.contains_key(name) {
                    parts.push(Part { name: format!("{prefix}{name}"), blob: blob.clone() });
                }
            }
            waiting
                .extend(folder.folders.iter().map(|(name, it)| (format!("{prefix}{name}/"), it)));
        }
        parts.sort_by_key(|part| super::names::Kind::of(&part.name));
        (parts, trouble)
    }
}

/// Says why the link `name` is not followed.
pub(super) fn leads_outside(name: &str) -> String {
    format!("{name} is a link that leads outside the folder")
}
