//! The six named games, and how a client's setup becomes the terms of one.

use std::ops::RangeInclusive;

use nim_protocol::{First, GameKind, Last, Level, Rules, Setup, Take, TimeControl};
use rand::RngExt;

use super::words::join;
use super::{Dice, Ruleset, Solver, Words};

const FEWEST_BALLS: u32 = 15;
const MOST_BALLS: u32 = 10_000;
const MOST_BALLS_DRAWN: u32 = 30;
const NIMATRON_PILES: usize = 4;
const NIMATRON_LAMPS: u32 = 7;

/// Why a setup does not make a game, as a sentence.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub(crate) struct BadRules(pub(super) String);

enum Start {
    Fixed(&'static [u32]),
    Drawn(RangeInclusive<u32>),
    Asked,
    Lamps,
}

struct Variant {
    start: Start,
    take: Take,
    last: Last,
    first: First,
    level: Level,
}

fn variant(game: GameKind) -> Variant {
    use {First::*, Last::*, Level::*, Start::*, Take::*};
    let (start, take, last, first, level) = match game {
        GameKind::Balls => (Asked, UpTo(4), Wins, Me, Perfect),
        GameKind::Protons => (Drawn(9..=10), UpTo(2), Wins, Me, Perfect),
        GameKind::Classic => (Fixed(&[3, 4, 5]), Any, Wins, Me, Perfect),
        GameKind::Marienbad => (Fixed(&[1, 3, 5, 7]), Any, Loses, Opponent, Perfect),
        GameKind::Nimatron => (Lamps, Any, Wins, Me, Perfect),
        _ => (Drawn(7..=15), UpTo(3), Loses, Opponent, Smart),
    };
    Variant { start, take, last, first, level }
}

/// What two players agree to. Equal terms are the same game, however spelled.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Terms {
    pub(crate) game: GameKind,
    /// `None` is the named game's own start.
    pub(crate) piles: Option<Vec<u32>>,
    pub(crate) rules: Ruleset,
    pub(crate) clock: Option<TimeControl>,
}

impl Terms {
    /// The terms of a game to be played.
    pub(crate) fn for_game(setup: &Setup) -> Result<Self, BadRules> {
        let terms = Self::settle(setup, 1)?;
        let Some(piles) = &terms.piles else { return Ok(terms) };
        let why = if terms.game == GameKind::Balls && piles.iter().sum::<u32>() < FEWEST_BALLS {
            format!("balls needs {FEWEST_BALLS} or more")
        } else if terms.rules.is_over(piles) {
            "nobody may take the last piece, so there is no move to make".into()
        } else {
            return Ok(terms);
        };
        Err(BadRules(format!("A start of {} will not do: {why}.", join(piles, ","))))
    }

    /// The terms and the piles of a position to be solved, in which a pile may be empty.
    pub(crate) fn for_position(setup: &Setup) -> Result<(Self, Vec<u32>), BadRules> {
        let terms = Self::settle(setup, 0)?;
        let piles = match (&terms.piles, variant(terms.game).start) {
            (Some(piles), _) => piles.clone(),
            (None, Start::Fixed(piles)) => piles.to_vec(),
            (None, _) => {
                let game = terms.game;
                let why =
                    format!("{game} has no fixed start, so name the piles, as in --piles 13.");
                return Err(BadRules(why));
            }
        };
        if piles.iter().all(|&size| size == 0) {
            let piles = join(&piles, ",");
            return Err(BadRules(format!(
                "A position of {piles} will not do: every pile is empty."
            )));
        }
        Ok((terms, piles))
    }

    fn settle(setup: &Setup, smallest_pile: u32) -> Result<Self, BadRules> {
        setup.check(smallest_pile).map_err(|why| BadRules(format!("{why}.")))?;
        let several = setup.piles.as_ref().is_some_and(|piles| piles.len() > 1);
        let game = setup.game.unwrap_or(if several { GameKind::Classic } else { GameKind::Stones });
        let own = variant(game);
        let is_own_start =
            |piles: &Vec<u32>| matches!(own.start, Start::Fixed(own) if own == piles);
        Ok(Self {
            game,
            piles: setup.piles.clone().filter(|piles| !is_own_start(piles)),
            rules: Ruleset::new(
                setup.take.clone().unwrap_or(own.take),
                setup.last.unwrap_or(own.last),
            ),
            clock: setup.clock,
        })
    }

