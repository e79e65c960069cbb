//! Marks a whole program against a sheet, by playing it as a person would.

mod checks;
mod entrance;
mod files;
mod game;
mod harness;
mod lines;
mod mark;
mod opponent;
mod playable;
mod points;
mod reading;
mod referee;
mod rules;
mod sandboxed;
mod sheet;
#[cfg(test)]
mod tests;
mod values;
mod verdict;
mod ways;
mod witness;

pub(crate) use self::mark::mark;
pub(crate) use self::points::Points;
pub use self::sheet::Sheet;
pub(crate) use self::verdict::{Decision, Exchange, Mark, Outcome, UNCOMPILED, UNPLAYED};
