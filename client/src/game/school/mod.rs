//! Classes and tournaments, as a player meets them.

pub(crate) mod class;
pub(crate) mod standings;
