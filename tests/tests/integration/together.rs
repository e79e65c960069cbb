//! Two people at one keyboard.

use nim_tests::{Server, User};
use serde_json::json;

#[test]
fn two_take_turns_across_a_kill_and_swap_for_a_rematch_and_nobodys_standing_changes() {
    let mut server = Server::start("");
    let ana = server.user("Ana");
    let begun = ana.run("together --piles 6 --with Ben --clock 600", "9\n1\n").exits(1);
    begun.prints("Invalid input").prints("Ana removes 1").notes("Ben to move.").notes("Clock: Ana");
    server.restart();
    let ended = ana.run("resume --games 2", "3\n1\n2\n3\n").exits(0);
    let ended =
        ended.prints("Ben removes 3").notes("Ben plays Ana").notes("Final score: Ana 2, Ben 0");
    assert_eq!(ended.out.matches("Ana wins").count(), 2);
    assert_eq!(ana.json("history")["games"][0]["players"], json!(["Ben", "Ana"]));
    assert_eq!(ana.json("leaderboard")["players"], json!([]));
    ana.run("review", "").exits(0).prints("Ben gave the win away");
}

#[test]
fn whoever_is_to_move_is_the_one_who_resigns_or_runs_out_of_time() {
    let ana = User::new("Ana");
    ana.run("together medley --with Ben", "hint\nA1\nresign\n")
        .exits(0)
        .notes("only for games against the computer")
        .prints("Ana wins (Ben resigned)");
    let waiting = ana.start("together --with Ben --first opponent --clock 1");
    waiting.out.wait_for("Ana wins (Ben ran out of time)");
}

#[test]
fn the_two_names_always_differ_and_a_start_is_asked_for() {
    let ana = User::new("Ana");
    ana.run("together balls --with Ana", "15\n1\n1\n").exits(1).prints("Ana 2 removes 1");
    ana.run("together --with computer", "").exits(1).notes("Ana plays computer 2");
    ana.run("together --with ' '", "").exits(2).notes("--with");
    ana.run("together --name Cy --with Di", "").exits(1).notes("Cy plays Di");
    ana.run("together", "").exits(1).notes("Ana plays Friend");
    ana.run("--with Ben", "").exits(2).notes("--with is for together");
}

#[test]
fn a_pupils_game_holds_no_classmates_name_and_is_not_in_the_report() {
    let server = Server::start("");
    let (tess, ana) = (server.user("Tess"), server.user("A"));
    let code = tess.start("class new Room12").out.after("Class code: ");
    ana.run(&format!("join {code} --name Ana"), "").exits(0);
    ana.run("together --piles 3 --with Ben", "1\n1\n")
        .exits(0)
        .prints("Friend wins")
        .notes("--with is not used");
    assert_eq!(tess.json(&format!("class report {code}"))["pupils"][0]["games"], 0);
}
