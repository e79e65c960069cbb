//! Says why a position is won or lost, in the simplest terms that fit its rules.

mod one_pile;
mod several_piles;

use nim_protocol::{Move, Passage, Solution};

use super::words::join;
use super::{Position, Ruleset, Solver};

/// Sizes up to here are always worked out, so that a small pile shows its pattern too.
const SIZES_FOR_A_PATTERN: u32 = 300;

/// One position with what is needed to talk about it.
struct Subject<'a> {
    rules: &'a Ruleset,
    solver: &'a Solver<'a>,
    piles: &'a Position,
}

impl Subject<'_> {
    /// Every size that the solver knows, from 0.
    fn sizes(&self) -> std::ops::RangeInclusive<u32> {
        0..=largest_size(self.piles)
    }
}

fn largest_size(piles: &[u32]) -> u32 {
    piles.iter().copied().fold(SIZES_FOR_A_PATTERN, u32::max)
}

/// Who wins from `piles`, with which moves, and why.
pub(crate) fn solve(rules: &Ruleset, piles: &Position) -> Solution {
    let solver = Solver::new(rules, &[largest_size(piles)]);
    let subject = Subject { rules, solver: &solver, piles };
    let moves = solver.winning_moves(piles);
    if piles.is_over(rules) {
        let piece = rules.piece();
        let text = format!("The player to move has lost: only the last {piece} is left.");
        return Solution { winning: false, moves, explanation: vec![Passage::Text(text)] };
    }

    let best = moves.first().copied();
    let mut explanation = vec![Passage::Text(match moves.as_slice() {
        [] => "The player to move loses against perfect play: there is no winning move.".into(),
        [only] => format!("The player to move wins: take {}.", rules.taking(piles, *only)),
        _ if piles.len() == 1 => {
            let counts: Vec<u32> = moves.iter().map(|play| play.count).collect();
            format!("The player to move wins: take {}.", super::words::series(&counts, "or"))
        }
        _ => format!("The player to move wins, with any of {}.", join(&moves, ", ")),
    })];
    explanation.extend(match piles.only_pile_left() {
        Some(pile) => one_pile::explain(&subject, piles[usize::from(pile)], best),
        None => several_piles::explain(&subject, best),
    });
    if best.is_none() {
        let advice = "Your best chance is to take just 1 and wait for a mistake.";
        explanation.push(Passage::Text(advice.into()));
    }
    Solution { winning: best.is_some(), moves, explanation }
}

/// Why `best` wins from `piles`, as a phrase: "take 1 to leave 15, a multiple of 5".
pub(super) fn reason(rules: &Ruleset, solver: &Solver<'_>, piles: &Position, best: Move) -> String {
    let subject = Subject { rules, solver, piles };
    let left = piles.after(best);
    let taking = rules.taking(piles, best);
    if left.is_over(rules) {
        format!("take {taking} and win at once")
    } else if piles.only_pile_left().is_some() {
        let size = left[usize::from(best.pile)];
        format!("take {taking} to leave {size}, {}", one_pile::safe_size(&subject))
    } else {
        let why = several_piles::safe_position(&subject, &left);
        format!("take {taking} to leave {}, {why}", join(&left, ", "))
    }
}

#[cfg(test)]
mod tests;
