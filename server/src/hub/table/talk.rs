//! The words that players show each other: chat, and their names.

use std::collections::VecDeque;
use std::time::Duration;

use nim_protocol::{Refusal, Reply, ServerMessage, Side, printable};

use super::attendance::Attendance;
use super::{Context, Table, tell};
use crate::game::{Occupant, SeatKey, reward};
use crate::hub::{Renamer, Write, deal};
use crate::rate::Rate;
use crate::refused::{OrRefused, Refused};

const MOST_CHAT_CHARS: usize = 200;
const CHAT_RATE: Rate = Rate { burst: 8, interval: Duration::from_secs(1) };
/// As much chat as fits a frame with room to spare.
const CHAT_BYTES_KEPT: usize = 8 * 1024;
const CHAT_LINES_KEPT: usize = 50;

/// The latest lines at a table, oldest first. They are never stored.
pub(super) type ChatLog = VecDeque<(Side, String)>;

impl Table {
    /// Passes a line of chat to both players.
    pub(super) fn say(&mut self, side: Side, text: &str, context: &mut Context) -> OrRefused {
        self.terms.require_chat()?;
        let text = printable(text).trim().to_string();
        let listener = self.chairs[side.other()].attendance;
        if self.game.header.vacancy().is_some() {
            return Err(Refused::new(Refusal::NotNow, "Nobody is here to read that yet."));
        } else if !matches!(listener, Attendance::Here(_) | Attendance::NotNeeded) {
            let text = "That was not sent, since your opponent is not here.";
            return Err(Refused::new(Refusal::NotNow, text));
        } else if !(1..=MOST_CHAT_CHARS).contains(&text.chars().count()) {
            let text = format!("A chat line has 1 to {MOST_CHAT_CHARS} characters.");
            return Err(Refused(Refusal::BadChat, text));
        } else if !self.chairs[side].chat.try_spend(CHAT_RATE, context.now) {
            let text = "You are chatting too fast; wait a second.";
            return Err(Refused::new(Refusal::ChatTooFast, text));
        }
        self.chat.push_back((side, text.clone()));
        let bytes = |log: &ChatLog| log.iter().map(|(_, line)| line.len()).sum::<usize>();
        while self.chat.len() > CHAT_LINES_KEPT || bytes(&self.chat) > CHAT_BYTES_KEPT {
            self.chat.pop_front();
        }
        tell(self.players(), ServerMessage::Chat { side, text }, context);
        Ok(())
    }

    /// What a snapshot leaves out, for a player.
    pub(in crate::hub) fn notes(&self) -> Reply {
        let coin = reward::coin_at_stake(&self.game.header);
        Reply::Table { coin, chat: self.chat.iter().cloned().collect() }
    }

    /// Gives a seat a new name. A player's own choice counts as chat, so that it cannot flood the opponent.
    pub(in crate::hub) fn rename(
        &mut self,
        key: SeatKey,
        name: &str,
        by: Renamer,
        context: &mut Context,
    ) {
        let header = &mut self.game.header;
        let Some(side) = header.side_of(key) else { return };
        if header.seats[side].name() == name
            || !(by == Renamer::Owner || self.chairs[side].chat.try_spend(CHAT_RATE, context.now))
        {
            return;
        }
        header.seats[side] = Occupant::Person { key, name: name.into() };
        deal::tell_names_apart(&mut header.seats, side);
        if self.game.outcome().is_none() {
            context.ledger.write(Write::Save(Box::new(self.game.header.clone())));
        }
        self.tell_name(key, context);
    }

    /// Tells everyone what they may call a seat.
    pub(in crate::hub) fn tell_name(&self, key: SeatKey, context: &mut Context) {
        let Some(side) = self.game.header.side_of(key) else { return };
        let is_private = context.members.group_of(Some(key.player)).is_some();
        for conn in self.audience() {
            let name = context.name_for(conn, &self.game.header.seats[side]);
            // A private name is no news to someone who cannot see it.
            if !is_private || name != self.game.header.seats[side].name() {
                context.ledger.send(conn, ServerMessage::Renamed { side: Some(side), name });
            }
        }
    }
}
