//! Stores that must be opened, and stores that must be refused.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

#[cfg(target_os = "linux")]
use nim_tests::{Process, is_available, server_binary};
use nim_tests::{Server, User, files_in, workspace};
use serde_json::json;

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    files_in(folder).into_iter().map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

fn copy_into(user: &User, saved: &Path) {
    for (path, bytes) in contents(saved) {
        let copy = user.write(path.strip_prefix(saved).unwrap().to_str().unwrap(), "");
        fs::write(copy, bytes).unwrap();
    }
}

/// A saved home's server, its teacher and its pupil.
fn school_in(sample: &str) -> (Server, User, User) {
    let saved = workspace().join(sample);
    let [operator, ana, cy] = ["operator", "Ana", "login"].map(User::new);
    copy_into(&operator, &saved);
    copy_into(&ana, &saved);
    copy_into(&cy, &saved.join("pupil"));
    // Otherwise its unfinished game would have expired by now.
    let store = rusqlite::Connection::open(operator.home().join("server/nim.sqlite")).unwrap();
    store.execute_batch("UPDATE live SET active_at = unixepoch()").unwrap();
    drop(store);
    let server = Server::start_as(operator, "");
    let (ana, cy) = (ana.using(Some(&server.address)), cy.using(Some(&server.address)));
    (server, ana, cy)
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
    let standings = json!([{"name": "Ana", "wins": 2, "losses": 0, "coins": 1, "rating": null}, {"name": "Ben", "wins": 0, "losses": 1, "coins": 0, "rating": null}]);
    assert_eq!(ana.json("leaderboard")["players"], standings);
    let resumed =
        ana.run("resume", "quit\n").exits(0).notes("Take 1, 3 or 4").notes("Clock: Player 10:0");
    assert!(resumed.out.starts_with("-- Turn 3 --\nA  OOOOOO"), "{}", resumed.out);
}

/// `stores/v2` is a teacher's `NIM_HOME` as version 0.2 left it, with a pupil's inside. It is never regenerated.
#[test]
fn a_saved_home_of_version_2_opens_whole() {
    let (_server, ana, cy) = school_in("tests/stores/v2");
    let key = "6adfd177fce1dcc434d94adb06085b1323f9e601cd439a5be5d224435fa510a4";
    assert_eq!(ana.json("lobby")["servers"][0]["key"], key);
    let standings = json!([{"name": "Ben", "wins": 1, "losses": 2, "coins": 0, "rating": 1510}, {"name": "Ana", "wins": 2, "losses": 1, "coins": 0, "rating": 1490}]);
    assert_eq!(ana.json("leaderboard")["players"], standings);
    assert_eq!(ana.json("history")["games"].as_array().unwrap().len(), 3);
    ana.run("sign-in", "").exits(0).prints("KZMX-VDXS-CTCY");
    ana.run("learn", "").prints("-- Turn 1 --\nOOOOOOOOO\n");
    let pupil = json!({"name": "Cy", "sign_in": "WGZX-WFDQ-JZXK", "games": 1, "wins": 1, "chances": 1, "kept": 1, "stages_done": 0});
    assert_eq!(ana.json("class report NPGJX")["pupils"][0], pupil);
    let tournament = ana.json("tournament show TXTHJ");
    assert_eq!(
        [&tournament["state"], &tournament["standings"][1]["points"]],
        [&json!("finished"), &json!(1)]
    );
    cy.run("solve classic", "").exits(1).notes("hints");
    assert_eq!(cy.json("history")["games"][0]["winner"], "Cy");
    let resumed = ana.run("resume", "quit\n").exits(0).notes("Clock: Player 10:0");
    assert!(resumed.out.starts_with("-- Turn 3 --\nA  "), "{}", resumed.out);

    let ana = ana.using(None);
    assert!(ana.run("resume", "quit\n").exits(0).out.starts_with("-- Turn 3 --\nOOOOOOO\n"));
    assert_eq!(ana.json("history")["games"][1]["game"], "protons");
}

