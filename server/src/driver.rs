//! Owns the hub: feeds it events and the time, and carries out its effects.
//!
//! With a thousand games, little of one is still in the processor's cache at its next move, and waiting for
//! memory costs more than the work. So before a batch is handled, `fetch_ahead` reads what it will need in
//! a short loop, where those waits overlap. That changes nothing but the speed.

use std::iter;
use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};
use std::vec::Drain;

use foldhash::HashMap;
use nim_protocol::{CloseReason, MAX_SERVER_FRAME, ServerMessage};
use tokio::sync::mpsc::{Receiver, UnboundedReceiver};
use tokio::time::{Instant, sleep_until, timeout};

use crate::hub::{ConnId, Effect, Event, Hub};
use crate::limits::Limit;
use crate::net::{Gate, Input, Outbox, Recipient};
use crate::requests::{Rationed, limit_behind};
use crate::school::School;
use crate::store::{MoreSql, Store};

/// The most inputs handled before their effects are carried out.
const BATCH: usize = 1_024;
/// How many effects are carried out before the sockets are written to: so many that all that a connection
/// is told nearly always shares one write, and so few that the processor still has its outbox at hand.
const EFFECTS_AT_ONCE: usize = 64;
/// While anyone is connected and a deadline is ahead, the driver wakes at least this often...
const PULSE: Duration = Duration::from_secs(1);
/// ...so that waking this much too late can only mean that the process was suspended.
const OVERSLEPT: Duration = Duration::from_secs(2);
/// With more unsent bytes than a whole frame, a connection counts as a slow reader.
const FEW_UNSENT: usize = MAX_SERVER_FRAME;
const LAST_COMMIT_PATIENCE: Duration = Duration::from_secs(2);

/// The hub and all that it acts on.
pub(crate) struct Driver {
    hub: Hub,
    school: School,
    store: Store,
    gate: Arc<Gate>,
    recipients: HashMap<ConnId, Recipient>,
    outbox_limit: usize,
    /// The outboxes that the effects in hand have added to.
    filled: Vec<Arc<Outbox>>,
    effects: Vec<Effect>,
    started: Instant,
}

impl Driver {
    /// A driver whose time starts now.
    pub(crate) fn new(
        hub: Hub,
        school: School,
        store: Store,
        gate: Arc<Gate>,
        outbox_limit: usize,
    ) -> Self {
        Self {
            hub,
            school,
            store,
            gate,
            recipients: HashMap::default(),
            outbox_limit,
            filled: Vec::new(),
            effects: Vec::new(),
            started: Instant::now(),
        }
    }

    /// Runs until told to stop, and then says goodbye to every connection.
    pub(crate) async fn run(
        mut self,
        mut inputs: Receiver<Input>,
        mut from_store: UnboundedReceiver<Event>,
    ) {
        let mut batch = Vec::new();
        let mut sleeper = pin!(sleep_until(self.started));
        let mut alarm: Option<Instant> = None;
        let mut stopping = false;
        while !stopping {
            let now = Instant::now();
            if let Some(wanted) = self.next_alarm(now)
                && alarm.is_none_or(|set| wanted < set)
            {
                sleeper.as_mut().reset(wanted);
                alarm = Some(wanted);
            }
            let event = tokio::select! {
                biased;
                Some(event) = from_store.recv() => Some(event),
                () = &mut sleeper, if alarm.is_some() => Some(Event::Tick),
                count = inputs.recv_many(&mut batch, BATCH) => {
                    stopping = count == 0;
                    None
                }
            };
            // What waits already shares the commit that an event may start.
            batch.extend(iter::from_fn(|| inputs.try_recv().ok()).take(BATCH - batch.len()));

            let woken = Instant::now();
            let now = woken - self.started;
            self.hub.today =
                UNIX_EPOCH.elapsed().map_or(0, |time| (time.as_secs() / 86_400) as u32);
            if let Some(due) = alarm.take_if(|due| *due <= woken)
                && woken - due > OVERSLEPT
            {
                tracing::info!(
                    seconds = (woken - due).as_secs(),
                    "woke from a pause, which costs nobody time"
                );
                self.handle(now, Event::Slept(woken - due));
            }
            if let Some(event) = event {
                self.handle(now, event);
            }
            self.hub.fetch_ahead(batch.iter().filter_map(Input::commander));
            for input in batch.drain(..) {
                match input {
                    Input::Joined(conn, recipient) => drop(self.recipients.insert(conn, recipient)),
                    Input::Event(Event::Command(conn, command)) if Rationed::covers(&command) => {
                        self.handle(now, Event::Tick);
                        self.rationed(now).obey(conn, command);
                    }
                    Input::Event(event) => {
                        if let Event::Disconnected(conn) = &event {
                            self.recipients.remove(conn);
                        }
                        self.handle(now, event);
                    }
                    Input::School(conn, ask) => {
                        self.handle(now, Event::Tick);
                        self.rationed(now).answer(conn, *ask);
                    }
                    Input::Run(work) => {
                        self.handle(now, Event::Tick);
                        work(&mut self.hub, &mut self.school);
                        self.rationed(now).catch_up();
                    }
                    Input::Stop => stopping = true,
                }
            }
            self.carry_out(now);
        }
        self.say_goodbye(&mut from_store).await;
    }

