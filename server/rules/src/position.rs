//! The piles on the table, and the moves that are legal there.

use std::ops::Deref;

use nim_protocol::{Last, Move, PileRule, Setup, Takes, Wish};

use super::rule::{Counts, Rule, tidied};
use super::{BadRules, Ruleset};

/// Why a wish is no move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Illegal {
    /// It names no pile, and there are several.
    WhichPile,
    /// Its pile is not there.
    NoSuchPile,
    /// No move may take that many.
    CountNotAllowed,
    /// Its pile is smaller than that.
    NotEnough,
    /// It takes the last piece, which nobody may.
    LastPiece,
}

/// Piles within the protocol's ranges. Only a legal move changes them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub(crate) sizes: Vec<u32>,
    /// One for each pile, or none where the game has one rule for all.
    pub(crate) pile_rules: Box<[PileRule]>,
}

impl Deref for Position {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        &self.sizes
    }
}

impl Position {
    /// A position from outside, unless it has too many piles or too large a one.
    pub fn new(piles: Vec<u32>) -> Result<Self, BadRules> {
        Self::with_rules(piles, &[])
    }

    /// The same, with a rule for each pile unless `pile_rules` is empty.
    pub fn with_rules(piles: Vec<u32>, pile_rules: &[PileRule]) -> Result<Self, BadRules> {
        Setup { piles: Some(piles.clone()), ..Setup::default() }.check(0)?;
        Ok(Self { pile_rules: checked(pile_rules, piles.len())?.into(), sizes: piles })
    }

    /// Piles that this program has made, under their game's one rule.
    pub(crate) fn of(sizes: impl Into<Vec<u32>>) -> Self {
        Self { sizes: sizes.into(), pile_rules: Box::default() }
    }

    /// Each pile's rule, if they have their own.
    pub fn pile_rules(&self) -> &[PileRule] {
        &self.pile_rules
    }

    /// The rule of one pile.
    pub(crate) fn rule<'a>(&'a self, rules: &'a Ruleset, pile: usize) -> Rule<'a> {
        self.pile_rules.get(pile).map_or_else(|| (&rules.take).into(), Rule::from)
    }

    /// What may be taken from each pile just now.
    fn counts<'a>(&'a self, rules: &'a Ruleset) -> impl Iterator<Item = Counts<'a>> {
        let in_play = self.pieces_in_play(rules);
        let counts = move |(pile, &size): (usize, &u32)| {
            self.rule(rules, pile).at(size).within(size.min(in_play))
        };
        self.iter().enumerate().map(counts)
    }

    /// The same as clients are told it, if the piles have rules of their own.
    pub fn takes(&self, rules: &Ruleset) -> Option<Takes> {
        (!self.pile_rules.is_empty()).then(|| Takes {
            rules: self.pile_rules.to_vec(),
            now: self.counts(rules).map(Counts::to_wire).collect(),
        })
    }

    /// The same before each of the legal `moves` but the first `skipped`, and after the last.
    pub fn takes_along(&self, rules: &Ruleset, moves: &[Move], skipped: usize) -> Vec<Takes> {
        if self.pile_rules.is_empty() {
            return Vec::new();
        }
        let (earlier, shown) = moves.split_at(skipped.min(moves.len()));
        let mut piles = self.after_all(earlier);
        let mut takes = Vec::from_iter(piles.takes(rules));
        for &play in shown {
            piles.remove(play);
            takes.extend(piles.takes(rules));
        }
        takes
    }

    /// Whether no move is left, so that whoever moved last has won.
    pub fn is_over(&self, rules: &Ruleset) -> bool {
        self.pieces_in_play(rules) == 0
    }

    /// Plays the move that `wish` means, or changes nothing.
    pub fn play(&mut self, rules: &Ruleset, wish: Wish) -> Result<Move, Illegal> {
        let play = self.check(rules, wish)?;
        self.remove(play);
        Ok(play)
    }

    /// The position after a move that is known to be legal.
    pub(crate) fn after(&self, play: Move) -> Self {
        self.after_all(&[play])
    }

    /// The same after several.
    pub(crate) fn after_all(&self, moves: &[Move]) -> Self {
        let mut left = self.clone();
        moves.iter().for_each(|&play| left.remove(play));
        left
    }

    /// Plays a move that is known to be legal.
    pub(crate) fn remove(&mut self, Move { pile, count }: Move) {
        self.sizes[usize::from(pile)] -= count;
        if let Some(PileRule::Twice(most)) = self.pile_rules.get_mut(usize::from(pile)) {
            *most = 2 * count;
        }
    }

