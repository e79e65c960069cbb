//! One address's share of what the server keeps, and the log of limits reached.

use std::io::Write;

use nim_protocol::{
    ClientMessage, Control, MAGIC, NEWEST_VERSION, Order, Refusal, Reply, Request, RoomCode,
    Secret, ServerMessage, Setup,
};
use nim_tests::{Raw, Server, one_pile, random_token};

const UNHURRIED: &str = "--limit messages-per-second=1000000";

fn device(server: &Server, secret: Secret, name: Option<&str>) -> Raw {
    let mut raw = Raw::connect(&server.address).unwrap();
    raw.ask(&ClientMessage::Hello { magic: MAGIC.into(), oldest: 1, newest: NEWEST_VERSION });
    let answer = raw.ask(&ClientMessage::Identify { secret, name: name.map(Into::into) });
    assert!(matches!(answer, ServerMessage::Identified { .. }), "{answer:?}");
    raw
}

fn visitor(server: &Server, name: &str) -> Raw {
    device(server, Secret(rand::random()), Some(name))
}

fn first<T>(raw: &mut Raw, pick: impl Fn(ServerMessage) -> Option<T>) -> T {
    std::iter::repeat_with(|| raw.receive()).find_map(pick).unwrap()
}

/// The reply, or the sentence of the refusal.
fn ask(raw: &mut Raw, request: Request) -> Result<Reply, String> {
    raw.send(&ClientMessage::Ask { id: 0, request });
    first(raw, |message| match message {
        ServerMessage::Reply { reply: Reply::Refused { text, .. }, .. } => Some(Err(text)),
        ServerMessage::Reply { reply, .. } => Some(Ok(reply)),
        _ => None,
    })
}

/// The next game or room that `raw` is shown, or the sentence of a refusal.
fn seated(raw: &mut Raw) -> Result<ServerMessage, String> {
    first(raw, |message| match message {
        ServerMessage::Refused { text, .. } => Some(Err(text)),
        ServerMessage::Snapshot(_) | ServerMessage::Waiting { .. } => Some(Ok(message)),
        _ => None,
    })
}

fn sit(raw: &mut Raw, message: &ClientMessage) -> Result<ServerMessage, String> {
    raw.send(message);
    seated(raw)
}

fn play(size: u32) -> ClientMessage {
    let (token, setup) = (random_token(), one_pile(size));
    ClientMessage::Play { token, setup, level: None, seed: None, bot: false }
}

fn host() -> ClientMessage {
    ClientMessage::Host { token: random_token(), setup: one_pile(9), bot: false }
}

fn new_class(raw: &mut Raw, name: &str) -> Result<RoomCode, String> {
    let Reply::NewClass { code } = ask(raw, Request::NewClass { name: name.into() })? else {
        panic!()
    };
    Ok(code)
}

fn new_tournament(raw: &mut Raw, class: Option<RoomCode>) -> Result<RoomCode, String> {
    let request = Request::NewTournament { setup: Setup::default(), seconds: 600, class };
    let Reply::NewTournament { code } = ask(raw, request)? else { panic!() };
    Ok(code)
}

fn enrol(code: RoomCode, name: &str, secret: Secret) -> Request {
    Request::Enrol { code, name: name.into(), secret }
}

fn add(code: RoomCode, names: std::ops::Range<u32>) -> Request {
    Request::Teach { code, order: Order::Add(names.map(|n| format!("Kid{n}\n")).collect()) }
}

fn enter(code: RoomCode) -> Request {
    Request::Enter { code, bot: None, on_break: None }
}

#[track_caller]
fn refused_for<T: std::fmt::Debug>(answer: Result<T, String>, cause: &str) {
    let text = answer.unwrap_err();
    assert!(text.contains(cause), "{text}");
}

