//! Who wins, by Grundy values.
//!
//! A pile's value is the least number that is not the value of a pile one move
//! away. The player to move wins when the XOR of the values is not 0. When the
//! last piece loses, the answer flips if every value is 0 or 1.
//!
//! Where a move limits the next, a pile has no such value. Zeckendorf's sums decide instead.

use nim_protocol::{Last, Move};

use super::rule::Rule;
use super::{Position, Ruleset};

/// Answers for one position, and all that moves lead to from it.
pub struct Solver<'a> {
    rules: &'a Ruleset,
    /// Each size's value under a list of takes, for each pile or for all alike. Other rules have a formula.
    tables: Vec<Vec<u8>>,
}

impl<'a> Solver<'a> {
    /// Prepares for positions with no pile larger than the largest of `piles`.
    pub fn new(rules: &'a Ruleset, piles: &Position) -> Self {
        Self::reaching(rules, piles, 0)
    }

    /// The same, and for piles of up to `size` in any case.
    pub(crate) fn reaching(rules: &'a Ruleset, piles: &Position, size: u32) -> Self {
        let largest = piles.iter().copied().fold(size, u32::max);
        let table = |pile: usize| {
            let mut values: Vec<u8> = Vec::new();
            let Rule::List(counts) = piles.rule(rules, pile) else { return values };
            for size in 0..=largest {
                let reachable = counts
                    .iter()
                    .map_while(|&count| size.checked_sub(count))
                    .fold(0_u32, |seen, left| seen | 1 << values[left as usize]);
                values.push(reachable.trailing_ones() as u8);
            }
            values
        };
        Self { rules, tables: (0..piles.pile_rules().len().max(1)).map(table).collect() }
    }

    /// What one of `piles` would count as, if it had this `size`.
    pub(crate) fn value(&self, piles: &Position, pile: usize, size: u32) -> u32 {
        match piles.rule(self.rules, pile) {
            Rule::Any => size,
            Rule::UpTo(most) => size % (most + 1),
            Rule::List(_) => self.tables.get(pile).unwrap_or(&self.tables[0])[size as usize].into(),
            // An odd pile counts as its half does, and an even one as half its size, but for the smallest.
            Rule::Half => match size >> size.trailing_ones() {
                0 => size.min(1),
                2 => 0,
                even => even / 2,
            },
            Rule::Twice(most) => fibonacci_parts(size).last().is_some_and(|&it| it <= most).into(),
        }
    }

    /// What each pile counts as.
    pub(crate) fn values(&self, piles: &Position) -> impl Iterator<Item = u32> {
        piles.iter().enumerate().map(|(pile, &size)| self.value(piles, pile, size))
    }

    /// Whether the last piece loses and the position is at the point where that matters.
    pub(crate) fn is_twisted(&self, piles: &Position) -> bool {
        self.rules.last == Last::Loses && self.values(piles).all(|value| value <= 1)
    }

    /// Whether the player to move can force a win.
    pub fn is_winning(&self, piles: &Position) -> bool {
        (self.values(piles).fold(0, |sum, value| sum ^ value) != 0) != self.is_twisted(piles)
    }

    /// Every move that leaves the opponent lost, in order of pile and count.
    pub fn winning_moves(&self, piles: &Position) -> Vec<Move> {
        let values: Vec<u32> = self.values(piles).collect();
        let sum = values.iter().fold(0, |sum, value| sum ^ value);
        let large = values.iter().filter(|&&value| value > 1).count();
        let mut moves = Vec::new();
        for (pile, &value) in values.iter().enumerate() {
            let is_twisted = self.rules.last == Last::Loses && large == usize::from(value > 1);
            let counts = self.counts_to_reach(piles, pile, sum ^ value ^ u32::from(is_twisted));
            moves.extend(counts.into_iter().map(|count| Move { pile: pile as u8, count }));
        }
        moves
    }

    fn counts_to_reach(&self, piles: &Position, pile: usize, target: u32) -> Vec<u32> {
        let size = piles[pile];
        let mut counts = match piles.rule(self.rules, pile) {
            Rule::Any => vec![size.saturating_sub(target)],
            Rule::UpTo(most) => vec![size.saturating_sub(target) % (most + 1)],
            Rule::List(counts) => counts.to_vec(),
            Rule::Half => (1..=(size / 2).max(1)).collect(),
            Rule::Twice(most) => return smallest_parts_to_take(size, most),
        };
        counts.retain(|&count| {
            (1..=size).contains(&count) && self.value(piles, pile, size - count) == target
        });
        counts
    }
}

/// `size` as a sum of 1, 2, 3, 5, 8 and so on, each the biggest that fits.
pub(crate) fn fibonacci_parts(mut size: u32) -> Vec<u32> {
    let (mut part, mut next, mut parts) = (1, 2, Vec::new());
    while next <= size {
        (part, next) = (next, part + next);
    }
    while size > 0 {
        if part <= size {
            parts.push(part);
            size -= part;
        }
        (part, next) = (next - part, part);
    }
    parts
}

