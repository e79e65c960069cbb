//! The relay, and the server without its store, with it, and with TLS too, under the same load.

use std::process::Command;
use std::rc::Rc;
use std::time::Duration;

use nim_tests::{Process, Server, resident_bytes};
use serde_json::{Value, json};

use crate::games::{Games, Style};
use crate::measure::{Window, median, rounded, window};
use crate::peer::TLS;

const SERVERS: [&str; 4] = ["floor", "no-store", "store", "tls"];
const WARM_UP: Duration = Duration::from_millis(500);
const WINDOW: Duration = Duration::from_secs(2);
/// Memory is read once each game is this far along.
const OPENING_MOVES: u32 = 10;
/// One address plays the whole school, far faster than people do. The limits are still counted.
const RAISED_LIMITS: &str = "--max-connections 1000000 --limit connections-per-address=1000000 \
                             --limit new-players-per-address=1000000 --limit messages-per-second=1000000 \
                             --limit games-per-address=1000000000 --limit rooms-per-address=1000000000";

struct Run {
    window: Window,
    bytes_per_connection: f64,
    errors: u32,
}

/// One row for each server. They take turns, so that a slow minute touches them all.
pub async fn compare(connections: usize, style: Style, repeats: usize) -> Vec<Value> {
    let mut runs: [Vec<Run>; 4] = Default::default();
    for _ in 0..repeats {
        for (server, runs) in SERVERS.into_iter().zip(&mut runs) {
            eprintln!("{server}, {connections} connections");
            runs.push(run(server, connections, style).await);
        }
    }
    let floor = median(runs[0].iter().map(|run| run.window.cpu_us_per_move));
    let row = |(server, runs): (&str, &Vec<Run>)| {
        let middle = |figure: fn(&Run) -> f64| median(runs.iter().map(figure));
        let cpu = middle(|run| run.window.cpu_us_per_move);
        json!({
            "server": server,
            "connections": connections,
            "cpu_us_per_move": rounded(cpu),
            "cpu_to_floor": rounded(cpu / floor),
            "moves_per_second": middle(|run| run.window.moves_per_second) as u64,
            "p50_us": middle(|run| run.window.p50_us) as u64,
            "p99_us": middle(|run| run.window.p99_us) as u64,
            "bytes_per_connection": middle(|run| run.bytes_per_connection) as u64,
            "errors": runs.iter().map(|run| run.errors).sum::<u32>(),
        })
    };
    SERVERS.into_iter().zip(&runs).map(row).collect()
}

async fn run(server: &str, connections: usize, style: Style) -> Run {
    if server == "floor" {
        let relay = Process::start(Command::new(std::env::current_exe().unwrap()).arg("--floor"));
        return load(&relay, server, connections, style).await;
    }
    let started = Server::start(&format!(
        "{RAISED_LIMITS} {}",
        if server == "no-store" { "--no-store" } else { "" }
    ));
    load(&started.process, server, connections, style).await
}

async fn load(server: &Process, kind: &str, connections: usize, style: Style) -> Run {
    let (address, pid) = (server.out.after("Listening on "), server.pid());
    let (address, is_relay) =
        (if kind == "tls" { format!("{TLS}{address}") } else { address }, kind == "floor");
    let empty = resident_bytes(pid);
    let games = Games::seat(&address, connections, is_relay, style, OPENING_MOVES).await;
    let bytes_per_connection =
        resident_bytes(pid).saturating_sub(empty) as f64 / connections as f64;
    let tally = Rc::clone(&games.tally);
    let observer = async {
        tokio::time::sleep(WARM_UP).await;
        window(&tally, pid, WINDOW).await
    };
    Run {
        window: games.play_during(observer).await,
        bytes_per_connection,
        errors: tally.errors.get(),
    }
}
