//! Who wins, by Grundy values.
//!
//! A pile's value is the least number that is not the value of a pile one move
//! away. The player to move wins when the XOR of the values is not 0. When the
//! last piece loses, the answer flips if every value is 0 or 1.

use nim_protocol::{Last, Move, Take};

use super::Ruleset;

/// Answers for one set of rules and piles up to a size.
pub struct Solver<'a> {
    rules: &'a Ruleset,
    /// Each size's value, for a list of takes; the other forms have a formula.
    values: Vec<u8>,
}

impl<'a> Solver<'a> {
    /// Prepares for positions with no pile larger than the largest of `piles`.
    pub fn new(rules: &'a Ruleset, piles: &[u32]) -> Self {
        let mut values: Vec<u8> = Vec::new();
        if let Take::List(counts) = &rules.take {
            for size in 0..=piles.iter().copied().max().unwrap_or(0) {
                let reachable = counts
                    .iter()
                    .map_while(|&count| size.checked_sub(count))
                    .fold(0_u32, |seen, left| seen | 1 << values[left as usize]);
                values.push(reachable.trailing_ones() as u8);
            }
        }
        Self { rules, values }
    }

    /// The Grundy value of one pile.
    pub fn value(&self, size: u32) -> u32 {
        match &self.rules.take {
            Take::Any => size,
            Take::UpTo(most) => size % (most + 1),
            Take::List(_) => self.values[size as usize].into(),
        }
    }

    /// Whether the last piece loses and the position is at the point where that matters.
    pub fn is_twisted(&self, piles: &[u32]) -> bool {
        self.rules.last == Last::Loses && piles.iter().all(|&size| self.value(size) <= 1)
    }

    /// Whether the player to move can force a win.
    pub fn is_winning(&self, piles: &[u32]) -> bool {
        let sum = piles.iter().fold(0, |sum, &size| sum ^ self.value(size));
        (sum != 0) != self.is_twisted(piles)
    }

    /// Every move that leaves the opponent lost, in order of pile and count.
    pub fn winning_moves(&self, piles: &[u32]) -> Vec<Move> {
        let mut moves = Vec::new();
        let mut others = piles.to_vec();
        for (pile, &size) in piles.iter().enumerate() {
            others[pile] = 0;
            let sum = others.iter().fold(0, |sum, &size| sum ^ self.value(size));
            let target = sum ^ u32::from(self.is_twisted(&others));
            others[pile] = size;
            let counts = self.counts_to_reach(size, target);
            moves.extend(counts.into_iter().map(|count| Move { pile: pile as u8, count }));
        }
        moves
    }

    fn counts_to_reach(&self, size: u32, target: u32) -> Vec<u32> {
        let mut counts = match &self.rules.take {
            Take::Any => vec![size.saturating_sub(target)],
            Take::UpTo(most) => vec![size.saturating_sub(target) % (most + 1)],
            Take::List(counts) => counts.clone(),
        };
        counts.retain(|&count| (1..=size).contains(&count) && self.value(size - count) == target);
        counts
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use std::collections::HashMap;

    use nim_protocol::Wish;

    use super::*;
    use crate::Position;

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
                search(&rules, &Position(start.into()), &mut known);
            }
            let solver = Solver::new(&rules, &[60]);
            for (piles, moves) in known {
                assert_eq!(solver.winning_moves(&piles), moves, "{rules:?} {piles:?}");
                assert_eq!(solver.is_winning(&piles), !moves.is_empty(), "{rules:?} {piles:?}");
                checked += 1;
            }
        }
        assert!(checked > 150_000, "only {checked} positions");
    }

    #[test]
    fn counting_moves_agrees_with_listing_them() {
        for rules in many_rulesets() {
            for piles in [&[1][..], &[4], &[0, 7], &[1, 1], &[9, 0, 3]] {
                let piles = &Position(piles.into());
                let counted: Vec<_> = (0..).map_while(|n| piles.nth_move(&rules, n)).collect();
                assert_eq!(counted, legal_moves(&rules, piles));
                assert_eq!(piles.move_count(&rules) as usize, counted.len());
            }
        }
    }
}
