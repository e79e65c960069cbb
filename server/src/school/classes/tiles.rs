//! The teacher's page. It asks what has changed, and tiles are compared only then, so a move costs nothing here.

use std::time::Duration;

use nim_protocol::{Exercise, Reply, RoomCode, Task, Tile, TileBoard, Tiles};

use super::{Class, Desk};
use crate::game::PlayerId;
use crate::hub::table::Table;
use crate::hub::{ConnId, Hub, Place, Session};
use crate::refused::OrRefused;

/// Someone seems stuck after this many misses or losses in a row, or this long over one move.
const STUCK_AFTER: u32 = 3;
const STUCK_FOR: Duration = Duration::from_secs(90);
/// What the tiles of one reply may weigh, beside the class's state.
const TILE_BYTES: usize = 10 * 1024;

/// The exercise that a connection has in front of it.
#[derive(Clone, Debug)]
pub(crate) struct Practising {
    pub(crate) exercise: Exercise,
    /// Whether it has just been answered, rather than looked at again.
    pub(crate) answered: bool,
    pub(crate) stages_done: u32,
}

/// Which of a pupil's connections their tile shows: the last of these.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    #[default]
    Idle,
    Watching,
    BetweenGames,
    Practising,
    Playing,
}

/// What one connection is doing: how much that matters, its words, its piles, and since when a move is due.
type Activity = (Rank, String, Option<TileBoard>, Option<Duration>);

impl Hub {
    /// Notes what a pupil is practising.
    pub(in crate::hub) fn note_practice(&mut self, conn: ConnId, practising: Practising) {
        let Some(session) = self.sessions.get_mut(&conn) else { return };
        let Some(desk) = session.player.and_then(|id| self.classes.desk_mut(id)) else { return };
        let Practising { exercise, answered, stages_done } = practising;
        desk.pupil.record.stages_done = stages_done;
        match exercise.task {
            Task::Missed if answered => desk.misses += 1,
            Task::Solved if exercise.counts => desk.misses = 0,
            _ => {}
        }
        session.exercise = Some(Box::new((exercise, self.time.now())));
    }

    /// The tiles that have changed `since` an earlier reply, for the class's teacher.
    pub(in crate::hub) fn tiles(
        &mut self,
        teacher: PlayerId,
        code: RoomCode,
        since: u64,
    ) -> OrRefused<Reply> {
        self.classes.taught_by(code, teacher)?;
        let class = self.class(code)?;
        let current: Vec<Tile> = class.desks.values().map(|desk| self.tile(class, desk)).collect();
        let class = self.classes.taught_by(code, teacher)?;
        let afresh = !(class.first_stamp..=class.last_stamp).contains(&since);
        for (desk, tile) in class.desks.values_mut().zip(current) {
            if desk
                .shown
                .as_ref()
                .is_none_or(|(stamp, shown)| *shown != tile || *stamp < class.first_stamp)
            {
                class.last_stamp += 1;
                desk.shown = Some((class.last_stamp, tile));
            }
        }
        let shown = class.desks.values().filter_map(|desk| desk.shown.as_ref());
        let mut changed: Vec<&(u64, Tile)> =
            shown.filter(|(stamp, _)| afresh || *stamp > since).collect();
        changed.sort_by_key(|(stamp, _)| *stamp);
        let mut bytes = 0;
        let fitting = changed.iter().take_while(|(_, tile)| {
            bytes += weight(tile);
            bytes <= TILE_BYTES
        });
        let fitting = &changed[..fitting.count()];
        let more = fitting.len() < changed.len();
        let next = fitting.last().filter(|_| more).map_or(class.last_stamp, |(stamp, _)| *stamp);
        let tiles = fitting.iter().map(|(_, tile)| tile.clone()).collect();
        Ok(Reply::Tiles(Box::new(Tiles { state: class.state(), afresh, tiles, next, more })))
    }

