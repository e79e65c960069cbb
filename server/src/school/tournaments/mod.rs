//! Tournaments: who has entered which, and on which connection.

mod entering;
mod organising;
mod pairing;
mod removal;
mod results;
mod rounds;
pub(super) mod sql;
mod stored;
mod views;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::Duration;

use nim_protocol::{CodeKind, Phase, Refusal, RoomCode};
use nim_rules::Dice;

pub(super) use self::stored::{Change, StoredTournament};
use self::stored::{Settings, StoredEntrant};
use super::Classes;
use crate::game::{PlayerId, SeatKey};
use crate::hub::{ConnId, Hub, News, TableId};
use crate::names;
use crate::refused::{OrRefused, Refused};

/// Every tournament on the server.
pub(super) struct Tournaments {
    by_code: BTreeMap<RoomCode, Tournament>,
    /// Each entrant, by the key that their seat has in every pairing.
    by_seat: BTreeMap<SeatKey, EntrantId>,
    /// Whom each connection plays for, at a table or between two.
    by_conn: HashMap<ConnId, EntrantId>,
    timers: BTreeSet<(Duration, Timer)>,
    /// How many tournaments there may be.
    most: u32,
    dice: Dice,
    unsaved: Vec<Change>,
}

/// What comes due by itself.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Timer {
    Round(RoomCode),
    SecondGame(TableId),
}

/// Names an entrant: the tournament, and their place in the order of entering.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct EntrantId {
    code: RoomCode,
    place: usize,
}

/// A tournament, with all about it that is not stored.
struct Tournament {
    settings: Settings,
    entrants: Vec<Entrant>,
    /// The time that was left at the latest round of pairing, and when that was.
    left: Duration,
    last_round: Duration,
}

/// An entrant, with all about them that is not stored.
struct Entrant {
    stored: StoredEntrant,
    conn: Option<ConnId>,
    /// From when they may be paired. Whoever has waited longest is paired first.
    free_from: Duration,
    /// How many pairings running they have had with their last opponent.
    meetings: u32,
    cut_short: Option<CutShort>,
    /// What their name is compared by.
    name_key: String,
}

/// Why an entrant's last pairing was not played out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum CutShort {
    Absent,
    OpponentAbsent,
    Stopped,
}

impl Tournament {
    /// Whether anyone may still be paired.
    fn is_open(&self) -> bool {
        self.settings.phase != Phase::Finished && !self.left.is_zero()
    }

    /// Whether its time stands still, with its class.
    fn is_paused(&self, classes: &Classes) -> bool {
        self.settings.class.is_some_and(|class| classes.is_halted(class))
    }

    /// Rounded up, so that 0 means that time is up.
    fn seconds_left(&self) -> u32 {
        self.left.as_millis().div_ceil(1000) as u32
    }

    /// Every place in the order of entering, best first.
    fn standings(&self) -> Vec<usize> {
        let mut places: Vec<usize> = (0..self.entrants.len()).collect();
        places.sort_by(|&a, &b| self.entrants[a].stored.standing(&self.entrants[b].stored));
        places
    }

    /// Its tables.
    fn pairings(&self, hub: &Hub) -> BTreeSet<TableId> {
        self.entrants.iter().filter_map(|one| Some(hub.table_with(one.stored.key)?.id)).collect()
    }
}

impl Tournaments {
    /// Takes up the tournaments that the store had, of which there may be `most`.
    pub(super) fn new(hub: &mut Hub, most: u32, dice: Dice, saved: Vec<StoredTournament>) -> Self {
        let (by_code, by_seat, by_conn, timers, unsaved) = Default::default();
        let mut all = Self { by_code, by_seat, by_conn, timers, most, dice, unsaved };
        saved.into_iter().for_each(|tournament| all.insert(hub, tournament));
        all
    }

    /// Does what the hub's news means for a tournament.
    pub(super) fn hear(&mut self, hub: &mut Hub, classes: &mut Classes, news: &News) {
        match *news {
            News::Alarm => self.expire(hub, classes),
            News::Left(conn) => self.leave(conn),
            News::Renamed(player, ref name) => self.rename(hub, player, name),
            News::SeatAsked(conn, key) => {
                let id = self.by_seat.get(&key).copied().ok_or_else(Refused::nothing_to_resume);
                if let Err(refused) = id.and_then(|id| self.come_back(hub, classes, conn, id)) {
                    hub.send(conn, refused.into());
                }
            }
            News::GameRestored(table) => self.close_if_stale(hub, table),
            News::GameEnded(table, ref game) => self.follow_result(hub, classes, table, game),
            News::TableClosed(seats) => self.tell_seats(hub, classes, seats.into_iter().flatten()),
            News::Connected(_) => {}
        }
    }

