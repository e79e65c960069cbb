//! The owner's commands on a store of a million games, and the longest that a move waits beside them.

use std::rc::Rc;
use std::time::{Duration, Instant};

use nim_tests::Server;
use serde_json::{Value, json};

use crate::games::{Games, PACED};
use crate::measure::{median, millis, rounded};
use crate::million;

const CONNECTIONS: usize = 200;
/// Play is watched for this much longer, since what was deleted is erased from the files afterwards.
const AFTERMATH: Duration = Duration::from_secs(30);

/// A row for each command.
pub async fn measure() -> Vec<Value> {
    let (mut server, _) = million::stocked();
    server.restart();
    let timed = |command: &str| {
        let times = (0..5).map(|_| millis(|| server.command(command).exits(0)));
        json!({"what": command, "ms": rounded(median(times))})
    };
    let mut rows = Vec::from(["status", "list players", "list players p999 --json"].map(timed));
    let ids = Vec::from_iter((1..=10_000).map(|n| (10 * n).to_string())).join(" ");
    let commands = [
        ("status", "status".into()),
        ("backup", "backup copy".into()),
        ("remove 10,000 players", format!("remove {ids} --yes")),
    ];
    let games = Games::seat(&server.address, CONNECTIONS, false, PACED, 0).await;
    let tally = Rc::clone(&games.tally);
    let observer = async {
        for (what, command) in commands {
            tally.latencies.borrow_mut().clear();
            let ms = run(&server, &command).await;
            tokio::time::sleep(AFTERMATH).await;
            let slowest = tally.latencies.borrow().iter().max().copied().unwrap_or_default();
            rows.push(json!({
                "what": format!("play beside {what}"),
                "ms": rounded(ms),
                "slowest_move_ms": rounded(slowest.as_secs_f64() * 1e3),
                "errors": tally.errors.get(),
            }));
        }
    };
    games.play_during(observer).await;
    rows
}

/// How many milliseconds `command` takes. The games go on meanwhile.
async fn run(server: &Server, command: &str) -> f64 {
    let (began, mut process) = (Instant::now(), server.start_command(command));
    tokio::task::spawn_blocking(move || drop(process.finish().exits(0))).await.unwrap();
    began.elapsed().as_secs_f64() * 1e3
}
