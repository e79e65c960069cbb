//! Why a position is won or lost, as words and as pictures that each screen draws in its own way.

use serde::{Deserialize, Serialize};

use crate::{Move, Passage};

/// What to do in a position, in three steps: a nudge, a picture, and the move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Advice {
    /// Every winning move. The words are about the first.
    pub moves: Vec<Move>,
    /// Where to look, without the answer.
    pub nudge: String,
    /// The position, arranged so that the answer can be seen.
    pub picture: Picture,
    /// How to read the picture.
    pub caption: String,
    /// What to take.
    pub answer: String,
    /// Why that wins, or why nothing does.
    pub why: String,
    /// The position after the first winning move, where seeing it helps.
    pub after: Option<Picture>,
}

/// A position, arranged to show something.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Picture {
    /// The size of each pile.
    pub piles: Vec<u32>,
    /// The arrangement.
    pub figure: Figure,
    /// The same for someone who cannot see it.
    pub described: String,
}

/// A way of looking at the piles.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub enum Figure {
    /// The only pile left, in groups that two moves can always finish.
    Groups {
        /// Which pile.
        pile: u8,
        /// Whether one piece stands apart, because the last one loses.
        last_apart: bool,
        /// How many make a group.
        size: u32,
        /// How many groups are whole.
        groups: u32,
        /// How many pieces are in none.
        left_over: u32,
    },
    /// Sizes that the only pile left could be brought to, smallest first.
    Ladder {
        /// Which pile.
        pile: u8,
        /// The nearest sizes, and all that are one move away.
        rungs: Vec<Rung>,
    },
    /// The only two piles left, side by side.
    Twins {
        /// How many pieces they both have; any more stick out.
        shared: u32,
    },
    /// Each pile in bundles of 1, 2, 4, 8 and so on.
    Bundles {
        /// How much of a pile goes into bundles.
        counting: Counting,
        /// Each pile's bundles, biggest first.
        rows: Vec<Vec<u32>>,
        /// The sizes of which there is an odd number, biggest first.
        unpaired: Vec<u32>,
    },
    /// The end of a game in which the last piece loses.
    Singles {
        /// The piles that hold exactly one.
        singles: Vec<u8>,
    },
    /// From version 3: the one pile of a game, laid out in rows.
    Rows {
        /// How many are in each row that stays.
        rows: Vec<u32>,
        /// How many are in a last row, which the winning move takes. It is 0 if no move wins.
        spare: u32,
    },
}

/// One size on a [`Figure::Ladder`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Rung {
    /// The size.
    pub size: u32,
    /// Whether whoever leaves it can force a win.
    pub starred: bool,
    /// Whether one move leaves it.
    pub in_reach: bool,
}

/// What a pile counts as, when it is split into bundles.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub enum Counting {
    /// Its size.
    Whole,
    /// What is left over from groups of this many.
    LeftOver(u32),
    /// The number beside its size here, for each size that is there or one move away.
    Listed(Vec<(u32, u32)>),
    /// From version 3: the same for each pile under its own rule, for its size and the nearest below.
    EachPile(Vec<Vec<(u32, u32)>>),
}

impl Advice {
    /// All of it but the nudge, beginning with what to do. Pictures are `drawn`, or else described.
    pub fn whole(&self, drawn: bool) -> Vec<Passage> {
        let text = |text: &String| Passage::Text(text.clone());
        let mut passages = vec![text(&self.answer), text(&self.caption)];
        passages.extend([self.picture.to_passage(drawn), text(&self.why)]);
        passages.extend(self.after.as_ref().map(|after| after.to_passage(drawn)));
        passages
    }
}

impl Picture {
    /// The picture `drawn` in text, or else described.
    pub fn to_passage(&self, drawn: bool) -> Passage {
        match drawn {
            true => Passage::Table(crate::drawing::lines(self)),
            false => Passage::Text(self.described.clone()),
        }
    }
}
