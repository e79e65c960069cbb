//! `ending` and `header`: what the program shows, and when it stops.

use std::collections::{BTreeMap, BTreeSet};

use super::computer::could_finish;
use super::unreadable;
use crate::marking::game::Game;
use crate::marking::lines::Line;
use crate::marking::playable::{End, Step};
use crate::marking::reading::{Reading, Turn};
use crate::marking::referee::Match;
use crate::marking::sheet::{Ending, Mover, Rules};
use crate::marking::verdict::Verdict;

/// A game that was played by the rules to its end, and stopped there.
struct Finished<'a> {
    game: &'a Game,
    winner: Mover,
    /// All that was printed from the winning move on.
    lines: Vec<&'a Line>,
}

/// Whether the game stops at its end, and says who won.
pub(in crate::marking) fn ending(played: &Match, rules: &Rules, check: &Ending) -> Verdict {
    let Some(reading) = &played.reading else { return unreadable(played) };
    let followed = played.followed(rules);
    let mid_game = followed.iter().flat_map(|(_, turns)| turns).filter(|turn| {
        turn.goes_on
            && turn.after > Some(rules.goal())
            && turn.before.is_none_or(|pile| pile > rules.goal())
    });
    let usual: BTreeSet<&str> = mid_game.flat_map(|turn| turn.step.shapes()).collect();
    let mut finished = Vec::new();
    for (game, turns) in &followed {
        match stop(game, turns, reading, rules, &usual) {
            Ok(game) => finished.extend(game),
            Err(verdict) => return verdict,
        }
    }
    let found = match check.player.as_ref().zip(check.computer.as_ref()) {
        Some((player, computer)) => {
            finished.iter().find_map(|game| names_the_winner(game, player, computer))
        }
        None => tells_winners_apart(&finished, &usual),
    };
    let unseen = [(Mover::Player, "player"), (Mover::Computer, "computer")]
        .into_iter()
        .find(|(side, _)| finished.iter().all(|game| game.winner != *side));
    found.unwrap_or_else(|| match unseen {
        Some((_, side)) => {
            Verdict::unsure(format!("No game could be followed to a win for the {side}."))
                .shown_by(&played.games[0].steps)
        }
        None => Verdict::pass(),
    })
}

/// How a game ended, unless some other slip spoiled it, or what is wrong with its end.
fn stop<'a>(
    game: &'a Game,
    turns: &[Turn<'a>],
    reading: &Reading,
    rules: &Rules,
    usual: &BTreeSet<&str>,
) -> Result<Option<Finished<'a>>, Verdict> {
    let Some(last) = turns.last() else { return Ok(None) };
    let fail = |why: String| Err(Verdict::fail(why).shown_at(game, last.step));
    let reached = |pile: Option<i64>| pile.is_some_and(|pile| pile <= rules.goal());
    let index = turns
        .iter()
        .position(|turn| reached(turn.before) || reached(turn.after))
        .unwrap_or(turns.len() - 1);
    let (turn, step) = (&turns[index], last.step);
    let is_clean = |turn: &Turn| turn.after.is_some() && turn.adds_up;
    if turn.is_illegal(rules)
        || turn.typed.is_none()
        || !(turn.pile.is_some() && turns[index - 1..index].iter().all(is_clean))
    {
        return Ok(None);
    }
    let winner = match (turn.before, turn.after) {
        (before, _) if reached(before) => Mover::Player,
        (_, Some(after)) if after < rules.goal() => Mover::Player,
        (_, after) if reached(after) => Mover::Computer,
        _ if step.end == End::Asks && (last.goes_on || last.after.is_some()) => return Ok(None),
        (_, Some(left)) => return fail(format!("With {left} still left, it {}.", step.ending())),
        (Some(pile), None)
            if could_finish(pile, rules) && !(step.is_broken() && reading.shows_taken()) =>
        {
            Mover::Computer
        }
        (Some(pile), None) if step.end == End::Exits && reading.shows_pile() => {
            let why = format!(
                "With {pile} left it ended: too early, or after a move that it did not show."
            );
            return Err(Verdict::unsure(why).shown_at(game, step));
        }
        _ => return Ok(None),
    };
    let is_new_question =
        |line: &Line| line.text.contains('?') && !usual.contains(line.shape.as_str());
    let is_bare_prompt =
        step.lines.last().is_none_or(|line| !line.text.contains(char::is_alphabetic));
    if step.is_broken() {
        fail(format!("At the end of the game it {}.", step.ending()))
    } else if last.goes_on && is_bare_prompt && step.lines.iter().any(is_new_question) {
        Err(Verdict::unsure(
            "After the end it asks something, which may be for a move or for another game.",
        )
        .shown_at(game, step))
    } else if last.goes_on {
        fail("After the end of the game, it asked for another move.".into())
    } else if last.before == Some(rules.floor()) && reading.shows_a_move(step, rules.floor()) {
        fail("After the player's last move, the computer moved again.".into())
    } else {
        Ok(Some(Finished {
            game,
            winner,
            lines: turns[index..].iter().flat_map(|turn| &turn.step.lines).collect(),
        }))
    }
}

/// What is wrong, if the game does not print the winner's words alone.
fn names_the_winner(finished: &Finished, player: &str, computer: &str) -> Option<Verdict> {
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let says =
        |phrase: &str| finished.lines.iter().any(|line| words(&line.text).contains(&words(phrase)));
    let (side, right, wrong) = match finished.winner {
        Mover::Player => ("player", player, computer),
        Mover::Computer => ("computer", computer, player),
    };
    let why = match (says(right), says(wrong)) {
        (true, false) => return None,
        (_, true) => format!("The {side} won, but it printed \"{wrong}\"."),
        (false, false) => format!("The {side} won, but it did not print \"{right}\"."),
    };
    Some(Verdict::fail(why).shown_by(&finished.game.steps))
}

