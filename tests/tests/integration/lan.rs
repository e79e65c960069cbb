//! Finding each other, across two network namespaces.

use nim_tests::{Lan, Machine, Process, User, server_binary};

fn serve(machine: Machine, flags: &str) -> (Process, User) {
    let operator = User::new("operator").at(machine);
    let server = Process::start(operator.command(server_binary()).args(flags.split_whitespace()));
    server.out.wait_for("http://");
    (server, operator)
}

fn two_people(lan: &Lan) -> (User, User) {
    (User::new("Ana").at(lan.machines[0]), User::new("Ben").at(lan.machines[1]))
}

#[test]
fn host_and_join_need_no_address_and_pick_the_right_server() {
    let Some(lan) = Lan::create() else { return };
    let (ana, ben) = two_people(&lan);
    let _bystander = serve(lan.machines[1], "");
    let (_other_room, _) = ana.host("");
    let (mut host, code) = ana.host("--piles 3 --first me");
    host.write("1\n");
    ben.run(&format!("join {code}"), "1\n").exits(0).prints("Ben wins");
    let host = host
        .finish()
        .exits(0)
        .prints("Ben wins")
        .notes(&format!("nim-client join {code} --server 10.77.0.1:"));
    assert!(!host.err.contains(":6460"), "the first room has that port");

    assert_eq!(ana.json("history")["games"][0]["winner"], "Ben");
    ben.run("history", "")
        .exits(0)
        .notes("is gone")
        .notes("private server")
        .notes("Ana v Ben: nim-client review ");
    ben.run("join BBBBB", "")
        .exits(1)
        .notes("There is no room BBBBB on this network;")
        .notes("--server");
}

#[test]
fn everyone_who_types_match_meets_on_the_same_server() {
    let Some(lan) = Lan::create() else { return };
    let (ana, ben) = two_people(&lan);
    let servers = [
        serve(lan.machines[0], "--name one"),
        serve(lan.machines[1], "--name two"),
        serve(lan.machines[1], "--name three --listen 0.0.0.0:0"),
    ];
    servers[0].0.out.wait_for("--server 10.77.0.1\n");
    let (_room, _) = ana.host("");
    let (mut first, mut second) = (ana.start("match --first me"), ben.start("match"));
    first.out.wait_for("remove? ");
    assert_eq!(ben.json("lobby")["servers"].as_array().unwrap().len(), 4);
    let mut watcher = ben.start("watch");
    watcher.out.wait_for("-- Turn 1 --");
    first.finish_with("quit\n").exits(0);
    for other in [&mut second, &mut watcher] {
        other.finish().exits(0).prints("Ben wins (Ana resigned)");
    }
}

#[test]
fn a_search_that_finds_nothing_says_what_to_do_but_tries_this_computer() {
    let Some(lan) = Lan::create() else { return };
    let (ana, ben) = two_people(&lan);
    let _quiet = [
        serve(lan.machines[0], "--no-announce --name quiet"),
        serve(lan.machines[1], "--listen 127.0.0.1:0"),
    ];
    let searches = ["match", "lobby", "watch", "join KXQMB"].map(|command| ben.start(command));
    for mut search in searches {
        search.finish().exits(1).notes("No Nim server was found").notes("--server").notes("host");
    }
    ana.run("lobby", "").exits(0).prints("quiet at 127.0.0.1:6460");
    ben.run("lobby --server 10.77.0.1", "").exits(0).prints("quiet");
}

#[test]
fn the_firewall_is_named_wherever_it_could_be_the_cause() {
    let Some(lan) = Lan::create() else { return };
    let (ana, ben) = two_people(&lan);
    for command in ["join KXQMB", "match", "join KXQMB --server 10.77.0.1"] {
        ben.run(command, "").exits(1).notes("firewall");
    }
    lan.machines[0].configure("ip addr flush dev lan");
    for (server, cause) in [("10.77.0.2", "on no network"), ("127.0.0.1", "nothing is listening")] {
        let run = ana.run(&format!("--server {server}"), "").exits(1).notes(cause);
        assert!(!run.err.contains("firewall"), "{}", run.err);
    }
    serve(lan.machines[0], "").0.out.wait_for("on no network, so only it can play");
}

#[test]
fn a_hosts_server_is_open_for_its_room_alone() {
    let Some(lan) = Lan::create() else { return };
    let (ana, ben) = two_people(&lan);
    let (_host, _) = ana.host("");
    for command in ["play", "match", "host", "leaderboard"] {
        ben.run(&format!("{command} --server 10.77.0.1"), "").exits(1).notes("one room only");
    }
}

#[test]
fn a_killed_host_resumes_and_so_does_its_guest() {
    let Some(lan) = Lan::create() else { return };
    let (ana, ben) = two_people(&lan);
    let (mut host, code) = ana.host("--piles 9 --first me");
    let mut guest = ben.start(&format!("join {code}"));
    host.write("1\n");
    guest.out.wait_for("remove? ");
    host.kill();
    guest.write("2\n");
    let mut host = ana.start("resume");
    host.out.wait_for("remove? ");

    host.kill();
    guest.kill();
    let mut guest = ben.start("resume");
    guest.err.wait_for("Waiting for the host");
    guest.write("1\n");
    assert!(
        ana.run("resume", "1\n3\n")
            .exits(0)
            .prints("Ana wins\n")
            .out
            .starts_with("-- Turn 3 --\nOOOOOO\n")
    );
    guest.finish().exits(0).prints("Ana removes 3\n\nGame Over!\nAna wins\n");
}

