//! `halves`, `fibonacci` and `medley`, whose piles have rules of their own.

use nim_protocol::{GameKind, Setup, Wish};
use nim_tests::{Server, User};
use serde_json::{Value, json};

use crate::bots::{example, python};
use crate::removals;

const GAMES: [&str; 3] = ["halves", "fibonacci", "medley"];
const MEDLEY: &str = "medley --piles 7,9,11 --take 1-3/1,3,4/half";

/// Searches the whole game, from what its line says and the interface's words.
const PERFECT: &str = r#"
import functools, json
@functools.lru_cache(None)
def wins(size, most, halves):
    return any(not wins(size - n, (size - n) // 2 if halves else 2 * n, halves) for n in range(1, min(size, most) + 1))
for line in sys.stdin:
    turn = json.loads(line)
    [size], halves = turn["piles"], turn["last"] == "loses"
    good = [n for n in turn["take"] if not wins(size - n, (size - n) // 2 if halves else 2 * n, halves)]
    print((good or [1])[0])
"#;

#[test]
fn solve_knows_each_game_and_a_limit_of_the_moment() {
    let ana = User::new("Ana");
    for (position, moves) in [
        ("halves --piles 40", json!(["A9"])),
        ("halves --piles 31", json!([])),
        ("fibonacci --piles 20", json!(["A2"])),
        ("fibonacci --piles 20 --most 1", json!([])),
        ("fibonacci --piles 4 --most 4", json!(["A1", "A4"])),
        (MEDLEY, json!(["A3", "B4", "C5"])),
    ] {
        assert_eq!(ana.json(&format!("solve {position}"))["moves"], moves, "{position}");
    }
}

#[test]
fn whatever_will_not_do_exits_2_with_the_reason() {
    let ana = User::new("Ana");
    ana.write("hw.py", "def computer_turn(pile):\n    return 1\n");
    for (arguments, cause) in [
        ("halves --piles 1", "2 or more"),
        ("halves --take 1-3", "cannot be changed"),
        ("fibonacci --last wins", "always wins"),
        ("medley --piles 3,4 --take 1-3/half/any", "2 piles and 3 rules"),
        ("medley --take 1-3", "a rule for each"),
        ("classic --take any/half/any", "is for medley"),
        ("solve medley --piles 3,4", "the rule of each"),
        ("solve halves --piles 9 --most 2", "--most is for solve fibonacci"),
        ("fibonacci --most 2", "--most is for solve fibonacci"),
        ("fibonacci --homework hw.py", "cannot play fibonacci"),
        ("medley --against hw.py", "cannot play medley"),
        ("grade fibonacci --homework hw.py", "cannot play fibonacci"),
        ("league fibonacci --homework hw.py --bot x", "cannot play fibonacci"),
    ] {
        ana.run(arguments, "").exits(2).notes(cause);
    }
    assert_eq!(ana.json("history")["games"], json!([]));
    ana.run("halves --piles 3 --against hw.py", "1\n").exits(0).prints("hw.py wins");
}

#[test]
fn a_bot_is_told_what_may_be_taken_on_its_turn() {
    let ana = User::new("Ana");
    let bot = python(&ana, "bot.py", "open('log', 'a', newline='').write(input() + '\\n')");
    for game in ["halves --piles 7", "fibonacci --piles 4", "medley --piles 2,5 --take 1-3/half"] {
        ana.run(&format!("{game} {bot}"), "").exits(1);
    }
    let log = std::fs::read_to_string(ana.home().join("log")).unwrap();
    let lines = [
        r#"{"piles":[7],"take":[1,2,3],"last":"loses"}"#,
        r#"{"piles":[4],"take":[1,2,3],"last":"wins"}"#,
        r#"{"piles":[2,5],"take":[1],"last":"wins","takes":[[1,2],[1,2]],"rules":["1-3","half"]}"#,
    ];
    assert_eq!(log.lines().collect::<Vec<_>>(), lines);
}

#[test]
fn a_perfect_bot_wins_every_drawn_start_and_tops_the_exam_and_the_league() {
    let ana = User::new("Ana");
    let perfect = python(&ana, "perfect.py", PERFECT);
    for game in ["halves", "fibonacci"] {
        ana.run(&format!("{game} --games 5 {perfect}"), "").exits(0).notes("Player 5, Computer 0");
        let graded = ana.run(&format!("grade {game} --json {perfect} {}", example()), "");
        let bots = &graded.exits(1).json()["bots"];
        assert_eq!([&bots[0]["passed"], &bots[1]["passed"]], [true, false]);
        assert_eq!(bots[1]["faults"][0]["takes"][0][0], 1);
        let league = ana.json(&format!("league {game} --seed 1 {} {perfect}", example()));
        assert!(league["standings"][0].to_string().contains("perfect.py"), "{league}");
    }
    ana.run(&format!("grade medley --level smart {}", example()), "").exits(0);
    let league = ana.json(&format!("league medley {0} {0}", example()));
    assert_eq!(league["takes"].as_array().unwrap().len(), 6);
}

#[test]
fn every_level_plays_each_game_to_its_end() {
    let ana = User::new("Ana");
    for (game, level) in GAMES.iter().cycle().zip(["random", "smart", "strong", "perfect"]) {
        ana.run(&format!("{game} --level {level} --games 3 {}", example()), "").exits(0);
    }
}

#[test]
fn a_killed_server_keeps_the_limit_and_the_drawn_rules_for_players_and_a_watcher() {
    let mut server = Server::start("");
    let [ana, ben, cleo] = ["Ana", "Ben", "Cleo"].map(|name| server.user(name));
    let (mut host, code) = ana.host("fibonacci --piles 9 --first me");
    let mut guest = ben.start(&format!("join {code}"));
    host.write("2\n");
    guest.out.wait_for("Take 1 to 4.");
    let dealt = cleo.run("medley --numbers", "").exits(1).out;
    server.restart();

    assert_eq!(cleo.run("resume --numbers", "").exits(1).out, dealt);
    cleo.start(&format!("watch {code}")).out.wait_for("(7)\nTake 1 to 4.");
    guest.write("5\n4\n");
    let ended = host.finish_with("3\n").exits(0).prints("(3)\nTake 1 to 3.").prints("Ana wins");
    assert_eq!(removals(&ended.out), ["2", "4", "3"]);
    guest.finish().exits(0).notes("takes 1 to 4 just now, not 5");
    assert_eq!(ana.json("review")["takes"], json!([[1, 2, 3, 4, 5, 6, 7, 8]]));
}

#[test]
fn the_lobbys_command_finds_someone_who_chose_each_piles_rule() {
    let server = Server::start("");
    let (ana, ben) = (server.user("Ana"), server.user("Ben"));
    let mut waiting = ana.start(&format!("match {MEDLEY} {}", example()));
    waiting.err.wait_for("Waiting");
    let command: Value = ben.json("lobby")["servers"][0]["waiting"][0]["command"].clone();
    let arguments = command.as_str().unwrap().trim_start_matches("nim-client ");
    ben.run(&format!("{arguments} {}", example()), "").exits(0).prints("take 1, 3 or 4");
    waiting.finish().exits(0).prints("take up to half (now 1 to 5)");
}

#[test]
fn both_games_of_a_pairing_have_the_same_drawn_rules() {
    let server = Server::start("");
    let [tess, ana, ben] = ["Tess", "Ana", "Ben"].map(|name| server.user(name));
    let code = tess.start("tournament new medley").out.after("Tournament code: ");
    let players = [&ana, &ben].map(|user| user.start(&format!("join {code} {}", example())));
    players.iter().for_each(|player| drop(player.err.wait_for("You are in tournament")));
    tess.run(&format!("tournament start {code}"), "").exits(0);
    let out = players[0].out.wait_for_times("Game Over!", 2);
    let starts: Vec<_> =
        out.split("-- Turn 1 --").skip(1).map(|it| it.split("\n\n").next()).collect();
    assert!(starts[0] == starts[1] && starts[0].unwrap().contains("take"), "{out}");
}

#[test]
fn a_round_of_a_stage_keeps_its_limit_between_runs() {
    let ana = User::new("Ana");
    ana.run("learn fibonacci", "4\n2\n").exits(0).prints("Try that one");
    let limit = |out: &str| out.lines().rfind(|line| line.starts_with("Take 1")).map(String::from);
    let [first, second] = [(); 2].map(|()| limit(&ana.run("learn fibonacci", "").exits(0).out));
    assert!(first.is_some() && first == second && first.as_deref() != Some("Take 1 to 6."));
    ana.run("learn medley", "B3\n").exits(0).prints("take any number").prints("Right!");
    for game in GAMES {
        ana.run(&format!("puzzle {game}"), "hint\n").exits(0).notes("Take ");
    }
}

#[tokio::test]
async fn a_program_plays_each_game_by_what_it_is_told_may_be_taken() {
    let server = Server::start("");
    let mut ana = nim_tests::player(&server.address, "Ana").await;
    for game in [GameKind::Halves, GameKind::Fibonacci, GameKind::Medley] {
        ana.play_computer(Setup { game: Some(game), ..Setup::default() }, None).await.unwrap();
        while let turn = ana.turn().await.unwrap()
            && turn.outcome.is_none()
        {
            let mut piles = (0..).zip(turn.takes().unwrap().listed());
            let (pile, count) = piles.find_map(|(pile, it)| Some((pile, *it.last()?))).unwrap();
            let greedy = ana.take(Wish { pile: Some(pile), count: count + 1 }).await;
            assert!(matches!(greedy, Err(nim_client::Error::Refused { .. })));
            ana.take(Wish { pile: Some(pile), count }).await.unwrap();
        }
    }
}
