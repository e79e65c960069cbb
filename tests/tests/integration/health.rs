//! A store that is unwell, and the bytes of what has been deleted.

use std::collections::BTreeSet;
use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::time::{Duration, Instant};

use nim_client::Client;
use nim_protocol::{Order, Reply, Request};
use nim_tests::{PATIENCE, Process, Server, User, server_binary, workspace};
use rusqlite::Connection;

fn health(address: &str) -> u16 {
    let mut socket = TcpStream::connect(address).unwrap();
    socket.set_read_timeout(Some(PATIENCE)).unwrap();
    socket.write_all(b"GET /healthz HTTP/1.1\r\nHost: nim\r\nConnection: close\r\n\r\n").unwrap();
    let mut response = String::new();
    socket.read_to_string(&mut response).unwrap();
    response.split(' ').nth(1).unwrap().parse().unwrap()
}

#[track_caller]
fn eventually(is_so: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !is_so() {
        assert!(Instant::now() < deadline, "not within a minute");
        std::thread::sleep(Duration::from_millis(50));
    }
}

#[track_caller]
pub(crate) fn await_health(address: &str, status: u16) {
    eventually(|| health(address) == status);
}

#[cfg(target_os = "linux")]
fn set_full(server: &Server, is_full: bool) {
    use rustix::process::{Resource, Rlimit, prlimit};

    let limit = Rlimit { current: is_full.then_some(1), maximum: None };
    prlimit(Some(server.process.pid()), Resource::Fsize, limit).unwrap();
}

#[test]
fn a_sound_server_is_healthy_and_asking_often_writes_little() {
    for flags in ["", "--no-web", "--no-store"] {
        let server = Server::start(flags);
        let log = server.store().with_extension("sqlite-wal");
        let pages = || fs::metadata(&log).map_or(0, |log| log.len() / 4096);
        let before = pages();
        assert!((0..200).all(|_| health(&server.address) == 200));
        assert!(pages() < before + 50);
    }
}

#[test]
fn a_store_that_another_program_has_locked_is_unhealthy() {
    let server = Server::start("");
    let other = Connection::open(server.store()).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert_eq!(health(&server.address), 503);
    drop(other);
    await_health(&server.address, 200);
}

