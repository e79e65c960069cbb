//! The page's server and its WebSocket, without a browser.

use std::io::{Read, Write};
use std::net::TcpStream;

use nim_tests::{PATIENCE, Server, workspace};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{self, HandshakeError, Message, WebSocket};

fn connect(server: &Server) -> TcpStream {
    let socket = TcpStream::connect(&server.address).unwrap();
    socket.set_read_timeout(Some(PATIENCE)).unwrap();
    socket
}

fn http(server: &Server, request_line: &str) -> String {
    let mut socket = connect(server);
    let _ = write!(socket, "{request_line} HTTP/1.1\r\nHost: nim\r\nConnection: close\r\n\r\n");
    let mut response = Vec::new();
    // A request that was cut off can end in a reset, after its answer.
    let _ = socket.read_to_end(&mut response);
    String::from_utf8(response).unwrap()
}

/// The socket, or the HTTP status that refused it.
fn open(server: &Server, origin: Option<&str>) -> Result<WebSocket<TcpStream>, u16> {
    let mut request = format!("ws://{}/ws", server.address).into_client_request().unwrap();
    origin.map(|origin| request.headers_mut().insert("Origin", origin.parse().unwrap()));
    match tungstenite::client(request, connect(server)) {
        Ok((socket, _)) => Ok(socket),
        Err(HandshakeError::Failure(tungstenite::Error::Http(response))) => {
            Err(response.status().as_u16())
        }
        Err(error) => panic!("{error}"),
    }
}

fn receive(socket: &mut WebSocket<TcpStream>) -> Value {
    loop {
        let message: Value =
            serde_json::from_str(socket.read().unwrap().to_text().unwrap()).unwrap();
        if message != "Ping" {
            return message;
        }
    }
}

fn ask(socket: &mut WebSocket<TcpStream>, message: Value) -> Value {
    socket.send(Message::text(message.to_string())).unwrap();
    receive(socket)
}

#[test]
fn every_built_in_file_is_served_under_a_strict_policy() {
    let server = Server::start("");
    let files = std::fs::read_dir(workspace().join("server/page"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    for file in files {
        let response = http(&server, &format!("GET /{}", file.file_name().unwrap().display()));
        assert!(response.ends_with(&std::fs::read_to_string(&file).unwrap()), "{file:?}");
        let policy =
            response.lines().find(|line| line.starts_with("content-security-policy:")).unwrap();
        assert!(policy.contains("default-src 'self'") && !policy.contains("unsafe-"));
    }
    for path in ["/", "/?from=qr", "/join/KXQMB", "/watch/kxqmb/"] {
        assert!(http(&server, &format!("GET {path}")).contains("<title>Nim</title>"), "{path}");
    }
}

#[test]
fn nothing_else_is_served() {
    let server = Server::start("");
    for path in [
        "/../Cargo.toml",
        "/%2e%2e/nim.sqlite",
        "//etc/passwd",
        "/join/../main.js",
        "/server/nim.sqlite",
    ] {
        assert!(http(&server, &format!("GET {path}")).starts_with("HTTP/1.1 404"), "{path}");
    }
    assert!(http(&server, "POST /").starts_with("HTTP/1.1 405"));
    assert!(http(&server, "GET /ws").starts_with("HTTP/1.1 400"));
    assert!(http(&server, &format!("GET /{}", "a".repeat(20_000))).starts_with("HTTP/1.1 431"));
}

#[test]
fn no_web_turns_off_the_page_and_the_socket_but_not_the_game() {
    let server = Server::start("--no-web");
    assert!(http(&server, "GET /").starts_with("HTTP/1.1 404"));
    assert_eq!(open(&server, None).err(), Some(404));
    let ana = server.user("Ana");
    assert!(!ana.host("").0.err.wait_for("Waiting").contains("http://"));
}

#[test]
fn a_websocket_from_another_sites_page_gets_403() {
    let server = Server::start("");
    for origin in [
        "http://evil.example",
        "null",
        "http://127.0.0.1:1",
        &format!("http://{}.evil.example", server.address),
    ] {
        assert_eq!(open(&server, Some(origin)).err(), Some(403), "{origin}");
    }
    assert!(open(&server, Some(&format!("http://{}", server.address))).is_ok());
}

#[test]
fn json_over_the_websocket_plays_against_a_terminal() {
    let server = Server::start("");
    let ana = server.user("Ana");
    let (mut host, code) = ana.host("--piles 4 --first opponent");
    let mut socket = open(&server, None).unwrap();
    let welcome = ask(&mut socket, json!({"Hello": {"magic": "nim", "oldest": 1, "newest": 1}}));
    ask(&mut socket, json!({"Identify": {"secret": welcome["Welcome"]["secret"], "name": "Web"}}));
    let game =
        ask(&mut socket, json!({"Join": {"token": "0123456789abcdef", "code": code}}))["Snapshot"]
            ["game"]
            .clone();
    let take = |count| json!({"Move": {"game": game, "turn": 1, "wish": {"count": count}}});
    assert_eq!(ask(&mut socket, take(4))["Refused"]["reason"], "CountNotAllowed");
    assert_eq!(ask(&mut socket, take(3))["Moved"]["last"], true);
    host.finish().exits(0).prints("Web wins");
}

#[test]
fn a_bad_websocket_message_closes_it_with_a_reason() {
    let server = Server::start("");
    for message in [
        Message::text("{"),
        Message::text("[".repeat(5_000)),
        Message::text(" ".repeat(9_000)),
        Message::binary(vec![0]),
    ] {
        let mut socket = open(&server, None).unwrap();
        socket.send(message).unwrap();
        assert_eq!(receive(&mut socket)["Closing"]["reason"], "Malformed");
    }
}

#[test]
fn from_version_2_unknown_json_is_skipped_but_a_known_message_must_be_sound() {
    let server = Server::start("");
    let mut socket = open(&server, None).unwrap();
    let welcome = ask(&mut socket, json!({"Hello": {"magic": "nim", "oldest": 1, "newest": 2}}));
    ask(&mut socket, json!({"Identify": {"secret": welcome["Welcome"]["secret"]}}));
    for unknown in [json!("Dance"), json!({"Dance": {"steps": 3}})] {
        socket.send(Message::text(unknown.to_string())).unwrap();
    }
    let refused = ask(&mut socket, json!({"Ask": {"id": 4, "request": "Dance"}}))["Reply"].clone();
    assert_eq!(
        (&refused["id"], &refused["reply"]["Refused"]["reason"]),
        (&json!(4), &json!("Unexpected"))
    );
    assert_eq!(ask(&mut socket, json!({"Say": {}}))["Closing"]["reason"], "Malformed");
}

#[test]
fn a_websocket_close_is_answered() {
    let server = Server::start("");
    let mut socket = open(&server, None).unwrap();
    socket.close(None).unwrap();
    assert!(socket.read().unwrap().is_close());
}
