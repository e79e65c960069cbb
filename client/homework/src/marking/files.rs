//! Chooses which of a student's files to play, and which to read with it.

use std::collections::{BTreeMap, BTreeSet};

use super::checks::source::Source;
use super::harness::Harness;
use super::playable::{End, Outline, Playable, Target};
use crate::submission::{Role, Submission, Task, distance, is_called};

/// Files that are looked at, and that are started to see whether they are the game.
const MOST_FILES: usize = 40;
const MOST_TRIED: usize = 4;

/// The student's own Python, as the checks see it.
pub(super) struct Files<'a> {
    /// What Python finds in each.
    pub(super) outlines: BTreeMap<&'a str, Outline>,
    /// The file that answers to each that the sheet requires.
    pub(super) required: Vec<Option<&'a str>>,
    imports: BTreeMap<&'a str, BTreeSet<&'a str>>,
    roles: BTreeMap<&'a str, Role>,
}

impl<'a> Files<'a> {
    /// Outlines `submission`, for a sheet that requires the files `wanted`.
    pub(super) async fn new(
        program: &mut Harness<impl Playable>,
        submission: &'a Submission,
        wanted: &[String],
    ) -> Self {
        let mut files: Vec<&str> = submission.own().collect();
        files.sort_by_key(|file| {
            (!wanted.iter().any(|wanted| is_called(file, wanted)), file.matches('/').count())
        });
        let mut outlines = BTreeMap::new();
        for file in files.into_iter().take(MOST_FILES) {
            outlines.insert(file, program.outline(file).await);
        }
        let best = |wanted: &String| {
            let alike = outlines.keys().copied().filter(|file| is_called(file, wanted));
            alike.min_by_key(|file| distance(file, wanted))
        };
        let (required, roles) =
            (wanted.iter().map(best).collect(), submission.roles(Task::Game(wanted)));
        Self { outlines, required, imports: submission.imports(), roles }
    }

    /// The first required file or else the likeliest that ask something, or else the likeliest of all.
    pub(super) async fn games(&self, program: &mut Harness<impl Playable>) -> Vec<&'a str> {
        if let Some(Some(first)) = self.required.first() {
            return vec![first];
        }
        let rank = |file: &str| (self.roles[file], self.required.contains(&Some(file)));
        let mut files: Vec<&str> = self.outlines.keys().copied().collect();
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
    pub(super) fn with_imports(&self, file: &'a str) -> Vec<Source<'_>> {
        let files = [file].into_iter().chain(self.imports[file].iter().copied());
        files.filter_map(|file| Some((file, self.outlines.get(file)?))).collect()
    }
}
