//! Which function plays, which is graded, and which of a student's files plays for them.
//!
//! In each, `found` is those of the task's functions that Python found in the file, the best first.

use super::Homework;
use crate::submission::{ADVANCED, BASIC, function_named_by, is_test};

impl Homework {
    /// The function that plays: the best that it has, since a game needs only a move.
    pub(super) fn played_by<'a>(&'a self, found: &'a [String]) -> &'a str {
        found.first().map(String::as_str).or(self.required()).unwrap_or(BASIC)
    }

    /// The function that is graded: the one that it must have, since lacking that is a fault.
    pub(crate) fn graded_by<'a>(&'a self, found: &'a [String]) -> &'a str {
        self.required().unwrap_or(self.played_by(found))
    }

    /// Of one student's files, the first with the greatest of these plays in a league.
    pub(crate) fn merit(&self, found: &[String], can_play: bool) -> [bool; 5] {
        let file = self.file.as_deref().unwrap_or_default();
        [
            can_play,
            !is_test(file),
            found.iter().any(|it| it == ADVANCED),
            self.required() == Some(ADVANCED),
            function_named_by(file).is_some(),
        ]
    }

    /// The function that `--function` or its name says it must have, whichever others it has.
    fn required(&self) -> Option<&str> {
        let named = self.file.as_deref().and_then(function_named_by);
        self.function.as_deref().or(named.filter(|&named| named == ADVANCED))
    }
}
