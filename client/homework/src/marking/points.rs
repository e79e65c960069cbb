//! Points, which a teacher may give in fractions.

use std::fmt;
use std::iter::Sum;

use serde::{Serialize, Serializer};

const PARTS: u64 = 10_000;

/// Kept in ten-thousandths, so that sums are exact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Points(u64);

impl Points {
    /// Reads `7`, `7.5` or `7,5`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let number: f64 =
            text.replace(',', ".").parse().ok().filter(|it: &f64| *it >= 0.0 && it.is_finite())?;
        Some(Self((number * PARTS as f64).round() as u64))
    }

    fn number(self) -> f64 {
        self.0 as f64 / PARTS as f64
    }
}

impl From<u32> for Points {
    fn from(whole: u32) -> Self {
        Self(u64::from(whole) * PARTS)
    }
}

impl Sum for Points {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        Self(all.map(|points| points.0).sum())
    }
}

impl fmt::Display for Points {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.number().fmt(out)
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.0 % PARTS {
            0 => to.serialize_u64(self.0 / PARTS),
            _ => to.serialize_f64(self.number()),
        }
    }
}
