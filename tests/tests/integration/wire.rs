//! The handshake, and ends that cannot talk.

use std::io::{Read, Write};
use std::net::TcpListener;

use nim_protocol::{
    ClientMessage, CloseReason, MAGIC, Refusal, Reply, Request, Secret, ServerCodec, ServerMessage,
};
use nim_tests::{
    Finished, Raw, Server, TAKE_ONE, User, accept_plain, one_pile, random_token, two_at_a_table,
};
use tokio_util::bytes::BytesMut;
use tokio_util::codec::Encoder;

fn hello(magic: &str, oldest: u16, newest: u16) -> ClientMessage {
    ClientMessage::Hello { magic: magic.into(), oldest, newest }
}

/// Runs the client against something that answers with `reply`, and then listens.
fn client_against(reply: Vec<u8>) -> Finished {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let ana = User::new("Ana").using(Some(&listener.local_addr().unwrap().to_string()));
    std::thread::spawn(move || {
        let mut socket = accept_plain(&listener);
        socket.write_all(&reply).unwrap();
        let _ = socket.read_to_end(&mut Vec::new());
    });
    let run = ana.run("", "").exits(1);
    assert_eq!(run.err.lines().count(), 1, "{}", run.err);
    run
}

fn frame(message: &ServerMessage) -> Vec<u8> {
    let mut frame = BytesMut::new();
    ServerCodec::default().encode(message, &mut frame).unwrap();
    frame.to_vec()
}

#[test]
fn the_server_settles_on_a_version_or_says_which_it_speaks() {
    let server = Server::start("");
    let answer =
        |oldest, newest| Raw::connect(&server.address).unwrap().ask(&hello(MAGIC, oldest, newest));
    assert!(matches!(answer(1, 1), ServerMessage::Welcome { version: 1, .. }));
    assert!(matches!(answer(1, 2), ServerMessage::Welcome { version: 2, .. }));
    assert!(matches!(answer(1, 9), ServerMessage::Welcome { version: 3, .. }));
    for (oldest, newest) in [(0, 0), (8, 9)] {
        assert_eq!(answer(oldest, newest), ServerMessage::Incompatible { oldest: 1, newest: 3 });
    }
}

#[test]
fn the_client_says_which_end_to_upgrade() {
    client_against(frame(&ServerMessage::Incompatible { oldest: 7, newest: 8 }))
        .notes("upgrade this client");
    client_against(frame(&ServerMessage::Incompatible { oldest: 0, newest: 0 }))
        .notes("upgrade the server");
}

#[test]
fn something_else_or_nothing_at_the_address_gets_one_sentence() {
    for reply in [&b"SSH-2.0-OpenSSH_9.2\r\n"[..], b"\0\0\0\x01\xff", b""] {
        client_against(reply.into()).notes("does not answer as a Nim server");
    }
    let unlistening =
        socket2::Socket::new(socket2::Domain::IPV4, socket2::Type::STREAM, None).unwrap();
    unlistening.bind(&std::net::SocketAddr::from(([127, 0, 0, 1], 0)).into()).unwrap();
    let address = unlistening.local_addr().unwrap().as_socket().unwrap().to_string();
    User::new("Ana")
        .using(Some(&address))
        .run("", "")
        .exits(1)
        .notes(&address)
        .notes("nothing is listening");
}

#[test]
fn a_hostile_servers_text_cannot_steer_the_terminal() {
    let closing =
        ServerMessage::Closing { reason: CloseReason::Full, text: "a\x1b[2J\nb\u{202e}".into() };
    assert_eq!(client_against(frame(&closing)).err, "a[2J b\n");
}

#[tokio::test]
async fn garbage_closes_that_connection_only() {
    let server = Server::start("");
    let [mut ana, _ben] = two_at_a_table(&server.address, 9).await;
    let (wrong_magic, too_soon) =
        (Raw::frame(&hello("min", 1, 1)), Raw::frame(&ClientMessage::Lobby));
    let mut cases: Vec<_> = [&wrong_magic[..], &too_soon]
        .map(|bytes| (Raw::connect(&server.address).unwrap(), bytes))
        .into();
    for bytes in [&b"\xff\xff\xff\xff"[..], b"\0\0\0\0", b"\0\0\0\x01\xf0", b"\0\0\x08\x01"] {
        cases.extend([
            (Raw::connect(&server.address).unwrap(), bytes),
            (Raw::new_player(&server.address, "Eve"), bytes),
        ]);
    }
    for (mut raw, bytes) in cases {
        raw.socket.write_all(bytes).unwrap();
        assert!(
            matches!(raw.receive(), ServerMessage::Closing { reason: CloseReason::Malformed, .. }),
            "{bytes:?}"
        );
        assert_eq!(raw.next_message(), None);
    }
    ana.take(TAKE_ONE).await.unwrap();
}

fn newest_client(server: &Server) -> Raw {
    let mut raw = Raw::connect(&server.address).unwrap();
    raw.ask(&hello(MAGIC, 1, 2));
    raw.ask(&ClientMessage::Identify { secret: Secret([2; 16]), name: Some("New".into()) });
    raw
}

#[test]
fn from_version_2_an_unknown_message_is_skipped_and_a_request_is_answered_by_its_id() {
    let server = Server::start("");
    let mut raw = newest_client(&server);
    raw.socket.write_all(b"\0\0\0\x02\xf0\x01\0\0\0\x03\x19\x07\xf0").unwrap();
    assert!(matches!(
        raw.receive(),
        ServerMessage::Reply { id: 7, reply: Reply::Refused { reason: Refusal::Unexpected, .. } }
    ));
    let games = ClientMessage::Ask { id: 8, request: Request::Games };
    assert!(
        matches!(raw.ask(&games), ServerMessage::Reply { id: 8, reply: Reply::Games(games) } if games.len() == 6)
    );
    assert_eq!(Raw::new_player(&server.address, "Old").refusal(&games), Refusal::Unexpected);
}

#[test]
fn a_version_1_peer_is_sent_nothing_newer() {
    let server = Server::start("");
    let (mut old, mut new) = (Raw::new_player(&server.address, "Old"), newest_client(&server));
    let seek = |size| ClientMessage::Match { token: random_token(), setup: one_pile(size) };
    old.ask(&seek(5));
    new.ask(&seek(6));
    assert!(
        matches!(new.receive(), ServerMessage::OthersWaiting { waiting } if waiting[0].name == "Old")
    );
    new.send(&seek(5));
    old.snapshot();
}
