//! What the records say, in answer to an `Ask`.

use nim_protocol::{
    GameId, HistoryEntry, PastMistake, Refusal, Reply, Review, RoomCode, Side, Summary,
};
use nim_rules::learn;
use nim_rules::review;
use rusqlite::Connection;

use crate::game::{Ending, Game, PlayerId};
use crate::refused::{OrRefused, Refused};
use crate::store::{classes, practice, records};

/// How many rows a page has: a screenful.
const ROWS: usize = 20;
const BULK_ROWS: usize = 64;

/// A question about the records, from this player if they have a name.
#[derive(Clone, Copy)]
pub(crate) enum Lookup {
    MyGames { player: PlayerId, before: Option<u64> },
    Standings { player: Option<PlayerId>, from: u32, bulk: bool },
    Summary { player: Option<PlayerId>, game: GameId },
    Review { player: Option<PlayerId>, game: GameId, from: u32 },
    Course { player: Option<PlayerId> },
    Mistakes { teacher: PlayerId, class: RoomCode, pupil: PlayerId },
}

impl Lookup {
    /// Reads the answer.
    pub(crate) fn answer(self, db: &Connection) -> OrRefused<Reply> {
        Ok(match self {
            Self::MyGames { player, before } => {
                let records::History { games, damaged, next } =
                    records::history(db, player, before, ROWS)?;
                Reply::MyGames { games, damaged: damaged as u32, next }
            }
            Self::Standings { player, from, bulk } => {
                let rows = if bulk { BULK_ROWS } else { ROWS };
                let (players, next) = records::standings(db, player, from, rows)?;
                let you = player
                    .filter(|_| !bulk)
                    .map(|player| records::standing_of(db, player))
                    .transpose()?;
                Reply::Standings { players, next, you: you.flatten() }
            }
            Self::Summary { player, game } => {
                Reply::Summary(summary(&finished_game(db, player, game)?, player))
            }
            Self::Mistakes { teacher, class, pupil } => {
                match classes::teaches(db, teacher, class, pupil)? {
                    true => Reply::Mistakes(past_mistakes(db, pupil)?),
                    false => return Err(Refused::not_teacher(class)),
                }
            }
            Self::Course { player } => {
                let done = player.map(|player| practice::stages_done(db, player)).transpose()?;
                Reply::Course(learn::course(&done.unwrap_or_default()))
            }
            Self::Review { player, game, from } => {
                Reply::Review(review_page(finished_game(db, player, game)?, from))
            }
        })
    }
}

/// The finished game with this id.
pub(crate) fn finished_game(
    db: &Connection,
    viewer: Option<PlayerId>,
    id: GameId,
) -> OrRefused<(HistoryEntry, Game)> {
    records::by_id(db, viewer, id)?.ok_or_else(|| {
        let text = format!("No finished game here has the id {id}; your history lists yours.");
        Refused(Refusal::NoSuchGame, text)
    })
}

/// As many of a game's moves as fit a frame, after skipping `from` of them.
pub(crate) fn review_page((entry, game): (HistoryEntry, Game), from: u32) -> Box<Review> {
    let header = &game.header;
    let moves = review::page(&header.rules, &header.start, game.moves(), from as usize);
    let end = from as usize + moves.len();
    Box::new(Review {
        entry,
        rules: header.rules.to_wire(),
        start: header.start.to_vec(),
        moves,
        next: (end < game.moves().len()).then_some(end as u32),
    })
}

/// A pupil's latest mistakes, from their latest games.
fn past_mistakes(db: &Connection, pupil: PlayerId) -> OrRefused<Vec<PastMistake>> {
    let mut found = Vec::new();
    for (HistoryEntry { id, ended_at, .. }, side) in records::history(db, pupil, None, ROWS)?.games
    {
        let (_, game) = finished_game(db, None, id)?;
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

fn summary((entry, game): &(HistoryEntry, Game), asker: Option<PlayerId>) -> Summary {
    let header = &game.header;
    let you = asker.and_then(|player| header.side_played_by(player));
    let winner = entry.outcome.winner;
    let name = |side: Side, as_you: &'static str| match you == Some(side) {
        true => as_you,
        false => &entry.players[side],
    };
    let (loser, loser_within) = (name(winner.other(), "You"), name(winner.other(), "you"));
    let gave_up = game.outcome().and_then(|outcome| match outcome.ending {
        Ending::PlayedOut => None,
        Ending::Resigned => Some("resigned"),
        Ending::OutOfTime => Some("ran out of time"),
        Ending::Left => Some("left"),
    });
    let course = review::Course::of(&header.rules, &header.start, game.moves());
    let why = match (gave_up, course.mistakes.last()) {
        (Some(how), _) if course.favourite != winner => {
            format!("{loser} {how} in a position that could still have been won.")
        }
        (Some(how), Some(turn)) => format!("{loser} gave the win away on move {turn}, and {how}."),
        (Some(how), None) => format!("{loser} {how}, in a game that was lost from the start."),
        (None, Some(turn)) => format!(
            "{loser} gave the win away on move {turn}, and {} never gave it back.",
            name(winner, "you")
        ),
        (None, None) => {
            format!("Nobody let a win go: the start was already lost for {loser_within}.")
        }
    };
    let mut turns = course.mistakes;
    turns.sort_by_key(|&turn| Some(Side::on_turn(turn)) != you);
    let mistakes = review::advice_on(&header.rules, &header.start, game.moves(), &turns);
    Summary { you, why, mistakes }
}
