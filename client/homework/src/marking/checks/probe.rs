//! Plays a game a second time, with bad answers slipped in. Since each good answer gets the same
//! seed as before, a program that refuses them goes on just as it did.

use super::unreadable;
use crate::marking::game::Game;
use crate::marking::harness::Harness;
use crate::marking::playable::{End, Playable, Step};
use crate::marking::reading::Turn;
use crate::marking::referee::Match;
use crate::marking::rules::Rules;
use crate::marking::verdict::Verdict;

/// The worst of `verdicts`, of which there are none if no game had a place for a bad answer.
pub(super) fn worst(verdicts: Vec<Verdict>, played: &Match) -> Verdict {
    Verdict::worst(verdicts).unwrap_or_else(|| unreadable(played))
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

/// Whether `bad` answers, typed before the line that led to step `at`, leave `game` as it was.
pub(super) async fn probe(
    program: &mut Harness<impl Playable>,
    played: &Match,
    game: &Game,
    at: usize,
    bad: &[String],
    rules: &Rules,
) -> Verdict {
    let (refusals, again) = replay(program, played, game, at, bad).await;
    let Some(last_refusal) = refusals.last() else { return unreadable(played) };
    let (earlier, later) = again.steps.split_at(at);
    let run = [earlier, &refusals, later].concat();
    let shown = &run[..run.len().min(at + refusals.len() + 1)];
    let last_bad = at + refusals.len() - 1;
    let words =
        bad[..refusals.len()].iter().map(|it| if it.is_empty() { "an empty line" } else { it });
    let words = Vec::from_iter(words);
    let typed = words.join(", then ");
    if last_refusal.end != End::Asks {
        return Verdict::fail(format!("Given {typed}, it {}.", last_refusal.ending()))
            .shown_by(shown);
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
            .shown_by(shown);
    }
    let unsure = Verdict::unsure(format!("Given {typed} and then {good}, it went on differently, and its moves could not be compared.")).shown_by(shown);
    let Some(reading) = &played.reading else { return unsure };
    let (expected, got) = (reading.follow(game, rules), reading.follow(&again, rules));
    let course = |turn: &Turn| (turn.before, turn.after, turn.step.end, turn.goes_on, turn.adds_up);
    let Some(index) = (0..expected.len().max(got.len()))
        .find(|&index| expected.get(index).map(course) != got.get(index).map(course))
    else {
        let said = &again.last().output;
        if !rules.is_for_two() || *said == game.last().output {
            return Verdict::pass();
        }
        // The piles cannot show a turn that has passed to the other person, but the winner does.
        let alike = Vec::from_iter(played.games.iter().filter(|it| it.last().output == *said));
        let is_the_others = |other: &&Game| other.play().len() % 2 != game.play().len() % 2;
        if alike.is_empty() || !alike.iter().all(is_the_others) {
            return unsure;
        }
        let why =
            format!("Given {typed}, it went on to the other player, instead of asking again.");
        return Verdict::fail(why).shown_by(&run[..=last_bad]).resting_on(&run);
    };
    // Its computer may have drawn its next move again while refusing, and that is no fault.
    let is_only_luck = got.get(index).zip(expected.get(index)).is_some_and(|(turn, before)| {
        let is_sound = turn.is_shown
            && turn.adds_up
            && turn.computer_move(rules).is_some()
            && !turn.is_illegal(rules);
        let moved = turn.pile.is_some_and(|pile| {
            refusals.iter().any(|step| reading.shows_a_move(game, step, pile, rules))
        });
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
    let pile = expected.get(at.saturating_sub(game.opening)).and_then(|turn| turn.pile);
    let (asked, next) = (game.steps[at - 1].question(), game.steps[at].question());
    let is_accepted = |step: &Step| match pile {
        Some(pile) => reading.shows_a_move(game, step, pile, rules),
        None => step.question() == next && next != asked,
    };
    let is_a_refusal = |step: &Step| match pile {
        Some(_) => {
            reading.is_a_refusal(step) || (reading.asks_for_move(step) && reading.shows_taken())
        }
        None => step.question() != next,
    };
    let (what, end) = match refusals.iter().position(is_accepted) {
        // Playing 0 looks just like refusing it and losing the turn.
        Some(index) if pile.is_some() && !rules.is_for_two() && words[index] == "0" => {
            ("went on to the computer's move, instead of asking again".into(), at + index)
        }
        Some(index) => (format!("accepted {}, instead of asking again", words[index]), at + index),
        None if refusals.iter().all(is_a_refusal) => {
            let mut pairs = again.steps.iter().zip(&game.steps);
            let first = pairs.position(|(got, expected)| got.output != expected.output);
            (
                format!("asked again, but then did not play the next answer, {good}, as it should"),
                (first.unwrap_or(at).max(at) + refusals.len()).min(run.len() - 1),
            )
        }
        None => ("let that change the game, instead of asking again".into(), last_bad),
    };
    Verdict::fail(format!("Given {typed}, it {what}.")).shown_by(&run[..=end]).resting_on(&run)
}
