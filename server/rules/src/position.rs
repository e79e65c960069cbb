//! The piles on the table, and the moves that are legal there.

use std::ops::Deref;

use nim_protocol::{Last, Move, Setup, Take, Wish};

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
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position(pub(crate) Vec<u32>);

impl Deref for Position {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        &self.0
    }
}

impl Position {
    /// A position from outside, unless it has too many piles or too large a one.
    pub fn new(piles: Vec<u32>) -> Result<Self, BadRules> {
        Setup { piles: Some(piles.clone()), ..Setup::default() }.check(0)?;
        Ok(Self(piles))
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
        let mut left = self.clone();
        left.remove(play);
        left
    }

    /// Plays a move that is known to be legal.
    pub(crate) fn remove(&mut self, play: Move) {
        self.0[usize::from(play.pile)] -= play.count;
    }

    /// Takes back the latest move.
    pub fn put_back(&mut self, play: Move) {
        self.0[usize::from(play.pile)] += play.count;
    }

    /// Every legal move, pile by pile, fewest pieces first.
    pub fn moves(&self, rules: &Ruleset) -> impl Iterator<Item = Move> {
        (0..).map_while(|index| self.nth_move(rules, index))
    }

    /// The move that `wish` means, if it is legal.
    pub(crate) fn check(&self, rules: &Ruleset, wish: Wish) -> Result<Move, Illegal> {
        let pile = wish.pile.or_else(|| self.only_pile_left()).ok_or(Illegal::WhichPile)?;
        let size = *self.get(usize::from(pile)).ok_or(Illegal::NoSuchPile)?;
        if !rules.allows(wish.count) {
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
        let mut left = (0..).zip(&self.0).filter(|(_, size)| **size > 0);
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
        self.moves_per_pile(rules).sum()
    }

    /// The legal move at `index`, counting pile by pile, fewest pieces first.
    /// Counting rather than listing keeps 16 piles of 10,000 quick.
    pub(crate) fn nth_move(&self, rules: &Ruleset, mut index: u32) -> Option<Move> {
        for (pile, moves) in (0..).zip(self.moves_per_pile(rules)) {
            if index < moves {
                let count = match &rules.take {
                    Take::List(counts) => counts[index as usize],
                    Take::Any | Take::UpTo(_) => index + 1,
                };
                return Some(Move { pile, count });
            }
            index -= moves;
        }
        None
    }

    fn pieces_in_play(&self, rules: &Ruleset) -> u32 {
        self.iter().sum::<u32>().saturating_sub(u32::from(rules.last == Last::Loses))
    }

    fn moves_per_pile(&self, rules: &Ruleset) -> impl Iterator<Item = u32> {
        let in_play = self.pieces_in_play(rules);
        self.iter().map(move |&size| {
            let room = size.min(in_play);
            match &rules.take {
                Take::Any => room,
                Take::UpTo(most) => room.min(*most),
                Take::List(counts) => counts.partition_point(|&count| count <= room) as u32,
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_illegal_move_has_its_own_reason() {
        let rules = Ruleset::with(Take::UpTo(3), Last::Loses);
        let check =
            |piles: &[u32], pile, count| Position(piles.into()).check(&rules, Wish { pile, count });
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