#[cfg(target_os = "linux")]
#[test]
fn a_failing_disk_is_noticed_with_nobody_playing() {
    let server = Server::start("--no-web");
    set_full(&server, true);
    assert_eq!(health(&server.address), 503);
    server.process.err.wait_for("cannot be written");
    set_full(&server, false);
    await_health(&server.address, 200);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn reads_do_not_wait_for_a_full_disk_and_show_nothing_that_is_not_stored() {
    let server = Server::start("");
    let (teacher, pupil) = (server.user("Teacher"), server.user("login"));
    let class = teacher.start("class new Maths").out.after("Class code: ");
    let tournament = teacher.start("tournament new").out.after("Tournament code: ");
    pupil.run(&format!("join {class} --name Cy"), "").exits(0);
    let mut playing = pupil.start("--piles 9 --first me");
    playing.out.wait_for("remove? ");
    let mut page = Client::connect(&server.address, "Teacher", teacher.home()).await.unwrap();
    let mut since = 0;
    let mut board = async || {
        let request = Request::Tiles { code: class.parse().unwrap(), since };
        let Ok(Reply::Tiles(tiles)) = page.request(request).await else { panic!("no tiles") };
        since = tiles.next;
        tiles.tiles[0].board.as_ref().map(|board| board.piles[0])
    };
    assert_eq!(board().await, Some(9));

    set_full(&server, true);
    playing.write("1\n");
    playing.err.wait_for("cannot store moves");
    assert_eq!(teacher.json(&format!("class report {class}"))["pupils"][0]["name"], "Cy");
    let shown = teacher.run(&format!("tournament show {tournament}"), "").exits(0);
    shown.notes("The server cannot store anything just now, because its disk may be full.");
    teacher.run("lobby", "").exits(0);
    teacher.run("watch BBBBB", "").exits(1).notes("no room");
    teacher.run("class new Art", "").exits(1).notes("disk may be full");
    assert_eq!(board().await, None);
    set_full(&server, false);
    playing.out.wait_for_times("remove? ", 2);
    assert!(board().await.is_some_and(|pile| pile < 8));

    // The class's own records are now ahead of the store.
    set_full(&server, true);
    playing.write("resign\n");
    playing.err.wait_for_times("cannot store moves", 2);
    teacher.run(&format!("class report {class}"), "").exits(1).notes("disk may be full");
}

#[cfg(unix)]
#[test]
fn files_that_are_deleted_or_swapped_cost_nothing_that_was_confirmed() {
    fn swap(file: &Path) {
        fs::copy(file, file.with_extension("copy")).unwrap();
        fs::rename(file.with_extension("copy"), file).unwrap();
    }
    let mishaps: [fn(&Path); 5] = [
        |store| fs::rename(store.parent().unwrap(), store.with_file_name("../gone")).unwrap(),
        |store| fs::remove_file(store).unwrap(),
        |store| fs::remove_file(store.with_extension("sqlite-wal")).unwrap(),
        |store| swap(&store.with_extension("sqlite-wal")),
        swap,
    ];
    for mishap in mishaps {
        let mut server = Server::start("");
        let ana = server.user("Ana");
        ana.run("", "quit\n").exits(0);
        let mut playing = ana.start("--piles 4 --take 1 --first me");
        playing.out.wait_for("remove? ");

        mishap(&server.store());
        playing.write("1\n");
        playing.err.wait_for("deleted or replaced");
        assert!(!playing.out.wait_for("").contains("removes"));
        server.process.err.wait_for("restart the server");
        assert_eq!(health(&server.address), 503);
        server.user("New").run("", "").exits(1).notes("deleted or replaced");
        assert_eq!(ana.json("history")["games"].as_array().unwrap().len(), 1);

        server.restart();
        playing.finish_with("1\n").exits(0).prints("wins");
        assert_eq!(ana.json("history")["games"].as_array().unwrap().len(), 2);
        assert_eq!(health(&server.address), 200);
    }
}

#[cfg(unix)]
#[test]
fn an_idle_server_misses_its_files_and_goes_on_when_they_are_back() {
    let mut server = Server::start("");
    let (ana, away) = (server.user("Ana"), server.store().with_extension("away"));
    fs::rename(server.store(), &away).unwrap();
    server.process.err.wait_for("restart the server");
    fs::rename(away, server.store()).unwrap();
    await_health(&server.address, 200);
    ana.run("", "quit\n").exits(0);
    server.restart();
    assert_eq!(ana.json("history")["games"].as_array().unwrap().len(), 1);
}

#[test]
fn a_damaged_unfinished_game_is_left_out_and_the_others_go_on() {
    let mut server = Server::start("");
    let [ana, ben] = ["Ana", "Ben"].map(|name| server.user(name));
    for user in [&ana, &ben] {
        user.run("--piles 15 --first me", "1\n").exits(1);
    }
    server.process.kill();
    let damage = "UPDATE live SET header = '{' WHERE rowid = (SELECT max(rowid) FROM live)";
    Connection::open(server.store()).unwrap().execute_batch(damage).unwrap();
    server.restart();
    server.process.err.wait_for("an unfinished game is damaged");
    ana.run("resume", "quit\n").exits(0).prints("-- Turn 3 --");
    ben.run("", "quit\n").exits(0);
}

/// The number in each name such as `Zq0012` that is anywhere in a store's bytes, in any case.
fn numbers_in(store: &Path) -> BTreeSet<u32> {
    let files = [store.with_extension("sqlite-wal"), store.into()];
    let bytes = files.map(|file| fs::read(file).unwrap_or_default()).concat();
    let names = bytes.windows(6).filter(|name| matches!(name, [b'Z' | b'z', b'q', ..]));
    names.filter_map(|name| str::from_utf8(&name[2..]).ok()?.parse().ok()).collect()
}

#[test]
fn deleted_names_leave_the_files_of_a_running_server_and_of_a_stopped_one() {
    let operator = User::new("operator");
    let store = operator.write("server/nim.sqlite", "");
    for name in ["nim.sqlite", "nim.sqlite-wal"] {
        let saved = workspace().join("tests/stores/v2/server").join(name);
        fs::write(store.with_file_name(name), fs::read(saved).unwrap_or_default()).unwrap();
    }
    // As format 2 wrote and deleted: out of order, so that pages split, and with rows that grow.
    let as_format_2 = "PRAGMA secure_delete = FAST;
        WITH RECURSIVE counter(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM counter WHERE n < 2999),
            named(id, name) AS (SELECT 1000 + n * 1237 % 3000, printf('Zq%04d', 1000 + n * 1237 % 3000) FROM counter)
        INSERT INTO players (id, secret_hash, asked_name, name, name_key)
            SELECT id, randomblob(32), name, name, lower(name) FROM named;
        UPDATE players SET code_hash = randomblob(32), wins = 1 WHERE id >= 1000;
        INSERT INTO games (seq, id, header, outcome, ended_at, moves)
            SELECT players.id, printf('%016x', players.id), json_set(header,
                '$.seats[0].person.player', players.id, '$.seats[0].person.name', name,
                '$.seats[1].person.player', 1), outcome, ended_at, moves
            FROM players, games WHERE players.id BETWEEN 1000 AND 2999 AND seq = 1;
        INSERT INTO played SELECT seq, seq, '' FROM games WHERE seq >= 1000;
        INSERT INTO played SELECT 1, seq, '' FROM games WHERE seq >= 1000;
        DELETE FROM players WHERE id >= 3000;";
    Connection::open(&store).unwrap().execute_batch(as_format_2).unwrap();
    assert!(numbers_in(&store).range(3000..).count() > 0);

    let mut server = Server::start_as(operator, "");
    let owner = User::new("owner");
    let remove = |ids: &BTreeSet<u32>| {
        let mut command = owner.command(server_binary());
        command.args(["remove", "--yes", "--data"]).arg(store.parent().unwrap());
        Process::start(command.args(ids.iter().map(u32::to_string))).finish().exits(0);
    };
    let those = |rest| BTreeSet::from_iter((1000..3000).filter(|id| id % 3 == rest));
    eventually(|| numbers_in(&store).into_iter().eq(1000..3000));
    remove(&those(0));
    eventually(|| numbers_in(&store) == &those(1) | &those(2));
    server.process.kill();
    remove(&those(1));
    assert_eq!(numbers_in(&store), those(2));

    let db = Connection::open(&store).unwrap();
    let verdict: String = db.query_row("PRAGMA integrity_check", [], |row| row.get(0)).unwrap();
    assert_eq!(verdict, "ok");
}

#[tokio::test]
async fn a_deleted_class_leaves_the_files_with_its_pupils() {
    let server = Server::start("");
    let teacher = server.user("Teacher");
    let class = teacher.start("class new Zq0001").out.after("Class code: ");
    server.user("login").run(&format!("join {class} --name Zq0002"), "").exits(0);
    eventually(|| numbers_in(&server.store()) == [1, 2].into());
    let mut page = Client::connect(&server.address, "Teacher", teacher.home()).await.unwrap();
    let request = Request::Teach { code: class.parse().unwrap(), order: Order::Delete };
    assert!(matches!(page.request(request).await, Ok(Reply::Teach { .. })));
    eventually(|| numbers_in(&server.store()).is_empty());
}

#[test]
fn the_first_visit_of_a_day_does_not_wait_for_a_lock_to_note_its_date() {
    let ana = nim_tests::User::new("Ana");
    ana.run("", "quit\n").exits(0);
    let other = rusqlite::Connection::open(ana.home().join("private/nim.sqlite")).unwrap();
    other.execute_batch("UPDATE players SET seen_on = 0; BEGIN IMMEDIATE").unwrap();
    ana.run("history", "").exits(0).prints("Ana");
}
