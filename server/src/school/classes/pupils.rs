//! Pupils coming, going and answering, and what their games add to their records.

use nim_protocol::{
    CloseReason, MAX_PUPILS, PupilRecord, Refusal, Reply, RoomCode, Secret, ServerMessage, Wish,
    clean_name, read_roster,
};
use nim_rules::words::series;

use super::{Class, Desk};
use crate::class::{Change, Pupil};
use crate::game::{PlayerId, reward};
use crate::hub::table::{Table, TableId};
use crate::hub::{ConnId, Effect, Hub, Place, Write};
use crate::names;
use crate::refused::{OrRefused, Refused};
use crate::sign_in::SignInCode;

/// How many names a note about a list gives.
const MOST_NAMED: usize = 10;

impl Hub {
    /// Makes a new pupil for the device with this `secret`.
    pub(in crate::hub) fn enrol(
        &mut self,
        conn: ConnId,
        code: RoomCode,
        name: &str,
        secret: Secret,
    ) -> OrRefused<Reply> {
        let class = self.class(code)?;
        let repeated = class
            .desks
            .values()
            .find(|desk| desk.joined_with == Some(secret))
            .map(|desk| desk.pupil.clone());
        let (class_name, is_open) = (class.settings.name.clone(), class.settings.switches.open);
        let name = read_name(name);
        let holder = name.as_ref().ok().and_then(|name| holder_of(class, name));
        self.ledger.emit_now(Effect::CodeKnown(conn));
        let pupil = match repeated {
            Some(pupil) => pupil,
            None if holder.is_some() => {
                let text = format!(
                    "{} is in this class already. If that is you, sign in with your code; if not, add an initial.",
                    name?
                );
                return Err(Refused(Refusal::NameTaken, text));
            }
            None if !is_open => {
                return Err(Refused::new(
                    Refusal::NotAdmitted,
                    "This class is closed to newcomers; ask its teacher.",
                ));
            }
            None => {
                self.require_places(code, 1)?;
                let pupil = self.seat_pupil(code, name?, Some(secret));
                self.ledger.write(Write::Class(Box::new(Change::Device(pupil.id, secret))));
                pupil
            }
        };
        Ok(Reply::Enrol { name: pupil.name, class: class_name, sign_in: pupil.sign_in.to_string() })
    }

    /// Adds those in `list` who are not in the class yet, or else nobody.
    pub(super) fn add_pupils(&mut self, code: RoomCode, list: &str) -> OrRefused<String> {
        let listed = read_roster(list)
            .map_err(|why| Refused(Refusal::BadText, format!("That list will not do: {why}.")))?;
        let class = self.class(code)?;
        let (mut new, mut known) = (Vec::<String>::new(), Vec::new());
        for name in listed.names {
            let name = read_name(&name)?;
            let is_known = holder_of(class, &name).is_some()
                || new.iter().any(|other| names::key(other) == names::key(&name));
            if is_known { &mut known } else { &mut new }.push(name);
        }
        self.require_places(code, new.len())?;
        for name in new {
            self.seat_pupil(code, name, None);
        }
        if known.len() > MOST_NAMED {
            let more = known.split_off(MOST_NAMED).len();
            known.push(format!("{more} more"));
        }
        let known = (!known.is_empty())
            .then(|| format!("Already in the class: {}.", series(&known, "and")));
        Ok(listed.note.into_iter().chain(known).collect::<Vec<_>>().join(" "))
    }

    /// Renames a pupil wherever their class sees them.
    pub(super) fn rename_pupil(
        &mut self,
        code: RoomCode,
        number: u64,
        name: &str,
    ) -> OrRefused<String> {
        let (id, name) = (self.pupil_in(code, number)?, read_name(name)?);
        if holder_of(self.class(code)?, &name).is_some_and(|holder| holder != id) {
            return Err(Refused(Refusal::NameNeeded, format!("{name} is in this class already.")));
        }
        for conn in self.change_pupil(id, |pupil| pupil.name.clone_from(&name)) {
            self.ledger.send(conn, ServerMessage::Renamed { side: None, name: name.clone() });
            if let Some(waiter) = self.lobby.waiters.get_mut(&conn) {
                waiter.shown_as.clone_from(&name);
            }
        }
        for (key, table) in self.seats_of(id).collect::<Vec<_>>() {
            self.at_table(table, |table, context| table.tell_name(key, context));
        }
        Ok(String::new())
    }

