//! A store with a million games: how quick it is, and whether heavy requests delay play.

use std::io::{Read, Write};
use std::net::Shutdown;
use std::rc::Rc;
use std::thread;
use std::time::Duration;

use nim_protocol::{ClientMessage, GameId, Setup};
use nim_tests::{Raw, Server, User};
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::games::{Games, PACED};
use crate::measure::{median, millis, rounded, window};

const WINDOW: Duration = Duration::from_secs(1);
/// A p99 is noisy, so it is the median of more windows than the other figures are.
const ROUNDS_PER_REPEAT: usize = 3;

/// Copies the one real game a million times, half for its own player and half
/// spread over 100,000 others, who all have a place in the standings.
const MULTIPLY: &str = "
    PRAGMA synchronous = OFF; PRAGMA cache_size = -500000; BEGIN;
    CREATE TEMP TABLE numbers AS
        WITH RECURSIVE counter(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM counter WHERE n < 1000000) SELECT n FROM counter;
    INSERT INTO players SELECT n, randomblob(32), 'P' || n, 'P' || n, 'p' || n, 1 + n % 9, n % 7, n % 2, NULL, NULL, 0, 0, 0, 0, 0, 0, 0, NULL FROM numbers WHERE n <= 100000;
    INSERT INTO games SELECT n, lower(hex(randomblob(8))), header, outcome, ended_at, NULL, NULL, moves
        FROM numbers, (SELECT * FROM games WHERE seq = 1);
    INSERT INTO played SELECT iif(n % 2, 2 + n / 2 % 99999, 1), n, lower(hex(randomblob(8))) FROM numbers;
    COMMIT;";

/// A server that is stopped, with the million games, and the player who has half of them.
pub fn stocked() -> (Server, User) {
    eprintln!("storing a million games");
    let mut server = Server::start("--limit games-per-address=1000000000");
    let ana = server.user("Ana");
    ana.run("--piles 15 --take 1", "1\n".repeat(7)).exits(0);
    server.process.signal(Signal::TERM);
    server.process.finish().exits(0);
    rusqlite::Connection::open(server.store()).unwrap().execute_batch(MULTIPLY).unwrap();
    // Or the kernel would still be writing it out during the measurements.
    std::fs::File::open(server.store()).unwrap().sync_all().unwrap();
    (server, ana)
}

/// Times the start and the reports, and then paced play beside each kind of pest.
pub async fn measure(repeats: usize) -> Vec<Value> {
    let (mut server, ana) = stocked();
    let timed = |what: &str, work: &mut dyn FnMut()| json!({"what": what, "ms": rounded(median((0..5).map(|_| millis(&mut *work))))});
    let mut rows = vec![timed("server start", &mut || server.restart())];
    for command in ["history", "history --json", "leaderboard", "leaderboard --json", "review"] {
        rows.push(timed(command, &mut || drop(ana.run(command, "").exits(0))));
    }
    rows.extend(beside_pests(&server, ROUNDS_PER_REPEAT * repeats).await);
    rows
}

async fn beside_pests(server: &Server, rounds: usize) -> Vec<Value> {
    let takes = "1,2,3,5,8,13,21,34,55,89,144,233,377,610,987,1597".parse().ok();
    let large = Setup { piles: Some((9_985..=10_000).collect()), take: takes, ..Setup::default() };
    let pests = [
        ("alone", None),
        ("beside a flood", Some(Raw::take(GameId([0; 8]), 1, 1))),
        ("beside large solves", Some(ClientMessage::Solve { setup: large })),
        ("beside leaderboards", Some(ClientMessage::Leaderboard { from: 0 })),
    ];
    let games = Games::seat(&server.address, 1_000, false, PACED, 0).await;
    let tally = Rc::clone(&games.tally);
    let mut p99s: [Vec<f64>; 4] = Default::default();
    let observer = async {
        for _ in 0..rounds {
            for ((what, request), p99s) in pests.iter().zip(&mut p99s) {
                let pest = request.as_ref().map(|request| start_pest(&server.address, request));
                let p99 = window(&tally, server.process.pid(), WINDOW).await.p99_us;
                eprintln!("play {what}: p99 of {p99:.0} µs");
                p99s.push(p99);
                if let Some(socket) = pest {
                    socket.shutdown(Shutdown::Both).unwrap();
                }
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        }
    };
    games.play_during(observer).await;
    let row = |((what, _), own): (&(&str, _), &Vec<f64>)| {
        let p99 = median(own.iter().copied());
        json!({
            "what": format!("play {what}"),
            "p99_us": p99 as u64,
            "p99_to_alone": rounded(p99 / median(p99s[0].iter().copied())),
            "best_p99_us": own.iter().copied().fold(f64::INFINITY, f64::min) as u64,
            "errors": tally.errors.get(),
        })
    };
    pests.iter().zip(&p99s).map(row).collect()
}

/// Sends `request` as fast as the socket takes it, and reads every answer, until it is shut down.
fn start_pest(address: &str, request: &ClientMessage) -> std::net::TcpStream {
    let socket = Raw::new_player(address, "Pest").socket;
    let (mut writer, mut reader) = (socket.try_clone().unwrap(), socket.try_clone().unwrap());
    socket2::SockRef::from(&socket).set_send_buffer_size(1 << 16).unwrap();
    socket2::SockRef::from(&socket).set_linger(Some(Duration::ZERO)).unwrap();
    let burst = Raw::frame(request).repeat(1_000);
    thread::spawn(move || while writer.write_all(&burst).is_ok() {});
    thread::spawn(move || {
        let mut answers = vec![0; 1 << 16];
        while reader.read(&mut answers).is_ok_and(|count| count > 0) {}
    });
    socket
}