    /// When something next comes due.
    pub(super) fn deadline(&self) -> Option<Duration> {
        self.timers.first().map(|(at, _)| *at)
    }

    /// What has changed since this was last called.
    pub(super) fn take_changes(&mut self) -> Vec<Change> {
        std::mem::take(&mut self.unsaved)
    }

    /// Whether `conn` is in a tournament that may still pair it.
    pub(super) fn may_pair(&self, conn: ConnId) -> bool {
        let tournament = self.by_conn.get(&conn).and_then(|id| self.by_code.get(&id.code));
        tournament.is_some_and(Tournament::is_open)
    }

    /// Whether `conn` is in any tournament.
    #[cfg(test)]
    pub(super) fn has(&self, conn: ConnId) -> bool {
        self.by_conn.contains_key(&conn)
    }

    /// Each tournament as the store should have it.
    #[cfg(test)]
    pub(super) fn stored(&self) -> BTreeMap<RoomCode, StoredTournament> {
        let stored = |tournament: &Tournament| StoredTournament {
            settings: tournament.settings.clone(),
            entrants: tournament.entrants.iter().map(|one| one.stored.clone()).collect(),
        };
        self.by_code.iter().map(|(&code, tournament)| (code, stored(tournament))).collect()
    }

    /// Does all that has come due.
    fn expire(&mut self, hub: &mut Hub, classes: &mut Classes) {
        while self.deadline().is_some_and(|at| at <= hub.now())
            && let Some((_, timer)) = self.timers.pop_first()
        {
            match timer {
                Timer::Round(code) => self.hold_round(hub, classes, code),
                Timer::SecondGame(table) => self.begin_second_game(hub, classes, table),
            }
        }
    }

    fn insert(&mut self, hub: &mut Hub, StoredTournament { settings, entrants }: StoredTournament) {
        let (code, left) = (settings.code, Duration::from_secs(settings.seconds_left.into()));
        hub.reserve_code(code, Some((CodeKind::Tournament, "tournament")));
        self.by_code.insert(
            code,
            Tournament { settings, entrants: Vec::new(), left, last_round: hub.now() },
        );
        entrants.into_iter().for_each(|entrant| self.insert_entrant(hub, code, entrant));
        self.schedule_round(code);
    }

    fn insert_entrant(&mut self, hub: &mut Hub, code: RoomCode, stored: StoredEntrant) {
        let Some(Tournament { entrants, .. }) = self.by_code.get_mut(&code) else { return };
        hub.reserve_seat(stored.key, true);
        self.by_seat.insert(stored.key, EntrantId { code, place: entrants.len() });
        let (name_key, free_from) = (names::key(&stored.name), hub.now());
        entrants.push(Entrant {
            stored,
            conn: None,
            free_from,
            meetings: 1,
            cut_short: None,
            name_key,
        });
    }

    /// Finds the tournament that `conn` asks for.
    fn find(&self, hub: &mut Hub, conn: ConnId, code: RoomCode) -> OrRefused<&Tournament> {
        hub.kind_of(conn, code).map_err(|_| {
            Refused(
                Refusal::NoSuchRoom,
                format!("There is no tournament {code} here; check the code."),
            )
        })?;
        self.by_code.get(&code).ok_or_else(|| {
            let text = format!("{code} is the code of a room or a class, not of a tournament.");
            Refused(Refusal::NotNow, text)
        })
    }

    fn entrants_of(&self, player: PlayerId) -> impl Iterator<Item = EntrantId> {
        self.by_seat.range(SeatKey::all_of(player)).map(|(_, id)| *id)
    }

    fn entrant(&self, EntrantId { code, place }: EntrantId) -> Option<&Entrant> {
        self.by_code.get(&code)?.entrants.get(place)
    }

    fn entrant_mut(&mut self, EntrantId { code, place }: EntrantId) -> Option<&mut Entrant> {
        self.by_code.get_mut(&code)?.entrants.get_mut(place)
    }

    /// Changes an entrant, and stores what has changed.
    fn change_entrant(&mut self, hub: &mut Hub, id: EntrantId, change: impl FnOnce(&mut Entrant)) {
        let Some(entrant) = self.entrant_mut(id) else { return };
        let before = entrant.stored.clone();
        change(entrant);
        if entrant.stored != before {
            let change = Change::Entrant(id.code, id.place, entrant.stored.clone());
            self.store(hub, change);
        }
    }

    fn store(&mut self, hub: &mut Hub, change: Change) {
        self.unsaved.push(change);
        hub.await_commit();
    }
}
