//! The commands, each in a file with its own arguments and a `run`.

// What they share.
mod bots;
mod flags;
mod grammar;
mod misfits;
mod report;
mod rows;
mod rules;
mod seating;
mod servers;
mod spreadsheet;
mod text;
mod turn_of_game;
mod user;

mod class;
mod class_report;
mod delete_player;
mod forget;
mod grade;
mod history;
mod host;
mod join;
mod leaderboard;
mod league;
mod learn;
mod lobby;
mod r#match;
mod play;
mod puzzle;
mod resume;
mod review;
mod sign_in;
mod sign_out;
mod solve;
mod together;
mod tournament;
mod tournament_show;
mod watch;

use clap::{FromArgMatches, Subcommand};

use self::flags::{Flags, WithFlags};
use self::grammar::bad_flags;
use self::user::User;
use crate::data::{Bookmark, ServerLocation};
use crate::failure::Failure;

const EXAMPLES: &str = "\
Examples:
  nim-client                              play stones against the computer
  nim-client learn                        find out how to win, step by step
  nim-client classic --level strong       three piles; a beatable computer
  nim-client host                         a friend types: nim-client join KXQMB
  nim-client together medley --with Ben   two people at this keyboard
  nim-client match --server 192.168.1.20  find an opponent on that server
  nim-client solve --piles 3,4,5          learn the winning move
  nim-client grade --sheet stones a.zip   mark a class's Python homework

These flags are play's; nim-client help COMMAND shows another command's.
NIM_HOME names one folder for all that Nim keeps.";

/// What to do.
#[derive(Subcommand)]
pub(crate) enum Command {
    /// Play the computer (the default)
    Play(play::Play),
    /// Play the next person who asks for the same rules
    Match(r#match::Match),
    /// Open a private room, and print its code
    Host(host::Host),
    /// Take the other seat of a room, play in a tournament, or join a class as --name
    Join(join::Join),
    /// Play someone at this keyboard
    Together(together::Together),
    /// Watch a room's game, or a public one
    Watch(watch::Watch),
    /// Learn to win, in a course of short stages
    Learn(learn::Learn),
    /// Find the winning move, in positions that get harder
    Puzzle(puzzle::Puzzle),
    /// List the servers found, who waits, and the public games
    Lobby(lobby::Lobby),
    /// Go back to your latest unfinished game
    Resume(resume::Resume),
    /// List your finished games
    History(history::History),
    /// Go through a game, with its mistakes explained
    Review(review::Review),
    /// Show the standings
    Leaderboard(leaderboard::Leaderboard),
    /// Say who wins from --piles, with which moves, and why
    Solve(solve::Solve),
    /// Mark a class against a --sheet, or test each --bot or --homework on every position
    Grade(grade::Grade),
    /// Play every --homework and --bot against every other, on this computer
    League(league::League),
    /// Make a class, and see how its pupils do
    #[command(subcommand, arg_required_else_help = false)]
    Class(class::Class),
    /// Hold a tournament for people and programs, and see its standings
    #[command(subcommand, arg_required_else_help = false)]
    Tournament(tournament::Tournament),
    /// Print your sign-in code, or become the player who has one
    SignIn(sign_in::SignIn),
    /// Forget who signed in, and be whoever you were before
    #[command(flags = "")]
    SignOut,
    /// Delete the player that you are on a server, for good; without --yes, say what would go
    DeletePlayer(delete_player::DeletePlayer),
    /// Drop the key that is remembered for a server, after a change that was meant
    Forget(forget::Forget),
}

impl Command {
    /// Carries it out.
    pub(crate) async fn run(self, user: &User) -> Result<(), Failure> {
        match self {
            Self::Play(command) => command.run(user).await,
            Self::Match(command) => command.run(user).await,
            Self::Host(command) => command.run(user).await,
            Self::Join(command) => command.run(user).await,
            Self::Together(command) => command.run(user).await,
            Self::Watch(command) => command.run(user).await,
            Self::Learn(command) => command.run(user).await,
            Self::Puzzle(command) => command.run(user).await,
            Self::Lobby(command) => command.run(user).await,
            Self::Resume(command) => command.run(user).await,
            Self::History(command) => command.run(user).await,
            Self::Review(command) => command.run(user).await,
            Self::Leaderboard(command) => command.run(user).await,
            Self::Solve(command) => command.run(user).await,
            Self::Grade(command) => command.run().await,
            Self::League(command) => command.run().await,
            Self::Class(command) => command.run(user).await,
            Self::Tournament(command) => command.run(user).await,
            Self::SignIn(command) => command.run(user).await,
            Self::SignOut => sign_out::run(user).await,
            Self::DeletePlayer(command) => command.run(user).await,
            Self::Forget(command) => command.run(user).await,
        }
    }
}

/// Reads this process's arguments. For `--help` and `--version` it prints and exits.
pub(crate) fn read(is_double_click: bool) -> Result<(Command, User), Failure> {
    let mut grammar =
        Command::augment_subcommands(clap::Command::new("nim-client").flags(play::FLAGS))
            .about("Play and learn Nim: against the computer, a friend, or a far-away server")
            .override_usage("nim-client [COMMAND] [GAME] [OPTIONS]")
            .after_help(format!("{}\n\n{EXAMPLES}", rules::games_help()))
            .version(env!("CARGO_PKG_VERSION"))
            .propagate_version(true)
            .args_override_self(true)
            .no_binary_name(true)
            .bin_name("nim-client");
    let arguments = grammar::command_first(&grammar, std::env::args_os().skip(1).collect())?;
    let all = grammar.try_get_matches_from_mut(arguments).map_err(bad_flags)?;
    let (own, matches) = grammar::innermost(&grammar, &all);
    let flags = Flags::from_arg_matches(matches).map_err(bad_flags)?;
    flags.choose_colours();
    misfits::check(all.subcommand_name().unwrap_or("play"), own, matches, &flags)?;
    let user = User::new(&flags, matches)?;
    // A double click is the only command that such a player has.
    let is_private = |seat: Bookmark| seat.location == ServerLocation::Private;
    let command = match is_double_click && user.data.free_bookmark().is_some_and(is_private) {
        true => resume::Resume::from_arg_matches(matches).map(Command::Resume),
        false => Command::from_arg_matches(&all),
    };
    Ok((command.map_err(bad_flags)?, user))
}
