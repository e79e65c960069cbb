//! How much the server grows under connections that will never play.

use std::io::Write;

use nim_tests::{Raw, Server, client_hello, crowd_of_bad_connections, resident_bytes};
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
    let mut rows = vec![
        json!({"connections": crowd.len(), "grown_mb": rounded(grown as f64 / 1e6), "whole_game_ms": rounded(game)}),
    ];
    let hello = client_hello();
    let openings =
        [("silent", &[][..]), ("half a TLS hello", &hello[..100]), ("a whole TLS hello", &hello)];
    rows.extend(openings.map(|(what, opening)| stall(what, opening)));
    rows
}

/// What a connection holds that stalls after `opening`.
fn stall(what: &str, opening: &[u8]) -> Value {
    const STALLED: u64 = 900;
    let server = Server::start("");
    // A game shows that the server has got to all that came before it.
    let settled = || {
        server.user("Ana").run("--piles 3 --first me", "2\n").exits(0);
        resident_bytes(server.process.pid())
    };
    let before = settled();
    let mut crowd: Vec<Raw> =
        (0..STALLED).map(|_| Raw::connect(&server.address).unwrap()).collect();
    crowd.iter_mut().for_each(|raw| raw.socket.write_all(opening).unwrap());
    json!({"what": what, "bytes_per_connection": settled().saturating_sub(before) / STALLED})
}
