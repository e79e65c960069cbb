//! `legal` and `strategy`: how the program's computer plays.

use std::collections::{BTreeMap, BTreeSet};

use super::unreadable;
use crate::marking::playable::End;
use crate::marking::reading::Turn;
use crate::marking::referee::{Match, WATCHED_GAMES};
use crate::marking::sheet::{Level, Rules};
use crate::marking::verdict::Verdict;

/// A check passes only on at least this many of the computer's moves.
const FEWEST_MOVES: usize = 20;

/// Whether the computer always makes an allowed move and, if it must, a random one.
pub(in crate::marking) fn legal(played: &Match, rules: &Rules, must_be_random: bool) -> Verdict {
    let Some(reading) = &played.reading else { return unreadable(played) };
    let (mut unread, mut taken_from) = (None, BTreeMap::<i64, Vec<i64>>::new());
    for (game, turns) in played.followed(rules) {
        for (index, turn) in turns.iter().enumerate() {
            let fail = |why: String| Verdict::fail(why).shown_at(game, turn.step);
            if let Some((pile, taken)) = turn.computer_move(rules) {
                if turn.is_illegal(rules) && turn.adds_up {
                    return fail(format!("With {pile} left, the computer took {taken}."));
                }
                taken_from.entry(pile).or_default().push(taken);
            } else if let Some(pile) =
                turn.before.filter(|&pile| pile > rules.goal() && turn.after.is_none())
            {
                if turn.step.is_broken() && (reading.shows_taken() || !could_finish(pile, rules)) {
                    return fail(format!(
                        "On the computer's turn, with {pile} left, it {}.",
                        turn.step.ending()
                    ));
                } else if let Some((next, total)) = turns
                    .get(index + 1)
                    .and_then(|next| Some((next, pile - next.typed? - next.after?)))
                    && !(2..=2 * rules.most()).contains(&total)
                {
                    let why =
                        format!("From {pile}, the computer took {total} in two turns together.");
                    return Verdict::fail(why).shown_at(game, next.step);
                } else if turn.goes_on || !could_finish(pile, rules) {
                    let why =
                        format!("With {pile} left, what the computer took could not be read.");
                    unread.get_or_insert_with(|| Verdict::unsure(why).shown_at(game, turn.step));
                }
            }
        }
    }
    let free: Vec<&Vec<i64>> =
        taken_from.range(rules.most() + rules.floor() + 2..).map(|(_, taken)| taken).collect();
    let count: usize = free.iter().map(|taken| taken.len()).sum();
    if let Some(unsure) = unread {
        return unsure;
    } else if count < FEWEST_MOVES {
        return too_few(played);
    } else if !must_be_random {
        return Verdict::pass();
    }
    let never = rules.take.iter().find(|count| free.iter().all(|taken| !taken.contains(count)));
    // With this many moves, a fair choice misses a count less than once in a million.
    match never {
        Some(_) if count < 14 * rules.take.len() => too_few(played),
        Some(count) => Verdict::fail(format!(
            "The computer never takes {count}, so its moves are not drawn from all that it may take."
        )),
        None if free.iter().any(|taken| taken.iter().any(|count| *count != taken[0])) => {
            Verdict::pass()
        }
        None => Verdict::fail(
            "From the same pile the computer always takes the same, so it does not choose at random.",
        ),
    }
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
            let why = match turn.after.map(|after| pile - after) {
                Some(taken) if best.contains(&taken) => {
                    converted.push(pile);
                    continue;
                }
                _ if is_also_legal && (turn.is_illegal(rules) || turn.step.is_broken()) => continue,
                Some(taken) if turn.adds_up => format!(
                    "With {pile} left, the computer took {taken}, when taking {advice} would win."
                ),
                None if turn.step.is_broken() => {
                    format!("On the computer's turn, with {pile} left, it {}.", turn.step.ending())
                }
                None if !turn.goes_on && could_finish(pile, rules) => {
                    converted.push(pile);
                    continue;
                }
                _ => {
                    let why =
                        format!("With {pile} left, what the computer took could not be read.");
                    unread.get_or_insert_with(|| Verdict::unsure(why).shown_at(game, turn.step));
                    continue;
                }
            };
            if played.entrance.has_choice {
                let why =
                    format!("{why} That may come from how its first questions were answered.");
                return Verdict::unsure(why).shown_at(game, turn.step);
            }
            return Verdict::fail(why).shown_at(game, turn.step);
        }
    }
    // A smart computer is judged on only a few piles, so each must have come up.
    let saw_each_finish = level == Level::Perfect
        || rules.take.iter().all(|count| converted.contains(&(rules.goal() + count)));
    unread.unwrap_or_else(|| {
        if converted.len() >= FEWEST_MOVES && saw_each_finish {
            Verdict::pass()
        } else {
            too_few(played)
        }
    })
}

