//! Version 1's way of asking what an `Ask` asks today. Its `Hint` and `Join` go to the hub.

use nim_protocol::{GameId, PileRule, Refusal, ServerMessage, Setup};
use nim_rules::{Asked, explain};

use super::{Asker, positions, records};
use crate::refused::{OrRefused, Refused};
use crate::store::records::{self as stored, MOST_ROWS};
use crate::store::standings;
use crate::takes;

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
) -> OrRefused<Vec<ServerMessage>> {
    let game = match (game, asker.viewer()) {
        (None, Some(player)) => {
            let version = asker.visitor.version;
            asker.read(move |db| Ok(stored::latest_of(db, player, version)?)).await?
        }
        (game, _) => game,
    };
    let none = || {
        Refused::new(
            Refusal::NoSuchGame,
            "You have no finished game here to review; play one first.",
        )
    };
    let (takes, page) = records::review_page(&asker, game.ok_or_else(none)?, from).await?;
    Ok(takes::ahead_of(takes, ServerMessage::Review(page)).collect())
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
pub(super) async fn solve(
    asker: Asker,
    setup: Setup,
    pile_rules: Vec<PileRule>,
) -> OrRefused<[ServerMessage; 1]> {
    let advice = positions::advise(&asker, Asked(&setup, &pile_rules)).await?;
    Ok([ServerMessage::Solution(explain::in_one_piece(advice))])
}
