//! The computer's four levels.

use nim_protocol::{Level, Move};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{Dice, Ruleset, Solver};

/// The computer's move, unless the game is over.
pub(crate) fn choose(
    level: Level,
    rules: &Ruleset,
    piles: &[u32],
    dice: &mut Dice,
) -> Option<Move> {
    let level = match level {
        Level::Strong if dice.random_ratio(1, 5) => Level::Smart,
        other => other,
    };
    let mut wanted = if level == Level::Random { Vec::new() } else { rules.finishing_moves(piles) };
    if wanted.is_empty() && !matches!(level, Level::Random | Level::Smart) {
        wanted = Solver::new(rules, piles).winning_moves(piles);
    }
    wanted.choose(dice).copied().or_else(|| {
        let moves = rules.move_count(piles);
        rules.nth_move(piles, dice.random_range(0..moves.max(1)))
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use nim_protocol::{Last, Take};

    use super::*;
    use crate::nim::solver::tests::many_rulesets;
    use crate::nim::{after, dice_for};

    fn counts(level: Level, rules: &Ruleset, size: u32) -> Vec<u32> {
        let choice = |seed| choose(level, rules, &[size], &mut dice_for(seed, 1, 1)).unwrap().count;
        (0..1000).map(choice).collect()
    }

    fn distinct(level: Level, rules: &Ruleset, size: u32) -> Vec<u32> {
        BTreeSet::from_iter(counts(level, rules, size)).into_iter().collect()
    }

    #[test]
    fn random_makes_every_legal_move_and_no_other() {
        let stones = Ruleset::new(Take::UpTo(3), Last::Loses);
        assert_eq!(distinct(Level::Random, &stones, 9), [1, 2, 3]);
        assert_eq!(distinct(Level::Random, &stones, 3), [1, 2]);
    }

    #[test]
    fn smart_wins_at_once_and_otherwise_guesses() {
        let stones = Ruleset::new(Take::UpTo(3), Last::Loses);
        for size in 2..=4 {
            assert_eq!(distinct(Level::Smart, &stones, size), [size - 1]);
        }
        assert_eq!(distinct(Level::Smart, &stones, 6), [1, 2, 3]);
    }

    #[test]
    fn perfect_leaves_a_multiple_of_five_or_else_guesses() {
        let balls = Ruleset::new(Take::UpTo(4), Last::Wins);
        assert_eq!(distinct(Level::Perfect, &balls, 151), [1]);
        assert_eq!(distinct(Level::Perfect, &balls, 150), [1, 2, 3, 4]);
    }

    #[test]
    fn strong_guesses_one_move_in_five() {
        let balls = Ruleset::new(Take::UpTo(4), Last::Wins);
        let slips = counts(Level::Strong, &balls, 16).iter().filter(|&&count| count != 1).count();
        // One move in five is a guess, and three guesses in four are wrong.
        assert!((110..190).contains(&slips), "{slips}");
        assert_eq!(distinct(Level::Strong, &balls, 3), [3]);
    }

    #[test]
    fn perfect_converts_every_won_position() {
        for (seed, rules) in (0..).zip(many_rulesets()) {
            let mut piles = vec![11, 20, 7];
            let mut perfect_moves = Solver::new(&rules, &piles).is_winning(&piles);
            let mut dice = dice_for(seed, 1, 1);
            while !rules.is_over(&piles) {
                let level = if perfect_moves { Level::Perfect } else { Level::Strong };
                piles = after(&piles, choose(level, &rules, &piles, &mut dice).unwrap());
                perfect_moves = !perfect_moves;
            }
            assert!(!perfect_moves, "{rules:?}");
        }
    }
}
