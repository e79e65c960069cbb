//! A failure stands only if the run that shows it can be had again, and the error was not ours.

use super::harness::Harness;
use super::playable::{End, Playable};
use super::verdict::{Outcome, Verdict};

/// `verdict`, or an unsure one if it is a failure that a new process does not bear out.
pub(super) async fn confirmed(
    program: &mut Harness<impl Playable>,
    mut verdict: Verdict,
) -> Verdict {
    let steps = std::mem::take(&mut verdict.witness);
    if verdict.outcome != Outcome::Fail || steps.is_empty() {
        return verdict;
    } else if steps.iter().any(|step| step.is_ours) {
        return verdict.doubted("The marker itself, or this computer, may be the cause.");
    }
    if steps.iter().any(|step| step.end == End::Stalls) {
        return verdict.doubted("It might have gone on after a longer wait.");
    }
    program.forget();
    for step in &steps {
        let again = match &step.target {
            Some(target) => program.start(target, step.seed, false).await,
            None => program.answer(step.typed.as_deref().unwrap_or_default(), step.seed).await,
        };
        // Where a program that never stops is cut off depends on the machine's speed.
        let is_the_same = again.output == step.output || step.is_overrun();
        if [step.end, again.end].contains(&End::Abandoned) {
            return verdict.doubted("It is too slow for that game to be played again.");
        } else if again.end != step.end || !is_the_same {
            return verdict.doubted("Played again with the same answers, it went differently.");
        }
    }
    verdict
}
