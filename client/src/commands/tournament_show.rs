//! `tournament show`: all of a tournament's standings.

use std::cmp::Reverse;
use std::io;
use std::path::Path;

use nim_protocol::{Phase, Placing, RoomCode};
use serde_json::{Value, json};

use super::spreadsheet::{self, cannot_write};
use crate::commands::Invocation;
use crate::failure::Failure;
use crate::game::school::standings;
use crate::net::{Connection, question};

/// Far more than any server lets in.
const MOST_ROWS: usize = 100_000;

/// Prints the standings of the tournament with `code`, and writes them to any `--csv`.
pub(crate) async fn tournament(
    mut connection: Connection,
    code: RoomCode,
    invocation: &Invocation,
) -> Result<(), Failure> {
    let mut whole = connection.ask(question::tournament(code, Some(0))).await?;
    while let Some(from) = whole.next.filter(|_| whole.standings.len() < MOST_ROWS) {
        let page = connection.ask(question::tournament(code, Some(from))).await?;
        whole.next = page.next.filter(|_| !page.standings.is_empty());
        whole.standings.extend(page.standings);
    }
    // By points too, since a game may have ended between two pages.
    whole.standings.sort_by_key(|row| (Reverse(row.points), row.rank));
    if let Some(path) = &invocation.csv {
        write_csv(path, &whole.standings)
            .map_err(|error| Failure::Usage(cannot_write(path, &error)))?;
    }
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
    super::report::print(
        invocation,
        || json!({"state": state, "seconds_left": whole.info.seconds_left, "standings": rows}),
        || standings::lines(&whole).into_iter().chain(featured).collect(),
    )
}

fn to_json(Placing { rank, name, bot, points, games, chances, kept, .. }: &Placing) -> Value {
    json!({"rank": rank, "name": name, "bot": bot, "points": points, "games": games, "chances": chances, "kept": kept})
}

fn write_csv(path: &Path, rows: &[Placing]) -> io::Result<()> {
    spreadsheet::prepare(path)?;
    let mut csv = super::report::spreadsheet();
    csv.write_record(["rank", "name", "bot", "points", "games", "chances", "kept"])?;
    for row in rows {
        let counts = [row.points, row.games, row.chances, row.kept].map(|count| count.to_string());
        csv.write_record(
            [row.rank.to_string(), row.cell.clone(), row.bot.to_string()].into_iter().chain(counts),
        )?;
    }
    std::fs::write(path, csv.into_inner().map_err(|error| error.into_error())?)
}
