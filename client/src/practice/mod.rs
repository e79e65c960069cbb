//! Exercises at a prompt: the server sets each and judges it, and this shows them.

mod answers;
mod rounds;
mod tutor;
pub(crate) mod wording;

pub(crate) use self::rounds::Practice;
