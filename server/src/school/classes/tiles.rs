//! The teacher's page. It asks what has changed, and tiles are compared only then, so a move costs nothing here.

use std::time::Duration;

use nim_protocol::{Exercise, Reply, RoomCode, Task, Tile, TileBoard, Tiles};

use super::{Class, Classes, Pupil, stored, views};
use crate::game::PlayerId;
use crate::hub::{ConnId, Hub, Place, Table};
use crate::refused::OrRefused;
use crate::school::games;
use crate::takes::Shown;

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

impl Classes {
    /// Notes what a connection is practising, if it is a pupil's.
    pub(crate) fn note_practice(&mut self, hub: &Hub, conn: ConnId, practising: Practising) {
        let Some(pupil) = hub.player_on(conn).and_then(|id| self.pupil_mut(id)) else { return };
        let Practising { exercise, answered, stages_done } = practising;
        pupil.stored.record.stages_done = stages_done;
        match exercise.task {
            Task::Missed if answered => pupil.misses += 1,
            Task::Solved if exercise.counts => pupil.misses = 0,
            _ => {}
        }
        self.exercises.insert(conn, (exercise, hub.now()));
    }

    /// Notes that a connection has turned to something else.
    pub(in crate::school) fn stop_practising(&mut self, conn: ConnId) {
        self.exercises.remove(&conn);
    }

    /// The tiles that have changed `since` an earlier reply, for the class's teacher.
    /// A connection that `awaits_pairing` is not idle.
    pub(in crate::school) fn tiles(
        &mut self,
        hub: &Hub,
        teacher: ConnId,
        code: RoomCode,
        since: u64,
        awaits_pairing: impl Fn(ConnId) -> bool,
    ) -> OrRefused<Shown> {
        let class = self.taught_by(code, hub.player_on(teacher))?;
        let tile = |(&id, pupil): (&PlayerId, &Pupil)| {
            let activities = hub
                .conns_of(id)
                .iter()
                .map(|&conn| self.activity(hub, id, conn, awaits_pairing(conn)));
            class.tile(pupil, activities.max_by_key(|activity| activity.0), hub.now())
        };
        let current: Vec<Tile> = class.pupils.iter().map(tile).collect();
        let class = self.by_code.get_mut(&code).ok_or_else(|| super::not_teacher(code))?;
        let afresh = !(class.first_stamp..=class.last_stamp).contains(&since);
        for (pupil, tile) in class.pupils.values_mut().zip(current) {
            if pupil
                .shown
                .as_ref()
                .is_none_or(|(stamp, shown)| *shown != tile || *stamp < class.first_stamp)
            {
                class.last_stamp += 1;
                pupil.shown = Some((class.last_stamp, tile));
            }
        }
        let shown = class.pupils.values().filter_map(|pupil| pupil.shown.as_ref());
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
        let version = hub.version_on(teacher);
        let mut tiles: Vec<Tile> = fitting.iter().map(|(_, tile)| tile.clone()).collect();
        for tile in &mut tiles {
            tile.board.take_if(|board| board.game.since_version() > version);
        }
        let tiles =
            Tiles { state: views::fitted(class.state(), version), afresh, tiles, next, more };
        Ok(Shown(class.poll_takes(), Reply::Tiles(Box::new(tiles))))
    }

    fn activity(&self, hub: &Hub, pupil: PlayerId, conn: ConnId, awaits_pairing: bool) -> Activity {
        match (hub.place_of(conn).unwrap_or(Place::Idle), self.exercises.get(&conn)) {
            (Place::Seated(id), _)
                if let Some(table) = hub.table(id)
                    && table.game.is_in_play() =>
            {
                at_game(hub, pupil, table)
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
                if let Some(table) = hub.table(id)
                    && table.game.outcome().is_some() =>
            {
                at_game(hub, pupil, table)
            }
            (Place::Seated(_) | Place::Seeking, _) => {
                (Rank::BetweenGames, "Waiting for an opponent".into(), None, None)
            }
            (Place::Watching(_), _) => (Rank::Watching, "Watching a game".into(), None, None),
            (Place::Idle, None) if awaits_pairing => {
                (Rank::BetweenGames, "In a tournament, between games".into(), None, None)
            }
            (Place::Idle, None) => (Rank::Idle, "Not playing".into(), None, None),
        }
    }
}

impl Class {
    /// A pupil's tile, with what they are doing if they are here.
    fn tile(&self, pupil: &Pupil, activity: Option<Activity>, now: Duration) -> Tile {
        let here = activity.is_some();
        let (rank, doing, board, thinking_since) = activity.unwrap_or_default();
        let is_slow =
            !self.is_halted() && thinking_since.is_some_and(|since| now >= since + STUCK_FOR);
        let stuck = match (pupil.misses, pupil.losses) {
            (misses @ STUCK_AFTER.., _) if rank == Rank::Practising => {
                Some(format!("{misses} misses in a row"))
            }
            (_, losses @ STUCK_AFTER..) if rank != Rank::Practising => {
                Some(format!("{losses} losses in a row"))
            }
            _ => is_slow.then(|| "No move for a while".into()),
        };
        let (name, record) = (pupil.stored.name.clone(), pupil.stored.record);
        Tile {
            id: stored::pupil_number(pupil.stored.id),
            name,
            here,
            doing,
            stuck: stuck.filter(|_| here),
            board,
            record,
            answer: self.answer_of(pupil),
        }
    }
}

fn at_game(hub: &Hub, pupil: PlayerId, table: &Table) -> Activity {
    let game = &table.game;
    let side = game.header.side_played_by(pupil).unwrap_or(game.to_move());
    let opponent = hub.members().name_for(Some(pupil), &game.header.seats[side.other()]);
    let (rank, doing) = match game.outcome() {
        None => (Rank::Playing, "Playing"),
        Some(outcome) => {
            (Rank::BetweenGames, if outcome.winner == side { "Has beaten" } else { "Has lost to" })
        }
    };
    let thinking_since = (game.is_in_play() && game.to_move() == side).then_some(table.last_active);
    (rank, format!("{doing} {opponent}"), Some(games::board(game)), thinking_since)
}

/// No less than a tile's bytes in a frame.
fn weight(tile: &Tile) -> usize {
    let board = tile
        .board
        .as_ref()
        .map_or(0, |board| 6 * board.piles.len() + 3 * board.take.to_string().len().min(18) + 12);
    48 + tile.name.len() + tile.doing.len() + tile.stuck.as_ref().map_or(0, String::len) + board
}
