//! The checks. Each looks only at its own part, so that one slip costs one of them.

pub(super) mod computer;
pub(super) mod ending;
pub(super) mod functions;
pub(super) mod header;
pub(super) mod moves;
mod probe;
pub(super) mod source;
pub(super) mod start;

use super::referee::Match;
use super::verdict::Verdict;

/// The verdict on anything that needs the moves of a program which cannot be read.
fn unreadable(played: &Match) -> Verdict {
    let steps = played.example();
    let why = match steps.last().filter(|step| step.is_broken()) {
        Some(step) => format!("No game could be followed: it {}.", step.ending()),
        None => "Its moves could not be read from what it prints.".into(),
    };
    Verdict::unsure(why).shown_by(steps)
}
