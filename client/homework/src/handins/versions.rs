//! One student's work more than once: the `Version 2` folders of Teams, and copies of a file.

use std::collections::BTreeMap;

use super::blob::Part;
use super::folder::Folder;
use super::names::{Kind, split_folder};
use crate::submission::{Submission, listed, module_of, without_copy};

/// How a note ends that doubts whether the files are one student's.
pub(crate) const IF_SEVERAL: &str = "If they are not, give each student a folder in the class's.";
const VERSION_WORDS: [&str; 6] = ["version", "versión", "versione", "versão", "versie", "wersja"];

/// The 2 of `Version 2`.
fn number(name: &str) -> Option<u64> {
    let (word, number) = name.split_once(' ')?;
    VERSION_WORDS.contains(&&*word.to_lowercase()).then(|| number.parse().ok())?
}

/// Whether `folder` holds versions, and no other work.
pub(super) fn is_versioned(folder: &Folder) -> bool {
    !folder.folders.is_empty()
        && folder.folders.keys().all(|name| number(name).is_some())
        && folder.files.keys().all(|name| Kind::of(name) == Kind::Other)
}

/// For a file in a version: the folder of all the versions, and this one's number and name.
fn version_of(path: &str) -> Option<(&str, u64, &str)> {
    path.match_indices('/').find_map(|(end, _)| {
        let (folder, name) = split_folder(&path[..end]);
        Some((folder, number(name)?, name))
    })
}

/// `parts` with only the latest version that may hold Python. Each choice is added to `notes`.
pub(super) fn latest<'a>(parts: &'a [Part], notes: &mut Vec<String>) -> Vec<&'a Part> {
    let mut folders = BTreeMap::<&str, BTreeMap<(u64, &str), bool>>::new();
    for part in parts {
        let Some((folder, number, name)) = version_of(&part.name) else { continue };
        *folders.entry(folder).or_default().entry((number, name)).or_default() |=
            Kind::of(&part.name) != Kind::Other;
    }
    let mut chosen = BTreeMap::new();
    for (folder, versions) in folders {
        let best = versions.iter().max_by_key(|&(version, has_python)| (has_python, version));
        let Some((&(_, best), _)) = best else { continue };
        let others = Vec::from_iter(versions.keys().map(|it| it.1).filter(|&it| it != best));
        if !others.is_empty() {
            notes.push(format!("{folder}{best} counts, and not {}.", listed(&others)));
        }
        chosen.insert(folder, best);
    }
    let counts = |part: &&Part| {
        version_of(&part.name).is_none_or(|(folder, _, name)| chosen.get(folder) == Some(&name))
    };
    parts.iter().filter(counts).collect()
}

/// A note on each file that `submission` has in several folders or numbered copies, since those may
/// be several students'.
pub(super) fn copies(submission: &Submission) -> Vec<String> {
    let mut alike = BTreeMap::<String, Vec<&str>>::new();
    for file in submission.own() {
        alike.entry(without_copy(module_of(file)).0.to_lowercase()).or_default().push(file);
    }
    alike.values().filter(|files| files.len() > 1).map(|files| as_one(files)).collect()
}

/// The note on `files` that may be several students'.
pub(super) fn as_one(files: &[&str]) -> String {
    format!("{} count as one student's. {IF_SEVERAL}", listed(files))
}