    /// Who moves first against the computer, unless the player says.
    pub(crate) fn own_first(&self) -> First {
        variant(self.game).first
    }

    /// The computer's level, unless the player says.
    pub(crate) fn own_level(&self) -> Level {
        variant(self.game).level
    }

    /// Whether a person should be asked how large a pile to start with.
    pub(crate) fn asks_for_start(&self) -> bool {
        self.piles.is_none() && matches!(variant(self.game).start, Start::Asked)
    }

    /// Whether the start and both rules are the named game's own.
    pub(crate) fn is_unchanged(&self) -> bool {
        let own = variant(self.game);
        self.piles.is_none() && self.rules == Ruleset::new(own.take, own.last)
    }

    /// The piles for a new game.
    pub(crate) fn draw_start(&self, dice: &mut Dice) -> Vec<u32> {
        if let Some(piles) = &self.piles {
            return piles.clone();
        }
        match variant(self.game).start {
            Start::Fixed(piles) => piles.to_vec(),
            Start::Drawn(sizes) => vec![dice.random_range(sizes)],
            Start::Asked => vec![dice.random_range(FEWEST_BALLS..=MOST_BALLS_DRAWN)],
            Start::Lamps => loop {
                let piles: Vec<u32> =
                    (0..NIMATRON_PILES).map(|_| dice.random_range(1..=NIMATRON_LAMPS)).collect();
                if Solver::new(&self.rules, &piles).is_winning(&piles) {
                    break piles;
                }
            },
        }
    }

    /// The largest that each pile can be in any game on these terms.
    pub(crate) fn largest_start(&self) -> Vec<u32> {
        self.piles.clone().unwrap_or_else(|| match variant(self.game).start {
            Start::Fixed(piles) => piles.to_vec(),
            Start::Drawn(sizes) => vec![*sizes.end()],
            Start::Asked => vec![MOST_BALLS],
            Start::Lamps => vec![NIMATRON_LAMPS; NIMATRON_PILES],
        })
    }

    /// The wording for this game.
    pub(crate) fn words(&self) -> Words<'_> {
        Words { game: self.game, rules: &self.rules }
    }

    /// The rules as clients are told them.
    pub(crate) fn to_rules(&self) -> Rules {
        Rules {
            game: self.game,
            take: self.rules.take().clone(),
            last: self.rules.last(),
            clock: self.clock,
            summary: self.words().summary(self.largest_start().len() > 1, self.clock),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::nim::dice_for;

    fn terms(game: Option<GameKind>, piles: Option<&[u32]>) -> Result<Terms, BadRules> {
        Terms::for_game(&Setup { game, piles: piles.map(<[u32]>::to_vec), ..Setup::default() })
    }

    fn starts(game: GameKind) -> BTreeSet<Vec<u32>> {
        let terms = terms(Some(game), None).unwrap();
        (0..400).map(|seed| terms.draw_start(&mut dice_for(seed, 1, 0))).collect()
    }

    #[test]
    fn each_game_draws_its_whole_range_of_starts() {
        let sizes = |sizes: RangeInclusive<u32>| sizes.map(|size| vec![size]).collect();
        assert_eq!(starts(GameKind::Stones), sizes(7..=15));
        assert_eq!(starts(GameKind::Protons), sizes(9..=10));
        assert_eq!(starts(GameKind::Balls), sizes(15..=30));
    }

    #[test]
    fn the_first_player_can_win_every_nimatron_start() {
        for piles in starts(GameKind::Nimatron) {
            assert!(piles.len() == 4 && piles.iter().all(|size| (1..=7).contains(size)));
            assert_ne!(piles.iter().fold(0, |sum, size| sum ^ size), 0);
        }
    }

    #[test]
    fn several_piles_and_no_game_mean_classic() {
        assert_eq!(terms(None, Some(&[3, 4, 5])), terms(Some(GameKind::Classic), None));
        assert_eq!(terms(None, Some(&[9])).unwrap().game, GameKind::Stones);
    }

    #[test]
    fn a_start_that_is_no_game_is_refused_by_value() {
        assert!(terms(None, Some(&[1])).unwrap_err().0.contains("start of 1 "));
        assert!(terms(Some(GameKind::Balls), Some(&[14])).unwrap_err().0.contains("14"));
        assert!(terms(Some(GameKind::Balls), Some(&[15])).is_ok());
        assert!(terms(Some(GameKind::Protons), Some(&[1])).is_ok());
    }
}
