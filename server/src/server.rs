//! Puts the parts together on a thread of their own, and takes them apart again.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use nim_protocol::{DEFAULT_PORT, ServerInfo, printable};
use rusqlite::Connection;
use tokio::runtime::Handle;
use tokio::sync::{mpsc, oneshot};
use tokio::task::AbortHandle;

use crate::announce::Announcement;
use crate::driver::Driver;
use crate::game::Game;
use crate::hub::{Hub, Policy};
use crate::invitation::Invitation;
use crate::limits::Limits;
use crate::listener;
use crate::net::{Gate, Input, Services};
use crate::owner;
use crate::queries::Queries;
use crate::school::{Saved, School};
use crate::settings::{Settings, Storage};
use crate::store::{self, Opened, Store, StoreError};

/// How many requests may wait for the hub before their connections must.
const HUB_QUEUE: usize = 4_096;
/// How many tasks run before the sockets are looked at again, if tasks keep coming. With room for all that one
/// look finds, their moves reach the hub together and share a commit.
const TURNS_BETWEEN_POLLS: u32 = 1_024;
/// As much of a name as a DNS-SD record and a line on a screen have room for.
const MOST_NAME_CHARS: usize = 48;
/// How long a stopping server gives its connections to write their last messages.
const LAST_WORDS: Duration = Duration::from_secs(1);

/// Why a server could not start, as a sentence.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// The address cannot be listened on.
    #[error(
        "Cannot listen on {place} ({source}); stop what is using it, or choose another with --listen."
    )]
    #[non_exhaustive]
    Listen {
        /// The address or the port.
        place: String,
        /// What the system said.
        source: io::Error,
    },
    /// The store is damaged, too new, held by another server or out of reach.
    #[error("The store at {} {why}.", path.display())]
    #[non_exhaustive]
    Store {
        /// The database file.
        path: PathBuf,
        /// What is wrong with it.
        why: String,
    },
    /// The system refused a thread or another resource.
    #[error("Cannot start the server ({0}); close other programs and try again.")]
    System(#[from] io::Error),
}

/// A running server. Dropping it sends what is still to be sent, and stops it.
pub struct Server {
    address: SocketAddr,
    announce: bool,
    // Fields drop in order: the LAN hears first, and the threads end last.
    announcements: Vec<Announcement>,
    /// The tasks that let visitors, and the owner's orders, in.
    doors: Vec<AbortHandle>,
    services: Arc<Services>,
    runtime: Handle,
    _threads: Threads,
}

struct Threads {
    stop: Option<oneshot::Sender<()>>,
    network: Option<JoinHandle<()>>,
    queries: Vec<JoinHandle<()>>,
    store: Store,
    store_thread: Option<JoinHandle<()>>,
}

impl Server {
    /// Opens the store and starts to listen. It needs no runtime of the caller's.
    pub fn start(settings: Settings) -> Result<Self, StartError> {
        Self::start_with_doors(settings, true)
    }

    /// Opens the store in `folder` for its owner's orders alone: nobody can connect.
    pub(crate) fn start_closed(folder: PathBuf) -> Result<Self, StartError> {
        Self::start_with_doors(Settings::new(Storage::Own(folder)), false)
    }