#[test]
fn a_host_stays_until_its_absent_guest_has_the_result() {
    let Some(lan) = Lan::create() else { return };
    let (ana, ben) = two_people(&lan);
    let (mut host, code) = ana.host("--piles 3 --first me");
    let mut guest = ben.start(&format!("join {code} --server 10.77.0.1"));
    guest.out.wait_for("-- Turn 1 --");
    guest.kill();
    host.err.wait_for("Ben has lost");
    host.write("2\n");
    host.err.wait_for("see the result");
    ben.run("resume", "").exits(0).prints("Ana wins\n");
    host.finish().exits(0);
    assert_eq!(ben.json("review")["winner"], "Ana");
}

#[test]
fn one_person_hosts_and_joins_on_one_computer() {
    let Some(lan) = Lan::create() else { return };
    let (ana, _) = two_people(&lan);
    let (mut host, code) = ana.host("--piles 3 --first opponent");
    ana.run(&format!("join {code}"), "2\n").exits(0).prints("Ana 2 wins");
    host.finish().exits(0);
}

#[test]
fn a_guest_reviews_its_last_twenty_games_after_the_host_has_gone() {
    let Some(lan) = Lan::create() else { return };
    let (ana, ben) = two_people(&lan);
    let (mut host, code) = ana.host("--piles 3 --first me --games 22");
    host.write("1\n".repeat(22));
    let joining = format!("join {code} --server 10.77.0.1 --games 22");
    ben.run(&joining, "1\n".repeat(22)).exits(0).notes("nim-client review");
    host.finish().exits(0);

    assert_eq!(ben.json("review"), ana.json("review"));
    ben.run("review --server 10.77.0.1", "").exits(0).prints("Mistake").prints("Ana wins");
    let games = &ana.json("history")["games"];
    let by_id = |age: usize| format!("review {}", games[age]["id"].as_str().unwrap());
    assert_eq!(ben.json(&by_id(5)), ana.json(&by_id(5)));
    assert_eq!(std::fs::read_dir(ben.home().join("client/reviews")).unwrap().count(), 20);
}

#[test]
fn a_guest_tries_a_long_games_last_mistake_again_after_the_host_has_gone() {
    let Some(lan) = Lan::create() else { return };
    let (ana, ben) = two_people(&lan);
    let (mut host, code) = ana.host("fibonacci --piles 400 --first me");
    host.write("1\n".repeat(200));
    ben.run(&format!("join {code} --server 10.77.0.1"), "1\n".repeat(200)).exits(0);
    host.finish().exits(0);

    let review = ben.run("review --server 10.77.0.1", "").exits(0).out;
    let (_, command) = review.rsplit_once("  nim-client ").unwrap();
    let again = ben.run(command.lines().next().unwrap(), "2\n").exits(0);
    again.prints("OO  (2)\nTake 1 or 2.").prints("Player wins");
}

#[test]
fn two_copies_of_one_data_folder_are_both_listed_and_everyone_picks_the_same() {
    let Some(lan) = Lan::create() else { return };
    let (ana, ben) = two_people(&lan);
    let (mut first, original) = serve(lan.machines[0], "");
    first.kill();
    let copy = User::new("operator").at(lan.machines[1]);
    let folder = original.home().join("server");
    assert!(copy.command("cp").arg("-r").arg(folder).arg(".").status().unwrap().success());
    let servers = [&original, &copy].map(|user| Process::start(&mut user.command(server_binary())));
    servers.iter().for_each(|server| drop(server.out.wait_for("http://")));

    let listed = |user: &User| -> Vec<_> {
        let servers = user.json("lobby")["servers"].as_array().unwrap().clone();
        servers.iter().map(|server| server["address"].to_string()).collect()
    };
    // A server is announced only once it has made sure of its name.
    let both = (0..10).map(|_| listed(&ana)).find(|found| found.len() == 2).expect("both listed");
    assert_ne!(both[0], both[1]);
    assert_eq!(listed(&ben).len(), 2);
    let mut waiting = ana.start("match --first opponent");
    ben.run("match", "quit\n").exits(0);
    waiting.finish().exits(0).prints("Ana wins");
}

#[test]
fn a_class_is_found_by_its_code_and_its_link_works_from_the_next_desk() {
    let Some(lan) = Lan::create() else { return };
    let (teacher, ben) = two_people(&lan);
    let _server = serve(lan.machines[0], "");
    let made = teacher.run("class new Year7", "").exits(0).prints("link: http://10.77.0.1:6460/");
    let code = &made.out.split_once("Class code: ").unwrap().1[..5];
    ben.run(&format!("join {code}"), "").exits(0).prints("You have joined Year7 as Ben.");
    assert_eq!(teacher.json(&format!("class report {code}"))["pupils"][0]["name"], "Ben");
}
