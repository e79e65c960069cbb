//! Games in which each pile has a rule of its own, which a `Setup` and a list of sizes cannot say.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::rules::{MAX_PILE, MAX_PILES};
use crate::{InvalidValue, Take};

/// The rule of one pile.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub enum PileRule {
    /// The same, whatever the pile's size.
    Fixed(Take),
    /// Up to half of the pile, rounded down, or its last piece.
    Half,
    /// Up to twice what was just taken, which comes to this many just now.
    Twice(u32),
}

/// What may be taken in one position.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Takes {
    /// Each pile's rule.
    pub rules: Vec<PileRule>,
    /// Every legal move from each pile. Where there is none, it is `UpTo(0)`.
    pub now: Vec<Take>,
}

impl Takes {
    /// Every number that may be taken from each pile.
    pub fn listed(&self) -> Vec<Vec<u32>> {
        let list = |take: &Take| match take {
            Take::Any => (1..=MAX_PILE).collect(),
            Take::UpTo(most) => (1..=MAX_PILE.min(*most)).collect(),
            Take::List(counts) => counts.clone(),
        };
        self.now.iter().take(MAX_PILES).map(list).collect()
    }
}

/// What a move takes, as it was typed: `1-4`, or a rule for each pile as in `1-3/1,3,4/half`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TypedTake {
    /// The one rule for all piles, if that is what it says.
    pub take: Option<Take>,
    /// Otherwise each pile's.
    pub pile_rules: Vec<PileRule>,
}

impl FromStr for TypedTake {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        let read = |word: &str| match word.trim() {
            word if word.eq_ignore_ascii_case("half") => Ok(PileRule::Half),
            word => word.parse().map(PileRule::Fixed),
        };
        let words: Vec<&str> = text.split(['/', '／']).collect();
        let or_half = |why| match words.len() {
            1 => why,
            _ => InvalidValue::new(format!("{why}; a pile's rule may also be half")),
        };
        let pile_rules = words.iter().map(|word| read(word).map_err(or_half));
        let pile_rules = pile_rules.collect::<Result<Vec<_>, _>>()?;
        Ok(match &pile_rules[..] {
            [PileRule::Fixed(take)] => Self { take: Some(take.clone()), pile_rules: Vec::new() },
            _ => Self { take: None, pile_rules },
        })
    }
}

impl fmt::Display for PileRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(take) => take.fmt(f),
            Self::Half => f.write_str("half"),
            Self::Twice(most) => write!(f, "most {most}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_rule_is_for_all_piles_and_several_are_one_each() {
        let read =
            |text: &str| text.parse().map(|TypedTake { take, pile_rules }| (take, pile_rules));
        assert_eq!(read("1-4"), Ok((Some(Take::UpTo(4)), Vec::new())));
        let each = vec![PileRule::Fixed(Take::Any), PileRule::Half];
        assert_eq!(read("any / HALF"), Ok((None, each)));
        assert_eq!(read("half"), Ok((None, vec![PileRule::Half])));
        for text in ["1-3/", "/", "1-3//half", "2-3/half", "most 4"] {
            assert!(read(text).is_err(), "{text}");
        }
    }
}
