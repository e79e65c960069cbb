//! The school on the real hub in virtual time: set scenes and seeded simulations. Also its SQL.

mod class_scenes;
mod class_simulation;
mod class_sql;
mod tournament_scenes;
mod tournament_simulation;
