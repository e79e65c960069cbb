//! Other programs as players: bots, and students' homework.

mod bot;
mod homework;

use std::path::PathBuf;

use nim_protocol::{GameKind, Level};

pub(crate) use self::bot::{Bot, Trouble};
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

/// "3 stones", or "piles of 3, 4, 5".
pub(crate) fn position(game: GameKind, piles: &[u32]) -> String {
    match piles {
        [size] => format!("{size} {}", game.unit(*size)),
        _ => {
            format!("piles of {}", piles.iter().map(u32::to_string).collect::<Vec<_>>().join(", "))
        }
    }
}
