//! Rules, moves and refusals in plain words.

use std::fmt::Display;

use nim_protocol::{Last, Move, Take, Wish};

use super::{Illegal, Position, Ruleset};

impl Ruleset {
    /// What one piece is called.
    pub fn piece(&self) -> &'static str {
        self.preset.game.unit(1)
    }

    /// "1 stone", "3 matches".
    pub(crate) fn pieces(&self, count: u32) -> String {
        format!("{count} {}", self.preset.game.unit(count))
    }

    /// "1 to 3", "1, 3 or 4".
    pub(crate) fn counts(&self) -> String {
        match &self.take {
            Take::Any => "1 or more".into(),
            Take::UpTo(1) => "exactly 1".into(),
            Take::UpTo(2) => "1 or 2".into(),
            Take::UpTo(most) => format!("1 to {most}"),
            Take::List(counts) => series(counts, "or"),
        }
    }

    /// "3 stones", "piles of 3, 4 and 5".
    pub fn position(&self, piles: &[u32]) -> String {
        match piles {
            [size] => self.pieces(*size),
            _ => format!("piles of {}", series(piles, "and")),
        }
    }

    /// "2", or "2 from pile B" where there are several piles.
    pub fn taking(&self, piles: &[u32], wish: impl Into<Wish>) -> String {
        let Wish { pile, count } = wish.into();
        match pile {
            Some(pile) if piles.len() > 1 || pile > 0 => {
                format!("{count} from pile {}", Move::letter(pile.into()))
            }
            _ => count.to_string(),
        }
    }

    /// The named game in a few words: "9 or 10; take 1 or 2; the last wins".
    pub(crate) fn about(&self) -> String {
        let take = if self.take == Take::Any { "any number".into() } else { self.counts() };
        let coin = if self.preset.coin { "; a win earns a coin" } else { "" };
        format!("{}; take {take}; the last {}{coin}", self.preset.about, self.last)
    }

    /// The rules in one line.
    pub(crate) fn summary(&self) -> String {
        let amount = match &self.take {
            Take::Any => format!("any number of {}", self.preset.game.unit(2)),
            Take::UpTo(1) => self.pieces(1),
            _ => format!("{} {}", self.counts(), self.preset.game.unit(2)),
        };
        let source = if self.largest_start().len() > 1 { " from one pile" } else { "" };
        let ending = match self.last {
            Last::Wins => "whoever takes the last one wins",
            Last::Loses => "the last one loses, so leave exactly one to win",
        };
        let clock = self.clock.map(|clock| format!(" Clock {clock}.")).unwrap_or_default();
        format!("Take {amount}{source}; {ending}.{clock}")
    }

    /// Why `wish` was refused, as a sentence.
    pub fn illegal(&self, piles: &Position, wish: Wish, reason: Illegal) -> String {
        let pile = usize::from(wish.pile.or_else(|| piles.only_pile_left()).unwrap_or(0));
        let size = piles.get(pile).copied().unwrap_or(0);
        let letter = Move::letter(pile);
        match reason {
            Illegal::WhichPile => {
                let example = piles.nth_move(self, 0).unwrap_or(Move { pile: 0, count: 1 });
                format!("Say which pile as well, like {example}.")
            }
            Illegal::NoSuchPile if piles.len() == 1 => {
                "There is only one pile, so a number is enough.".into()
            }
            Illegal::NoSuchPile => {
                format!(
                    "There is no pile {letter}: the piles are A to {}.",
                    Move::letter(piles.len() - 1)
                )
            }
            Illegal::CountNotAllowed => {
                format!("A move takes {}, not {}.", self.counts(), wish.count)
            }
            Illegal::NotEnough if size == 0 => format!("Pile {letter} is empty."),
            Illegal::NotEnough if piles.len() > 1 => {
                format!("Pile {letter} has only {}.", self.pieces(size))
            }
            Illegal::NotEnough => format!("The pile has only {}.", self.pieces(size)),
            Illegal::LastPiece => {
                format!("Nobody may take the last {}: leave at least one.", self.piece())
            }
        }
    }
}

/// The items with `separator` between them.
pub(crate) fn join<T: Display>(items: &[T], separator: &str) -> String {
    items.iter().map(T::to_string).collect::<Vec<_>>().join(separator)
}

/// "1, 3 or 4", with `conjunction` before the last item.
pub fn series<T: Display>(items: &[T], conjunction: &str) -> String {
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("{} {conjunction} {last}", join(rest, ", "))
        }
        _ => join(items, ""),
    }
}
