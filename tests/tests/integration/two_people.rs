//! Matches, rooms, watchers, names and chat.

use nim_tests::{Server, User};

use crate::{TAKES_ONE, removals};

#[test]
fn a_match_pairs_those_who_ask_for_the_same_rules() {
    let server = Server::start("");
    let [ana, ben, cleo, gone] = ["Ana", "Ben", "Cleo", "Gone"].map(|name| server.user(name));
    let mut left = gone.start("match --piles 6");
    left.err.wait_for("Waiting");
    left.kill();
    let other = cleo.start("match --piles 7");
    other.err.wait_for("Waiting");
    let mut first = ana.start("match --piles 6 --first me");
    first.err.wait_for("Waiting");
    ben.run("lobby", "")
        .exits(0)
        .prints("Ana waits to play stones: nim-client match stones --piles 6");

    first.write("1\n3\n");
    let second = ben.run("match --piles 6", "1\n").exits(0).notes("Clock: Ben 5:00");
    for game in [first.finish().exits(0), second] {
        game.prints("Ana removes 1\n")
            .prints("Ben removes 1\n")
            .prints("Ana removes 3\n\nGame Over!\nAna wins\n");
    }
    assert_eq!(ben.json("lobby")["servers"][0]["waiting"][0]["name"], "Cleo");
}

#[test]
fn many_games_run_at_once_without_touching() {
    let server = Server::start("");
    let users: Vec<_> = (0..24).map(|number| server.user(&format!("P{number}"))).collect();
    let size = |number: usize| 20 + number / 2;
    let mut clients: Vec<_> = users
        .iter()
        .enumerate()
        .map(|(number, user)| user.start(&format!("match --piles {}", size(number))))
        .collect();
    clients.iter_mut().for_each(|client| client.write("1\n".repeat(20)));
    for (number, client) in clients.iter_mut().enumerate() {
        let game = client.finish().exits(0).prints(&format!("P{} removes", number ^ 1));
        assert_eq!(removals(&game.out).len(), size(number) - 1);
    }
}

#[test]
fn a_room_is_joined_once_watched_late_and_then_finished() {
    let server = Server::start("");
    let [ana, ben, cleo] = ["Ana", "Ben", "Cleo"].map(|name| server.user(name));
    let (mut host, code) = ana.host("classic --first me");
    assert!(code.len() == 5 && !code.contains(['I', 'L', 'O', 'U']), "{code}");
    host.err.wait_for(&format!("nim-client join {code} --server {}", server.address));
    let mut guest = ben.start(&format!("join {}", code.to_lowercase()));
    host.write("c5\n");
    guest.out.wait_for("Which pile");

    cleo.run(&format!("join {code}"), "").exits(1).notes("is full");
    cleo.run("watch", "").exits(1).notes("No public game");
    let mut watcher = cleo.start(&format!("watch {code}"));
    watcher.write("a1\nresign\n");
    assert!(watcher.out.wait_for("(0)\n").starts_with("-- Turn 2 --\nA  OOO   (3)\n"));
    guest.finish_with("quit\n").exits(0);
    host.finish().exits(0).prints("Ana wins (Ben resigned)");
    assert!(removals(&watcher.finish().exits(0).prints("Ana wins (Ben resigned)").out).is_empty());

    cleo.run(&format!("join {code}"), "").exits(1).notes("has finished");
    cleo.run("join AAAAA", "").exits(1).notes("There is no room AAAAA");
}

#[test]
fn a_public_game_is_listed_and_watched_without_a_code() {
    let server = Server::start("");
    let [ana, ben, cleo] = ["Ana", "Ben", "Cleo"].map(|name| server.user(name));
    let (mut first, _second) = (ana.start("match balls --first me"), ben.start("match balls"));
    first.out.wait_for("remove? ");
    assert_eq!(
        cleo.json("lobby")["servers"][0]["games"][0]["players"],
        serde_json::json!(["Ana", "Ben"])
    );
    let watcher = cleo.start("watch");
    watcher.out.wait_for("-- Turn 1 --");
    first.write("4\n");
    watcher.out.wait_for("Ana removes 4");
}

