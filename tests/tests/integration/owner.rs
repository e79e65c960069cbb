//! The owner's commands, and what expires.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use nim_tests::{Finished, PATIENCE, Process, Server, User, server_binary, workspace};
use rusqlite::Connection;
use serde_json::{Value, json};

fn after(run: Finished, label: &str) -> String {
    run.exits(0).out.lines().find_map(|line| line.strip_prefix(label)).expect(label).into()
}

fn ask(server: &Server, arguments: &str) -> Value {
    server.command(&format!("{arguments} --json")).exits(0).json()
}

fn names(server: &Server, kind: &str) -> Vec<String> {
    let rows = ask(server, &format!("list {kind}"))[kind].as_array().unwrap().clone();
    rows.iter().map(|row| row["name"].as_str().unwrap().into()).collect()
}

fn id_of(server: &Server, name: &str) -> Value {
    ask(server, &format!("list players {name}"))["players"][0]["id"].clone()
}

fn beat(winner: &User, loser: &User) {
    let mut game = winner.start("match balls");
    game.write("1\n");
    loser.run("match balls", "resign\n").exits(0);
    game.finish().exits(0);
}

fn new_class(teacher: &User, name: &str) -> String {
    after(teacher.run(&format!("class new '{name}'"), ""), "Class code: ")
}

fn new_tournament(organiser: &User, flags: &str) -> String {
    after(organiser.run(&format!("tournament new balls {flags}"), ""), "Tournament code: ")
}

fn join(server: &Server, class: &str, name: &str) -> User {
    let pupil = server.user("login");
    pupil.run(&format!("join {class} --name {name}"), "").exits(0);
    pupil
}

/// Stops the server, and moves every date in its store so many days into the past.
fn let_days_pass(server: &mut Server, days: u32) {
    server.process.kill();
    let dates = [
        ("server", "dated_from"),
        ("players", "seen_on"),
        ("classes", "used_on"),
        ("tournaments", "used_on"),
    ];
    let db = Connection::open(server.store()).unwrap();
    for (table, day) in dates {
        db.execute(&format!("UPDATE {table} SET {day} = {day} - ?1"), [days]).unwrap();
    }
}

#[test]
fn status_and_lists_are_the_same_whether_or_not_it_runs() {
    let mut server = Server::start("");
    let (ana, teacher) = (server.user("Ána"), server.user("Olga"));
    ana.run("", "quit\n").exits(0);
    let class = new_class(&teacher, "Room 12");
    join(&server, &class, "Pia");
    new_tournament(&teacher, "");
    for running in [true, false] {
        let counts =
            json!({"running": running, "players": 2, "pupils": 1, "classes": 1, "tournaments": 1});
        assert_eq!(ask(&server, "status"), counts);
        assert_eq!(ask(&server, "list players áN"), json!({"players": [{"id": 1, "name": "Ána"}]}));
        assert_eq!(names(&server, "players"), ["Ána", "Olga"]);
        assert_eq!(ask(&server, "list classes ROOM")["classes"][0]["code"], class);
        assert_eq!(names(&server, "tournaments"), ["balls by Olga"]);
        server.command("list classes %").exits(0).prints("There are none.");
        server.process.kill();
    }
}

#[test]
fn what_will_not_do_is_named_and_nothing_changes() {
    let server = Server::start("");
    server.user("Ana").run("", "quit\n").exits(0);
    for (arguments, cause) in [
        ("remove 1 2 --yes", "no player 2"),
        ("remove 1 BCDFG --yes", "no class or tournament BCDFG"),
        ("remove Ana --yes", "a player's id"),
        ("remove --yes", "ID|CODE"),
        ("remove 1 --unused-for 3", "cannot be used with"),
        ("rename 1 ' '", "That name will not do"),
        ("teacher BCDFG", "no class BCDFG"),
        ("status --data nowhere", "no store in nowhere"),
        ("backup server/nim.sqlite", "a part of the store"),
        ("backup server/nim.sqlite-wal", "a part of the store"),
        ("backup server", "no backup"),
        ("backup nowhere/copy", "folder does not exist"),
    ] {
        server.command(arguments).exits(2).notes(cause);
    }
    server.command("remove 1").exits(0).prints("Player 1: Ana").prints("Nothing has changed");
    assert_eq!(names(&server, "players"), ["Ana"]);
}

