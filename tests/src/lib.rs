//! Starts the real server and the real client, for the tests and the benchmark.
//!
//! All traffic stays on loopback, or inside network namespaces that are made here.

mod binaries;
mod crowd;
mod files;
mod lan;
mod players;
mod process;
mod proxy;
mod raw;
mod server;
#[cfg(unix)]
mod signals;
mod tls;
mod user;

use std::time::Duration;

pub use binaries::{client_binary, is_available, released_binary, server_binary, workspace};
pub use crowd::crowd_of_bad_connections;
pub use files::files_in;
pub use lan::{Lan, Machine};
pub use players::{TAKE_ONE, one_pile, player, two_at_a_table};
pub use process::{Finished, Process, Stream};
pub use proxy::Proxy;
pub use raw::{Raw, random_token};
pub use server::Server;
#[cfg(unix)]
pub use signals::resident_bytes;
pub use tls::{accept_plain, accept_tls, client_hello, credulous_tls};
pub use user::User;

/// How long a test waits for an event before it fails. It is no measure of speed.
pub const PATIENCE: Duration = Duration::from_secs(if cfg!(windows) { 240 } else { 60 });
