//! Store, then confirm: holds each effect until the writes before it are committed.

use std::mem;
use std::sync::Arc;

use nim_protocol::ServerMessage;

use super::{ConnId, Effect, Write};

/// The hub's one way out.
#[derive(Default)]
pub(super) struct Ledger {
    ready: Vec<Effect>,
    /// What waits for the commit under way, if there is one.
    behind_commit: Option<Vec<Effect>>,
    /// The next commit.
    writes: Vec<Write>,
    /// How many writes it has, with those that others will add.
    size: usize,
    behind_writes: Vec<Effect>,
}

impl Ledger {
    /// Adds to the next commit. Every later effect waits for it.
    pub(super) fn write(&mut self, write: Write) {
        self.writes.push(write);
        self.expect_write();
    }

    /// The same for a write that the ledger does not hold.
    pub(super) fn expect_write(&mut self) {
        self.size += 1;
    }

    /// Queues an effect behind all that has been written so far.
    pub(super) fn emit(&mut self, effect: Effect) {
        if self.size > 0 {
            self.behind_writes.push(effect);
        } else {
            self.behind_commit.as_mut().unwrap_or(&mut self.ready).push(effect);
        }
    }

    /// Queues a message behind all that has been written so far.
    pub(super) fn send(&mut self, conn: ConnId, message: impl Into<ServerMessage>) {
        self.emit(Effect::Send(conn, Arc::new(message.into())));
    }

    /// The same for several, with nothing between them.
    pub(super) fn send_all(&mut self, conn: ConnId, messages: impl Iterator<Item = ServerMessage>) {
        messages.for_each(|message| self.send(conn, message));
    }

    /// Lets an effect jump the queue. It must confirm nothing.
    pub(super) fn emit_now(&mut self, effect: Effect) {
        self.ready.push(effect);
    }

    /// Sends a message that confirms nothing, ahead of the queue.
    pub(super) fn send_now(&mut self, conn: ConnId, message: impl Into<ServerMessage>) {
        self.emit_now(Effect::Send(conn, Arc::new(message.into())));
    }

    /// Says at once that the store fails for `cause`, or that it works again.
    pub(super) fn send_pause(&mut self, conn: ConnId, cause: Option<&str>) {
        self.send_now(conn, ServerMessage::Paused { paused: cause.is_some() });
        if let Some(cause) = cause {
            self.send_now(
                conn,
                ServerMessage::Notice { text: format!("That is because {cause}.") },
            );
        }
    }

    /// Releases what waited for the commit that has just succeeded.
    pub(super) fn committed(&mut self) {
        self.ready.extend(self.behind_commit.take().into_iter().flatten());
    }

    /// Whether the store knows all that the hub does.
    pub(super) fn is_settled(&self) -> bool {
        self.size == 0 && self.behind_commit.is_none()
    }

    /// How many effects are waiting.
    pub(super) fn held(&self) -> usize {
        self.behind_writes.len() + self.behind_commit.as_ref().map_or(0, Vec::len)
    }

    /// How many writes a commit would have, if one could start now.
    pub(super) fn gathered(&self) -> usize {
        if self.behind_commit.is_none() { self.size } else { 0 }
    }

    /// Moves all that may be done now into `effects`: first the next commit, if it has at least `fewest` writes.
    pub(super) fn drain_into(&mut self, effects: &mut Vec<Effect>, fewest: usize) {
        if self.gathered() >= fewest.max(1) {
            self.behind_commit = Some(mem::take(&mut self.behind_writes));
            let (writes, size) = (mem::take(&mut self.writes), mem::take(&mut self.size));
            effects.push(Effect::Store { is_shared: size > writes.len(), writes });
        }
        effects.append(&mut self.ready);
    }
}
