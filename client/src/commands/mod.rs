//! What the command line asks for, checked.

pub(crate) mod bots;
pub(crate) mod class;
pub(crate) mod class_report;
pub(crate) mod flags;
pub(crate) mod forget;
pub(crate) mod grade;
pub(crate) mod grading;
pub(crate) mod grammar;
pub(crate) mod history;
pub(crate) mod join;
pub(crate) mod learn;
pub(crate) mod lobby;
pub(crate) mod report;
pub(crate) mod resume;
pub(crate) mod review;
pub(crate) mod servers;
pub(crate) mod sign_in;
pub(crate) mod solve;
pub(crate) mod spreadsheet;
pub(crate) mod text;
pub(crate) mod tournament;
pub(crate) mod tournament_show;

use std::path::PathBuf;

use clap::parser::ValueSource;
use clap::{ColorChoice, FromArgMatches};
use nim_homework::Program;
use nim_protocol::{Level, MAX_NAME_CHARS, RoomCode, Seed, Setup, clean_name, printable};

use self::flags::Flags;
pub(crate) use self::grading::Marking;
pub(crate) use self::grammar::{ClassCommand, Command, TournamentCommand};
use crate::console;
use crate::data::DataFolder;
use crate::failure::Failure;
use crate::net::{Address, Identity, RoomLink};

/// A command with all that it needs.
pub(crate) struct Invocation {
    pub(crate) command: Command,
    pub(crate) setup: Setup,
    pub(crate) level: Option<Level>,
    pub(crate) seed: Option<Seed>,
    pub(crate) programs: Vec<Program>,
    /// What plays instead of the computer.
    pub(crate) against: Option<Program>,
    sandboxed: bool,
    /// How programs are run.
    pub(crate) homework: nim_homework::Context,
    /// What `--sheet` asks for.
    pub(crate) marking: Option<Marking>,
    pub(crate) server: Option<Address>,
    pub(crate) name: String,
    /// Whether the name is from `--name`, rather than from `NIM_NAME` or the login.
    pub(crate) is_name_typed: bool,
    pub(crate) roster: Option<PathBuf>,
    /// How long a new tournament lasts, and the class that it is for.
    pub(crate) seconds: Option<u32>,
    pub(crate) class: Option<RoomCode>,
    pub(crate) csv: Option<PathBuf>,
    pub(crate) games: Option<u32>,
    pub(crate) rows: Option<u32>,
    pub(crate) numbers: bool,
    pub(crate) json: bool,
    pub(crate) data: DataFolder,
}

impl Invocation {
    pub(crate) fn options(&self) -> crate::game::Options {
        let Self { games, numbers, .. } = *self;
        let context = bots::context(self.sandboxed);
        crate::game::Options { bot: self.programs.first().cloned(), context, games, numbers }
    }

    /// The player, under the name that was asked for.
    pub(crate) fn identity(&self) -> Identity {
        let (name, renames) = (Some(self.name.clone()), self.is_name_typed);
        Identity { name, renames, ..Identity::of(&self.data) }
    }
}

