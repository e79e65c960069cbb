//! Pupils coming, going and answering, and what their games add to their records.

use nim_protocol::{CloseReason, MAX_PUPILS, PupilRecord, Refusal, Reply, RoomCode, Secret, Wish};

use super::stored::{self, Change, StoredPupil};
use super::{Class, Classes, Pupil, REMOVED};
use crate::game::{Game, PlayerId, reward};
use crate::hub::{ConnId, Hub};
use crate::names;
use crate::refused::{OrRefused, Refused};
use crate::school::games;
use crate::sign_in::SignInCode;

impl Classes {
    /// Makes a new pupil for the device with this `secret`.
    pub(in crate::school) fn enrol(
        &mut self,
        hub: &mut Hub,
        conn: ConnId,
        code: RoomCode,
        name: &str,
        secret: Secret,
    ) -> OrRefused<Reply> {
        let class = self.class(code)?;
        let repeated = class
            .pupils
            .values()
            .find(|pupil| pupil.joined_with == Some(secret))
            .map(|pupil| pupil.stored.clone());
        let (class_name, is_open) = (class.settings.name.clone(), class.settings.switches.open);
        let name = read_name(name);
        // A school's list has "Lee, Uma" for the child who types "Uma Lee".
        let turned = |name: &str| {
            name.split_once(',').map(|(last, first)| names::key(&format!("{first}{last}")))
        };
        let is_listed = |key: String| {
            class.pupils.values().any(|pupil| turned(&pupil.stored.name).as_ref() == Some(&key))
        };
        let is_taken = name
            .as_ref()
            .is_ok_and(|name| holder_of(class, name).is_some() || is_listed(names::key(name)));
        hub.kind_of(conn, code)?;
        let pupil = match repeated {
            Some(pupil) => pupil,
            // Before the name is looked at, so that a stranger learns nobody's.
            None if !is_open => {
                let text = "This class is closed to newcomers. If you are in it, sign in with your code; if not, ask its teacher.";
                return Err(Refused::new(Refusal::NotAdmitted, text));
            }
            None if is_taken => {
                let text = format!(
                    "{} is in this class already. If that is you, sign in with your code; if not, add an initial.",
                    name?
                );
                return Err(Refused(Refusal::NameTaken, text));
            }
            None => {
                self.require_places(code, 1)?;
                let pupil = self.add_pupil(hub, code, name?, Some(secret));
                self.store(hub, Change::Device(pupil.id, secret));
                pupil
            }
        };
        Ok(Reply::Enrol { name: pupil.name, class: class_name, sign_in: pupil.sign_in.to_string() })
    }

    /// Renames a pupil wherever their class sees them.
    pub(super) fn rename_pupil(
        &mut self,
        hub: &mut Hub,
        code: RoomCode,
        number: u64,
        name: &str,
    ) -> OrRefused<String> {
        let (id, name) = (self.pupil_in(code, number)?, read_name(name)?);
        if holder_of(self.class(code)?, &name).is_some_and(|holder| holder != id) {
            return Err(Refused(Refusal::NameNeeded, format!("{name} is in this class already.")));
        }
        self.change_pupil(hub, id, |pupil| pupil.name = name);
        hub.set_members(self.class(code)?.members());
        Ok(String::new())
    }

    /// Gives a pupil a new code. Whoever had the old one is signed out.
    pub(super) fn renew_sign_in(
        &mut self,
        hub: &mut Hub,
        code: RoomCode,
        number: u64,
    ) -> OrRefused<String> {
        let (id, sign_in) = (self.pupil_in(code, number)?, SignInCode::draw(&mut self.dice));
        self.store(hub, Change::SignOut(id));
        self.pupil_mut(id).map(|pupil| pupil.joined_with.take());
        self.change_pupil(hub, id, |pupil| pupil.sign_in = sign_in);
        let text = "Your teacher has renewed your sign-in code; sign in with the new one.";
        hub.disconnect(id, CloseReason::SignedOut, text);
        Ok(format!("The new sign-in code is {sign_in}."))
    }

    /// Deletes a pupil, and calls off their unfinished games.
    pub(in crate::school) fn remove_pupil(&mut self, hub: &mut Hub, code: RoomCode, id: PlayerId) {
        self.store(hub, Change::RemovePupil(id));
        hub.remove_member(id);
        hub.disconnect(id, CloseReason::Removed, REMOVED);
        self.of_pupil.remove(&id);
        if let Some(class) = self.by_code.get_mut(&code) {
            class.pupils.remove(&id);
            class.last_stamp += 1;
            class.first_stamp = class.last_stamp;
        }
    }

