//! The commands, their help, and how one is found among the flags.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Subcommand};
use nim_protocol::{GameId, GameKind};

use super::flags::WithFlags;
use crate::net::{Address, RoomLink};

const PLAY_FLAGS: &str = "piles take last first clock level seed bot homework against function no_sandbox name games numbers";
const MATCH_FLAGS: &str =
    "piles take last first clock bot homework function no_sandbox name games numbers";
const GRADE_FLAGS: &str =
    "sheet csv feedback print piles take last level bot homework function no_sandbox json";

const EXAMPLES: &str = "\
Examples:
  nim-client                              play stones against the computer
  nim-client learn                        find out how to win, step by step
  nim-client classic --level strong       three piles; a beatable computer
  nim-client host                         a friend types: nim-client join KXQMB
  nim-client match --server 192.168.1.20  find an opponent on that server
  nim-client solve --piles 3,4,5          learn the winning move
  nim-client grade --sheet stones a.zip   mark a class's Python homework

These flags are play's; nim-client help COMMAND shows another command's.
NIM_HOME names one folder for all that Nim keeps.";

/// What to do.
#[derive(Subcommand)]
pub(crate) enum Command {
    /// Play the computer (the default)
    #[command(flags = PLAY_FLAGS)]
    Play(NamedGame),
    /// Play the next person who asks for the same rules
    #[command(flags = MATCH_FLAGS)]
    Match(NamedGame),
    /// Open a private room, and print its code
    #[command(flags = MATCH_FLAGS)]
    Host(NamedGame),
    /// Take the other seat of a room, play in a tournament, or join a class as --name
    #[command(flags = "bot homework function no_sandbox name games numbers")]
    Join {
        /// Its code, such as KXQMB, or its link
        #[arg(value_name = "code|link")]
        room: RoomLink,
    },
    /// Watch a room's game, or a public one
    #[command(flags = "games numbers")]
    Watch {
        /// The room's code or link [default: the newest public game]
        #[arg(value_name = "code|link")]
        room: Option<RoomLink>,
    },
    /// Learn to win, in a course of short stages
    #[command(flags = "name numbers json")]
    Learn {
        /// A stage's name or number [default: the first that is not done]
        stage: Option<String>,
    },
    /// Find the winning move, in positions that get harder
    #[command(flags = "name games numbers")]
    Puzzle(NamedGame),
    /// List the servers found, who waits, and the public games
    #[command(flags = "json")]
    Lobby,
    /// Go back to your latest unfinished game
    #[command(flags = "games numbers")]
    Resume,
    /// List your finished games
    #[command(flags = "rows json")]
    History,
    /// Go through a game, with its mistakes explained
    #[command(flags = "numbers json")]
    Review {
        /// The game's id in history [default: your latest game]
        id: Option<GameId>,
    },
    /// Show the standings
    #[command(flags = "rows json")]
    Leaderboard,
    /// Say who wins from --piles, with which moves, and why
    #[command(flags = "piles take last numbers json")]
    Solve(NamedGame),
    /// Mark a class against a --sheet, or test each --bot or --homework on every position
    #[command(flags = GRADE_FLAGS)]
    Grade(Graded),
    /// Play every --homework and --bot against every other, on this computer
    #[command(flags = "piles take last seed bot homework function no_sandbox csv json")]
    League(Entered),
    /// Make a class, and see how its pupils do
    #[command(subcommand, arg_required_else_help = false)]
    Class(ClassCommand),
    /// Hold a tournament for people and programs, and see its standings
    #[command(subcommand, arg_required_else_help = false)]
    Tournament(TournamentCommand),
    /// Print your sign-in code, or become the player who has one
    #[command(flags = "name")]
    SignIn {
        /// A sign-in code, in any case, with or without its dashes
        code: Option<String>,
    },
    /// Forget who signed in, and be whoever you were before
    #[command(flags = "")]
    SignOut,
    /// Drop the key that is remembered for a server, after a change that was meant
    #[command(flags = "")]
    Forget {
        /// The server, as HOST[:PORT]
        address: Address,
    },
}

