//! Fetching a game's review, and keeping that of a game whose server is about to go.

use nim_protocol::{GameId, Review, Summary, Takes};

use crate::data::KeptReview;
use crate::failure::Failure;
use crate::net::{Address, Connection, Identity, question};

/// No game has more moves than pieces.
const MOST_MOVES: usize = 160_000;

/// Copies the review of `game` into the data folder, if it can.
pub(super) async fn keep(address: &Address, identity: &Identity, game: GameId) -> Option<()> {
    let mut connection = Connection::open(address, identity).await.ok()?;
    connection.on_notice = |_| {};
    identity.data.keep_review(&whole_review(&mut connection, game).await.ok()?)
}

/// All pages of the review of `game`, as one.
pub(crate) async fn whole_review(
    connection: &mut Connection,
    game: GameId,
) -> Result<KeptReview, Failure> {
    let (mut moves, mut takes, mut last) = (Vec::new(), Vec::new(), None);
    let gather = |mut page: Review, page_takes: Vec<Takes>, _: Option<&Summary>| {
        // A page starts from the position that the one before ended with.
        takes.pop();
        takes.extend(page_takes);
        moves.append(&mut page.moves);
        last = Some(page);
        Ok(())
    };
    let summary = each_page_of_review(connection, Some(game), gather).await?;
    let review = Review { moves, ..last.ok_or_else(Failure::confused)? };
    Ok(KeptReview { server: connection.server.id, review, takes, summary })
}

/// Hands each page to `take`, with its takes and the game's summary, which it returns. The last page has no `next`.
pub(crate) async fn each_page_of_review(
    connection: &mut Connection,
    mut game: Option<GameId>,
    mut take: impl FnMut(Review, Vec<Takes>, Option<&Summary>) -> Result<(), Failure>,
) -> Result<Option<Summary>, Failure> {
    let (mut next, mut moves, mut summary) = (Some(0), 0, None);
    while let Some(from) = next {
        let (page, takes) = connection.ask_with_takes(question::review(game, from)).await?;
        moves += page.moves.len();
        next = page.next.filter(|_| !page.moves.is_empty() && moves < MOST_MOVES);
        game = Some(page.entry.id);
        if from == 0 && connection.has_requests() {
            summary = Some(connection.ask(question::summary(page.entry.id)).await?);
        }
        take(Review { next, ..page }, takes, summary.as_ref())?;
    }
    Ok(summary)
}