/// The limits that have been logged so far, in order.
fn logged(server: &Server) -> Vec<String> {
    // The log is in order, so this visitor's line comes after all of them.
    device(server, Secret([7; 16]), Some("Latecomer"));
    let log = server.process.err.wait_for("Latecomer");
    let lines = log.lines().filter(|line| line.contains("WARN"));
    let name = |line: &str| {
        Some(line.split_once("limit=")?.1.strip_suffix(" address=127.0.0.1").unwrap().into())
    };
    lines.filter_map(name).collect()
}

#[test]
fn by_default_one_address_gets_a_tenth_of_the_classes_and_that_is_logged_once() {
    let server = Server::start(UNHURRIED);
    let mut made = 0;
    for _ in 0..5 {
        let mut eve = visitor(&server, "Eve");
        made += (0..60).filter(|_| new_class(&mut eve, "Mine").is_ok()).count();
    }
    assert_eq!(made, 200);
    refused_for(new_class(&mut visitor(&server, "Eve"), "Mine"), "classes-per-address");
    assert_eq!(logged(&server), ["classes-per-address"]);
}

#[test]
#[cfg_attr(windows, ignore = "too slow under Wine")]
fn a_school_behind_one_router_is_refused_nothing() {
    let server = Server::start("--no-store");
    for _ in 0..100 {
        let mut teacher = visitor(&server, "Teacher");
        let class = new_class(&mut teacher, "Maths").unwrap();
        let tournament = new_tournament(&mut teacher, Some(class)).unwrap();
        for number in 0..30 {
            let secret = Secret(rand::random());
            ask(&mut teacher, enrol(class, &format!("Kid{number}"), secret)).unwrap();
            ask(&mut device(&server, secret, None), enter(tournament)).unwrap();
        }
    }
    assert_eq!(logged(&server), [""; 0]);
}

#[test]
fn what_is_refused_costs_nothing_and_deleting_gives_nothing_back() {
    let server = Server::start(&format!(
        "{UNHURRIED} --limit classes-per-address=1 --limit tournaments-per-address=1"
    ));
    let mut eve = visitor(&server, "Eve");
    refused_for(new_class(&mut eve, ""), "name");
    let code = new_class(&mut eve, "Mine").unwrap();
    ask(&mut eve, Request::Teach { code, order: Order::Delete }).unwrap();
    refused_for(new_class(&mut eve, "Mine"), "classes-per-address");
    refused_for(new_tournament(&mut eve, Some(code)), "not the teacher");
    new_tournament(&mut eve, None).unwrap();
    refused_for(new_tournament(&mut eve, None), "tournaments-per-address");
    assert_eq!(logged(&server), ["classes-per-address", "tournaments-per-address"]);
}

#[test]
fn pupils_count_alike_from_a_list_and_one_by_one_and_a_repeat_is_free() {
    let server = Server::start(&format!("{UNHURRIED} --limit pupils-per-address=4"));
    let mut teacher = visitor(&server, "Teacher");
    let code = new_class(&mut teacher, "Maths").unwrap();
    ask(&mut teacher, add(code, 0..2)).unwrap();
    refused_for(ask(&mut teacher, add(code, 0..5)), "pupils-per-address");
    ask(&mut teacher, add(code, 0..3)).unwrap();
    let mut join = |name, secret| ask(&mut teacher, enrol(code, name, Secret([secret; 16])));
    refused_for(join("Kid0", 1), "already");
    let joined = join("Uma", 1).unwrap();
    assert_eq!(join("Uma", 1), Ok(joined));
    refused_for(join("Vic", 2), "pupils-per-address");
    assert_eq!(logged(&server), ["pupils-per-address"]);
}

#[test]
fn entries_are_limited_and_coming_back_is_not() {
    let server = Server::start("--limit entrants-per-address=1");
    let [mut ana, mut ben] = ["Ana", "Ben"].map(|name| visitor(&server, name));
    let code = new_tournament(&mut ana, None).unwrap();
    ask(&mut ana, enter(code)).unwrap();
    refused_for(ask(&mut ben, enter(code)), "entrants-per-address");
    ana.send(&ClientMessage::Leave);
    ask(&mut ana, enter(code)).unwrap();
    assert_eq!(logged(&server), ["entrants-per-address"]);
}

