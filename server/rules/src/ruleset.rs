//! How a client's setup and a named game become the rules of one game.

use nim_protocol::{GameInfo, InvalidValue, Last, PileRule, Rules, Setup, Take, TimeControl};

use super::Position;
use super::position::checked;
use super::presets::{PRESETS, Preset, Start, Taking};
use super::rule::tidied;
use super::words::join;

/// As many as leave room for their rules on a phone.
const MOST_PILES_WITH_RULES: usize = 6;

/// Why a setup does not make a game, as a sentence.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadRules(pub String);

impl From<InvalidValue> for BadRules {
    fn from(why: InvalidValue) -> Self {
        Self(format!("{why}."))
    }
}

/// What a client asks for: a setup, and any rule for each of its piles.
#[derive(Clone, Copy)]
pub struct Asked<'a>(pub &'a Setup, pub &'a [PileRule]);

impl<'a> From<&'a Setup> for Asked<'a> {
    fn from(setup: &'a Setup) -> Self {
        Self(setup, &[])
    }
}

/// All that two players agree to. Equal rulesets are the same game, however spelled.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Ruleset {
    /// The named game.
    pub preset: &'static Preset,
    /// `None` is the named game's own start.
    pub start: Option<Vec<u32>>,
    /// The rule of each pile that has none of its own. A list is in rising order, and is never a whole range.
    pub take: Take,
    /// Each pile's own rule at the start, if those were chosen.
    pub pile_rules: Vec<PileRule>,
    /// What taking the last piece does.
    pub last: Last,
    /// The time that each player has, if it is limited.
    pub clock: Option<TimeControl>,
}

