//! One file's games, for each way into them, and how verdicts on those become one.

use super::harness::Harness;
use super::playable::{Playable, Target};
use super::referee::Match;
use super::rules::{Rules, START};
use super::verdict::{Outcome, UNPLAYED, Verdict};

/// A match for each of the sheet's ways in, or none if the file never asks anything.
#[derive(Default)]
pub(super) struct Ways(Vec<(Vec<String>, Match)>);

impl Ways {
    /// Plays `target`, which is known to ask something.
    pub(super) async fn play(
        program: &mut Harness<impl Playable>,
        target: &Target,
        rules: &Rules,
    ) -> Self {
        let mut ways = Vec::new();
        for way in rules.ways() {
            let played = Match::play(program, target, rules, &way).await;
            ways.push((way, played));
        }
        Self(ways)
    }

    /// Each way's match.
    pub(super) fn matches(&self) -> impl Iterator<Item = &Match> {
        self.0.iter().map(|(_, played)| played)
    }

    /// Whether any game could be followed.
    pub(super) fn is_a_game(&self) -> bool {
        self.matches().any(|played| played.reading.is_some())
    }

    /// The worst that `check` finds in any way.
    pub(super) fn judge(&self, check: impl Fn(&Match) -> Verdict) -> Verdict {
        self.weigh(self.matches().map(check))
    }

    /// The worst of `verdicts`, which has one for each match. None stands on games that are in doubt.
    pub(super) fn weigh(&self, verdicts: impl IntoIterator<Item = Verdict>) -> Verdict {
        let weighed = self.0.iter().zip(verdicts).map(|((way, played), verdict)| {
            let mut verdict = match (&played.doubt, played.games.first()) {
                (Some(doubt), Some(game)) if verdict.outcome == Outcome::Pass => {
                    Verdict::unsure(doubt).shown_by(&game.steps)
                }
                (Some(doubt), _) => verdict.doubted(doubt),
                (None, _) => verdict,
            };
            if self.0.len() > 1 && verdict.outcome != Outcome::Pass {
                verdict.why = format!(
                    "{} (The opening was: {}.)",
                    verdict.why,
                    way.join(", ").replace(START, "the start")
                );
            }
            verdict
        });
        Verdict::worst(weighed).unwrap_or_else(|| Verdict::unsure(UNPLAYED))
    }
}
