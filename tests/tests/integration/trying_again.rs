//! `play --from`: on from a position of a finished game.

use nim_tests::User;

/// The arguments of the first command that the latest review offers.
fn offered(user: &User) -> String {
    let review = user.run("review", "").exits(0).out;
    let line = review.lines().find_map(|line| line.split_once("  nim-client "));
    line.expect("the review has a mistake").1.into()
}

fn latest(user: &User) -> String {
    user.json("history")["games"][0]["id"].as_str().unwrap().into()
}

#[test]
fn the_printed_command_goes_on_under_the_limit_and_the_rules_of_that_moment() {
    let ana = User::new("Ana");
    ana.run("together fibonacci --piles 8", "1\n1\nresign\n").exits(0);
    let again = offered(&ana);
    assert!(again.ends_with(":2"), "{again}");
    ana.run(&again.replace(":2", ":1"), "").exits(1).notes("First take any but all");
    ana.run(&again, "3\n2\nresign\n").exits(0).prints("(7)\nTake 1 or 2.").prints("Invalid input");

    ana.run("together medley --piles 1,2,3 --take any/half/1,3", "A1\nB1\nresign\n").exits(0);
    ana.run(&format!("play --from {}:2 --numbers", latest(&ana)), "")
        .exits(1)
        .prints("A  0 gems\nB  2 gems  take up to half");
}

#[test]
fn it_is_below_any_smallest_start_and_earns_no_coin() {
    let ana = User::new("Ana");
    ana.run("together balls --piles 15", "4\n4\n4\n1\n2\n").exits(0);
    let id = latest(&ana);
    ana.run(&format!("play --from {id}:4"), "3\n").exits(0).prints("Player wins");
    assert_eq!(ana.json("leaderboard")["players"], serde_json::json!([]));
    for (turn, cause) in [("6", "no move to make"), ("7", "has 5 moves"), ("0", "a move's number")]
    {
        ana.run(&format!("play --from {id}:{turn}"), "").exits(2).notes(cause);
    }
    ana.run(&format!("classic --from {id}:1"), "").exits(2).notes("--from sets the game");

    ana.run("nimatron", "resign\n").exits(0);
    let perfect = "import json\nfor line in sys.stdin:\n    piles = json.loads(line)['piles']\n    x = piles[0] ^ piles[1] ^ piles[2] ^ piles[3]\n    i = next(i for i, n in enumerate(piles) if n ^ x < n)\n    print(chr(65 + i), piles[i] - (piles[i] ^ x))";
    let bot = crate::bots::python(&ana, "perfect.py", perfect);
    ana.run(&format!("{} {bot}", offered(&ana)), "").exits(0).prints("Player wins");
    assert_eq!(ana.json("history")["games"][0]["coin"], false);
}
