//! Drawing the start of a game: its piles, and their rules if they have their own.

use nim_protocol::{PileRule, Setup, Take};
use rand::RngExt;
use rand::seq::SliceRandom;

use super::presets::{Start, Taking};
use super::{Asked, BadRules, Dice, Position, Ruleset, Solver, dice_for};

/// Under chosen piles or rules, no start at all may be winnable.
const MOST_DRAWS: u32 = 200;
/// How many draws are spent on looking for starts that differ.
const DRAWS_FOR_VARIETY: u32 = 100;

/// The rules that a pile may be dealt. What a small pile counts as under each can be worked out in one's head.
fn pool() -> Vec<PileRule> {
    let lists = [vec![1, 4], vec![1, 3, 4]].map(Take::List);
    let takes = [Take::UpTo(2), Take::UpTo(3), Take::UpTo(4), Take::Any].into_iter().chain(lists);
    takes.map(PileRule::Fixed).chain([PileRule::Half]).collect()
}

impl Ruleset {
    /// The start of a new game.
    pub fn draw_start(&self, dice: &mut Dice) -> Position {
        // A start with no choice in it uses no dice, or every seed would change its meaning.
        let fixed = self.start.clone().or(self.preset.fixed_start());
        let must_be_won =
            self.preset.start == Start::Winnable && (fixed.is_none() || self.draws_pile_rules());
        let mut draws = 0;
        loop {
            let sizes = fixed.clone().unwrap_or_else(|| {
                let ranges = self.preset.piles.iter().cycle().zip(self.largest_drawn_start());
                ranges.map(|(sizes, most)| dice.random_range(*sizes.start()..=most)).collect()
            });
            let piles = self.deal(sizes, dice);
            draws += 1;
            if !must_be_won || draws == MOST_DRAWS || Solver::new(self, &piles).is_winning(&piles) {
                return piles;
            }
        }
    }

    /// A position to put to a class. Whatever is not given is drawn, and then has a winning move.
    pub fn for_question(asked: Asked<'_>, dice: &mut Dice) -> Result<(Self, Position), BadRules> {
        let rules = Self::chosen(asked)?;
        if asked.0.piles.is_some() && !rules.draws_pile_rules() {
            return Self::for_position(asked);
        }
        let mut piles = rules.draw_start(dice);
        let is_lost = asked.0.piles.is_none() && !Solver::new(&rules, &piles).is_winning(&piles);
        if let Some(play) = piles.nth_move(&rules, 0).filter(|_| is_lost) {
            piles.remove(play);
        }
        let setup =
            Setup { game: Some(rules.preset.game), piles: Some(piles.to_vec()), ..asked.0.clone() };
        Self::for_told(Asked(&setup, piles.pile_rules()))
    }

    /// `count` starts, smallest first. One is repeated only if the game has too few.
    pub fn varied_starts(&self, seed: u64, count: usize) -> Vec<Position> {
        let mut distinct = Vec::new();
        for round in 0..DRAWS_FOR_VARIETY {
            let start = self.draw_start(&mut dice_for(seed, round, 0));
            if !distinct.contains(&start) {
                distinct.push(start);
            }
        }
        let mut starts: Vec<_> = distinct.into_iter().cycle().take(count).collect();
        starts.sort_by_key(|piles| piles.iter().sum::<u32>());
        starts
    }

    /// The largest that each pile can be in any game under these rules.
    pub(crate) fn largest_start(&self) -> Vec<u32> {
        let usual = self.preset.largest();
        let piles = if self.pile_rules.is_empty() { usual.len() } else { self.pile_rules.len() };
        self.start.clone().unwrap_or_else(|| usual.into_iter().cycle().take(piles).collect())
    }

    /// The largest that each pile is when the server chooses it.
    pub fn largest_drawn_start(&self) -> Vec<u32> {
        match self.preset.start {
            Start::Asked(most) if self.start.is_none() => vec![most; self.preset.piles.len()],
            Start::Asked(_) | Start::Drawn | Start::Winnable => self.largest_start(),
        }
    }

    /// Whether each start has its piles' rules drawn afresh.
    pub(crate) fn draws_pile_rules(&self) -> bool {
        self.preset.take == Taking::EachPile && self.pile_rules.is_empty()
    }