    /// Gives a pupil a new code. Whoever had the old one is signed out.
    pub(super) fn renew_sign_in(&mut self, code: RoomCode, number: u64) -> OrRefused<String> {
        let (id, sign_in) = (self.pupil_in(code, number)?, SignInCode::draw(&mut self.dice));
        self.ledger.write(Write::Class(Box::new(Change::SignOut(id))));
        self.classes.desk_mut(id).map(|desk| desk.joined_with.take());
        for conn in self.change_pupil(id, |pupil| pupil.sign_in = sign_in) {
            self.dismiss(
                conn,
                CloseReason::SignedOut,
                "Your teacher has renewed your sign-in code; sign in with the new one.",
            );
        }
        Ok(format!("The new sign-in code is {sign_in}."))
    }

    /// Deletes a pupil, and calls off their unfinished games.
    pub(super) fn remove_pupil(&mut self, code: RoomCode, number: u64) -> OrRefused<String> {
        let id = self.pupil_in(code, number)?;
        for conn in self.classes.desk_mut(id).map(|desk| desk.conns.clone()).unwrap_or_default() {
            self.dismiss(conn, CloseReason::Removed, "You are no longer in this class.");
        }
        for (_, table) in self.seats_of(id).collect::<Vec<_>>() {
            self.at_table(table, Table::close_for_good);
        }
        self.ledger.write(Write::Class(Box::new(Change::RemovePupil(id))));
        self.classes.of_pupil.remove(&id);
        if let Some(class) = self.classes.by_code.get_mut(&code) {
            class.desks.remove(&id);
            class.last_stamp += 1;
            class.first_stamp = class.last_stamp;
        }
        Ok(String::new())
    }

    /// Deletes a class, with each of its pupils and tournaments.
    pub(super) fn delete_class(&mut self, code: RoomCode) -> OrRefused<String> {
        self.delete_tournaments_of(code);
        for id in self.class(code)?.desks.keys().copied().collect::<Vec<_>>() {
            self.remove_pupil(code, id.pupil_number())?;
        }
        self.classes.by_code.remove(&code);
        self.ledger.write(Write::Class(Box::new(Change::Delete(code))));
        Ok(String::new())
    }

    /// Takes a pupil's answer to the poll, in place of any earlier one.
    pub(in crate::hub) fn vote(
        &mut self,
        id: PlayerId,
        number: u32,
        wish: Wish,
    ) -> OrRefused<Reply> {
        let poll = self.classes.class_of(id).and_then(|class| class.settings.poll.as_ref());
        let poll = poll.filter(|poll| poll.number == number && !poll.revealed);
        let poll =
            poll.ok_or_else(|| Refused::new(Refusal::NotNow, "That question is no longer open."))?;
        let play = poll.piles.clone().play(&poll.rules, wish);
        let play =
            play.map_err(|why| Refused::illegal(why, poll.rules.illegal(&poll.piles, wish, why)))?;
        self.change_pupil(id, |pupil| pupil.answer = Some((number, play)));
        self.tell_class_state(&[id]);
        Ok(Reply::Vote)
    }

    /// Adds a game that has just ended to the records of any pupils in it.
    pub(in crate::hub) fn credit_pupils(&mut self, table: TableId) {
        let Some(game) = self.tables.get(&table).map(|table| &table.game) else { return };
        let credits = game
            .outcome()
            .map(|outcome| reward::credits(&game.header, outcome))
            .unwrap_or_default();
        let pupils =
            credits.into_iter().filter(|credit| self.classes.of_pupil.contains_key(&credit.player));
        for (credit, chances) in
            pupils.map(|credit| (credit, reward::chances(game, credit.player))).collect::<Vec<_>>()
        {
            self.change_pupil(credit.player, |Pupil { record, coins, .. }| {
                (record.games, record.wins, *coins) =
                    (record.games + 1, record.wins + credit.wins, *coins + credit.coins);
                (record.chances, record.kept) = (
                    record.chances.saturating_add(chances.had),
                    record.kept.saturating_add(chances.kept),
                );
            });
            if let Some(desk) = self.classes.desk_mut(credit.player) {
                desk.losses = (desk.losses + 1) * credit.losses;
            }
        }
    }