#[test]
fn a_rude_name_goes_from_a_game_in_play_and_from_old_ones_for_good() {
    let server = Server::start("");
    let (rude, ben) = (server.user("Rude"), server.user("Ben"));
    beat(&rude, &ben);
    let (_host, code) = rude.host("");
    let guest = ben.start(&format!("join {code}"));
    guest.err.wait_for("Rude");
    server.command(&format!("rename {} Kind", id_of(&server, "rude"))).exits(0).prints("now Kind");
    guest.err.wait_for("Kind");
    rude.run("play --name Ruder", "quit\n");
    for command in ["history", "leaderboard"] {
        let shown = ben.json(command).to_string();
        assert!(shown.contains("Kind") && !shown.contains("Rude"), "{shown}");
    }
}

#[test]
fn a_removed_player_is_cut_off_with_what_they_own_and_other_games_go_on() {
    let server = Server::start("");
    let [ben, cleo, rude] = ["Ben", "Cleo", "Rude"].map(|name| server.user(name));
    let mut bystander = cleo.start("--piles 4 --take 1 --first opponent");
    bystander.out.wait_for("remove");
    beat(&ben, &rude);
    let class = new_class(&rude, "Theirs");
    join(&server, &class, "Pia");
    let tournament = new_tournament(&ben, "");
    let mut entrant = rude.start(&format!("join {tournament}"));
    entrant.err.wait_for("You are in tournament");

    let id = id_of(&server, "Rude");
    let run = server.command(&format!("remove {id} --yes")).exits(0);
    run.prints(&format!("Class {class}: Theirs, with 1 pupil\n"));
    entrant.finish().exits(1).notes("deleted");
    bystander.finish_with("1\n1\n").exits(0).prints("Game Over!");
    let status = ask(&server, "status");
    assert_eq!([&status["pupils"], &status["classes"], &status["tournaments"]], [0, 0, 1]);
    for command in ["history", &format!("tournament show {tournament}")] {
        let shown = ben.json(command).to_string();
        assert!(shown.contains("Deleted player") && !shown.contains("Rude"), "{shown}");
    }
    assert!(!ben.json("leaderboard").to_string().contains("Rude"));

    // A newcomer must not inherit the id, which games and standings still hold.
    server.user("Dan").run("", "quit\n").exits(0);
    assert!(id_of(&server, "Dan").as_i64() > id.as_i64());
}

#[test]
fn the_opponent_of_a_deleted_player_is_told_why_and_is_offered_no_win() {
    let server = Server::start("");
    let (rude, ben) = (server.user("Rude"), server.user("Ben"));
    let (mut host, code) = rude.host("--piles 9 --first me");
    let mut guest = ben.start(&format!("join {code}"));
    host.write("1\n");
    guest.out.wait_for("Rude removes");
    server.command(&format!("remove {} --yes", id_of(&server, "Rude"))).exits(0);
    host.finish().exits(1).notes("Your player has been deleted");
    let guest = guest.finish().exits(1).notes("has been deleted").notes("called off");
    assert!(!guest.err.contains("connection") && !guest.err.contains("claim"), "{}", guest.err);
}

#[test]
fn whoever_has_come_back_since_they_were_found_unused_is_spared() {
    let mut server = Server::start("");
    let [back, gone] = ["Back", "Gone"].map(|name| server.user(name));
    for user in [&back, &gone] {
        user.run("sign-in", "").exits(0);
    }
    let_days_pass(&mut server, 40);
    server.restart();
    back.run("history", "").exits(0);
    // What `remove --unused-for 30` leaves for the server, had it looked a moment sooner.
    let order = json!({"Remove": {"players": [1, 2], "codes": [], "unused_for": 30}}).to_string();
    let db = Connection::open(server.store()).unwrap();
    db.execute("INSERT INTO orders VALUES (1, ?1, NULL)", [order]).unwrap();
    let mut answered = db.prepare("SELECT 1 FROM orders WHERE reply IS NOT NULL").unwrap();
    watch_store_until(|| answered.exists([]).unwrap());
    assert_eq!(names(&server, "players"), ["Back"]);
}