/// A move wins if it takes the smallest few parts whole, and the next is more than twice that.
fn smallest_parts_to_take(size: u32, most: u32) -> Vec<u32> {
    let (mut parts, mut taken, mut counts) = (fibonacci_parts(size), 0, Vec::new());
    while let Some(part) = parts.pop() {
        taken += part;
        if taken <= most && parts.last().is_none_or(|&next| next > 2 * taken) {
            counts.push(taken);
        }
    }
    counts
}

#[cfg(test)]
pub(crate) mod tests {
    use std::collections::HashMap;

    use nim_protocol::{GameKind, PileRule, Setup, Take, TypedTake, Wish};

    use super::*;
    use crate::Asked;

    /// `any`, every range up to 1-8, and every list of numbers up to 8 that includes 1.
    pub(crate) fn many_rulesets() -> impl Iterator<Item = Ruleset> {
        (0..128_u32)
            .map(|bits| {
                Take::List((1..=8).filter(|n| (bits << 1 | 1) >> (n - 1) & 1 == 1).collect())
            })
            .chain([Take::Any])
            .flat_map(|take| {
                [Last::Wins, Last::Loses].map(|last| Ruleset::with(take.clone(), last))
            })
    }

    fn legal_moves(rules: &Ruleset, piles: &Position) -> Vec<Move> {
        (0..)
            .zip(piles.iter())
            .flat_map(|(pile, &size)| (1..=size).map(move |count| Wish { pile: Some(pile), count }))
            .filter_map(|wish| piles.check(rules, wish).ok())
            .collect()
    }

    fn search(
        rules: &Ruleset,
        piles: &Position,
        known: &mut HashMap<Position, Vec<Move>>,
    ) -> Vec<Move> {
        if let Some(moves) = known.get(piles) {
            return moves.clone();
        }
        let mut moves = legal_moves(rules, piles);
        moves.retain(|&play| search(rules, &piles.after(play), known).is_empty());
        known.insert(piles.clone(), moves.clone());
        moves
    }

    #[test]
    fn the_solver_agrees_with_exhaustive_search() {
        let mut checked = 0;
        for rules in many_rulesets() {
            let mut known = HashMap::new();
            for start in [&[60][..], &[13, 13], &[3, 5, 9], &[2, 2, 2, 4]] {
                search(&rules, &Position::of(start), &mut known);
            }
            let solver = Solver::new(&rules, &Position::of([60]));
            for (piles, moves) in known {
                assert_eq!(solver.winning_moves(&piles), moves, "{rules:?} {piles:?}");
                assert_eq!(solver.is_winning(&piles), !moves.is_empty(), "{rules:?} {piles:?}");
                checked += 1;
            }
        }
        assert!(checked > 150_000, "only {checked} positions");
    }

    /// Starts of the games whose piles have rules of their own.
    pub(crate) fn own_rule_starts() -> Vec<(Ruleset, Position)> {
        let start = |game, piles: Vec<u32>, pile_rules: &[PileRule]| {
            let setup = Setup { game: Some(game), piles: Some(piles), ..Setup::default() };
            Ruleset::for_position(Asked(&setup, pile_rules)).unwrap()
        };
        let mut starts = vec![start(GameKind::Halves, vec![300], &[])];
        starts.extend([89, 150].map(|size| start(GameKind::Fibonacci, vec![size], &[])));
        let takes = ["1-2", "1-4", "any", "1,4", "1,3,4", "half"];
        for (one, other) in takes.iter().flat_map(|one| takes.map(|other| (one, other))) {
            let typed: TypedTake = format!("{one}/{other}/half").parse().unwrap();
            starts.push(start(GameKind::Medley, vec![9, 6, 12], &typed.pile_rules));
        }
        starts
    }

    /// Every position that can follow `start`, with the moves that a search finds to win there.
    pub(crate) fn searched(rules: &Ruleset, start: &Position) -> HashMap<Position, Vec<Move>> {
        let mut known = HashMap::new();
        search(rules, start, &mut known);
        known
    }

    #[test]
    fn it_agrees_too_where_piles_have_rules_of_their_own() {
        let mut checked = 0;
        for (rules, start) in own_rule_starts() {
            let solver = Solver::new(&rules, &start);
            for (piles, moves) in searched(&rules, &start) {
                assert_eq!(solver.winning_moves(&piles), moves, "{piles:?}");
                assert_eq!(solver.is_winning(&piles), !moves.is_empty(), "{piles:?}");
                assert!(piles.moves(&rules).eq(legal_moves(&rules, &piles)), "{piles:?}");
                checked += 1;
            }
        }
        assert!(checked > 40_000, "only {checked} positions");
    }

    #[test]
    fn counting_moves_agrees_with_listing_them() {
        for rules in many_rulesets() {
            for piles in [&[1][..], &[4], &[0, 7], &[1, 1], &[9, 0, 3]] {
                let piles = &Position::of(piles);
                let counted: Vec<_> = (0..).map_while(|n| piles.nth_move(&rules, n)).collect();
                assert_eq!(counted, legal_moves(&rules, piles));
                assert_eq!(piles.move_count(&rules) as usize, counted.len());
            }
        }
    }
}
