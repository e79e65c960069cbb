//! Ratings: which games count, and what is shown of them.

use nim_protocol::{ClientMessage, GameKind, Setup};
use nim_tests::{Finished, Raw, Server, User, random_token};
use serde_json::{Value, json};

use crate::TAKES_ONE;

/// Ben gives up a match against Ana, who asks for it with `flags`.
fn ben_resigns(ana: &User, flags: &str, ben: &User) -> Finished {
    let mut winner = ana.start(&format!("match balls {flags}"));
    winner.write("1\n");
    let loser = ben.run("match balls", "resign\n").exits(0);
    winner.finish().exits(0);
    loser
}

fn ratings(user: &User) -> Value {
    let board = user.json("leaderboard");
    board["players"].as_array().unwrap().iter().map(|row| row["rating"].clone()).collect()
}

#[test]
fn a_match_changes_both_ratings_and_they_outlive_a_crash() {
    let mut server = Server::start("");
    let (ana, ben) = (server.user("Ana"), server.user("Ben"));
    ben_resigns(&ana, "", &ben)
        .notes("Ratings: Ben 1338? (-162), Ana 1662? (+162). A rating with ? rests on few games.");
    server.restart();
    assert_eq!(ratings(&ana), json!([1662, 1338]));
    ana.run("leaderboard", "").prints("1662?");
    ben_resigns(&ana, "", &ben).notes("Ana 1720? (+58)");
}

#[test]
fn a_bot_or_a_chosen_first_mover_rates_nobody() {
    let server = Server::start("");
    let (ana, ben) = (server.user("Ana"), server.user("Ben"));
    ben_resigns(&ana, "--first me", &ben);
    let mut bot = ana.start(&format!("match balls {TAKES_ONE}"));
    ben.run("match balls", "resign\n").exits(0);
    bot.finish().exits(0);
    assert_eq!(ratings(&ana), json!([null, null]));
}

#[test]
fn a_client_of_version_1_rates_nobody() {
    let server = Server::start("");
    let (mut old, ben) = (Raw::new_player(&server.address, "Ana"), server.user("Ben"));
    let setup = Setup { game: Some(GameKind::Balls), ..Setup::default() };
    old.ask(&ClientMessage::Match { token: random_token(), setup });
    let mut winner = ben.start("match balls");
    winner.write("1\n");
    let game = old.snapshot().game;
    old.send(&ClientMessage::Resign { game });
    winner.finish().exits(0);
    assert_eq!(ratings(&ben), json!([null, null]));
}
