//! `--feedback`: where each student's goes, in a folder or a zip.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::bundle::Bundle;
use super::page::page;
use super::row::Row;
use crate::handins::Handin;

/// At four bytes each, this leaves room in the 255 bytes of a file's name.
pub(super) const LONGEST_NAME: usize = 56;

/// Where the feedback goes.
pub(super) enum Feedback {
    /// The folder, and the name of each student's page.
    Folder(PathBuf, Vec<String>),
    Zip(Bundle),
}

impl Feedback {
    /// Makes any folder, and refuses in a sentence a place that cannot be written.
    pub(super) fn prepare(path: &Path, handins: &[Handin]) -> Result<Self, String> {
        let names = page_names(handins);
        if is_zip(path) {
            return Bundle::plan(path, handins, names).map(Self::Zip);
        }
        let made = fs::create_dir_all(path).and_then(|()| tempfile::tempfile_in(path));
        made.map_err(|error| unwritable(path, &error))?;
        Ok(Self::Folder(path.into(), names))
    }

    /// Writes the page of the student at `index`, or keeps their feedback for the zip.
    pub(super) fn add(&self, index: usize, title: &str, row: &Row) -> Result<(), String> {
        match self {
            Self::Folder(folder, names) => fs::write(folder.join(&names[index]), page(title, row))
                .map_err(|error| unwritable(folder, &error)),
            Self::Zip(bundle) => bundle.add(index, title, row),
        }
    }

    /// Writes any zip, and gives sentences on who is left out and how to upload it.
    pub(super) fn finish(&self) -> Result<Vec<String>, String> {
        match self {
            Self::Folder(..) => Ok(Vec::new()),
            Self::Zip(bundle) => bundle.save(),
        }
    }
}

/// Whether feedback to this path is one file.
fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case("zip"))
        && !path.is_dir()
        && !path.to_string_lossy().ends_with(std::path::is_separator)
}

fn unwritable(folder: &Path, error: &io::Error) -> String {
    format!("Cannot write to {} ({error}); name another folder.", folder.display())
}

fn page_names(handins: &[Handin]) -> Vec<String> {
    let mut taken = HashSet::new();
    let name = |handin: &Handin| {
        let who = format!("{} {}", handin.student, handin.id.as_deref().unwrap_or_default());
        let words =
            who.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|it| !it.is_empty());
        let stem: String = words.collect::<Vec<_>>().join("-").chars().take(LONGEST_NAME).collect();
        let stem = if stem.is_empty() { "student".into() } else { stem };
        let (mut name, mut count) = (stem.clone(), 1);
        // Many disks ignore case.
        while !taken.insert(name.to_lowercase()) {
            count += 1;
            name = format!("{stem}-{count}");
        }
        // The ending keeps it from being a student's own file, or a device such as CON.
        format!("{name}-feedback.html")
    };
    handins.iter().map(name).collect()
}