    /// Deletes a class, if it is there, with each of its pupils.
    pub(in crate::school) fn delete(&mut self, hub: &mut Hub, code: RoomCode) {
        self.pupils_of(code).into_iter().for_each(|id| self.remove_pupil(hub, code, id));
        if self.by_code.remove(&code).is_some() {
            hub.reserve_code(code, None);
            self.store(hub, Change::Delete(code));
        }
    }

    /// Takes a pupil's answer to the poll, in place of any earlier one.
    pub(in crate::school) fn vote(
        &mut self,
        hub: &mut Hub,
        id: PlayerId,
        number: u32,
        wish: Wish,
    ) -> OrRefused<Reply> {
        let poll = self.class_of(id).and_then(|class| class.settings.poll.as_ref());
        let poll = poll.filter(|poll| poll.number == number && !poll.revealed);
        let poll =
            poll.ok_or_else(|| Refused::new(Refusal::NotNow, "That question is no longer open."))?;
        let play = poll.piles.clone().play(&poll.rules, wish);
        let play =
            play.map_err(|why| Refused::illegal(why, poll.rules.illegal(&poll.piles, wish, why)))?;
        self.change_pupil(hub, id, |pupil| pupil.answer = Some((number, play)));
        self.tell_state(hub, &[id]);
        Ok(Reply::Vote)
    }

    /// Adds a game that has just ended to the records of any pupils in it.
    pub(super) fn credit_pupils(&mut self, hub: &mut Hub, game: &Game) {
        let is_pupil = |player: PlayerId| self.of_pupil.contains_key(&player);
        let outcome = game.outcome().filter(|_| game.header.keys().any(|key| is_pupil(key.player)));
        for credit in outcome.into_iter().flat_map(|outcome| reward::credits(&game.header, outcome))
        {
            let Some(pupil) = self.pupil_mut(credit.player) else { continue };
            let Some(side) = game.header.side_played_by(credit.player) else { continue };
            pupil.losses = (pupil.losses + 1) * credit.losses;
            let chances = games::chances(game, side);
            self.change_pupil(hub, credit.player, |StoredPupil { record, coins, .. }| {
                (record.games, record.wins) = (record.games + 1, record.wins + credit.wins);
                *coins += credit.coins;
                record.chances = record.chances.saturating_add(chances.had);
                record.kept = record.kept.saturating_add(chances.kept);
            });
        }
    }

    fn change_pupil(&mut self, hub: &mut Hub, id: PlayerId, change: impl FnOnce(&mut StoredPupil)) {
        let Some(Pupil { stored, .. }) = self.pupil_mut(id) else { return };
        change(stored);
        let change = Change::Pupil(stored.clone());
        self.store(hub, change);
    }

    /// Makes a pupil.
    pub(super) fn add_pupil(
        &mut self,
        hub: &mut Hub,
        class: RoomCode,
        name: String,
        joined_with: Option<Secret>,
    ) -> StoredPupil {
        let (id, sign_in) =
            (stored::pupil_id(self.fresh_stamp()), SignInCode::draw(&mut self.dice));
        let pupil = StoredPupil {
            id,
            class,
            name,
            sign_in,
            record: PupilRecord::default(),
            coins: 0,
            answer: None,
        };
        self.store(hub, Change::Pupil(pupil.clone()));
        self.of_pupil.insert(id, class);
        if let Some(class) = self.by_code.get_mut(&class) {
            let new = Pupil { joined_with, ..Pupil::new(pupil.clone()) };
            hub.set_members([class.member(&new)]);
            class.pupils.insert(id, new);
        }
        pupil
    }

    /// Refuses more newcomers than the class has room for.
    pub(super) fn require_places(&self, code: RoomCode, wanted: usize) -> OrRefused {
        let taken = self.class(code)?.pupils.len();
        match taken + wanted <= MAX_PUPILS {
            true => Ok(()),
            false => Err(Refused(
                Refusal::RoomFull,
                format!("A class holds {MAX_PUPILS} pupils, and this one has {taken}."),
            )),
        }
    }
}

/// A name that a pupil may have.
pub(super) fn read_name(name: &str) -> OrRefused<String> {
    let name = names::read(name)?;
    if names::is_reserved(&name) {
        Err(names::unfit(format!("{name} is kept for the games themselves")))
    } else if SignInCode::shows_in(&name) {
        Err(names::unfit(
            "it looks like a sign-in code, which classmates must not see; to sign in, type the whole code alone",
        ))
    } else {
        Ok(name)
    }
}

fn holder_of(class: &Class, name: &str) -> Option<PlayerId> {
    let key = names::key(name);
    class
        .pupils
        .values()
        .find(|pupil| names::key(&pupil.stored.name) == key)
        .map(|pupil| pupil.stored.id)
}
