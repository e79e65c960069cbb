//! How a client's setup and a named game become the rules of one game.

use nim_protocol::{GameInfo, InvalidValue, Last, Rules, Setup, Take, TimeControl};
use rand::RngExt;

use super::presets::{PRESETS, Preset, Start};
use super::words::join;
use super::{Dice, Position, Solver};

/// Why a setup does not make a game, as a sentence.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadRules(pub String);

impl From<InvalidValue> for BadRules {
    fn from(why: InvalidValue) -> Self {
        Self(format!("{why}."))
    }
}

/// All that two players agree to. Equal rulesets are the same game, however spelled.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Ruleset {
    /// The named game.
    pub preset: &'static Preset,
    /// `None` is the named game's own start.
    pub start: Option<Position>,
    /// A list is in rising order, and is never a whole range.
    pub take: Take,
    /// What taking the last piece does.
    pub last: Last,
    /// The time that each player has, if it is limited.
    pub clock: Option<TimeControl>,
}

/// The named games with their own rules, the default one first.
pub fn games() -> Vec<GameInfo> {
    let info = |preset: &'static Preset| {
        let (take, last) = (preset.take.clone(), preset.last);
        let rules = Ruleset { preset, start: None, take, last, clock: None };
        GameInfo {
            game: preset.game,
            about: rules.about(),
            piece: preset.game.unit(1).into(),
            pieces: preset.game.unit(2).into(),
            smallest: preset.smallest(),
            largest: preset.largest(),
            asks_start: rules.asks_for_start(),
            take: rules.take,
            last,
            first: preset.first,
            level: preset.level.into(),
            coin: preset.coin,
        }
    };
    PRESETS.iter().map(info).collect()
}

impl Ruleset {
    /// Fills in what `setup` leaves out, and asks nothing more of it than the protocol does.
    /// A stored game is read this way, so that it outlives any change to its named game.
    pub fn new(setup: &Setup) -> Result<Self, BadRules> {
        setup.check(0)?;
        let several = setup.piles.as_ref().is_some_and(|piles| piles.len() > 1);
        let is_meant = |preset: &&Preset| {
            setup.game.map_or((preset.piles.len() > 1) == several, |game| game == preset.game)
        };
        let preset = PRESETS.iter().find(is_meant);
        let preset = preset.ok_or_else(|| BadRules("This server lacks that game.".into()))?;
        let mut take = setup.take.as_ref().unwrap_or(&preset.take).clone();
        if let Take::List(counts) = &mut take {
            counts.sort_unstable();
            counts.dedup();
            if counts.last() == Some(&(counts.len() as u32)) {
                take = Take::UpTo(counts.len() as u32);
            }
        }
        let start = setup.piles.clone().filter(|_| setup.piles != preset.fixed_start());
        let last = setup.last.unwrap_or(preset.last);
        Ok(Self { preset, start: start.map(Position), take, last, clock: setup.clock })
    }

    /// The rules of a game to be played.
    pub fn for_game(setup: &Setup) -> Result<Self, BadRules> {
        setup.check(1)?;
        let rules = Self::new(setup)?;
        let Some(start) = &rules.start else { return Ok(rules) };
        let fewest: u32 = rules.preset.smallest().iter().sum();
        let is_chosen = matches!(rules.preset.start, Start::Asked(_));
        let why = if is_chosen && start.iter().sum::<u32>() < fewest {
            format!("{} needs {fewest} or more", rules.preset.game)
        } else if start.is_over(&rules) {
            "nobody may take the last piece, so there is no move to make".into()
        } else {
            return Ok(rules);
        };
        Err(BadRules(format!("A start of {} will not do: {why}.", join(start, ","))))
    }

    /// The rules and the piles of a position to be solved, in which a pile may be empty.
    pub fn for_position(setup: &Setup) -> Result<(Self, Position), BadRules> {
        let rules = Self::new(setup)?;
        let game = rules.preset.game;
        let why = match setup.piles.clone().or_else(|| rules.preset.fixed_start()) {
            None => format!("{game} has no fixed start, so name the piles, as in --piles 13."),
            Some(piles) if piles.iter().all(|&size| size == 0) => {
                format!("A position of {} will not do: every pile is empty.", join(&piles, ","))
            }
            Some(piles) => return Ok((rules, Position(piles))),
        };
        Err(BadRules(why))
    }

    /// The rules that a client was told, with any piles, even those of a game that is over.
    pub fn for_picture(told: Rules, piles: Vec<u32>) -> Result<(Self, Position), BadRules> {
        let (game, take, last) = (Some(told.game), Some(told.take), Some(told.last));
        let setup = Setup { game, take, last, piles: Some(piles.clone()), ..Setup::default() };
        Ok((Self::new(&setup)?, Position(piles)))
    }