    /// Refuses a pupil who plays someone on another screen, where a second classmate would wait in vain.
    pub(in crate::hub) fn require_one_match(&self, conn: ConnId, id: PlayerId) -> OrRefused {
        let desk = self.classes.class_of(id).and_then(|class| class.desks.get(&id));
        let mut others = desk.iter().flat_map(|desk| &desk.conns).filter(|&&other| other != conn);
        let plays_someone = |&other: &ConnId| {
            let Ok(Place::Seated(at)) = self.place(other) else { return false };
            let game = self.tables.get(&at).map(|table| &table.game);
            game.is_some_and(|game| game.is_in_play() && game.header.keys().count() == 2)
        };
        match others.any(plays_someone) {
            true => Err(Refused::new(
                Refusal::AlreadyPlaying,
                "You are playing someone in another window; finish that game first.",
            )),
            false => Ok(()),
        }
    }

    /// Notes a pupil's connection, and tells it how the class stands. False if they have been removed.
    pub(in crate::hub) fn admit_pupil(&mut self, conn: ConnId, id: PlayerId) -> bool {
        let is_known = self.classes.desk_mut(id).map(|desk| desk.conns.push(conn)).is_some();
        self.tell_class_state(&[id]);
        is_known
    }

    /// Forgets a connection, if it is a pupil's.
    pub(in crate::hub) fn release_pupil(&mut self, conn: ConnId, id: PlayerId) {
        if let Some(desk) = self.classes.desk_mut(id) {
            desk.conns.retain(|&other| other != conn);
        }
    }

    /// Changes and stores a pupil, and returns their connections.
    fn change_pupil(&mut self, id: PlayerId, change: impl FnOnce(&mut Pupil)) -> Vec<ConnId> {
        let Some(desk) = self.classes.desk_mut(id) else { return Vec::new() };
        change(&mut desk.pupil);
        self.ledger.write(Write::Class(Box::new(Change::Pupil(desk.pupil.clone()))));
        desk.conns.clone()
    }

    fn seat_pupil(&mut self, class: RoomCode, name: String, joined_with: Option<Secret>) -> Pupil {
        let (id, sign_in) =
            (PlayerId::of_pupil(self.fresh_stamp()), SignInCode::draw(&mut self.dice));
        let pupil = Pupil {
            id,
            class,
            name,
            sign_in,
            record: PupilRecord::default(),
            coins: 0,
            answer: None,
        };
        self.ledger.write(Write::Class(Box::new(Change::Pupil(pupil.clone()))));
        self.classes.of_pupil.insert(id, class);
        if let Some(class) = self.classes.by_code.get_mut(&class) {
            class.desks.insert(id, Desk { joined_with, ..Desk::new(pupil.clone()) });
        }
        pupil
    }

    fn require_places(&self, code: RoomCode, wanted: usize) -> OrRefused {
        let taken = self.class(code)?.desks.len();
        match taken + wanted <= MAX_PUPILS {
            true => Ok(()),
            false => Err(Refused(
                Refusal::RoomFull,
                format!("A class holds {MAX_PUPILS} pupils, and this one has {taken}."),
            )),
        }
    }

    fn pupil_in(&self, code: RoomCode, number: u64) -> OrRefused<PlayerId> {
        let id = Some(PlayerId::of_pupil(number))
            .filter(|&id| self.classes.circle_of(Some(id)) == Some(code));
        id.ok_or_else(Refused::no_such_pupil)
    }

    pub(super) fn class(&self, code: RoomCode) -> OrRefused<&Class> {
        let missing = || Refused(Refusal::NoSuchRoom, format!("There is no class {code} here."));
        self.classes.by_code.get(&code).ok_or_else(missing)
    }
}

fn read_name(name: &str) -> OrRefused<String> {
    let refuse =
        |why: String| Refused(Refusal::NameNeeded, format!("That name will not do: {why}."));
    let name = clean_name(name).map_err(|why| refuse(why.to_string()))?;
    match names::is_reserved(&name) {
        true => Err(refuse(format!("{name} is what games against the computer use"))),
        false => Ok(name),
    }
}

fn holder_of(class: &Class, name: &str) -> Option<PlayerId> {
    let key = names::key(name);
    class.desks.values().find(|desk| names::key(&desk.pupil.name) == key).map(|desk| desk.pupil.id)
}
