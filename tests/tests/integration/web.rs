//! The page's server and its WebSocket, without a browser.

use std::io::{Read, Write};
use std::net::TcpStream;

use nim_tests::{PATIENCE, Server};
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
    open_with(server, origin.map(|origin| ("Origin", origin)))
}

fn open_with(
    server: &Server,
    header: Option<(&'static str, &str)>,
) -> Result<WebSocket<TcpStream>, u16> {
    let mut request = format!("ws://{}/ws", server.address).into_client_request().unwrap();
    header.map(|(name, value)| request.headers_mut().insert(name, value.parse().unwrap()));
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
fn every_screen_and_file_is_served_under_a_strict_policy() {
    let server = Server::start("");
    let screens = ["/", "/?game=balls", "/join/KXQMB", "/watch/kxqmb/", "/JOIN/KXQMB.", "/games)."];
    let others = [("/main.js", "new WebSocket("), ("/page.css", ".piece"), ("/icon.svg", "<svg")];
    for (path, text) in screens.map(|path| (path, "<title>Nim</title>")).into_iter().chain(others) {
        let response = http(&server, &format!("GET {path}"));
        assert!(response.starts_with("HTTP/1.1 200") && response.contains(text), "{path}");
        let policy =
            response.lines().find(|line| line.starts_with("content-security-policy:")).unwrap();
        assert!(policy.contains("default-src 'self'") && !policy.contains("unsafe-"));
        assert!(policy.ends_with("connect-src 'self' ws://nim wss://nim"), "{policy}");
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

fn request(socket: &mut WebSocket<TcpStream>, request: Value) -> Value {
    let mut answer = ask(socket, json!({"Ask": {"id": 1, "request": request}}));
    while answer.get("Reply").is_none() {
        answer = receive(socket);
    }
    answer["Reply"]["reply"].clone()
}

fn player(server: &Server, name: &str) -> WebSocket<TcpStream> {
    let mut socket = open(server, None).unwrap();
    let welcome = ask(&mut socket, json!({"Hello": {"magic": "nim", "oldest": 2, "newest": 2}}));
    ask(&mut socket, json!({"Identify": {"secret": welcome["Welcome"]["secret"], "name": name}}));
    socket
}

/// Plays `counts` against the perfect computer from `pile`, resigns if the game goes on, and gives its id.
fn play(socket: &mut WebSocket<TcpStream>, number: usize, pile: u32, counts: &[u32]) -> Value {
    let setup = json!({"game": "Protons", "piles": [pile]});
    let play = json!({"Play": {"token": format!("{number:016}"), "setup": setup, "bot": false}});
    let game = ask(socket, play)["Snapshot"]["game"].clone();
    let moves = (1..).step_by(2).zip(counts);
    let moves = moves.map(
        |(turn, count)| json!({"Move": {"game": game, "turn": turn, "wish": {"count": count}}}),
    );
    for message in moves.chain([json!({"Resign": {"game": game}})]) {
        socket.send(Message::text(message.to_string())).unwrap();
    }
    request(socket, json!("Table"));
    game
}

#[test]
fn a_summary_always_says_why_the_game_was_won() {
    let server = Server::start("");
    let (mut ana, mut stranger) = (player(&server, "Ana"), player(&server, "Ben"));
    let games: [(u32, &[u32], &str); 6] = [
        (3, &[1], "Nobody let a win go: the start was already lost for you."),
        (2, &[2], "Nobody let a win go: the start was already lost for Computer."),
        (4, &[2], "You gave the win away on move 1, and Computer never gave it back."),
        (7, &[2], "You gave the win away on move 1, and resigned."),
        (7, &[], "You resigned in a position that could still have been won, by taking 1."),
        (6, &[], "You resigned, in a game that was lost from the start."),
    ];
    for (number, (pile, counts, why)) in games.into_iter().enumerate() {
        let question = json!({"Summary": {"game": play(&mut ana, number, pile, counts)}});
        assert_eq!(request(&mut ana, question.clone())["Summary"]["why"], why);
        let seen_by_others = why.replace("You", "Ana").replace("you", "Ana");
        assert_eq!(request(&mut stranger, question)["Summary"]["why"], seen_by_others);
    }
}

#[test]
fn records_come_page_by_page_with_the_players_own_rank() {
    let server = Server::start("");
    let mut players: Vec<_> =
        (0..22).map(|number| player(&server, &format!("P{number}"))).collect();
    for socket in &mut players {
        play(socket, 0, 2, &[2]);
    }
    let last = &mut players[21];
    let bulk = request(last, json!({"Standings": {"from": 0, "bulk": true}}))["Standings"].clone();
    assert!(bulk["players"][21].is_object() && bulk["you"].is_null(), "{bulk}");
    let first_page =
        request(last, json!({"Standings": {"from": 0, "bulk": false}}))["Standings"].clone();
    assert_eq!((&first_page["next"], &first_page["you"][0]), (&json!(20), &json!(22)));
    assert_eq!(
        request(last, json!({"Standings": {"from": 20, "bulk": false}}))["Standings"]["players"][1]
            ["name"],
        "P21"
    );

    let games: Vec<Value> = (1..=21).map(|number| play(last, number, 2, &[2])).collect();
    assert_eq!(
        request(last, json!({"Standings": {"from": 0, "bulk": false}}))["Standings"]["you"][0],
        1
    );
    let newest = request(last, json!({"MyGames": {}}))["MyGames"].clone();
    assert_eq!(
        (&newest["games"][0][0]["id"], &newest["games"][0][1]),
        (&games[20], &json!("First"))
    );
    let older = request(last, json!({"MyGames": {"before": newest["next"]}}))["MyGames"].clone();
    assert_eq!((&older["games"][0][0]["id"], &older["next"]), (&games[0], &Value::Null));
}

#[test]
fn the_public_url_is_an_origin_too_and_a_refusal_is_logged() {
    let server = Server::start("--public-url HTTPS://Example.org:443/nim/");
    assert!(open(&server, Some("https://example.org")).is_ok());
    for origin in
        ["http://example.org", "https://example.org:8443", "https://example.org.test", "null"]
    {
        assert_eq!(open(&server, Some(origin)).err(), Some(403));
        server.process.err.wait_for(&format!("A page from {origin} cannot connect"));
    }
    for path in ["/nim", "/nim/join/KXQMB", "/join/KXQMB"] {
        let page = http(&server, &format!("GET {path}"));
        assert!(
            page.starts_with("HTTP/1.1 200") && page.contains("src=\"/nim/main.js\""),
            "{path}"
        );
    }
}

#[test]
fn only_a_trusted_proxy_names_the_client_for_the_limits_and_the_log() {
    for trusted in ["127.0.0.1", "192.0.2.1"] {
        let server =
            Server::start(&format!("--trusted-proxy {trusted} --limit connections-per-address=1"));
        let mut sockets = Vec::new();
        let are_let_in = ["192.0.2.7", "192.0.2.8", "1.2.3.4, 192.0.2.8"].map(|client| {
            let mut socket = open_with(&server, Some(("X-Forwarded-For", client))).unwrap();
            let welcome =
                ask(&mut socket, json!({"Hello": {"magic": "nim", "oldest": 1, "newest": 1}}));
            let answer =
                ask(&mut socket, json!({"Identify": {"secret": welcome["Welcome"]["secret"]}}));
            sockets.push(socket);
            answer.get("Identified").is_some()
        });
        let is_trusted = trusted == "127.0.0.1";
        assert_eq!(are_let_in, [true, is_trusted, false]);
        assert_eq!(server.process.err.wait_for("Full").contains("192.0.2.8"), is_trusted);
    }
}
