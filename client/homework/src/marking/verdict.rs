//! What a check found, and the game that shows it.

use super::game::Game;
use super::playable::Step;
use super::points::Points;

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
#[derive(Clone, Debug)]
pub(crate) struct Verdict {
    pub(crate) outcome: Outcome,
    /// One or two sentences. For a pass it is empty, or a remark that costs nothing.
    pub(crate) why: String,
    /// The run that shows it, if there is one.
    pub(crate) transcript: Vec<Exchange>,
    /// Which exchange of that went wrong, unless no one of them is to blame.
    pub(crate) fault: Option<usize>,
    /// The run that a failure rests on, until it has been played again.
    pub(super) witness: Vec<Step>,
}

/// A verdict, and the check that it is on.
#[derive(Clone, Debug)]
pub(crate) struct Mark {
    /// The check's name in a sheet.
    pub(crate) check: String,
    pub(crate) out_of: u32,
    pub(crate) verdict: Verdict,
    pub(crate) decision: Decision,
}

/// What the teacher has said of a check, which may be nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Decision {
    pub(crate) points: Option<Points>,
    pub(crate) comment: String,
    /// Whether the student's files have changed since the points were given.
    pub(crate) is_outdated: bool,
}

/// The reason for each check that needs a game, if none could be started.
pub(crate) const UNPLAYED: &str = "It could not be played.";
/// How the reason begins for each check that needs code which does not compile.
pub(crate) const UNCOMPILED: &str = "Python cannot read the source ";
const BY_HAND: &str = "This is marked by hand.";

impl Mark {
    /// The referee's verdict on a check.
    pub(super) fn new(check: &str, out_of: u32, verdict: Verdict) -> Self {
        Self { check: check.into(), out_of, verdict, decision: Decision::default() }
    }

    /// An item that only the teacher judges.
    pub(super) fn by_hand(item: &str, out_of: u32) -> Self {
        Self::new(item, out_of, Verdict::unsure(BY_HAND))
    }

    /// Lets any points in `decision` settle it. The referee's reason stays only where it may
    /// explain lost points.
    pub(crate) fn decide(&mut self, decision: Decision) {
        match decision.points {
            Some(points) if points == self.out_of.into() => self.verdict = Verdict::pass(),
            Some(_) if self.verdict.why == BY_HAND => self.verdict = Verdict::fail(""),
            Some(_) => self.verdict.outcome = Outcome::Fail,
            None => {}
        }
        self.decision = decision;
    }

    /// The points that it earned.
    pub(crate) fn points(&self) -> Points {
        let earned = if self.verdict.outcome == Outcome::Pass { self.out_of } else { 0 };
        self.decision.points.unwrap_or(earned.into())
    }

    /// Its outcome in a word.
    pub(crate) fn result(&self) -> &'static str {
        match self.verdict.outcome {
            Outcome::Pass => "pass",
            Outcome::Fail => "fail",
            Outcome::Unsure => "unsure",
        }
    }
}

impl Verdict {
    /// The check is met.
    pub(crate) fn pass() -> Self {
        let (why, transcript, fault, witness) = Default::default();
        Self { outcome: Outcome::Pass, why, transcript, fault, witness }
    }

    /// The check is not met.
    pub(crate) fn fail(why: impl Into<String>) -> Self {
        Self { outcome: Outcome::Fail, why: plain(&why.into()), ..Self::pass() }
    }

    /// The check could not be decided.
    pub(crate) fn unsure(why: impl Into<String>) -> Self {
        Self { outcome: Outcome::Unsure, why: plain(&why.into()), ..Self::pass() }
    }

    /// Adds the steps that show it, of which the last went wrong.
    pub(super) fn shown_by(self, steps: &[Step]) -> Self {
        let exchange =
            |step: &Step| Exchange { typed: step.typed.clone(), printed: plain(&step.output) };
        let transcript = steps.iter().map(exchange).collect();
        Self { transcript, fault: steps.len().checked_sub(1), ..self.resting_on(steps) }
    }

    /// Blames another of those steps, or none.
    pub(super) fn wrong_at(self, fault: Option<usize>) -> Self {
        Self { fault, ..self }
    }

    /// Adds a run that must repeat for a failure to stand, but that shows nothing alone.
    pub(super) fn resting_on(self, steps: &[Step]) -> Self {
        Self { witness: steps.to_vec(), ..self }
    }

    /// The same finding, left to the teacher for this `reason`.
    pub(super) fn doubted(self, reason: &str) -> Self {
        let why = format!("{} {}", self.why, plain(reason)).trim().into();
        Self { outcome: Outcome::Unsure, why, ..self }
    }

    /// The first failure among `verdicts`, or else the first that is unsure, or else the first.
    pub(super) fn worst(verdicts: impl IntoIterator<Item = Self>) -> Option<Self> {
        let order = [Outcome::Fail, Outcome::Unsure, Outcome::Pass];
        verdicts
            .into_iter()
            .min_by_key(|verdict| order.iter().position(|it| *it == verdict.outcome))
    }

    /// Adds a game, as far as one of its steps.
    pub(super) fn shown_at(self, game: &Game, step: &Step) -> Self {
        let index = game.steps.iter().position(|other| std::ptr::eq(other, step));
        self.shown_by(&game.steps[..index.map_or(game.steps.len(), |index| index + 1)])
    }
}

/// Without the codes that colour or clear a terminal.
fn plain(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}
