//! Sitting at a table, from asking for a seat to leaving it.

mod ending;
mod entrance;
mod from_player;
mod from_server;
mod progress;
mod sitting;
mod transcript;
mod view;
mod waiting;

pub(crate) use self::entrance::start;
