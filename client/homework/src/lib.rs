//! Runs and marks students' Nim programs, for `nim-client`.
//!
//! **Nothing here is covered by the promise of stability**: any item may change in any release.
//!
//! A [`Program`] is a command or a student's Python file. It can play as a [`Bot`], sit an [`Exam`]
//! on every position, or enter a [`League`]. A [`Marking`] holds whole games against a [`Sheet`].

mod context;
mod error;
mod exam;
mod handins;
mod league;
mod marking;
mod marks;
mod os;
mod programs;
mod python;
mod report;
mod saving;
mod submission;

pub use self::context::{Console, Context};
pub use self::error::Error;
pub use self::exam::Exam;
pub use self::league::League;
pub use self::marking::Sheet;
pub use self::marks::{Marking, Outputs};
pub use self::os::launch_if_asked;
pub use self::programs::{Bot, BotError, BotMove, Program};
pub use self::report::Report;
pub use self::saving::{check_writable, save_csv};
