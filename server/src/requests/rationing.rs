//! Charges an address for what it asks the server to keep, and gives back what was not made.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use foldhash::HashMap;
use nim_protocol::{Refusal, Reply, Secret, ServerMessage};

use super::{Asker, account};
use crate::hub::{Action, Command, ConnId, Event, Hub};
use crate::limits::{Limit, Share};
use crate::net::{Gate, Recipient};
use crate::refused::{OrRefused, Refused};
use crate::school::{School, SchoolAsk};

/// The hub and the school, behind the gate.
pub(crate) struct Rationed<'a> {
    pub(crate) hub: &'a mut Hub,
    pub(crate) school: &'a mut School,
    pub(crate) gate: &'a Gate,
    pub(crate) recipients: &'a HashMap<ConnId, Recipient>,
    pub(crate) now: Duration,
}

impl Rationed<'_> {
    /// Whether `command` is of a kind that can begin a game. Joining a room does not: its host has paid.
    pub(crate) fn covers(command: &Command) -> bool {
        matches!(command, Command::Start(_) | Command::AtTable(_, Action::Rematch))
    }

    /// Has the hub obey `command`, if the address of `conn` may have the game that it would begin.
    pub(crate) fn obey(&mut self, conn: ConnId, command: Command) {
        let Some(address) = self.address_of(conn) else { return };
        let bill = self.hub.bill_for(conn, &command);
        if let Err(share) = self.gate.charge(address, &bill) {
            return self.command(conn, Command::Refuse(share.into()));
        }
        let game = |hub: &Hub| hub.game_on(conn).map(|game| game.header.id);
        let before = game(self.hub);
        self.command(conn, command);
        let has_begun = game(self.hub).is_some_and(|game| Some(game) != before);
        if !has_begun && !self.hub.is_holding(conn) {
            self.gate.refund(address, &bill);
        }
    }

    /// Has the school answer `ask`, if the address of `conn` may have all that it would add.
    pub(crate) fn answer(&mut self, conn: ConnId, ask: SchoolAsk) {
        let Some(address) = self.address_of(conn) else { return };
        let Some(bill) = self.school.bill_for(self.hub, conn, &ask.request) else {
            return self.school.answer(self.hub, conn, ask);
        };
        if let Err(share) = self.gate.charge(address, &[(bill.share, bill.count)]) {
            if self.hub.can_answer(conn) {
                let reply = Refused::from(share).into();
                self.hub.send(conn, ServerMessage::Reply { id: ask.id, reply });
            }
            return self.catch_up();
        }
        bill.barred_by.into_iter().for_each(|limit| self.gate.reached(address, limit));
        let before = self.school.count_of(bill.share);
        self.school.answer(self.hub, conn, ask);
        let added = self.school.count_of(bill.share).saturating_sub(before) as u32;
        self.gate.refund(address, &[(bill.share, bill.count.saturating_sub(added))]);
    }

    /// Has the school act on the hub's news. Nobody asks for a tournament's pairing, so each player
    /// is charged for one of its two games once it is made. If they cannot be, it is called off and they leave.
    pub(crate) fn catch_up(&mut self) {
        let pairings = self.hub.tables_arranged_by(|hub| self.school.catch_up(hub));
        for (table, players, item) in pairings {
            let charge = |conn| {
                let address = self.address_of(conn)?;
                Some((conn, address, self.gate.charge(address, &[item])))
            };
            let charges: Vec<_> = players.into_iter().filter_map(charge).collect();
            if charges.iter().all(|(_, _, charged)| charged.is_ok()) {
                continue;
            }
            self.hub.close_table(table);
            for (conn, address, charged) in charges {
                match charged {
                    Ok(()) => self.gate.refund(address, &[item]),
                    Err(share) => {
                        self.command(conn, Command::Leave);
                        self.command(conn, Command::Refuse(share.into()));
                    }
                }
            }
        }
    }

    fn command(&mut self, conn: ConnId, command: Command) {
        self.hub.handle(self.now, Event::Command(conn, command));
        if self.hub.has_news() {
            self.catch_up();
        }
    }

    fn address_of(&self, conn: ConnId) -> Option<IpAddr> {
        self.recipients.get(&conn).map(|recipient| recipient.address)
    }
}

/// The limit of the hub's own for which `message` refuses `conn`, if it does.
pub(crate) fn limit_behind(hub: &Hub, conn: ConnId, message: &ServerMessage) -> Option<Limit> {
    let (ServerMessage::Refused { reason, .. }
    | ServerMessage::Reply { reply: Reply::Refused { reason, .. }, .. }) = message
    else {
        return None;
    };
    match reason {
        Refusal::TooManyGames => hub.limit_on(hub.player_on(conn)?, true).map(|(limit, _)| limit),
        Refusal::ChatTooFast => Some(Limit::ChatLines),
        _ => None,
    }
}

/// Signs a device in, if the asker's address may have another.
pub(super) async fn sign_in(asker: Asker, code: String, secret: Secret) -> OrRefused<Reply> {
    let (gate, address) = (Arc::clone(&asker.services.gate), asker.arrival.address);
    let bill = [(Share::Devices, 1)];
    gate.charge(address, &bill)?;
    let reply = account::sign_in(asker, code, secret).await;
    if !matches!(reply, Ok(Reply::SignIn { already: false, .. })) {
        gate.refund(address, &bill);
    }
    reply
}
