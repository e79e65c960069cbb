//! A game in a terminal. The `session` decides, and does no I/O; the `driver` does it all.

mod against;
mod board;
mod choice;
mod driver;
mod invitation;
mod plan;
pub(crate) mod prompt;
mod review;
pub(crate) mod school;
mod session;

pub(crate) use self::against::against;
pub(crate) use self::board::Board;
pub(crate) use self::choice::Choice;
pub(crate) use self::driver::{Options, run};
pub(crate) use self::review::{each_page_of_review, whole_review};
pub(crate) use self::session::Seat;
