//! Other programs as players: bots, and students' homework.

mod aside;
mod command;
mod homework;
mod loaded;

use nim_protocol::{Rules, Wish, printable};

pub(crate) use self::aside::asides;
pub(crate) use self::command::Running;
pub(crate) use self::homework::{ADVANCED, BASIC, Homework, homework_file, homework_to_grade};
pub(crate) use self::loaded::{Contents, Loaded, python};
use crate::failure::Failure;

/// Something that can be started as a bot.
#[derive(Clone)]
pub(crate) enum Program {
    /// A command for the shell.
    Command(String),
    /// A Python file, which knows nothing of us.
    Homework(Homework),
}

impl Program {
    /// What to call it in a report.
    pub(crate) fn label(&self) -> String {
        match self {
            Self::Command(command) => command.clone(),
            Self::Homework(homework) => homework.label.clone(),
        }
    }
}

/// A move, and how the program spelled it.
pub(crate) struct Reply {
    pub(crate) said: String,
    pub(crate) wish: Wish,
}

/// The kinds of failure to move.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cause {
    /// It answered, but with no legal move.
    Illegal,
    Crash,
    Timeout,
}

/// Why there is no move.
#[derive(Clone)]
pub(crate) struct BotError {
    /// What the program printed, cut short; empty if nothing.
    pub(crate) said: String,
    /// Reads on from "it".
    pub(crate) what: String,
    /// Whether it can still be asked about other positions.
    pub(crate) survived: bool,
}

impl BotError {
    /// One after which the program is asked no more.
    pub(crate) fn fatal(said: &str, what: String) -> Self {
        Self { said: said.into(), what, survived: false }
    }

    /// The same, put down to `cause`.
    pub(crate) fn of(self, cause: Cause) -> NoMove {
        NoMove { cause, error: self }
    }
}

/// An error, and its kind.
pub(crate) struct NoMove {
    pub(crate) cause: Cause,
    pub(crate) error: BotError,
}

impl From<BotError> for NoMove {
    fn from(error: BotError) -> Self {
        error.of(Cause::Crash)
    }
}

impl From<BotError> for Failure {
    fn from(error: BotError) -> Self {
        Self::Unfinished(format!("The bot {}; fix that and try again.", error.what))
    }
}

/// A program that has been started, and ends when this is dropped.
pub(crate) enum Bot {
    Command(Box<Running>),
    /// A file, and the function in it that plays.
    Homework(Box<Loaded>, String),
}

impl Bot {
    /// Starts `program` to play in a seat. Only homework is ever `sandboxed`.
    pub(crate) async fn start(program: &Program, sandboxed: bool) -> Result<Self, Failure> {
        Ok(match program {
            Program::Command(line) => Self::Command(Running::start(line)?.into()),
            Program::Homework(homework) => {
                let loaded = Loaded::new(homework, python(sandboxed).await?, rand::random()).await;
                let function = loaded.best(homework);
                Self::Homework(loaded.into(), function)
            }
        })
    }

    /// Asks for a move.
    pub(crate) async fn ask(&mut self, rules: &Rules, piles: &[u32]) -> Result<Reply, BotError> {
        let reply = match self {
            Self::Command(running) => running.ask(rules, piles).await,
            Self::Homework(loaded, function) => loaded.ask(function, piles).await,
        };
        reply.map_err(|no_move| no_move.error)
    }

    /// The time that counts against it: for homework, processor time alone.
    pub(crate) fn spent(&self) -> std::time::Duration {
        match self {
            Self::Command(running) => running.started.elapsed(),
            Self::Homework(loaded, _) => loaded.spent,
        }
    }

    /// Ends it. A command gets a moment to exit by itself.
    pub(crate) async fn dismiss(self) {
        if let Self::Command(running) = self {
            running.dismiss().await;
        }
    }
}

fn shorten(output: &[u8], most: usize) -> String {
    let text = printable(&String::from_utf8_lossy(output));
    let text = text.trim();
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}
