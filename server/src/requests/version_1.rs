//! Version 1's way of asking what an `Ask` asks today. Its `Hint` and `Join` go to the hub.

use nim_protocol::{GameId, Refusal, ServerMessage, Setup};
use nim_rules::explain;

use super::{Asker, positions, records};
use crate::refused::{OrRefused, Refused};
use crate::store::records::{self as stored, MOST_ROWS};
use crate::store::standings;

/// `MyGames`, with a notice for the games that are damaged.
pub(super) async fn history(asker: Asker, before: Option<u64>) -> OrRefused<Vec<ServerMessage>> {
    let stored::History { games, damaged, next } = match asker.viewer() {
        Some(_) => records::history(&asker, before, MOST_ROWS).await?,
        None => stored::History::default(),
    };
    let games = games.into_iter().map(|(entry, _)| entry).collect();
    let text = format!("The store is damaged, so {damaged} of your games cannot be listed.");
    let notice = (damaged > 0).then_some(ServerMessage::Notice { text });
    Ok(notice.into_iter().chain([ServerMessage::History { games, next }]).collect())
}

/// `Review`, by default of the asker's latest game.
pub(super) async fn review(
    asker: Asker,
    game: Option<GameId>,
    from: u32,
) -> OrRefused<[ServerMessage; 1]> {
    let game = match (game, asker.viewer()) {
        (None, Some(player)) => asker.read(move |db| Ok(stored::latest_of(db, player)?)).await?,
        (game, _) => game,
    };
    let none = || {
        Refused::new(
            Refusal::NoSuchGame,
            "You have no finished game here to review; play one first.",
        )
    };
    Ok([ServerMessage::Review(records::review_page(&asker, game.ok_or_else(none)?, from).await?)])
}

/// `Standings`, without ratings.
pub(super) async fn leaderboard(asker: Asker, from: u32) -> OrRefused<[ServerMessage; 1]> {
    let viewer = asker.viewer();
    let (players, next) =
        asker.read(move |db| Ok(standings::page(db, viewer, from, MOST_ROWS)?)).await?;
    Ok([ServerMessage::Leaderboard {
        players: players.into_iter().map(Into::into).collect(),
        next,
    }])
}

/// `Solve`, with the hint's steps in one piece.
pub(super) async fn solve(asker: Asker, setup: Setup) -> OrRefused<[ServerMessage; 1]> {
    Ok([ServerMessage::Solution(explain::in_one_piece(positions::advise(&asker, &setup).await?))])
}
