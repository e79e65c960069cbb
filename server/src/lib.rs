//! A Nim server: the only place that knows the rules.
//!
//! [`run`] is the `nim-server` program. [`Server::start`] runs the same server
//! inside another program, which then talks to it over TCP like anyone else.

mod announce;
mod cli;
mod connection;
mod driver;
mod game;
mod hub;
mod invitation;
mod key;
mod limits;
mod listener;
mod names;
mod net;
mod os;
mod owner;
mod queries;
mod rate;
mod refused;
mod removal;
mod requests;
mod school;
mod server;
mod settings;
mod sign_in;
#[cfg(any(test, feature = "simulation"))]
#[doc(hidden)]
pub mod simulation;
mod site;
mod store;
mod takes;
mod web;

pub use cli::run;
pub use invitation::Invitation;
pub use nim_rules::{Referee, games};
pub use server::{Server, StartError};
pub use settings::{Settings, Storage};
