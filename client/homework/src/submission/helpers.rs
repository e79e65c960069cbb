//! Which files are only helpers, and so get no row, no mark and no place in a league.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Role, Submission, Task};

/// The helpers in one class.
pub(crate) struct Helpers<'a> {
    task: Task<'a>,
    /// The origins of all that the class handed in.
    listed: BTreeSet<PathBuf>,
    /// Those that only serve a lone file, though they may look like somebody's work by themselves.
    serving: BTreeSet<PathBuf>,
}

impl<'a> Helpers<'a> {
    /// Finds them from each of the `lone` files that borrows, and the origins of all its Python.
    pub(crate) fn among(
        listed: BTreeSet<PathBuf>,
        lone: impl Iterator<Item = (Submission, Vec<PathBuf>)>,
        task: Task<'a>,
    ) -> Self {
        let alone = Self { task, listed, serving: BTreeSet::new() };
        let mut serving = BTreeSet::new();
        for (submission, origins) in lone {
            let helpers = alone.of(&submission);
            let kept = submission.scripts.iter().filter(|(file, _)| !helpers.contains(&***file));
            let kept: BTreeSet<&PathBuf> = kept.map(|(_, script)| &script.origin).collect();
            // By origin, so that a helper's notebook goes with the `.py` that has replaced it.
            if !helpers.is_empty() {
                serving.extend(origins.into_iter().filter(|origin| !kept.contains(origin)));
            }
        }
        Self { serving, ..alone }
    }

    /// The files of `submission` that are only helpers.
    pub(crate) fn of<'s>(&self, submission: &'s Submission) -> BTreeSet<&'s str> {
        let (roles, scripts) = (submission.roles(self.task), &submission.scripts);
        // A test that is named without the file that it tests is all that there is to run.
        let has_answer = roles.iter().any(|(&file, &role)| {
            let script = &scripts[file];
            role != Role::Helper && (script.is_own || self.listed.contains(&script.origin))
        });
        let is_helper = |file: &&str| {
            (has_answer && roles[file] == Role::Helper) || self.serves(&scripts[*file].origin)
        };
        roles.keys().copied().filter(is_helper).collect()
    }

    /// Whether the file at `origin` only serves a lone file, which is known without reading it.
    pub(crate) fn serves(&self, origin: &Path) -> bool {
        self.serving.contains(origin)
    }
}