/// Reads this process's arguments. For `--help` and `--version` it prints and exits.
pub(crate) fn from_arguments() -> Result<Invocation, Failure> {
    let grammar = grammar::grammar().no_binary_name(true).bin_name("nim-client");
    let arguments = grammar::command_first(&grammar, std::env::args_os().skip(1).collect())
        .map_err(|word| {
            let is_path = std::path::Path::new(&word).exists();
            let marking = if is_path {
                ", and homework is marked with grade --sheet stones PATH"
            } else {
                ""
            };
            misuse(format!("'{word}' is neither a command nor a game{marking}"))
        })?;
    let matches = grammar.try_get_matches_from(arguments).map_err(bad_flags)?;
    let command = Command::from_arg_matches(&matches).map_err(bad_flags)?;
    let (word, matches) = matches.subcommand().unwrap_or(("play", &matches));
    let matches = matches.subcommand().map_or(matches, |(_, inner)| inner);
    let mut flags = Flags::from_arg_matches(matches).map_err(bad_flags)?;
    match flags.color {
        ColorChoice::Auto => anstream::ColorChoice::Auto,
        ColorChoice::Always => anstream::ColorChoice::Always,
        ColorChoice::Never => anstream::ColorChoice::Never,
    }
    .write_global();

    let marking = grading::read_marking(&flags, word, &command)?;
    let game = match &command {
        Command::Grade(_) if marking.is_some() => None,
        Command::Grade(graded) => grading::read_game(&graded.words, &mut flags.homework)?,
        Command::League(_) if flags.homework.is_empty() && flags.bot.is_empty() => {
            return Err(misuse(
                "league needs programs to play: --homework PATH or --bot CMD".into(),
            ));
        }
        Command::League(entered) => grading::read_game(&entered.words, &mut flags.homework)?,
        _ => matches.try_get_one("game").ok().flatten().copied(),
    };
    let setup = Setup {
        game,
        piles: flags.piles.clone().map(|piles| piles.sizes),
        take: flags.take.clone(),
        last: flags.last,
        first: flags.first,
        clock: flags.clock,
    };
    if let Some(doubt) = flags.piles.as_ref().and_then(|piles| piles.doubt.as_ref()) {
        console::notice(&format!("{doubt} This is two."));
    }
    let smallest_pile = u32::from(!matches!(command, Command::Solve(_)));
    setup.check(smallest_pile).map_err(|why| Failure::usage(format!("{why}.")))?;
    let typed_server = matches.value_source("server") == Some(ValueSource::CommandLine);
    let homework = |file| Program::in_file(file, flags.function.as_deref());
    let invocation = Invocation {
        programs: read_programs(&flags, word, &command)?,
        against: flags.against.as_deref().map(homework).transpose()?,
        server: read_server(
            flags.server.as_deref(),
            typed_server,
            command.link().or(flags.class.as_ref()),
        )?,
        name: read_name(flags.name.as_deref())?,
        is_name_typed: matches.value_source("name") == Some(ValueSource::CommandLine)
            && flags.name.as_ref().is_some_and(|name| !name.is_empty()),
        roster: flags.roster.clone(),
        seconds: flags.seconds,
        class: flags.class.as_ref().map(|class| class.code),
        csv: flags.csv.clone(),
        sandboxed: !flags.no_sandbox,
        homework: bots::context(!flags.no_sandbox),
        level: flags.level,
        seed: flags.seed.map(Seed),
        games: flags.games,
        rows: flags.rows,
        numbers: flags.numbers,
        json: flags.json,
        data: DataFolder::find(),
        marking,
        command,
        setup,
    };
    check_fit(&invocation, word)?;
    Ok(invocation)
}

fn misuse(cause: String) -> Failure {
    Failure::Usage(format!("{cause}; see nim-client --help."))
}

fn bad_flags(error: clap::Error) -> Failure {
    if !error.use_stderr() {
        error.exit();
    }
    let text = error.to_string();
    let cause = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
    misuse(format!("Bad flags: {}", cause.split_whitespace().collect::<Vec<_>>().join(" ")))
}

/// A `--server` that was `typed` comes before a room's link, and that before `NIM_SERVER`.
fn read_server(
    given: Option<&str>,
    typed: bool,
    link: Option<&RoomLink>,
) -> Result<Option<Address>, Failure> {
    let parse = |text: &str| {
        text.parse().map_err(|why| Failure::Usage(format!("'{text}' is not a server: {why}.")))
    };
    let given = given.filter(|text| !text.is_empty()).map(parse).transpose()?;
    let Some(room) = link else { return Ok(given) };
    match given {
        Some(_) if typed || room.is_https => Ok(given),
        None if room.is_https => Err(Failure::usage(
            "An https link is for a browser; to use a terminal, add --server HOST[:PORT].",
        )),
        _ => Ok(room.server.clone().or(given)),
    }
}

fn read_name(given: Option<&str>) -> Result<String, Failure> {
    match given.filter(|name| !name.is_empty()) {
        Some(name) => clean_name(name)
            .map_err(|why| Failure::Usage(format!("The name '{name}' will not do: {why}."))),
        None => {
            let login = whoami::username().unwrap_or_default();
            let login: String = printable(&login).chars().take(MAX_NAME_CHARS).collect();
            Ok(clean_name(&login).unwrap_or_else(|_| "Guest".into()))
        }
    }
}

