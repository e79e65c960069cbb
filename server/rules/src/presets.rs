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

/// What a move takes in a named game.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) enum Taking {
    /// The same from every pile, unless the player chooses another rule.
    Same(Take),
    /// Up to half of the one pile.
    Half,
    /// At first anything but all of the one pile, and then up to twice what was just taken.
    Twice,
    /// What each pile's own rule allows. Unless the player chooses them, they are drawn.
    EachPile,
}

/// One named game, which supplies every rule that a player leaves out.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Preset {
    /// Its name.
    pub game: GameKind,
    /// The start, for a person.
    pub(crate) about: &'static str,
    /// The sizes that each pile may start with.
    pub piles: &'static [RangeInclusive<u32>],
    pub(crate) start: Start,
    pub(crate) take: Taking,
    pub(crate) last: Last,
    /// Who moves first against the computer.
    pub first: First,
    /// How well the computer plays.
    pub level: Level,
    /// Whether beating the computer can earn a coin.
    pub coin: bool,
}

/// The default game is the first with one pile or, for several piles, the first with several.
#[rustfmt::skip]
pub(crate) static PRESETS: &[Preset] = {
    use {First::*, GameKind::*, Last::*, Level::*, Start::*, Take::*, Taking::*};
    &[
        Preset { game: Stones, about: "7 to 15", piles: &[7..=15], start: Drawn,
                 take: Same(UpTo(3)), last: Loses, first: Opponent, level: Smart, coin: false },
        Preset { game: Balls, about: "you choose 15 or more", piles: &[15..=10_000], start: Asked(30),
                 take: Same(UpTo(4)), last: Wins, first: Me, level: Perfect, coin: false },
        Preset { game: Protons, about: "9 or 10", piles: &[9..=10], start: Drawn,
                 take: Same(UpTo(2)), last: Wins, first: Me, level: Perfect, coin: false },
        Preset { game: Classic, about: "3, 4 and 5", piles: &[3..=3, 4..=4, 5..=5], start: Drawn,
                 take: Same(Any), last: Wins, first: Me, level: Perfect, coin: false },
        Preset { game: Marienbad, about: "1, 3, 5 and 7", piles: &[1..=1, 3..=3, 5..=5, 7..=7], start: Drawn,
                 take: Same(Any), last: Loses, first: Opponent, level: Perfect, coin: false },
        Preset { game: Nimatron, about: "four piles", piles: &[1..=7, 1..=7, 1..=7, 1..=7], start: Winnable,
                 take: Same(Any), last: Wins, first: Me, level: Perfect, coin: true },
        Preset { game: Halves, about: "10 to 100", piles: &[10..=100], start: Winnable,
                 take: Half, last: Loses, first: Me, level: Perfect, coin: false },
        Preset { game: Fibonacci, about: "10 to 60", piles: &[10..=60], start: Winnable,
                 take: Twice, last: Wins, first: Me, level: Perfect, coin: false },
        Preset { game: Medley, about: "three piles", piles: &[3..=9, 3..=9, 3..=9], start: Winnable,
                 take: EachPile, last: Wins, first: Me, level: Perfect, coin: false },
    ]
};

impl Preset {
    /// The row of `game`.
    pub fn of(game: GameKind) -> Option<&'static Self> {
        PRESETS.iter().find(|preset| preset.game == game)
    }

    /// Whether the sizes of the piles alone say what may be taken.
    pub fn is_told_by_sizes(&self) -> bool {
        matches!(self.take, Taking::Same(_) | Taking::Half)
    }

    /// The rule for all piles, or else the one number that every rule allows.
    pub(crate) fn shared_take(&self) -> &Take {
        if let Taking::Same(take) = &self.take { take } else { &Take::UpTo(1) }
    }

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
