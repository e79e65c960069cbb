//! TLS, the keys that clients remember, and servers that only claim to be the one.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};

use nim_protocol::{ClientCodec, ClientMessage, MAGIC, Secret, ServerMessage};
use nim_tests::{PATIENCE, Proxy, Raw, Server, User, accept_tls, client_hello, credulous_tls};
use rustls::{ClientConnection, StreamOwned};
use tokio_util::bytes::BytesMut;
use tokio_util::codec::Decoder;

const GAME: &str = "--piles 3 --first me";

fn edit_store(server: &mut Server, sql: &str) {
    server.process.kill();
    rusqlite::Connection::open(server.store()).unwrap().execute_batch(sql).unwrap();
    server.restart();
}

fn games(user: &User) -> usize {
    user.json("history")["games"].as_array().unwrap().len()
}

fn tls_stream(server: &Server) -> StreamOwned<ClientConnection, TcpStream> {
    let (config, name) = credulous_tls();
    let mut stream = StreamOwned::new(
        ClientConnection::new(config, name).unwrap(),
        TcpStream::connect(&server.address).unwrap(),
    );
    stream.sock.set_read_timeout(Some(PATIENCE)).unwrap();
    stream.conn.complete_io(&mut stream.sock).unwrap();
    stream
}

#[test]
fn nothing_that_a_terminal_says_can_be_read_on_the_way() {
    let server = Server::start("--name Harbour");
    let proxy = Proxy::start(&server.address);
    let [ana, ben] =
        ["Anastasia", "Benedict"].map(|name| User::new(name).using(Some(&proxy.address)));
    let (mut host, code) = ana.host("--piles 3 --first opponent");
    ben.run(&format!("join {code}"), "say periwinkle\n2\n").exits(0);
    assert!(!host.finish().exits(0).notes("periwinkle").err.contains("not private"));

    let secrets = ana.home().join("client/secrets").read_dir().unwrap();
    let secret: Secret =
        std::fs::read_to_string(secrets.last().unwrap().unwrap().path()).unwrap().parse().unwrap();
    let carried = proxy.carried();
    assert!(carried.len() > 2_000);
    for word in [b"Anastasia", &b"periwinkle"[..], b"Harbour", code.as_bytes(), &secret.0] {
        assert!(!carried.windows(word.len()).any(|seen| seen == word), "{word:?}");
    }
}

#[test]
fn another_key_is_told_nothing_until_the_first_is_forgotten() {
    let mut server = Server::start("");
    let ana = server.user("Ana");
    ana.run(GAME, "2\n").exits(0);
    server.restart();
    ana.run(GAME, "").exits(1);
    edit_store(&mut server, "UPDATE server SET key = NULL");

    let forget = format!("forget {}", server.address);
    let key = server.process.err.after(" key=");
    for command in [
        GAME,
        "history",
        "join KXQMB",
        "sign-in BCDF-GHJK-MNPQ",
        "tournament new",
        "solve classic",
        "learn",
    ] {
        ana.run(command, "").exits(1).notes("posing").notes(&forget).notes(&key);
    }
    let ana = ana.using(None);
    for command in ["resume", "history", "leaderboard"] {
        ana.run(command, "").exits(1).notes(&forget);
    }
    let lobby = format!("lobby --server {}", server.address);
    ana.run(&lobby, "").exits(0).prints("key has changed").prints(&key);
    assert_eq!(ana.json(&lobby)["servers"][0]["key_changed"], true);
    assert!(!server.process.err.wait_for("connected").contains("Ana"));

    ana.run(&forget, "").exits(0).prints("Forgot");
    ana.run(&forget, "").exits(0).prints("nothing has changed");
    ana.run("resume", "2\n").exits(0);
    assert_eq!((games(&ana), &ana.json(&lobby)["servers"][0]["private"]), (2, &true.into()));
}

#[test]
fn the_first_meeting_shows_the_key_once_and_lobby_is_no_meeting() {
    let (server, other) = (Server::start(""), Server::start(""));
    let key = server.process.err.after(" key=");
    let ana = server.user("Ana");
    let code = other.user("Ben").run("sign-in", "").exits(0).out.replace("Sign-in code: ", "");
    ana.run(&format!("sign-in {} --server {}", code.trim(), other.address), "").exits(0);

    for forget in [format!("forget --server {}", server.address), "forget".into()] {
        assert_eq!(ana.run("lobby", "").exits(0).prints(&key).err, "");
        ana.run(GAME, "2\n").exits(0).notes("first meeting").notes(&key);
        assert!(!ana.run(GAME, "2\n").exits(0).err.contains("first meeting"));
        ana.run(&forget, "").exits(0).prints("Forgot");
    }
    assert!(!ana.using(None).run(GAME, "2\n").exits(0).err.contains("first meeting"));
}

