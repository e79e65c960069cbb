//! Store, then confirm: holds each effect until the writes before it are committed.

use std::mem;
use std::ops::Range;

use nim_protocol::{Reply, ServerMessage};

use super::{Command, ConnId, Effect, Load, Question, Write};
use crate::refused::Refused;

/// What becomes of the answer to a read, if the commit that it waits for fails.
#[derive(Clone, Copy)]
pub(crate) enum Early {
    /// It goes as it is, since it confirms nothing.
    Whole,
    /// It goes once this has taken out what may not be stored.
    Trimmed(fn(&mut Reply)),
    /// The `Ask` with this id is refused.
    Refused(u32),
}

/// Effects that wait for one commit.
#[derive(Default)]
struct Waiting {
    effects: Vec<Effect>,
    /// Which of them answer each read.
    answers: Vec<(Range<usize>, ConnId, Early)>,
    /// Whether someone outside the hub has writes in that commit.
    is_shared: bool,
}

/// The hub's one way out.
#[derive(Default)]
pub(super) struct Ledger {
    ready: Vec<Effect>,
    /// What waits for the commit under way, if there is one.
    behind_commit: Option<Waiting>,
    /// The next commit.
    writes: Vec<Write>,
    behind_writes: Waiting,
}

impl Ledger {
    /// Adds to the next commit. Every later effect waits for it.
    pub(super) fn write(&mut self, write: Write) {
        self.writes.push(write);
    }

    /// The same for a write that the ledger does not hold.
    pub(super) fn expect_write(&mut self) {
        self.behind_writes.is_shared = true;
    }

    /// Queues an effect behind all that has been written so far.
    pub(super) fn emit(&mut self, effect: Effect) {
        match self.last_in_line() {
            Some(waiting) => waiting.effects.push(effect),
            None => self.ready.push(effect),
        }
    }

    /// Queues a message behind all that has been written so far.
    pub(super) fn send(&mut self, conn: ConnId, message: impl Into<ServerMessage>) {
        self.emit(Effect::Send(conn, message.into()));
    }

    /// The same for several, with nothing between them.
    pub(super) fn send_all(&mut self, conn: ConnId, messages: impl Iterator<Item = ServerMessage>) {
        messages.for_each(|message| self.send(conn, message));
    }

    /// The same for the answer to a read, which waits only while commits succeed.
    pub(super) fn answer(
        &mut self,
        conn: ConnId,
        messages: impl Iterator<Item = ServerMessage>,
        early: Early,
    ) {
        let start = self.last_in_line().map_or(0, |waiting| waiting.effects.len());
        self.send_all(conn, messages);
        if let Some(waiting) = self.last_in_line() {
            waiting.answers.push((start..waiting.effects.len(), conn, early));
        }
    }

    /// Lets the answer to each read go now, since the store fails for `cause`.
    pub(super) fn release_answers(&mut self, cause: &str) {
        let mut released = Vec::new();
        for waiting in [&mut self.behind_writes].into_iter().chain(&mut self.behind_commit) {
            while let Some((range, conn, early)) = waiting.answers.pop() {
                released.push((Vec::from_iter(waiting.effects.drain(range)), conn, early));
            }
        }
        for (mut effects, conn, early) in released.into_iter().rev() {
            if let Early::Refused(id) = early {
                let reply = Refused::while_failing(cause).into();
                self.send_now(conn, ServerMessage::Reply { id, reply });
                continue;
            }
            if let (Early::Trimmed(trim), Some(Effect::Send(_, last))) = (early, effects.last_mut())
                && let ServerMessage::Reply { reply, .. } = last
            {
                trim(reply);
            }
            self.ready.append(&mut effects);
        }
    }

    /// Takes back each waiting search of the store that only a read asked for.
    /// Call it after [`Self::release_answers`], whose places in line it would shift.
    pub(super) fn recall_searches(&mut self) -> Vec<Load> {
        let is_for_read = |effect: &mut Effect| {
            use Command::{Ask, FindRoom, Watch};
            matches!(effect, Effect::Load(load)
                if matches!(load.command, FindRoom(_) | Watch(_) | Ask(_, Question::Code(_))))
        };
        let lines = self.behind_commit.iter_mut().chain([&mut self.behind_writes]);
        let recalled = lines.flat_map(|waiting| waiting.effects.extract_if(.., is_for_read));
        recalled
            .filter_map(|effect| if let Effect::Load(load) = effect { Some(*load) } else { None })
            .collect()
    }

    /// Lets an effect jump the queue. It must confirm nothing.
    pub(super) fn emit_now(&mut self, effect: Effect) {
        self.ready.push(effect);
    }

    /// Sends a message that confirms nothing, ahead of the queue.
    pub(super) fn send_now(&mut self, conn: ConnId, message: impl Into<ServerMessage>) {
        self.emit_now(Effect::Send(conn, message.into()));
    }

    /// Says at once that the store fails for `cause`, or that it works again.
    pub(super) fn send_pause(&mut self, conn: ConnId, cause: Option<&str>) {
        self.send_now(conn, ServerMessage::Paused { paused: cause.is_some() });
        if let Some(cause) = cause {
            // A whole sentence, since a client that is in no game shows nothing for the pause.
            let text = format!("The server cannot store anything just now, because {cause}.");
            self.send_now(conn, ServerMessage::Notice { text });
        }
    }

    /// Releases what waited for the commit that has just succeeded.
    pub(super) fn committed(&mut self) {
        if let Some(mut waiting) = self.behind_commit.take() {
            self.ready.append(&mut waiting.effects);
        }
    }

    /// Whether the store knows all that the hub does.
    pub(super) fn is_settled(&self) -> bool {
        !self.has_writes() && self.behind_commit.is_none()
    }

    /// Whether a write from outside the hub is not stored yet.
    pub(super) fn owes_others(&self) -> bool {
        self.behind_commit.iter().chain([&self.behind_writes]).any(|waiting| waiting.is_shared)
    }

    /// How many effects are waiting.
    pub(super) fn held(&self) -> usize {
        let lines = self.behind_commit.iter().chain([&self.behind_writes]);
        lines.map(|waiting| waiting.effects.len()).sum()
    }

    /// Moves all that may be done now into `effects`: first the next commit, unless one is under way.
    pub(super) fn drain_into(&mut self, effects: &mut Vec<Effect>) {
        if self.has_writes() && self.behind_commit.is_none() {
            let is_shared = self.behind_writes.is_shared;
            // The next commit is likely to be about as large as this one.
            let writes = Vec::with_capacity(self.writes.len());
            let held = Vec::with_capacity(self.behind_writes.effects.len());
            let next = Waiting { effects: held, ..Waiting::default() };
            self.behind_commit = Some(mem::replace(&mut self.behind_writes, next));
            effects
                .push(Effect::Store { is_shared, writes: mem::replace(&mut self.writes, writes) });
        }
        effects.append(&mut self.ready);
    }

    fn has_writes(&self) -> bool {
        !self.writes.is_empty() || self.behind_writes.is_shared
    }

    fn last_in_line(&mut self) -> Option<&mut Waiting> {
        if self.has_writes() { Some(&mut self.behind_writes) } else { self.behind_commit.as_mut() }
    }
}