    /// Whether a move may take this many, from a pile that has them.
    pub fn allows(&self, count: u32) -> bool {
        match &self.take {
            Take::Any => count >= 1,
            Take::UpTo(most) => (1..=*most).contains(&count),
            Take::List(counts) => counts.contains(&count),
        }
    }

    /// Whether a person should be asked how large a pile to start with.
    pub fn asks_for_start(&self) -> bool {
        self.start.is_none() && matches!(self.preset.start, Start::Asked(_))
    }

    /// Whether the start and both rules are the named game's own.
    pub fn is_unchanged(&self) -> bool {
        self.start.is_none() && self.take == self.preset.take && self.last == self.preset.last
    }

    /// The piles for a new game.
    pub fn draw_start(&self, dice: &mut Dice) -> Position {
        // A start with no choice in it uses no dice, or every seed would change its meaning.
        if let Some(start) = self.start.clone().or(self.preset.fixed_start().map(Position)) {
            return start;
        }
        let (smallest, largest) = (self.preset.smallest(), self.largest_drawn_start());
        loop {
            let sizes = smallest.iter().zip(largest.iter());
            let piles =
                Position(sizes.map(|(&least, &most)| dice.random_range(least..=most)).collect());
            if self.preset.start != Start::Winnable || Solver::new(self, &piles).is_winning(&piles)
            {
                return piles;
            }
        }
    }

    /// The largest that each pile can be in any game under these rules.
    pub(crate) fn largest_start(&self) -> Position {
        self.start.clone().unwrap_or_else(|| Position(self.preset.largest()))
    }

    /// The largest that each pile is when the server chooses it.
    pub fn largest_drawn_start(&self) -> Position {
        match self.preset.start {
            Start::Asked(most) if self.start.is_none() => {
                Position(vec![most; self.preset.piles.len()])
            }
            Start::Asked(_) | Start::Drawn | Start::Winnable => self.largest_start(),
        }
    }

    /// The rules as clients are told them.
    pub fn to_wire(&self) -> Rules {
        let Self { preset, take, last, clock, .. } = self.clone();
        Rules { game: preset.game, take, last, clock, summary: self.summary() }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::ops::RangeInclusive;

    use nim_protocol::GameKind;

    use super::*;
    use crate::dice_for;

    impl Ruleset {
        pub(crate) fn with(take: Take, last: Last) -> Self {
            Self::new(&Setup { take: Some(take), last: Some(last), ..Setup::default() }).unwrap()
        }
    }

    fn rules(game: Option<GameKind>, piles: Option<&[u32]>) -> Result<Ruleset, BadRules> {
        Ruleset::for_game(&Setup { game, piles: piles.map(<[u32]>::to_vec), ..Setup::default() })
    }

    fn starts(game: GameKind) -> BTreeSet<Vec<u32>> {
        let rules = rules(Some(game), None).unwrap();
        (0..400).map(|seed| rules.draw_start(&mut dice_for(seed, 1, 0)).0).collect()
    }

    #[test]
    fn every_game_of_the_protocol_has_its_row() {
        let names: Vec<_> = games().iter().map(|info| info.game.to_string()).collect();
        let known = "".parse::<GameKind>().unwrap_err().to_string();
        assert_eq!(known, format!("choose from {}", names.join(", ")));
        assert_eq!(games()[0].about, "7 to 15; take 1 to 3; the last loses");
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
        assert_eq!(rules(None, Some(&[3, 4, 5])), rules(Some(GameKind::Classic), None));
        assert_eq!(rules(None, Some(&[9])).unwrap().preset.game, GameKind::Stones);
    }

    #[test]
    fn two_spellings_of_one_rule_are_equal() {
        let rules = |take: &str| Ruleset::with(take.parse().unwrap(), Last::Wins);
        assert_eq!(rules("3,1,2,2"), rules("1-3"));
        assert_eq!(rules("4,1,3"), rules("1,3,4"));
        assert_ne!(rules("1,3"), rules("1-3"));
    }

    #[test]
    fn a_start_that_is_no_game_is_refused_by_value() {
        assert!(rules(None, Some(&[1])).unwrap_err().0.contains("start of 1 "));
        assert!(rules(Some(GameKind::Balls), Some(&[14])).unwrap_err().0.contains("14"));
        assert!(rules(Some(GameKind::Balls), Some(&[15])).is_ok());
        assert!(rules(Some(GameKind::Protons), Some(&[1])).is_ok());
    }
}