#[test]
fn a_key_that_changes_in_the_middle_of_a_game_ends_the_reconnecting() {
    let mut server = Server::start("");
    let ana = server.user("Ana");
    let mut game = ana.start(GAME);
    game.out.wait_for("remove? ");
    edit_store(&mut server, "UPDATE server SET key = NULL");
    game.err.wait_for("nim-client forget");
    game.finish().exits(1);

    server.process.kill();
    ana.run(&format!("forget {}", server.address), "").exits(0).prints("Forgot");
    ana.run(&format!("forget {}", server.address), "")
        .exits(1)
        .notes("No key")
        .notes("Cannot reach");
}

#[test]
fn a_link_that_blocks_tls_is_not_used_in_the_clear() {
    let server = Server::start("");
    let proxy = Proxy::without_tls(&server.address);
    let ana = server.user("Anastasia");
    let through_proxy = format!("{GAME} --server {}", proxy.address);
    ana.run(&through_proxy, "2\n").exits(1).notes("something on the way");
    ana.run(GAME, "2\n").exits(0);
    ana.run(&through_proxy, "2\n").exits(1).notes("no longer encrypts").notes("forget");
    assert!(!proxy.carried().windows(9).any(|seen| seen == b"Anastasia"));
}

#[test]
fn showing_the_right_certificate_without_its_key_gets_nowhere() {
    let server = Server::start("");
    let certificate = tls_stream(&server).conn.peer_certificates().unwrap()[0].clone();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let ana = User::new("Ana");
    let mut client = ana.start(&format!("--server {}", listener.local_addr().unwrap()));
    let mut impostor = accept_tls(&listener, Some(certificate));
    drop(listener);
    let error = impostor.read(&mut [0]).unwrap_err();
    assert!(error.to_string().contains("alert"), "{error}");
    client.finish().exits(1);
}

#[test]
fn the_client_exchanges_keys_with_x25519() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let ana = User::new("Ana");
    let _client = ana.start(&format!("--server {}", listener.local_addr().unwrap()));
    let mut server = accept_tls(&listener, None);
    server.read_exact(&mut [0]).unwrap();
    let group = server.conn.negotiated_key_exchange_group().unwrap();
    assert_eq!(group.name(), rustls::NamedGroup::X25519);
}

#[test]
fn records_may_be_cut_anywhere_and_keys_changed_but_a_forged_one_gets_an_alert() {
    let server = Server::start("");
    let mut stream = tls_stream(&server);
    stream.sock.set_nodelay(true).unwrap();
    let records_of = |stream: &mut StreamOwned<ClientConnection, TcpStream>, message| {
        let mut records = Vec::new();
        stream.conn.refresh_traffic_keys().unwrap();
        for half in Raw::frame(&message).chunks(5) {
            stream.conn.writer().write_all(half).unwrap();
        }
        while stream.conn.write_tls(&mut records).unwrap() > 0 {}
        records
    };
    let hello = ClientMessage::Hello { magic: MAGIC.into(), oldest: 2, newest: 2 };
    let identify = ClientMessage::Identify { secret: Secret([1; 16]), name: Some("Ana".into()) };
    let answers = [hello, identify].map(|message| {
        for byte in records_of(&mut stream, message) {
            stream.sock.write_all(&[byte]).unwrap();
        }
        let mut frame = BytesMut::new();
        loop {
            let mut byte = [0];
            stream.read_exact(&mut byte).unwrap();
            frame.extend(byte);
            if let Some(answer) = ClientCodec::default().decode(&mut frame).unwrap() {
                return answer;
            }
        }
    });
    assert!(matches!(answers[0], ServerMessage::Welcome { version: 2, .. }), "{answers:?}");
    assert_eq!(answers[1], ServerMessage::Identified { name: Some("Ana".into()) });
    let suite = stream.conn.negotiated_cipher_suite().unwrap().suite();
    assert_eq!(suite, rustls::CipherSuite::TLS13_AES_128_GCM_SHA256);
    let mut forged = records_of(&mut stream, ClientMessage::Pong);
    *forged.last_mut().unwrap() ^= 1;
    stream.sock.write_all(&forged).unwrap();
    let error = stream.read_to_end(&mut Vec::new()).unwrap_err();
    assert!(error.to_string().contains("BadRecordMac"), "{error}");
}