fn read_programs(flags: &Flags, word: &str, command: &Command) -> Result<Vec<Program>, Failure> {
    let grading = matches!(command, Command::Grade(_));
    let most = match command {
        Command::Grade(_) | Command::League(_) => usize::MAX,
        Command::Play(_) | Command::Match(_) | Command::Host(_) | Command::Join { .. } => 1,
        _ => 0,
    };
    let given = flags.bot.len() + flags.homework.len();
    if given > most || (flags.against.is_some() && word != "play") {
        let flag = if given > most { "--bot or --homework" } else { "--against" };
        let amount = if given > most && most == 1 { "only one" } else { "no" };
        return Err(misuse(format!("{word} takes {amount} {flag}")));
    } else if grading && given == 0 && flags.sheet.is_none() {
        return Err(misuse(
            "grade needs a --sheet to mark by, or a --bot or a --homework to test".into(),
        ));
    } else if flags.bot.iter().any(|command| command.trim().is_empty()) {
        return Err(misuse("--bot needs a command to run".into()));
    }
    let function = flags.function.as_deref();
    Ok(match flags.homework.first() {
        Some(file) if most == 1 => vec![Program::in_file(file, function)?],
        _ => Program::find_all(&flags.bot, &flags.homework, function)?,
    })
}

/// Refuses a flag that the command cannot honour, and mentions one that it does not need.
fn check_fit(invocation: &Invocation, word: &str) -> Result<(), Failure> {
    let is_new_class = matches!(invocation.command, Command::Class(ClassCommand::New { .. }));
    let is_new_tournament =
        matches!(invocation.command, Command::Tournament(TournamentCommand::New(_)));
    if invocation.roster.is_some() && !is_new_class {
        return Err(misuse("--roster is for class new".into()));
    } else if (invocation.seconds.is_some() || invocation.class.is_some()) && !is_new_tournament {
        return Err(misuse("--minutes and --class are for tournament new".into()));
    } else if is_new_tournament && invocation.setup.first.is_some() {
        return Err(Failure::usage(
            "In a tournament each player goes first once, so leave out --first.",
        ));
    }
    let (has_rules, against_computer) = match invocation.command {
        Command::Class(ClassCommand::Report { .. })
        | Command::Tournament(TournamentCommand::Show(_)) => return Ok(()),
        Command::Class(_)
        | Command::Tournament(_)
        | Command::SignIn { .. }
        | Command::SignOut
        | Command::Forget { .. } => (false, false),
        Command::Play(_) => (false, invocation.against.is_none()),
        Command::Match(_) | Command::Host(_) => (false, false),
        Command::Join { .. } | Command::Watch { .. } | Command::Resume => (true, false),
        Command::Puzzle(_) | Command::Learn { .. } if word == "puzzle" || !invocation.json => {
            let has_rules = Setup { game: None, ..invocation.setup.clone() } != Setup::default();
            if has_rules {
                console::notice(
                    "Lessons and puzzles set their own rules, so the rule flags are not used.",
                );
            }
            (false, false)
        }
        Command::League(_) => {
            let Setup { first, clock, .. } = &invocation.setup;
            if first.is_some() || clock.is_some() || invocation.level.is_some() {
                console::notice(
                    "A league swaps sides and allows 5 seconds a move, so --first, --clock and --level are not used.",
                );
            }
            return Ok(());
        }
        Command::Grade(_) if invocation.level == Some(Level::Strong) => {
            return Err(Failure::usage(
                "A standard of strong will not do: choose random, smart or perfect.",
            ));
        }
        _ => return Ok(()),
    };
    if invocation.json {
        return Err(misuse(format!(
            "--json is for commands that only report, and {word} does not"
        )));
    } else if has_rules && invocation.setup != Setup::default() {
        console::notice("That game's rules are already set, so the rule flags are not used.");
    } else if !against_computer && (invocation.level.is_some() || invocation.seed.is_some()) {
        console::notice("--level and --seed are only used in a new game against the computer.");
    }
    Ok(())
}
