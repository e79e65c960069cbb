//! Searches the LAN, and this computer, for servers.

use std::collections::HashSet;
use std::net::{Ipv4Addr, SocketAddr, SocketAddrV6};
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use mdns_sd::{ResolvedService, ScopedIp, ServiceDaemon, ServiceEvent};
use nim_protocol::{DEFAULT_PORT, RoomCode, RoomState, SERVICE_TYPE, ServerInfo};
use tokio::time::{Instant, sleep, sleep_until};

use super::address::Address;
use super::connection::{Connection, Identity, Role};
use super::greeting::Privacy;
use super::question;
use crate::data::DataFolder;
use crate::failure::Failure;

/// Long enough for a second query, should the first be lost, and for its answer.
const SHORTEST_SEARCH: Duration = Duration::from_millis(1_400);
const LONGEST_SEARCH: Duration = Duration::from_millis(2_500);
/// How long an IPv6 address waits, so that the same server's IPv4 address is the one that is used.
const IPV6_DELAY: Duration = Duration::from_millis(150);
/// A bound on what a chatty LAN can make the client connect to.
const MOST_PROBES: usize = 512;

/// A server that answered.
pub(crate) struct Found {
    pub(crate) address: Address,
    pub(crate) server: ServerInfo,
    /// Its DNS-SD name, if it is announced. Copies of a store share an id, but not this.
    instance: Option<String>,
    /// Its port, if it runs on this computer.
    local_port: Option<u16>,
    room: Option<RoomState>,
    privacy: Privacy,
}

/// Every server that answers, in the order in which every client prefers them.
pub(crate) async fn find_all(data: &DataFolder) -> Result<Vec<Found>, Failure> {
    let mut found = search(None, data).await;
    // A server that only this computer can see comes last, or two people might not meet.
    found.sort_by_cached_key(|Found { server, instance, address, privacy, .. }| {
        (
            server.one_room,
            instance.is_none(),
            server.id,
            *privacy,
            instance.clone(),
            address.to_string(),
        )
    });
    if found.is_empty() { Err(nothing_found("No Nim server was found")) } else { Ok(found) }
}

/// The server on which everyone on this LAN looks for a match.
pub(crate) async fn find_server(data: &DataFolder) -> Result<Address, Failure> {
    let open_to_all = find_all(data).await?.into_iter().find(|found| !found.server.one_room);
    Ok(open_to_all.ok_or_else(|| nothing_found("Only private rooms were found"))?.address)
}

/// The server that has the room, the class or the tournament.
pub(crate) async fn find_room(code: RoomCode, data: &DataFolder) -> Result<Address, Failure> {
    let found = search(Some(code), data).await;
    let with_room =
        found.iter().filter(|found| found.room.is_some()).min_by_key(|found| found.room);
    // A server whose key has changed was not asked. Connecting to it says why.
    let unasked = found.iter().find(|found| found.privacy == Privacy::KeyChanged);
    with_room.or(unasked).map(|found| found.address.clone()).ok_or_else(|| {
        let cause = match found.is_empty() {
            true => "No Nim server was found".into(),
            false => format!("There is no room {code}"),
        };
        Failure::Unfinished(format!(
            "{cause} on this network; check the code and the host's firewall, or add the --server that nim-client host printed."
        ))
    })
}

fn nothing_found(cause: &str) -> Failure {
    Failure::Unfinished(format!(
        "{cause} on this network; open a room with nim-client host, or if there is a server, check its firewall or name it with --server."
    ))
}

/// Ends the search's thread.
struct Browser(ServiceDaemon);

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.0.shutdown();
    }
}

async fn search(code: Option<RoomCode>, data: &DataFolder) -> Vec<Found> {
    let started = Instant::now();
    // Where multicast cannot be had at all, this computer is still worth trying.
    let browser = ServiceDaemon::new().ok().map(Browser);
    let mut events = browser.as_ref().and_then(|browser| browser.0.browse(SERVICE_TYPE).ok());
    let mut tried = HashSet::new();
    let mut probes = FuturesUnordered::new();
    probes.push(probe((Ipv4Addr::LOCALHOST, DEFAULT_PORT).into(), None, code, data));
    let mut found: Vec<Found> = Vec::new();
    loop {
        let satisfied = found.iter().any(|found| {
            if code.is_some() { found.room.is_some() } else { !found.server.one_room }
        });
        tokio::select! {
            event = async { events.as_ref()?.recv_async().await.ok() }, if events.is_some() => match event {
                Some(ServiceEvent::ServiceResolved(service)) => {
                    for address in addresses_of(&service) {
                        if tried.len() < MOST_PROBES && tried.insert(address) {
                            probes.push(probe(address, Some(service.fullname.clone()), code, data));
                        }
                    }
                }
                Some(_) => {}
                None => events = None,
            },
            Some(answer) = probes.next() => {
                answer.into_iter().for_each(|answer| note(&mut found, answer));
                if found.iter().any(|found| found.room == Some(RoomState::Open)) {
                    return found;
                }
            }
            () = sleep_until(started + if satisfied { SHORTEST_SEARCH } else { LONGEST_SEARCH }) => return found,
        }
    }
}

/// Adds a server once, however many addresses it has.
fn note(found: &mut Vec<Found>, answer: Found) {
    let is_same = |known: &&mut Found| match (known.local_port, answer.local_port) {
        _ if known.privacy != answer.privacy => false,
        (None, None) => known.instance == answer.instance,
        (port, other) => port == other && known.server.id == answer.server.id,
    };
    let Some(known) = found.iter_mut().find(is_same) else { return found.push(answer) };
    // Loopback may be all that is heard of a server on this computer, though the LAN sees it too.
    known.instance = known.instance.take().or(answer.instance);
    known.room = answer.room.or(known.room);
    if matches!(known.address, Address::Ip(address) if address.ip().is_loopback()) {
        known.address = answer.address;
    }
}

fn addresses_of(service: &ResolvedService) -> impl Iterator<Item = SocketAddr> {
    service.addresses.iter().map(|ip| match ip {
        ScopedIp::V6(ip) if ip.addr().is_unicast_link_local() => {
            SocketAddrV6::new(*ip.addr(), service.port, 0, ip.scope_id().index).into()
        }
        other => SocketAddr::new(other.to_ip_addr(), service.port),
    })
}

async fn probe(
    address: SocketAddr,
    instance: Option<String>,
    code: Option<RoomCode>,
    data: &DataFolder,
) -> Option<Found> {
    if address.is_ipv6() {
        sleep(IPV6_DELAY).await;
    }
    let (port, address) = (address.port(), Address::Ip(address));
    // A scout, so that no secret goes to a server that will not be used.
    let mut connection =
        Connection::open(&address, &Identity::nobody(data, Role::Scout)).await.ok()?;
    connection.on_notice = |_| {};
    let local_port = connection.is_local().then_some(port);
    let privacy = connection.privacy;
    let room = match code.filter(|_| privacy != Privacy::KeyChanged) {
        Some(code) => connection.ask(question::room(code)).await.ok(),
        None => None,
    };
    Some(Found { address, server: connection.server, instance, local_port, room, privacy })
}