#[test]
fn a_new_server_at_an_old_address_is_mentioned_and_a_damaged_key_is_named() {
    let mut server = Server::start("");
    let ana = server.user("Ana");
    ana.run(GAME, "2\n").exits(0);
    edit_store(&mut server, "UPDATE server SET id = lower(hex(randomblob(16)))");
    let warning = "not the one that you met there";
    for command in ["lobby", "lobby", GAME] {
        ana.run(command, "2\n").exits(0).notes(warning);
    }
    for command in ["lobby", GAME] {
        assert!(!ana.run(command, "2\n").exits(0).err.contains(warning));
    }

    for file in ana.home().join("client/keys").read_dir().unwrap() {
        std::fs::write(file.unwrap().path(), "").unwrap();
    }
    ana.run(GAME, "2\n").exits(1).notes("Cannot read the server's key").notes("forget");
    ana.run(&format!("forget {}", server.address), "").exits(0);
    ana.run(GAME, "2\n").exits(0);
}

#[test]
fn a_stalled_or_broken_handshake_is_closed_like_a_silent_connection() {
    let server = Server::start("");
    let hello = client_hello();
    let endless =
        [&b"\x16\x03\x01\x00\x04\x01\x00\xff\xff"[..], &b"\x16\x03\x01\x00\x01x".repeat(1_000)]
            .concat();
    let openings = [
        &hello[..1],
        &hello[..50],
        &hello,
        b"\x16\x03\x01\xff\xff",
        b"\x16\x03\x01\x00\x02no",
        &endless,
    ];
    let sockets = openings.map(|opening| {
        let mut socket = Raw::connect(&server.address).unwrap().socket;
        let _ = socket.write_all(opening);
        socket
    });
    let mut idle = tls_stream(&server);
    server.user("Ana").run(GAME, "2\n").exits(0);
    for mut socket in sockets {
        let ending = socket.read_to_end(&mut Vec::new());
        assert!(
            ending.is_ok()
                || ending.is_err_and(|error| error.kind() == std::io::ErrorKind::ConnectionReset)
        );
    }
    let mut last_words = Vec::new();
    idle.read_to_end(&mut last_words).unwrap();
    assert!(String::from_utf8_lossy(&last_words).contains("took too long"));
}

#[test]
fn a_slow_reader_gets_every_answer_whole() {
    const ASKED: usize = 1_500;
    let server = Server::start("--limit messages-per-second=1000000");
    let mut stream = tls_stream(&server);
    let hello = ClientMessage::Hello { magic: MAGIC.into(), oldest: 2, newest: 2 };
    let opening = [hello, ClientMessage::Identify { secret: Secret([1; 16]), name: None }];
    let asks = (0..ASKED as u32)
        .map(|id| ClientMessage::Ask { id, request: nim_protocol::Request::Games });
    stream
        .write_all(
            &opening
                .into_iter()
                .chain(asks)
                .flat_map(|message| Raw::frame(&message))
                .collect::<Vec<u8>>(),
        )
        .unwrap();
    server.user("Ana").run(GAME, "2\n").exits(0);

    let (mut unread, mut answered) = (tokio_util::bytes::BytesMut::new(), 0);
    while answered < ASKED as u32 {
        match tokio_util::codec::Decoder::decode(
            &mut nim_protocol::ClientCodec::default(),
            &mut unread,
        )
        .unwrap()
        {
            Some(ServerMessage::Reply { id, .. }) => {
                assert_eq!(id, std::mem::replace(&mut answered, id + 1))
            }
            Some(_) => {}
            None => {
                let mut chunk = [0; 4096];
                let count = stream.read(&mut chunk).unwrap();
                assert!(count > 0, "closed after {answered}");
                unread.extend(&chunk[..count]);
            }
        }
    }
}

#[cfg(unix)]
#[test]
fn only_its_owner_can_read_a_store_even_in_an_open_folder() {
    use std::os::unix::fs::PermissionsExt;

    let saved = nim_tests::workspace().join("tests/stores/v1/server/nim.sqlite");
    for old in [None, Some(saved)] {
        let operator = User::new("operator");
        let folder = operator.home().join("server");
        std::fs::create_dir(&folder).unwrap();
        old.map(|old| std::fs::copy(old, folder.join("nim.sqlite")).unwrap());
        let _server = Server::start_as(operator, "");
        for name in ["nim.sqlite", "nim.sqlite-wal"] {
            assert_eq!(folder.join(name).metadata().unwrap().permissions().mode() & 0o777, 0o600);
        }
    }
}