    fn start_with_doors(settings: Settings, listens: bool) -> Result<Self, StartError> {
        let has_owner = matches!(settings.storage, Storage::Own(_));
        let file = store::file_of(&settings.storage);
        let refuse = |error: StoreError| StartError::Store {
            path: file.clone().unwrap_or_else(|| "memory".into()),
            why: printable(&error.to_string()),
        };
        let (to_hub, from_store) = mpsc::unbounded_channel();
        let Opened { writer, id, key, unfinished } =
            store::open(&settings.storage).map_err(refuse)?;
        let unfinished_games = unfinished.len();
        let (hub, school) = take_up(&settings, &writer.db, unfinished).map_err(refuse)?;
        let (store, store_thread) =
            Store::start(writer, &settings.storage, to_hub).map_err(refuse)?;
        let (stop, stopped) = oneshot::channel::<()>();
        let mut threads = Threads {
            stop: Some(stop),
            network: None,
            queries: Vec::new(),
            store: store.clone(),
            store_thread: Some(store_thread),
        };
        let listener = listens.then(|| bind(settings.listen)).transpose()?;
        let address = listener.as_ref().map(TcpListener::local_addr).transpose()?;
        let address = address.unwrap_or((Ipv4Addr::LOCALHOST, 0).into());
        let (queries, query_threads) = Queries::start(file.as_deref(), &store).map_err(refuse)?;
        threads.queries = query_threads;

        let limits = settings.limits;
        tracing::info!(unfinished_games, %address, key = %key.fingerprint, "started");
        let gate = Arc::new(Gate::new(limits));
        let driver = Driver::new(
            hub,
            school,
            store.clone(),
            Arc::clone(&gate),
            limits.outbox_bytes as usize,
        );
        let (hub, inputs) = mpsc::channel(HUB_QUEUE);

        // One thread for the hub and every socket: a move then crosses no core on its way.
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_io()
            .enable_time()
            .event_interval(TURNS_BETWEEN_POLLS)
            .build()?;
        let handle = runtime.handle().clone();
        let (stopper, last_words) = (hub.clone(), Arc::clone(&gate));
        threads.network =
            Some(thread::Builder::new().name("nim-network".into()).spawn(move || {
                runtime.block_on(async {
                    let driving = tokio::spawn(driver.run(inputs, from_store));
                    tokio::select! {
                        _ = stopped => drop(stopper.send(Input::Stop).await),
                        () = stopper.closed() => {}
                    }
                    if driving.await.is_err() {
                        // Serving on without a hub would only hide the fault; the store loses nothing.
                        std::process::abort();
                    }
                    let _ = tokio::time::timeout(LAST_WORDS, last_words.players_gone()).await;
                });
            })?);

        let name: String = printable(&settings.name).trim().chars().take(MOST_NAME_CHARS).collect();
        let name = if name.is_empty() { "Nim".into() } else { name };
        let info = ServerInfo {
            id,
            name,
            chat: settings.chat,
            web: settings.web,
            stores: file.is_some(),
            one_room: false,
        };
        let connections_made = AtomicU64::new(1);
        let services = Services {
            info,
            address,
            public_url: settings.public_url,
            trusted_proxies: settings.trusted_proxies,
            tls: key.tls,
            limits,
            gate,
            hub,
            store,
            queries,
            connections_made,
        };
        let mut server = Self {
            address,
            announce: settings.announce,
            announcements: Vec::new(),
            doors: Vec::new(),
            services: Arc::new(services),
            runtime: handle,
            _threads: threads,
        };
        if has_owner {
            let looking = owner::look_after(Arc::clone(&server.services), listens);
            server.doors.push(server.runtime.spawn(looking).abort_handle());
        }
        listener.map(|listener| server.open_door(listener, false)).transpose()?;
        Ok(server)
    }

    /// The address that the server listens on, with its real port.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Also listens on every interface, for guests who may join or watch a room
    /// and nothing more. Takes `port`, or else a free one, and says how to get there.
    pub fn open_to_guests(&mut self, port: u16) -> Result<Invitation, StartError> {
        let listener = listener::bind_everywhere(port)
            .or_else(|_| listener::bind_everywhere(0))
            .map_err(|source| StartError::Listen { place: "any port".into(), source })?;
        let address = listener.local_addr()?;
        self.open_door(listener, true)?;
        Ok(Invitation::for_listener(address))
    }

    fn open_door(&mut self, listener: TcpListener, guest: bool) -> io::Result<()> {
        let address = listener.local_addr()?;
        let _context = self.runtime.enter();
        let accepting =
            listener::accept_forever(listener.try_into()?, Arc::clone(&self.services), guest);
        self.doors.push(self.runtime.spawn(accepting).abort_handle());
        if self.announce && !address.ip().to_canonical().is_loopback() {
            match Announcement::start(&self.services.info, address, guest) {
                Ok(announcement) => self.announcements.push(announcement),
                Err(error) => tracing::warn!(%error, "cannot announce the server on the LAN"),
            }
        }
        Ok(())
    }
}

/// Listens at `address`, or else on the usual port of every interface.
fn bind(address: Option<SocketAddr>) -> Result<TcpListener, StartError> {
    let (listener, place) = match address {
        Some(address) => (listener::bind(address), address.to_string()),
        None => (listener::bind_everywhere(DEFAULT_PORT), format!("port {DEFAULT_PORT}")),
    };
    listener.map_err(|source| StartError::Listen { place, source })
}

/// The hub and the school, as the store has them.
fn take_up(
    settings: &Settings,
    db: &Connection,
    unfinished: Vec<Game>,
) -> store::Result<(Hub, School)> {
    let Limits { rooms_per_player, games_per_player, .. } = settings.limits;
    let policy = Policy { grace: settings.grace, rooms_per_player, games_per_player };
    let mut hub = Hub::new(policy, rand::make_rng(), store::standings::ratings(db)?);
    // A private server, of which several may run at once, is for no class or tournament.
    let is_own = matches!(settings.storage, Storage::Own(_));
    let saved = if is_own {
        owner::mailbox::clear(db).and_then(|()| Saved::load(db))?
    } else {
        Saved::default()
    };
    let mut school = School::new(&mut hub, settings.limits, rand::make_rng(), saved);
    hub.restore(unfinished);
    school.catch_up(&mut hub);
    Ok((hub, school))
}

impl Drop for Server {
    fn drop(&mut self) {
        self.doors.iter().for_each(AbortHandle::abort);
    }
}

impl Drop for Threads {
    fn drop(&mut self) {
        self.stop.take();
        // Readers close before the writer, whose close then folds the log into the file.
        for thread in self.network.take().into_iter().chain(self.queries.drain(..)) {
            let _ = thread.join();
        }
        self.store.stop();
        self.store_thread.take().map(JoinHandle::join);
    }
}
