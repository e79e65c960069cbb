//! Says why a position is won or lost, in the simplest terms that fit its rules.

mod one_pile;
mod several_piles;

use nim_protocol::{Move, Passage, Solution};

use super::ruleset::only_pile_left;
use super::words::join;
use super::{Solver, Terms, Words};

/// Sizes up to here are always worked out, so that a small pile shows its pattern too.
const SIZES_FOR_A_PATTERN: u32 = 300;

/// One position with what is needed to talk about it.
struct Lesson<'a> {
    words: Words<'a>,
    solver: &'a Solver<'a>,
    piles: &'a [u32],
}

impl Lesson<'_> {
    /// Every size that the solver knows, from 0.
    fn sizes(&self) -> std::ops::RangeInclusive<u32> {
        0..=largest_size(self.piles)
    }
}

fn largest_size(piles: &[u32]) -> u32 {
    piles.iter().copied().fold(SIZES_FOR_A_PATTERN, u32::max)
}

/// Who wins from `piles`, with which moves, and why.
pub(crate) fn solve(terms: &Terms, piles: &[u32]) -> Solution {
    let solver = Solver::new(&terms.rules, &[largest_size(piles)]);
    let lesson = Lesson { words: terms.words(), solver: &solver, piles };
    let moves = solver.winning_moves(piles);
    if terms.rules.is_over(piles) {
        let piece = lesson.words.piece();
        let text = format!("The player to move has lost: only the last {piece} is left.");
        return Solution { winning: false, moves, explanation: vec![Passage::Text(text)] };
    }

    let best = moves.first().copied();
    let mut explanation = vec![Passage::Text(match moves.as_slice() {
        [] => "The player to move loses against perfect play: there is no winning move.".into(),
        [only] => format!("The player to move wins: take {}.", lesson.words.taking(piles, *only)),
        _ if piles.len() == 1 => {
            let counts: Vec<u32> = moves.iter().map(|play| play.count).collect();
            format!("The player to move wins: take {}.", super::words::series(&counts, "or"))
        }
        _ => format!("The player to move wins, with any of {}.", join(&moves, ", ")),
    })];
    explanation.extend(match only_pile_left(piles) {
        Some(pile) => one_pile::explain(&lesson, piles[usize::from(pile)], best),
        None => several_piles::explain(&lesson, best),
    });
    if best.is_none() {
        let advice = "Your best chance is to take just 1 and wait for a mistake.";
        explanation.push(Passage::Text(advice.into()));
    }
    Solution { winning: best.is_some(), moves, explanation }
}

/// Why `best` wins from `piles`, as a phrase: "take 1 to leave 15, a multiple of 5".
pub(super) fn reason(terms: &Terms, solver: &Solver<'_>, piles: &[u32], best: Move) -> String {
    let lesson = Lesson { words: terms.words(), solver, piles };
    let left = super::after(piles, best);
    let taking = lesson.words.taking(piles, best);
    if terms.rules.is_over(&left) {
        format!("take {taking} and win at once")
    } else if only_pile_left(piles).is_some() {
        let size = left[usize::from(best.pile)];
        format!("take {taking} to leave {size}, {}", one_pile::safe_size(&lesson))
    } else {
        let why = several_piles::safe_position(&lesson, &left);
        format!("take {taking} to leave {}, {why}", join(&left, ", "))
    }
}

#[cfg(test)]
mod tests;
