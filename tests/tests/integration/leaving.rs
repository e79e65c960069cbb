//! A player deletes themselves, or is removed or renamed, as a terminal sees it.

use nim_client::Error;
use nim_protocol::{Refusal, Reply, Request};
use nim_tests::{Server, User, one_pile, player};

const GAME: &str = "--piles 3 --first me";

fn players(server: &Server) -> u32 {
    let store = rusqlite::Connection::open(server.store()).unwrap();
    store.query_row("SELECT count(*) FROM players", [], |row| row.get(0)).unwrap()
}

fn games(user: &User, flags: &str) -> usize {
    user.json(&format!("history {flags}"))["games"].as_array().unwrap().len()
}

/// How many files the client keeps in `folder`.
fn kept(user: &User, folder: &str) -> usize {
    user.home().join("client").join(folder).read_dir().map_or(0, Iterator::count)
}

fn after(label: &str, text: &str) -> String {
    text.split_once(label).unwrap().1.lines().next().unwrap().into()
}

fn sign_in_code(user: &User) -> String {
    after("Sign-in code: ", &user.run("sign-in", "").exits(0).out)
}

#[test]
fn only_yes_deletes_the_player_and_all_that_the_client_keeps_for_that_server() {
    let (server, other) = (Server::start(""), Server::start(""));
    let (ana, elsewhere) = (server.user("Ana"), format!("--server {}", other.address));
    for flags in ["", &elsewhere] {
        ana.run(&format!("{GAME} {flags}"), "2\n").exits(0);
        ana.run(&format!("{GAME} {flags}"), "").exits(1);
    }
    let code = sign_in_code(&ana);
    let way = format!("delete-player --server {} --yes", server.address);
    ana.run("delete-player", "").exits(0).prints("would delete Ana").prints(&way);
    assert_eq!((games(&ana, ""), kept(&ana, "secrets"), kept(&ana, "seats")), (1, 2, 2));

    ana.run(&way, "").exits(0).prints("Deleted Ana");
    assert_eq!((players(&server), kept(&ana, "secrets"), kept(&ana, "seats")), (0, 1, 1));
    ana.run(&format!("sign-in {code}"), "").exits(1).notes("Nobody here");
    assert_eq!((games(&ana, ""), games(&ana, &elsewhere)), (0, 1));
    ana.run(GAME, "2\n").exits(0);
    assert_eq!(games(&ana, ""), 1);
}

#[test]
fn no_player_is_made_in_order_to_be_deleted() {
    let server = Server::start("");
    let ana = server.user("Ana");
    for command in ["delete-player", "delete-player --name Ana", "--yes delete-player"] {
        ana.run(command, "").exits(0).prints("no player");
        assert_eq!(players(&server), 0);
    }
    assert_eq!(kept(&ana, "secrets"), 0);
}

#[test]
fn a_teacher_is_told_of_their_pupils_and_a_pupil_to_ask_the_teacher() {
    let server = Server::start("");
    let [teacher, ben] = ["Ms Lee", "Ben"].map(|name| server.user(name));
    teacher.write("names.txt", "Ana\nCleo\n");
    let code = after("Class code: ", &teacher.run("class new Maths --roster names.txt", "").out);
    ben.run(&format!("join {code} --name Ben"), "").exits(0);
    for command in ["delete-player", "delete-player --yes"] {
        ben.run(command, "").exits(1).notes("ask your teacher");
    }
    teacher.run("delete-player", "").exits(0).prints(&format!("Maths ({code}), its 3 pupils"));
    assert_eq!((players(&server), kept(&ben, "sign-ins")), (4, 1));

    teacher.run("delete-player --yes", "").exits(0).prints("Maths");
    assert_eq!(players(&server), 0);
    ben.run("history", "").exits(1).notes("signed out");
}

#[test]
fn other_devices_are_told_and_the_player_beneath_a_sign_in_is_never_the_one_deleted() {
    let server = Server::start("");
    let [ana, ben, cleo] = ["Ana", "Ben", "Cleo"].map(|name| server.user(name));
    let sign_in = format!("sign-in {}", sign_in_code(&ana));
    for borrowed in [&ben, &cleo] {
        borrowed.run(GAME, "2\n").exits(0);
        borrowed.run(&sign_in, "").exits(0);
    }
    let mut game = ana.start(GAME);
    game.out.wait_for("remove? ");
    ben.run("delete-player --yes", "").exits(0).prints("Deleted Ana").prints("signed out");

    game.err.wait_for("Playing again makes a new player");
    assert!(!game.finish().exits(1).err.contains("resume"));
    assert_eq!((kept(&ana, "secrets"), kept(&ana, "seats"), kept(&ben, "sign-ins")), (0, 0, 0));
    cleo.run("delete-player --yes", "").exits(1).notes("no longer knows");
    assert_eq!((games(&ben, ""), games(&cleo, "")), (1, 1));
}

