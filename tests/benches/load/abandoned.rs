//! A store with half a million games that nobody came back to.

use nim_tests::{Server, resident_bytes};
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::measure::{median, millis, rounded};

/// Copies the one real game, as if each copy were another player's and had been in memory.
const MULTIPLY: &str = "
    WITH RECURSIVE counter(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM counter WHERE n < 500000)
    INSERT INTO live (id, header, active_at)
        SELECT printf('%016x', n), json_set(header, '$.seats[0].person.player', n), active_at
        FROM counter, live WHERE live.rowid = 1";

/// Times the start that shelves them and the starts after it, and the way back to the oldest.
pub fn measure() -> Vec<Value> {
    let mut server = Server::start("");
    let ana = server.user("Ana");
    ana.run("--piles 3 --first me", "").exits(1);
    server.process.signal(Signal::TERM);
    server.process.finish().exits(0);
    rusqlite::Connection::open(server.store()).unwrap().execute_batch(MULTIPLY).unwrap();
    let first = millis(|| server.restart());
    let later = median((0..5).map(|_| millis(|| server.restart())));
    let memory = resident_bytes(server.process.pid());
    let resume = millis(|| ana.run("resume", "2\n").exits(0));
    vec![json!({
        "first_start_ms": rounded(first),
        "later_start_ms": rounded(later),
        "resident_bytes": memory,
        "resume_and_finish_ms": rounded(resume),
    })]
}
