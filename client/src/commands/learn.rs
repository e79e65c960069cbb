//! `learn` and `puzzle`: the server sets each exercise and judges it, and this shows them.

use nim_protocol::{StageInfo, Task, Topic};
use serde_json::json;

use crate::commands::Invocation;
use crate::console::Stdin;
use crate::draw;
use crate::failure::Failure;
use crate::net::{Connection, Identity, question};
use crate::practice::{Practice, wording};

/// Plays the course from `stage`, or from the first that is not done. With `--json`, lists it.
pub(crate) async fn learn(stage: Option<&str>, invocation: &Invocation) -> Result<(), Failure> {
    let mut connection = open(invocation).await?;
    let stages = connection.ask(question::course()).await?;
    let first_open = stages.iter().find(|stage| !stage.done).map(|stage| stage.stage.as_str());
    let Some(stage) = stage.or(first_open).filter(|_| !invocation.json) else {
        let to_json =
            |info: &StageInfo| json!({"stage": info.stage, "title": info.title, "done": info.done});
        let document = || json!({"stages": stages.iter().map(to_json).collect::<Vec<_>>()});
        let advice = "You have done the whole course. nim-client learn STAGE plays one again.";
        let lines = || [wording::path(&stages, None), vec![advice.into()]].concat();
        return super::report::print(invocation, document, lines);
    };
    let mut stdin = Stdin::start()?;
    let mut practice = Practice::new(connection, &mut stdin, invocation.numbers);
    let mut topic = Topic::Stage(stage.into());
    let mut exercise = practice.open(&topic).await?;
    wording::path(&stages, Some(&exercise.title))
        .iter()
        .for_each(|line| practice.console.line(line));
    loop {
        practice.introduce(&exercise);
        let passed = loop {
            let Some(ended) = practice.play_round(&topic, exercise).await? else {
                practice
                    .console
                    .notice("Your progress is kept; nim-client learn goes on from here.");
                return practice.console.check();
            };
            practice.say(&wording::round_result(&ended));
            practice.show_miss(&ended);
            match ended.passed {
                Some(passed) => break passed,
                None => exercise = practice.go_on(&topic, ended.step).await?,
            }
        };
        practice.say(&wording::passed(&passed));
        match passed.next {
            Some(next) if practice.wants_to_go_on().await? => topic = Topic::Stage(next),
            _ => return practice.console.check(),
        }
        exercise = practice.open(&topic).await?;
    }
}

/// Sets one puzzle after another.
pub(crate) async fn puzzle(invocation: &Invocation) -> Result<(), Failure> {
    let (connection, mut stdin) = (open(invocation).await?, Stdin::start()?);
    let mut practice = Practice::new(connection, &mut stdin, invocation.numbers);
    let topic =
        Topic::Puzzles(invocation.setup.game.map(|game| game.to_string()).unwrap_or_default());
    let mut exercise = practice.open(&topic).await?;
    practice.notices(draw::paragraph(&format!("{} {}", exercise.goal, exercise.rules.summary)));
    for answered in 1.. {
        let Some(ended) = practice.play_round(&topic, exercise).await? else {
            return match invocation.games.filter(|_| !practice.has_quit) {
                Some(games) => Err(Failure::Unfinished(format!(
                    "Stopped after {} of {games} puzzles; nim-client puzzle goes on with your streak.",
                    answered - 1
                ))),
                None => practice.console.check(),
            };
        };
        practice.console.line(if ended.task == Task::Solved { "Solved" } else { "Not solved" });
        practice.explain_puzzle(&ended);
        if invocation.games == Some(answered) {
            break;
        }
        exercise = practice.go_on(&topic, ended.step).await?;
    }
    practice.console.check()
}

async fn open(invocation: &Invocation) -> Result<Connection, Failure> {
    let identity =
        if invocation.json { Identity::of(&invocation.data) } else { invocation.identity() };
    let connection = super::history::open(identity, invocation).await?;
    if !connection.has_requests() {
        let server = connection.title();
        return Err(Failure::Unfinished(format!(
            "There are no lessons or puzzles on {server}; upgrade it, or name another with --server."
        )));
    } else if !invocation.json {
        invocation.data.set_last_location(&connection.location());
    }
    Ok(connection)
}
