//! What the command line asks for, checked.

use std::fmt::Display;
use std::str::FromStr;

use clap::{ColorChoice, Parser};
use nim_protocol::{
    GameId, GameKind, Level, MAX_NAME_CHARS, RoomCode, Seed, Setup, clean_name, printable,
};

use crate::console::Screen;
use crate::failure::Failure;
use crate::flags::Flags;
use crate::home::Home;
use crate::net::Address;
use crate::programs::{self, Program};

/// The ways to a table.
pub(crate) enum Way {
    Computer,
    Against(Program),
    Match,
    Host,
    Join(RoomCode),
    Watch(Option<RoomCode>),
    Resume,
}

/// What to do.
pub(crate) enum Command {
    Sit(Way),
    Lobby,
    History,
    Review(Option<GameId>),
    Leaderboard,
    Solve,
    Grade,
}

/// A command with all that it needs.
pub(crate) struct Invocation {
    pub(crate) command: Command,
    pub(crate) setup: Setup,
    pub(crate) level: Option<Level>,
    pub(crate) seed: Option<Seed>,
    pub(crate) programs: Vec<Program>,
    pub(crate) server: Option<Address>,
    pub(crate) name: String,
    pub(crate) games: Option<u32>,
    pub(crate) rows: Option<u32>,
    pub(crate) numbers: bool,
    pub(crate) json: bool,
    pub(crate) home: Home,
}

/// Reads this process's arguments. For `--help` and `--version` it prints and exits.
pub(crate) fn from_arguments() -> Result<Invocation, Failure> {
    let flags = Flags::try_parse().map_err(|error| {
        if !error.use_stderr() {
            error.exit();
        }
        let text = error.to_string();
        let cause = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
        misuse(format!("Bad flags: {}", cause.split_whitespace().collect::<Vec<_>>().join(" ")))
    })?;
    match flags.color {
        ColorChoice::Auto => anstream::ColorChoice::Auto,
        ColorChoice::Always => anstream::ColorChoice::Always,
        ColorChoice::Never => anstream::ColorChoice::Never,
    }
    .write_global();

    let (word, command, game) = read_words(&flags)?;
    let setup = Setup {
        game,
        piles: flags.piles.clone().map(|piles| piles.0),
        take: flags.take.clone(),
        last: flags.last,
        first: flags.first,
        clock: flags.clock,
    };
    let smallest_pile = u32::from(!matches!(command, Command::Solve));
    setup.check(smallest_pile).map_err(|why| Failure::usage(format!("{why}.")))?;
    let server = flags.server.as_deref().filter(|text| !text.is_empty());
    let invocation = Invocation {
        programs: read_programs(&flags, word, &command)?,
        server: server.map(|text| parse(text, "server")).transpose()?,
        name: read_name(flags.name.as_deref())?,
        level: flags.level,
        seed: flags.seed.map(Seed),
        games: flags.games,
        rows: flags.rows,
        numbers: flags.numbers,
        json: flags.json,
        home: Home::find(),
        command,
        setup,
    };
    check_fit(&invocation, word)?;
    Ok(invocation)
}

fn misuse(cause: String) -> Failure {
    Failure::Usage(format!("{cause}; see nim-client --help."))
}

fn parse<T: FromStr<Err: Display>>(text: &str, what: &str) -> Result<T, Failure> {
    text.parse().map_err(|why| Failure::Usage(format!("'{text}' is not a {what}: {why}.")))
}

fn read_words(flags: &Flags) -> Result<(&str, Command, Option<GameKind>), Failure> {
    let words: Vec<&str> = flags.words.iter().map(String::as_str).collect();
    let (word, rest) = match words.split_first() {
        Some((word, rest)) if word.parse::<GameKind>().is_err() => (*word, rest),
        _ => ("play", &words[..]),
    };
    let argument = rest.first().copied();
    let code = || argument.map(|text| parse(text, "room code")).transpose();
    let command = match word {
        "play" => Command::Sit(match &flags.against {
            Some(file) => Way::Against(programs::homework_file(file, flags.function.as_deref())?),
            None => Way::Computer,
        }),
        "match" => Command::Sit(Way::Match),
        "host" => Command::Sit(Way::Host),
        "join" => Command::Sit(Way::Join(code()?.ok_or_else(|| {
            Failure::usage("join needs the room's code, as in: nim-client join KXQMB")
        })?)),
        "watch" => Command::Sit(Way::Watch(code()?)),
        "resume" => Command::Sit(Way::Resume),
        "lobby" => Command::Lobby,
        "history" => Command::History,
        "review" => Command::Review(argument.map(|text| parse(text, "game's id")).transpose()?),
        "leaderboard" => Command::Leaderboard,
        "solve" => Command::Solve,
        "grade" => Command::Grade,
        _ => return Err(misuse(format!("'{word}' is neither a command nor a game"))),
    };
    let takes_game = matches!(word, "play" | "match" | "host" | "solve" | "grade");
    let arguments = usize::from(takes_game || matches!(word, "join" | "watch" | "review"));
    if let Some(extra) = rest.get(arguments) {
        return Err(misuse(format!("{word} has no use for '{extra}'")));
    }
    let game = argument.filter(|_| takes_game).map(|text| parse(text, "game")).transpose()?;
    Ok((word, command, game))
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
    let grading = matches!(command, Command::Grade);
    let most = match command {
        Command::Grade => usize::MAX,
        Command::Sit(Way::Watch(_) | Way::Resume) => 0,
        Command::Sit(_) => 1,
        _ => 0,
    };
    let given = flags.bot.len() + flags.homework.len();
    if given > most || (flags.against.is_some() && word != "play") {
        let flag = if given > most { "--bot or --homework" } else { "--against" };
        let amount = if given > most && most == 1 { "only one" } else { "no" };
        return Err(misuse(format!("{word} takes {amount} {flag}")));
    } else if grading && given == 0 {
        return Err(misuse("grade needs a --bot or a --homework to test".into()));
    } else if flags.bot.iter().any(|command| command.trim().is_empty()) {
        return Err(misuse("--bot needs a command to run".into()));
    }
    let mut found: Vec<Program> = flags.bot.iter().cloned().map(Program::Command).collect();
    for path in &flags.homework {
        let function = flags.function.as_deref();
        if grading && path.is_dir() {
            found.extend(programs::homework_folder(path, function)?);
        } else {
            found.push(programs::homework_file(path, function)?);
        }
    }
    Ok(found)
}

/// Refuses a flag that the command cannot honour, and mentions one that it does not need.
fn check_fit(invocation: &Invocation, word: &str) -> Result<(), Failure> {
    let Command::Sit(way) = &invocation.command else {
        return match (&invocation.command, invocation.level) {
            (Command::Grade, Some(Level::Strong)) => Err(Failure::usage(
                "A standard of strong will not do: choose random, smart or perfect.",
            )),
            _ => Ok(()),
        };
    };
    if invocation.json {
        return Err(misuse(format!(
            "--json is for commands that only report, and {word} does not"
        )));
    }
    if matches!(way, Way::Join(_) | Way::Watch(_) | Way::Resume)
        && invocation.setup != Setup::default()
    {
        Screen::default()
            .notice("That game's rules are already set, so the rule flags are not used.");
    } else if !matches!(way, Way::Computer)
        && (invocation.level.is_some() || invocation.seed.is_some())
    {
        Screen::default()
            .notice("--level and --seed are only used in a new game against the computer.");
    }
    Ok(())
}
