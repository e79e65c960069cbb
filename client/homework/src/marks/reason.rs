//! Tells the referee's own words in a reason from what it quotes of a student's work.

use std::cmp::Reverse;

use crate::marking::UNCOMPILED;

/// What opens a remark that lost no points.
pub(super) const FREE: &str = "Costs nothing";
/// What comes before Python's message about a crash.
pub(super) const CRASHED: &str = "crashed (";
/// After any of these, a reason may quote a prompt, an error, a comment or the name of an upload.
pub(super) const QUOTING: [&str; 4] = ["\"", "(", "Python to run: ", "inputs to test with"];
/// Stands in a phrase for any words.
pub(super) const GAP: char = '…';

/// Why a check went wrong, in the parts that advice may rest on.
pub(super) struct Reason {
    /// The referee's words, as far as the first quotation.
    words: String,
    /// What that quotation opens with, if it is an error of Python's: the kind, and the message.
    error: Option<(String, String)>,
}

impl Reason {
    /// Reads `why`, which may name any of the student's `files`.
    pub(super) fn read<'a>(why: &str, files: impl Iterator<Item = &'a String>) -> Self {
        let names = files.flat_map(|path| [path, path.rsplit('/').next().unwrap_or(path)]);
        let mut names: Vec<&str> = names.filter(|name| why.contains(name)).collect();
        names.sort_by_key(|name| Reverse(name.len()));
        let why = names.iter().fold(why.to_string(), |why, name| why.replace(name, "_.py"));
        // Advice is for what lost the points, and not for a remark that follows it.
        let why = why.split_once(&format!(" {FREE}")).map_or(&*why, |(cause, _)| cause);
        let ends = QUOTING.iter().filter_map(|opening| Some(why.find(opening)? + opening.len()));
        let (words, quoted) = why.split_at(ends.min().unwrap_or(why.len()));
        let is_an_error = words.ends_with(CRASHED) || words.contains(UNCOMPILED);
        let error = is_an_error.then(|| {
            let kind = quoted.split([' ', ':', ')']).next().unwrap_or_default();
            (kind.into(), quoted.split_once(": ").map_or("", |(_, message)| message).into())
        });
        Self { words: words.into(), error }
    }

    /// Whether the referee's own words have `phrase`.
    pub(super) fn says(&self, phrase: &str) -> bool {
        let mut parts = phrase.split(GAP);
        parts.try_fold(&*self.words, |rest, part| Some(rest.split_once(part)?.1)).is_some()
    }

    /// Whether Python raised an error of this `kind`, with `words` in its message.
    pub(super) fn is_error(&self, kind: &str, words: &str) -> bool {
        self.error.as_ref().is_some_and(|(it, message)| it == kind && message.contains(words))
    }
}
