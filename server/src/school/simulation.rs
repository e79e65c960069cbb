//! The school's part of the simulation's store.

use std::collections::BTreeMap;

use nim_protocol::RoomCode;

use super::classes::{self, StoredClass};
use super::tournaments::{self, StoredTournament};
use super::{Changes, Saved};
use crate::game::PlayerId;

/// What has been committed.
#[derive(Default)]
pub(crate) struct Committed {
    pub(super) classes: BTreeMap<RoomCode, StoredClass>,
    pub(super) tournaments: BTreeMap<RoomCode, StoredTournament>,
}

impl Committed {
    /// What a restart would find.
    pub(crate) fn saved(&self) -> Saved {
        Saved {
            classes: self.classes.values().cloned().collect(),
            tournaments: self.tournaments.values().cloned().collect(),
        }
    }

    /// Commits `changes`, and returns the pupils that they remove.
    pub(crate) fn apply(&mut self, changes: Changes) -> Vec<PlayerId> {
        let mut removed = Vec::new();
        changes.classes.into_iter().for_each(|change| self.change_class(change, &mut removed));
        changes.tournaments.into_iter().for_each(|change| self.change_tournament(change));
        removed
    }

    fn change_tournament(&mut self, change: tournaments::Change) {
        match change {
            tournaments::Change::Settings(settings) => {
                let entrants = self
                    .tournaments
                    .remove(&settings.code)
                    .map(|old| old.entrants)
                    .unwrap_or_default();
                self.tournaments.insert(settings.code, StoredTournament { settings, entrants });
            }
            tournaments::Change::Entrant(code, place, entrant) => {
                let entrants = &mut self.tournaments.get_mut(&code).expect("a tournament").entrants;
                entrants.splice(place..entrants.len().min(place + 1), [entrant]);
            }
            tournaments::Change::Delete(code) => assert!(self.tournaments.remove(&code).is_some()),
        }
    }

    fn change_class(&mut self, change: classes::Change, removed: &mut Vec<PlayerId>) {
        match change {
            classes::Change::Settings(settings) => {
                let fresh = StoredClass { settings: settings.clone(), pupils: BTreeMap::new() };
                self.classes.entry(settings.code).or_insert(fresh).settings.clone_from(&settings);
            }
            classes::Change::Pupil(pupil) => drop(
                self.classes
                    .get_mut(&pupil.class)
                    .expect("a pupil without a class")
                    .pupils
                    .insert(pupil.id, pupil),
            ),
            classes::Change::RemovePupil(id) => {
                removed.push(id);
                self.classes.values_mut().for_each(|class| drop(class.pupils.remove(&id)));
            }
            classes::Change::Delete(code) => {
                assert!(self.classes.remove(&code).is_some_and(|class| class.pupils.is_empty()))
            }
            classes::Change::Device(..) | classes::Change::SignOut(_) => {}
        }
    }
}
