//! `solve`, `hint`, `review` and the coin.

use nim_tests::{Process, Server, User};
use serde_json::json;

#[test]
fn solve_gives_every_winning_move() {
    let ana = User::new("Ana");
    for (arguments, moves) in [
        ("classic", json!(["A2"])),
        ("marienbad", json!([])),
        ("--piles 13", json!([])),
        ("--piles 1", json!([])),
        ("balls --piles 7", json!(["A2"])),
        ("--piles 0,7,7,7", json!(["B7", "C7", "D7"])),
        ("--piles 1,1,5 --last loses", json!(["C4"])),
        ("--piles 3 --take 1,3,4 --last wins", json!(["A1", "A3"])),
    ] {
        let solution = ana.json(&format!("solve {arguments}"));
        assert_eq!(
            (&solution["moves"], &solution["winning"]),
            (&moves, &json!(moves != json!([]))),
            "{arguments}"
        );
    }
    ana.run("solve balls --piles 16", "")
        .exits(0)
        .prints("Take 1 to leave 15.")
        .prints("[OOOOO] [OOOOO] [OOOOO] O");
    assert!(
        !ana.run("solve classic --numbers", "")
            .exits(0)
            .prints("C splits into 4 and 1")
            .out
            .contains("OO")
    );
    assert_eq!(std::fs::read_dir(ana.home()).unwrap().count(), 0);
}

#[test]
fn a_hint_is_honest_about_a_lost_position() {
    let ana = User::new("Ana");
    ana.run("balls --piles 16", "hint\nquit\n")
        .exits(0)
        .notes("Take 1 to leave 15")
        .notes("^ 1 left over");
    ana.run("balls --piles 15", "hint\nquit\n").exits(0).notes("there is no winning move");
}

#[test]
fn review_marks_the_move_that_threw_the_win_away() {
    let server = Server::start("");
    let ana = server.user("Ana");
    ana.run("review", "").exits(1).notes("no finished game");
    ana.run("balls --piles 16", "2\n1\n1\n").exits(0).notes("nim-client review");
    let review = ana.json("review");
    let moves: Vec<_> = review["moves"]
        .as_array()
        .unwrap()
        .iter()
        .map(|m| json!([m["player"], m["move"], m["mistake"]]))
        .collect();
    assert_eq!(review["start"], json!([16]));
    assert_eq!(
        json!(moves[..3]),
        json!([["Ana", "A2", true], ["Computer", "A4", false], ["Ana", "A1", false]])
    );

    ana.run("", "quit\n").exits(0);
    let text = ana
        .run(&format!("review {}", review["id"].as_str().unwrap()), "")
        .exits(0)
        .prints("take 1 to leave 15, a multiple of 5")
        .prints("^ 1 left over")
        .prints("You gave the win away on move 1");
    assert_eq!(text.out.matches("Mistake").count(), 1);
    assert!(text.out.lines().all(|line| line.len() <= 80), "{}", text.out);
    ana.run("review 0000000000000000", "").exits(1).notes("0000000000000000");
}

#[test]
#[cfg_attr(windows, ignore = "too slow under Wine")]
fn a_long_game_is_reviewed_whole() {
    let ana = User::new("Ana");
    let game = ana.run("--piles 4000 --level random", "1\n".repeat(2000)).exits(0);
    assert_eq!(
        ana.json("review")["moves"].as_array().unwrap().len(),
        crate::removals(&game.out).len()
    );
}

/// Plays what `solve` recommends at each prompt, until the game is over.
fn follow_solve(user: &User, client: &mut Process) {
    for prompts in 1.. {
        let out = client.out.wait_until("a prompt", |out| {
            out.matches(")? ").count() == prompts || out.contains("Game Over!")
        });
        if out.contains("Game Over!") {
            return;
        }
        let sizes: Vec<_> = out
            .rsplit("-- Turn")
            .next()
            .unwrap()
            .lines()
            .filter_map(|line| line.strip_suffix(')')?.rsplit('(').next())
            .collect();
        let solution = user.json(&format!("solve nimatron --piles {}", sizes.join(",")));
        client.write(format!("{}\n", solution["moves"][0].as_str().unwrap()));
    }
}

#[test]
fn beating_the_nimatron_earns_a_coin_unless_a_hint_helped() {
    let ana = User::new("Ana");
    for hinted in [true, false] {
        ana.run("nimatron", if hinted { "hint\n" } else { "" }).exits(1);
        let mut client = ana.start("resume");
        follow_solve(&ana, &mut client);
        assert_eq!(
            client.finish().exits(0).prints("Player wins").err.contains("Nim Champ"),
            !hinted
        );
    }
    assert_eq!(
        ana.json("leaderboard")["players"],
        json!([{"name": "Ana", "wins": 2, "losses": 0, "coins": 1, "rating": null}])
    );
}
