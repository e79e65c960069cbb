//! Sockets: accepting them, limiting them, and carrying messages to and from the hub.

mod connection;
mod gate;
mod handshake;
mod link;
mod listener;
mod outbox;
mod pace;

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use nim_protocol::ServerInfo;
use tokio::sync::mpsc::Sender;
use tokio::time::Instant;

pub(crate) use self::connection::converse;
pub(crate) use self::gate::{Gate, Pass};
pub(crate) use self::link::{Link, LinkError};
pub(crate) use self::listener::{accept_forever, bind, bind_everywhere};
pub(crate) use self::outbox::Outbox;
use crate::driver::Input;
use crate::hub::ConnId;
use crate::limits::Limits;
use crate::queries::Queries;
use crate::store::Store;

/// How long a connection has to say who it is, or to send an HTTP request.
pub(crate) const HANDSHAKE_LIMIT: Duration = Duration::from_secs(5);

/// What every connection shares.
pub(crate) struct Services {
    pub(crate) info: ServerInfo,
    pub(crate) limits: Limits,
    pub(crate) gate: Arc<Gate>,
    pub(crate) hub: Sender<Input>,
    pub(crate) store: Store,
    pub(crate) queries: Queries,
    pub(crate) connections_made: AtomicU64,
}

impl Services {
    fn next_conn(&self) -> ConnId {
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
