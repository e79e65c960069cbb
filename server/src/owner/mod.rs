//! Looking after a server: what its owner can see, change and copy, and what expires by itself.
//!
//! A command reads the store directly. To change it, the command leaves an [`Order`] in the store's
//! `mailbox`, which the server carries out. So the only way in is the data folder, and no socket.

pub(crate) mod backup;
pub(crate) mod census;
pub(crate) mod folder;
pub(crate) mod mailbox;
pub(crate) mod orders;
pub(crate) mod unused;

pub(crate) use self::orders::{Order, look_after};
