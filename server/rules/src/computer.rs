//! The computer's four levels.

use nim_protocol::{self as wire, Move};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{BadRules, Dice, Position, Ruleset, Solver};

/// How well the computer plays, or how well a program must.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Level {
    /// Any legal move.
    Random,
    /// Ends the game when it can, and otherwise plays at random.
    Smart,
    /// Perfect on four turns in five, and otherwise smart.
    Strong,
    /// A winning move whenever there is one.
    Perfect,
}

impl TryFrom<wire::Level> for Level {
    type Error = BadRules;

    fn try_from(level: wire::Level) -> Result<Self, BadRules> {
        let levels = [Self::Random, Self::Smart, Self::Strong, Self::Perfect];
        let known = levels.into_iter().find(|&known| level == known.into());
        known.ok_or_else(|| BadRules(format!("This server lacks the level {level}.")))
    }
}

impl From<Level> for wire::Level {
    fn from(level: Level) -> Self {
        match level {
            Level::Random => Self::Random,
            Level::Smart => Self::Smart,
            Level::Strong => Self::Strong,
            Level::Perfect => Self::Perfect,
        }
    }
}

/// The computer's move, unless the game is over.
pub fn choose(level: Level, rules: &Ruleset, piles: &Position, dice: &mut Dice) -> Option<Move> {
    let (finishes, solves) = match level {
        Level::Random => (false, false),
        Level::Smart => (true, false),
        Level::Strong => (true, !dice.random_ratio(1, 5)),
        Level::Perfect => (true, true),
    };
    let mut wanted = if finishes { piles.finishing_moves(rules) } else { Vec::new() };
    if wanted.is_empty() && solves {
        wanted = Solver::new(rules, piles).winning_moves(piles);
    }
    wanted
        .choose(dice)
        .copied()
        .or_else(|| piles.nth_move(rules, dice.random_range(0..piles.move_count(rules).max(1))))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use nim_protocol::{Last, Take};

    use super::*;
    use crate::dice_for;
    use crate::solver::tests::many_rulesets;

    fn counts(level: Level, rules: &Ruleset, size: u32) -> Vec<u32> {
        let choice = |seed| {
            choose(level, rules, &Position::of([size]), &mut dice_for(seed, 1, 1)).unwrap().count
        };
        (0..1000).map(choice).collect()
    }

    fn distinct(level: Level, rules: &Ruleset, size: u32) -> Vec<u32> {
        BTreeSet::from_iter(counts(level, rules, size)).into_iter().collect()
    }

    #[test]
    fn random_makes_every_legal_move_and_no_other() {
        let stones = Ruleset::with(Take::UpTo(3), Last::Loses);
        assert_eq!(distinct(Level::Random, &stones, 9), [1, 2, 3]);
        assert_eq!(distinct(Level::Random, &stones, 3), [1, 2]);
    }

    #[test]
    fn smart_wins_at_once_and_otherwise_guesses() {
        let stones = Ruleset::with(Take::UpTo(3), Last::Loses);
        for size in 2..=4 {
            assert_eq!(distinct(Level::Smart, &stones, size), [size - 1]);
        }
        assert_eq!(distinct(Level::Smart, &stones, 6), [1, 2, 3]);
    }

    #[test]
    fn perfect_leaves_a_multiple_of_five_or_else_guesses() {
        let balls = Ruleset::with(Take::UpTo(4), Last::Wins);
        assert_eq!(distinct(Level::Perfect, &balls, 151), [1]);
        assert_eq!(distinct(Level::Perfect, &balls, 150), [1, 2, 3, 4]);
    }

    #[test]
    fn strong_guesses_one_move_in_five() {
        let balls = Ruleset::with(Take::UpTo(4), Last::Wins);
        let slips = counts(Level::Strong, &balls, 16).iter().filter(|&&count| count != 1).count();
        // One move in five is a guess, and three guesses in four are wrong.
        assert!((110..190).contains(&slips), "{slips}");
        assert_eq!(distinct(Level::Strong, &balls, 3), [3]);
    }

    #[test]
    fn perfect_converts_every_won_position() {
        for (seed, rules) in (0..).zip(many_rulesets()) {
            let mut piles = Position::of([11, 20, 7]);
            let mut perfect_moves = Solver::new(&rules, &piles).is_winning(&piles);
            let mut dice = dice_for(seed, 1, 1);
            while !piles.is_over(&rules) {
                let level = if perfect_moves { Level::Perfect } else { Level::Strong };
                piles = piles.after(choose(level, &rules, &piles, &mut dice).unwrap());
                perfect_moves = !perfect_moves;
            }
            assert!(!perfect_moves, "{rules:?}");
        }
    }
}