#[test]
fn the_private_server_does_not_stand_in_for_one_that_is_out_of_reach() {
    let mut server = Server::start("");
    let ana = User::new("Ana");
    ana.run(GAME, "2\n").exits(0);
    ana.run(&format!("{GAME} --server {}", server.address), "2\n").exits(0);
    server.process.kill();
    ana.run("delete-player --yes", "").exits(1).notes(&server.address);
    assert_eq!(games(&ana, ""), 1);

    ana.run(GAME, "").exits(1);
    ana.run("delete-player --yes", "").exits(0).prints("Deleted Ana from the private server");
    assert_eq!((kept(&ana, "seats"), games(&ana, "")), (0, 0));
}

#[tokio::test]
async fn a_connection_that_stays_after_deleting_its_player_is_nobody() {
    let server = Server::start("");
    let mut ana = player(&server.address, "Ana").await;
    assert_eq!(ana.request(Request::DeletePlayer).await.unwrap(), Reply::DeletePlayer);
    for asked in [
        ana.play_computer(one_pile(9), None).await,
        ana.request(Request::NewClass { name: "Maths".into() }).await.map(drop),
        ana.request(Request::DeletePlayer).await.map(drop),
    ] {
        assert!(
            matches!(asked, Err(Error::Refused { reason: Refusal::NameNeeded, .. })),
            "{asked:?}"
        );
    }
}

#[test]
fn a_name_that_the_owner_gives_is_told_and_stands() {
    let server = Server::start("");
    let [ana, phone] = ["Rude", "Phone"].map(|name| server.user(name));
    phone.run(&format!("sign-in {}", sign_in_code(&ana)), "").exits(0);
    let mut game = ana.start(GAME);
    game.out.wait_for("remove? ");
    server.command("rename 1 Ana").exits(0);
    game.err.wait_for("You are now called Ana.");
    game.finish_with("2\n").exits(0);

    ana.run(GAME, "2\n").exits(0).notes("keeps your name as Ana, so Rude is not used");
    phone.run(&format!("{GAME} --name Ruder"), "2\n").exits(0).notes("owner has chosen your name");
    server.user("Ana").run(GAME, "2\n").exits(0).notes("Ana is taken here, so you are Ana 2");
}

#[test]
fn whoever_the_owner_removes_can_play_again_as_someone_new() {
    let server = Server::start("");
    let [ana, ben, cleo] = ["Ana", "Ben", "Cleo"].map(|name| server.user(name));
    let mut game = ana.start(GAME);
    game.out.wait_for("remove? ");
    ben.run(GAME, "").exits(1);
    let mut lesson = cleo.start("learn 1");
    lesson.out.wait_for("? ");
    server.command("remove 1 2 3 --yes").exits(0);

    for connected in [&mut game, &mut lesson] {
        connected.err.wait_for("deleted from this server. Playing again makes a new player.");
        connected.finish().exits(1);
    }
    let ben = ben.using(None);
    ben.run("resume", "").exits(1).notes("no unfinished game");
    assert_eq!((players(&server), kept(&ben, "seats")), (0, 0));
    for user in [ana, ben.using(Some(&server.address))] {
        user.run(GAME, "2\n").exits(0);
        assert_eq!(games(&user, ""), 1);
    }
}

#[test]
fn a_terminal_that_comes_back_hears_what_the_owner_did_while_the_server_was_stopped() {
    let mut server = Server::start("");
    let [gone, rude, ben] = ["Gone", "Rude", "Ben"].map(|name| server.user(name));
    let mut cut_off = gone.start(GAME);
    cut_off.out.wait_for("remove? ");
    let (renamed, code) = rude.host(GAME);
    let _guest = ben.start(&format!("join {code}"));
    renamed.out.wait_for("remove? ");
    server.process.kill();
    server.command("remove 1 --yes").exits(0);
    server.command("rename 2 Kind").exits(0);
    server.restart();
    cut_off.finish().exits(1).notes("no longer has your player");
    renamed.err.wait_for("Rude is now called Kind.");
    assert_eq!(players(&server), 2);
}

#[test]
fn a_game_in_another_window_keeps_the_private_servers_player_until_it_is_closed() {
    let ana = User::new("Ana");
    let mut game = ana.start(GAME);
    game.out.wait_for("remove? ");
    ana.run("delete-player --yes", "").exits(1).notes("another window");
    game.kill();
    ana.run("delete-player --yes", "").exits(0);
    let store = rusqlite::Connection::open(ana.home().join("private/nim.sqlite")).unwrap();
    assert!(!store.prepare("SELECT 1 FROM live").unwrap().exists([]).unwrap());
}