    /// A start of these `sizes`. Where rules are drawn, no two piles have the same.
    pub(crate) fn deal(&self, sizes: Vec<u32>, dice: &mut Dice) -> Position {
        let pile_rules = match self.draws_pile_rules() {
            true => pool().partial_shuffle(dice, sizes.len()).0.to_vec(),
            false => self.pile_rules.clone(),
        };
        self.start_of(sizes, pile_rules)
    }

    /// A position of these `sizes` from any point of a game, and not only its start.
    pub(crate) fn deal_midgame(&self, sizes: Vec<u32>, dice: &mut Dice) -> Position {
        match (&self.preset.take, &sizes[..]) {
            (Taking::Twice, &[size @ (1..)]) if size == 1 || dice.random_ratio(3, 4) => {
                let most = 2 * dice.random_range(1..=size.div_ceil(2));
                self.start_of(sizes, vec![PileRule::Twice(most)])
            }
            _ => self.deal(sizes, dice),
        }
    }

    /// A start of these `sizes`, under `pile_rules` or else those that the named game gives them.
    pub(crate) fn start_of(&self, sizes: Vec<u32>, pile_rules: Vec<PileRule>) -> Position {
        let pile_rules = match (&self.preset.take, &sizes[..]) {
            (Taking::Half, _) => vec![PileRule::Half],
            (Taking::Twice, [size]) if pile_rules.is_empty() => {
                vec![PileRule::Twice(size.saturating_sub(1).max(1))]
            }
            _ => pile_rules,
        };
        Position { sizes, pile_rules: pile_rules.into() }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use nim_protocol::GameKind;

    use super::*;

    fn starts(
        game: GameKind,
        piles: Option<Vec<u32>>,
        pile_rules: &[PileRule],
    ) -> HashSet<Position> {
        let setup = Setup { game: Some(game), piles, ..Setup::default() };
        let rules = Ruleset::for_game(Asked(&setup, pile_rules)).unwrap();
        let starts: HashSet<_> =
            (0..1500).map(|seed| rules.draw_start(&mut dice_for(seed, 1, 0))).collect();
        for piles in &starts {
            assert!(Solver::new(&rules, piles).is_winning(piles), "{piles:?}");
            assert_eq!(piles.finishing_moves(&rules), [], "{piles:?}");
        }
        starts
    }

    #[test]
    fn halves_and_fibonacci_draw_every_size_that_can_be_won() {
        let undrawn = |game, most| -> Vec<u32> {
            let drawn: HashSet<u32> = starts(game, None, &[]).iter().map(|it| it[0]).collect();
            assert!(drawn.iter().all(|size| (10..=most).contains(size)));
            (10..=most).filter(|size| !drawn.contains(size)).collect()
        };
        assert_eq!(undrawn(GameKind::Halves, 100), [15, 31, 63]);
        assert_eq!(undrawn(GameKind::Fibonacci, 60), [13, 21, 34, 55]);
    }

    #[test]
    fn a_medley_draws_whatever_is_not_given() {
        let drawn = starts(GameKind::Medley, None, &[]);
        assert!(drawn.len() > 1400, "{}", drawn.len());
        for piles in drawn {
            assert!(piles.iter().all(|size| (3..=9).contains(size)));
            assert_eq!(HashSet::<_>::from_iter(piles.pile_rules()).len(), 3);
        }
        let sized = starts(GameKind::Medley, Some(vec![20, 30]), &[]);
        assert!(sized.len() > 10 && sized.iter().all(|piles| piles[..] == [20, 30]));
        let given = vec![PileRule::Half; 6];
        let ruled = starts(GameKind::Medley, None, &given);
        assert!(ruled.iter().all(|piles| piles.len() == 6 && piles.pile_rules() == given));
    }

    #[test]
    fn piles_that_no_rules_make_winnable_are_dealt_all_the_same() {
        let setup =
            Setup { game: Some(GameKind::Medley), piles: Some(vec![1, 1]), ..Setup::default() };
        let piles = Ruleset::for_game(&setup).unwrap().draw_start(&mut dice_for(0, 1, 0));
        assert_eq!((&piles[..], piles.pile_rules().len()), (&[1, 1][..], 2));
    }
}
