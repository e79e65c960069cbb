//! Rules, moves and refusals in plain words.

use std::fmt::Display;

use nim_protocol::{GameKind, Last, Move, Refusal, Take, TimeControl, Wish};

use super::Ruleset;
use super::ruleset::only_pile_left;

/// The wording for one game.
#[derive(Clone, Copy)]
pub(crate) struct Words<'a> {
    pub(super) game: GameKind,
    pub(super) rules: &'a Ruleset,
}

impl Words<'_> {
    /// What one piece is called.
    pub(super) fn piece(self) -> &'static str {
        self.game.unit(1)
    }

    /// "1 stone", "3 matches".
    pub(super) fn pieces(self, count: u32) -> String {
        format!("{count} {}", self.game.unit(count))
    }

    /// "1 to 3", "1, 3 or 4".
    pub(super) fn counts(self) -> String {
        match self.rules.take() {
            Take::Any => "1 or more".into(),
            Take::UpTo(1) => "exactly 1".into(),
            Take::UpTo(2) => "1 or 2".into(),
            Take::UpTo(most) => format!("1 to {most}"),
            Take::List(counts) => series(counts, "or"),
        }
    }

    /// "3 stones", "piles of 3, 4 and 5".
    pub(super) fn position(self, piles: &[u32]) -> String {
        match piles {
            [size] => self.pieces(*size),
            _ => format!("piles of {}", series(piles, "and")),
        }
    }

    /// "2", or "2 from B" where there are several piles.
    pub(super) fn taking(self, piles: &[u32], wish: impl Into<Wish>) -> String {
        let Wish { pile, count } = wish.into();
        match pile {
            Some(pile) if piles.len() > 1 || pile > 0 => {
                format!("{count} from {}", Move::letter(pile.into()))
            }
            _ => count.to_string(),
        }
    }

    /// The rules in one line.
    pub(super) fn summary(self, several_piles: bool, clock: Option<TimeControl>) -> String {
        let amount = match self.rules.take() {
            Take::Any => format!("any number of {}", self.game.unit(2)),
            Take::UpTo(1) => self.pieces(1),
            _ => format!("{} {}", self.counts(), self.game.unit(2)),
        };
        let source = if several_piles { " from one pile" } else { "" };
        let ending = match self.rules.last() {
            Last::Wins => "whoever takes the last one wins",
            Last::Loses => "the last one loses, so leave exactly one to win",
        };
        let clock = clock.map(|clock| format!(" Clock {clock}.")).unwrap_or_default();
        format!("Take {amount}{source}; {ending}.{clock}")
    }

    /// Why `wish` was refused, as a sentence.
    pub(crate) fn illegal(self, piles: &[u32], wish: Wish, reason: Refusal) -> String {
        let pile = usize::from(wish.pile.or_else(|| only_pile_left(piles)).unwrap_or(0));
        let size = piles.get(pile).copied().unwrap_or(0);
        let letter = Move::letter(pile);
        match reason {
            Refusal::WhichPile => {
                let example = Move::letter(piles.iter().position(|&size| size > 0).unwrap_or(0));
                format!("Say which pile as well, like {example}1.")
            }
            Refusal::NoSuchPile if piles.len() == 1 => {
                "There is only one pile, so a number is enough.".into()
            }
            Refusal::NoSuchPile => {
                format!(
                    "There is no pile {letter}: the piles are A to {}.",
                    Move::letter(piles.len() - 1)
                )
            }
            Refusal::CountNotAllowed => {
                format!("A move takes {}, not {}.", self.counts(), wish.count)
            }
            Refusal::NotEnough if size == 0 => format!("Pile {letter} is empty."),
            Refusal::NotEnough if piles.len() > 1 => {
                format!("Pile {letter} has only {}.", self.pieces(size))
            }
            Refusal::NotEnough => format!("The pile has only {}.", self.pieces(size)),
            _ => format!("Nobody may take the last {}: leave at least one.", self.piece()),
        }
    }
}

/// The items with `separator` between them.
pub(super) fn join<T: Display>(items: &[T], separator: &str) -> String {
    items.iter().map(T::to_string).collect::<Vec<_>>().join(separator)
}

/// "1, 3 or 4", with `conjunction` before the last item.
pub(super) fn series<T: Display>(items: &[T], conjunction: &str) -> String {
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("{} {conjunction} {last}", join(rest, ", "))
        }
        _ => join(items, ""),
    }
}