#[test]
fn only_a_sign_in_that_adds_a_device_counts() {
    let server = Server::start("--limit devices-per-address=1");
    let [mut ana, mut other] = ["Ana", "Other"].map(|name| visitor(&server, name));
    let Ok(Reply::SignInCode(code)) = ask(&mut ana, Request::SignInCode) else { panic!() };
    let sign_in =
        |code: &str| Request::SignIn { code: code.into(), secret: Secret(rand::random()) };
    refused_for(ask(&mut other, sign_in("BCDF-GHJK-MNPQ")), "Nobody");
    ask(&mut ana, sign_in(&code)).unwrap();
    ask(&mut other, sign_in(&code)).unwrap();
    refused_for(ask(&mut other, sign_in(&code)), "devices-per-address");
    assert_eq!(logged(&server), ["devices-per-address"]);
}

#[test]
fn a_game_counts_by_its_size_and_so_does_a_rematch_but_a_repeat_is_free() {
    let server = Server::start("--limit games-per-address=4");
    let mut eve = visitor(&server, "Eve");
    refused_for(sit(&mut eve, &play(200)), "games-per-address");
    let mut request = play(50);
    for _ in 0..2 {
        let Ok(ServerMessage::Snapshot(shown)) = sit(&mut eve, &request) else { panic!() };
        refused_for(sit(&mut eve, &play(9)), "");
        eve.send(&ClientMessage::Resign { game: shown.game });
        request = ClientMessage::Rematch { game: shown.game };
    }
    refused_for(sit(&mut eve, &request), "games-per-address");
    assert_eq!(logged(&server), ["games-per-address"]);
}

#[test]
fn rooms_are_limited_and_joining_or_asking_again_is_not() {
    let server = Server::start("--limit rooms-per-address=1 --limit games-per-address=2");
    let [mut ana, mut ben, mut cleo] = ["Ana", "Ben", "Cleo"].map(|name| visitor(&server, name));
    let request = host();
    sit(&mut ana, &request).unwrap();
    refused_for(sit(&mut ben, &host()), "rooms-per-address");
    sit(&mut cleo, &play(9)).unwrap();
    let Ok(ServerMessage::Waiting { code: Some(code), .. }) = sit(&mut ana, &request) else {
        panic!()
    };
    sit(&mut ben, &ClientMessage::Join { token: random_token(), code }).unwrap();
    assert_eq!(logged(&server), ["rooms-per-address"]);
}

#[test]
fn a_tournament_pairs_nobody_whose_address_has_had_its_games() {
    let server = Server::start("--limit games-per-address=1");
    let mut players = ["Ana", "Ben"].map(|name| visitor(&server, name));
    sit(&mut visitor(&server, "Cleo"), &play(9)).unwrap();
    let code = new_tournament(&mut players[0], None).unwrap();
    players.iter_mut().for_each(|player| drop(ask(player, enter(code)).unwrap()));
    ask(&mut players[0], Request::Organise { code, control: Control::Start }).unwrap();
    for player in &mut players {
        first(player, |message| (message == ServerMessage::Cancelled).then_some(()));
        refused_for(seated(player), "games-per-address");
    }
    assert_eq!(logged(&server), ["games-per-address"]);
}

#[test]
fn the_limits_of_the_school_are_logged_once_each() {
    let server = Server::start(&format!(
        "--no-store {UNHURRIED} --limit classes=81 --limit tournaments=501 --limit tournaments-per-address=600"
    ));
    let [mut ana, mut ben] = ["Ana", "Ben"].map(|name| visitor(&server, name));
    let classes: Vec<_> = (0..82).filter_map(|_| new_class(&mut ana, "Maths").ok()).collect();
    assert_eq!((0..3).filter_map(|_| new_class(&mut ben, "Art").ok()).count(), 1);
    ask(&mut ana, add(classes[0], 0..200)).unwrap();
    refused_for(ask(&mut ana, add(classes[0], 200..201)), "holds 200");
    refused_for(ask(&mut ben, enrol(classes[0], "Uma", Secret([1; 16]))), "holds 200");
    assert_eq!((0..502).filter_map(|_| new_tournament(&mut ana, None).ok()).count(), 500);
    assert_eq!((0..3).filter_map(|_| new_tournament(&mut ben, None).ok()).count(), 1);
    assert_eq!(
        logged(&server),
        [
            "classes-per-teacher",
            "classes",
            "pupils-per-class",
            "tournaments-per-organiser",
            "tournaments"
        ]
    );
}

