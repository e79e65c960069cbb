//! A tournament's starts: the first mover can win them, but not at once.

use rand::RngExt;

use super::presets::Taking;
use super::{BadRules, Dice, Position, Ruleset, Solver, dice_for};

/// Under nearly all rules most starts will do. Under the rest, a search takes over after this many.
const DRAWS: usize = 64;

impl Ruleset {
    /// Draws such a start, with no pile above the game's largest, and if it can with a losing move in it.
    pub fn draw_fair_start(&self, dice: &mut Dice) -> Result<Position, BadRules> {
        let largest = self.largest_drawn_start();
        let is_fair = |piles: &Position| {
            let wins = Solver::new(self, piles).winning_moves(piles).len() as u32;
            (1..piles.move_count(self)).contains(&wins) && piles.finishing_moves(self).is_empty()
        };
        // A lone pile that is small makes a game of two or three moves, and a tiny one has no use for its rule.
        let smallest = |size: u32| match self.preset.take {
            _ if largest.len() == 1 => size.div_ceil(2),
            Taking::EachPile => size.div_ceil(3),
            _ => 1,
        };
        let mut draw = || {
            let sizes = largest.iter().map(|&size| dice.random_range(smallest(size)..=size));
            self.deal(sizes.collect(), dice)
        };
        let drawn = (0..DRAWS).map(|_| draw()).find(is_fair);
        drawn.map_or_else(|| self.largest_fair_start(), Ok)
    }

    /// The first such start that is met as the largest pile shrinks.
    pub fn largest_fair_start(&self) -> Result<Position, BadRules> {
        let mut piles = self.deal(self.largest_drawn_start(), &mut dice_for(0, 0, 0));
        let (solver, words) = (Solver::new(self, &piles), self.position(&piles));
        while !solver.is_winning(&piles) || !piles.finishing_moves(self).is_empty() {
            let Some(size) = piles.sizes.iter_mut().max().filter(|size| **size > 1) else {
                return Err(BadRules(format!(
                    "A largest start of {words} will not do: a tournament needs starts that the first mover can win, but not at once."
                )));
            };
            *size -= 1;
            if self.preset.take == Taking::Twice {
                piles = self.start_of(piles.sizes, Vec::new());
            }
        }
        Ok(piles)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use nim_protocol::Setup;

    use super::*;
    use crate::games;

    fn positions(setup: &Setup) -> impl Iterator<Item = Position> {
        let rules = Ruleset::for_game(setup).unwrap();
        (0..300).map(move |seed| rules.draw_fair_start(&mut dice_for(seed, 0, 0)).unwrap())
    }

    fn starts(setup: Setup) -> BTreeSet<Vec<u32>> {
        positions(&setup).map(|piles| piles.sizes).collect()
    }

    fn one_pile(size: u32, take: &str) -> Setup {
        Setup { piles: Some(vec![size]), take: take.parse().ok(), ..Setup::default() }
    }

    #[test]
    fn every_named_game_has_several_starts_that_are_won_but_not_at_once() {
        for info in games() {
            let setup = Setup { game: Some(info.game), ..Setup::default() };
            let rules = Ruleset::for_game(&setup).unwrap();
            assert!(starts(setup.clone()).len() >= 4, "{}", info.game);
            for piles in positions(&setup).chain(rules.largest_fair_start()) {
                assert!(
                    piles.iter().zip(&info.largest).all(|(size, most)| (1..=*most).contains(size))
                );
                let wins = Solver::new(&rules, &piles).winning_moves(&piles);
                assert!(
                    !wins.is_empty() && wins.iter().all(|&play| !piles.after(play).is_over(&rules))
                );
            }
        }
    }

    #[test]
    fn stones_leaves_out_the_lost_starts() {
        assert_eq!(starts(Setup::default()), [8, 10, 11, 12, 14, 15].map(|size| vec![size]).into());
    }

    #[test]
    fn a_rare_start_is_found_and_a_game_without_one_is_refused() {
        assert_eq!(starts(one_pile(9_003, "1-9000")), [vec![9_003]].into());
        for setup in [one_pile(5, "1-3"), one_pile(50, "any")] {
            let refusal = Ruleset::for_game(&setup).unwrap().largest_fair_start().unwrap_err();
            assert!(refusal.0.contains("not at once"), "{refusal}");
        }
    }
}
