//! Servers that are killed, stopped, or run out of disk.

use std::sync::mpsc::{self, Sender};

use nim_protocol::{ClientMessage, GameId, Move, Secret, ServerMessage, Setup};
use nim_tests::{Raw, Server, random_token};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
#[cfg(unix)]
use rustix::process::Signal;

use crate::removals;

const GAMES_AT_ONCE: u8 = 12;
/// Wine is slow.
const KILLS: usize = if cfg!(windows) { 3 } else { 12 };

/// One player's games against the computer, with every move that the server confirmed.
#[derive(Default)]
struct Witness {
    seat: Option<nim_protocol::SeatToken>,
    games: Vec<(GameId, Vec<(u32, Move)>)>,
}

impl Witness {
    /// Checks what the server now says against what it confirmed, and plays on until it dies.
    fn play(&mut self, mut raw: Raw, confirmed: &Sender<()>) -> Option<()> {
        let setup = Setup { take: "1-9".parse().ok(), ..nim_tests::one_pile(150) };
        let token = *self.seat.get_or_insert_with(random_token);
        let play = ClientMessage::Play { token, setup, level: None, seed: None, bot: true };
        raw.send(&if self.games.is_empty() {
            play
        } else {
            ClientMessage::Resume { token: Some(token) }
        });
        loop {
            let next_turn = match raw.next_message()? {
                ServerMessage::Snapshot(now) => {
                    if self.games.last().is_none_or(|(game, _)| *game != now.game) {
                        self.games.push((now.game, Vec::new()));
                    }
                    let last_confirmed = self.games.last()?.1.last().map_or(0, |(turn, _)| *turn);
                    assert!(
                        now.turn > last_confirmed,
                        "turn {last_confirmed} was confirmed and lost"
                    );
                    now.outcome.is_none().then_some(now.turn)
                }
                ServerMessage::Moved { turn, play, last, .. } => {
                    self.games.last_mut()?.1.push((turn, play));
                    let _ = confirmed.send(());
                    if last || turn % 2 == 1 {
                        continue;
                    }
                    Some(turn + 1)
                }
                ServerMessage::Ended { .. } => None,
                other => panic!("{other:?}"),
            };
            let game = self.games.last()?.0;
            raw.send(
                &next_turn.map_or(ClientMessage::Rematch { game }, |turn| Raw::take(game, turn, 1)),
            );
        }
    }

    /// Finds each confirmed move in the records, and returns how many there were.
    fn audit(&self, mut raw: Raw) -> usize {
        raw.send(&ClientMessage::Resume { token: self.seat });
        let current = raw.snapshot();
        if current.outcome.is_none() {
            raw.ask(&ClientMessage::Resign { game: current.game });
        }
        for (game, moves) in &self.games {
            let ServerMessage::Review(review) =
                raw.ask(&ClientMessage::Review { game: Some(*game), from: 0 })
            else {
                panic!("game {game} is lost");
            };
            assert!(moves.iter().all(|&(turn, play)| review.moves[turn as usize - 1].play == play));
        }
        self.games.iter().map(|(_, moves)| moves.len()).sum()
    }
}

#[test]
fn every_confirmed_move_survives_kills_at_random_moments() {
    let mut server = Server::start("--limit messages-per-second=1000000");
    let mut dice = ChaCha8Rng::seed_from_u64(4);
    let mut witnesses: Vec<Witness> = (0..GAMES_AT_ONCE).map(|_| Witness::default()).collect();
    let connect = |server: &Server, number| {
        Raw::identify(&server.address, Secret([number; 16]), "W").ok().unwrap()
    };
    for _ in 0..KILLS {
        let (confirmed, confirmations) = mpsc::channel();
        let connections: Vec<Raw> =
            (0..GAMES_AT_ONCE).map(|number| connect(&server, number)).collect();
        std::thread::scope(|scope| {
            for (witness, raw) in witnesses.iter_mut().zip(connections) {
                let confirmed = confirmed.clone();
                scope.spawn(move || witness.play(raw, &confirmed));
            }
            drop(confirmed);
            confirmations.iter().nth(dice.random_range(1..1500));
            server.process.kill();
        });
        server.restart();
    }
    let audited: usize = (0..)
        .zip(&witnesses)
        .map(|(number, witness)| witness.audit(connect(&server, number)))
        .sum();
    let most_games = witnesses.iter().map(|witness| witness.games.len()).max().unwrap();
    assert!(audited > 250 * KILLS && most_games > KILLS / 4, "{audited}");
}

#[test]
fn real_clients_play_on_through_a_kill_and_a_stop() {
    let mut server = Server::start("");
    let (ana, ben) = (server.user("Ana"), server.user("Ben"));
    let (mut host, code) = ana.host("--piles 8 --first me");
    server.restart();
    let mut guest = ben.start(&format!("join {code}"));
    host.write("1\n");
    guest.out.wait_for("remove? ");

    server.process.kill();
    guest.write("2\n");
    server.restart();
    host.out.wait_for("Ben removes 2");
    #[cfg(unix)]
    {
        server.process.signal(Signal::TERM);
        server.process.finish().exits(0);
    }
    server.restart();
    host.write("1\n");
    for game in [guest.finish_with("3\n"), host.finish()] {
        assert_eq!(removals(&game.exits(0).prints("Ben wins\n").out), ["1", "2", "1", "3"]);
    }
}

#[cfg(unix)]
#[test]
fn a_server_that_was_suspended_charges_nobody_for_it() {
    let server = Server::start("");
    let ana = server.user("Ana");
    let mut playing = ana.start("--piles 3 --first me --clock 8+0");
    playing.out.wait_for("remove? ");
    server.process.signal(Signal::STOP);
    // The client gives up on the link only after longer than its clock had left.
    playing.err.wait_for("reconnecting");
    server.process.signal(Signal::CONT);
    playing.finish_with("2\n").exits(0).prints("Player wins\n");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_confirms_nothing_tells_the_players_and_loses_nothing() {
    use rustix::process::{Resource, Rlimit, prlimit};

    let mut server = Server::start("");
    let limit_files = |server: &Server, current| {
        prlimit(Some(server.process.pid()), Resource::Fsize, Rlimit { current, maximum: None })
            .unwrap()
    };
    let (ana, ben) = (server.user("Ana"), server.user("Ben"));
    let (mut host, code) = ana.host("--piles 5 --first me");
    let mut guest = ben.start(&format!("join {code}"));
    host.out.wait_for("remove? ");

    limit_files(&server, Some(1));
    host.write("1\n");
    for client in [&host, &guest] {
        client.err.wait_for("cannot store moves");
        assert!(!client.out.wait_for("").contains("removes"));
    }
    ana.run("", "").exits(1).notes("disk may be full");
    server.user("New").run("", "").exits(1).notes("disk may be full");
    limit_files(&server, None);
    guest.out.wait_for("Ana removes 1");

    limit_files(&server, Some(1));
    guest.write("3\n");
    host.err.wait_for_times("cannot store moves", 2);
    server.restart();
    for client in [&mut host, &mut guest] {
        assert_eq!(removals(&client.finish().exits(0).out), ["1", "3"]);
    }
}
