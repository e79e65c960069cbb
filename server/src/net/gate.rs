//! Counts connections, and what each address has used up, and logs each limit that is reached.

use std::collections::{BTreeMap, HashMap};
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::oneshot;
use tokio::time::Instant;

use crate::hub::ConnId;
use crate::limits::{Limit, Limits, Share};
use crate::rate::Allowance;

/// The fewest addresses at which those with nothing to remember are swept out.
const FIRST_SWEEP: usize = 1_024;
/// A limit is logged again only once it has been left alone for this long.
const QUIET: Duration = Duration::from_secs(60 * 60);
/// How long a code that must wait does so before it is tried again.
const GUESS_RETRY: Duration = Duration::from_millis(250);
/// How long a connection counts as a slow reader, which is as long as a write may take.
const SLOW_FOR: Duration = Duration::from_secs(10);

/// What `address` counts as. Whoever has one IPv6 address has its whole /64.
fn origin(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

/// When each limit was last hit.
#[derive(Default)]
struct Hits(Vec<(Limit, Duration)>);

impl Hits {
    /// Notes a hit, and says whether it is the first for a while.
    fn is_news(&mut self, limit: Limit, now: Duration) -> bool {
        let was_recent = self.0.iter().any(|&(hit, at)| hit == limit && now < at + QUIET);
        self.0.retain(|&(hit, _)| hit != limit);
        self.0.push((limit, now));
        !was_recent
    }
}

#[derive(Default)]
struct Address {
    /// Connections past their handshake.
    established: u32,
    /// Those still in it. Dropping a sender turns its connection away.
    arriving: BTreeMap<ConnId, oneshot::Sender<()>>,
    /// Those with much unsent output, and when each last had.
    slow_readers: BTreeMap<ConnId, Duration>,
    shares: [Allowance; Share::ALL.len()],
    guesses: Allowance,
    last_right_guess: Option<Duration>,
    hits: Hits,
}

impl Address {
    fn is_worth_keeping(&self, now: Duration) -> bool {
        self.established > 0
            || !self.arriving.is_empty()
            || self.shares.iter().chain([&self.guesses]).any(|spent| !spent.is_full(now))
            || self.hits.0.iter().any(|&(_, at)| now < at + QUIET)
    }
}

#[derive(Default)]
struct Tally {
    open: u32,
    addresses: HashMap<IpAddr, Address>,
    sweep_at: usize,
    hits: Hits,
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
            drop(tally);
            self.reached(address, Limit::Connections);
            return None;
        }
        tally.open += 1;
        if tally.addresses.len() >= tally.sweep_at {
            let now = self.now();
            tally.addresses.retain(|_, known| known.is_worth_keeping(now));
            tally.sweep_at = FIRST_SWEEP.max(2 * tally.addresses.len());
        }
        let arriving = &mut tally.addresses.entry(origin(address)).or_default().arriving;
        let is_crowded = arriving.len() >= self.limits.connections_per_address as usize;
        if is_crowded {
            arriving.pop_first();
        }
        let (sender, evicted) = oneshot::channel();
        arriving.insert(conn, sender);
        drop(tally);
        if is_crowded {
            self.reached(address, Limit::ConnectionsPerAddress);
        }
        Some(Pass {
            gate: Arc::clone(self),
            conn,
            address,
            established: false,
            evicted: Some(evicted),
        })
    }

    /// Counts all of `bill` against `address`, or else nothing, and says which share is used up.
    pub(crate) fn charge(&self, address: IpAddr, bill: &[(Share, u32)]) -> Result<(), Share> {
        let charged = self.with(address, |known| {
            let mut shares = known.shares;
            for &(share, count) in bill {
                let rate = self.limits.share_rate(share);
                if !shares[share as usize].try_spend_many(rate, count, self.now()) {
                    return Err(share);
                }
            }
            known.shares = shares;
            Ok(())
        });
        charged.inspect_err(|&share| self.reached(address, Limit::Share(share)))
    }

    /// Gives back what was charged for something that was not made.
    pub(crate) fn refund(&self, address: IpAddr, bill: &[(Share, u32)]) {
        self.with(address, |known| {
            for &(share, count) in bill {
                known.shares[share as usize].refund(self.limits.share_rate(share), count);
            }
        });
    }

    /// Logs that `address` has reached `limit`, unless that is still going on from before.
    pub(crate) fn reached(&self, address: IpAddr, limit: Limit) {
        let is_news = match limit.is_server_wide() {
            true => self.tally().hits.is_news(limit, self.now()),
            false => self.with(address, |known| known.hits.is_news(limit, self.now())),
        };
        if is_news {
            tracing::warn!(parent: None, limit = %limit.name(), %address, "reached a limit");
        }
    }

    /// Counts a try at a code against `address`, once it may have one.
    pub(crate) async fn await_guess(&self, address: IpAddr) {
        let (rate, began) = (self.limits.wrong_code_rate(), self.now());
        while !self.with(address, |known| known.guesses.try_spend(rate, self.now())) {
            // A crowd with right codes waits too, but only for those ahead of it to be given back.
            let last_right = self.with(address, |known| known.last_right_guess);
            if self.now() >= last_right.unwrap_or(began).max(began) + GUESS_RETRY {
                self.reached(address, Limit::WrongCodesPerAddress);
            }
            tokio::time::sleep(GUESS_RETRY).await;
        }
    }

    /// Takes back the count of a try that turned out to be right.
    pub(crate) fn refund_guess(&self, address: IpAddr) {
        self.with(address, |known| {
            known.guesses.refund(self.limits.wrong_code_rate(), 1);
            known.last_right_guess = Some(self.now());
        });
    }

    /// Counts `conn` as having much unsent output, unless too many others at `address` have.
    pub(crate) fn allow_slow_reader(&self, address: IpAddr, conn: ConnId) -> bool {
        let (now, most) = (self.now(), self.limits.slow_readers_per_address as usize);
        self.with(address, |Address { slow_readers, .. }| {
            if slow_readers.remove(&conn).is_none() {
                slow_readers.retain(|_, at| now < *at + SLOW_FOR);
            }
            let allowed = slow_readers.len() < most;
            slow_readers.extend(allowed.then_some((conn, now)));
            allowed
        })
    }

    /// Resolves once every connection that finished its handshake has closed.
    pub(crate) async fn players_gone(&self) {
        while self.tally().addresses.values().any(|known| known.established > 0) {
            tokio::time::sleep(Duration::from_millis(2)).await;
        }
    }

    fn with<T>(&self, address: IpAddr, change: impl FnOnce(&mut Address) -> T) -> T {
        change(self.tally().addresses.entry(origin(address)).or_default())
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

    /// Logs that this connection has reached `limit`, as [`Gate::reached`] does.
    pub(crate) fn reached(&self, limit: Limit) {
        self.gate.reached(self.address, limit);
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
        if !self.established {
            self.reached(Limit::ConnectionsPerAddress);
        }
        self.established
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        let mut tally = self.gate.tally();
        tally.open -= 1;
        if let Some(known) = tally.addresses.get_mut(&origin(self.address)) {
            known.slow_readers.remove(&self.conn);
            known.arriving.remove(&self.conn);
            known.established -= u32::from(self.established);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gate_with(limits: &[&str]) -> Arc<Gate> {
        let mut all = Limits::default();
        limits.iter().for_each(|limit| all.set(limit).unwrap());
        Arc::new(Gate::new(all))
    }

    fn ip(address: &str) -> IpAddr {
        address.parse().unwrap()
    }

    #[test]
    fn an_ipv6_network_is_one_address_and_so_is_an_ipv4_address_however_written() {
        let gate = gate_with(&["classes-per-address=1", "connections-per-address=1"]);
        let addresses = [
            ("2001:db8:0:1::1", true),
            ("2001:db8:0:1:ffff::2", false),
            ("2001:db8:0:2::1", true),
            ("::ffff:192.0.2.1", true),
            ("192.0.2.1", false),
            ("::ffff:192.0.2.2", true),
        ];
        let mut passes = Vec::new();
        for (conn, (address, is_new)) in (0..).map(ConnId).zip(addresses) {
            assert_eq!(gate.charge(ip(address), &[(Share::Classes, 1)]).is_ok(), is_new);
            let mut pass = gate.admit(conn, ip(address)).unwrap();
            assert_eq!(pass.establish(), is_new, "{address}");
            passes.push(pass);
        }
        passes.clear();
        assert!(gate.admit(ConnId(9), ip("2001:db8:0:1::3")).unwrap().establish());
    }

    #[test]
    fn a_bill_is_charged_whole_or_not_at_all() {
        let (gate, address) =
            (gate_with(&["games-per-address=3", "rooms-per-address=1"]), ip("192.0.2.1"));
        let room = [(Share::Games, 1), (Share::Rooms, 1)];
        assert_eq!([(); 2].map(|()| gate.charge(address, &room)), [Ok(()), Err(Share::Rooms)]);
        assert_eq!(gate.charge(address, &[(Share::Games, 2)]), Ok(()));
        assert_eq!(gate.charge(address, &room), Err(Share::Games));
        gate.refund(address, &room);
        assert_eq!(gate.charge(address, &room), Ok(()));
    }

    #[test]
    fn passers_by_are_forgotten_and_what_an_address_has_used_is_not() {
        let (gate, spender) = (gate_with(&["classes-per-address=1"]), ip("192.0.2.1"));
        assert_eq!(gate.charge(spender, &[(Share::Classes, 1)]), Ok(()));
        for number in 0..5 * FIRST_SWEEP as u32 {
            gate.admit(ConnId(number.into()), number.to_be_bytes().into());
        }
        assert!(gate.tally().addresses.len() <= FIRST_SWEEP);
        assert_eq!(gate.charge(spender, &[(Share::Classes, 1)]), Err(Share::Classes));
    }

    #[test]
    fn an_address_has_only_so_many_slow_readers() {
        let (gate, address) = (gate_with(&["slow-readers-per-address=2"]), ip("192.0.2.1"));
        let pass = gate.admit(ConnId(1), address);
        let allowed = [1, 2, 3, 1].map(|conn| gate.allow_slow_reader(address, ConnId(conn)));
        assert_eq!(allowed, [true, true, false, true]);
        assert!(gate.allow_slow_reader(ip("192.0.2.2"), ConnId(4)));
        drop(pass);
        assert!(gate.allow_slow_reader(address, ConnId(3)));
    }

    #[test]
    fn a_limit_is_news_again_only_after_a_quiet_hour() {
        let mut hits = Hits::default();
        let news = [0, 1, 50, 100, 150, 210]
            .map(|minute| hits.is_news(Limit::Classes, Duration::from_secs(60 * minute)));
        assert_eq!(news, [true, false, false, false, false, true]);
        assert!(hits.is_news(Limit::Tournaments, 4 * QUIET));
    }
}
