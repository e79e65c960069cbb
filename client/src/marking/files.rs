//! Chooses which of a student's files to play, and which to read with it.

use std::collections::BTreeMap;
use std::path::Path;

use super::checks::source::Source;
use super::program::{End, Outline, Program, Target};
use super::sheet::Sheet;

/// Files that are started to see whether they are the game.
const MOST_TRIED: usize = 4;

/// What Python finds in each file.
pub(super) type Outlines = BTreeMap<String, Outline>;

/// The name by which `file` is imported.
pub(super) fn module_of(file: &str) -> &str {
    Path::new(file).file_stem().and_then(|stem| stem.to_str()).unwrap_or(file)
}

/// Whether `file` is the `wanted` one, as `Ana_HW5-basic (1).py` and `basic.py` are `hw5_basic.py`.
pub(super) fn is_called(file: &str, wanted: &str) -> bool {
    let letters =
        |file: &str| module_of(file).to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let (file, wanted) = (letters(file), letters(wanted));
    file.contains(&wanted) || (2 * file.len() > wanted.len() && wanted.ends_with(&file))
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
        let mut users = outlines.iter().filter(|(user, _)| !is_test(user));
        users.any(|(_, outline)| outline.imports.iter().any(|name| name == module_of(file)))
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
    let is_imported = |other: &str| {
        other != file
            && outlines[file]
                .imports
                .iter()
                .any(|name| name.rsplit('.').next() == Some(module_of(other)))
    };
    let imported = outlines
        .iter()
        .filter(|(other, _)| is_imported(other))
        .map(|(other, outline)| (other.as_str(), outline));
    [(file, &outlines[file])].into_iter().chain(imported).collect()
}
