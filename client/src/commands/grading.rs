//! The two forms of `grade`: with a sheet, and with programs and a game.

use std::path::PathBuf;

use nim_protocol::GameKind;

use super::flags::Flags;
use super::{ClassCommand, Command, TournamentCommand, misuse};
use crate::console;
use crate::failure::Failure;

/// A sheet, and what to do with it.
pub(crate) struct Marking {
    /// A built-in sheet's name, or a file.
    pub(crate) sheet: PathBuf,
    /// What to mark. There is nothing when the sheet is only to be printed.
    pub(crate) paths: Vec<PathBuf>,
    pub(crate) csv: Option<PathBuf>,
    pub(crate) feedback: Option<PathBuf>,
}

/// What `--sheet` and the flags that go with it ask for.
pub(super) fn read_marking(
    flags: &Flags,
    word: &str,
    command: &Command,
) -> Result<Option<Marking>, Failure> {
    let is_report = matches!(
        command,
        Command::Class(ClassCommand::Report { .. })
            | Command::League(_)
            | Command::Tournament(TournamentCommand::Show(_))
    );
    let output = first_given(&[
        ("--csv", flags.csv.is_some() && !is_report),
        ("--feedback", flags.feedback.is_some()),
    ]);
    let (sheet, paths) = match (&flags.sheet, command) {
        (Some(sheet), Command::Grade(graded)) => (sheet.clone(), graded.words.clone()),
        (Some(_), _) => return Err(misuse(format!("--sheet is for grade, and not for {word}"))),
        (None, _) => {
            let stray = output.or(flags.print.then_some("--print"));
            return stray
                .map_or(Ok(None), |flag| Err(misuse(format!("{flag} is for grade --sheet"))));
        }
    };
    let program = first_given(&[
        ("--bot", !flags.bot.is_empty()),
        ("--homework", !flags.homework.is_empty()),
    ]);
    let beside_print =
        output.or(first_given(&[("--json", flags.json), ("PATH", !paths.is_empty())]));
    if let Some(flag) = program {
        return Err(misuse(format!("--sheet takes no {flag}, only the paths to mark")));
    } else if let Some(extra) = beside_print.filter(|_| flags.print) {
        return Err(misuse(format!("--print marks nothing, and takes no {extra}")));
    } else if paths.is_empty() && !flags.print {
        return Err(misuse(
            "--sheet needs a PATH to mark: a class's folder or zip, or a student's file".into(),
        ));
    }
    let unused = first_given(&[
        ("--piles", flags.piles.is_some()),
        ("--take", flags.take.is_some()),
        ("--last", flags.last.is_some()),
        ("--level", flags.level.is_some()),
        ("--function", flags.function.is_some()),
    ]);
    if let Some(flag) = unused {
        console::notice(&format!(
            "The sheet sets the rules and the checks, so {flag} is not used."
        ));
    }
    Ok(Some(Marking { sheet, paths, csv: flags.csv.clone(), feedback: flags.feedback.clone() }))
}

fn first_given(flags: &[(&'static str, bool)]) -> Option<&'static str> {
    flags.iter().find(|(_, is_given)| *is_given).map(|(flag, _)| *flag)
}

/// The game among `words`. The rest are added to `homework`, if there is any.
pub(super) fn read_game(
    words: &[PathBuf],
    homework: &mut Vec<PathBuf>,
) -> Result<Option<GameKind>, Failure> {
    let mut game = None;
    for word in words {
        let text = word.to_string_lossy();
        match text.parse() {
            Ok(named) if game.is_none() => game = Some(named),
            _ if !homework.is_empty() => homework.push(word.clone()),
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
