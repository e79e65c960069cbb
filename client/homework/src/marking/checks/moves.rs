//! `moves`: whether the program asks again after a bad move, and plays each good one.

use std::collections::BTreeSet;

use super::probe::{probe, worst};
use crate::marking::harness::Harness;
use crate::marking::playable::Playable;
use crate::marking::referee::Match;
use crate::marking::rules::{Rules, Takes};
use crate::marking::sheet::{BadMove, Moves};
use crate::marking::verdict::{Outcome, Verdict};

/// In how many places each bad answer is tried, and each series of them.
const MOST_TRIES: usize = 12;
const MOST_TRIES_IN_A_ROW: usize = 3;
/// Each pile up to this is a place of its own.
const SMALL_PILE: i64 = 3;

/// Whether each bad move is refused, and the next good one played.
pub(in crate::marking) async fn moves(
    program: &mut Harness<impl Playable>,
    played: &Match,
    rules: &Rules,
    check: &Moves,
) -> Verdict {
    for (game, turns) in played.followed(rules) {
        if let Some((turn, (pile, typed))) = turns
            .iter()
            .filter(|turn| turn.refused)
            .find_map(|turn| Some((turn, turn.pile.zip(turn.typed)?)))
            && rules.is_move(pile, typed)
            && pile - typed >= rules.goal()
        {
            return Verdict::fail(format!(
                "With {}, it would not let the player take {typed}.",
                game.standing(rules, pile)
            ))
            .shown_at(game, turn.step);
        }
    }
    let anywhere = check.bad.iter().copied().filter(|bad| !bad.depends_on_pile());
    let mut series: Vec<Vec<BadMove>> = check.bad.iter().map(|&bad| vec![bad]).collect();
    // One kind may be let through only after another.
    for &late in check.bad.iter().filter(|bad| bad.depends_on_pile()) {
        series.extend(anywhere.clone().flat_map(|bad| [vec![late, bad], vec![bad, late]]));
    }
    series.push(Vec::from_iter(anywhere).repeat(2));
    let mut verdicts = Vec::new();
    for bad in series.iter().filter(|bad| !bad.is_empty()) {
        verdicts.push(try_bad_moves(program, played, bad, rules).await);
        if verdicts.last().is_some_and(|verdict| verdict.outcome == Outcome::Fail) {
            break;
        }
    }
    let mut verdict = worst(verdicts, played);
    let mut heading = "Costs nothing: ";
    for &noted in &check.noted {
        let remark = try_bad_moves(program, played, &[noted], rules).await;
        if remark.outcome == Outcome::Fail {
            let heading = std::mem::take(&mut heading);
            verdict.why = format!("{} {heading}{}", verdict.why, remark.why).trim().into();
            if verdict.transcript.is_empty() {
                (verdict.transcript, verdict.fault) = (remark.transcript, remark.fault);
            }
        }
    }
    verdict
}

/// A kind of place in a game, at which a program may have code of its own.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    /// The player's first, second or a later move, in a game that is played to win or is not.
    Early { index: usize, is_to_win: bool },
    /// A pile, and which of two people faces it.
    Pile { pile: i64, is_second: bool },
}

/// Tries `bad` moves in a row, early and late in several games.
async fn try_bad_moves(
    program: &mut Harness<impl Playable>,
    played: &Match,
    bad: &[BadMove],
    rules: &Rules,
) -> Verdict {
    let (mut verdicts, mut tried, mut code_tried) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
    let depends_on_pile = bad.iter().any(|bad| bad.depends_on_pile());
    let most = if bad.len() == 1 { MOST_TRIES } else { MOST_TRIES_IN_A_ROW };
    'games: for (number, game) in played.games.iter().enumerate() {
        let turns = played.reading.as_ref().map(|reading| reading.follow(game, rules));
        for index in 1..game.play().len() {
            let turn = turns.as_ref().and_then(|turns| turns.get(index));
            let pile = turn.and_then(|turn| turn.pile).filter(|&pile| pile > rules.floor());
            let texts =
                bad.iter().map(|&bad| spelled(bad, pile, rules)).collect::<Option<Vec<_>>>();
            let place = match pile.filter(|&pile| depends_on_pile || pile <= SMALL_PILE) {
                Some(pile) => Place::Pile { pile, is_second: rules.is_for_two() && index % 2 == 0 },
                None => Place::Early { index: index.min(3), is_to_win: number % 2 == 0 },
            };
            let Some(texts) = texts.filter(|_| pile.is_some() || turns.is_none()) else { continue };
            // Each copy of the code that asks may have a slip of its own.
            let is_new_code = code_tried.insert(&game.play()[index - 1].asked_at);
            if !((verdicts.len() < most && tried.insert(place)) || is_new_code) {
                continue;
            }
            let mut verdict =
                probe(program, played, game, game.opening + index, &texts, rules).await;
            if let Some((pile, rest)) = pile.zip(verdict.why.strip_prefix("Given")) {
                verdict.why = format!("With {}, given{rest}", game.standing(rules, pile));
            }
            let is_settled = verdict.outcome == Outcome::Fail;
            verdicts.push(verdict);
            if is_settled || verdicts.len() == 2 * MOST_TRIES {
                break 'games;
            }
        }
    }
    // A perfect computer may never leave a pile from which that move could be made.
    let could_not_arise =
        verdicts.is_empty() && played.reading.is_some() && played.games.len() > MOST_TRIES;
    if could_not_arise && depends_on_pile { Verdict::pass() } else { worst(verdicts, played) }
}

/// What to type for `bad` at `pile`, if it can be tried there.
fn spelled(bad: BadMove, pile: Option<i64>, rules: &Rules) -> Option<String> {
    let count = match bad {
        BadMove::Text => return Some("abc".into()),
        BadMove::Empty => return Some(String::new()),
        BadMove::Decimal => return Some("1.5".into()),
        BadMove::Number(count) => count,
        BadMove::Last => pile.filter(|&pile| rules.allows(pile, pile))?,
        BadMove::TooMany => match &rules.take {
            Takes::Counts(counts) => {
                pile.and_then(|pile| counts.iter().copied().find(|&count| count > pile))?
            }
            Takes::Half => rules.most(pile?) + 1,
        },
    };
    Some(count.to_string())
}
