//! `learn` and `puzzle`.

use nim_tests::{Process, Server, User};
use serde_json::json;

const PROMPTS: [&str; 4] = ["like to remove? ", "(like B2)? ", "first or second? ", "(like 2 9)? "];

/// Waits for the prompt after `answered` others, and returns all that was printed.
fn next_prompt(client: &Process, answered: usize) -> String {
    let prompts =
        |out: &str| PROMPTS.iter().map(|prompt| out.matches(prompt).count()).sum::<usize>();
    client
        .out
        .wait_until("a prompt", |out| prompts(out) > answered || out.contains("was the last stage"))
}

/// The piles under the latest heading, as `--numbers` words them.
fn piles(out: &str) -> String {
    let board =
        out.rsplit(" --\n").next().unwrap().split("\n\n").next().unwrap().replace('\n', " ");
    let numbers = |line: &str| -> Vec<u32> {
        line.split(|c: char| !c.is_ascii_digit()).filter_map(|word| word.parse().ok()).collect()
    };
    let sizes: Vec<u32> = match board.split_once("Without a partner") {
        Some((bundles, _)) => bundles
            .split_terminator('.')
            .filter(|row| row.contains("splits"))
            .map(|row| numbers(row).iter().sum())
            .collect(),
        None => numbers(&board),
    };
    sizes.iter().map(u32::to_string).collect::<Vec<_>>().join(",")
}

/// The arguments of `solve` for the latest board, if its piles have rules of their own.
fn with_own_rules(out: &str) -> Option<String> {
    let board = out.rsplit(" --\n").next()?.split("\n\n").next()?;
    let words: Vec<&str> = board.split_whitespace().collect();
    let most = words.last()?.trim_end_matches('.');
    match words[..] {
        [size, "slices", ..] => return Some(format!("halves --piles {size}")),
        [size, "shell" | "shells", ..] => {
            return Some(format!("fibonacci --piles {size} --most {most}"));
        }
        _ => {}
    }
    let pile = |line: &str| {
        let (size, rule) = line[1..].trim().split_once(" gem")?;
        let rule = rule.split_once("take ")?.1.split(" (").next()?;
        Some((size.to_string(), rule.replace("any number", "any").replace("up to ", "")))
    };
    let (sizes, rules): (Vec<_>, Vec<_>) = board.lines().map(pile).collect::<Option<_>>()?;
    Some(format!("medley --piles {} --take '{}'", sizes.join(","), rules.join("/")))
}

/// What the solver would type at the prompt that `out` ends with.
fn by_solver(out: &str, solver: &User) -> String {
    if let Some(position) = with_own_rules(out) {
        return solver.json(&format!("solve {position}"))["moves"][0].as_str().unwrap().into();
    }
    let rules = out.rsplit("\nTake ").next().unwrap().split("\n--").next().unwrap();
    let take = rules.split(" stones").next().unwrap().split(" balls").next().unwrap();
    let take = if take.starts_with("any") {
        "any".into()
    } else {
        take.replace(" to ", "-").replace(" or ", ",").replace(' ', "")
    };
    let last = if rules.contains("leave exactly") { "loses" } else { "wins" };
    let solve =
        |piles: &str| solver.json(&format!("solve --piles {piles} --take {take} --last {last}"));
    let prompt = out.lines().last().unwrap();
    if let Some(highest) = prompt.strip_prefix("Which numbers from 1 to ") {
        let sizes = (1..=highest[..2].trim().parse::<u32>().unwrap()).map(|size| size.to_string());
        return sizes.filter(|size| solve(size)["winning"] == false).collect::<Vec<_>>().join(" ");
    }
    match (prompt.contains("first or second"), solve(&piles(out))["moves"][0].as_str()) {
        (true, best) => best.map_or("second", |_| "first").into(),
        (false, best) => best.unwrap_or_else(|| panic!("no winning move in {out}")).into(),
    }
}

#[test]
fn the_solver_completes_the_course_across_a_crash_and_no_standing_changes() {
    let mut server = Server::start("");
    let (ana, solver) = (server.user("Ana"), User::new("solver"));
    let stages = ana.json("learn")["stages"].clone();
    assert_eq!(stages[0], json!({"stage": "six", "title": "Six stones", "done": false}));
    let mut client = ana.start("learn --numbers");
    for answered in 0.. {
        let out = next_prompt(&client, answered);
        if out.contains("was the last stage") {
            break;
        } else if answered == 5 {
            server.restart();
        }
        client.write(by_solver(&out, &solver) + "\n");
    }
    let out = client.finish().exits(0).out;
    assert_eq!(out.matches("Stage done!").count(), stages.as_array().unwrap().len());
    assert!(!out.contains("Invalid") && !out.contains("Try that"), "{out}");
    server.restart();
    assert!(
        ana.json("learn")["stages"].as_array().unwrap().iter().all(|stage| stage["done"] == true)
    );
    ana.run("learn", "").exits(0).prints("done the whole course");
    assert_eq!(server.user("Ben").json("learn")["stages"], stages);
    assert_eq!(
        (&ana.json("leaderboard")["players"], &ana.json("history")["games"]),
        (&json!([]), &json!([]))
    );
}

#[test]
fn a_wrong_answer_is_punished_and_put_again_also_after_leaving() {
    let ana = User::new("Ana");
    ana.run("learn", "4\nsix\n1\n")
        .exits(0)
        .prints("> [ ]  1. Six stones")
        .prints("Player removes 1\nComputer removes 1\nYou left 5 stones")
        .notes("A move takes 1 to 3, not 4.")
        .notes("Your progress is kept");
    ana.run("learn six", "hint\n")
        .exits(0)
        .prints("-- Turn 1 --\nOOOOOO\n")
        .notes("Take 2 to leave 4.");
    ana.run("learn nonsense", "").exits(2).notes("Its stages are six, first-or-second");
}

#[test]
fn puzzles_keep_a_streak_and_a_best_and_explain_a_miss() {
    let (ana, solver) = (User::new("Ana"), User::new("solver"));
    let mut client = ana.start("puzzle balls --numbers --games 4");
    for answered in 0..4 {
        let pile: u32 = piles(&next_prompt(&client, answered)).parse().unwrap();
        let best = pile % 5;
        client.write(format!("{}\n", if answered < 3 { best } else { 1 + u32::from(best == 1) }));
    }
    let done = client
        .finish()
        .exits(0)
        .notes("Streak: 3. Best: 3.")
        .notes("Streak: 0. Best: 3.")
        .notes("groups of 5");
    let verdicts: Vec<&str> = done.out.lines().filter(|line| line.ends_with("olved")).collect();
    assert_eq!(verdicts, ["Solved", "Solved", "Solved", "Not solved"]);

    let left = ana.run("puzzle classic --numbers --games 2", "").exits(1).notes("0 of 2");
    let best =
        solver.json(&format!("solve classic --piles {}", piles(&left.out)))["moves"][0].clone();
    ana.run("puzzle classic", format!("{}\n", best.as_str().unwrap()))
        .exits(0)
        .prints("\nSolved\n");
}
