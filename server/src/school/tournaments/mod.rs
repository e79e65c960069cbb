//! Tournaments: who has entered which, and on which connection.

mod entering;
mod organising;
mod pairing;
mod rounds;
mod views;

use std::collections::BTreeMap;
use std::time::Duration;

use nim_protocol::{Refusal, RoomCode, SeatToken};

pub(crate) use self::organising::NewTournament;
use super::{ConnId, Effect, Hub, Write};
use crate::game::{PlayerId, SeatKey};
use crate::names;
use crate::refused::{OrRefused, Refused};
use crate::tournament::{Change, Entrant, Settings, Stored};

/// Every tournament on the server.
#[derive(Default)]
pub(super) struct Tournaments {
    by_code: BTreeMap<RoomCode, Arena>,
    tickets: BTreeMap<SeatKey, Ticket>,
}

/// Names an entrant: the tournament, and their place in the order of entering.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Ticket {
    pub(super) code: RoomCode,
    place: usize,
}

/// A tournament, with all about it that is not stored.
struct Arena {
    settings: Settings,
    contenders: Vec<Contender>,
    /// The time that was left at the latest round of pairing, and when that was.
    left: Duration,
    last_round: Duration,
}

/// An entrant, with all about them that is not stored.
struct Contender {
    entrant: Entrant,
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

impl Contender {
    fn new(entrant: Entrant, now: Duration) -> Self {
        Self {
            name_key: names::key(&entrant.name),
            entrant,
            conn: None,
            free_from: now,
            meetings: 1,
            cut_short: None,
        }
    }
}

impl Arena {
    /// Every place in the order of entering, best first.
    fn standings(&self) -> Vec<usize> {
        let mut places: Vec<usize> = (0..self.contenders.len()).collect();
        places.sort_by(|&a, &b| self.contenders[a].entrant.standing(&self.contenders[b].entrant));
        places
    }

    fn tickets(&self) -> impl Iterator<Item = Ticket> + use<> {
        let code = self.settings.code;
        (0..self.contenders.len()).map(move |place| Ticket { code, place })
    }
}

impl Tournaments {
    /// Whether `code` names a tournament.
    pub(super) fn has(&self, code: RoomCode) -> bool {
        self.by_code.contains_key(&code)
    }

    /// The entrant whose seat has this key.
    pub(super) fn ticket(&self, key: SeatKey) -> Option<Ticket> {
        self.tickets.get(&key).copied()
    }

    /// Whether an entrant may still be paired.
    pub(super) fn is_open_to(&self, ticket: Ticket) -> bool {
        self.by_code.get(&ticket.code).is_some_and(Arena::is_open)
    }

    /// Each tournament as the store should have it.
    #[cfg(test)]
    pub(super) fn stored(&self) -> BTreeMap<RoomCode, Stored> {
        let stored = |arena: &Arena| Stored {
            settings: arena.settings.clone(),
            entrants: arena.contenders.iter().map(|one| one.entrant.clone()).collect(),
        };
        self.by_code.iter().map(|(&code, arena)| (code, stored(arena))).collect()
    }

    fn tickets_of(&self, player: PlayerId) -> impl Iterator<Item = Ticket> {
        let key = |byte: u8| SeatKey { player, token: SeatToken([byte; 8]) };
        self.tickets.range(key(u8::MIN)..=key(u8::MAX)).map(|(_, ticket)| *ticket)
    }

    fn contender(&self, Ticket { code, place }: Ticket) -> Option<&Contender> {
        self.by_code.get(&code)?.contenders.get(place)
    }

    fn contender_mut(&mut self, Ticket { code, place }: Ticket) -> Option<&mut Contender> {
        self.by_code.get_mut(&code)?.contenders.get_mut(place)
    }
}

impl Hub {
    /// Adds a tournament that is new, or that the store had.
    pub(super) fn add_tournament(&mut self, Stored { settings, entrants }: Stored) {
        let (code, now) = (settings.code, self.time.now());
        let arena = Arena {
            left: Duration::from_secs(settings.seconds_left.into()),
            last_round: now,
            contenders: entrants.into_iter().map(|entrant| Contender::new(entrant, now)).collect(),
            settings,
        };
        let keys = arena.contenders.iter().map(|one| one.entrant.key);
        self.tournaments.tickets.extend(keys.zip(arena.tickets()));
        self.tournaments.by_code.insert(code, arena);
        self.schedule_round(code);
    }

    /// Finds the tournament that `conn` asks for, and counts a code that names anything as no wrong guess.
    fn find_tournament(&mut self, conn: ConnId, code: RoomCode) -> OrRefused<&Arena> {
        if !self.is_code_taken(code) {
            let text = format!("There is no tournament {code} here; check the code.");
            return Err(Refused(Refusal::NoSuchRoom, text));
        }
        self.ledger.emit_now(Effect::CodeKnown(conn));
        self.tournaments.by_code.get(&code).ok_or_else(|| {
            Refused(
                Refusal::NotNow,
                format!("{code} is the code of a room or a class, not of a tournament."),
            )
        })
    }

    /// Changes an entrant, and stores what has changed.
    fn change_entrant(&mut self, ticket: Ticket, change: impl FnOnce(&mut Contender)) {
        let Some(contender) = self.tournaments.contender_mut(ticket) else { return };
        let before = contender.entrant.clone();
        change(contender);
        if contender.entrant != before {
            let change = Change::Entrant(ticket.code, ticket.place, contender.entrant.clone());
            self.store_tournament(change);
        }
    }

    fn store_tournament(&mut self, change: Change) {
        self.ledger.write(Write::Tournament(Box::new(change)));
    }
}
