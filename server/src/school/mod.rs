//! Classes and tournaments, built on the two-player game.
//!
//! They are pure like the hub, and reach it only through its `seam`. Each has its own state and its
//! own SQL. Tournaments know of classes; classes know nothing of tournaments.

mod bills;
mod classes;
mod games;
mod removal;
mod requests;
#[cfg(any(test, feature = "simulation"))]
pub(crate) mod simulation;
#[cfg(test)]
mod tests;
mod tournaments;

use std::collections::HashSet;

use nim_rules::Dice;
use rand::SeedableRng;
use rusqlite::Connection;

pub(crate) use self::classes::{Classes, Practising};
pub(crate) use self::requests::SchoolAsk;
use self::tournaments::Tournaments;
use crate::game::PlayerId;
use crate::hub::Hub;
use crate::limits::Limits;
use crate::store;

/// Every class and every tournament.
pub(crate) struct School {
    pub(crate) classes: Classes,
    tournaments: Tournaments,
    /// The players who have been deleted since the server started, and those of them still to be stored.
    deleted: HashSet<PlayerId>,
    unsaved: Vec<PlayerId>,
}

/// The same at rest.
#[derive(Clone, Default)]
pub(crate) struct Saved {
    classes: Vec<classes::StoredClass>,
    tournaments: Vec<tournaments::StoredTournament>,
}

/// What has changed since the last commit.
pub(crate) struct Changes {
    classes: Vec<classes::Change>,
    tournaments: Vec<tournaments::Change>,
    deleted: Vec<PlayerId>,
}

impl School {
    /// Takes up what was `saved`, and tells a new hub of its codes, seats and pupils.
    pub(crate) fn new(hub: &mut Hub, limits: Limits, mut dice: Dice, saved: Saved) -> Self {
        let classes = Classes::new(hub, limits.classes, Dice::from_rng(&mut dice), saved.classes);
        let tournaments = Tournaments::new(hub, limits.tournaments, dice, saved.tournaments);
        Self { classes, tournaments, deleted: HashSet::new(), unsaved: Vec::new() }
    }

    /// Acts on all the news that the hub has, and on any that this causes.
    pub(crate) fn catch_up(&mut self, hub: &mut Hub) {
        while let Some(news) = hub.next_news() {
            self.keep_out_the_deleted(hub, &news);
            self.classes.hear(hub, &news);
            self.tournaments.hear(hub, &mut self.classes, &news);
        }
        hub.set_alarm(self.tournaments.deadline());
    }

    /// What belongs in the commit that the hub has just asked for.
    pub(crate) fn take_changes(&mut self) -> Changes {
        Changes {
            classes: self.classes.take_changes(),
            tournaments: self.tournaments.take_changes(),
            deleted: std::mem::take(&mut self.unsaved),
        }
    }
}

impl Saved {
    /// Reads it all from the store.
    pub(crate) fn load(db: &Connection) -> store::Result<Self> {
        Ok(Self { classes: classes::sql::all(db)?, tournaments: tournaments::sql::all(db)? })
    }
}

impl Changes {
    /// Stores them. Call it in a transaction. Repeating it does no harm.
    pub(crate) fn save(&self, db: &Connection) -> store::Result<()> {
        self.classes.iter().try_for_each(|change| classes::sql::apply(db, change))?;
        self.tournaments.iter().try_for_each(|change| tournaments::sql::apply(db, change))?;
        self.deleted.iter().try_for_each(|&player| store::removal::forget(db, player))
    }
}
