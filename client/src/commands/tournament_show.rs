//! `tournament show`: all of a tournament's standings.

use std::cmp::Reverse;

use clap::Args;
use nim_protocol::{Phase, Placing};
use serde_json::{Value, json};

use super::flags::WithFlags;
use super::spreadsheet::CsvFlags;
use super::user::User;
use super::{report, servers};
use crate::failure::Failure;
use crate::game::school::standings;
use crate::net::{RoomLink, question};

const KEYS: [&str; 7] = ["rank", "name", "bot", "points", "games", "chances", "kept"];
/// Far more than any server lets in.
const MOST_ROWS: usize = 100_000;

/// Its arguments.
#[derive(Args)]
#[command(flags = "csv separator json")]
pub(crate) struct TournamentShow {
    /// The tournament's code, or its link
    #[arg(value_name = "CODE")]
    tournament: RoomLink,
    #[command(flatten)]
    csv: CsvFlags,
    #[arg(from_global)]
    json: bool,
}

impl TournamentShow {
    /// Prints the standings, and writes them to any `--csv`.
    pub(super) async fn run(self, user: &User) -> Result<(), Failure> {
        let (mut connection, code) =
            (servers::open_for(&self.tournament, user).await?, self.tournament.code);
        let mut whole = connection.ask(question::tournament(code, Some(0))).await?;
        while let Some(from) = whole.next.filter(|_| whole.standings.len() < MOST_ROWS) {
            let page = connection.ask(question::tournament(code, Some(from))).await?;
            whole.next = page.next.filter(|_| !page.standings.is_empty());
            whole.standings.extend(page.standings);
        }
        // By points too, since a game may have ended between two pages.
        whole.standings.sort_by_key(|row| (Reverse(row.points), row.rank));
        self.csv.prepare()?;
        let all = [KEYS.map(String::from)].into_iter().chain(whole.standings.iter().map(cells));
        self.csv.write(all).map_err(Failure::Usage)?;
        let state = match whole.info.phase {
            Phase::Waiting => "waiting",
            Phase::Running => "running",
            Phase::Finished => "finished",
        };
        let rows: Value = whole.standings.iter().map(to_json).collect();
        let featured = whole.featured.as_ref().map(|game| {
            let ([first, second], server) = (&game.players.0, connection.address());
            nim_protocol::printable(&format!(
                "{first} plays {second}: nim-client watch {} --server {server}",
                game.code
            ))
        });
        report::print(
            self.json,
            || json!({"state": state, "seconds_left": whole.info.seconds_left, "standings": rows}),
            || standings::lines(&whole).into_iter().chain(featured).collect(),
        )
    }
}

fn to_json(Placing { rank, name, bot, points, games, chances, kept, .. }: &Placing) -> Value {
    json!({"rank": rank, "name": name, "bot": bot, "points": points, "games": games, "chances": chances, "kept": kept})
}

fn cells(row: &Placing) -> [String; 7] {
    let [rank, points, games, chances, kept] =
        [row.rank, row.points, row.games, row.chances, row.kept].map(|count| count.to_string());
    [rank, row.cell.clone(), row.bot.to_string(), points, games, chances, kept]
}
