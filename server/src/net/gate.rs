//! Counts connections, and what each address has used up.

use std::collections::{BTreeMap, HashMap};
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::oneshot;
use tokio::time::Instant;

use crate::hub::ConnId;
use crate::limits::Limits;
use crate::rate::Allowance;

/// The fewest addresses at which those with nothing to remember are swept out.
const FIRST_SWEEP: usize = 1_024;

#[derive(Default)]
struct Address {
    /// Connections past their handshake.
    established: u32,
    /// Those still in it. Dropping a sender turns its connection away.
    arriving: BTreeMap<ConnId, oneshot::Sender<()>>,
    new_players: Allowance,
    guesses: Allowance,
}

#[derive(Default)]
struct Tally {
    open: u32,
    addresses: HashMap<IpAddr, Address>,
    sweep_at: usize,
}

/// The limits that span connections.
pub(crate) struct Gate {
    limits: Limits,
    opened: Instant,
    tally: Mutex<Tally>,
}

/// One connection's place in the count, given back when dropped.
pub(crate) struct Pass {
    gate: Arc<Gate>,
    conn: ConnId,
    address: IpAddr,
    established: bool,
    evicted: Option<oneshot::Receiver<()>>,
}

impl Gate {
    /// A gate through which nobody has come.
    pub(crate) fn new(limits: Limits) -> Self {
        Self { limits, opened: Instant::now(), tally: Mutex::default() }
    }

    fn now(&self) -> Duration {
        self.opened.elapsed()
    }

    /// Lets a connection in, unless the server is full.
    ///
    /// When one address has too many unfinished handshakes, its oldest makes
    /// way: refusing the newest would let one bad machine lock out its class.
    pub(crate) fn admit(self: &Arc<Self>, conn: ConnId, address: IpAddr) -> Option<Pass> {
        let mut tally = self.tally();
        if tally.open >= self.limits.connections {
            return None;
        }
        tally.open += 1;
        if tally.addresses.len() >= tally.sweep_at {
            let now = self.now();
            tally.addresses.retain(|_, known| {
                known.established > 0
                    || !known.arriving.is_empty()
                    || !(known.new_players.is_full(now) && known.guesses.is_full(now))
            });
            tally.sweep_at = FIRST_SWEEP.max(2 * tally.addresses.len());
        }
        let arriving = &mut tally.addresses.entry(address).or_default().arriving;
        if arriving.len() >= self.limits.connections_per_address as usize {
            arriving.pop_first();
        }
        let (sender, evicted) = oneshot::channel();
        arriving.insert(conn, sender);
        Some(Pass {
            gate: Arc::clone(self),
            conn,
            address,
            established: false,
            evicted: Some(evicted),
        })
    }

    /// Counts a new player against `address`, if it may have another.
    pub(crate) fn allow_new_player(&self, address: IpAddr) -> bool {
        self.with(address, |known| {
            known.new_players.try_spend(self.limits.new_player_rate(), self.now())
        })
    }

    /// Counts a try at a room code against `address`, if it may have one now.
    pub(crate) fn allow_guess(&self, address: IpAddr) -> bool {
        self.with(address, |known| {
            known.guesses.try_spend(self.limits.wrong_code_rate(), self.now())
        })
    }

    /// Takes back the count of a try that turned out to be right.
    pub(crate) fn refund_guess(&self, address: IpAddr) {
        self.with(address, |known| known.guesses.refund(self.limits.wrong_code_rate()));
    }

    /// Resolves once every connection that finished its handshake has closed.
    pub(crate) async fn players_gone(&self) {
        while self.tally().addresses.values().any(|known| known.established > 0) {
            tokio::time::sleep(Duration::from_millis(2)).await;
        }
    }

    fn with<T>(&self, address: IpAddr, change: impl FnOnce(&mut Address) -> T) -> T {
        change(self.tally().addresses.entry(address).or_default())
    }

    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Pass {
    /// Resolves when this connection, still in its handshake, must make way.
    pub(crate) async fn evicted(&mut self) {
        if let Some(evicted) = &mut self.evicted {
            let _ = evicted.await;
            self.evicted = None;
        }
    }

    /// Counts this connection, still in its handshake, against the client that a proxy has named.
    pub(crate) fn hand_to(self, client: IpAddr) -> Option<Self> {
        let (gate, conn) = (Arc::clone(&self.gate), self.conn);
        drop(self);
        gate.admit(conn, client)
    }

    /// Counts the handshake as finished, unless the address has its share already.
    pub(crate) fn establish(&mut self) -> bool {
        self.evicted = None;
        self.established = self.gate.with(self.address, |known| {
            known.arriving.remove(&self.conn);
            let allowed = known.established < self.gate.limits.connections_per_address;
            known.established += u32::from(allowed);
            allowed
        });
        self.established
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        let mut tally = self.gate.tally();
        tally.open -= 1;
        if let Some(known) = tally.addresses.get_mut(&self.address) {
            known.arriving.remove(&self.conn);
            known.established -= u32::from(self.established);
        }
    }
}