    fn handle(&mut self, now: Duration, event: Event) {
        self.hub.handle(now, event);
        if self.hub.has_news() {
            self.rationed(now).catch_up();
        }
    }

    fn rationed(&mut self, now: Duration) -> Rationed<'_> {
        let Self { hub, school, gate, recipients, .. } = self;
        Rationed { hub, school, gate, recipients, now }
    }

    fn next_alarm(&self, now: Instant) -> Option<Instant> {
        let deadline = self.started + self.hub.wake_at()?;
        Some(if self.recipients.is_empty() { deadline } else { deadline.min(now + PULSE) })
    }

    /// Carries out effects until they cause no more.
    fn carry_out(&mut self, now: Duration) {
        let mut effects = std::mem::take(&mut self.effects);
        self.hub.drain_into(&mut effects);
        while !effects.is_empty() {
            self.perform_all(effects.drain(..), now);
            self.hub.drain_into(&mut effects);
        }
        self.effects = effects;
    }

    fn perform_all(&mut self, mut effects: Drain<'_, Effect>, now: Duration) {
        while let ahead @ [_, ..] = effects.as_slice() {
            let outboxes = ahead.iter().take(EFFECTS_AT_ONCE).filter_map(|effect| match effect {
                Effect::Send(conn, _) => Some(&*self.recipients.get(conn)?.outbox),
                _ => None,
            });
            Outbox::fetch_ahead(outboxes);
            for effect in effects.by_ref().take(EFFECTS_AT_ONCE) {
                if let Some(event) = self.perform(effect) {
                    self.handle(now, event);
                }
            }
            self.filled.drain(..).for_each(|outbox| outbox.dispatch());
        }
    }

    fn perform(&mut self, effect: Effect) -> Option<Event> {
        match effect {
            Effect::Send(conn, message) => {
                let Recipient { outbox, address } = self.recipients.get(&conn)?;
                if let Some(limit) = limit_behind(&self.hub, conn, &message) {
                    self.gate.reached(*address, limit);
                }
                let waiting = outbox.queue(&message);
                if waiting == 0 {
                    self.filled.push(Arc::clone(outbox));
                } else if let Some(limit) = self.limit_on_unsent(conn, *address, waiting) {
                    self.gate.reached(*address, limit);
                    tracing::info!(conn = conn.0, reason = ?CloseReason::NotReading, "outbox full");
                    self.recipients.remove(&conn);
                    return Some(Event::Disconnected(conn));
                }
            }
            Effect::Close(conn) => drop(self.recipients.remove(&conn)),
            Effect::Store { writes, is_shared } => {
                let changes = is_shared.then(|| self.school.take_changes());
                let more_sql =
                    changes.map(|changes| -> MoreSql { Box::new(move |db| changes.save(db)) });
                return self.store.commit(writes, more_sql);
            }
            Effect::Load(load) => self.store.load(load),
            Effect::CodeKnown(conn) => self.gate.refund_guess(self.recipients.get(&conn)?.address),
        }
        None
    }

    /// The limit that `conn` is beyond with so many bytes `waiting`, if any.
    fn limit_on_unsent(&self, conn: ConnId, address: IpAddr, waiting: usize) -> Option<Limit> {
        if waiting > self.outbox_limit {
            return Some(Limit::OutboxBytes);
        }
        (waiting > FEW_UNSENT && !self.gate.allow_slow_reader(address, conn))
            .then_some(Limit::SlowReadersPerAddress)
    }

    /// Lets the last commit land, so that a result which is stored is also sent.
    async fn say_goodbye(&mut self, from_store: &mut UnboundedReceiver<Event>) {
        self.carry_out(self.started.elapsed());
        while self.hub.is_committing()
            && let Ok(Some(event)) = timeout(LAST_COMMIT_PATIENCE, from_store.recv()).await
        {
            let now = self.started.elapsed();
            self.handle(now, event);
            self.carry_out(now);
        }
        let text = "The server is shutting down.".into();
        let goodbye = ServerMessage::Closing { reason: CloseReason::ShuttingDown, text };
        for (_, recipient) in self.recipients.drain() {
            recipient.outbox.queue(&goodbye);
        }
    }
}
