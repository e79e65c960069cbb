//! Other programs as players: bots, and students' homework.

mod aside;
mod command;
mod homework;
mod loaded;

use std::path::{Path, PathBuf};

use nim_protocol::{Rules, Wish, printable};

pub(crate) use self::aside::asides;
pub(crate) use self::command::Running;
pub(crate) use self::homework::{ADVANCED, BASIC, Homework};
pub(crate) use self::loaded::{Contents, Loaded};
use crate::context::Context;
use crate::error::Error;

/// Something that can be started as a bot.
#[derive(Clone)]
pub struct Program(pub(crate) Kind);

#[derive(Clone)]
pub(crate) enum Kind {
    /// A command for the shell.
    Command(String),
    /// A Python file, which knows nothing of us.
    Homework(Homework),
}

impl Program {
    /// A command for the shell.
    pub fn command(line: String) -> Self {
        Self(Kind::Command(line))
    }

    /// Reads one file of Python, to be called through `function` or else the best that it has.
    ///
    /// Like [`Self::find_all`], this is a command's first step, and no part of parsing arguments.
    pub fn in_file(file: &Path, function: Option<&str>) -> Result<Self, Error> {
        homework::homework_file(file, function)
    }

    /// Each of `commands`, and then the homework under `paths`, whose folders and zips this reads.
    pub fn find_all(
        commands: &[String],
        paths: &[PathBuf],
        function: Option<&str>,
    ) -> Result<Vec<Self>, Error> {
        let homework = homework::homework_to_grade(paths, function)?;
        Ok(commands.iter().cloned().map(Self::command).chain(homework).collect())
    }

    /// Whether it is a student's Python, which can only play a game with one pile.
    pub fn is_homework(&self) -> bool {
        matches!(self.0, Kind::Homework(_))
    }

    /// What to call it in a report.
    pub fn label(&self) -> String {
        match &self.0 {
            Kind::Command(command) => command.clone(),
            Kind::Homework(homework) => homework.label.clone(),
        }
    }
}

/// A move, and how the program spelled it.
pub struct BotMove {
    /// What the program printed or returned.
    pub said: String,
    /// The move, which may be against the rules.
    pub wish: Wish,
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
pub struct BotError {
    /// What the program printed, cut short; empty if nothing.
    pub said: String,
    /// Reads on from "it".
    pub what: String,
    /// Whether it can still be asked about other positions.
    pub(crate) survived: bool,
}

impl BotError {
    /// One after which the program is asked no more.
    pub fn fatal(said: &str, what: String) -> Self {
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

impl From<BotError> for Error {
    fn from(error: BotError) -> Self {
        Self::Unfinished(format!("The bot {}; fix that and try again.", error.what))
    }
}

/// A program that has been started, and ends when this is dropped.
pub struct Bot(pub(crate) Process);

pub(crate) enum Process {
    Command(Box<Running>),
    /// A file, and the function in it that plays.
    Homework(Box<Loaded>, String),
}

impl Bot {
    /// Starts `program` to play in a seat.
    pub async fn start(program: &Program, context: &Context) -> Result<Self, Error> {
        Ok(Self(match &program.0 {
            Kind::Command(line) => Process::Command(Running::start(line, context.console)?.into()),
            Kind::Homework(homework) => {
                let loaded = Loaded::new(homework, context.python().await?, rand::random()).await;
                let function = loaded.best(homework);
                Process::Homework(loaded.into(), function)
            }
        }))
    }

    /// Asks for a move.
    pub async fn ask(&mut self, rules: &Rules, piles: &[u32]) -> Result<BotMove, BotError> {
        let reply = match &mut self.0 {
            Process::Command(running) => running.ask(rules, piles).await,
            Process::Homework(loaded, function) => loaded.ask(function, piles).await,
        };
        reply.map_err(|no_move| no_move.error)
    }

    /// The time that counts against it: for homework, processor time alone.
    pub(crate) fn spent(&self) -> std::time::Duration {
        match &self.0 {
            Process::Command(running) => running.started.elapsed(),
            Process::Homework(loaded, _) => loaded.spent,
        }
    }

    /// Ends it. A command gets a moment to exit by itself.
    pub async fn dismiss(self) {
        if let Process::Command(running) = self.0 {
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
