//! How much the server grows under connections that will never play.

use nim_tests::{Server, crowd_of_bad_connections, resident_bytes};
use serde_json::{Value, json};

use crate::measure::{millis, rounded};

/// Plays a game amid the crowd, with default limits, and reads the server's memory.
pub fn measure() -> Vec<Value> {
    let server = Server::start("");
    let before = resident_bytes(server.process.pid());
    let crowd = crowd_of_bad_connections(&server.address);
    let amid = resident_bytes(server.process.pid());
    let game = millis(|| server.user("Ana").run("--piles 3 --first me", "2\n").exits(0));
    let grown = amid.max(resident_bytes(server.process.pid())).saturating_sub(before);
    vec![
        json!({"connections": crowd.len(), "grown_mb": rounded(grown as f64 / 1e6), "whole_game_ms": rounded(game)}),
    ]
}