#[test]
fn the_limits_of_the_game_are_logged_once_each() {
    let server = Server::start("--limit rooms-per-player=1 --limit games-per-player=2");
    let [mut one, mut two, mut three] =
        [(); 3].map(|()| device(&server, Secret([1; 16]), Some("Eve")));
    sit(&mut one, &host()).unwrap();
    (0..2).for_each(|_| refused_for(sit(&mut two, &host()), "rooms open"));
    sit(&mut two, &play(9)).unwrap();
    (0..2).for_each(|_| refused_for(sit(&mut three, &play(9)), "unfinished games"));
    (0..20).for_each(|_| two.send(&ClientMessage::Say { text: "Hi".into() }));
    first(&mut two, |message| {
        matches!(message, ServerMessage::Refused { reason: Refusal::ChatTooFast, .. }).then_some(())
    });
    three.socket.write_all(b"\0\x01\0\0").unwrap();
    assert!(matches!(three.receive(), ServerMessage::Closing { .. }));
    assert_eq!(
        logged(&server),
        ["rooms-per-player", "games-per-player", "chat-lines", "frame-bytes"]
    );
}

#[test]
fn an_http_head_that_is_too_long_is_logged() {
    let server = Server::start("");
    let mut browser = Raw::connect(&server.address).unwrap();
    let head = format!("GET / HTTP/1.1\r\nCookie: {}", "a".repeat(40_000));
    // The server may hang up before it has read all of it.
    let _ = browser.socket.write_all(head.as_bytes());
    server.process.err.wait_for("limit=head-bytes");
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "a measurement, for the manual"]
fn a_pupil_an_entrant_and_a_room_take_the_memory_that_the_manual_says() {
    const COUNT: u32 = 5_000;
    let server = Server::start(&format!(
        "{UNHURRIED} --limit rooms-per-player=9999 --limit games-per-player=9999"
    ));
    let mut eve = visitor(&server, "Eve");
    let measure = |thing: &str, most: f64, make: &mut dyn FnMut(u32)| {
        let resident = || nim_tests::resident_bytes(server.process.pid()) as f64;
        let before = resident();
        (0..COUNT).for_each(make);
        let each = (resident() - before) / f64::from(COUNT);
        println!("{thing}: {each:.0} bytes");
        assert!(each <= most);
    };
    // The longest names, in the widest letters.
    let name = |number: u32| format!("{}{number:04}", "𠀀".repeat(20));
    let classes: Vec<_> = (0..50).map(|_| new_class(&mut eve, "Maths").unwrap()).collect();
    measure("a pupil", 2_000.0, &mut |number| {
        let request = enrol(classes[number as usize % 50], &name(number), Secret(rand::random()));
        ask(&mut eve, request).unwrap();
    });
    let tournaments: Vec<_> = (0..50).map(|_| new_tournament(&mut eve, None).unwrap()).collect();
    measure("an entrant", 1_000.0, &mut |number| {
        let (code, bot) = (tournaments[number as usize % 50], Some(name(number)));
        ask(&mut eve, Request::Enter { code, bot, on_break: None }).unwrap();
        eve.send(&ClientMessage::Leave);
    });
    measure("a room", 2_400.0, &mut |_| {
        sit(&mut device(&server, Secret([1; 16]), Some(&name(0))), &host()).unwrap();
    });
}
