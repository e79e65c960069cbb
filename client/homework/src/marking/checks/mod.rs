//! The checks. Each looks only at its own part, so that one slip costs one of them.

pub(super) mod computer;
pub(super) mod display;
pub(super) mod refusals;
pub(super) mod source;

use super::referee::Match;
use super::verdict::Verdict;

/// The verdict on anything that needs the moves of a program which cannot be read.
fn unreadable(played: &Match) -> Verdict {
    let steps = played.games.first().map_or(&[][..], |game| &game.steps);
    let why = match steps.last().filter(|step| step.is_broken()) {
        Some(step) => format!("No game could be followed: it {}.", step.ending()),
        None => "Its moves could not be read from what it prints.".into(),
    };
    Verdict::unsure(why).shown_by(steps)
}
