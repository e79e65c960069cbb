//! The command line as it is typed. Flags belong to no command, so they may stand anywhere.

use std::path::PathBuf;

use clap::{ColorChoice, Parser, value_parser};
use nim_protocol::{First, Last, Level, Take, TimeControl};

const TEMPLATE: &str = "\
{about}

Usage: nim-client [COMMAND] [GAME | CODE | ID] [FLAGS]

Commands:
  play [GAME]    play the computer (the default)
  match [GAME]   play the next person who asks for the same rules
  host [GAME]    open a private room, and print its code
  join CODE      take the other seat of a room
  watch [CODE]   watch a room's game, or a public one
  lobby          list the servers found, who waits, and the public games
  resume         go back to your latest unfinished game
  history        list your finished games
  review [ID]    go through a game, with its mistakes explained
  leaderboard    show the standings
  solve [GAME]   say who wins from --piles, with which moves, and why
  grade [GAME]   test each --bot or --homework on every position

Games:
  stones         7 to 15; take 1 to 3; the last loses (the default)
  balls          you choose 15 or more; take 1 to 4; the last wins
  protons        9 or 10; take 1 or 2; the last wins
  classic        3, 4 and 5; take any number from one pile; the last wins
  marienbad      1, 3, 5 and 7; take any number; the last loses
  nimatron       four piles of lamps; win at level perfect to earn a coin

{all-args}

Examples:
  nim-client                              play stones against the computer
  nim-client classic --level strong       three piles, and a computer that can be beaten
  nim-client host                         then a friend types: nim-client join KXQMB
  nim-client match --server 192.168.1.20  find an opponent on that server
  nim-client solve --piles 3,4,5          learn the winning move
  nim-client grade --homework hw5/        grade a folder of students' Python

NIM_HOME names one folder for all that Nim keeps.
";

/// Play and learn Nim: against the computer, a friend on the LAN, or a far-away server.
#[derive(Parser)]
#[command(name = "nim-client", version, help_template = TEMPLATE, args_override_self = true, allow_negative_numbers = true)]
pub(crate) struct Flags {
    #[arg(hide = true)]
    pub(crate) words: Vec<String>,

    /// The piles at the start, such as 3,4,5
    #[arg(long, value_name = "SIZES", allow_hyphen_values = true, value_parser = parse_piles, help_heading = "Rules")]
    pub(crate) piles: Option<Piles>,
    /// How many a move takes: 1-4, any, or a list such as 1,3,4
    #[arg(long, value_name = "COUNTS", allow_hyphen_values = true, help_heading = "Rules")]
    pub(crate) take: Option<Take>,
    /// Whether taking the last piece wins or loses
    #[arg(long, value_name = "wins|loses", help_heading = "Rules")]
    pub(crate) last: Option<Last>,
    /// Who moves first: me, opponent or random
    #[arg(long, value_name = "WHO", help_heading = "Rules")]
    pub(crate) first: Option<First>,
    /// Seconds each, plus seconds gained a move, such as 180+2
    #[arg(long, value_name = "TIME", allow_hyphen_values = true, help_heading = "Rules")]
    pub(crate) clock: Option<TimeControl>,
    /// The computer's level, or the standard for grade: random, smart, strong or perfect
    #[arg(long, help_heading = "Rules")]
    pub(crate) level: Option<Level>,
    /// The same start and the same choices by the computer every time
    #[arg(long, value_name = "N", help_heading = "Rules")]
    pub(crate) seed: Option<u64>,

    /// A program that plays your seat, or that grade tests
    #[arg(long, value_name = "CMD", help_heading = "Programs (they run on this computer, as you)")]
    pub(crate) bot: Vec<String>,
    /// Like --bot, for a Python file with a computer_turn function; grade also takes a folder
    #[arg(
        long,
        value_name = "PATH",
        help_heading = "Programs (they run on this computer, as you)"
    )]
    pub(crate) homework: Vec<PathBuf>,
    /// Play against such a Python file instead of the computer
    #[arg(
        long,
        value_name = "FILE",
        help_heading = "Programs (they run on this computer, as you)"
    )]
    pub(crate) against: Option<PathBuf>,
    /// The function to call [default: smart_computer_turn, or else computer_turn]
    #[arg(
        long,
        value_name = "NAME",
        help_heading = "Programs (they run on this computer, as you)"
    )]
    pub(crate) function: Option<String>,

    /// The server to use; port 6460 unless one is given
    #[arg(long, value_name = "HOST[:PORT]", env = "NIM_SERVER", hide_env_values = true)]
    pub(crate) server: Option<String>,
    /// What others call you [default: your login name]
    #[arg(long, env = "NIM_NAME", hide_env_values = true)]
    pub(crate) name: Option<String>,
    /// Play this many games in a row
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub(crate) games: Option<u32>,
    /// The most rows of history or leaderboard [default: 50, or 10000 with --json]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub(crate) rows: Option<u32>,
    /// Say "13 stones" instead of drawing them, for screen readers
    #[arg(long)]
    pub(crate) numbers: bool,
    /// Print a report as one JSON document
    #[arg(long)]
    pub(crate) json: bool,
    /// When to use colour; NO_COLOR is honoured
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    pub(crate) color: ColorChoice,
}

/// The value of `--piles`.
#[derive(Clone)]
pub(crate) struct Piles(pub(crate) Vec<u32>);

fn parse_piles(text: &str) -> Result<Piles, &'static str> {
    let sizes: Result<_, _> = text.split(',').map(|size| size.trim().parse()).collect();
    sizes
        .map(Piles)
        .map_err(|_| "write whole numbers up to 10000 with commas between, such as 3,4,5")
}
