//! `start`: the pile that a game begins with, and who moves first.

use std::collections::BTreeSet;

use super::probe::{probe, worst};
use super::unreadable;
use crate::marking::game::{Game, first_start};
use crate::marking::harness::Harness;
use crate::marking::playable::{End, Playable, Step};
use crate::marking::reading::Reading;
use crate::marking::referee::Match;
use crate::marking::rules::{Mover, Rules};
use crate::marking::verdict::{Outcome, Verdict};

/// Draws for each possible start, which miss a fair one less than once in a million.
const DRAWS_A_START: i64 = 15;
/// A wider range is cut into this many parts, and each must be drawn from.
const MOST_STARTS_SEEN: i64 = 200;
const DRAWING_SECONDS: f64 = 5.0;

/// Whether the program asks for the start until it is large enough, and plays with that.
pub(in crate::marking) async fn asked_start(
    program: &mut Harness<impl Playable>,
    played: &Match,
    rules: &Rules,
) -> Verdict {
    let Some(at) = played.entrance.start_at() else { return unreadable(played) };
    for (game, turns) in played
        .followed(rules)
        .iter()
        .filter(|_| played.reading.as_ref().is_some_and(|it| !it.keeps_start))
    {
        let shown = turns.iter().take(2).find_map(|turn| turn.pile.or(turn.before));
        if let Some((typed, shown)) = game.start.zip(shown).filter(|(typed, shown)| typed != shown)
        {
            return Verdict::fail(format!("Given a start of {typed}, it played with {shown}."))
                .shown_by(&game.steps[..game.steps.len().min(game.opening + 2)])
                .wrong_at(Some(at + 1));
        }
    }
    let small = rules.smallest - 1;
    let mut after = Vec::new();
    for start in [Some(small), Some(rules.smallest), first_start(rules)] {
        after.push(Game::open(program, &played.entrance, start, 0, false).await);
    }
    let asked = |game: &Game, index: usize| Some(game.steps.get(index)?.question()?.to_string());
    let mut later = at + 2..=after[0].opening;
    if asked(&after[0], at + 1) != asked(&after[0], at)
        && asked(&after[0], at + 1) == asked(&after[2], at + 1)
        && later.any(|index| asked(&after[0], index) == asked(&after[0], at))
    {
        let why = format!("Given a start of {small}, it asked again only after another question.");
        return Verdict::unsure(why).shown_by(&after[0].steps);
    }
    let mut verdicts = Vec::new();
    for (bad, game) in [vec![small], vec![small / 2], vec![-1], vec![small / 2, small]]
        .iter()
        .cycle()
        .zip(&played.games)
        .take(8)
    {
        let bad = Vec::from_iter(bad.iter().map(|&bad| played.entrance.answers[at].line(bad)));
        verdicts.push(probe(program, played, game, at + 1, &bad, rules).await);
        if verdicts.last().is_some_and(|verdict| verdict.outcome == Outcome::Fail) {
            return worst(verdicts, played);
        }
    }
    let [refused, smallest, accepted] =
        [0, 1, 2].map(|index| after[index].steps.get(at + 1).map(Step::shapes));
    if smallest == refused && smallest != accepted {
        return Verdict::fail(format!("It refused a start of {}.", rules.smallest))
            .shown_by(&after[1].steps);
    }
    if let Some(largest) = rules.largest {
        let entrance = played.entrance.as_far_as(at);
        let allowed = Game::open(program, &entrance, Some(largest), 0, false).await;
        let beyond = Game::open(program, &entrance, Some(largest + 1), 0, false).await;
        let is_taken = |game: &Game| asked(game, at + 1) == asked(&after[2], at + 1);
        let shows_a_move = |it: &Reading| {
            it.asks_for_move(allowed.last()) && !it.asks_for_move(&allowed.steps[at])
        };
        if allowed.last().end == End::Asks
            && !is_taken(&allowed)
            && !played.reading.as_ref().is_none_or(shows_a_move)
        {
            return Verdict::fail(format!("It refused a start of {largest}."))
                .shown_by(&allowed.steps);
        } else if is_taken(&beyond) && !is_taken(&after[0]) {
            let why = format!("Costs nothing: It accepts a start above {largest}.");
            verdicts.insert(0, Verdict { why, ..Verdict::pass() });
        }
    }
    if played.reading.as_ref().is_none_or(|reading| !reading.keeps_start) {
        verdicts.push(unreadable(played));
    }
    worst(verdicts, played)
}

/// Whether the program draws every start that it should and no other, with the right side first.
pub(in crate::marking) async fn drawn_start(
    program: &mut Harness<impl Playable>,
    played: &Match,
    rules: &Rules,
) -> Verdict {
    let Some(reading) = &played.reading else { return unreadable(played) };
    let wanted = rules.smallest..=rules.largest.unwrap_or(rules.smallest);
    let count = wanted.end() - wanted.start() + 1;
    let parts = count.min(MOST_STARTS_SEEN);
    let part_of = |start: i64| (start - rules.smallest) * parts / count;
    let (mut seen, mut starts, limit) =
        (BTreeSet::new(), BTreeSet::new(), program.seconds + DRAWING_SECONDS);
    for number in 0..(DRAWS_A_START * parts) as usize {
        let fresh;
        let game = match played.games.get(number) {
            Some(game) => game,
            None if seen.len() as i64 == parts => break,
            None if program.seconds > limit => {
                return Verdict::unsure(
                    "It is too slow to be started often enough to see every start.",
                );
            }
            None => {
                fresh = Game::open(
                    program,
                    &played.entrance,
                    first_start(rules),
                    1_000 + number as u32,
                    false,
                )
                .await;
                &fresh
            }
        };
        let turns = reading.follow(game, rules);
        let Some((opening, start)) = turns.first().and_then(|turn| Some((turn, turn.before?)))
        else {
            return Verdict::unsure("Its start could not be read from what it prints.")
                .shown_by(&game.steps);
        };
        let first = if opening.after == Some(start) && opening.computer_move(rules).is_none() {
            Mover::Player
        } else {
            Mover::Computer
        };
        if !wanted.contains(&start) {
            return Verdict::fail(format!("It started with {start}.")).shown_at(game, opening.step);
        } else if rules.first.is_some_and(|wanted| wanted != first)
            && opening.after.is_some()
            && reading.shows_a_move(game, opening.step, start, rules) == (first == Mover::Computer)
        {
            let side = rules.name_of(first);
            return Verdict::fail(format!("The {side} moved first.")).shown_at(game, opening.step);
        }
        seen.insert(part_of(start));
        starts.insert(start);
    }
    let why = match (wanted.into_iter().find(|it| !seen.contains(&part_of(*it))), starts.first()) {
        (None, _) => return Verdict::pass(),
        (_, Some(only)) if starts.len() == 1 => format!("It always starts with {only}."),
        (Some(start), _) => format!("It never starts with {start}."),
    };
    Verdict::fail(why).resting_on(played.example())
}
