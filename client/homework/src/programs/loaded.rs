//! A student's file, loaded in the sandbox. `homework.py` is the other end.

use std::time::Duration;

use nim_protocol::Wish;
use serde::Deserialize;
use serde_json::json;

use super::homework::Homework;
use super::{BotError, BotMove, Cause, shorten};
use crate::python::{Lost, Python, Runner};

const SCRIPT: &str = include_str!("homework.py");
const MOST_REPORTED: usize = 300;

/// What Python found in a file.
#[derive(Default, Deserialize)]
struct Contents {
    /// Those of its task's functions that it has, the best first.
    functions: Vec<String>,
    /// Why Python refuses the file, if it does.
    refusal: String,
    /// The first thing that went wrong while it was loaded, in brackets.
    remark: String,
}

/// What came of calling a function.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Returned {
    Took(u32),
    Illegal(String),
    Fault(String),
    Fatal(String),
    Late(String),
}

#[derive(Deserialize)]
struct Response {
    outcome: Returned,
    cpu_seconds: f64,
}

/// A file whose functions can be called. Its process and its copy go when this is dropped.
pub(super) struct Loaded {
    /// The function that plays, whether or not it is there.
    pub(super) function: String,
    /// The processor time that its answers have taken.
    pub(super) spent: Duration,
    /// Whether its process ended during a call, so that loading it again would help.
    pub(super) has_ended: bool,
    /// What `random` is to start from at the next call.
    pub(super) next_seed: Option<u32>,
    contents: Contents,
    runner: Result<Runner, BotError>,
}

impl Loaded {
    /// Loads `homework`, whose `random` starts from `seed`. Any fault of its own shows when it is asked.
    pub(super) async fn new(homework: &Homework, python: &Python, seed: u32) -> Self {
        let mut contents = Contents::default();
        let runner = load(homework, python, seed, &mut contents).await.map_err(|what| fatal(&what));
        let function = homework.played_by(&contents.functions).into();
        Self {
            function,
            spent: Duration::ZERO,
            has_ended: false,
            next_seed: None,
            contents,
            runner,
        }
    }

    /// Those of its task's functions that it has, the best first.
    pub(super) fn functions(&self) -> &[String] {
        &self.contents.functions
    }

    /// Whether it has been loaded, and has the function that is to play.
    pub(super) fn can_play(&self) -> bool {
        self.runner.is_ok() && self.functions().contains(&self.function)
    }

    /// Asks for a move.
    pub(super) async fn ask(&mut self, piles: &[u32]) -> Result<BotMove, BotError> {
        let Self { function, contents, .. } = self;
        let runner = self.runner.as_mut().map_err(|error| error.clone())?;
        if !contents.functions.contains(function) {
            return Err(fatal(&format!("has no function named {function}{}", contents.remark)));
        }
        let [pile] = piles else { return Err(fatal("can only play a game with one pile")) };
        let request = json!({"call": function, "pile": pile, "seed": self.next_seed.take()});
        let Response { outcome, cpu_seconds } = match runner.ask(&request).await {
            Ok(response) => response,
            Err(lost) => return Err(self.end(unanswered(&lost))),
        };
        let spent = Duration::try_from_secs_f64(cpu_seconds).unwrap_or_default();
        self.spent = self.spent.saturating_add(spent);
        let survived = |what: &str| BotError { survived: true, ..fatal(what) };
        Err(match outcome {
            Returned::Took(count) => {
                return Ok(BotMove { said: count.to_string(), wish: Wish { pile: None, count } });
            }
            Returned::Illegal(what) => survived(&what).of(Cause::Illegal),
            Returned::Fault(what) => survived(&what),
            Returned::Fatal(what) => fatal(&what),
            Returned::Late(what) => self.end(fatal(&what).of(Cause::Timeout)),
        })
    }

    fn end(&mut self, error: BotError) -> BotError {
        (self.has_ended, self.runner) = (true, Err(error.clone()));
        error
    }
}

async fn load(
    homework: &Homework,
    python: &Python,
    seed: u32,
    contents: &mut Contents,
) -> Result<Runner, String> {
    let submission = homework.handin.read();
    let Some(file) = &homework.file else {
        return Err(format!("has no Python to run ({})", submission.found()));
    };
    if let Some(why) = &submission.trouble {
        return Err(format!("could not be read ({why})"));
    }
    let mut runner =
        python.runner(SCRIPT, &submission).map_err(|why| format!("could not be copied ({why})"))?;
    let request = json!({"load": file, "functions": homework.task().functions(), "seed": seed});
    *contents =
        runner.ask(&request).await.map_err(|lost| format!("could not be loaded ({lost})"))?;
    match contents.refusal.as_str() {
        "" => Ok(runner),
        why => Err(format!("could not be loaded ({why})")),
    }
}

fn unanswered(lost: &Lost) -> BotError {
    match lost {
        Lost::Exited => fatal("ended the program instead of returning a number"),
        Lost::OutOfTime => fatal(&format!("gave no answer ({lost})")).of(Cause::Timeout),
        Lost::Failed(_) => fatal(&format!("gave no answer ({lost})")),
    }
}

fn fatal(what: &str) -> BotError {
    let line = what.split_whitespace().collect::<Vec<_>>().join(" ");
    BotError::fatal("", shorten(line.as_bytes(), MOST_REPORTED))
}
