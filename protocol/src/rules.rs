//! The words in which a game is asked for and described.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::numbers;

pub(crate) const MAX_PILES: usize = 16;
pub(crate) const MAX_PILE: u32 = 10_000;
const MAX_LISTED_TAKES: usize = 16;
const MAX_CLOCK_SECONDS: u32 = 86_400;

/// Why a value is not one that the protocol allows.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct InvalidValue(String);

impl InvalidValue {
    pub(crate) fn new(why: impl Into<String>) -> Self {
        Self(why.into())
    }
}

/// Defines an enum that people type as one word a variant.
macro_rules! word_enum {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $word:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        pub enum $name { $($(#[$doc])* $variant,)+ }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self { $(Self::$variant => $word,)+ })
            }
        }

        impl FromStr for $name {
            type Err = InvalidValue;

            fn from_str(text: &str) -> Result<Self, InvalidValue> {
                match text.to_ascii_lowercase().as_str() {
                    $($word => Ok(Self::$variant),)+
                    _ => Err(InvalidValue::new(format!("choose from {}", [$($word),+].join(", ")))),
                }
            }
        }
    };
}

word_enum!(
    /// A named game, which supplies every rule that a [`Setup`] leaves out.
    #[non_exhaustive]
    GameKind {
        /// One pile; take 1 to 3; the last loses.
        Stones = "stones",
        /// One pile of the player's choosing; take 1 to 4; the last wins.
        Balls = "balls",
        /// One pile of 9 or 10; take 1 or 2; the last wins.
        Protons = "protons",
        /// Piles of 3, 4 and 5; the last wins.
        Classic = "classic",
        /// Piles of 1, 3, 5 and 7; the last loses.
        Marienbad = "marienbad",
        /// Four random piles; the last wins.
        Nimatron = "nimatron",
        /// From version 3: one pile; take up to half; the last loses.
        Halves = "halves",
        /// From version 3: one pile; take up to twice what was just taken; the last wins.
        Fibonacci = "fibonacci",
        /// From version 3: several piles, each with a rule of its own; the last wins.
        Medley = "medley",
    }
);

word_enum!(
    /// What happens to whoever takes the last piece.
    Last {
        /// Taking it wins.
        Wins = "wins",
        /// Nobody may take it: leaving exactly one wins.
        Loses = "loses",
    }
);

word_enum!(
    /// Who moves first, as seen by whoever asks for the game.
    First {
        /// The one who asks.
        Me = "me",
        /// The other player.
        Opponent = "opponent",
        /// Either, by lot.
        Random = "random",
    }
);

word_enum!(
    /// How well the computer plays, or how well a program must.
    #[non_exhaustive]
    Level {
        /// Any legal move.
        Random = "random",
        /// Wins at once when it can.
        Smart = "smart",
        /// Perfect four moves in five.
        Strong = "strong",
        /// Never lets a won position go.
        Perfect = "perfect",
    }
);

impl GameKind {
    /// What `count` of this game's pieces are called: "stone", "matches".
    pub fn unit(self, count: u32) -> &'static str {
        let (one, many) = match self {
            Self::Stones | Self::Classic => ("stone", "stones"),
            Self::Balls => ("ball", "balls"),
            Self::Protons => ("proton", "protons"),
            Self::Marienbad => ("match", "matches"),
            Self::Nimatron => ("lamp", "lamps"),
            Self::Halves => ("slice", "slices"),
            Self::Fibonacci => ("shell", "shells"),
            Self::Medley => ("gem", "gems"),
        };
        if count == 1 { one } else { many }
    }

    /// Whether [`Takes`](crate::Takes) say what a move takes, so that a setup has no `take` or `last`.
    pub fn has_pile_rules(self) -> bool {
        matches!(self, Self::Halves | Self::Fibonacci | Self::Medley)
    }

    /// The oldest version of the protocol that knows this game.
    pub fn since_version(self) -> u16 {
        use GameKind::*;
        match self {
            Stones | Balls | Protons | Classic | Marienbad | Nimatron => 1,
            Halves | Fibonacci | Medley => 3,
        }
    }
}

/// How many pieces a move may take from one pile.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Take {
    /// Any number.
    Any,
    /// From 1 to this many.
    UpTo(u32),
    /// One of these numbers.
    List(Vec<u32>),
}

impl Take {
    fn check(&self) -> Result<(), InvalidValue> {
        let counts = match self {
            Self::Any => return Ok(()),
            Self::UpTo(most) => &[1, *most][..],
            Self::List(counts) => counts,
        };
        let why = if counts.len() > MAX_LISTED_TAKES {
            format!("a list has at most {MAX_LISTED_TAKES} numbers")
        } else if counts.iter().any(|count| !(1..=MAX_PILE).contains(count)) {
            "a move takes from 1 to 10,000".into()
        } else if !counts.contains(&1) {
            NEEDS_ONE.into()
        } else {
            return Ok(());
        };
        Err(InvalidValue::new(why))
    }
}

const NEEDS_ONE: &str = "it must include 1, so that the game always reaches its last piece";

