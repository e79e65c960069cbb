//! The key that each server had when it was first met.

use std::fs;
use std::io;
use std::path::Path;
use std::sync::{MutexGuard, PoisonError};

use nim_protocol::{ServerId, ServerInfo};
use serde::{Deserialize, Serialize};

use super::{DataFolder, Met, files};
use crate::failure::Failure;

#[derive(Serialize, Deserialize)]
struct Remembered {
    /// The SHA-256 of the public key.
    key: String,
    /// Where the server was at the time.
    address: String,
    /// Whether it keeps games and is open to all, and so can be expected there again.
    lasting: bool,
}

impl Remembered {
    fn read(path: &Path) -> io::Result<Self> {
        Ok(serde_json::from_slice(&fs::read(path)?)?)
    }
}

/// A host's client never shows its key, so a guest has nothing to compare that one with.
fn first_meeting(server: &ServerInfo, Remembered { key, address, .. }: &Remembered) -> String {
    let key = if server.one_room { ".".into() } else { format!(": {key}") };
    format!(
        "This is your first meeting with the server at {address}, so its key is now remembered{key}"
    )
}

impl DataFolder {
    /// Remembers `key` for a server that has none yet, and says so.
    pub(crate) fn meet(
        &self,
        server: &ServerInfo,
        address: String,
        key: &str,
        notices: &mut Vec<String>,
    ) {
        if !matches!(self.key_of(server.id), Ok(None)) {
            return;
        }
        let remembered =
            Remembered { key: key.into(), address, lasting: server.stores && !server.one_room };
        let keep = |folder: &Path| {
            files::read_or_create(
                &folder.join(server.id.to_string()),
                &serde_json::to_string(&remembered)?,
            )
        };
        match self.path("keys").as_deref().map(keep) {
            // Another client may have got there first, so the file has the last word.
            Some(Ok(_)) => return notices.push(first_meeting(server, &remembered)),
            Some(Err(error)) => notices.push(format!(
                "Cannot keep the server's key ({error}), so a change in it will go unnoticed."
            )),
            None => {}
        }
        self.met().keys.insert(server.id, remembered.key);
    }

    /// A notice, if `server`, which is new to this client, is where another could be expected.
    pub(crate) fn replacement(&self, server: &ServerInfo, address: &str) -> Option<String> {
        (!server.one_room && self.keys_at(address).any(|(_, lasting)| lasting)).then(|| format!(
            "The server at {address} is not the one that you met there before. Each keeps its own players and games."
        ))
    }

    /// The key that is remembered for `server`.
    pub(crate) fn key_of(&self, server: ServerId) -> Result<Option<String>, Failure> {
        let known = self.met().keys.get(&server).cloned();
        let Some(path) = self
            .path("keys")
            .filter(|_| known.is_none())
            .map(|folder| folder.join(server.to_string()))
        else {
            return Ok(known);
        };
        match Remembered::read(&path) {
            Ok(Remembered { key, .. }) => {
                Ok(Some(self.met().keys.entry(server).or_insert(key).clone()))
            }
            Err(_) if !path.exists() => Ok(None),
            Err(error) => Err(Failure::KeyChanged {
                sentence: format!(
                    "Cannot read the server's key in {} ({error}); restore it, or use nim-client forget with the server's address.",
                    path.display()
                ),
                stripped: false,
            }),
        }
    }

    /// The servers that were first met at `address`, each with whether it can be expected there again.
    pub(crate) fn keys_at(&self, address: &str) -> impl Iterator<Item = (ServerId, bool)> {
        let files = self.path("keys").map(|folder| files::newest_first(&folder));
        files.into_iter().flatten().filter_map(move |(_, path)| {
            let remembered = Remembered::read(&path).ok().filter(|it| it.address == address)?;
            Some((path.file_name()?.to_str()?.parse().ok()?, remembered.lasting))
        })
    }

    /// Drops the key of `server`, and says whether there was one.
    pub(crate) fn forget_key(&self, server: ServerId) -> Result<bool, Failure> {
        let Some(path) = self.path("keys").map(|folder| folder.join(server.to_string())) else {
            return Ok(false);
        };
        files::delete(&path)
    }

    /// Notes a link without TLS, and says whether it is this process's first to `server`.
    pub(crate) fn is_first_plain_link(&self, server: ServerId) -> bool {
        self.met().plain.insert(server)
    }

    fn met(&self) -> MutexGuard<'_, Met> {
        self.met.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
