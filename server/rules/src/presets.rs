//! The named games. A new one is a row here, and a name in the protocol.

use std::ops::RangeInclusive;

use nim_protocol::{First, GameKind, Last, Take};

use super::Level;

/// How the piles of a new game are chosen from their ranges.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) enum Start {
    Drawn,
    /// Drawn until the first player can win.
    Winnable,
    /// By the player, or else drawn with no pile larger than this.
    Asked(u32),
}

/// One named game, which supplies every rule that a player leaves out.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Preset {
    pub game: GameKind,
    /// The start, for a person.
    pub(crate) about: &'static str,
    pub piles: &'static [RangeInclusive<u32>],
    pub(crate) start: Start,
    pub(crate) take: Take,
    pub(crate) last: Last,
    /// Who moves first against the computer.
    pub first: First,
    pub level: Level,
    /// Whether beating the computer can earn a coin.
    pub coin: bool,
}

/// The default game is the first with one pile or, for several piles, the first with several.
#[rustfmt::skip]
pub(crate) static PRESETS: &[Preset] = {
    use {First::*, GameKind::*, Last::*, Level::*, Start::*, Take::*};
    &[
        Preset { game: Stones, about: "7 to 15", piles: &[7..=15], start: Drawn,
                 take: UpTo(3), last: Loses, first: Opponent, level: Smart, coin: false },
        Preset { game: Balls, about: "you choose 15 or more", piles: &[15..=10_000], start: Asked(30),
                 take: UpTo(4), last: Wins, first: Me, level: Perfect, coin: false },
        Preset { game: Protons, about: "9 or 10", piles: &[9..=10], start: Drawn,
                 take: UpTo(2), last: Wins, first: Me, level: Perfect, coin: false },
        Preset { game: Classic, about: "3, 4 and 5", piles: &[3..=3, 4..=4, 5..=5], start: Drawn,
                 take: Any, last: Wins, first: Me, level: Perfect, coin: false },
        Preset { game: Marienbad, about: "1, 3, 5 and 7", piles: &[1..=1, 3..=3, 5..=5, 7..=7], start: Drawn,
                 take: Any, last: Loses, first: Opponent, level: Perfect, coin: false },
        Preset { game: Nimatron, about: "four piles", piles: &[1..=7, 1..=7, 1..=7, 1..=7], start: Winnable,
                 take: Any, last: Wins, first: Me, level: Perfect, coin: true },
    ]
};

impl Preset {
    /// The smallest that each pile starts.
    pub(crate) fn smallest(&self) -> Vec<u32> {
        self.piles.iter().map(|sizes| *sizes.start()).collect()
    }

    /// The largest that each pile starts.
    pub(crate) fn largest(&self) -> Vec<u32> {
        self.piles.iter().map(|sizes| *sizes.end()).collect()
    }

    /// The start, if it is always the same.
    pub(crate) fn fixed_start(&self) -> Option<Vec<u32>> {
        Some(self.smallest()).filter(|piles| *piles == self.largest())
    }
}