#[test]
fn a_rematch_swaps_who_goes_first_and_keeps_the_score() {
    let server = Server::start("");
    let (ana, ben) = (server.user("Ana"), server.user("Ben"));
    let (mut host, code) = ana.host(&format!("--piles 2 --first me --games 4 {TAKES_ONE}"));
    let guest = ben
        .run(&format!("join {code} --games 3"), "1\n")
        .exits(0)
        .notes("Final score: Ben 1, Ana 2");
    let winners: Vec<_> = guest.out.lines().filter(|line| line.ends_with(" wins")).collect();
    assert_eq!(winners, ["Ana wins", "Ben wins", "Ana wins"]);
    host.finish().exits(1).notes("Ben left after 3 of 4 games");
}

#[test]
fn one_person_can_play_themselves_unranked() {
    let server = Server::start("");
    let ana = server.user("Ana");
    let (mut host, code) = ana.host("--piles 3 --first me");
    host.write("1\n");
    ana.run(&format!("join {code}"), "1\n").exits(0).prints("Ana removes 1").prints("Ana 2 wins");
    host.finish().exits(0);
    assert_eq!(ana.json("history")["games"].as_array().unwrap().len(), 1);
    assert_eq!(ana.json("leaderboard")["players"], serde_json::json!([]));
}

#[test]
fn a_name_is_only_a_label() {
    let server = Server::start("");
    let (ana, impostor) = (server.user("Ana"), server.user("ana"));
    ana.run("", "quit\n").exits(0);
    ana.run("", "").exits(1);
    impostor.run("resume", "").exits(1).notes("no unfinished game");
    assert_eq!(impostor.json("history")["games"], serde_json::json!([]));
    impostor.run("", "quit\n").notes("you are ana 2");
    impostor.run("--name Computer", "quit\n").notes("you are Computer 2");
}

#[test]
fn names_and_chat_reach_the_other_terminal_as_plain_text() {
    let server = Server::start("");
    let (ana, ben) = (server.user("李小龙\x1b]0;x\x07"), server.user("محمد"));
    let (mut host, code) = ana.host("--piles 2 --first me");
    host.write(format!("say \x1b[2Jgood\u{202e} luck\u{9b}\nsay {}\nhint\n1\n", "x".repeat(201)));
    let guest = ben
        .run(&format!("join {code}"), "")
        .exits(0)
        .notes("<李小龙]0;x> [2Jgood luck\n")
        .prints("李小龙]0;x wins");
    assert!(!guest.err.contains("xxx"));
    host.finish()
        .notes("محمد")
        .notes("1 to 200 characters")
        .notes("Hints are only for games against the computer");
}

#[test]
fn chat_can_be_turned_off() {
    let server = Server::start("--no-chat");
    let (ana, ben) = (server.user("Ana"), server.user("Ben"));
    let (mut host, code) = ana.host("--piles 2 --first me");
    host.write("say psst\n1\n");
    assert!(!ben.run(&format!("join {code}"), "").exits(0).err.contains("psst"));
    host.finish().notes("Chat is turned off");
}

#[test]
fn the_server_keeps_the_clock() {
    let server = Server::start("");
    let (ana, ben) = (server.user("Ana"), server.user("Ben"));
    let (mut host, code) = ana.host("--clock 1+0 --first opponent");
    ben.start(&format!("join {code}")).finish().exits(0).notes("time is short");
    host.finish().exits(0).prints("Ana wins (Ben ran out of time)");
}

#[test]
fn the_printed_link_is_enough_to_watch_and_to_join() {
    let server = Server::start("");
    let ana = server.user("Ana");
    let (mut host, code) = ana.host("--piles 2 --first opponent");
    let link = format!("http://{}", host.err.after("http://"));
    let (ben, cleo) = (User::new("Ben").using(Some("127.0.0.1:1")), User::new("Cleo"));
    let mut watcher = cleo.start(&format!("watch {link}/"));
    watcher.err.wait_for("Waiting");
    ben.run(&format!("join {link}."), "take 1 from a\n").exits(0).prints("Ben wins");
    host.finish().exits(0);
    watcher.finish().exits(0).prints("Ben wins");
    let behind_a_proxy =
        format!("join https://localhost:1/join/{code} --server {}", server.address);
    cleo.run(&behind_a_proxy, "").exits(1).notes("has finished");
}
