//! Flags that a command cannot honour are refused, and those that it does not need are mentioned.

use clap::parser::ValueSource;
use clap::{ArgMatches, Command};
use nim_protocol::{Setup, TypedTake};

use super::flags::Flags;
use super::grammar::misuse;
use crate::console::notice;
use crate::failure::Failure;

/// Each flag that only a command whose help shows it may be given, and what any other says.
const REFUSED: [(&str, &str); 19] = [
    ("sheet", "--sheet is for grade, and not for COMMAND"),
    ("csv", "--csv is for grade --sheet"),
    ("separator", "--separator is for commands that take --csv"),
    ("decisions", "--decisions is for grade --sheet"),
    ("gradebook", "--gradebook is for grade --sheet"),
    ("gradescope", "--gradescope is for grade --sheet"),
    ("feedback", "--feedback is for grade --sheet"),
    ("print", "--print is for grade --sheet"),
    ("bot", "COMMAND takes no --bot or --homework"),
    ("homework", "COMMAND takes no --bot or --homework"),
    ("against", "COMMAND takes no --against"),
    ("from", "--from is for play"),
    ("most", "--most is for solve fibonacci"),
    ("with", "--with is for together"),
    ("roster", "--roster is for class new"),
    ("minutes", "--minutes and --class are for tournament new"),
    ("for_class", "--minutes and --class are for tournament new"),
    ("yes", "--yes is for delete-player"),
    ("json", "--json is for commands that only report, and COMMAND does not"),
];

/// Checks the `flags` that were given to `command`, whose first word is `word`.
pub(super) fn check(
    word: &str,
    command: &Command,
    matches: &ArgMatches,
    flags: &Flags,
) -> Result<(), Failure> {
    let shows = |id| command.get_arguments().any(|flag| flag.get_id() == id && !flag.is_hide_set());
    let is_stray = |id| matches.value_source(id) == Some(ValueSource::CommandLine) && !shows(id);
    if let Some((_, why)) = REFUSED.into_iter().find(|(id, _)| is_stray(id)) {
        return Err(misuse(why.replace("COMMAND", word)));
    } else if flags.bot.len() + flags.homework.len() > 1 && !matches!(word, "grade" | "league") {
        return Err(misuse(format!("{word} takes only one --bot or --homework")));
    } else if flags.bot.iter().any(|command| command.trim().is_empty()) {
        return Err(misuse("--bot needs a command to run"));
    }

    let Flags { take, last, first, clock, level, .. } = flags;
    let piles = flags.piles.as_ref().map(|piles| piles.sizes.clone());
    let TypedTake { take, pile_rules, .. } = take.clone().unwrap_or_default();
    let rules = Setup { game: None, piles, take, last: *last, first: *first, clock: *clock };
    if let Some(doubt) = flags.piles.as_ref().and_then(|piles| piles.doubt.as_ref()) {
        notice(&format!("{doubt} This is two."));
    }
    let smallest_pile = u32::from(word != "solve");
    rules.check(smallest_pile).map_err(|why| Failure::usage(format!("{why}.")))?;

    let has_rules = rules != Setup::default() || !pile_rules.is_empty();
    let is_report = if word == "learn" { flags.json } else { shows("json") };
    match word {
        "join" | "watch" | "resume" if has_rules => {
            notice("That game's rules are already set, so the rule flags are not used.");
            return Ok(());
        }
        "learn" | "puzzle" if has_rules && !is_report => {
            notice("Lessons and puzzles set their own rules, so the rule flags are not used.")
        }
        "league" if first.is_some() || clock.is_some() || level.is_some() => notice(
            "A league swaps sides and allows 5 seconds a move, so --first, --clock and --level are not used.",
        ),
        _ => {}
    }
    let has_computer = word == "play" && flags.against.is_none();
    if !is_report && !has_computer && (level.is_some() || flags.seed.is_some()) {
        notice("--level and --seed are only used in a new game against the computer.");
    }
    Ok(())
}
