//! Every flag. Each command shows those that it uses, and accepts the rest unseen.
//!
//! A command takes a flag's value with `#[arg(from_global)]` on a field of the same name and type.

use std::path::PathBuf;

use clap::{Arg, Args, ColorChoice, Command, value_parser};
use nim_protocol::{First, Last, Level, TimeControl, TypedPiles, TypedTake};

use super::spreadsheet;
use super::turn_of_game::TurnOfGame;
use crate::net::RoomLink;

const PROGRAMS: &str = "Programs (they run on this computer; a --bot has all of your rights)";
const MARKING: &str = "Marking";

/// Gives a command its flags.
pub(super) trait WithFlags {
    /// Adds all flags. Its help shows `--color`, those that `used` names, and `--server` if it applies.
    fn flags(self, used: &str) -> Self;
}

impl WithFlags for Command {
    fn flags(self, used: &str) -> Self {
        let server = Some("server").filter(|_| !["grade", "league"].contains(&self.get_name()));
        let used: Vec<&str> = used.split(' ').chain(server).chain(["color"]).collect();
        let show = |flag: &Arg| {
            let takes_value = flag.get_action().takes_values();
            flag.clone()
                .hide(!used.contains(&flag.get_id().as_str()))
                .allow_negative_numbers(takes_value)
        };
        self.args(Flags::augment_args(Command::new("")).get_arguments().map(show))
            .display_name("nim-client")
    }
}

/// The flags as they were typed.
#[derive(Args)]
pub(super) struct Flags {
    /// Mark each student's whole program against this sheet
    #[arg(long, value_name = "stones|balls|FILE.toml", help_heading = MARKING)]
    sheet: Option<PathBuf>,
    /// Write the marks or the report to this file, for a spreadsheet
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// What stands between a spreadsheet's cells: ',', ';', '|' or tab [default: ,]
    #[arg(long, value_name = "SIGN", value_parser = spreadsheet::separator)]
    separator: Option<u8>,
    /// Keep your own points and comments in this CSV, which gains a row for each unsure check
    #[arg(long, value_name = "FILE", help_heading = MARKING)]
    decisions: Option<PathBuf>,
    /// Write the marks as Canvas or Moodle imports them
    #[arg(long, value_name = "FILE", help_heading = MARKING)]
    gradebook: Option<PathBuf>,
    /// Write one student's results.json for Gradescope, and exit 0 whatever the mark
    #[arg(long, value_name = "FILE", help_heading = MARKING)]
    gradescope: Option<PathBuf>,
    /// Write a page for each student into this folder, or a zip for Canvas or Moodle
    #[arg(long, value_name = "DIR|FILE.zip", help_heading = MARKING)]
    feedback: Option<PathBuf>,
    /// Print the sheet, to copy and change, and mark nothing
    #[arg(long, help_heading = MARKING)]
    print: bool,

    /// The piles at the start, such as 3,4,5
    #[arg(long, value_name = "SIZES", allow_hyphen_values = true, help_heading = "Rules")]
    pub(super) piles: Option<TypedPiles>,
    /// How many a move takes: 1-4, any, or a list such as 1,3,4; for medley, one for each pile, as in 1-3/1,3,4/half
    #[arg(long, value_name = "COUNTS", allow_hyphen_values = true, help_heading = "Rules")]
    pub(super) take: Option<TypedTake>,
    /// In fibonacci, how many may be taken just now [default: a game's first move]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..), help_heading = "Rules")]
    most: Option<u32>,
    /// Play on against the perfect computer from before move N of a finished game
    #[arg(long, value_name = "ID:N", help_heading = "Rules")]
    from: Option<TurnOfGame>,
    /// Whether taking the last piece wins or loses
    #[arg(long, value_name = "wins|loses", help_heading = "Rules")]
    pub(super) last: Option<Last>,
    /// Who moves first: me, opponent or random
    #[arg(long, value_name = "WHO", help_heading = "Rules")]
    pub(super) first: Option<First>,
    /// Seconds each, plus seconds gained a move, such as 180+2
    #[arg(long, value_name = "TIME", allow_hyphen_values = true, help_heading = "Rules")]
    pub(super) clock: Option<TimeControl>,
    /// The computer's level, or the standard for grade: random, smart, strong or perfect
    #[arg(long, help_heading = "Rules")]
    pub(super) level: Option<Level>,
    /// The same start and the same choices by the computer every time
    #[arg(long, value_name = "N", help_heading = "Rules")]
    pub(super) seed: Option<u64>,

    /// A program that plays your seat, or that grade or league tests
    #[arg(long, value_name = "CMD", help_heading = PROGRAMS)]
    pub(super) bot: Vec<String>,
    /// Like --bot, for a Python file with a computer_turn function; grade and league take several, or a folder
    #[arg(long, value_name = "PATH", help_heading = PROGRAMS)]
    pub(super) homework: Vec<PathBuf>,
    /// Play against such a Python file instead of the computer
    #[arg(long, value_name = "FILE", help_heading = PROGRAMS)]
    pub(super) against: Option<PathBuf>,
    /// The function to call [default: smart_computer_turn, or else computer_turn]
    #[arg(long, value_name = "NAME", help_heading = PROGRAMS)]
    function: Option<String>,
    /// Run Python files that you trust with all of your rights
    #[arg(long, help_heading = PROGRAMS)]
    no_sandbox: bool,

    /// The server to use; port 6460 unless one is given
    #[arg(long, value_name = "HOST[:PORT]", env = "NIM_SERVER", hide_env_values = true)]
    pub(super) server: Option<String>,
    /// What others call you [default: your login name]
    #[arg(long, env = "NIM_NAME", hide_env_values = true)]
    pub(super) name: Option<String>,
    /// The other person at this keyboard [default: Friend]
    #[arg(long, value_name = "NAME")]
    with: Option<String>,
    /// Add the pupils in this file, one name a line
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// How long a tournament pairs its players [default: 10]
    #[arg(long = "minutes", id = "minutes", value_name = "N", value_parser = seconds_in)]
    seconds: Option<u32>,
    /// Hold the tournament for this class of yours, and send its pupils there
    #[arg(long = "class", id = "for_class", value_name = "CODE")]
    class: Option<RoomLink>,
    /// Play this many games in a row
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    games: Option<u32>,
    /// The most rows of history or leaderboard [default: 50, or 10000 with --json]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    rows: Option<u32>,
    /// Really delete the player
    #[arg(long)]
    yes: bool,
    /// Say "13 stones" instead of drawing them, for screen readers
    #[arg(long)]
    numbers: bool,
    /// Print a report as one JSON document
    #[arg(long)]
    pub(super) json: bool,
    /// When to use colour; NO_COLOR is honoured
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
}

impl Flags {
    /// Puts `--color` in force.
    pub(super) fn choose_colours(&self) {
        match self.color {
            ColorChoice::Auto => anstream::ColorChoice::Auto,
            ColorChoice::Always => anstream::ColorChoice::Always,
            ColorChoice::Never => anstream::ColorChoice::Never,
        }
        .write_global();
    }
}

fn seconds_in(minutes: &str) -> Result<u32, &'static str> {
    let minutes = minutes.parse::<f64>().ok().filter(|minutes| (0.1..=360.0).contains(minutes));
    minutes.map(|minutes| (minutes * 60.0).round() as u32).ok_or("write a number from 0.1 to 360")
}
