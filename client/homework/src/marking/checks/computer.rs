//! `legal` and `strategy`: how the program's computer plays.

use std::collections::{BTreeMap, BTreeSet};

use super::unreadable;
use crate::marking::playable::End;
use crate::marking::referee::Match;
use crate::marking::rules::{LARGEST_TAKE, Level, Rules, Takes};
use crate::marking::verdict::Verdict;

/// A check passes only on at least this many of the computer's moves.
const FEWEST_MOVES: usize = 20;
/// Where a move has more counts than this, not each of them need be seen.
const MOST_COUNTS_SEEN: usize = 20;
const THIRDS: [&str; 3] = ["a small number", "a middling number", "a large number"];

/// Whether the computer always makes an allowed move and, if it must, a random one.
pub(in crate::marking) fn legal(played: &Match, rules: &Rules, must_be_random: bool) -> Verdict {
    let Some(reading) = &played.reading else { return unreadable(played) };
    let (mut unread, mut taken_from) = (None, BTreeMap::<i64, Vec<i64>>::new());
    for (game, turns) in played.followed(rules) {
        for (index, turn) in turns.iter().enumerate() {
            let fail = |why: String| Verdict::fail(why).shown_at(game, turn.step);
            let standing = game.standing(rules, turn.before.unwrap_or_default());
            if let Some((pile, taken)) = turn.computer_move(rules) {
                if turn.is_illegal(rules) && turn.adds_up {
                    return fail(format!("With {standing}, the computer took {taken}."));
                }
                taken_from.entry(pile).or_default().push(taken);
            } else if let Some(taken) = turn.wrong_last_move(rules) {
                return fail(format!("With {standing}, the computer took {taken}."));
            } else if let Some(pile) =
                turn.before.filter(|&pile| pile > rules.goal() && turn.after.is_none())
            {
                if turn.step.is_broken() && (reading.shows_taken() || !rules.could_finish(pile)) {
                    return fail(format!(
                        "On the computer's turn, with {standing}, it {}.",
                        turn.step.ending()
                    ));
                } else if let Some((next, total)) = turns
                    .get(index + 1)
                    .and_then(|next| Some((next, pile - next.typed? - next.after?)))
                    && !(2..=2 * rules.most(pile)).contains(&total)
                {
                    let why = format!(
                        "With {standing}, the computer took {total} in two turns together."
                    );
                    return Verdict::fail(why).shown_at(game, next.step);
                } else if turn.goes_on || !rules.could_finish(pile) {
                    let why = format!("With {standing}, what the computer took could not be read.");
                    unread.get_or_insert_with(|| Verdict::unsure(why).shown_at(game, turn.step));
                }
            }
        }
    }
    match unread {
        Some(unsure) => unsure,
        None if taken_from.values().flatten().count() < FEWEST_MOVES => too_few(played),
        None if must_be_random => by_lot(played, rules, &taken_from),
        None => Verdict::pass(),
    }
}

/// Whether what the computer has `taken_from` each pile is drawn from all that it may take.
fn by_lot(played: &Match, rules: &Rules, taken_from: &BTreeMap<i64, Vec<i64>>) -> Verdict {
    let listed = match &rules.take {
        Takes::Counts(counts) if counts.len() <= MOST_COUNTS_SEEN => Some(counts),
        _ => None,
    };
    let shares = listed.map_or(THIRDS.len(), Vec::len);
    let (mut seen, mut count, mut varies) = (BTreeSet::new(), 0, Vec::new());
    for (&pile, taken) in taken_from {
        let moves = rules.moves(pile);
        if pile >= rules.most(pile) + rules.floor() + 2 && moves.len() >= shares {
            let places = taken.iter().filter_map(|it| moves.binary_search(it).ok());
            seen.extend(places.map(|place| place * shares / moves.len()));
            count += taken.len();
            varies.extend(taken[1..].iter().map(|it| *it != taken[0]));
        }
    }
    let why = match (0..shares).find(|share| !seen.contains(share)) {
        _ if count < FEWEST_MOVES => return too_few(played),
        // With this many moves, a fair choice misses a share less than once in a million.
        Some(_) if count < 14 * shares => return too_few(played),
        Some(share) => format!(
            "The computer never takes {}, so its moves are not drawn from all that it may take.",
            listed.map_or_else(|| THIRDS[share].into(), |counts| counts[share].to_string())
        ),
        None if varies.contains(&true) => return Verdict::pass(),
        None if varies.len() < FEWEST_MOVES => return too_few(played),
        None => "From the same pile the computer always takes the same, so it does not choose at random.".into(),
    };
    Verdict::fail(why).resting_on(played.example())
}

/// Whether the computer makes every move that its level calls for. If `legal` covers this
/// file too, a move that breaks the rules is left to that check.
pub(in crate::marking) fn strategy(
    played: &Match,
    rules: &Rules,
    level: Level,
    is_also_legal: bool,
) -> Verdict {
    if played.reading.is_none() {
        return unreadable(played);
    }
    let (mut unread, mut converted) = (None, Vec::new());
    for (game, turns) in played.followed(rules) {
        for turn in turns
            .iter()
            .filter(|turn| !turn.refused && (turn.typed.is_some() || turn.before != turn.after))
        {
            let Some(pile) = turn.before else { continue };
            let best = rules.best_moves(pile, level);
            let Some(advice) = best.first() else { continue };
            let standing = game.standing(rules, pile);
            let why = match turn.after.map(|after| pile - after) {
                Some(taken) if best.contains(&taken) => {
                    converted.push(pile);
                    continue;
                }
                _ if is_also_legal && (turn.is_illegal(rules) || turn.step.is_broken()) => continue,
                Some(taken) if turn.adds_up => format!(
                    "With {standing}, the computer took {taken}, when taking {advice} would win."
                ),
                None if turn.step.is_broken() => {
                    format!("On the computer's turn, with {standing}, it {}.", turn.step.ending())
                }
                None if !turn.goes_on && rules.could_finish(pile) => {
                    converted.push(pile);
                    continue;
                }
                _ => {
                    let why = format!("With {standing}, what the computer took could not be read.");
                    unread.get_or_insert_with(|| Verdict::unsure(why).shown_at(game, turn.step));
                    continue;
                }
            };
            return Verdict::fail(why).shown_at(game, turn.step);
        }
    }
    // A smart computer is judged on only a few piles, so each must have come up.
    let finishes = (1..=LARGEST_TAKE + 1).filter(|&pile| rules.could_finish(pile));
    let seen = finishes.clone().filter(|pile| converted.contains(pile)).count();
    let saw_each_finish = level == Level::Perfect || seen >= finishes.count().min(MOST_COUNTS_SEEN);
    unread.unwrap_or_else(|| {
        if converted.len() >= FEWEST_MOVES && saw_each_finish {
            Verdict::pass()
        } else {
            too_few(played)
        }
    })
}

fn too_few(played: &Match) -> Verdict {
    let cut_short =
        played.games.iter().find(|game| game.last().end != End::Exits).or(played.games.first());
    Verdict::unsure("Too few of the computer's moves could be seen to tell.")
        .shown_by(cut_short.map_or(&[], |game| &game.steps))
}
