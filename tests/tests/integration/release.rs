//! Today's programs against the real ones of each past release.

use std::path::{Path, PathBuf};

use nim_tests::{Process, User, client_binary, released_binary, server_binary};
use serde_json::json;

use crate::removals;

/// The program of this name from each release.
fn released(name: &str) -> impl Iterator<Item = PathBuf> {
    [1, 2].into_iter().filter_map(move |release| released_binary(release, name))
}

fn serve(program: &Path, operator: &User) -> (Process, String) {
    let server = Process::start(operator.command(program).args(["--listen", "127.0.0.1:0"]));
    let address = server.out.after("Listening on ");
    (server, address)
}

fn start(client: &Path, user: &User, arguments: &str) -> Process {
    Process::start(user.command(client).args(arguments.split_whitespace()))
}

/// Ana uses `client`, and Ben today's.
fn plays_resumes_and_reads_its_records(client: &Path, server: &Path) {
    let operator = User::new("operator");
    let (_server, address) = serve(server, &operator);
    let [ana, ben] = ["Ana", "Ben"].map(|name| User::new(name).using(Some(&address)));
    let run = |arguments: &str, input: &str| start(client, &ana, arguments).finish_with(input);

    run("--piles 6 --take 1 --first me", "hint\n1\n").exits(1).notes("a multiple of 2");
    assert_eq!(removals(&run("resume", "1\n1\n").exits(0).prints("Player wins").out).len(), 3);

    let mut waiting = start(client, &ana, "match --piles 3 --first opponent");
    waiting.err.wait_for("Waiting");
    let elsewhere = ben.start("match balls");
    elsewhere.err.wait_for("Waiting");
    ben.run("match --piles 3", "say hi\n2\n").exits(0);
    waiting.finish().exits(0).prints("Ben wins").notes("<Ben> hi");

    let report = |command: &str| run(&format!("{command} --json"), "").exits(0).json();
    assert_eq!(report("history")["games"][1]["winner"], "Ana");
    assert_eq!(report("review")["moves"][0]["move"], "A2");
    assert_eq!(report("leaderboard")["players"][1]["losses"], 1);
    assert_eq!(report("lobby")["servers"][0]["waiting"][0]["game"], "balls");
    assert_eq!(report("solve classic")["moves"], json!(["A2"]));
}

/// Makes a class with one pupil, and returns its code.
fn make_class(client: &Path, teacher: &User, ana: &User) -> String {
    let code = start(client, teacher, "class new Room12").out.after("Class code: ");
    start(client, ana, &format!("join {code} --name Ana")).finish().exits(0).prints("Room12");
    code
}

/// Everyone uses `client`. Each refusal must come with a reason that it understands.
fn holds_a_lesson(client: &Path, server: &Path) {
    let operator = User::new("operator");
    let (_server, address) = serve(server, &operator);
    let [teacher, ana, ben] = ["Tess", "A", "B"].map(|name| User::new(name).using(Some(&address)));
    let run =
        |user, arguments: &str, input: &str| start(client, user, arguments).finish_with(input);
    let code = make_class(client, &teacher, &ana);
    run(&ben, &format!("join {code} --name ana"), "").exits(1).notes("nim-client sign-in CODE");
    run(&ben, "sign-in BCDF", "").exits(2).notes("twelve letters");
    run(&ben, &format!("join {code} --name Ben"), "").exits(0);
    run(&teacher, &format!("class hints {code} off"), "").exits(0);
    run(&ana, "--piles 3 --first me", "hint\n2\n").exits(0).notes("turned hints off");

    let new = format!("tournament new --piles 5 --take 1 --last wins --class {code}");
    let tournament = start(client, &teacher, &new).out.after("Tournament code: ");
    let mut pupils = [&ana, &ben].map(|user| start(client, user, &format!("join {tournament}")));
    for pupil in &mut pupils {
        pupil.err.wait_for("You are in tournament");
        pupil.write("1\n".repeat(5));
    }
    run(&teacher, &format!("tournament start {tournament}"), "").exits(0);
    pupils[0].out.wait_until("both games", |out| out.matches("Game Over!").count() == 2);
    run(&teacher, &format!("tournament stop {tournament}"), "").exits(0);
    for pupil in &mut pupils {
        pupil.finish().exits(0).prints("Ben wins").prints("Ana wins").prints("Final standings");
    }
    let report = run(&teacher, &format!("class report {code} --json"), "").exits(0).json();
    assert_eq!([&report["pupils"][0]["games"], &report["pupils"][1]["games"]], [3, 2]);
}

#[test]
fn each_released_client_works_with_todays_server() {
    for client in released("nim-client") {
        plays_resumes_and_reads_its_records(&client, server_binary());
    }
}

#[test]
fn todays_client_works_with_each_released_server() {
    for server in released("nim-server") {
        plays_resumes_and_reads_its_records(client_binary(), &server);
    }
}

#[test]
fn the_second_releases_client_holds_a_lesson_on_todays_server() {
    let Some(client) = released_binary(2, "nim-client") else { return };
    holds_a_lesson(&client, server_binary());
}

#[test]
fn todays_client_holds_a_lesson_on_the_second_releases_server() {
    let Some(server) = released_binary(2, "nim-server") else { return };
    holds_a_lesson(client_binary(), &server);
}

