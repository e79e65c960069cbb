//! What a check found, and the game that shows it.

use super::game::Game;
use super::harness::Step;

/// Whether a check was met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Pass,
    Fail,
    /// It could not be established, and is for the teacher to judge.
    Unsure,
}

/// A typed line, unless it is the start of the run, and all that the program then printed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Exchange {
    pub(crate) typed: Option<String>,
    pub(crate) printed: String,
}

/// The result of one check. Its texts hold whatever the student's program printed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Verdict {
    pub(crate) outcome: Outcome,
    /// One or two sentences. For a pass it is empty, or a remark that costs nothing.
    pub(crate) why: String,
    /// The run that shows it, if there is one.
    pub(crate) transcript: Vec<Exchange>,
}

impl Verdict {
    /// The check is met.
    pub(crate) fn pass() -> Self {
        Self { outcome: Outcome::Pass, why: String::new(), transcript: Vec::new() }
    }

    /// The check is not met.
    pub(crate) fn fail(why: impl Into<String>) -> Self {
        Self { outcome: Outcome::Fail, why: why.into(), ..Self::pass() }
    }

    /// The check could not be decided.
    pub(crate) fn unsure(why: impl Into<String>) -> Self {
        Self { outcome: Outcome::Unsure, why: why.into(), ..Self::pass() }
    }

    /// Adds the steps that show it.
    pub(super) fn shown_by(self, steps: &[Step]) -> Self {
        let exchange =
            |step: &Step| Exchange { typed: step.typed.clone(), printed: step.output.clone() };
        Self { transcript: steps.iter().map(exchange).collect(), ..self }
    }

    /// Adds a game, as far as one of its steps.
    pub(super) fn shown_at(self, game: &Game, step: &Step) -> Self {
        let index = game.steps.iter().position(|other| std::ptr::eq(other, step));
        self.shown_by(&game.steps[..index.map_or(game.steps.len(), |index| index + 1)])
    }
}
