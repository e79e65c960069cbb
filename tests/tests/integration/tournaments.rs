//! Tournaments, from terminals.

use nim_protocol::{ClientMessage, Refusal, ServerMessage};
use nim_tests::{Process, Raw, Server, User, random_token};
use serde_json::{Value, json};

use crate::TAKES_ONE;

/// The first mover wins, whatever anyone does.
const RULES: &str = "--piles 5 --take 1 --last wins";

fn new_tournament(organiser: &User, flags: &str) -> String {
    let made = organiser.run(&format!("tournament new {flags}"), "").exits(0);
    made.out.lines().find_map(|line| line.strip_prefix("Tournament code: ")).unwrap().into()
}

fn enter(user: &User, code: &str, flags: &str) -> Process {
    let client = user.start(&format!("join {code} {flags}"));
    client.err.wait_for("You are in tournament");
    client
}

fn column(report: &Value, key: &str) -> Vec<Value> {
    report["standings"].as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn a_person_and_a_bot_play_until_time_is_up_and_the_standings_are_exported() {
    let server = Server::start("");
    let [organiser, ana, bot] = ["Olga", "Ana", "=Bot"].map(|name| server.user(name));
    let code = new_tournament(&organiser, &format!("{RULES} --minutes 0.1"));
    let show = format!("tournament show {code}");
    let (mut person, mut program) = (enter(&ana, &code, ""), enter(&bot, &code, TAKES_ONE));
    assert_eq!(ana.json(&show)["state"], "waiting");
    ana.run(&format!("tournament start {code}"), "").exits(1).notes("not the organiser");
    organiser.run(&format!("tournament start {code}"), "").exits(0);

    person.write("1\n".repeat(20));
    let played = person
        .finish()
        .exits(0)
        .prints("Final standings")
        .notes("against =Bot (a bot)")
        .notes("Rank 1 of 2");
    program.finish().exits(0).prints("Final standings");
    let report = ana.json(&format!("{show} --csv out.csv"));
    let games = played.out.matches("Game Over!").count();
    assert_eq!(report["state"], "finished");
    assert_eq!(
        [column(&report, "points"), column(&report, "games")],
        [vec![json!(games / 2); 2], vec![json!(games); 2]]
    );
    let csv = std::fs::read_to_string(ana.home().join("out.csv")).unwrap();
    assert!(csv.contains("rank,name,bot,points,games") && csv.contains("1,'=Bot,true,"), "{csv}");
}

#[test]
fn programs_from_one_folder_play_on_through_a_crash() {
    let mut server = Server::start("");
    let teacher = server.user("Olga");
    let code = new_tournament(&teacher, RULES);
    let mut bots =
        ["A", "B", "C"].map(|name| enter(&teacher, &code, &format!("--name {name} {TAKES_ONE}")));
    teacher.run(&format!("tournament start {code}"), "").exits(0);
    bots[0].out.wait_for("Game Over!");
    server.restart();
    bots[2].out.wait_for("Game Over!");
    teacher.run(&format!("tournament stop {code}"), "").exits(0);
    let outputs = bots.each_mut().map(|bot| bot.finish().exits(0).out);

    server.restart();
    teacher.run("sign-in", "").notes("is Olga");
    let report = teacher.json(&format!("tournament show {code}"));
    assert_eq!((&report["state"], column(&report, "name").len()), (&json!("finished"), 3));
    for row in report["standings"].as_array().unwrap() {
        let name = row["name"].as_str().unwrap();
        let seen = &outputs[usize::from(name.as_bytes()[0] - b'A')];
        let counts =
            [format!("{name} wins"), "Game Over!".into()].map(|line| seen.matches(&line).count());
        assert_eq!([&row["points"], &row["games"]], counts.each_ref(), "{name}");
    }
}

#[test]
fn a_program_that_falls_short_loses_that_game_alone() {
    let server = Server::start("");
    let [olga, dee] = ["Olga", "Dee"].map(|name| server.user(name));
    dee.write("hw.py", "def computer_turn(n):\n    return 9\n");
    let classic = new_tournament(&olga, "classic");
    dee.run(&format!("join {classic} --homework hw.py"), "").exits(2).notes("one pile");
    assert_eq!(olga.json(&format!("tournament show {classic}"))["standings"], json!([]));

    let code = new_tournament(&olga, RULES);
    let (_good, mut bad) = (enter(&olga, &code, TAKES_ONE), enter(&dee, &code, "--homework hw.py"));
    olga.run(&format!("tournament start {code}"), "").exits(0);
    bad.out.wait_for_times("Olga wins (Dee resigned)", 2);
    olga.run(&format!("tournament stop {code}"), "").exits(0);
    bad.finish().exits(1).prints("Final standings").notes("against the rules");
}

#[test]
fn a_pupil_follows_the_class_to_its_tournament_and_an_outsider_cannot() {
    let server = Server::start("");
    let [teacher, pupil, outsider] = ["Olga", "login", "Otto"].map(|name| server.user(name));
    let made = teacher.run("class new Seven", "").exits(0);
    let class = made.out.lines().find_map(|line| line.strip_prefix("Class code: ")).unwrap();
    pupil.run(&format!("join {class} --name Ana"), "").exits(0);
    outsider.run(&format!("tournament new --class {class}"), "").exits(1).notes("not the teacher");
    let code = new_tournament(&teacher, &format!("--class {class}"));

    let _entered = enter(&pupil, &code, "");
    outsider.run(&format!("join {code}"), "").exits(1).notes("for one class");
    let names = |user: &User| column(&user.json(&format!("tournament show {code}")), "name");
    assert_eq!([names(&teacher), names(&outsider)], [["Ana"], ["Pupil"]]);
}

#[test]
fn what_makes_no_tournament_is_refused_with_its_cause() {
    let server = Server::start("");
    let olga = server.user("Olga");
    for (arguments, cause) in [
        ("tournament new --first me", "--first"),
        ("tournament new --minutes 0", "0.1 to 360"),
        ("tournament new --minutes nan", "0.1 to 360"),
        ("tournament new --piles 4", "not at once"),
        ("match --minutes 5", "tournament new"),
    ] {
        olga.run(arguments, "").exits(2).notes(cause);
    }
    olga.run("tournament show ZZZZZ", "").exits(1).notes("no tournament ZZZZZ");

    let code = new_tournament(&olga, "").parse().unwrap();
    let refusal = Raw::new_player(&server.address, "Old")
        .ask(&ClientMessage::Join { token: random_token(), code });
    assert!(
        matches!(&refusal, ServerMessage::Refused { reason: Refusal::NoSuchRoom, text } if text.contains("upgrade"))
    );
}
