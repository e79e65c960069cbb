//! Requests about the game itself, which `nim_rules` answers.

use nim_protocol::{
    self as wire, Advice, Answer, MAX_ANSWERS, PileRule, Reply, Rules, ServerMessage, Setup,
    TypedRules,
};
use nim_rules::{Asked, Level, Ruleset, exam, explain, typed};

use super::{Asker, Visitor};
use crate::game::reward;
use crate::refused::{OrRefused, Refused};
use crate::takes::{self, Shown};

const POSITIONS_PER_PAGE: usize = 200;

/// The named games that `visitor` can play.
pub(super) fn games(visitor: &Visitor) -> Reply {
    let mut games = nim_rules::games();
    games.retain(|info| visitor.require_knowing(info.game).is_ok());
    Reply::Games(games)
}

/// The game that someone has typed.
pub(super) async fn read_rules(asker: Asker, words: TypedRules) -> OrRefused<Shown> {
    let read = typed::read(&words)?;
    let rules = Ruleset::for_game(read.asked())?;
    asker.visitor.require_knowing(rules.preset.game)?;
    let typed::Read { setup, level, .. } = read;
    let played_at = level.map_or(Ok(rules.preset.level), Level::try_from)?;
    let coin =
        reward::is_for_coin(&rules, setup.first.unwrap_or(rules.preset.first), played_at, false);
    let reply = Reply::Rules { setup, level, rules: Box::new(rules.to_wire()), coin };
    Ok(Shown(vec![takes::asked_for(&rules.pile_rules)], reply))
}

/// Who wins from the setup's piles, and why.
pub(super) async fn solve(
    asker: Asker,
    setup: Setup,
    pile_rules: Vec<PileRule>,
) -> OrRefused<Reply> {
    Ok(Reply::Solve(Box::new(advise(&asker, Asked(&setup, &pile_rules)).await?)))
}

/// The same, for either version.
pub(super) async fn advise(asker: &Asker, asked: Asked<'_>) -> OrRefused<Advice> {
    let (rules, piles) = Ruleset::for_position(asked)?;
    asker.visitor.require_knowing(rules.preset.game)?;
    asker.terms().await?.require_hints()?;
    asker.think(move || explain::advise(&rules, &piles)).await
}

/// A position in bundles.
pub(super) async fn bundles(
    asker: Asker,
    Rules { game, take, last, .. }: Rules,
    piles: Vec<u32>,
    pile_rules: Vec<PileRule>,
) -> OrRefused<Reply> {
    let (game, piles, take, last) = (Some(game), Some(piles), Some(take), Some(last));
    let setup = Setup { game, piles, take, last, ..Setup::default() };
    let (rules, piles) = Ruleset::for_told(Asked(&setup, &pile_rules))?;
    asker.think(move || explain::bundles_of(&rules, &piles)).await
}

/// A page of the positions on which programs are graded.
pub(super) async fn exam(asker: Asker, setup: Setup, from: u32) -> OrRefused<[ServerMessage; 1]> {
    let rules = Ruleset::for_game(&setup)?;
    asker.visitor.require_knowing(rules.preset.game)?;
    rules.require_told_by_sizes()?;
    let page = move || {
        let (exam, end) = (exam::set(&rules), (from as usize).saturating_add(POSITIONS_PER_PAGE));
        [ServerMessage::Exam {
            rules: rules.to_wire(),
            level: rules.preset.level.into(),
            sampled: exam.sampled,
            next: (end < exam.positions.len()).then_some(end as u32),
            positions: exam
                .positions
                .iter()
                .take(end)
                .skip(from as usize)
                .map(|it| it.to_vec())
                .collect(),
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
