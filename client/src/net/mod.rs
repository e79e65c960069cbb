//! Finding a server, and talking to it.

mod address;
mod connection;
mod discover;
mod line;
mod site;

pub(crate) use self::address::Address;
pub(crate) use self::connection::{Caller, Connection};
pub(crate) use self::discover::{find_all, find_room, find_server};
pub(crate) use self::line::{Line, News, redial};
pub(crate) use self::site::Site;
