//! The rule of one pile, and what it allows at each size.

use nim_protocol::{PileRule, Take};

/// A pile's rule, whether it is the whole game's or the pile's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule<'a> {
    Any,
    UpTo(u32),
    /// In rising order.
    List(&'a [u32]),
    /// Up to half, or the last piece.
    Half,
    /// Up to this many now, and next up to twice what is taken.
    Twice(u32),
}

/// The numbers that a move may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Counts<'a> {
    UpTo(u32),
    List(&'a [u32]),
}

impl<'a> From<&'a Take> for Rule<'a> {
    fn from(take: &'a Take) -> Self {
        match take {
            Take::Any => Self::Any,
            Take::UpTo(most) => Self::UpTo(*most),
            Take::List(counts) => Self::List(counts),
        }
    }
}

impl<'a> From<&'a PileRule> for Rule<'a> {
    fn from(rule: &'a PileRule) -> Self {
        match rule {
            PileRule::Fixed(take) => take.into(),
            PileRule::Half => Self::Half,
            PileRule::Twice(most) => Self::Twice(*most),
            // No position is made with a rule that is not known here.
            _ => Self::UpTo(1),
        }
    }
}

impl<'a> Rule<'a> {
    /// What it allows from a pile of `size`, which may be more than the pile has.
    pub(crate) fn at(self, size: u32) -> Counts<'a> {
        match self {
            Self::Any => Counts::UpTo(u32::MAX),
            Self::UpTo(most) | Self::Twice(most) => Counts::UpTo(most),
            Self::List(counts) => Counts::List(counts),
            Self::Half => Counts::UpTo((size / 2).max(1)),
        }
    }
}

impl Counts<'_> {
    /// Those that are no more than `room`.
    pub(crate) fn within(self, room: u32) -> Self {
        match self {
            Self::UpTo(most) => Self::UpTo(most.min(room)),
            Self::List(counts) => Self::List(&counts[..counts.partition_point(|&n| n <= room)]),
        }
    }

    /// Whether `count` is one of them.
    pub(crate) fn contains(self, count: u32) -> bool {
        match self {
            Self::UpTo(most) => (1..=most).contains(&count),
            Self::List(counts) => counts.contains(&count),
        }
    }

    /// How many there are.
    pub(crate) fn len(self) -> u32 {
        match self {
            Self::UpTo(most) => most,
            Self::List(counts) => counts.len() as u32,
        }
    }

    /// The one at `index`, which is below their number, counting from the smallest.
    pub(crate) fn nth(self, index: u32) -> u32 {
        match self {
            Self::UpTo(_) => index + 1,
            Self::List(counts) => counts[index as usize],
        }
    }

    /// As clients are told them.
    pub(crate) fn to_wire(self) -> Take {
        match self {
            Self::UpTo(most) => Take::UpTo(most),
            Self::List(counts) => tidied(Take::List(counts.into())),
        }
    }
}

/// The one spelling of `take`: a list is in rising order, and is never a whole range.
pub(crate) fn tidied(take: Take) -> Take {
    let Take::List(mut counts) = take else { return take };
    counts.sort_unstable();
    counts.dedup();
    match counts.last().copied().unwrap_or(0) {
        most if most as usize == counts.len() => Take::UpTo(most),
        _ => Take::List(counts),
    }
}