/// The named games with their own rules, the default one first.
pub fn games() -> Vec<GameInfo> {
    let info = |preset: &'static Preset| {
        let (take, last) = (preset.shared_take().clone(), preset.last);
        let rules =
            Ruleset { preset, start: None, take, pile_rules: Vec::new(), last, clock: None };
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
    /// Fills in what is left out, and passes over a `take` or a `last` that the game does not have.
    /// A stored game is read this way, so that it outlives any change to its named game.
    pub fn new<'a>(asked: impl Into<Asked<'a>>) -> Result<Self, BadRules> {
        let Asked(setup, pile_rules) = asked.into();
        setup.check(0)?;
        let several = setup.piles.as_ref().is_some_and(|piles| piles.len() > 1);
        let is_meant = |preset: &&Preset| match (setup.game, pile_rules) {
            (Some(game), _) => game == preset.game,
            (None, [_, _, ..]) => preset.take == Taking::EachPile,
            (None, _) => (preset.piles.len() > 1) == several,
        };
        let preset = PRESETS.iter().find(is_meant);
        let preset = preset.ok_or_else(|| BadRules("This server lacks that game.".into()))?;
        let chosen = Some(setup).filter(|_| matches!(preset.take, Taking::Same(_)));
        let take = chosen.and_then(|setup| setup.take.as_ref()).unwrap_or(preset.shared_take());
        Ok(Self {
            preset,
            start: setup.piles.clone().filter(|_| setup.piles != preset.fixed_start()),
            take: tidied(take.clone()),
            pile_rules: fitted(preset, setup.piles.as_ref().map(Vec::len), pile_rules)?,
            last: chosen.and_then(|setup| setup.last).unwrap_or(preset.last),
            clock: setup.clock,
        })
    }

    /// The same for what a person asks for, which must not change a rule that makes the game.
    pub(crate) fn chosen(asked @ Asked(setup, pile_rules): Asked<'_>) -> Result<Self, BadRules> {
        let rules = Self::new(asked)?;
        let game = rules.preset.game;
        let why = match rules.preset.take {
            Taking::Same(_) => return Ok(rules),
            _ if setup.last.is_some() => {
                format!("In {game} the last one always {}, so leave that out.", rules.last)
            }
            Taking::EachPile if setup.take.is_some() => return Err(misfit(rules.preset)),
            _ if setup.take.is_some() || pile_rules == [PileRule::Half] => {
                format!("What a move takes cannot be changed in {game}, so leave that out.")
            }
            _ if pile_rules.is_empty() && matches!(rules.start.as_deref(), Some([0 | 1])) => {
                format!("A pile of less than 2 will not do: {game} needs 2 or more.")
            }
            _ => return Ok(rules),
        };
        Err(BadRules(why))
    }

    /// The rules of a game to be played.
    pub fn for_game<'a>(asked: impl Into<Asked<'a>>) -> Result<Self, BadRules> {
        let asked = asked.into();
        asked.0.check(1)?;
        let rules = Self::chosen(asked)?;
        if rules.preset.take == Taking::Twice && !rules.pile_rules.is_empty() {
            return Err(BadRules("A first move has no limit but to leave something.".into()));
        }
        let Some(start) = &rules.start else { return Ok(rules) };
        let fewest: u32 = rules.preset.smallest().iter().sum();
        let is_chosen = matches!(rules.preset.start, Start::Asked(_));
        let why = if is_chosen && start.iter().sum::<u32>() < fewest {
            format!("{} needs {fewest} or more", rules.preset.game)
        } else if Position::of(&start[..]).is_over(&rules) {
            "nobody may take the last piece, so there is no move to make".into()
        } else {
            return Ok(rules);
        };
        Err(BadRules(format!("A start of {} will not do: {why}.", join(start, ","))))
    }

    /// The rules and the piles of a position to be solved, in which a pile may be empty.
    pub fn for_position<'a>(asked: impl Into<Asked<'a>>) -> Result<(Self, Position), BadRules> {
        let (rules, piles) = Self::chosen(asked.into())?.with_position()?;
        if piles.iter().all(|&size| size == 0) {
            let sizes = join(&piles, ",");
            return Err(BadRules(format!(
                "A position of {sizes} will not do: every pile is empty."
            )));
        }
        Ok((rules, piles))
    }

    /// A position as it was told or stored, even that of a game that is over.
    pub fn for_told(asked: Asked<'_>) -> Result<(Self, Position), BadRules> {
        Self::new(asked)?.with_position()
    }

    /// The rules of a game that plays on from a position that was told.
    pub fn for_playing_on(asked: Asked<'_>) -> Result<Self, BadRules> {
        match Self::for_told(asked)? {
            (rules, piles) if piles.is_over(&rules) => {
                Err(BadRules("There is no move to make in that position.".into()))
            }
            // A first move needs no limit of its own, and is worded as a first move.
            (rules, piles) if piles == rules.start_of(piles.to_vec(), Vec::new()) => {
                Ok(Self { pile_rules: Vec::new(), ..rules })
            }
            (rules, _) => Ok(rules),
        }
    }

    fn with_position(self) -> Result<(Self, Position), BadRules> {
        let game = self.preset.game;
        let why = match self.start.clone().or_else(|| self.preset.fixed_start()) {
            _ if self.draws_pile_rules() => format!(
                "A position of {game} needs its piles and the rule of each, as in --piles 7,9,11 --take 1-3/1,3,4/half."
            ),
            None => format!("{game} has no fixed start, so name the piles, as in --piles 13."),
            Some(sizes) => {
                let piles = self.start_of(sizes, self.pile_rules.clone());
                return Ok((self, piles));
            }
        };
        Err(BadRules(why))
    }

    /// Refuses a game whose positions cannot be given as sizes alone.
    pub fn require_told_by_sizes(&self) -> Result<(), BadRules> {
        let why =
            format!("A position of {} is more than the sizes of its piles.", self.preset.game);
        self.preset.is_told_by_sizes().then_some(()).ok_or(BadRules(why))
    }

    /// Whether a person should be asked how large a pile to start with.
    pub fn asks_for_start(&self) -> bool {
        self.start.is_none() && matches!(self.preset.start, Start::Asked(_))
    }

    /// Whether the start and every rule are the named game's own.
    pub fn is_unchanged(&self) -> bool {
        self.start.is_none()
            && self.pile_rules.is_empty()
            && (&self.take, self.last) == (self.preset.shared_take(), self.preset.last)
    }

    /// The rules as clients are told them.
    pub fn to_wire(&self) -> Rules {
        let Self { preset, ref take, last, clock, .. } = *self;
        Rules { game: preset.game, take: take.clone(), last, clock, summary: self.summary() }
    }
}

