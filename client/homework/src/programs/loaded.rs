//! A student's file, loaded in the sandbox. `homework.py` is the other end.

use std::time::Duration;

use nim_protocol::Wish;
use serde::Deserialize;
use serde_json::json;

use super::homework::{BASIC, Homework, module_of};
use super::{BotError, BotMove, Cause, NoMove, shorten};
use crate::python::{Interpreter, Lost, Python, Workspace};

const SCRIPT: &str = include_str!("homework.py");
const MOST_REPORTED: usize = 300;

/// What Python found in a file.
#[derive(Clone, Default, Deserialize)]
pub(crate) struct Contents {
    /// Those of [`Homework::wanted`] that it has, in that order.
    pub(crate) functions: Vec<String>,
    /// Whether any of them is its own, and not imported.
    pub(crate) defines: bool,
    /// The modules that it imports from among the files in its copy.
    pub(crate) imports: Vec<String>,
    /// Why Python refuses the file, if it does.
    pub(crate) refusal: String,
    /// The first thing that went wrong while it was loaded, in brackets.
    aside: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Took(u32),
    Illegal(String),
    Fault(String),
    Fatal(String),
    Late(String),
}

#[derive(Deserialize)]
struct Call {
    outcome: Outcome,
    cpu_seconds: f64,
}

/// A file whose functions can be called. Its process and its copy go when this is dropped.
pub(crate) struct Loaded {
    pub(crate) contents: Contents,
    /// The processor time that its answers have taken.
    pub(crate) spent: Duration,
    /// Whether its process ended during a call, so that loading it again would help.
    pub(crate) has_ended: bool,
    /// What `random` is to start from at the next call.
    pub(crate) next_seed: Option<u32>,
    /// The process comes first, so that it has ended before its folder is deleted.
    process: Result<(Interpreter, Workspace), BotError>,
}

impl Loaded {
    /// Loads `homework`, whose `random` starts from `seed`. Any fault of its own shows when it is asked.
    pub(crate) async fn new(homework: &Homework, python: &Python, seed: u32) -> Self {
        let mut contents = Contents::default();
        let process = load(homework, python, seed, &mut contents).await;
        let process = process.map_err(|what| fatal(&what));
        Self { contents, spent: Duration::ZERO, has_ended: false, next_seed: None, process }
    }

    /// The function that plays for `homework`, whether or not it is there.
    pub(crate) fn best(&self, homework: &Homework) -> String {
        let found = self.contents.functions.last().map(String::as_str);
        found.or(homework.required()).unwrap_or(BASIC).into()
    }

    /// Asks `function` for a move.
    pub(crate) async fn ask(&mut self, function: &str, piles: &[u32]) -> Result<BotMove, NoMove> {
        let (interpreter, _) = self.process.as_mut().map_err(|error| error.clone())?;
        if !self.contents.functions.iter().any(|found| found == function) {
            let what = format!("has no function named {function}{}", self.contents.aside);
            return Err(fatal(&what).into());
        }
        let [pile] = piles else { return Err(fatal("can only play a game with one pile").into()) };
        let request = json!({"call": function, "pile": pile, "seed": self.next_seed.take()});
        let call = interpreter.ask(&request).await;
        self.has_ended = matches!(call, Err(_) | Ok(Call { outcome: Outcome::Late(_), .. }));
        let Call { outcome, cpu_seconds } = call.map_err(|lost| unanswered(&lost))?;
        let spent = Duration::try_from_secs_f64(cpu_seconds).unwrap_or_default();
        self.spent = self.spent.saturating_add(spent);
        match outcome {
            Outcome::Took(count) => {
                Ok(BotMove { said: count.to_string(), wish: Wish { pile: None, count } })
            }
            Outcome::Illegal(what) => {
                Err(BotError { survived: true, ..fatal(&what) }.of(Cause::Illegal))
            }
            Outcome::Late(what) => Err(fatal(&what).of(Cause::Timeout)),
            Outcome::Fault(what) => Err(BotError { survived: true, ..fatal(&what) }.into()),
            Outcome::Fatal(what) => Err(fatal(&what).into()),
        }
    }
}

async fn load(
    homework: &Homework,
    python: &Python,
    seed: u32,
    contents: &mut Contents,
) -> Result<(Interpreter, Workspace), String> {
    let Homework { handin, file, .. } = homework;
    let file = file.as_ref().ok_or_else(|| format!("has no Python to run ({})", handin.found()))?;
    let files = handin.files().map_err(|why| format!("could not be read ({why})"))?;
    let workspace =
        python.workspace(&files).map_err(|why| format!("could not be copied ({why})"))?;
    let unloaded = |lost| format!("could not be loaded ({lost})");
    let mut interpreter = workspace.start(SCRIPT).await.map_err(unloaded)?;
    let request = json!({"load": file, "functions": homework.wanted(), "seed": seed});
    *contents = interpreter.ask(&request).await.map_err(unloaded)?;
    contents.imports.retain(|name| files.keys().any(|key| key != file && module_of(key) == name));
    match contents.refusal.as_str() {
        "" => Ok((interpreter, workspace)),
        why => Err(format!("could not be loaded ({why})")),
    }
}

fn unanswered(lost: &Lost) -> NoMove {
    match lost {
        Lost::Exited => fatal("ended the program instead of returning a number").into(),
        Lost::OutOfTime => fatal(&format!("gave no answer ({lost})")).of(Cause::Timeout),
        Lost::Failed(_) => fatal(&format!("gave no answer ({lost})")).into(),
    }
}

fn fatal(what: &str) -> BotError {
    let line = what.split_whitespace().collect::<Vec<_>>().join(" ");
    BotError::fatal("", shorten(line.as_bytes(), MOST_REPORTED))
}