/// Whether a function of this name was called in the games that were watched.
pub(in crate::marking) fn calls(played: &Match, function: &str) -> bool {
    let steps = played.games.iter().flat_map(|game| &game.steps);
    steps.flat_map(|step| &step.calls).any(|call| call.name == function)
}

/// Whether some function returns what the computer takes or leaves.
pub(in crate::marking) fn has_function_for_move(played: &Match, rules: &Rules) -> Verdict {
    if played.reading.is_some() && !played.is_watched {
        return too_slow_to_watch();
    }
    let followed = played.followed(rules);
    let watched = followed.iter().take(WATCHED_GAMES as usize).flat_map(|(_, turns)| turns);
    let sat_out = |turn: &&Turn| {
        turn.before.is_some_and(|pile| {
            pile <= rules.goal() || (turn.typed.is_none() && turn.after == Some(pile))
        })
    };
    let idle: Vec<&Turn> = watched.clone().filter(sat_out).collect();
    // Not the last move of a game, on which a function may exit instead of returning.
    let moved: Vec<&Turn> =
        watched.filter(|turn| turn.goes_on && turn.computer_move(rules).is_some()).collect();
    if moved.len() < 4 {
        return unreadable(played);
    }
    let returned = |turn: &Turn, name: &str| {
        turn.step.calls.iter().rfind(|call| call.name == name && !call.asked)?.returned.clone()
    };
    let names: BTreeSet<&str> = moved
        .iter()
        .flat_map(|turn| &turn.step.calls)
        .filter(|call| call.returned.is_some() && !call.asked)
        .map(|call| call.name.as_str())
        .collect();
    let gives = |name: &str, wanted: &dyn Fn(&Turn) -> [Option<i64>; 2]| {
        let fitting = moved.iter().filter(|turn| {
            returned(turn, name)
                .is_some_and(|numbers| wanted(turn).iter().flatten().any(|it| numbers.contains(it)))
        });
        4 * fitting.count() >= 3 * moved.len()
    };
    let players_own = |turn: &Turn| [turn.before, turn.typed];
    let computers = |turn: &Turn| [turn.after, turn.computer_move(rules).map(|(_, taken)| taken)];
    if names.iter().any(|name| gives(name, &computers)) {
        return Verdict::pass();
    }
    let serves_the_player = |name: &str| {
        gives(name, &players_own) || idle.iter().any(|turn| returned(turn, name).is_some())
    };
    match names.into_iter().find(|name| !serves_the_player(name)) {
        Some(name) => Verdict::unsure(format!(
            "{name} returns something on the computer's turn, but not what it takes or leaves."
        )),
        None => Verdict::fail("No function returns anything for the computer's move."),
    }
}

/// The verdict on what only the functions that were called could show.
pub(in crate::marking) fn too_slow_to_watch() -> Verdict {
    Verdict::unsure("It runs too long for its calls to be followed.")
}

/// Whether one move can end the game from `pile`.
pub(super) fn could_finish(pile: i64, rules: &Rules) -> bool {
    rules.take.contains(&(pile - rules.goal()))
}

fn too_few(played: &Match) -> Verdict {
    let cut_short =
        played.games.iter().find(|game| game.last().end != End::Exits).or(played.games.first());
    Verdict::unsure("Too few of the computer's moves could be seen to tell.")
        .shown_by(cut_short.map_or(&[], |game| &game.steps))
}
