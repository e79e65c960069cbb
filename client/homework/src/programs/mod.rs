//! Other programs as players: bots, and students' homework.

mod choice;
mod command;
mod homework;
mod loaded;

use std::path::{Path, PathBuf};
use std::time::Duration;

use nim_protocol::{GameKind, Rules, Takes, Wish, printable};
use nim_rules::Preset;

use self::command::Running;
pub(crate) use self::homework::Homework;
use self::loaded::Loaded;
use crate::context::Context;
use crate::error::Error;

/// Homework is loaded afresh after this much work, well before the sandbox would end it.
const LONGEST_SHIFT: Duration = Duration::from_secs(30);

/// Something that can be started as a bot.
#[derive(Clone)]
pub struct Program(Code);

#[derive(Clone)]
enum Code {
    /// A command for the shell.
    Command(String),
    /// A Python file, which knows nothing of us.
    Homework(Homework),
}

impl Program {
    /// A command for the shell.
    pub fn command(line: String) -> Self {
        Self(Code::Command(line))
    }

    /// Reads one file of Python, to be called through `function` or else the best that it has.
    ///
    /// Like [`Self::find_all`], this is a command's first step, and no part of parsing arguments.
    pub fn in_file(file: &Path, function: Option<&str>) -> Result<Self, Error> {
        let found =
            if file.is_file() { homework::find(&[file.into()], function)? } else { Vec::new() };
        let name = file.display();
        match <[_; 1]>::try_from(found) {
            Ok([only]) => Ok(Self(Code::Homework(only))),
            Err(_) => Err(Error::Usage(format!("{name} is not a file of Python; name one."))),
        }
    }

    /// Each of `commands`, and then the homework under `paths`, whose folders and zips this reads.
    pub fn find_all(
        commands: &[String],
        paths: &[PathBuf],
        function: Option<&str>,
    ) -> Result<Vec<Self>, Error> {
        let homework = homework::find(paths, function)?.into_iter().map(Code::Homework).map(Self);
        Ok(commands.iter().cloned().map(Self::command).chain(homework).collect())
    }

    /// Whether it is a student's Python, which can only play a game with one pile.
    pub fn is_homework(&self) -> bool {
        self.homework().is_some()
    }

    /// Refuses homework a game in which the one number that it is given does not say what may be taken.
    pub fn require_fit_for(&self, game: GameKind) -> Result<(), Error> {
        if !self.is_homework() || Preset::of(game).is_some_and(Preset::is_told_by_sizes) {
            return Ok(());
        }
        Err(Error::Usage(format!(
            "Homework cannot play {game}: it is told only the pile's size, and not what may be taken. A --bot can."
        )))
    }

    /// The student's file, unless it is a command.
    pub(crate) fn homework(&self) -> Option<&Homework> {
        if let Code::Homework(homework) = &self.0 { Some(homework) } else { None }
    }

    /// What to call it in a report.
    pub fn label(&self) -> String {
        match &self.0 {
            Code::Command(command) => command.clone(),
            Code::Homework(homework) => homework.label.clone(),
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
    pub(crate) cause: Cause,
}

impl BotError {
    /// A crash, after which the program is asked no more.
    pub fn fatal(said: &str, what: String) -> Self {
        Self { said: said.into(), what, survived: false, cause: Cause::Crash }
    }

    /// The same, put down to `cause`.
    pub(crate) fn of(self, cause: Cause) -> Self {
        Self { cause, ..self }
    }
}

/// A program that has been started, and ends when this is dropped. Seats, exams and leagues all
/// ask for moves through it, and any fault of the program's own shows only when it is asked.
pub struct Bot(Process);

enum Process {
    Command(Box<Running>),
    /// A command that could not be started, or has been ended.
    Gone(BotError),
    Homework(Box<Loaded>),
}

impl Bot {
    /// Starts `program` to play in a seat.
    pub async fn start(program: &Program, context: &Context) -> Result<Self, Error> {
        Self::seeded(program, context, rand::random()).await
    }

    /// The same, with homework's `random` starting from `seed`.
    pub(crate) async fn seeded(
        program: &Program,
        context: &Context,
        seed: u32,
    ) -> Result<Self, Error> {
        Ok(Self(match &program.0 {
            Code::Command(line) => Running::start(line, context.console)
                .map_or_else(Process::Gone, |running| Process::Command(running.into())),
            Code::Homework(homework) => {
                homework.untold.take().iter().for_each(|note| context.notice(note));
                Process::Homework(Loaded::new(homework, context.python().await?, seed).await.into())
            }
        }))
    }

    /// Asks for a move. `takes` are empty unless the piles have rules of their own.
    pub async fn ask(
        &mut self,
        rules: &Rules,
        piles: &[u32],
        takes: &Takes,
    ) -> Result<BotMove, BotError> {
        match &mut self.0 {
            Process::Command(running) => running.ask(rules, piles, takes).await,
            Process::Gone(error) => Err(error.clone()),
            Process::Homework(loaded) => loaded.ask(piles).await,
        }
    }

    /// Ends it. A command gets a moment to exit by itself.
    pub async fn dismiss(self) {
        if let Process::Command(running) = self.0 {
            running.dismiss().await;
        }
    }

    /// The functions in homework that could play. The first does, unless another is chosen.
    pub(crate) fn functions(&self) -> &[String] {
        if let Process::Homework(loaded) = &self.0 { loaded.functions() } else { &[] }
    }

    /// Has `function` play, if this is homework.
    pub(crate) fn choose(&mut self, function: &str) {
        if let Process::Homework(loaded) = &mut self.0 {
            loaded.function = function.into();
        }
    }

    /// Whether it is homework that has been loaded, and has the function that is to play.
    pub(crate) fn has_function(&self) -> bool {
        matches!(&self.0, Process::Homework(loaded) if loaded.can_play())
    }

    /// Has homework's `random` start from `seed` at its next move.
    pub(crate) fn reseed(&mut self, seed: u32) {
        if let Process::Homework(loaded) = &mut self.0 {
            loaded.next_seed = Some(seed);
        }
    }

    /// The time that counts against it: for homework, processor time alone.
    pub(crate) fn spent(&self) -> Duration {
        match &self.0 {
            Process::Command(running) => running.started.elapsed(),
            Process::Gone(_) => Duration::ZERO,
            Process::Homework(loaded) => loaded.spent,
        }
    }

    /// Ends a command that has gone wrong, since what it prints next would answer nothing.
    pub(crate) fn abandon_game(&mut self) {
        if let Process::Command(_) = self.0 {
            self.0 = Process::Gone(BotError::fatal("", "has been ended".into()));
        }
    }

    /// Whether to start its program again before another game.
    pub(crate) fn needs_restart(&self) -> bool {
        match &self.0 {
            Process::Command(_) => false,
            Process::Gone(_) => true,
            Process::Homework(loaded) => loaded.has_ended || loaded.spent > LONGEST_SHIFT,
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
