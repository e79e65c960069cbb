//! `start` and `moves`: whether the program asks again after a bad answer.
//!
//! A game is played a second time, with bad answers slipped in. Since each good answer
//! gets the same seed as before, a program that refuses them goes on just as it did.

use std::collections::BTreeSet;

use super::unreadable;
use crate::marking::game::{Entrance, Game, first_start};
use crate::marking::harness::Harness;
use crate::marking::playable::{End, Playable, Step};
use crate::marking::reading::Turn;
use crate::marking::referee::Match;
use crate::marking::sheet::{BadMove, Mover, Moves, Rules};
use crate::marking::verdict::{Outcome, Verdict};

/// How many games each bad answer is tried in.
const TRIES: usize = 4;
/// Draws for each possible start, which miss a fair one less than once in a million.
const DRAWS_A_START: i64 = 15;

/// Whether the program asks for the start until it is large enough, and plays with that.
pub(in crate::marking) async fn asked_start(
    program: &mut Harness<impl Playable>,
    played: &Match,
    rules: &Rules,
) -> Verdict {
    let Some(at) = played.entrance.answers.iter().position(Option::is_none) else {
        let entrance = Entrance { answers: vec![None], ..played.entrance.clone() };
        let game = Game::open(program, &entrance, first_start(rules), 0, false).await;
        let why = format!(
            "Given {} for its first question, it {}.",
            game.start.unwrap_or_default(),
            game.last().ending()
        );
        let is_about_the_start = game.steps[0].output.contains(&rules.smallest.to_string());
        return if is_about_the_start { Verdict::fail(why) } else { Verdict::unsure(why) }
            .shown_by(&game.steps);
    };
    for (game, turns) in played
        .followed(rules)
        .iter()
        .filter(|_| played.reading.as_ref().is_some_and(|it| !it.keeps_start))
    {
        let shown = turns.iter().take(2).find_map(|turn| turn.pile.or(turn.before));
        if let Some((typed, shown)) = game.start.zip(shown).filter(|(typed, shown)| typed != shown)
        {
            return Verdict::fail(format!("Given a start of {typed}, it played with {shown}."))
                .shown_by(&game.steps);
        }
    }
    let small = rules.smallest - 1;
    let mut verdicts = Vec::new();
    for (bad, game) in [vec![small], vec![small / 2], vec![small / 2, small]]
        .iter()
        .cycle()
        .zip(&played.games)
        .take(6)
    {
        let bad: Vec<String> = bad.iter().map(i64::to_string).collect();
        verdicts.push(probe(program, played, game, at + 1, &bad, rules).await);
        if verdicts.last().is_some_and(|verdict| verdict.outcome == Outcome::Fail) {
            return worst(verdicts, played);
        }
    }
    let mut after = Vec::new();
    for start in [Some(small), Some(rules.smallest), first_start(rules)] {
        after.push(Game::open(program, &played.entrance, start, 0, false).await);
    }
    let [refused, smallest, accepted] =
        [0, 1, 2].map(|index| after[index].steps.get(at + 1).map(Step::shapes));
    if smallest == refused && smallest != accepted {
        return Verdict::fail(format!("It refused a start of {}.", rules.smallest))
            .shown_by(&after[1].steps);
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
    let (mut seen, limit) = (BTreeSet::new(), program.cpu_seconds + 5.0);
    for number in 0..(DRAWS_A_START * wanted.clone().count() as i64) as usize {
        let fresh;
        let game = match played.games.get(number) {
            Some(game) => game,
            None if wanted.clone().all(|start| seen.contains(&start)) => break,
            None if program.cpu_seconds > limit => {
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
            && reading.shows_a_move(opening.step, start) == (first == Mover::Computer)
        {
            let side = if first == Mover::Player { "player" } else { "computer" };
            return Verdict::fail(format!("The {side} moved first.")).shown_at(game, opening.step);
        }
        seen.insert(start);
    }
    match wanted.into_iter().find(|start| !seen.contains(start)) {
        Some(start) => Verdict::fail(format!("It never starts with {start}.")),
        None => Verdict::pass(),
    }
}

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
            && rules.moves(pile).contains(&typed)
            && pile - typed >= rules.goal()
        {
            return Verdict::fail(format!(
                "With {pile} left, it would not let the player take {typed}."
            ))
            .shown_at(game, turn.step);
        }
    }
    let anywhere =
        check.bad.iter().copied().filter(|bad| matches!(bad, BadMove::Number(_) | BadMove::Text));
    let mut series: Vec<Vec<BadMove>> = check.bad.iter().map(|&bad| vec![bad]).collect();
    series.push(anywhere.clone().chain(anywhere).collect());
    let mut verdicts = Vec::new();
    for bad in series.iter().filter(|bad| !bad.is_empty()) {
        verdicts.push(try_bad_moves(program, played, bad, rules).await);
        if verdicts.last().is_some_and(|verdict| verdict.outcome == Outcome::Fail) {
            break;
        }
    }
    let mut verdict = worst(verdicts, played);
    for &noted in &check.noted {
        let remark = try_bad_moves(program, played, &[noted], rules).await;
        if remark.outcome == Outcome::Fail {
            verdict.why = format!("{} Costs nothing: {}", verdict.why, remark.why).trim().into();
            if verdict.transcript.is_empty() {
                verdict.transcript = remark.transcript;
            }
        }
    }
    verdict
}

/// Tries `bad` moves in a row, early and late in several games.
async fn try_bad_moves(
    program: &mut Harness<impl Playable>,
    played: &Match,
    bad: &[BadMove],
    rules: &Rules,
) -> Verdict {
    let mut verdicts = Vec::new();
    let games = played.games.iter().enumerate();
    for (number, game) in games.clone().step_by(2).chain(games.skip(1).step_by(2)) {
        let turns =
            played.reading.as_ref().map(|reading| reading.follow(game, rules)).unwrap_or_default();
        let spell = |bad: &BadMove, pile: Option<i64>| match bad {
            BadMove::Number(count) => Some(count.to_string()),
            BadMove::Text => Some("abc".into()),
            BadMove::Last => {
                pile.filter(|pile| rules.take.contains(pile)).map(|pile| pile.to_string())
            }
            BadMove::TooMany => rules
                .take
                .iter()
                .find(|&&count| pile.is_some_and(|pile| count > pile))
                .map(i64::to_string),
        };
        // After a move that the referee chose in order to win, a lost turn is sure to show.
        let mut places = (1 + number / 2 % 2..game.play().len()).filter_map(|index| {
            let pile =
                turns.get(index).and_then(|turn| turn.pile).filter(|&pile| pile > rules.goal());
            let texts: Option<Vec<String>> = bad.iter().map(|bad| spell(bad, pile)).collect();
            Some((index, pile, texts.filter(|_| pile.is_some() || turns.is_empty())?))
        });
        if let Some((index, pile, texts)) = places.next() {
            let mut verdict =
                probe(program, played, game, game.opening + index, &texts, rules).await;
            if let Some((pile, rest)) = pile.zip(verdict.why.strip_prefix("Given")) {
                verdict.why = format!("With {pile} left, given{rest}");
            }
            verdicts.push(verdict);
        }
        if verdicts.len() == TRIES
            || verdicts.last().is_some_and(|verdict| verdict.outcome == Outcome::Fail)
        {
            break;
        }
    }
    // A perfect computer may never leave a pile from which that move could be made.
    let could_not_arise =
        verdicts.is_empty() && played.reading.is_some() && played.games.len() > 2 * TRIES;
    if could_not_arise && matches!(bad, [BadMove::Last | BadMove::TooMany]) {
        Verdict::pass()
    } else {
        worst(verdicts, played)
    }
}

fn worst(verdicts: Vec<Verdict>, played: &Match) -> Verdict {
    let rank = |verdict: &Verdict| {
        [Outcome::Fail, Outcome::Unsure, Outcome::Pass].iter().position(|it| *it == verdict.outcome)
    };
    verdicts.into_iter().min_by_key(rank).unwrap_or_else(|| unreadable(played))
}

/// Plays `game` again, with `bad` typed before the line that led to step `at`. Returns the
/// steps that those caused, and the game without them.
async fn replay(
    program: &mut Harness<impl Playable>,
    played: &Match,
    game: &Game,
    at: usize,
    bad: &[String],
) -> (Vec<Step>, Game) {
    let steps = vec![program.start(&played.entrance.target, game.seed, false).await];
    let (mut again, mut refusals) = (Game { steps, ..*game }, Vec::<Step>::new());
    for (index, step) in game.steps.iter().enumerate().skip(1) {
        for text in bad.iter().filter(|_| index == at && again.last().end == End::Asks) {
            refusals.push(program.answer(text, 0).await);
            if refusals.last().is_some_and(|step| step.end != End::Asks) {
                return (refusals, again);
            }
        }
        again.answer(program, step.typed.as_deref().unwrap_or_default()).await;
    }
    (refusals, again)
}

async fn probe(
    program: &mut Harness<impl Playable>,
    played: &Match,
    game: &Game,
    at: usize,
    bad: &[String],
    rules: &Rules,
) -> Verdict {
    let (refusals, again) = replay(program, played, game, at, bad).await;
    let Some(last_refusal) = refusals.last() else { return unreadable(played) };
    let shown: Vec<Step> = again.steps[..at]
        .iter()
        .chain(&refusals)
        .chain(again.steps[at..].iter().take(3))
        .cloned()
        .collect();
    let typed = bad[..refusals.len()].join(", then ");
    if last_refusal.end != End::Asks {
        return Verdict::fail(format!("Given {typed}, it {}.", last_refusal.ending()))
            .shown_by(&shown);
    }
    fn printed(game: &Game) -> Vec<(&str, End)> {
        game.steps.iter().map(|step| (step.output.as_str(), step.end)).collect()
    }
    if printed(&again) == printed(game) {
        return Verdict::pass();
    }
    let good = game.steps[at].typed.as_deref().unwrap_or_default();
    if let Some(broken) =
        again.steps.get(at).filter(|step| step.is_broken() && !game.steps[at].is_broken())
    {
        return Verdict::fail(format!("Given {typed} and then {good}, it {}.", broken.ending()))
            .shown_by(&shown);
    }
    let unsure = Verdict::unsure(format!("Given {typed} and then {good}, it went on differently, and its moves could not be compared.")).shown_by(&shown);
    let Some(reading) = &played.reading else { return unsure };
    let (expected, got) = (reading.follow(game, rules), reading.follow(&again, rules));
    let course = |turn: &Turn| (turn.before, turn.after, turn.step.end, turn.goes_on, turn.adds_up);
    let Some(index) = (0..expected.len().max(got.len()))
        .find(|&index| expected.get(index).map(course) != got.get(index).map(course))
    else {
        return Verdict::pass();
    };
    // Its computer may have drawn its next move again while refusing, and that is no fault.
    let is_only_luck = got.get(index).zip(expected.get(index)).is_some_and(|(turn, before)| {
        let is_sound = turn.is_shown
            && turn.adds_up
            && turn.computer_move(rules).is_some()
            && !turn.is_illegal(rules);
        let moved = turn
            .pile
            .is_some_and(|pile| refusals.iter().any(|step| reading.shows_a_move(step, pile)));
        is_sound
            && !moved
            && turn.before == before.before
            && game.opening + index == at.max(game.opening + 1)
    });
    if is_only_luck {
        return Verdict::pass();
    } else if printed(&replay(program, played, game, at, &[]).await.1) != printed(game) {
        return unsure;
    }
    Verdict::fail(format!(
        "Given {typed}, it accepted a bad answer or let it change the game, instead of just asking again."
    ))
    .shown_by(&shown)
}
