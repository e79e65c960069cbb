//! `ending`: when the program stops, and whom it calls the winner.

use std::collections::BTreeSet;

use super::unreadable;
use crate::marking::game::Game;
use crate::marking::lines::Line;
use crate::marking::playable::End;
use crate::marking::reading::{Reading, Turn};
use crate::marking::referee::Match;
use crate::marking::rules::{Level, Mover, Rules};
use crate::marking::sheet::Ending;
use crate::marking::verdict::Verdict;

/// A game that was played by the rules to its end, and stopped there.
struct Finished<'a> {
    game: &'a Game,
    winner: Mover,
    /// All that was printed from the winning move on.
    lines: Vec<&'a Line>,
    /// Whether it ended on a new question with the last piece still there, which may be for taking that.
    may_go_on: bool,
}

impl Finished<'_> {
    /// The verdict on it, if it lacks the words that `why` says.
    fn lacks(&self, why: String) -> Verdict {
        match self.may_go_on {
            true => Verdict::unsure(format!("{why} It may be asking for the last move.")),
            false => Verdict::fail(why),
        }
    }
}

/// Whether the game stops at its end, and says who won. If the sheet `has_legal`, a crash on the
/// computer's turn is left to that check.
pub(in crate::marking) fn ending(
    played: &Match,
    rules: &Rules,
    check: &Ending,
    has_legal: bool,
) -> Verdict {
    let Some(reading) = &played.reading else { return unreadable(played) };
    let followed = played.followed(rules);
    let mid_game = followed.iter().flat_map(|(_, turns)| turns).filter(|turn| {
        turn.goes_on
            && turn.after > Some(rules.goal())
            && turn.before.is_none_or(|pile| pile > rules.goal())
    });
    let usual: BTreeSet<&str> = mid_game.flat_map(|turn| turn.step.shapes()).collect();
    let (mut finished, mut faults) = (Vec::new(), Vec::new());
    for (game, turns) in &followed {
        match stop(game, turns, reading, rules, &usual) {
            Ok(Some(game)) => finished.push(game),
            Ok(None) if game.last().is_broken() && (!has_legal || turns.len() < 2) => {
                let why = format!("Before the end of the game, it {}.", game.last().ending());
                faults.push(Verdict::fail(why).shown_by(&game.steps));
            }
            Ok(None) => {}
            Err(verdict) => faults.push(verdict),
        }
    }
    if let Some(verdict) = Verdict::worst(faults) {
        return verdict;
    }
    let found = match check.player.as_ref().zip(check.computer.as_ref()) {
        Some((player, computer)) => Verdict::worst(
            finished.iter().filter_map(|game| names_the_winner(game, player, computer, rules)),
        ),
        None => tells_winners_apart(&finished, &usual, rules),
    };
    let was_played = followed
        .iter()
        .filter(|(_, turns)| {
            turns.len() > 1 && turns.iter().all(|it| it.before.is_none_or(|pile| pile >= 0))
        })
        .count();
    let has_won = |side| finished.iter().any(|game| game.winner == side);
    let mut piles = followed.iter().flat_map(|(_, turns)| turns).filter_map(|turn| turn.pile);
    let could_win = piles.any(|pile| !rules.best_moves(pile, Level::Perfect).is_empty());
    found.unwrap_or_else(|| {
        match [Mover::Computer, Mover::Player].into_iter().find(|&it| !has_won(it)) {
            None => Verdict::pass(),
            Some(Mover::Player) if !could_win && finished.len() >= was_played => Verdict {
                why: "The computer cannot be beaten, so only its words were seen.".into(),
                ..Verdict::pass()
            },
            Some(side) => {
                let side = rules.name_of(side);
                Verdict::unsure(format!("No game could be followed to a win for the {side}."))
                    .shown_by(played.example())
            }
        }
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
    let goes_on_as_usual = || step.shapes().iter().rev().skip(1).any(|it| usual.contains(it));
    // The sheet does not say what counting past the end does, but it should not spoil the game.
    if last.before.is_some_and(|pile| pile < 0) {
        return match step.is_broken() || (last.goes_on && !last.refused && goes_on_as_usual()) {
            true => {
                let why = format!("Asked to count past the end, it {}.", step.ending());
                Err(Verdict::unsure(why).shown_at(game, step))
            }
            false => Ok(None),
        };
    }
    let is_clean = |turn: &Turn| turn.after.is_some() && turn.adds_up;
    let is_known = match index {
        0 => turn.computer_move(rules).is_some() && turn.adds_up && reached(turn.after),
        _ => turn.pile.is_some() && is_clean(&turns[index - 1]),
    };
    if turn.is_illegal(rules) || turn.wrong_last_move(rules).is_some() || turn.refused || !is_known
    {
        return Ok(None);
    }
    let took_last = turn.before.is_some_and(|pile| pile < rules.goal());
    let moves = turns[1..=index].iter().filter(|turn| !turn.refused).count();
    let winner = match (turn.before, turn.after) {
        (before, _) if reached(before) => match (rules.is_for_two() && moves % 2 == 0) == took_last
        {
            true => Mover::Player,
            false => Mover::Computer,
        },
        (_, Some(after)) if after < rules.goal() => Mover::Player,
        (_, after) if reached(after) => Mover::Computer,
        _ if step.end == End::Asks && (last.goes_on || last.after.is_some()) => return Ok(None),
        (_, Some(left)) => {
            let standing = game.standing(rules, left);
            return fail(format!("With {standing}, before the end, it {}.", step.ending()));
        }
        // It may have taken the last one itself.
        (Some(pile), None) if rules.goal() > 0 && rules.is_move(pile, pile) => return Ok(None),
        (Some(pile), None)
            if rules.could_finish(pile)
                && !rules.counts_up()
                && !(step.is_broken() && reading.shows_taken()) =>
        {
            Mover::Computer
        }
        (Some(pile), None) if step.end == End::Exits && reading.shows_pile() => {
            let why = format!(
                "With {} it ended: too early, or after a move that it did not show.",
                game.standing(rules, pile)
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
    } else if last.goes_on && took_last && !goes_on_as_usual() {
        let why = "After the last one was taken it asked again, and may have refused that move.";
        Err(Verdict::unsure(why).shown_at(game, step))
    } else if last.refused && last.pile > Some(rules.floor()) {
        let standing = game.standing(rules, rules.goal());
        fail(format!("With {standing}, it would not let the player take it."))
    } else if last.goes_on {
        fail("After the end of the game, it asked for another move.".into())
    } else if last.before == Some(rules.floor())
        && !rules.is_for_two()
        && reading.shows_a_move(game, step, rules.floor(), rules)
    {
        fail("After the player's last move, the computer moved again.".into())
    } else {
        Ok(Some(Finished {
            game,
            winner,
            may_go_on: step.end == End::Asks && last.after.or(last.before) > Some(rules.floor()),
            lines: turns[index..].iter().flat_map(|turn| &turn.step.lines).collect(),
        }))
    }
}

/// What is wrong, if the game does not announce the winner's words alone.
fn names_the_winner(
    finished: &Finished,
    player: &str,
    computer: &str,
    rules: &Rules,
) -> Option<Verdict> {
    let (right, wrong) = match finished.winner {
        Mover::Player => (player, computer),
        Mover::Computer => (computer, player),
    };
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    // For each time that `phrase` is printed, whether a number follows it, as in a tally.
    let mentions = |phrase: &str, other: &str| -> Vec<bool> {
        let (phrase, other) = (words(phrase), words(other));
        let is_tally =
            |rest: &str| rest.trim_start_matches([' ', ':', '=']).starts_with(char::is_numeric);
        let texts = finished.lines.iter().map(|line| words(&line.text));
        let texts =
            texts.map(|it| if other.contains(&phrase) { it.replace(&other, "") } else { it });
        texts.flat_map(|it| Vec::from_iter(it.split(&phrase).skip(1).map(is_tally))).collect()
    };
    let (rights, side) = (mentions(right, wrong), rules.name_of(finished.winner));
    let verdict = if mentions(wrong, right).contains(&false) {
        Verdict::fail(format!("The {side} won, but it printed \"{wrong}\"."))
    } else if rights.is_empty() {
        finished.lacks(format!("The {side} won, but it did not print \"{right}\"."))
    } else if !rights.contains(&false) {
        Verdict::unsure(format!("The {side} won, and it printed \"{right}\" only in a tally."))
    } else {
        return None;
    };
    Some(verdict.shown_by(&finished.game.steps))
}

/// What is wrong, if the lines that only an ending has do not depend on who won.
fn tells_winners_apart(
    finished: &[Finished],
    usual: &BTreeSet<&str>,
    rules: &Rules,
) -> Option<Verdict> {
    let said = |game: &Finished, part: fn(&Line) -> &str| -> BTreeSet<String> {
        let is_new = |line: &&&Line| line.shape.is_empty() || !usual.contains(line.shape.as_str());
        game.lines.iter().filter(is_new).map(|line| part(line).into()).collect()
    };
    let (texts, shapes) =
        (|game| said(game, |line| &line.text), |game| said(game, |line| &line.shape));
    if let Some(silent) = finished.iter().find(|game| texts(game).is_empty()) {
        let side = rules.name_of(silent.winner);
        return Some(
            silent
                .lacks(format!("It says nothing when the {side} wins."))
                .shown_by(&silent.game.steps),
        );
    }
    let (players, computers): (Vec<&Finished>, Vec<&Finished>) =
        finished.iter().partition(|game| game.winner == Mover::Player);
    let pairs = || players.iter().flat_map(|one| computers.iter().map(move |other| (*one, *other)));
    if let Some((same, other)) = pairs().find(|(one, other)| texts(one) == texts(other)) {
        // Which of two people moves first may be drawn by lot.
        let verdict = match rules.is_for_two() && finished.iter().any(|it| texts(it) != texts(same))
        {
            true => Verdict::unsure(
                "It says the same after a win by whoever moved first, and by the other.",
            ),
            false => same.lacks("It says the same whoever wins.".into()),
        };
        return Some(
            verdict
                .shown_by(&same.game.steps)
                .resting_on(&[&same.game.steps[..], &other.game.steps].concat()),
        );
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
