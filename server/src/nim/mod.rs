//! The game itself: its rules, who wins, and why. Everything here is pure.

pub(crate) mod computer;
pub(crate) mod exam;
pub(crate) mod explain;
mod fair_start;
mod pattern;
mod position;
mod presets;
mod referee;
pub(crate) mod review;
mod ruleset;
mod solver;
pub(crate) mod typed;
pub(crate) mod words;

pub(crate) use computer::Level;
pub(crate) use position::{Illegal, Position};
pub use referee::Referee;
pub use ruleset::games;
pub(crate) use ruleset::{BadRules, Ruleset};
pub(crate) use solver::Solver;

use rand::SeedableRng;
use rand::rngs::ChaCha12Rng;

/// The generator behind every draw. It is named because a seed must mean the
/// same in every release, which `StdRng` does not promise.
pub(crate) type Dice = ChaCha12Rng;

/// Dice for one decision. Drawing each decision afresh from where it falls in
/// the game lets a restored game go on exactly as it would have.
pub(crate) fn dice_for(seed: u64, round: u32, turn: u32) -> Dice {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    key[8..12].copy_from_slice(&round.to_le_bytes());
    key[12..16].copy_from_slice(&turn.to_le_bytes());
    Dice::from_seed(key)
}
