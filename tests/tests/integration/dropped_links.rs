//! Links that are cut, stall or dribble, and clients that are killed.

use nim_tests::{Proxy, Server, User};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::removals;

/// Lets the first two handshakes through, as `join` needs, and then cuts anywhere at all.
fn flaky_proxy(server: &Server, seed: u64) -> Proxy {
    let mut dice = ChaCha8Rng::seed_from_u64(seed);
    let mut least = [[500, 900]; 2].into_iter();
    Proxy::cutting(&server.address, move || {
        let [up, down] = least.next().unwrap_or([200, 400]);
        [dice.random_range(up..900), dice.random_range(down..1_700)]
    })
}

#[test]
fn cuts_at_any_byte_leave_the_transcript_as_it_would_have_been() {
    let server = Server::start("--name s");
    let (arguments, input) = ("--piles 60 --level random --seed 3 --games 2", "4\n1\n".repeat(60));
    let expected = server.user("Ana").run(arguments, &input).exits(0).out;
    std::thread::scope(|scope| {
        for seed in 0..6 {
            let (proxy, input, expected) = (flaky_proxy(&server, seed), &input, &expected);
            scope.spawn(move || {
                let game =
                    User::new("Ben").using(Some(&proxy.address)).run(arguments, input).exits(0);
                assert_eq!(&game.out, expected, "seed {seed}");
                assert!(proxy.connections() > 5);
            });
        }
    });
}

#[test]
fn two_people_on_bad_links_see_one_game() {
    let server = Server::start("--name s");
    let proxies = [10, 11].map(|seed| flaky_proxy(&server, seed));
    let [ana, ben] = [("Ana", 0), ("Ben", 1)]
        .map(|(name, index)| User::new(name).using(Some(&proxies[index].address)));
    let (mut host, code) = ana.host("--piles 31 --first me --games 2");
    host.write("1\n".repeat(20));
    let guest = ben
        .run(&format!("join {code} --games 2"), "2\n".repeat(20))
        .exits(0)
        .notes("Final score: Ben 1, Ana 1");
    let expected = [["1", "2"].repeat(10), ["2", "1"].repeat(10)].concat();
    assert_eq!(removals(&guest.out), expected);
    assert_eq!(removals(&host.finish().exits(0).out), expected);
}

#[test]
fn a_client_comes_back_while_the_server_still_trusts_its_old_socket() {
    let server = Server::start("");
    let proxy = Proxy::start(&server.address);
    let (ana, ben) = (User::new("Ana").using(Some(&proxy.address)), server.user("Ben"));
    let (mut host, code) = ana.host("--piles 4 --first me");
    let mut guest = ben.start(&format!("join {code}"));
    host.out.wait_for("remove? ");
    proxy.cut_clients_only();
    host.write("1\n1\n");
    assert!(
        !guest.finish_with("1\n").exits(0).prints("Ana wins\n").err.contains("lost the connection")
    );
    assert_eq!(removals(&host.finish().exits(0).notes("Reconnected").out), ["1"; 3]);
}

#[test]
fn both_ends_notice_a_silent_link_and_an_idle_one_lives() {
    let server = Server::start("");
    let proxy = Proxy::start(&server.address);
    let (ana, ben) = (User::new("Ana").using(Some(&proxy.address)), server.user("Ben"));
    let (mut host, code) = ana.host("--piles 3 --first me");
    let mut guest = ben.start(&format!("join {code}"));
    host.out.wait_for("remove? ");
    let mut mute = nim_tests::Raw::new_player(&server.address, "Mute");
    proxy.stall();
    host.finish_with("2\n").exits(0).notes("reconnecting").prints("Ana wins\n");
    assert!(!guest.finish().exits(0).err.contains("reconnecting"));
    std::io::Read::read_to_end(&mut mute.socket, &mut Vec::new()).unwrap();
    server.process.err.wait_for("TimedOut");
}

#[test]
fn after_the_grace_piped_input_claims_the_win_and_the_loser_can_see_why() {
    let server = Server::start("--grace 1");
    let (ana, ben) = (server.user("Ana"), server.user("Ben"));
    let (mut host, code) = ana.host("--first opponent");
    let mut guest = ben.start(&format!("join {code}"));
    guest.write("1\n");
    guest.out.wait_for("-- Turn 2 --");
    guest.kill();
    host.write("1\n");
    host.finish().exits(0).notes("Ben has lost the connection").prints("Ana wins (Ben left)");
    ben.using(None).run("resume", "").exits(0).prints("Ana wins (Ben left)");
}

#[test]
fn a_killed_client_resumes_on_the_server_that_its_game_was_on() {
    let server = Server::start("");
    let (ana, ben) = (server.user("Ana"), server.user("Ben"));
    let (mut host, code) = ana.host("--piles 6 --first me");
    host.write("2\n");
    let mut guest = ben.start(&format!("join {code}"));
    guest.out.wait_for("remove? ");
    guest.kill();
    host.err.wait_for("Ben has lost");
    assert!(
        ben.using(None)
            .run("resume", "3\n")
            .exits(0)
            .prints("Ben wins")
            .out
            .starts_with("-- Turn 2 --\nOOOO\n")
    );
    host.finish().exits(0).notes("Ben is back");
}

#[test]
fn a_client_whose_seat_is_taken_over_exits() {
    let server = Server::start("");
    let ana = server.user("Ana");
    let mut old = ana.start("--piles 4 --first me");
    old.out.wait_for("remove? ");
    let mut new = ana.start("resume");
    old.finish().exits(1).notes("taken over");
    new.finish_with("3\n").exits(0).prints("Player wins");
}

#[test]
fn a_drop_before_the_first_move_cancels_a_match_unrecorded() {
    let server = Server::start("");
    let [ana, ben, cleo] = ["Ana", "Ben", "Cleo"].map(|name| server.user(name));
    let (mut stays, mut drops) = (ana.start("match --first opponent"), ben.start("match"));
    stays.out.wait_for("-- Turn 1 --");
    drops.kill();
    stays.err.wait_for("cancelled");
    cleo.run("match", "quit\n").exits(0);
    stays.finish().exits(0).prints("Ana wins (Cleo resigned)");
    assert_eq!(ana.json("history")["games"].as_array().unwrap().len(), 1);
    ben.using(None).run("resume", "").exits(1).notes("no unfinished game");
}