#[test]
fn a_released_client_is_offered_no_new_game_and_told_to_upgrade_if_it_asks() {
    for client in released("nim-client") {
        let operator = User::new("operator");
        let (_server, address) = serve(server_binary(), &operator);
        let [ana, ben] = ["Ana", "Ben"].map(|name| User::new(name).using(Some(&address)));
        let run = |arguments: &str| start(&client, &ana, arguments).finish_with("resign\n");
        let report = |command: &str| run(&format!("{command} --json")).exits(0).json();
        run("balls --piles 15").exits(0);
        // More than a page of them.
        ana.run(&format!("halves --piles 2 --games 70 {}", crate::TAKES_ONE), "").exits(0);
        assert_eq!(report("history")["games"].as_array().unwrap().len(), 1);
        assert_eq!(report("review")["game"], "balls");
        let id = ana.json("history")["games"][0]["id"].as_str().unwrap().to_string();
        run(&format!("review {id}")).exits(1).notes("upgrade");

        let waiting =
            ["medley --take any/half", "protons"].map(|it| ben.start(&format!("match {it}")));
        waiting.iter().for_each(|seeker| drop(seeker.err.wait_for("Waiting")));
        let lobby = &report("lobby")["servers"][0]["waiting"];
        assert_eq!((lobby[0]["game"].as_str(), lobby.get(1)), (Some("protons"), None));
        let (_host, code) = ben.host("fibonacci");
        for command in ["join", "watch"] {
            run(&format!("{command} {code}")).exits(1).notes("upgrade");
        }
        ana.run("together", "").exits(1);
        run(&format!("resume --server {address}")).exits(1).notes("upgrade");
        ana.run("protons", "").exits(1);
        ana.run("medley", "").exits(1);
        run(&format!("resume --server {address}")).exits(0).prints("protons");
    }
}

#[test]
fn the_second_releases_client_has_its_twelve_stages_and_cannot_enter_a_new_games_tournament() {
    let Some(client) = released_binary(2, "nim-client") else { return };
    let operator = User::new("operator");
    let (_server, address) = serve(server_binary(), &operator);
    let ana = User::new("Ana").using(Some(&address));
    let run = |arguments: &str| start(&client, &ana, arguments).finish_with("");
    assert_eq!(run("learn --json").exits(0).json()["stages"].as_array().unwrap().len(), 12);
    assert!(run("learn halves").err.contains("upgrade"));
    let code = ana.start("tournament new halves").out.after("Tournament code: ");
    for command in ["join", "tournament show"] {
        run(&format!("{command} {code}")).exits(1).notes("upgrade");
    }
}

#[test]
fn a_released_server_is_not_asked_for_what_it_lacks() {
    for server in released("nim-server") {
        let operator = User::new("operator");
        let (_server, address) = serve(&server, &operator);
        let ana = User::new("Ana").using(Some(&address));
        for arguments in
            ["halves", "match --take any/half", "together", "solve fibonacci --piles 9"]
        {
            ana.run(arguments, "").exits(1).notes("upgrade it");
        }
    }
}

#[test]
fn a_game_begun_on_a_released_server_goes_on_after_an_upgrade() {
    for (client, server) in released("nim-client").zip(released("nim-server")) {
        let operator = User::new("operator");
        let (mut old, address) = serve(&server, &operator);
        let ana = User::new("Ana").using(Some(&address));
        start(&client, &ana, "--piles 6 --take 1 --first me").finish_with("1\n").exits(1);
        old.kill();
        let (_new, address) = serve(server_binary(), &operator);
        let resumed = start(&client, &ana.using(Some(&address)), "resume").finish_with("1\n1\n");
        assert!(resumed.exits(0).prints("Player wins").out.starts_with("-- Turn 3 --\nOOOO\n"));
    }
}

#[test]
fn the_first_releases_server_is_played_with_a_warning_until_it_has_been_seen_with_a_key() {
    let Some(released) = released_binary(1, "nim-server") else { return };
    let (operator, ana) = (User::new("operator"), User::new("Ana"));
    let play = |program: &Path| {
        let (_server, address) = serve(program, &operator);
        ana.run(&format!("--piles 3 --first me --server {address}"), "2\n")
    };
    let (folder, copy) = (operator.home().join("server"), operator.home().join("copy"));
    assert_eq!(play(&released).exits(0).err.matches("not private").count(), 1);
    std::fs::create_dir(&copy).unwrap();
    for file in folder.read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), copy.join(file.file_name())).unwrap();
    }
    assert!(!play(server_binary()).exits(0).err.contains("not private"));
    std::fs::remove_dir_all(&folder).unwrap();
    std::fs::rename(copy, folder).unwrap();
    play(&released).exits(1).notes("no longer encrypts").notes("nim-client forget");
}

#[test]
fn the_first_releases_server_in_the_place_of_a_known_one_is_said_to_be_another() {
    let Some(released) = released_binary(1, "nim-server") else { return };
    let mut known = nim_tests::Server::start("");
    let (operator, ana) = (User::new("operator"), known.user("Ana"));
    ana.run("", "quit\n").exits(0);
    known.process.kill();
    let other = start(&released, &operator, &format!("--listen {}", known.address));
    other.out.wait_for("Listening on");
    ana.run("", "quit\n").exits(0).notes("not the one that you met").notes("not private");
}

#[test]
fn a_seed_gives_the_same_games_as_in_the_first_release() {
    let Some(released) = released_binary(1, "nim-client") else { return };
    let moves = "a1\nb1\nc1\nd1\n".repeat(100);
    for game in ["stones", "balls --piles 21", "protons", "classic", "marienbad", "nimatron"] {
        let arguments = format!("{game} --seed 7 --level strong --first random --games 3");
        let [old, new] = [&released, client_binary()].map(|client| {
            start(client, &User::new("Ana"), &arguments).finish_with(&moves).exits(0).out
        });
        assert_eq!(old, new, "{game}");
    }
}
