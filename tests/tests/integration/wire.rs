//! The handshake, and ends that cannot talk.

use std::io::{Read, Write};
use std::net::TcpListener;

use nim_protocol::{ClientMessage, CloseReason, MAGIC, ServerCodec, ServerMessage};
use nim_tests::{Finished, Raw, Server, User, one_pile};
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
        let mut socket = listener.accept().unwrap().0;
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
    assert!(matches!(answer(1, 9), ServerMessage::Welcome { version: 1, .. }));
    for (oldest, newest) in [(0, 0), (8, 9)] {
        assert_eq!(answer(oldest, newest), ServerMessage::Incompatible { oldest: 1, newest: 1 });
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

#[test]
fn garbage_closes_that_connection_only() {
    let server = Server::start("");
    let [mut ana, mut ben] = ["Ana", "Ben"].map(|name| Raw::new_player(&server.address, name));
    let game = Raw::pair(&mut ana, &mut ben, one_pile(9)).game;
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
    assert!(matches!(ana.ask(&Raw::take(game, 1, 1)), ServerMessage::Moved { .. }));
}