impl FromStr for Take {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        let unreadable =
            || InvalidValue::new("write any, a range such as 1-4, or a list such as 1,3,4");
        let number = |text: &str| text.trim().parse::<u32>().map_err(|_| unreadable());
        // Rules are worded as "1, 3 or 4".
        let text =
            &numbers::plain_digits(text).to_lowercase().replace(", or ", ",").replace(" or ", ",");
        let range = ["-", "–", "to"].into_iter().find_map(|between| text.split_once(between));
        let take = if text.eq_ignore_ascii_case("any") {
            Self::Any
        } else if let Some((least, most)) = range {
            if number(least)? != 1 {
                return Err(InvalidValue::new(NEEDS_ONE));
            }
            Self::UpTo(number(most)?)
        } else {
            Self::List(numbers::list(text).ok_or_else(unreadable)?)
        };
        take.check()?;
        Ok(take)
    }
}

impl fmt::Display for Take {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => f.write_str("any"),
            Self::UpTo(most) => write!(f, "1-{most}"),
            Self::List(counts) => f.write_str(&with_commas(counts)),
        }
    }
}

fn with_commas(numbers: &[u32]) -> String {
    numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(",")
}

/// Each player's time for a whole game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TimeControl {
    /// Seconds at the start.
    pub seconds: u32,
    /// Seconds gained with each move.
    pub increment: u32,
}

impl TimeControl {
    fn check(self) -> Result<(), InvalidValue> {
        if (1..=MAX_CLOCK_SECONDS).contains(&self.seconds) && self.increment <= MAX_CLOCK_SECONDS {
            Ok(())
        } else {
            Err(InvalidValue::new(
                "a clock starts with 1 to 86,400 seconds and gains at most as many",
            ))
        }
    }
}

impl FromStr for TimeControl {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        let (seconds, increment) = text.split_once('+').unwrap_or((text, "0"));
        let (Ok(seconds), Ok(increment)) = (seconds.trim().parse(), increment.trim().parse())
        else {
            return Err(InvalidValue::new("write seconds plus seconds a move, such as 180+2"));
        };
        let clock = Self { seconds, increment };
        clock.check()?;
        Ok(clock)
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}+{}", self.seconds, self.increment)
    }
}

/// The game that a client asks for. The server fills in what is `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Setup {
    /// The named game: `stones`, or `classic` when there are several piles.
    pub game: Option<GameKind>,
    /// The size of each pile at the start.
    pub piles: Option<Vec<u32>>,
    /// How many a move may take.
    pub take: Option<Take>,
    /// What taking the last piece means.
    pub last: Option<Last>,
    /// Who moves first.
    pub first: Option<First>,
    /// The clock.
    pub clock: Option<TimeControl>,
}

impl Setup {
    /// Checks each value against the protocol's ranges, with no pile below
    /// `smallest_pile`. Whether they make a game is the server's to say.
    pub fn check(&self, smallest_pile: u32) -> Result<(), InvalidValue> {
        let refuse = |what: String, why: &dyn fmt::Display| {
            InvalidValue::new(format!("{what} will not do: {why}"))
        };
        if let Some(piles) = &self.piles {
            let sizes = if piles.is_empty() { "nothing".into() } else { with_commas(piles) };
            let what = format!("A start of {sizes}");
            if !(1..=MAX_PILES).contains(&piles.len()) {
                let why = format!("a game has 1 to {MAX_PILES} piles, not {}", piles.len());
                return Err(refuse(what, &why));
            }
            if piles.iter().any(|pile| !(smallest_pile..=MAX_PILE).contains(pile)) {
                return Err(refuse(what, &format!("a pile holds from {smallest_pile} to 10,000")));
            }
        }
        if let Some(take) = &self.take {
            take.check().map_err(|why| refuse(format!("Taking {take}"), &why))?;
        }
        if let Some(clock) = self.clock {
            clock.check().map_err(|why| refuse(format!("A clock of {clock}"), &why))?;
        }
        Ok(())
    }
}

/// The rules of a game as the server settled them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Rules {
    /// The named game, which says what the pieces are.
    pub game: GameKind,
    /// How many a move may take. Where [`Takes`](crate::Takes) say that instead, it is just 1.
    pub take: Take,
    /// What taking the last piece means.
    pub last: Last,
    /// The clock, if there is one.
    pub clock: Option<TimeControl>,
    /// All of the above in one line, for a person.
    pub summary: String,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_are_read_in_each_form() {
        assert_eq!("any".parse(), Ok(Take::Any));
        for text in ["1-4", "1 – 4", "1 to 4"] {
            assert_eq!(text.parse(), Ok(Take::UpTo(4)));
        }
        for text in ["1, 3,4", "1 3 4", "1,3,4,"] {
            assert_eq!(text.parse(), Ok(Take::List(vec![1, 3, 4])));
        }
    }

    #[test]
    fn takes_that_could_strand_a_game_or_are_too_big_are_refused() {
        let seventeen = with_commas(&(1..=17).collect::<Vec<_>>());
        for text in ["", "2-4", "2,3", "0,1", "1-0", "1-10001", "-1", ",", "x", &seventeen] {
            assert!(text.parse::<Take>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_clock_has_time_on_it() {
        assert_eq!("180+2".parse(), Ok(TimeControl { seconds: 180, increment: 2 }));
        assert_eq!("60".parse(), Ok(TimeControl { seconds: 60, increment: 0 }));
        for text in ["0+2", "+2", "5+", "1.5", "86401", "1+86401"] {
            assert!(text.parse::<TimeControl>().is_err(), "{text}");
        }
    }

    #[test]
    fn an_empty_pile_is_allowed_only_when_asked_for() {
        let setup = Setup { piles: Some(vec![3, 0]), ..Setup::default() };
        assert!(setup.check(0).is_ok());
        assert!(setup.check(1).unwrap_err().to_string().contains("3,0"));
    }
}
