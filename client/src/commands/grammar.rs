//! How a command is found among the flags, and what is said when none is.

use std::ffi::OsString;
use std::path::Path;

use clap::{ArgMatches, Command};
use nim_protocol::GameKind;

use crate::failure::Failure;

/// The failure of a command line that cannot be meant.
pub(super) fn misuse(cause: impl AsRef<str>) -> Failure {
    Failure::Usage(format!("{}; see nim-client --help.", cause.as_ref()))
}

/// The same, from clap's error. If that is the help or the version, it prints it and exits.
pub(super) fn bad_flags(error: clap::Error) -> Failure {
    if !error.use_stderr() {
        error.exit();
    }
    let text = error.to_string();
    let cause = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
    misuse(format!("Bad flags: {}", cause.split_whitespace().collect::<Vec<_>>().join(" ")))
}

/// The command that was chosen, such as the `new` of `class new`, and its own matches.
pub(super) fn innermost<'a>(
    grammar: &'a Command,
    matches: &'a ArgMatches,
) -> (&'a Command, &'a ArgMatches) {
    let inner =
        matches.subcommand().and_then(|(word, it)| Some((grammar.find_subcommand(word)?, it)));
    inner.map_or((grammar, matches), |(grammar, matches)| innermost(grammar, matches))
}

/// Puts the command first, or `play` if there is none, so that every flag is the command's own.
/// Fails with a first word that is neither a command nor a game, unless clap has more to say.
pub(super) fn command_first(
    grammar: &Command,
    mut arguments: Vec<OsString>,
) -> Result<Vec<OsString>, Failure> {
    let texts: Vec<String> = arguments.iter().map(|text| text.to_string_lossy().into()).collect();
    let (mut words, mut wants_help, mut all_known) = (Vec::new(), false, true);
    let mut rest = texts.iter().map(String::as_str).enumerate();
    while let Some((index, text)) = rest.next() {
        let long = text.split('=').next().and_then(|name| name.strip_prefix("--"));
        let flag = grammar.get_arguments().find(|flag| flag.get_long() == long);
        match (text, flag.map(|flag| flag.get_action().takes_values())) {
            ("-h" | "--help", _) => wants_help = true,
            (_, Some(true)) if !text.contains('=') => drop(rest.next()),
            (_, Some(_)) => {}
            _ if text.starts_with('-') => all_known = false,
            _ => words.push((index, text)),
        }
    }
    match words.first().copied() {
        Some((_, "help")) => return Ok(words.iter().map(|(_, word)| word.into()).collect()),
        Some((index, word)) if grammar.find_subcommand(word).is_some() => {
            arguments[..=index].rotate_right(1);
            let is_group = grammar.find_subcommand(word).is_some_and(|it| it.has_subcommands());
            if let Some(&(second, _)) = words.get(1).filter(|_| is_group) {
                arguments[1..=second].rotate_right(1);
            }
        }
        _ if wants_help => return Ok(vec!["--help".into()]),
        Some((_, word)) if all_known && word.parse::<GameKind>().is_err() => {
            let marking = match Path::new(word).exists() {
                true => ", and homework is marked with grade --sheet stones PATH",
                false => "",
            };
            return Err(misuse(format!("'{word}' is neither a command nor a game{marking}")));
        }
        _ => arguments.insert(0, "play".into()),
    }
    Ok(arguments)
}
