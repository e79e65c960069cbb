//! Rules, moves and refusals in plain words.

use std::fmt::Display;

use nim_protocol::{Last, Move, PileRule, Take, Wish};

use super::presets::Taking;
use super::rule::{Counts, Rule};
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

    /// What the rule for all piles allows: "1 to 3", "1, 3 or 4".
    pub(crate) fn counts(&self) -> String {
        in_words(Rule::from(&self.take).at(0))
    }

    /// The same for the pile that `wish` means, just now: "from pile B takes 1 to 4".
    pub(crate) fn what_a_move_takes(&self, piles: &Position, wish: Wish) -> String {
        let pile = meant_pile(piles, wish);
        let counts = in_words(piles.rule(self, pile).at(piles.get(pile).copied().unwrap_or(0)));
        match piles.pile_rules() {
            [] => format!("takes {counts}"),
            [_] => format!("takes {counts} just now"),
            _ => format!("from pile {} takes {counts}", Move::letter(pile)),
        }
    }

    /// A position with all that bears on its move: "12 shells (take up to 4)", "piles of 3 (1-2) and 5 (half)".
    pub fn situation(&self, piles: &Position) -> String {
        match (&piles[..], piles.pile_rules()) {
            (&[size], &[PileRule::Twice(most)]) => {
                format!("{} (take up to {})", self.pieces(size), most.min(size))
            }
            (_, [] | [_]) => self.position(piles),
            (sizes, rules) => {
                let each = sizes.iter().zip(rules).map(|(size, rule)| format!("{size} ({rule})"));
                format!("piles of {}", series(&each.collect::<Vec<_>>(), "and"))
            }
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
        let take = match self.preset.take {
            Taking::Same(_) if self.take == Take::Any => "any number".into(),
            Taking::Same(_) => self.counts(),
            Taking::Half => "up to half".into(),
            Taking::Twice => "up to twice the last take".into(),
            Taking::EachPile => "by each pile's drawn rule".into(),
        };
        let coin = if self.preset.coin { "; a win earns a coin" } else { "" };
        format!("{}; take {take}; the last {}{coin}", self.preset.about, self.last)
    }

    /// The rules in one line.
    pub(crate) fn summary(&self) -> String {
        let pieces = self.preset.game.unit(2);
        let amount = match (&self.preset.take, &self.take) {
            (Taking::Half, _) => format!("up to half of the {pieces}"),
            (Taking::Twice, _) => format!("up to twice as many {pieces} as were just taken"),
            (Taking::EachPile, _) => pieces.into(),
            (Taking::Same(_), Take::Any) => format!("any number of {pieces}"),
            (Taking::Same(_), Take::UpTo(1)) => self.pieces(1),
            (Taking::Same(_), _) => format!("{} {pieces}", self.counts()),
        };
        let taking = match self.preset.take {
            Taking::EachPile => format!("Take {amount} from one pile, by that pile's rule"),
            Taking::Twice if self.pile_rules.is_empty() => {
                format!("First take any but all, and then {amount}")
            }
            Taking::Twice => format!("This game is under way. Take {amount}"),
            _ if self.largest_start().len() > 1 => format!("Take {amount} from one pile"),
            _ => format!("Take {amount}"),
        };
        let ending = match self.last {
            Last::Wins => "whoever takes the last one wins",
            Last::Loses => "the last one loses, so leave exactly one to win",
        };
        let clock = self.clock.map(|clock| format!(" Clock {clock}.")).unwrap_or_default();
        format!("{taking}; {ending}.{clock}")
    }

    /// Why `wish` was refused, as a sentence.
    pub fn illegal(&self, piles: &Position, wish: Wish, reason: Illegal) -> String {
        let pile = meant_pile(piles, wish);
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
                format!("A move {}, not {}.", self.what_a_move_takes(piles, wish), wish.count)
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

fn meant_pile(piles: &Position, wish: Wish) -> usize {
    wish.pile.or_else(|| piles.only_pile_left()).unwrap_or(0).into()
}

fn in_words(counts: Counts<'_>) -> String {
    match counts {
        Counts::UpTo(u32::MAX) => "1 or more".into(),
        Counts::UpTo(1) => "exactly 1".into(),
        Counts::UpTo(2) => "1 or 2".into(),
        Counts::UpTo(most) => format!("1 to {most}"),
        Counts::List(counts) => series(counts, "or"),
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