/// What a teacher does.
#[derive(Subcommand)]
pub(crate) enum ClassCommand {
    /// Make a class, with you as its teacher, and print its code and links
    #[command(flags = "roster name")]
    New {
        /// What the class is called
        #[arg(value_name = "NAME")]
        title: String,
    },
    /// Turn the pupils' hints, and their solve on this server, on or off
    #[command(flags = "")]
    Hints {
        /// The class's code, or the pupils' link
        #[arg(value_name = "CODE")]
        class: RoomLink,
        /// Whether they may have hints
        #[arg(value_name = "on|off", value_parser = ["on", "off"], hide_possible_values = true)]
        switch: String,
    },
    /// List the pupils, with their sign-in codes and their records
    #[command(flags = "csv json")]
    Report {
        /// The class's code, or the pupils' link
        #[arg(value_name = "CODE")]
        class: RoomLink,
    },
}

/// What an organiser does.
#[derive(Subcommand)]
pub(crate) enum TournamentCommand {
    /// Make a tournament, with you as its organiser, and print its code; --piles is the largest start
    #[command(flags = "minutes for_class piles take last clock name")]
    New(NamedGame),
    /// Start pairing its players
    #[command(flags = "")]
    Start(NamedTournament),
    /// End it now, and call off its unfinished games
    #[command(flags = "")]
    Stop(NamedTournament),
    /// Show its standings; anyone may
    #[command(flags = "csv json")]
    Show(NamedTournament),
    /// Delete it, with its standings
    #[command(flags = "")]
    Delete(NamedTournament),
}

/// The tournament that follows a command.
#[derive(Args)]
pub(crate) struct NamedTournament {
    /// The tournament's code, or its link
    #[arg(value_name = "CODE")]
    pub(crate) tournament: RoomLink,
}

impl Command {
    /// The code or link that the command is given.
    pub(super) fn link(&self) -> Option<&RoomLink> {
        use TournamentCommand::{Delete, Show, Start, Stop};
        match self {
            Self::Join { room } => Some(room),
            Self::Watch { room } => room.as_ref(),
            Self::Class(ClassCommand::Hints { class, .. } | ClassCommand::Report { class }) => {
                Some(class)
            }
            Self::Tournament(Start(named) | Stop(named) | Show(named) | Delete(named)) => {
                Some(&named.tournament)
            }
            _ => None,
        }
    }
}

/// The game that follows a command.
#[derive(Args)]
#[command(after_help = games_help())]
pub(crate) struct NamedGame {
    /// One of the games below
    pub(super) game: Option<GameKind>,
}

/// The words that follow `grade`.
#[derive(Args)]
#[command(after_help = games_help())]
pub(crate) struct Graded {
    /// With --sheet, a class's folder or zip, or one student's files. Otherwise one of the games
    /// below, and more paths for --homework
    #[arg(value_name = "PATH|GAME")]
    pub(super) words: Vec<PathBuf>,
}

/// The words that follow `league`.
#[derive(Args)]
#[command(after_help = games_help())]
pub(crate) struct Entered {
    /// One of the games below, and more paths for --homework
    #[arg(value_name = "GAME|PATH")]
    pub(super) words: Vec<PathBuf>,
}

fn games_help() -> String {
    let games = nim_server::games().into_iter();
    let rows = games.map(|info| format!("\n  {:<11}{}", info.game.to_string(), info.about));
    format!("Games (the first is the default):{}", rows.collect::<String>())
}

/// The whole grammar.
pub(super) fn grammar() -> clap::Command {
    Command::augment_subcommands(clap::Command::new("nim-client").flags(PLAY_FLAGS))
        .about("Play and learn Nim: against the computer, a friend, or a far-away server")
        .override_usage("nim-client [COMMAND] [GAME] [OPTIONS]")
        .after_help(format!("{}\n\n{EXAMPLES}", games_help()))
        .version(env!("CARGO_PKG_VERSION"))
        .propagate_version(true)
        .args_override_self(true)
}

/// Puts the command first, or `play` if there is none, so that every flag is the command's own.
/// Fails with a first word that is neither a command nor a game, unless clap has more to say.
pub(super) fn command_first(
    grammar: &clap::Command,
    mut arguments: Vec<OsString>,
) -> Result<Vec<OsString>, String> {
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
            return Err(word.into());
        }
        _ => arguments.insert(0, "play".into()),
    }
    Ok(arguments)
}
