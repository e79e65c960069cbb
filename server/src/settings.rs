//! How a server is set up.

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use crate::limits::Limits;
use crate::site::PublicUrl;

/// Where a server keeps its games and players.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Storage {
    /// In a folder that this server locks for itself.
    Own(PathBuf),
    /// In a folder that the servers inside several clients use at once.
    Shared(PathBuf),
    /// Nowhere: all is forgotten when the server stops.
    None,
}

/// What [`Server::start`](crate::Server::start) needs to know.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// Where games and players are kept.
    pub storage: Storage,
    /// Where to listen; `None` is port 6460 on every interface.
    pub listen: Option<SocketAddr>,
    /// What the LAN sees.
    pub name: String,
    /// How long after a player drops the other may claim the win.
    pub grace: Duration,
    /// Whether to announce the server on the LAN, unless it listens on loopback.
    pub announce: bool,
    /// Whether players may chat.
    pub chat: bool,
    /// Whether to serve the web page.
    pub web: bool,
    pub(crate) limits: Limits,
    pub(crate) public_url: Option<PublicUrl>,
    pub(crate) trusted_proxies: Vec<IpAddr>,
}

impl Settings {
    /// The defaults of `nim-server`.
    pub fn new(storage: Storage) -> Self {
        Self {
            storage,
            listen: None,
            name: whoami::hostname().unwrap_or_default(),
            grace: Duration::from_secs(60),
            announce: true,
            chat: true,
            web: true,
            limits: Limits::default(),
            public_url: None,
            trusted_proxies: Vec::new(),
        }
    }

    /// A server for one program's own use: on a free loopback port, and in no hurry to slow it down.
    pub fn private(storage: Storage) -> Self {
        Self {
            listen: Some(SocketAddr::from(([127, 0, 0, 1], 0))),
            limits: Limits::private(),
            ..Self::new(storage)
        }
    }
}
