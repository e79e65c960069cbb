//! `history` and `leaderboard`, and which server's records are meant.

use std::time::{SystemTime, UNIX_EPOCH};

use nim_protocol::{Ending, HistoryEntry, RatedStanding};
use serde_json::{Value, json};

use crate::commands::{Command, Invocation};
use crate::console::columns::table;
use crate::data::ServerLocation;
use crate::failure::Failure;
use crate::net::question::{self, Page, Question};
use crate::net::{Connection, Identity};
use crate::{console, draw};

const ROWS_ON_A_SCREEN: u32 = 50;
const ROWS_IN_JSON: u32 = 10_000;

/// Lists the player's finished games, newest first.
pub(crate) async fn history(invocation: &Invocation) -> Result<(), Failure> {
    let (games, more) = rows(invocation, |_, before| question::history(before)).await?;
    let kept = invocation.data.kept_reviews().map(|kept| kept.review.entry);
    for entry in kept.filter(|entry| invocation.server.is_none() && !games.contains(entry)) {
        let (players, when) = (entry.players.0.join(" v "), age(entry.ended_at));
        console::notice(&format!(
            "In a friend's room, {when}, {players}: nim-client review {}",
            entry.id
        ));
    }
    let row = |entry: &HistoryEntry| {
        let HistoryEntry { id, game, players, outcome, ended_at } = entry;
        let result = draw::result(players, *outcome);
        [id.to_string(), age(*ended_at), game.to_string(), players.0.join(" v "), result]
    };
    super::report::print(
        invocation,
        || json!({"games": games.iter().map(entry_json).collect::<Value>(), "more": more}),
        || match games.is_empty() {
            true => vec!["You have no finished games on this server yet.".into()],
            false => table(["Id", "When", "Game", "Players", "Result"], games.iter().map(row)),
        },
    )
}

/// Shows the standings.
pub(crate) async fn leaderboard(invocation: &Invocation) -> Result<(), Failure> {
    let page = |connection: &Connection, from: Option<u32>| match connection.has_requests() {
        true => question::standings(from.unwrap_or(0)),
        false => question::leaderboard(from.unwrap_or(0)),
    };
    let (players, more) = rows(invocation, page).await?;
    let to_json = |row: &RatedStanding| {
        let rating = row.rating.map(|rating| rating.points);
        json!({"name": row.name, "wins": row.wins, "losses": row.losses, "coins": row.coins, "rating": rating})
    };
    let row =
        |(rank, RatedStanding { name, wins, losses, coins, rating }): (u32, &RatedStanding)| {
            let rating = rating.map(|rating| rating.to_string()).unwrap_or_default();
            [
                rank.to_string(),
                name.clone(),
                wins.to_string(),
                losses.to_string(),
                coins.to_string(),
                rating,
            ]
        };
    super::report::print(
        invocation,
        || json!({"players": players.iter().map(to_json).collect::<Value>(), "more": more}),
        || match players.is_empty() {
            true => vec!["Nobody has finished a ranked game here yet.".into()],
            false => table(
                ["#", "Name", "Wins", "Losses", "Coins", "Rating"],
                (1..).zip(&players).map(row),
            ),
        },
    )
}

/// The named server, or the one last played on, or the private one.
pub(crate) async fn open(
    identity: Identity,
    invocation: &Invocation,
) -> Result<Connection, Failure> {
    if let Some(address) = &invocation.server {
        return Connection::open(address, &identity).await;
    }
    let connection = match last_played_on(&identity, invocation).await {
        Some(connection) => connection?,
        None => Connection::open_or_embed(None, identity).await?,
    };
    console::notice(&format!("From {}.", connection.title()));
    Ok(connection)
}

async fn last_played_on(
    identity: &Identity,
    Invocation { data, command, .. }: &Invocation,
) -> Option<Result<Connection, Failure>> {
    let ServerLocation::Remote { address, id, one_room } = data.last_location()? else {
        return None;
    };
    let identity = Identity { expects: id.parse().ok(), ..identity.clone() };
    let why_not = if one_room && !matches!(command, Command::History | Command::Review { .. }) {
        format!("You last played in a private room at {address}, which is for that game alone.")
    } else {
        match Connection::open(&address.parse().ok()?, &identity).await {
            opened @ (Ok(_) | Err(Failure::SignedOut(_) | Failure::KeyChanged { .. })) => {
                return Some(opened);
            }
            Err(_) => format!("The server that you last played on, at {address}, is gone."),
        }
    };
    console::notice(&why_not);
    None
}

/// As many rows as were asked for, page by page, and whether there are more.
async fn rows<Row, Cursor>(
    invocation: &Invocation,
    question: impl Fn(&Connection, Option<Cursor>) -> Question<Page<Row, Cursor>>,
) -> Result<(Vec<Row>, bool), Failure> {
    let usual = if invocation.json { ROWS_IN_JSON } else { ROWS_ON_A_SCREEN };
    let wanted = invocation.rows.unwrap_or(usual) as usize;
    let (mut connection, mut rows, mut next) =
        (open(Identity::of(&invocation.data), invocation).await?, Vec::new(), None);
    loop {
        let (page, after) = connection.ask(question(&connection, next)).await?;
        next = after.filter(|_| !page.is_empty());
        rows.extend(page);
        if next.is_none() || rows.len() >= wanted {
            break;
        }
    }
    let more = next.is_some() || rows.len() > wanted;
    if more {
        console::notice(&format!("These are the first {wanted} rows; --rows asks for more."));
    }
    rows.truncate(wanted);
    Ok((rows, more))
}

/// What `history` and `review` both say of a game in JSON.
pub(super) fn entry_json(entry: &HistoryEntry) -> Value {
    json!({
        "id": entry.id,
        "game": entry.game.to_string(),
        "players": entry.players.0,
        "winner": entry.players[entry.outcome.winner],
        "ending": match entry.outcome.ending {
            Ending::Resigned => "resigned",
            Ending::OutOfTime => "out of time",
            Ending::Left => "left",
            _ => "played out",
        },
        "coin": entry.outcome.coin,
        "ended_at": entry.ended_at,
    })
}

/// How long ago a game ended, in words.
pub(super) fn age(ended_at: u64) -> String {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs());
    match now.saturating_sub(ended_at) / 60 {
        0 => "just now".into(),
        minutes @ ..120 => format!("{minutes} min ago"),
        minutes @ ..2_880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1_440),
    }
}
