//! `history`: the player's finished games.

use std::time::{SystemTime, UNIX_EPOCH};

use clap::Args;
use nim_protocol::{Ending, HistoryEntry};
use serde_json::{Value, json};

use super::flags::WithFlags;
use super::report;
use super::rows::RowFlags;
use super::servers::{self, Rooms};
use super::user::User;
use crate::console::columns::table;
use crate::failure::Failure;
use crate::net::question;
use crate::{console, draw};

/// Its arguments.
#[derive(Args)]
#[command(flags = "rows json")]
pub(crate) struct History {
    #[command(flatten)]
    list: RowFlags,
}

impl History {
    /// Lists them, newest first.
    pub(super) async fn run(self, user: &User) -> Result<(), Failure> {
        let connection = servers::open_usual(user.as_known(), Rooms::Count, user).await?;
        let (games, more) = self.list.fetch(connection, question::history).await?;
        let kept = user.data.kept_reviews().map(|kept| kept.review.entry);
        for entry in kept.filter(|entry| user.server.is_none() && !games.contains(entry)) {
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
        report::print(
            self.list.json,
            || json!({"games": games.iter().map(entry_json).collect::<Value>(), "more": more}),
            || match games.is_empty() {
                true => vec!["You have no finished games on this server yet.".into()],
                false => table(["Id", "When", "Game", "Players", "Result"], games.iter().map(row)),
            },
        )
    }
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
