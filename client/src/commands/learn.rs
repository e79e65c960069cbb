//! `learn`: the course, stage by stage.

use clap::Args;
use nim_protocol::{StageInfo, Topic};
use serde_json::json;

use super::flags::WithFlags;
use super::user::User;
use super::{report, servers};
use crate::console::Stdin;
use crate::failure::Failure;
use crate::net::question;
use crate::practice::{Practice, wording};

/// Its arguments.
#[derive(Args)]
#[command(flags = "name numbers json")]
pub(crate) struct Learn {
    /// A stage's name or number [default: the first that is not done]
    stage: Option<String>,
    #[arg(from_global)]
    numbers: bool,
    #[arg(from_global)]
    json: bool,
}

impl Learn {
    /// Plays the course from the stage, or from the first that is not done. With `--json`, lists it.
    pub(super) async fn run(self, user: &User) -> Result<(), Failure> {
        let identity = if self.json { user.as_known() } else { user.as_named() };
        let mut connection = servers::open_to_practise(identity, user).await?;
        if !self.json {
            user.data.set_last_location(&connection.location());
        }
        let stages = connection.ask(question::course()).await?;
        let first_open = stages.iter().find(|stage| !stage.done).map(|stage| stage.stage.as_str());
        let Some(stage) = self.stage.as_deref().or(first_open).filter(|_| !self.json) else {
            let to_json = |info: &StageInfo| json!({"stage": info.stage, "title": info.title, "done": info.done});
            let document = || json!({"stages": stages.iter().map(to_json).collect::<Vec<_>>()});
            let advice = "You have done the whole course. nim-client learn STAGE plays one again.";
            let lines = || [wording::path(&stages, None), vec![advice.into()]].concat();
            return report::print(self.json, document, lines);
        };
        let mut stdin = Stdin::start()?;
        let mut practice = Practice::new(connection, &mut stdin, self.numbers);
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
}
