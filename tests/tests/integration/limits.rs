//! Clients that ask for too much.

use std::io::{Read, Write};

use nim_protocol::ClientMessage::{FindRoom, Lobby, Solve};
use nim_protocol::{CloseReason, Refusal, Secret, ServerMessage, Setup};
use nim_tests::{
    Raw, Server, TAKE_ONE, crowd_of_bad_connections, one_pile, player, two_at_a_table,
};

fn turned_away(server: &Server, secret: u8) -> Option<CloseReason> {
    match Raw::identify(&server.address, Secret([secret; 16]), "Eve") {
        Err(Some(ServerMessage::Closing { reason, .. })) => Some(reason),
        _ => None,
    }
}

fn a_game_is_played(server: &Server) {
    server.user("Ana").run("--piles 3 --first me", "2\n").exits(0).prints("Player wins");
}

#[test]
fn a_full_server_says_so_and_then_has_room_again() {
    for (flags, name) in [
        ("--max-connections 2", "max-connections"),
        ("--limit connections-per-address=2", "connections-per-address"),
    ] {
        let server = Server::start(flags);
        let mut seated = ["A", "B"].map(|name| Raw::new_player(&server.address, name));
        assert_eq!(turned_away(&server, 1), Some(CloseReason::Full));
        server.process.err.wait_for(&format!("limit={name} address=127.0.0.1"));
        server.user("Ana").run("", "").exits(1).notes("try again");
        seated[0].socket.shutdown(std::net::Shutdown::Write).unwrap();
        assert_eq!(seated[0].next_message(), None);
        a_game_is_played(&server);
    }
}

#[test]
fn new_players_are_limited_and_known_ones_are_not() {
    let server = Server::start("--limit new-players-per-address=2");
    assert_eq!(
        [1, 2, 3, 1].map(|secret| turned_away(&server, secret)),
        [None, None, Some(CloseReason::TooManyPlayers), None]
    );
    server.process.err.wait_for("limit=new-players-per-address");
}

#[test]
fn a_handshake_that_never_finishes_is_closed() {
    let server = Server::start("");
    let [mut silent, mut halfway, mut http] =
        [(); 3].map(|()| Raw::connect(&server.address).unwrap());
    halfway.socket.write_all(b"\0\0\0\x07\0").unwrap();
    http.socket.write_all(b"GET / HTTP/1.1\r\n").unwrap();
    let last_words = halfway.receive();
    assert!(matches!(last_words, ServerMessage::Closing { reason: CloseReason::TimedOut, .. }));
    // It may be a browser's spare connection.
    assert_eq!(silent.socket.read_to_end(&mut Vec::new()).unwrap(), 0);
    http.socket.read_to_end(&mut Vec::new()).unwrap();
    server.process.err.wait_for("limit=handshake-seconds");
}

/// Whether all of `count` answers have come by the time that another client has played a whole game.
fn all_answered_during_a_game(server: &Server, raw: &mut Raw, count: usize) -> bool {
    a_game_is_played(server);
    raw.socket.set_nonblocking(true).unwrap();
    let mut bytes = tokio_util::bytes::BytesMut::zeroed(1 << 20);
    let length = raw.socket.read(&mut bytes).unwrap();
    bytes.truncate(length);
    let decode = || {
        tokio_util::codec::Decoder::decode(&mut nim_protocol::ClientCodec::default(), &mut bytes)
            .unwrap()
    };
    std::iter::from_fn(decode).count() >= count
}

#[test]
fn a_flood_is_slowed_and_nobody_else_is() {
    let server = Server::start("--limit messages-per-second=5");
    let mut flooder = Raw::new_player(&server.address, "Eve");
    flooder.socket.write_all(&Raw::frame(&Lobby).repeat(300)).unwrap();
    assert!(!all_answered_during_a_game(&server, &mut flooder, 300));
    server.process.err.wait_for("limit=messages-per-second");
}

