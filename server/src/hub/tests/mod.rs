//! The hub in virtual time: set scenes, and a seeded simulation.

mod coming_back;
mod scenes;
mod simulation;
