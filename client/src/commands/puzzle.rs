//! `puzzle`: one position after another, each with a winning move to find.

use clap::Args;
use nim_protocol::{GameKind, Task, Topic};

use super::flags::WithFlags;
use super::user::User;
use super::{rules, servers};
use crate::console::Stdin;
use crate::draw;
use crate::failure::Failure;
use crate::practice::Practice;

/// Its arguments.
#[derive(Args)]
#[command(flags = "name games numbers", after_help = rules::games_help())]
pub(crate) struct Puzzle {
    /// One of the games below
    game: Option<GameKind>,
    #[arg(from_global)]
    games: Option<u32>,
    #[arg(from_global)]
    numbers: bool,
}

impl Puzzle {
    /// Sets them until the player stops, or has done `--games` of them.
    pub(super) async fn run(self, user: &User) -> Result<(), Failure> {
        let connection = servers::open_to_practise(user.as_named(), user).await?;
        user.data.set_last_location(&connection.location());
        let mut stdin = Stdin::start()?;
        let mut practice = Practice::new(connection, &mut stdin, self.numbers);
        let topic = Topic::Puzzles(self.game.map(|game| game.to_string()).unwrap_or_default());
        let mut exercise = practice.open(&topic).await?;
        practice.notices(draw::paragraph(&format!("{} {}", exercise.goal, exercise.rules.summary)));
        for answered in 1.. {
            let Some(ended) = practice.play_round(&topic, exercise).await? else {
                return match self.games.filter(|_| !practice.has_quit) {
                    Some(games) => Err(Failure::Unfinished(format!(
                        "Stopped after {} of {games} puzzles; nim-client puzzle goes on with your streak.",
                        answered - 1
                    ))),
                    None => practice.console.check(),
                };
            };
            practice.console.line(if ended.task == Task::Solved { "Solved" } else { "Not solved" });
            practice.explain_puzzle(&ended);
            if self.games == Some(answered) {
                break;
            }
            exercise = practice.go_on(&topic, ended.step).await?;
        }
        practice.console.check()
    }
}
