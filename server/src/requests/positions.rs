//! Requests about the game itself, which `nim_rules` answers.

use nim_protocol::{
    self as wire, Advice, Answer, MAX_ANSWERS, Reply, Rules, ServerMessage, Setup, TypedRules,
};
use nim_rules::{Level, Ruleset, exam, explain, typed};

use super::Asker;
use crate::game::reward;
use crate::refused::{OrRefused, Refused};

const POSITIONS_PER_PAGE: usize = 200;

/// The game that someone has typed.
pub(super) fn read_rules(words: &TypedRules) -> OrRefused<Reply> {
    let (setup, level) = typed::read(words)?;
    let rules = Ruleset::for_game(&setup)?;
    let played_at = level.map_or(Ok(rules.preset.level), Level::try_from)?;
    let coin =
        reward::is_for_coin(&rules, setup.first.unwrap_or(rules.preset.first), played_at, false);
    Ok(Reply::Rules { setup, level, rules: Box::new(rules.to_wire()), coin })
}

/// Who wins from the setup's piles, and why.
pub(super) async fn solve(asker: Asker, setup: Setup) -> OrRefused<Reply> {
    Ok(Reply::Solve(Box::new(advise(&asker, &setup).await?)))
}

/// The same, for either version.
pub(super) async fn advise(asker: &Asker, setup: &Setup) -> OrRefused<Advice> {
    let (rules, piles) = Ruleset::for_position(setup)?;
    asker.terms().await?.require_hints()?;
    asker.think(move || explain::advise(&rules, &piles)).await
}

/// A position in bundles.
pub(super) async fn bundles(asker: Asker, rules: Rules, piles: Vec<u32>) -> OrRefused<Reply> {
    let (rules, piles) = Ruleset::for_picture(rules, piles)?;
    asker.think(move || explain::bundles_of(&rules, &piles)).await
}

/// A page of the positions on which programs are graded.
pub(super) async fn exam(asker: Asker, setup: Setup, from: u32) -> OrRefused<[ServerMessage; 1]> {
    let rules = Ruleset::for_game(&setup)?;
    let page = move || {
        let (exam, end) = (exam::set(&rules), (from as usize).saturating_add(POSITIONS_PER_PAGE));
        [ServerMessage::Exam {
            rules: rules.to_wire(),
            level: rules.preset.level.into(),
            sampled: exam.sampled,
            next: (end < exam.positions.len()).then_some(end as u32),
            positions: exam.positions.into_iter().take(end).skip(from as usize).collect(),
        }]
    };
    asker.think(page).await
}

/// Which of a program's answers fall short of `level`.
pub(super) async fn judge(
    asker: Asker,
    setup: Setup,
    level: wire::Level,
    answers: Vec<Answer>,
) -> OrRefused<[ServerMessage; 1]> {
    if answers.len() > MAX_ANSWERS {
        return Err(Refused::unexpected("That asks for too much at once."));
    }
    let (rules, level) = (Ruleset::for_game(&setup)?, level.try_into()?);
    asker.terms().await?.require_hints()?;
    let faults = asker.think(move || exam::judge(&rules, level, &answers)).await??;
    Ok([ServerMessage::Judged { faults }])
}
