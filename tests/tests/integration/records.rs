//! History and the leaderboard.

use std::io::Write;
use std::net::TcpListener;

use nim_protocol::{
    Ending, GameId, GameKind, HistoryEntry, Last, Move, Outcome, Pair, Review, ReviewedMove, Rules,
    Secret, ServerCodec, ServerId, ServerInfo, ServerMessage, Side, Take,
};
use nim_tests::{Server, User, accept_plain, accept_tls};
use serde_json::json;
use tokio_util::bytes::BytesMut;
use tokio_util::codec::Encoder;

#[test]
fn history_and_leaderboard_report_as_json_and_as_tables() {
    let server = Server::start("");
    let (ana, ben) = (server.user("Ana"), server.user("Ben"));
    ana.run("protons", "quit\n").exits(0);
    let (mut host, code) = ana.host("--piles 2 --first opponent");
    ben.run(&format!("join {code}"), "1\n").exits(0);
    host.finish().exits(0);
    ana.run("", "").exits(1);

    let games = ana.json("history")["games"].clone();
    let summary: Vec<_> = games
        .as_array()
        .unwrap()
        .iter()
        .map(|game| json!([game["game"], game["players"], game["winner"]]))
        .collect();
    assert_eq!(
        json!(summary),
        json!([["stones", ["Ben", "Ana"], "Ben"], ["protons", ["Ana", "Computer"], "Computer"]])
    );
    let standings = json!([{"name": "Ben", "wins": 1, "losses": 0, "coins": 0, "rating": null}, {"name": "Ana", "wins": 0, "losses": 2, "coins": 0, "rating": null}]);
    assert_eq!(ben.json("leaderboard --name Other")["players"], standings);

    let ana = ana.using(None);
    ana.run("history", "")
        .exits(0)
        .notes(&server.address)
        .prints(games[1]["id"].as_str().unwrap())
        .prints("Computer wins (Ana resigned)");
    ana.run("leaderboard", "").exits(0).prints("1  Ben   1     0       0\n");
    drop(server);
    ana.run("history", "").exits(0).notes("is gone").prints("no finished games");
}

#[test]
fn a_long_history_comes_in_pages() {
    let ana = User::new("Ana");
    ana.run("--games 150", "resign\n".repeat(150)).exits(0);
    assert_eq!(ana.json("history")["games"].as_array().unwrap().len(), 150);
    assert_eq!(ana.run("history --rows 70", "").notes("--rows").out.lines().count(), 71);
}

#[test]
fn games_played_alone_in_several_terminals_at_once_all_reach_the_history() {
    let ana = User::new("Ana");
    let mut terminals = [2, 3, 4].map(|size| ana.start(&format!("--piles {size} --first me")));
    terminals.iter().for_each(|terminal| drop(terminal.out.wait_for("remove? ")));
    ana.run("resume", "").exits(1).notes("another window");
    terminals[0].kill();
    terminals[1].finish_with("2\n").exits(0);
    ana.run("resume", "1\n").exits(0).prints("OO\n").prints("Player wins");
    terminals[2].finish_with("3\n").exits(0);
    assert_eq!(
        ana.json("leaderboard")["players"],
        json!([{"name": "Ana", "wins": 3, "losses": 0, "coins": 0, "rating": null}])
    );
    assert_eq!(ana.json("history")["games"].as_array().unwrap().len(), 3);
}

fn frames(messages: &[ServerMessage]) -> BytesMut {
    let mut frames = BytesMut::new();
    messages
        .iter()
        .for_each(|message| ServerCodec::default().encode(message, &mut frames).unwrap());
    frames
}

fn handshake(version: u16) -> BytesMut {
    let (id, name) = (ServerId([1; 16]), "mock".into());
    let server = ServerInfo { id, name, chat: true, web: false, stores: true, one_room: false };
    let welcome = ServerMessage::Welcome { version, server, secret: Secret([2; 16]) };
    frames(&[welcome, ServerMessage::Identified { name: None }])
}

#[test]
fn a_notice_is_shown_and_an_unknown_message_is_skipped_from_version_2() {
    for (version, code) in [(2, 0), (1, 1)] {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let ana = User::new("Ana").using(Some(&listener.local_addr().unwrap().to_string()));
        let mut client = ana.start("history");
        let answer = frames(&[
            ServerMessage::Notice { text: "One game is \x1bdamaged.".into() },
            ServerMessage::History { games: Vec::new(), next: None },
        ]);
        let mut socket = accept_tls(&listener, None);
        socket
            .write_all(&[&handshake(version), &b"\0\0\0\x02\xf0\x07"[..], &answer].concat())
            .unwrap();
        let run = client.finish().exits(code);
        assert_eq!(run.err.ends_with("\nOne game is damaged.\n"), version == 2, "{run:?}");
    }
}

#[test]
fn a_review_is_printed_page_by_page() {
    let page = |count, next| {
        let (game, players) = (GameKind::Stones, Pair(["[]".into(), "Ben".into()]));
        let outcome = Outcome { winner: Side::Second, ending: Ending::PlayedOut, coin: false };
        frames(&[ServerMessage::Review(Box::new(Review {
            entry: HistoryEntry { id: GameId([3; 8]), game, players, outcome, ended_at: 0 },
            rules: Rules {
                game,
                take: Take::Any,
                last: Last::Wins,
                clock: None,
                summary: "".into(),
            },
            start: vec![3],
            moves: vec![ReviewedMove { play: Move { pile: 0, count }, better: None }],
            next,
        }))])
    };
    for (command, first, second) in
        [("review", "[] removes 1", "2.  2  Ben removes 2"), ("review --json", "A1", "A2")]
    {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let ana = User::new("Ana").using(Some(&listener.local_addr().unwrap().to_string()));
        let mut client = ana.start(command);
        let mut socket = accept_plain(&listener);
        socket.write_all(&[handshake(1), page(1, Some(1))].concat()).unwrap();
        client.out.wait_for(first);
        socket.write_all(&page(2, None)).unwrap();
        let run = client.finish().exits(0).prints(second);
        assert!(command == "review" || run.json()["moves"][1]["player"] == "Ben");
    }
}