/// `stores/v3` is the same from version 0.3, after its owner renamed one player and removed another.
#[test]
fn a_saved_home_of_version_3_opens_whole() {
    let (server, ana, cy) = school_in("tests/stores/v3");
    let key = "46c0fb23a3ed5a4790d383a674c5aaf88552b275bbc25e213384aac152245293";
    assert_eq!(ana.json("lobby")["servers"][0]["key"], key);
    let standings = json!([{"name": "Benny", "wins": 1, "losses": 2, "coins": 0, "rating": 1662}, {"name": "Ana", "wins": 2, "losses": 2, "coins": 0, "rating": 1249}]);
    assert_eq!(ana.json("leaderboard")["players"], standings);
    let games = ana.json("history")["games"].clone();
    let winners = games.as_array().unwrap().iter().map(|game| game["winner"].clone());
    assert_eq!(Vec::from_iter(winners), ["Rex", "Rex", "Deleted player", "Benny"]);
    assert_eq!(ana.json("review")["game"], "medley");
    ana.run("sign-in", "").exits(0).prints("DRWJ-CRTD-VHZS");
    let pupil = json!({"name": "Cy", "sign_in": "PFGB-SWYW-FWWG", "games": 1, "wins": 1, "chances": 1, "kept": 1, "stages_done": 0});
    assert_eq!(ana.json("class report PCBGJ")["pupils"], json!([pupil]));
    assert_eq!(cy.json("history")["games"][0]["winner"], "Cy");
    let best = json!({"rank": 1, "name": "Rex", "bot": true, "points": 2, "games": 2, "chances": 8, "kept": 3});
    assert_eq!(ana.json("tournament show BCNCK")["standings"][0], best);
    ana.run("learn halves", "").prints("OOOOOO  (6)");
    ana.run("resume", "quit\n").exits(0).prints("-- Turn 3 --").prints("take 1, 3 or 4");
    // The id of the player who was removed is not given out again.
    server.user("Eve").run("", "quit\n").exits(0);
    assert_eq!(server.command("list players Eve --json").json()["players"][0]["id"], 4);

    let ana = ana.using(None);
    ana.run("resume", "quit\n").exits(0).prints("-- Turn 3 --").prints("shells");
    assert_eq!(ana.json("history")["games"][1]["players"], json!(["Ana", "Ben"]));
}

