//! Chooses which of a student's files to play, and which to read with it.

use std::collections::BTreeMap;
use std::path::Path;

use super::checks::source::Source;
use super::harness::{End, Outline, Program, Target};
use super::sheet::Sheet;
use crate::handins::is_called;

/// Files that are started to see whether they are the game.
const MOST_TRIED: usize = 4;

/// What Python finds in each file.
pub(super) type Outlines = BTreeMap<String, Outline>;

/// The name by which `file` is imported.
pub(super) fn module_of(file: &str) -> &str {
    Path::new(file).file_stem().and_then(|stem| stem.to_str()).unwrap_or(file)
}

/// Whether `user` imports `file`, by a plain or a dotted name.
fn imports(user: &Outline, file: &str) -> bool {
    user.imports.iter().any(|name| name.rsplit('.').next() == Some(module_of(file)))
}

/// The file that answers to each that the sheet requires.
pub(super) fn required_files<'a>(sheet: &Sheet, outlines: &'a Outlines) -> Vec<Option<&'a str>> {
    let best = |wanted: &String| {
        let alike = outlines.keys().filter(|file| is_called(file, wanted));
        alike
            .min_by_key(|file| (module_of(file) != module_of(wanted), file.len()))
            .map(String::as_str)
    };
    sheet.files.iter().map(best).collect()
}

/// The first required file or else the likeliest that ask something, or else the likeliest of all.
pub(super) async fn main_files<'a>(
    program: &mut Program<'_>,
    required: &[Option<&'a str>],
    outlines: &'a Outlines,
) -> Vec<&'a str> {
    if let Some(Some(first)) = required.first() {
        return vec![first];
    }
    let is_test = |file: &str| {
        let name = module_of(file).to_lowercase();
        name.split(|c: char| !c.is_alphabetic()).any(|word| ["test", "tests"].contains(&word))
    };
    let is_imported = |file: &str| {
        outlines.iter().any(|(user, outline)| !is_test(user) && imports(outline, file))
    };
    let rank = |file: &str| (is_test(file), is_imported(file), required.contains(&Some(file)));
    let mut files: Vec<&str> = outlines.keys().map(String::as_str).collect();
    files.sort_by_key(|file| (rank(file), !file.to_lowercase().contains("nim")));
    let mut asking: Vec<&str> = Vec::new();
    for &file in files.iter().take(MOST_TRIED).filter(|_| files.len() > 1) {
        let target = Target { file: file.into(), ..Target::default() };
        if asking.first().is_none_or(|first| rank(first) == rank(file))
            && program.start(&target, 0, false).await.end == End::Asks
        {
            asking.push(file);
        }
    }
    if asking.is_empty() { files.into_iter().take(1).collect() } else { asking }
}

/// `file`, and the student's files that it imports.
pub(super) fn with_imports<'a>(file: &'a str, outlines: &'a Outlines) -> Vec<Source<'a>> {
    let imported = outlines
        .iter()
        .filter(|(other, _)| *other != file && imports(&outlines[file], other))
        .map(|(other, outline)| (other.as_str(), outline));
    [(file, &outlines[file])].into_iter().chain(imported).collect()
}
