//! Marks a whole program against a sheet, by playing it as a person would.

mod checks;
mod files;
mod game;
mod harness;
mod lines;
mod mark;
mod opponent;
mod reading;
mod referee;
mod sheet;
mod verdict;

pub(crate) use self::mark::mark;
pub use self::sheet::Sheet;
pub(crate) use self::verdict::{Exchange, Outcome, Verdict};