    fn tile(&self, class: &Class, desk: &Desk) -> Tile {
        let id = desk.pupil.id;
        let sessions = desk.conns.iter().filter_map(|conn| self.sessions.get(conn));
        let activity =
            sessions.map(|session| self.activity(id, session)).max_by_key(|activity| activity.0);
        let here = activity.is_some();
        let (rank, doing, board, thinking_since) = activity.unwrap_or_default();
        let is_slow = !class.is_halted()
            && thinking_since.is_some_and(|since| self.time.now() >= since + STUCK_FOR);
        let stuck = match (desk.misses, desk.losses) {
            (misses @ STUCK_AFTER.., _) if rank == Rank::Practising => {
                Some(format!("{misses} misses in a row"))
            }
            (_, losses @ STUCK_AFTER..) if rank != Rank::Practising => {
                Some(format!("{losses} losses in a row"))
            }
            _ => is_slow.then(|| "No move for a while".into()),
        };
        let (name, record) = (desk.pupil.name.clone(), desk.pupil.record);
        Tile {
            id: id.pupil_number(),
            name,
            here,
            doing,
            stuck: stuck.filter(|_| here),
            board,
            record,
            answer: class.answer_of(desk),
        }
    }

    fn activity(&self, pupil: PlayerId, session: &Session) -> Activity {
        match (session.place, session.exercise.as_deref()) {
            (Place::Seated(id), _)
                if let Some(table) = self.tables.get(&id)
                    && table.game.is_in_play() =>
            {
                self.at_game(pupil, table)
            }
            (
                _,
                Some((Exercise { title, rules, start, piles, played, streak, needed, .. }, since)),
            ) => {
                let (game, take, last) = (rules.game, rules.take.clone(), rules.last);
                let latest = played.last().map(|(_, play)| *play);
                let board = TileBoard {
                    game,
                    take,
                    last,
                    start: start.clone(),
                    piles: piles.clone(),
                    latest,
                };
                let run = needed
                    .map_or(format!("streak {streak}"), |needed| format!("{streak} of {needed}"));
                (Rank::Practising, format!("{title}, {run}"), Some(board), Some(*since))
            }
            (Place::Seated(id), _)
                if let Some(table) = self.tables.get(&id)
                    && table.game.outcome().is_some() =>
            {
                self.at_game(pupil, table)
            }
            (Place::Seated(_) | Place::Seeking, _) => {
                (Rank::BetweenGames, "Waiting for an opponent".into(), None, None)
            }
            (Place::Watching(_), _) => (Rank::Watching, "Watching a game".into(), None, None),
            (Place::Idle, None)
                if session.ticket.is_some_and(|it| self.tournaments.is_open_to(it)) =>
            {
                (Rank::BetweenGames, "In a tournament, between games".into(), None, None)
            }
            (Place::Idle, None) => (Rank::Idle, "Not playing".into(), None, None),
        }
    }

    fn at_game(&self, pupil: PlayerId, table: &Table) -> Activity {
        let game = &table.game;
        let side = game.header.side_played_by(pupil).unwrap_or(game.to_move());
        let opponent = self.classes.name_for(Some(pupil), &game.header.seats[side.other()]);
        let (rank, doing) = match game.outcome() {
            None => (Rank::Playing, "Playing"),
            Some(outcome) => (
                Rank::BetweenGames,
                if outcome.winner == side { "Has beaten" } else { "Has lost to" },
            ),
        };
        let thinking_since =
            (game.is_in_play() && game.to_move() == side).then_some(table.last_active);
        (rank, format!("{doing} {opponent}"), Some(game.board()), thinking_since)
    }
}

/// No less than a tile's bytes in a frame.
fn weight(tile: &Tile) -> usize {
    let board = tile
        .board
        .as_ref()
        .map_or(0, |board| 6 * board.piles.len() + 3 * board.take.to_string().len().min(18) + 12);
    48 + tile.name.len() + tile.doing.len() + tile.stuck.as_ref().map_or(0, String::len) + board
}
