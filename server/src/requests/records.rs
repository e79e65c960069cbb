//! Requests about finished games, and the standings that they add up to.

use nim_protocol::{
    GameId, HistoryEntry, NEWEST_VERSION, PastMistake, Refusal, Reply, Review, RoomCode, Side,
    Takes,
};
use nim_rules::review;
use rusqlite::Connection;

use super::Asker;
use super::summary::summarise;
use crate::game::{Game, Header, PlayerId};
use crate::hub::Hub;
use crate::refused::{OrRefused, Refused};
use crate::store::records::{self, History, MOST_ROWS};
use crate::store::standings;
use crate::takes::Shown;

/// How many rows a page has: a screenful.
const ROWS: usize = 20;

/// A page of the asker's games.
pub(super) async fn my_games(asker: Asker, before: Option<u64>) -> OrRefused<Reply> {
    let History { games, damaged, next } = history(&asker, before, ROWS).await?;
    let side_of = |(entry, header): (HistoryEntry, Header)| {
        (
            entry,
            asker.viewer().and_then(|player| header.side_played_by(player)).unwrap_or(Side::First),
        )
    };
    Ok(Reply::MyGames {
        games: games.into_iter().map(side_of).collect(),
        damaged: damaged as u32,
        next,
    })
}

/// Up to `count` of the asker's games, under the names that they may see.
pub(super) async fn history(
    asker: &Asker,
    before: Option<u64>,
    count: usize,
) -> OrRefused<History> {
    let (player, version) = (asker.named()?, asker.visitor.version);
    let read = move |db: &Connection| Ok(records::history(db, player, version, before, count)?);
    let mut page = asker.read(read).await?;
    let name_players = move |hub: &Hub, _: &mut _| {
        for (entry, header) in &mut page.games {
            entry.players = hub.members().names_for(Some(player), header);
        }
        page
    };
    asker.with_hub(name_players).await
}

/// A page of the standings, with the asker's own row unless it is fetched in `bulk`.
pub(super) async fn standings(asker: Asker, from: u32, bulk: bool) -> OrRefused<Reply> {
    let (viewer, rows) = (asker.viewer(), if bulk { MOST_ROWS } else { ROWS });
    let read = move |db: &Connection| {
        let (players, next) = standings::page(db, viewer, from, rows)?;
        let you = viewer.filter(|_| !bulk).map(|player| standings::of(db, player));
        Ok(Reply::Standings { players, next, you: you.transpose()?.flatten() })
    };
    asker.read(read).await
}

/// Why a game was won and lost.
pub(super) async fn summary(asker: Asker, id: GameId) -> OrRefused<Reply> {
    let ((entry, game), viewer) = (named_game(&asker, id).await?, asker.viewer());
    let version = asker.visitor.version;
    asker.think(move || Reply::Summary(summarise(&entry, &game, viewer, version))).await
}

/// A game, move by move.
pub(super) async fn review(asker: Asker, id: GameId, from: u32) -> OrRefused<Shown> {
    review_page(&asker, id, from).await.map(|(takes, page)| Shown(takes, Reply::Review(page)))
}

/// As many of a game's moves as fit a frame, after skipping `from` of them.
pub(super) async fn review_page(
    asker: &Asker,
    id: GameId,
    from: u32,
) -> OrRefused<(Vec<Takes>, Box<Review>)> {
    let (entry, game) = named_game(asker, id).await?;
    let page = move || {
        let header = &game.header;
        let moves = review::page(&header.rules, &header.start, game.moves(), from as usize);
        let end = from as usize + moves.len();
        let next = (end < game.moves().len()).then_some(end as u32);
        let played = game.moves().get(..end).unwrap_or(game.moves());
        let takes = header.start.takes_along(&header.rules, played, from as usize);
        let (rules, start) = (header.rules.to_wire(), header.start.to_vec());
        (takes, Box::new(Review { entry, rules, start, moves, next }))
    };
    asker.think(page).await
}

/// A pupil's latest mistakes, for their teacher.
pub(super) async fn mistakes(asker: Asker, class: RoomCode, number: u64) -> OrRefused<Reply> {
    let teacher = asker.named()?;
    let pupil =
        asker.with_hub(move |_, school| school.classes.pupil_of(teacher, class, number)).await??;
    asker.read(move |db| past_mistakes(db, pupil)).await.map(Reply::Mistakes)
}

/// A finished game to go through, under the names that the asker may see.
async fn named_game(asker: &Asker, id: GameId) -> OrRefused<(HistoryEntry, Game)> {
    asker.terms().await?.require_hints().map_err(|Refused(reason, text)| {
        Refused(reason, format!("{text} Reviews come back with them."))
    })?;
    let ((entry, game), viewer) =
        (asker.read(move |db| finished_game(db, id)).await?, asker.viewer());
    asker.visitor.require_knowing(entry.game)?;
    let name_players = move |hub: &Hub, _: &mut _| {
        (HistoryEntry { players: hub.members().names_for(viewer, &game.header), ..entry }, game)
    };
    asker.with_hub(name_players).await
}

fn finished_game(db: &Connection, id: GameId) -> OrRefused<(HistoryEntry, Game)> {
    records::by_id(db, id)?.ok_or_else(|| {
        let text = format!("No finished game here has the id {id}; your history lists yours.");
        Refused(Refusal::NoSuchGame, text)
    })
}

fn past_mistakes(db: &Connection, pupil: PlayerId) -> OrRefused<Vec<PastMistake>> {
    let mut found = Vec::new();
    for (HistoryEntry { id, ended_at, .. }, _) in
        records::history(db, pupil, NEWEST_VERSION, None, ROWS)?.games
    {
        let (_, game) = finished_game(db, id)?;
        let Some(side) = game.header.side_played_by(pupil) else { continue };
        let (header, wanted) = (&game.header, ROWS - found.len());
        let mistakes =
            review::mistakes_in_words(&header.rules, &header.start, game.moves(), side, wanted);
        found.extend(mistakes.into_iter().map(|(turn, text)| PastMistake {
            game: id,
            turn,
            ended_at,
            text,
        }));
    }
    Ok(found)
}
