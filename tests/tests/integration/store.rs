//! Stores that must be opened, and stores that must be refused.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use nim_tests::{Server, User, workspace};
use rustix::process::Signal;
use serde_json::json;

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            files.append(&mut contents(&path));
        } else {
            files.insert(path.clone(), fs::read(path).unwrap());
        }
    }
    files
}

fn copy_into(user: &User, saved: &Path) {
    for (path, bytes) in contents(saved) {
        let copy = user.write(path.strip_prefix(saved).unwrap().to_str().unwrap(), "");
        fs::write(copy, bytes).unwrap();
    }
}

/// `stores/v1` is a `NIM_HOME` as the first release left it. It is never regenerated.
#[test]
fn a_saved_home_of_version_1_opens_whole() {
    let saved = workspace().join("tests/stores/v1");
    let (operator, ana) = (User::new("operator"), User::new("Ana"));
    copy_into(&operator, &saved);
    copy_into(&ana, &saved);

    assert_eq!(ana.json("history")["games"][0]["game"], "protons");
    assert!(ana.run("resume", "quit\n").exits(0).out.starts_with("-- Turn 3 --\nOOOOOOO\n"));

    let server = Server::start_as(operator, "");
    let ana = ana.using(Some(&server.address));
    let games = ana.json("history")["games"].clone();
    let summary: Vec<_> = games
        .as_array()
        .unwrap()
        .iter()
        .map(|game| json!([game["game"], game["winner"], game["ending"]]))
        .collect();
    assert_eq!(
        json!(summary),
        json!([["stones", "Ana", "resigned"], ["nimatron", "Ana", "played out"]])
    );
    assert_eq!(ana.json("review")["moves"][0]["move"], "A2");
    let standings = json!([{"name": "Ana", "wins": 2, "losses": 0, "coins": 1}, {"name": "Ben", "wins": 0, "losses": 1, "coins": 0}]);
    assert_eq!(ana.json("leaderboard")["players"], standings);
    let resumed =
        ana.run("resume", "quit\n").exits(0).notes("Take 1, 3 or 4").notes("Clock: Player 10:0");
    assert!(resumed.out.starts_with("-- Turn 3 --\nA  OOOOOO"), "{}", resumed.out);
}

#[test]
fn a_store_that_is_damaged_foreign_or_newer_is_refused_and_left_untouched() {
    let mut server = Server::start("");
    server.user("Ana").run("", "1\n").exits(1);
    server.process.signal(Signal::TERM);
    server.process.finish().exits(0);
    let (file, sound) = (server.store(), fs::read(server.store()).unwrap());
    let overwritten = |range: std::ops::Range<usize>| {
        let mut bytes = sound.clone();
        bytes[range].fill(0xa5);
        bytes
    };
    let edited = |sql: &str| {
        fs::write(&file, &sound).unwrap();
        rusqlite::Connection::open(&file).unwrap().execute_batch(sql).unwrap();
        fs::read(&file).unwrap()
    };
    for (bytes, verdict) in [
        (b"my notes".to_vec(), "damaged"),
        (sound[..sound.len() / 2].to_vec(), "damaged"),
        (overwritten(100..sound.len()), "damaged"),
        (overwritten(sound.len() - 4096..sound.len()), "damaged"),
        (edited("UPDATE live SET header = '{}'"), "damaged"),
        (edited("DROP TABLE log"), "damaged"),
        (edited("DROP TABLE played"), "damaged"),
        (edited("PRAGMA application_id = 0; PRAGMA user_version = 0"), "not a Nim store"),
        (edited("PRAGMA user_version = 99"), "newer version"),
    ] {
        fs::write(&file, bytes).unwrap();
        let before = contents(file.parent().unwrap());
        let run = server
            .launch_again("127.0.0.1:0")
            .finish()
            .exits(1)
            .notes(verdict)
            .notes(file.to_str().unwrap());
        assert!(run.out.is_empty() && contents(file.parent().unwrap()) == before, "{}", run.err);
    }
}

#[test]
fn a_store_that_another_server_holds_is_refused() {
    let server = Server::start("");
    server.launch_again("127.0.0.1:0").finish().exits(1).notes("held by another nim-server");
    server.user("Ana").run("", "quit\n").exits(0);
}

#[test]
fn without_a_store_nothing_is_written_and_records_last_until_the_end() {
    let mut server = Server::start("--no-store");
    let ana = server.user("Ana");
    ana.run("", "quit\n").exits(0);
    assert_eq!(ana.json("review")["winner"], "Computer");
    assert!(!server.store().parent().unwrap().exists());
    server.restart();
    assert_eq!(ana.json("history")["games"], json!([]));
}

#[test]
fn a_damaged_secret_is_named_and_not_replaced() {
    let ana = User::new("Ana");
    ana.run("", "quit\n").exits(0);
    let secret = contents(&ana.home().join("client/secrets")).into_keys().next().unwrap();
    fs::write(&secret, "oops").unwrap();
    ana.run("", "").exits(1).notes(secret.to_str().unwrap());
    assert_eq!(fs::read(secret).unwrap(), b"oops");
}