    /// Every legal move, pile by pile, fewest pieces first.
    pub fn moves(&self, rules: &Ruleset) -> impl Iterator<Item = Move> {
        (0..).map_while(|index| self.nth_move(rules, index))
    }

    /// The move that `wish` means, if it is legal.
    pub(crate) fn check(&self, rules: &Ruleset, wish: Wish) -> Result<Move, Illegal> {
        let pile = wish.pile.or_else(|| self.only_pile_left()).ok_or(Illegal::WhichPile)?;
        let size = *self.get(usize::from(pile)).ok_or(Illegal::NoSuchPile)?;
        if !self.rule(rules, pile.into()).at(size).contains(wish.count) {
            Err(Illegal::CountNotAllowed)
        } else if wish.count > size {
            Err(Illegal::NotEnough)
        } else if wish.count > self.pieces_in_play(rules) {
            Err(Illegal::LastPiece)
        } else {
            Ok(Move { pile, count: wish.count })
        }
    }

    /// The one pile that still holds pieces, if there is just one.
    pub(crate) fn only_pile_left(&self) -> Option<u8> {
        let mut left = (0..).zip(&self.sizes).filter(|(_, size)| **size > 0);
        let (pile, _) = left.next()?;
        left.next().is_none().then_some(pile)
    }

    /// The moves that end the game.
    pub fn finishing_moves(&self, rules: &Ruleset) -> Vec<Move> {
        let count = self.pieces_in_play(rules);
        (0..self.len() as u8)
            .filter_map(|pile| self.check(rules, Wish { pile: Some(pile), count }).ok())
            .collect()
    }

    /// How many legal moves there are.
    pub(crate) fn move_count(&self, rules: &Ruleset) -> u32 {
        self.counts(rules).map(Counts::len).sum()
    }

    /// The legal move at `index`, counting pile by pile, fewest pieces first.
    /// Counting rather than listing keeps 16 piles of 10,000 quick.
    pub(crate) fn nth_move(&self, rules: &Ruleset, mut index: u32) -> Option<Move> {
        for (pile, counts) in (0..).zip(self.counts(rules)) {
            if index < counts.len() {
                return Some(Move { pile, count: counts.nth(index) });
            }
            index -= counts.len();
        }
        None
    }

    fn pieces_in_play(&self, rules: &Ruleset) -> u32 {
        self.iter().sum::<u32>().saturating_sub(u32::from(rules.last == Last::Loses))
    }
}

/// `pile_rules` in their one spelling, if they are none or suit this many `piles`.
pub(crate) fn checked(pile_rules: &[PileRule], piles: usize) -> Result<Vec<PileRule>, BadRules> {
    if ![0, piles].contains(&pile_rules.len()) {
        return Err(BadRules(format!(
            "There are {piles} piles and {} rules; give one rule for each pile.",
            pile_rules.len()
        )));
    }
    let check = |rule: &PileRule| match rule {
        PileRule::Fixed(take) => {
            Setup { take: Some(take.clone()), ..Setup::default() }.check(0)?;
            Ok(PileRule::Fixed(tidied(take.clone())))
        }
        PileRule::Half => Ok(PileRule::Half),
        &PileRule::Twice(most @ 1..) if piles == 1 => Ok(PileRule::Twice(most)),
        _ => Err(BadRules(format!("Taking {rule} will not do for these piles."))),
    };
    pile_rules.iter().map(check).collect()
}

#[cfg(test)]
mod tests {
    use nim_protocol::Take;

    use super::*;

    #[test]
    fn each_illegal_move_has_its_own_reason() {
        let rules = Ruleset::with(Take::UpTo(3), Last::Loses);
        let check =
            |piles: &[u32], pile, count| Position::of(piles).check(&rules, Wish { pile, count });
        assert_eq!(check(&[3], None, 4), Err(Illegal::CountNotAllowed));
        assert_eq!(check(&[3], None, 0), Err(Illegal::CountNotAllowed));
        assert_eq!(check(&[2], None, 3), Err(Illegal::NotEnough));
        assert_eq!(check(&[3], None, 3), Err(Illegal::LastPiece));
        assert_eq!(check(&[3, 1], None, 1), Err(Illegal::WhichPile));
        assert_eq!(check(&[3, 1], Some(2), 1), Err(Illegal::NoSuchPile));
        assert_eq!(check(&[3, 1], Some(0), 3), Ok(Move { pile: 0, count: 3 }));
        assert_eq!(check(&[0, 3], None, 2), Ok(Move { pile: 1, count: 2 }));
    }
}
