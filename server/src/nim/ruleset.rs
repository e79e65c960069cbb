//! Which moves are legal, and when a game is over.

use nim_protocol::{Last, Move, Refusal, Take, Wish};

/// The two rules that decide play.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Ruleset {
    take: Take,
    last: Last,
}

impl Ruleset {
    /// Builds the rules in one spelling, so that `1,2,3` equals `1-3`.
    pub(crate) fn new(take: Take, last: Last) -> Self {
        let take = match take {
            Take::List(mut counts) => {
                counts.sort_unstable();
                counts.dedup();
                let length = counts.len() as u32;
                if counts.last() == Some(&length) { Take::UpTo(length) } else { Take::List(counts) }
            }
            other => other,
        };
        Self { take, last }
    }

    /// How many a move may take. A list is in rising order.
    pub(crate) fn take(&self) -> &Take {
        &self.take
    }

    /// What taking the last piece means.
    pub(crate) fn last(&self) -> Last {
        self.last
    }

    /// How many pieces are on the table when the game ends.
    pub(crate) fn pieces_at_end(&self) -> u32 {
        u32::from(self.last == Last::Loses)
    }

    /// Whether no move is left, so that whoever moved last has won.
    pub(crate) fn is_over(&self, piles: &[u32]) -> bool {
        self.pieces_in_play(piles) == 0
    }

    fn pieces_in_play(&self, piles: &[u32]) -> u32 {
        piles.iter().sum::<u32>().saturating_sub(self.pieces_at_end())
    }

    fn allows(&self, count: u32) -> bool {
        match &self.take {
            Take::Any => count >= 1,
            Take::UpTo(most) => (1..=*most).contains(&count),
            Take::List(counts) => counts.contains(&count),
        }
    }

    /// The move that `wish` means, if it is legal.
    pub(crate) fn check(&self, piles: &[u32], wish: Wish) -> Result<Move, Refusal> {
        let pile = match wish.pile {
            Some(pile) => pile,
            None => only_pile_left(piles).ok_or(Refusal::WhichPile)?,
        };
        let size = *piles.get(usize::from(pile)).ok_or(Refusal::NoSuchPile)?;
        if !self.allows(wish.count) {
            Err(Refusal::CountNotAllowed)
        } else if wish.count > size {
            Err(Refusal::NotEnough)
        } else if wish.count > self.pieces_in_play(piles) {
            Err(Refusal::LastPiece)
        } else {
            Ok(Move { pile, count: wish.count })
        }
    }

    /// The move that ends the game, if there is one.
    pub(crate) fn finishing_moves(&self, piles: &[u32]) -> Vec<Move> {
        let count = self.pieces_in_play(piles);
        (0..piles.len() as u8)
            .filter_map(|pile| self.check(piles, Wish { pile: Some(pile), count }).ok())
            .collect()
    }

    /// How many legal moves there are.
    pub(crate) fn move_count(&self, piles: &[u32]) -> u32 {
        self.moves_per_pile(piles).sum()
    }

    /// The legal move at `index`, counting pile by pile, fewest pieces first.
    /// Counting rather than listing keeps 16 piles of 10,000 quick.
    pub(crate) fn nth_move(&self, piles: &[u32], mut index: u32) -> Option<Move> {
        for (pile, moves) in (0..).zip(self.moves_per_pile(piles)) {
            if index < moves {
                let count = match &self.take {
                    Take::List(counts) => counts[index as usize],
                    Take::Any | Take::UpTo(_) => index + 1,
                };
                return Some(Move { pile, count });
            }
            index -= moves;
        }
        None
    }

    fn moves_per_pile(&self, piles: &[u32]) -> impl Iterator<Item = u32> {
        let in_play = self.pieces_in_play(piles);
        piles.iter().map(move |&size| {
            let room = size.min(in_play);
            match &self.take {
                Take::Any => room,
                Take::UpTo(most) => room.min(*most),
                Take::List(counts) => counts.partition_point(|&count| count <= room) as u32,
            }
        })
    }
}

/// The one pile that still holds pieces, if there is just one.
pub(super) fn only_pile_left(piles: &[u32]) -> Option<u8> {
    let mut left = (0..).zip(piles).filter(|(_, size)| **size > 0);
    let (pile, _) = left.next()?;
    left.next().is_none().then_some(pile)
}

/// The piles once a legal move is played.
pub(crate) fn after(piles: &[u32], play: Move) -> Vec<u32> {
    let mut piles = piles.to_vec();
    piles[usize::from(play.pile)] -= play.count;
    piles
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_illegal_move_has_its_own_reason() {
        let rules = Ruleset::new(Take::UpTo(3), Last::Loses);
        let check = |piles: &[u32], pile, count| rules.check(piles, Wish { pile, count });
        assert_eq!(check(&[3], None, 4), Err(Refusal::CountNotAllowed));
        assert_eq!(check(&[3], None, 0), Err(Refusal::CountNotAllowed));
        assert_eq!(check(&[2], None, 3), Err(Refusal::NotEnough));
        assert_eq!(check(&[3], None, 3), Err(Refusal::LastPiece));
        assert_eq!(check(&[3, 1], None, 1), Err(Refusal::WhichPile));
        assert_eq!(check(&[3, 1], Some(2), 1), Err(Refusal::NoSuchPile));
        assert_eq!(check(&[3, 1], Some(0), 3), Ok(Move { pile: 0, count: 3 }));
        assert_eq!(check(&[0, 3], None, 2), Ok(Move { pile: 1, count: 2 }));
    }

    #[test]
    fn two_spellings_of_one_rule_are_equal() {
        let rules = |take: &str| Ruleset::new(take.parse().unwrap(), Last::Wins);
        assert_eq!(rules("3,1,2,2"), rules("1-3"));
        assert_eq!(rules("4,1,3"), rules("1,3,4"));
        assert_ne!(rules("1,3"), rules("1-3"));
    }
}
