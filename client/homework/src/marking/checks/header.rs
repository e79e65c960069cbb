//! `header`: what each turn shows.

use std::collections::BTreeMap;

use super::unreadable;
use crate::marking::game::Game;
use crate::marking::playable::Step;
use crate::marking::referee::Match;
use crate::marking::rules::Rules;
use crate::marking::verdict::Verdict;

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
            .shown_by(&game.steps)
            .wrong_at(None);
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
            let computers = turn.before.filter(|_| {
                !rules.is_for_two() && (turn.typed.is_some() || turn.before != turn.after)
            });
            let mut drawings = drawings(turn.step, piece);
            for pile in
                [computers, turn.after].into_iter().flatten().filter(|&pile| pile > rules.goal())
            {
                turn_count += 1;
                let (standing, pile) = (game.standing(rules, pile), game.turned(rules, pile));
                if pile > 0 && !drawings.any(|count| count == pile) {
                    return Verdict::fail(format!(
                        "A turn that began with {standing} did not show {pile} of {piece}."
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
        None => Verdict::fail("The turns do not show their numbers.")
            .shown_by(&example.steps)
            .wrong_at(None),
    }
}