#[tokio::test]
async fn wrong_codes_are_slowed_right_ones_cost_nothing_and_nobody_is_locked_out() {
    let server = Server::start("--limit wrong-codes-per-address=2");
    let mut host = player(&server.address, "Ana").await;
    let right = FindRoom { code: host.host(one_pile(9)).await.unwrap() };
    let mut guesser = Raw::new_player(&server.address, "Eve");
    let wrong = FindRoom { code: "AAAAA".parse().unwrap() };
    // At two a second these would outlast the test's patience.
    guesser.socket.write_all(&Raw::frame(&right).repeat(300)).unwrap();
    let deadline = std::time::Instant::now() + nim_tests::PATIENCE;
    assert!((0..300).all(|_| matches!(guesser.receive(), ServerMessage::Room { .. })
        && std::time::Instant::now() < deadline));

    assert!((0..3).all(|_| guesser.refusal(&wrong) == Refusal::NoSuchRoom));
    assert!(matches!(guesser.ask(&right), ServerMessage::Room { .. }));
    guesser.socket.write_all(&Raw::frame(&wrong).repeat(150)).unwrap();
    assert!(!all_answered_during_a_game(&server, &mut guesser, 150));
    server.process.err.wait_for("limit=wrong-codes-per-address");
}

/// Asks for more long answers than the sockets between the two ends can hold.
fn ask_for_more_than_fits(deaf: &mut Raw) {
    let solve =
        Solve { setup: Setup { piles: Some((9_985..=10_000).collect()), ..Setup::default() } };
    deaf.socket.write_all(&Raw::frame(&solve).repeat(1_000)).unwrap();
}

#[test]
fn a_client_that_never_reads_is_dropped_alone() {
    let server = Server::start("--limit messages-per-second=100000");
    let mut deaf = Raw::new_player(&server.address, "Eve");
    ask_for_more_than_fits(&mut deaf);
    a_game_is_played(&server);
    server.process.err.wait_for("NotReading");
    server.process.err.wait_for("limit=outbox-bytes");
}

#[tokio::test]
#[cfg_attr(windows, ignore = "Wine's sockets hold more than the game sends")]
async fn a_watcher_whose_outbox_fills_is_dropped_and_the_game_goes_on() {
    let server = Server::start("--limit messages-per-second=100000 --limit outbox-bytes=8000");
    let mut players = two_at_a_table(&server.address, 10_000).await;
    let mut deaf = Raw::new_player(&server.address, "Eve");
    deaf.ask(&nim_protocol::ClientMessage::Watch { code: players[0].game().unwrap().code });
    ask_for_more_than_fits(&mut deaf);
    for turn in 0..9_000 {
        players[turn % 2].turn().await.unwrap();
        players[turn % 2].take(TAKE_ONE).await.unwrap();
        if server.process.err.wait_for("").contains("outbox full") {
            return;
        }
    }
    panic!("the outbox never filled");
}

#[test]
#[cfg_attr(windows, ignore = "too slow under Wine")]
fn games_go_on_among_800_silent_and_2000_mangled_connections() {
    let server = Server::start("");
    let _crowd = crowd_of_bad_connections(&server.address);
    a_game_is_played(&server);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn the_server_raises_its_limit_on_files_and_survives_running_out() {
    use rustix::process::{Resource, Rlimit, prlimit};

    let operator = nim_tests::User::new("operator");
    let mut command = operator.command("sh");
    command
        .args(["-c", "ulimit -Sn 100; exec \"$0\" --listen 127.0.0.1:0"])
        .arg(nim_tests::server_binary());
    let server = nim_tests::Process::start(&mut command);
    let address = server.out.after("Listening on ");
    let [mut ana, _ben] = two_at_a_table(&address, 9).await;

    let before = prlimit(
        Some(server.pid()),
        Resource::Nofile,
        Rlimit { current: Some(40), maximum: Some(40) },
    )
    .unwrap();
    assert!(before.current > Some(100));
    let crowd: Vec<_> = (0..60).map(|_| std::net::TcpStream::connect(&address).unwrap()).collect();
    server.err.wait_for("cannot accept connections");
    ana.take(TAKE_ONE).await.unwrap();
    drop(crowd);
    player(&address, "Cleo").await;
}
