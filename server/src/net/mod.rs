//! What connections are made of: transports, outboxes, the gate that limits them, and all that they share.
//!
//! A TCP connection frees each buffer as soon as it is empty. The allocator hands the same memory to the next
//! connection, so it stays in the processor's cache.

pub(crate) mod cipher;
mod gate;
mod outbox;
mod transport;

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use nim_protocol::ServerInfo;
use rustls::ServerConfig;
use tokio::sync::mpsc::Sender;
use tokio::sync::oneshot;
use tokio::time::Instant;

pub(crate) use self::gate::{Gate, Pass};
pub(crate) use self::outbox::{Call, Outbox};
pub(crate) use self::transport::{Broken, Received, TcpTransport, Transport, hang_up};
use crate::hub::{ConnId, Event, Hub};
use crate::limits::Limits;
use crate::queries::Queries;
use crate::refused::{OrRefused, Refused};
use crate::school::{School, SchoolAsk};
use crate::site::PublicUrl;
use crate::store::Store;

/// How long a connection has to say who it is, or to send an HTTP request.
pub(crate) const HANDSHAKE_LIMIT: Duration = Duration::from_secs(5);

/// What connections, and the server's owner, tell the hub's driver.
pub(crate) enum Input {
    /// The way to a connection, which comes before any event of its own.
    Joined(ConnId, Recipient),
    Event(Event),
    School(ConnId, Box<SchoolAsk>),
    Run(Job),
    Stop,
}

impl Input {
    /// The connection whose command this is, if it is one.
    pub(crate) fn commander(&self) -> Option<ConnId> {
        if let Self::Event(Event::Command(conn, _)) = self { Some(*conn) } else { None }
    }
}

/// A moment's work between two events, for a request that is answered beside the hub.
pub(crate) type Job = Box<dyn FnOnce(&mut Hub, &mut School) + Send>;

/// The way to one connection. Dropping it closes the connection.
pub(crate) struct Recipient {
    pub(crate) outbox: Arc<Outbox>,
    pub(crate) address: IpAddr,
}

impl Drop for Recipient {
    fn drop(&mut self) {
        self.outbox.close();
    }
}

/// What every connection shares.
pub(crate) struct Services {
    pub(crate) info: ServerInfo,
    /// Where the server listens.
    pub(crate) address: SocketAddr,
    pub(crate) public_url: Option<PublicUrl>,
    pub(crate) trusted_proxies: Vec<IpAddr>,
    pub(crate) tls: Arc<ServerConfig>,
    pub(crate) limits: Limits,
    pub(crate) gate: Arc<Gate>,
    pub(crate) hub: Sender<Input>,
    pub(crate) store: Store,
    pub(crate) queries: Queries,
    pub(crate) connections_made: AtomicU64,
}

impl Services {
    /// Passes `input` to the hub's driver. That is gone only while the server stops, and then the outbox says so.
    pub(crate) async fn tell(&self, input: Input) {
        let _ = self.hub.send(input).await;
    }

    /// Does `work` between two of the hub's events. It must be quick.
    pub(crate) async fn with_hub<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Hub, &mut School) -> T + Send + 'static,
    ) -> OrRefused<T> {
        let (sender, answered) = oneshot::channel();
        let job = move |hub: &mut Hub, school: &mut School| drop(sender.send(work(hub, school)));
        self.tell(Input::Run(Box::new(job))).await;
        answered.await.map_err(|_| Refused::stopping())
    }

    /// The id for a new connection.
    pub(crate) fn next_conn(&self) -> ConnId {
        ConnId(self.connections_made.fetch_add(1, Ordering::Relaxed))
    }
}

/// A socket that has been let in.
#[derive(Clone, Copy)]
pub(crate) struct Arrival {
    pub(crate) conn: ConnId,
    pub(crate) address: IpAddr,
    /// Whether it came through a door that is open for one room alone.
    pub(crate) guest: bool,
    /// When its time to finish the handshake is up.
    pub(crate) deadline: Instant,
}

impl Arrival {
    /// What the connection's lines in the log belong to.
    pub(crate) fn span(&self) -> tracing::Span {
        tracing::info_span!(parent: None, "connection", id = self.conn.0, peer = %self.address)
    }
}