#[test]
fn a_store_that_is_damaged_foreign_or_newer_is_refused_and_left_untouched() {
    let mut server = Server::start("");
    server.user("Ana").run("--piles 15", "1\n").exits(1);
    server.process.kill();
    // Closing the last connection moves the log into the file.
    rusqlite::Connection::open(server.store())
        .unwrap()
        .execute_batch("PRAGMA user_version")
        .unwrap();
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
    fs::write(&file, "").unwrap();
    rusqlite::Connection::open(&file).unwrap().execute_batch("VACUUM").unwrap();
    let without_tables = fs::read(&file).unwrap();
    for (bytes, verdict) in [
        (Vec::new(), "it is empty"),
        (b"my notes".to_vec(), "damaged"),
        (sound[..sound.len() / 2].to_vec(), "damaged"),
        (overwritten(100..sound.len()), "damaged"),
        (overwritten(sound.len() - 4096..sound.len()), "damaged"),
        (edited("DROP TABLE log"), "damaged"),
        (edited("DROP TABLE played"), "damaged"),
        (edited("PRAGMA application_id = 0; PRAGMA user_version = 0"), "not a Nim store"),
        (without_tables, "not a Nim store"),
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
    let secret = contents(&ana.home().join("client").join("secrets")).into_keys().next().unwrap();
    fs::write(&secret, "oops").unwrap();
    ana.run("", "").exits(1).notes(secret.to_str().unwrap());
    assert_eq!(fs::read(secret).unwrap(), b"oops");
}

#[test]
fn one_damaged_game_is_reported_and_the_others_are_listed() {
    let server = Server::start("");
    let ana = server.user("Ana");
    ana.run("--games 4", "resign\n".repeat(4)).exits(0);
    let damage =
        "UPDATE games SET header = '{' WHERE seq = 2; UPDATE games SET outcome = '' WHERE seq = 4";
    rusqlite::Connection::open(server.store()).unwrap().execute_batch(damage).unwrap();
    let history =
        ana.run("history --json", "").exits(0).notes("2 of your games cannot be listed").json();
    assert_eq!(history["games"].as_array().unwrap().len(), 2);
    ana.run("review", "").exits(1).notes("damaged");
}

#[test]
fn a_store_that_a_suspended_program_has_locked_is_not_blamed_on_the_disk() {
    let ana = User::new("Ana");
    ana.run("", "quit\n").exits(0);
    let other = rusqlite::Connection::open(ana.home().join("private/nim.sqlite")).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    let mut playing = ana.start("--piles 2 --first me");
    playing.err.wait_for("another program has locked its store");
    drop(other);
    assert!(!playing.finish_with("1\n").exits(0).prints("Player wins").err.contains("disk"));
}

/// A shell in new `namespaces`, in which `$NIM` is the server.
#[cfg(target_os = "linux")]
fn unshared(user: &User, namespaces: &str, script: &str) -> Option<Process> {
    let shell = || {
        let mut command = user.command("unshare");
        command.args(namespaces.split(' ')).args(["sh", "-ec"]).env("NIM", server_binary());
        command
    };
    is_available("user namespaces", shell().arg("true"))
        .then(|| Process::start(shell().arg(script)))
}

#[cfg(target_os = "linux")]
#[test]
fn a_store_without_permission_says_so() {
    for (mode, path) in
        [("444", "server/nim.sqlite"), ("000", "server/nim.sqlite"), ("555", "server")]
    {
        let operator = User::new("operator");
        copy_into(&operator, &workspace().join("tests/stores/v1"));
        // In a user namespace of its own, even root is bound by a file's mode.
        let script = format!(
            "chmod {mode} {path}; trap 'chmod 700 {path}' EXIT; \"$NIM\" --listen 127.0.0.1:0"
        );
        let Some(mut server) = unshared(&operator, "--user", &script) else { return };
        assert!(!server.finish().exits(1).notes("permission").err.contains("disk"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_server_on_a_small_disk_plays_on() {
    let operator = User::new("operator");
    let script = r#"mkdir disk; mount -t tmpfs -o size=2m none disk
        exec "$NIM" --listen 127.0.0.1:0 --data disk --limit messages-per-second=100000"#;
    let Some(server) = unshared(&operator, "--user --map-root-user --mount", script) else {
        return;
    };
    let ana = User::new("Ana").using(Some(&server.out.after("Listening on ")));
    let run = ana.run("--piles 4 --take 1 --first me --games 300", "1\n".repeat(600)).exits(0);
    assert!(!run.err.contains("cannot store"), "{}", run.err);
}

#[cfg(target_os = "linux")]
#[test]
fn a_disk_that_something_else_fills_is_unhealthy_until_it_has_room() {
    let operator = User::new("operator");
    let script = r#"mkdir disk; mount -t tmpfs -o size=2m none disk; exec 3<&0
        (read _; cat /dev/zero >disk/other || read _; rm disk/other) <&3 >/dev/null 2>&1 &
        exec "$NIM" --listen 127.0.0.1:0 --data disk"#;
    let Some(mut server) = unshared(&operator, "--user --map-root-user --mount", script) else {
        return;
    };
    let address = server.out.after("Listening on ");
    for status in [503, 200] {
        server.write("\n");
        crate::health::await_health(&address, status);
    }
}