#[test]
fn a_rude_name_in_a_tournament_finds_its_player_and_goes_with_their_rename() {
    let server = Server::start("");
    let ana = server.user("Ana");
    let code = new_tournament(&ana, "");
    let program = ana.start(&format!("join {code} --name Rude --bot 'python3 -c input()'"));
    program.err.wait_for("You are in tournament");
    let person = ana.start(&format!("join {code} --name Ana"));
    person.err.wait_for("You are in tournament");
    assert_eq!(ask(&server, "list players rude"), json!({"players": [{"id": 1, "name": "Ana"}]}));
    server.command("rename 1 Kind").exits(0);
    let shown = ana.json(&format!("tournament show {code}")).to_string();
    assert!(
        shown.contains(r#""Kind""#) && shown.contains("Kind 1") && !shown.contains("Rude"),
        "{shown}"
    );
}

#[test]
fn a_pupils_own_tournament_goes_with_their_class() {
    let server = Server::start("");
    let class = new_class(&server.user("Olga"), "Room 12");
    new_tournament(&join(&server, &class, "Pia"), "");
    server.command(&format!("remove {class} --yes")).exits(0);
    assert_eq!(ask(&server, "status")["tournaments"], 0);
}

#[test]
fn a_backup_replaces_no_other_database_and_no_other_servers_store() {
    let (server, mut other) = (Server::start(""), Server::start(""));
    other.process.kill();
    let foreign = other.store().with_extension("db");
    Connection::open(&foreign).unwrap().execute("CREATE TABLE notes (text)", []).unwrap();
    for file in [foreign, other.store()] {
        server.command(&format!("backup '{}'", file.display())).exits(2).notes("no backup");
    }
}

#[test]
fn a_stopped_server_is_changed_too() {
    let mut server = Server::start("");
    let (ana, teacher) = (server.user("Ana"), server.user("Olga"));
    ana.run("", "quit\n").exits(0);
    let class = new_class(&teacher, "Room 12");
    join(&server, &class, "Pia");
    let tournament = new_tournament(&teacher, "");
    server.process.kill();
    server.command("rename 1 Olga").exits(0).prints("now Olga 2");
    server.command(&format!("remove {} {tournament} --yes", class.to_lowercase())).exits(0);
    server.restart();
    let counts =
        json!({"running": true, "players": 2, "pupils": 0, "classes": 0, "tournaments": 0});
    assert_eq!(ask(&server, "status"), counts);
    assert_eq!(names(&server, "players"), ["Olga 2", "Olga"]);
}

#[test]
fn a_teacher_gets_a_new_code_and_keeps_their_devices() {
    let server = Server::start("");
    let teacher = server.user("Olga");
    let class = new_class(&teacher, "Room 12");
    let old = after(teacher.run("sign-in", ""), "Sign-in code: ");
    let new = after(server.command(&format!("teacher {class}")), "Sign-in code: ");
    let other = server.user("Other");
    other.run(&format!("sign-in {old}"), "").exits(1);
    other.run(&format!("sign-in {new}"), "").exits(0);
    for device in [&teacher, &other] {
        device.run(&format!("class report {class}"), "").exits(0);
        assert_eq!(after(device.run("sign-in", ""), "Sign-in code: "), new);
    }
    let db = Connection::open(server.store()).unwrap();
    let readable =
        "SELECT 1 FROM players WHERE renewed_code IS NOT NULL UNION SELECT 1 FROM orders";
    assert!(!db.prepare(readable).unwrap().exists([]).unwrap());
}

#[test]
fn only_what_was_never_used_expires_and_the_rest_waits_for_the_owner() {
    let mut server = Server::start("");
    let [idle, player, empty, teacher, late] =
        ["Idle", "Player 1", "Empty", "Teacher", "Late"].map(|name| server.user(name));
    player.run("", "quit\n").exits(0);
    for user in [&idle, &late] {
        user.run("sign-in", "").exits(0);
    }
    new_class(&empty, "Nobody");
    new_tournament(&empty, "");
    let class = new_class(&teacher, "Room 12");
    let pupil = join(&server, &class, "Pia");
    let [never_started, held] = [(); 2].map(|()| new_tournament(&teacher, ""));
    let mut entrant = player.start(&format!("join {held}"));
    entrant.err.wait_for("You are in tournament");
    entrant.kill();
    for code in [&never_started, &held] {
        teacher.run(&format!("tournament stop {code}"), "").exits(0);
    }

    let_days_pass(&mut server, 89);
    Connection::open(server.store()).unwrap().execute("UPDATE entrants SET games = 1", []).unwrap();
    server.restart();
    late.run("history", "").exits(0);
    assert_eq!(ask(&server, "status")["players"], 5);
    let_days_pass(&mut server, 2);
    server.restart();
    server.process.err.wait_for("has expired");
    assert_eq!(names(&server, "players"), ["Player 1", "Late", "Teacher"]);
    assert_eq!(names(&server, "classes"), ["Room 12"]);
    assert_eq!(ask(&server, "list tournaments")["tournaments"][0]["code"], held);
    assert_eq!(ask(&server, "status")["tournaments"], 1);

    pupil.run("history", "").exits(0);
    server.command("remove --unused-for 400 --yes").exits(0).prints("nothing to delete");
    server.command("remove --unused-for 30 --yes").exits(0);
    assert_eq!(names(&server, "players"), ["Late", "Teacher"]);
    let status = ask(&server, "status");
    assert_eq!([&status["pupils"], &status["classes"], &status["tournaments"]], [1, 1, 0]);
}

#[test]
fn a_class_is_spared_while_its_teacher_is_connected() {
    let server = Server::start("");
    let teacher = server.user("Olga");
    new_class(&teacher, "Room 12");
    let _playing = teacher.host("");
    server.user("Ana").run("sign-in", "").exits(0);
    let run = server.command("remove --unused-for 0 --yes").exits(0);
    run.prints("Olga (spared").prints("0 pupils (spared").prints("Ana\n");
    assert_eq!(names(&server, "classes"), ["Room 12"]);
}

#[test]
fn a_store_that_a_rescued_copy_will_replace_is_not_used() {
    let mut server = Server::start("");
    server.process.kill();
    std::fs::copy(server.store(), server.store().with_extension("rescued")).unwrap();
    server.command("backup copy").exits(1).notes("start the server again");
}

#[test]
fn an_old_store_is_read_and_copied_as_it_is_and_nothing_in_it_is_overdue() {
    for release in ["v1", "v2"] {
        let operator = User::new("operator");
        let sample = workspace().join(format!("tests/stores/{release}/server/nim.sqlite"));
        let store = operator.write("server/nim.sqlite", "");
        std::fs::copy(sample, &store).unwrap();
        let run = |arguments: &str| {
            Process::start(operator.command(server_binary()).args(arguments.split(' '))).finish()
        };
        let players = run("status --json").exits(0).json()["players"].clone();
        run("backup copy").exits(0);
        for file in [store, operator.home().join("copy")] {
            let db = Connection::open(file).unwrap();
            let version: u32 = db.query_row("PRAGMA user_version", [], |row| row.get(0)).unwrap();
            assert_eq!(format!("v{version}"), release);
        }
        let server = Server::start_as(operator, "");
        server.command("remove --unused-for 2 --yes").exits(0).prints("nothing to delete");
        assert_eq!(ask(&server, "status")["players"], players);
    }
}

/// Nothing announces how far a removal has got, so this looks again and again.
#[track_caller]
fn watch_store_until(mut is_there: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_there() {
        assert!(began.elapsed() < PATIENCE, "the store never got there");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// Each of 2,000 more players has beaten the next one twice, as player 1 has beaten player 2.
const MULTIPLY: &str = "
    CREATE TEMP TABLE numbers AS
        WITH RECURSIVE counter(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM counter WHERE n < 3999) SELECT n FROM counter;
    INSERT INTO players (id, secret_hash, asked_name, name, name_key, wins, losses)
        SELECT 10 + n, randomblob(32), 'P' || (10 + n), 'P' || (10 + n), 'p' || (10 + n), 2, 2 FROM numbers WHERE n < 2000;
    INSERT INTO devices SELECT randomblob(32), id, NULL FROM players WHERE id >= 10;
    INSERT INTO games SELECT 10 + n, lower(hex(randomblob(8))), json_replace(header,
            '$.seats[0].person.player', 10 + n % 2000, '$.seats[0].person.name', 'P' || (10 + n % 2000),
            '$.seats[1].person.player', 10 + (n + 1) % 2000, '$.seats[1].person.name', 'P' || (10 + (n + 1) % 2000)
        ), outcome, ended_at, NULL, NULL, moves FROM numbers, (SELECT * FROM games WHERE seq = 1);
    INSERT INTO played SELECT 10 + (n + step) % 2000, 10 + n, '' FROM numbers, (SELECT 0 AS step UNION SELECT 1);";

#[test]
fn a_removal_that_is_killed_leaves_each_player_whole_or_absent() {
    let mut server = Server::start("");
    beat(&server.user("Ana"), &server.user("Ben"));
    server.process.kill();
    let db = Connection::open(server.store()).unwrap();
    db.execute_batch(MULTIPLY).unwrap();
    let numbers = |sql: &str| -> BTreeSet<i64> {
        let mut statement = db.prepare(sql).unwrap();
        statement.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
    };
    let doomed = || numbers("SELECT id FROM players WHERE id >= 10 AND id % 4 != 0");
    for kill_below in [1_400, 700, 1] {
        server.restart();
        let ids = Vec::from_iter(doomed().iter().map(i64::to_string));
        if !ids.is_empty() {
            let mut removal = server.start_command(&format!("remove {} --yes", ids.join(" ")));
            watch_store_until(|| doomed().len() < kill_below);
            server.process.kill();
            removal.finish();
        }
        assert_eq!(numbers("SELECT id FROM players"), numbers("SELECT player FROM devices"));
        let miscounted = "SELECT id FROM players WHERE wins + losses != (SELECT count(*) FROM played WHERE player = id)
            UNION SELECT game FROM played WHERE game NOT IN (SELECT seq FROM games)";
        assert_eq!(numbers(miscounted), BTreeSet::new());
    }
    server.restart();
    watch_store_until(|| numbers("SELECT player FROM stale_names").is_empty());
    assert_eq!(numbers("SELECT id FROM players"), numbers("SELECT player FROM played"));
    assert_eq!(numbers("SELECT seq FROM games"), numbers("SELECT game FROM played"));
    let named = numbers(
        "SELECT value ->> '$.person.player' FROM games, json_each(header, '$.seats')
         WHERE value ->> '$.person.name' != 'Deleted player'",
    );
    assert_eq!((named.len(), &named), (502, &numbers("SELECT id FROM players")));
}

#[cfg(target_os = "linux")]
#[test]
fn the_manuals_backup_runs_twice_and_its_restore_brings_the_games_back() {
    use std::os::unix::fs::PermissionsExt;

    let manual = std::fs::read_to_string(workspace().join("docs/owner/running.md")).unwrap();
    let blocks: Vec<_> = manual.split("## Backup").nth(1).unwrap().split("```sh\n").collect();
    let mut server = Server::start("");
    let (ana, folder) = (server.user("Ana"), server.store().parent().unwrap().to_owned());
    let follow = |block: &str| {
        let script = block.split("```").next().unwrap();
        let script = script.replace("nim-server", server_binary().to_str().unwrap());
        let script = script.replace("/var/lib/nim", folder.to_str().unwrap());
        Process::start(ana.command("sh").args(["-ec", &script])).finish()
    };
    for _ in 0..2 {
        ana.run("", "quit\n").exits(0);
        follow(blocks[1]).exits(0);
    }
    let copy = ana.home().join("nim-backup.sqlite").metadata().unwrap();
    assert_eq!(copy.permissions().mode() & 0o777, 0o600);
    ana.run("", "quit\n").exits(0);
    server.process.kill();
    std::fs::write(server.store(), "").unwrap();
    follow(blocks[1]).exits(1);
    follow(blocks[2]).exits(0);
    server.restart();
    assert_eq!(ana.json("history")["games"].as_array().unwrap().len(), 2);
}
