//! Finding a server, and talking to it.

mod address;
mod connection;
mod discover;
mod embedded;
mod greeting;
mod live;
pub(crate) mod question;
mod takes;
mod tls;
mod wire;

pub(crate) use self::address::{Address, RoomLink};
pub(crate) use self::connection::{Connection, Identity, Role};
pub(crate) use self::discover::{find_all, find_room, find_server};
pub(crate) use self::greeting::{Privacy, server_at};
pub(crate) use self::live::{LiveConnection, MOST_UNREAD, NetEvent, RESUME, redial};
pub(crate) use self::takes::TakesAhead;
