//! The hub in virtual time: set scenes, and a seeded simulation.

mod rig;
mod scenes;
mod simulation;
