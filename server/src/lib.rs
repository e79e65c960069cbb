//! A Nim server: the only place that knows the rules.
//!
//! [`run`] is the `nim-server` program. [`Server::start`] runs the same server
//! inside another program, which then talks to it over TCP like anyone else.

mod announce;
mod cli;
mod driver;
mod game;
mod hub;
mod invitation;
mod limits;
mod names;
mod net;
mod nim;
mod queries;
mod rate;
mod server;
mod settings;
mod store;
mod web;

pub use cli::run;
pub use invitation::Invitation;
pub use server::{Server, StartError};
pub use settings::{Settings, Storage};
