//! `leaderboard`: a server's standings.

use clap::Args;
use nim_protocol::RatedStanding;
use serde_json::{Value, json};

use super::flags::WithFlags;
use super::report;
use super::rows::RowFlags;
use super::servers::{self, Rooms};
use super::user::User;
use crate::console::columns::table;
use crate::failure::Failure;
use crate::net::question;

/// Its arguments.
#[derive(Args)]
#[command(flags = "rows json")]
pub(crate) struct Leaderboard {
    #[command(flatten)]
    list: RowFlags,
}

impl Leaderboard {
    /// Shows them, the best first.
    pub(super) async fn run(self, user: &User) -> Result<(), Failure> {
        let connection = servers::open_usual(user.as_known(), Rooms::DoNotCount, user).await?;
        let page =
            if connection.has_requests() { question::standings } else { question::leaderboard };
        let (players, more) = self.list.fetch(connection, |from| page(from.unwrap_or(0))).await?;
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
        report::print(
            self.list.json,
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
}
