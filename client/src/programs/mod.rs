//! Other programs as players: bots, and students' homework.

mod bot;
mod homework;

use std::path::PathBuf;

use nim_protocol::Level;

pub(crate) use self::bot::{Bot, BotError, Reply};
pub(crate) use self::homework::{homework_file, homework_folder};

/// Something that can be started as a bot.
#[derive(Clone)]
pub(crate) enum Program {
    /// A command for the shell.
    Command(String),
    /// A function in a Python file, which knows nothing of us.
    Homework { file: PathBuf, function: String },
}

impl Program {
    /// What to call it in a report.
    pub(crate) fn label(&self) -> String {
        match self {
            Self::Command(command) => command.clone(),
            Self::Homework { file, .. } => file.display().to_string(),
        }
    }

    /// The standard that its function's name promises, if any.
    pub(crate) fn promised_level(&self) -> Option<Level> {
        match self {
            Self::Homework { function, .. } if function == homework::BASIC => Some(Level::Random),
            Self::Homework { function, .. } if function == homework::ADVANCED => Some(Level::Smart),
            _ => None,
        }
    }
}
