//! The game itself: its rules, who wins and why, and a course that teaches it.
//!
//! This crate is a part of `nim-server`. Its items may change in any release, except those that
//! `nim-server` exports: [`Referee`] and [`games`].
//!
//! Everything here is pure: there is no socket, clock, file or global source of chance.

pub mod computer;
pub mod exam;
pub mod explain;
mod fair_start;
pub mod learn;
mod pattern;
mod position;
mod presets;
mod referee;
pub mod review;
mod rule;
mod ruleset;
mod solver;
mod starts;
pub mod typed;
pub mod words;

pub use computer::Level;
pub use position::{Illegal, Position};
pub use presets::Preset;
pub use referee::Referee;
pub use ruleset::games;
pub use ruleset::{Asked, BadRules, Ruleset};
pub use solver::Solver;

use rand::SeedableRng;
use rand::rngs::ChaCha12Rng;

/// The generator behind every draw. It is named because a seed must mean the
/// same in every release, which `StdRng` does not promise.
pub type Dice = ChaCha12Rng;

/// Dice for one decision. Drawing each decision afresh from where it falls in
/// the game lets a restored game go on exactly as it would have.
pub fn dice_for(seed: u64, round: u32, turn: u32) -> Dice {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    key[8..12].copy_from_slice(&round.to_le_bytes());
    key[12..16].copy_from_slice(&turn.to_le_bytes());
    Dice::from_seed(key)
}
