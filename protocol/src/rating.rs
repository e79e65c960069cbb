//! Ratings, as people see them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Standing;

/// How strong a player is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Rating {
    /// Everyone starts from 1500.
    pub points: u32,
    /// Whether it rests on too few games to be trusted.
    pub provisional: bool,
}

impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.points, if self.provisional { "?" } else { "" })
    }
}

/// One row of the leaderboard, from version 2.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RatedStanding {
    /// The player's latest name.
    pub name: String,
    /// Games won.
    pub wins: u32,
    /// Games lost.
    pub losses: u32,
    /// Nim Champ coins earned.
    pub coins: u32,
    /// `None` before a first rated game.
    pub rating: Option<Rating>,
}

impl From<Standing> for RatedStanding {
    fn from(Standing { name, wins, losses, coins }: Standing) -> Self {
        Self { name, wins, losses, coins, rating: None }
    }
}

impl From<RatedStanding> for Standing {
    fn from(RatedStanding { name, wins, losses, coins, .. }: RatedStanding) -> Self {
        Self { name, wins, losses, coins }
    }
}
