//! The hub in virtual time: set scenes, and a seeded simulation.

mod scenes;
mod simulation;
