//! The flags that name programs, and what `nim_homework` borrows from the client to run them.

use std::path::{Path, PathBuf};

use clap::Args;
use nim_homework::{Console, Context, Program};
use nim_protocol::GameKind;

use super::grammar::misuse;
use crate::console::{self, columns};
use crate::draw::{HEADING, paint};
use crate::failure::Failure;
use crate::game::prompt::{self, Input};

/// The programs that a command is given. No file is read until one is asked for.
#[derive(Args)]
pub(super) struct BotFlags {
    #[arg(from_global)]
    pub(super) bot: Vec<String>,
    #[arg(from_global)]
    pub(super) homework: Vec<PathBuf>,
    #[arg(from_global)]
    pub(super) function: Option<String>,
    #[arg(from_global)]
    no_sandbox: bool,
}

impl BotFlags {
    /// Whether no program is named.
    pub(super) fn is_empty(&self) -> bool {
        self.bot.is_empty() && self.homework.is_empty()
    }

    /// The game among `words`. The rest are added to the homework, if there is any.
    pub(super) fn take_words(&mut self, words: Vec<PathBuf>) -> Result<Option<GameKind>, Failure> {
        let mut game = None;
        for word in words {
            let text = word.to_string_lossy();
            match text.parse() {
                Ok(named) if game.is_none() => game = Some(named),
                _ if !self.homework.is_empty() => self.homework.push(word),
                Ok(_) => return Err(misuse(format!("'{text}' is a second game"))),
                Err(_) => {
                    return Err(misuse(format!(
                        "'{text}' is not a game, and a path needs --sheet or --homework"
                    )));
                }
            }
        }
        Ok(game)
    }

    /// Reads the homework in `file`.
    pub(super) fn read(&self, file: &Path) -> Result<Program, Failure> {
        Ok(Program::in_file(file, self.function.as_deref())?)
    }

    /// The program for a seat, if there is one.
    pub(super) fn one(&self) -> Result<Option<Program>, Failure> {
        let homework = self.homework.first().map(|file| self.read(file)).transpose()?;
        Ok(homework.or_else(|| self.bot.first().cloned().map(Program::command)))
    }

    /// Every program, through any folders and zips.
    pub(super) fn all(&self) -> Result<Vec<Program>, Failure> {
        Ok(Program::find_all(&self.bot, &self.homework, self.function.as_deref())?)
    }

    /// How they are to be run.
    pub(super) fn context(&self) -> Context {
        let console = Console {
            notice: console::notice,
            heading: |text| paint(HEADING, text),
            table: columns::align,
            read_move: |line, game| match prompt::parse(line, Some(game)) {
                Ok(Input::Move(wish)) => Some(wish),
                _ => None,
            },
        };
        Context::new(console, !self.no_sandbox)
    }
}
