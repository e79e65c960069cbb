//! The positions on which programs are graded, and the judging of their answers.

use std::collections::BTreeSet;

use nim_protocol::{Answer, Fault};
use rand::RngExt;

use super::{BadRules, Illegal, Level, Position, Ruleset, Solver, dice_for, explain};

/// A game with more positions than this is sampled.
const MOST_POSITIONS: usize = 500;
/// How much of a sample is a lone small pile, where most faults show.
const ENDGAMES: u32 = 100;
const SAMPLE_SEED: u64 = 1940;

/// The questions for one game, fewest pieces first.
pub struct Exam {
    /// The piles of each question.
    pub positions: Vec<Vec<u32>>,
    /// Whether the game has more positions than these.
    pub sampled: bool,
}

/// Every position of the game that has a move, or the same sample of them each time.
pub fn set(rules: &Ruleset) -> Exam {
    let largest = rules.largest_start();
    let count =
        largest.iter().fold(1_usize, |count, &size| count.saturating_mul(size as usize + 1));
    // Up to one position for each pile, and the empty one, are already over.
    let sampled = count > MOST_POSITIONS + largest.len() + 1;
    let mut positions = if sampled { sample(rules, &largest) } else { every(&largest) };
    positions.retain(|piles| has_a_move(rules, piles));
    positions.sort_by_key(|piles| piles.iter().sum::<u32>());
    Exam { positions, sampled }
}

fn has_a_move(rules: &Ruleset, piles: &[u32]) -> bool {
    !Position(piles.into()).is_over(rules)
}

fn every(largest: &[u32]) -> Vec<Vec<u32>> {
    largest.iter().fold(vec![Vec::new()], |positions, &most| {
        positions
            .iter()
            .flat_map(|piles| (0..=most).map(move |size| [piles, &[size][..]].concat()))
            .collect()
    })
}

fn sample(rules: &Ruleset, largest: &[u32]) -> Vec<Vec<u32>> {
    let mut chosen = BTreeSet::from([largest.to_vec()]);
    for (pile, &most) in largest.iter().enumerate() {
        for size in 1..=most.min(ENDGAMES / largest.len() as u32) {
            let mut piles = vec![0; largest.len()];
            piles[pile] = size;
            chosen.insert(piles);
        }
    }
    chosen.retain(|piles| has_a_move(rules, piles));
    let mut dice = dice_for(SAMPLE_SEED, 0, 0);
    while chosen.len() < MOST_POSITIONS {
        let ceiling = [1, 3, 8, u32::MAX, u32::MAX][dice.random_range(0..5_u32) as usize];
        let piles: Vec<u32> =
            largest.iter().map(|&most| dice.random_range(0..=most.min(ceiling))).collect();
        if has_a_move(rules, &piles) {
            chosen.insert(piles);
        }
    }
    chosen.into_iter().collect()
}

/// The answers that fall short of `level`.
pub fn judge(rules: &Ruleset, level: Level, answers: &[Answer]) -> Result<Vec<Fault>, BadRules> {
    if level == Level::Strong {
        let why = "A standard of strong will not do: choose random, smart or perfect.";
        return Err(BadRules(why.into()));
    }
    let largest = rules.largest_start();
    let in_game = |piles: &[u32]| {
        piles.len() == largest.len()
            && piles.iter().zip(largest.iter()).all(|(size, most)| size <= most)
    };
    if !answers.iter().all(|answer| in_game(&answer.piles)) {
        return Err(BadRules("An answer is to a position that this game does not have.".into()));
    }
    let solver = Solver::new(rules, &largest);
    let faults = (0..).zip(answers).filter_map(|(index, answer)| {
        let why = shortfall(rules, &solver, level, answer)?;
        let (position, taking) =
            (rules.position(&answer.piles), rules.taking(&answer.piles, answer.wish));
        Some(Fault { index, text: format!("with {position} it took {taking}, {why}") })
    });
    Ok(faults.collect())
}

fn shortfall(
    rules: &Ruleset,
    solver: &Solver<'_>,
    level: Level,
    answer: &Answer,
) -> Option<String> {
    let piles = &Position(answer.piles.clone());
    let play = match piles.check(rules, answer.wish) {
        Ok(play) => play,
        Err(Illegal::LastPiece) => return Some("which leaves none".into()),
        Err(Illegal::NotEnough) => return Some("which is more than there are".into()),
        Err(Illegal::CountNotAllowed) => {
            return Some(format!("but a move takes {}", rules.counts()));
        }
        Err(Illegal::WhichPile) => return Some("without saying from which pile".into()),
        Err(Illegal::NoSuchPile) => return Some("but there is no such pile".into()),
    };
    let left = piles.after(play);
    let best = match level {
        Level::Smart if !left.is_over(rules) => *piles.finishing_moves(rules).first()?,
        Level::Perfect if solver.is_winning(&left) => *solver.winning_moves(piles).first()?,
        Level::Random | Level::Smart | Level::Strong | Level::Perfect => return None,
    };
    Some(format!("when it could {}", explain::reason(rules, solver, piles, best)))
}

#[cfg(test)]
mod tests {
    use nim_protocol::{GameKind, Setup, Wish};

    use super::*;

    fn rules(game: GameKind, piles: Option<Vec<u32>>) -> Ruleset {
        Ruleset::for_game(&Setup { game: Some(game), piles, ..Setup::default() }).unwrap()
    }

    #[test]
    fn a_small_game_is_examined_whole() {
        let stones = set(&rules(GameKind::Stones, None));
        assert_eq!(stones.positions, (2..=15).map(|size| vec![size]).collect::<Vec<_>>());
        assert!(!stones.sampled);
        assert_eq!(set(&rules(GameKind::Classic, None)).positions.len(), 4 * 5 * 6 - 1);
    }

    #[test]
    fn a_large_game_is_sampled_the_same_way_each_time() {
        for piles in [vec![10_000; 16], vec![1; 9], vec![502], vec![1, 251]] {
            let rules = rules(GameKind::Marienbad, Some(piles));
            let exam = set(&rules);
            assert!(exam.sampled);
            assert_eq!(exam.positions.len(), MOST_POSITIONS);
            assert_eq!(exam.positions, set(&rules).positions);
            assert!(
                exam.positions
                    .iter()
                    .any(|p| !Position(p.clone()).finishing_moves(&rules).is_empty())
            );
        }
    }

    #[test]
    fn each_standard_asks_more_than_the_one_before() {
        let stones = rules(GameKind::Stones, None);
        let answers = [(3, 3), (4, 1), (6, 2), (5, 3), (6, 1)]
            .map(|(size, count)| Answer { piles: vec![size], wish: Wish { pile: None, count } });
        let faults = |level| -> Vec<String> {
            judge(&stones, level, &answers).unwrap().into_iter().map(|fault| fault.text).collect()
        };
        let all = [
            "with 3 stones it took 3, which leaves none",
            "with 4 stones it took 1, when it could take 3 and win at once",
            "with 6 stones it took 2, when it could take 1 to leave 5, one more than a multiple of 4",
        ];
        assert_eq!(faults(Level::Random), all[..1]);
        assert_eq!(faults(Level::Smart), all[..2]);
        assert_eq!(faults(Level::Perfect), all);
    }
}