/// What is wrong, if the lines that only an ending has do not depend on who won.
fn tells_winners_apart(finished: &[Finished], usual: &BTreeSet<&str>) -> Option<Verdict> {
    let said = |game: &Finished, part: fn(&Line) -> &str| -> BTreeSet<String> {
        let is_new = |line: &&&Line| line.shape.is_empty() || !usual.contains(line.shape.as_str());
        game.lines.iter().filter(is_new).map(|line| part(line).into()).collect()
    };
    let (texts, shapes) =
        (|game| said(game, |line| &line.text), |game| said(game, |line| &line.shape));
    if let Some(silent) = finished.iter().find(|game| texts(game).is_empty()) {
        let side = if silent.winner == Mover::Player { "player" } else { "computer" };
        return Some(
            Verdict::fail(format!("It says nothing when the {side} wins."))
                .shown_by(&silent.game.steps),
        );
    }
    let (players, computers): (Vec<&Finished>, Vec<&Finished>) =
        finished.iter().partition(|game| game.winner == Mover::Player);
    let pairs = || players.iter().flat_map(|one| computers.iter().map(move |other| (*one, *other)));
    if let Some((same, _)) = pairs().find(|(one, other)| texts(one) == texts(other)) {
        return Some(Verdict::fail("It says the same whoever wins.").shown_by(&same.game.steps));
    }
    // "Player 1 wins" and "Player 2 wins" have one shape, but each is always the same.
    let is_constant = [&players, &computers]
        .iter()
        .all(|games| games.iter().all(|game| texts(game) == texts(games[0])));
    let overlaps = |one: BTreeSet<String>, other: BTreeSet<String>| {
        one.is_subset(&other) || other.is_subset(&one)
    };
    let (unclear, _) = pairs().find(|(one, other)| {
        overlaps(texts(one), texts(other)) || (!is_constant && overlaps(shapes(one), shapes(other)))
    })?;
    Some(
        Verdict::unsure("One winner gets no words that the other does not.")
            .shown_by(&unclear.game.steps),
    )
}

/// How many of `piece` each line of `step` draws, and each block of like lines, as a pile in rows is.
fn drawings(step: &Step, piece: char) -> impl Iterator<Item = i64> {
    step.lines.chunk_by(|one, next| one.shape == next.shape).flat_map(move |rows| {
        let amounts = rows.iter().flat_map(|row| &row.amounts);
        let each: Vec<i64> =
            amounts.filter(|it| it.piece == Some(piece)).map(|it| it.value).collect();
        let together = (rows.len() > 1).then(|| each.iter().sum());
        each.into_iter().chain(together)
    })
}

/// Whether each turn shows its number, and the pile drawn with `piece`.
pub(in crate::marking) fn header(played: &Match, rules: &Rules, piece: char) -> Verdict {
    if let Some(game) = played.games.first().filter(|game| game.play().len() > 1)
        && played.games.iter().flat_map(Game::play).all(|step| {
            !step.output.contains(&format!("{piece}{piece}"))
                && drawings(step, piece).all(|count| count < 2)
        })
    {
        return Verdict::fail(format!("It never draws the pile with {piece}."))
            .shown_by(&game.steps);
    }
    let mut followed = played.followed(rules);
    followed.retain(|(_, turns)| {
        turns.iter().all(|turn| {
            !turn.refused
                && turn.before.is_some()
                && !turn.is_illegal(rules)
                && !turn.step.is_broken()
        })
    });
    let Some((example, _)) = followed.iter().find(|(_, turns)| turns.len() > 2) else {
        return unreadable(played);
    };
    // For each amount in each kind of line: whether it has counted the turns, and whether it has counted at all.
    let mut counters: Option<BTreeMap<(&str, usize), bool>> = None;
    for (game, turns) in &followed {
        let mut turn_count = 0;
        for turn in turns {
            let computers =
                turn.before.filter(|_| turn.typed.is_some() || turn.before != turn.after);
            let mut drawings = drawings(turn.step, piece);
            for pile in
                [computers, turn.after].into_iter().flatten().filter(|&pile| pile > rules.goal())
            {
                turn_count += 1;
                if !drawings.any(|count| count == pile) {
                    return Verdict::fail(format!(
                        "A turn that began with {pile} left did not show {pile} of {piece}."
                    ))
                    .shown_at(game, turn.step);
                }
            }
        }
        let mut series: BTreeMap<(&str, usize), Vec<i64>> = BTreeMap::new();
        for line in turns.iter().flat_map(|turn| &turn.step.lines) {
            for (index, amount) in
                line.amounts.iter().enumerate().filter(|(_, amount)| amount.piece.is_none())
            {
                series.entry((&line.shape, index)).or_default().push(amount.value);
            }
        }
        if turn_count >= 4 {
            series.retain(|_, values| {
                values.windows(2).all(|pair| pair[1] >= pair[0])
                    && values[0] <= 2
                    && values.last() > values.first()
            });
            let is_exact = |values: &Vec<i64>| {
                values.len() >= turn_count
                    && values.iter().copied().take(turn_count).eq(1..=turn_count as i64)
            };
            let counters =
                counters.get_or_insert_with(|| series.keys().map(|slot| (*slot, true)).collect());
            counters.retain(|slot, exact| {
                series.get(slot).map(|values| *exact &= is_exact(values)).is_some()
            });
        }
    }
    match counters.unwrap_or_default().into_values().max() {
        Some(true) => Verdict::pass(),
        Some(false) => {
            Verdict::unsure("It counts something, but not the turns from 1, one by one.")
                .shown_by(&example.steps)
        }
        None => Verdict::fail("The turns do not show their numbers.").shown_by(&example.steps),
    }
}
