//! History and the leaderboard.

use nim_tests::{Server, User};
use serde_json::json;

#[test]
fn history_and_leaderboard_report_as_json_and_as_tables() {
    let server = Server::start("");
    let (ana, ben) = (server.user("Ana"), server.user("Ben"));
    ana.run("protons", "quit\n").exits(0);
    let (mut host, code) = ana.host("--piles 2 --first opponent");
    ben.run(&format!("join {code}"), "1\n").exits(0);
    host.finish().exits(0);
    ana.run("", "").exits(1);

    let games = ana.json("history")["games"].clone();
    let summary: Vec<_> = games
        .as_array()
        .unwrap()
        .iter()
        .map(|game| json!([game["game"], game["players"], game["winner"]]))
        .collect();
    assert_eq!(
        json!(summary),
        json!([["stones", ["Ben", "Ana"], "Ben"], ["protons", ["Ana", "Computer"], "Computer"]])
    );
    let standings = json!([{"name": "Ben", "wins": 1, "losses": 0, "coins": 0}, {"name": "Ana", "wins": 0, "losses": 2, "coins": 0}]);
    assert_eq!(ben.json("leaderboard --name Other")["players"], standings);

    let ana = ana.using(None);
    ana.run("history", "")
        .exits(0)
        .notes(&server.address)
        .prints(games[1]["id"].as_str().unwrap())
        .prints("Computer wins (Ana resigned)");
    ana.run("leaderboard", "").exits(0).prints("1  Ben   1     0       0\n");
    drop(server);
    ana.run("history", "").exits(0).notes("is gone").prints("no finished games");
}

#[test]
fn a_long_history_comes_in_pages() {
    let ana = User::new("Ana");
    ana.run("--games 150", "resign\n".repeat(150)).exits(0);
    assert_eq!(ana.json("history")["games"].as_array().unwrap().len(), 150);
    assert_eq!(ana.run("history --rows 70", "").notes("--rows").out.lines().count(), 71);
}

#[test]
fn games_played_alone_in_several_terminals_at_once_all_reach_the_history() {
    let ana = User::new("Ana");
    let mut terminals = [2, 3, 4].map(|size| ana.start(&format!("--piles {size} --first me")));
    terminals.iter().for_each(|terminal| drop(terminal.out.wait_for("remove? ")));
    ana.run("resume", "").exits(1).notes("another window");
    terminals[0].kill();
    terminals[1].finish_with("2\n").exits(0);
    ana.run("resume", "1\n").exits(0).prints("OO\n").prints("Player wins");
    terminals[2].finish_with("3\n").exits(0);
    assert_eq!(
        ana.json("leaderboard")["players"],
        json!([{"name": "Ana", "wins": 3, "losses": 0, "coins": 0}])
    );
    assert_eq!(ana.json("history")["games"].as_array().unwrap().len(), 3);
}
