//! The positions on which programs are graded, and the judging of their answers.

use std::collections::{BTreeSet, HashSet};

use nim_protocol::{Answer, Fault, Wish};
use rand::RngExt;

use super::presets::Taking;
use super::{BadRules, Illegal, Level, Position, Ruleset, Solver, dice_for, explain};

/// A game with more positions than this is sampled.
const MOST_POSITIONS: usize = 500;
/// How much of a sample is a lone small pile, where most faults show.
const ENDGAMES: u32 = 100;
const DEALS: usize = 4 * MOST_POSITIONS;
const SAMPLE_SEED: u64 = 1940;

/// The questions for one game, fewest pieces first.
pub struct Exam {
    /// Each question.
    pub positions: Vec<Position>,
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
    let mut sizes = if sampled { sample(rules, &largest) } else { every(&largest) };
    sizes.retain(|piles| has_a_move(rules, piles));
    // Where the same sizes make many positions, each is dealt several times.
    let varies = rules.preset.take == Taking::Twice || rules.draws_pile_rules();
    let deals = if varies { DEALS } else { sizes.len() };
    let (mut dice, mut seen) = (dice_for(SAMPLE_SEED, 1, 0), HashSet::new());
    let dealt =
        sizes.iter().cycle().take(deals).map(|it| rules.deal_midgame(it.clone(), &mut dice));
    let distinct = dealt.filter(|piles| seen.insert(piles.clone()));
    let mut positions: Vec<_> = distinct.take(sizes.len().max(MOST_POSITIONS)).collect();
    positions.sort_by_key(|piles| piles.iter().sum::<u32>());
    Exam { positions, sampled: sampled || varies }
}

fn has_a_move(rules: &Ruleset, piles: &[u32]) -> bool {
    !Position::of(piles).is_over(rules)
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
    rules.require_told_by_sizes()?;
    let largest = rules.start_of(rules.largest_start(), Vec::new());
    let in_game = |piles: &[u32]| {
        piles.len() == largest.len()
            && piles.iter().zip(largest.iter()).all(|(size, most)| size <= most)
    };
    if !answers.iter().all(|answer| in_game(&answer.piles)) {
        return Err(BadRules("An answer is to a position that this game does not have.".into()));
    }
    let solver = Solver::new(rules, &largest);
    let faults = (0..).zip(answers).filter_map(|(index, Answer { piles, wish })| {
        let piles = rules.start_of(piles.clone(), Vec::new());
        Some(Fault { index, text: fault(rules, &solver, level, &piles, *wish)? })
    });
    Ok(faults.collect())
}

/// Plays a program's `wish`, or words why it is no move.
pub fn play(rules: &Ruleset, piles: &mut Position, wish: Wish) -> Result<(), String> {
    let played = piles.play(rules, wish);
    played.map(drop).map_err(|why| told(rules, piles, wish, &breach(rules, piles, wish, why)))
}

/// How one answer falls short of `level`, if it does.
pub fn fault(
    rules: &Ruleset,
    solver: &Solver<'_>,
    level: Level,
    piles: &Position,
    wish: Wish,
) -> Option<String> {
    Some(told(rules, piles, wish, &shortfall(rules, solver, level, piles, wish)?))
}

fn told(rules: &Ruleset, piles: &Position, wish: Wish, why: &str) -> String {
    format!("with {} it took {}, {why}", rules.situation(piles), rules.taking(piles, wish))
}

fn breach(rules: &Ruleset, piles: &Position, wish: Wish, why: Illegal) -> String {
    match why {
        Illegal::LastPiece => "which leaves none".into(),
        Illegal::NotEnough => "which is more than there are".into(),
        Illegal::CountNotAllowed => format!("but a move {}", rules.what_a_move_takes(piles, wish)),
        Illegal::WhichPile => "without saying from which pile".into(),
        Illegal::NoSuchPile => "but there is no such pile".into(),
    }
}

fn shortfall(
    rules: &Ruleset,
    solver: &Solver<'_>,
    level: Level,
    piles: &Position,
    wish: Wish,
) -> Option<String> {
    let play = match piles.check(rules, wish) {
        Ok(play) => play,
        Err(why) => return Some(breach(rules, piles, wish, why)),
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
    use nim_protocol::{GameKind, Setup};

    use super::*;

    fn rules(game: GameKind, piles: Option<Vec<u32>>) -> Ruleset {
        Ruleset::for_game(&Setup { game: Some(game), piles, ..Setup::default() }).unwrap()
    }

    #[test]
    fn a_small_game_is_examined_whole() {
        let stones = set(&rules(GameKind::Stones, None));
        assert_eq!(stones.positions, (2..=15).map(|size| Position::of([size])).collect::<Vec<_>>());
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
            assert!(exam.positions.iter().any(|piles| !piles.finishing_moves(&rules).is_empty()));
        }
    }

    #[test]
    fn where_sizes_do_not_say_everything_each_is_asked_under_several_rules() {
        assert_eq!(set(&rules(GameKind::Halves, None)).positions.len(), 99);
        for game in [GameKind::Fibonacci, GameKind::Medley] {
            let exam = set(&rules(game, None));
            let kinds: HashSet<_> = exam.positions.iter().map(Position::pile_rules).collect();
            assert!(exam.sampled && exam.positions.len() == MOST_POSITIONS && kinds.len() > 30);
        }
        let fibonacci = rules(GameKind::Fibonacci, None);
        let mut piles = fibonacci.start_of(vec![9], Vec::new());
        play(&fibonacci, &mut piles, Wish { pile: None, count: 1 }).unwrap();
        assert_eq!(
            play(&fibonacci, &mut piles, Wish { pile: None, count: 3 }).unwrap_err(),
            "with 8 shells (take up to 2) it took 3, but a move takes 1 or 2 just now"
        );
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