/// `pile_rules` in their one spelling, if they and the number of `piles` suit the named game.
fn fitted(
    preset: &Preset,
    piles: Option<usize>,
    pile_rules: &[PileRule],
) -> Result<Vec<PileRule>, BadRules> {
    let is_sound = |count: usize| (2..=MOST_PILES_WITH_RULES).contains(&count);
    let given = Some(pile_rules.len()).filter(|&count| count > 0);
    match (&preset.take, piles, pile_rules) {
        (Taking::Same(_), _, []) | (Taking::Half, None | Some(1), [] | [PileRule::Half]) => {
            Ok(Vec::new())
        }
        (Taking::Twice, None | Some(1), [] | [PileRule::Twice(_)]) => checked(pile_rules, 1),
        (Taking::EachPile, ..) if piles.into_iter().chain(given).all(is_sound) => {
            checked(pile_rules, piles.unwrap_or(pile_rules.len()))
        }
        (Taking::Half | Taking::Twice, Some(2..), _) => {
            Err(BadRules(format!("Several piles will not do: {} has one.", preset.game)))
        }
        (_, _, [PileRule::Twice(_)]) => Err(BadRules(format!(
            "Only fibonacci has a limit of the moment, and not {}.",
            preset.game
        ))),
        _ => Err(misfit(preset)),
    }
}

fn misfit(Preset { game, take, .. }: &Preset) -> BadRules {
    BadRules(match take {
        Taking::EachPile => format!(
            "A {game} has 2 to {MOST_PILES_WITH_RULES} piles and a rule for each, with / between, as in 1-3/1,3,4/half."
        ),
        _ => format!(
            "That will not do in {game}: a rule for each pile is for medley, and half of one pile is the game halves."
        ),
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::ops::RangeInclusive;

    use nim_protocol::{GameKind, TypedRules};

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
        (0..400).map(|seed| rules.draw_start(&mut dice_for(seed, 1, 0)).sizes).collect()
    }

    #[test]
    fn every_game_of_the_protocol_has_its_row() {
        let names: Vec<_> = games().iter().map(|info| info.game.to_string()).collect();
        let known = "".parse::<GameKind>().unwrap_err().to_string();
        assert_eq!(known, format!("choose from {}", names.join(", ")));
        let agrees = |it: &Preset| it.game.has_pile_rules() != matches!(it.take, Taking::Same(_));
        assert!(PRESETS.iter().all(agrees));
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
    fn a_game_whose_piles_have_rules_refuses_what_would_unmake_it() {
        let refusal = |game: &str, piles: &str, take: &str, last: &str| {
            let [game, piles, take, last] = [game, piles, take, last].map(String::from);
            let typed = TypedRules { game, piles, take, last, ..TypedRules::default() };
            let read = crate::typed::read(&typed).unwrap();
            Ruleset::for_game(read.asked()).err().map(|why| why.0).unwrap_or_default()
        };
        for (game, piles, take, last, cause) in [
            ("halves", "1", "", "", "2 or more"),
            ("fibonacci", "1", "", "", "2 or more"),
            ("halves", "4,5", "", "", "has one"),
            ("halves", "", "half", "", "cannot be changed"),
            ("fibonacci", "", "1-1", "", "cannot be changed"),
            ("fibonacci", "", "1-2/any", "", "is for medley"),
            ("halves", "", "", "loses", "always loses"),
            ("medley", "", "", "wins", "always wins"),
            ("medley", "7", "", "", "2 to 6 piles"),
            ("medley", "", "1-3", "", "2 to 6 piles"),
            ("medley", "", "half", "", "2 to 6 piles"),
            ("medley", "", "1/1/1/1/1/1/1", "", "2 to 6 piles"),
            ("medley", "7,9,11", "1-3/half", "", "3 piles and 2 rules"),
            ("stones", "", "half", "", "the game halves"),
        ] {
            let why = refusal(game, piles, take, last);
            assert!(why.contains(cause), "{game} {piles} {take} {last}: {why}");
        }
        for (game, piles, take) in
            [("halves", "2", ""), ("fibonacci", "999", ""), ("", "", "any/half")]
        {
            assert_eq!(refusal(game, piles, take, ""), "");
        }
    }

    #[test]
    fn a_start_that_is_no_game_is_refused_by_value() {
        assert!(rules(None, Some(&[1])).unwrap_err().0.contains("start of 1 "));
        assert!(rules(Some(GameKind::Balls), Some(&[14])).unwrap_err().0.contains("14"));
        assert!(rules(Some(GameKind::Balls), Some(&[15])).is_ok());
        assert!(rules(Some(GameKind::Protons), Some(&[1])).is_ok());
    }
}
