//! The hub in virtual time: set scenes, and seeded simulations.

mod class_scenes;
mod class_simulation;
mod coming_back;
mod scenes;
mod simulation;
mod tournament_scenes;
mod tournament_simulation;
