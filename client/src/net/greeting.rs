//! Learning which server is at an address, and whether it may be told anything.

use std::time::Duration;

use nim_protocol::{
    ClientMessage, MAGIC, NEWEST_VERSION, Secret, ServerId, ServerInfo, ServerMessage, VERSION,
};
use tokio::time::{Instant, timeout_at};

use super::address::Address;
use super::wire::Wire;
use crate::data::DataFolder;
use crate::failure::Failure;

const PATIENCE: Duration = Duration::from_secs(5);
const NOT_NIM: &str = "does not answer as a Nim server; check the address and the port, which is the server's own (6460 by default) and not a web proxy's";

/// A server that has said who it is, and has been told nothing yet.
pub(super) struct Greeting {
    pub(super) wire: Wire,
    pub(super) server: ServerInfo,
    /// The secret for a client that has none.
    pub(super) offered: Secret,
    /// When the rest of the handshake must be over.
    pub(super) deadline: Instant,
}

/// How a link stands with the key that is remembered for its server.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Privacy {
    /// Encrypted, to the key that is remembered if there is one; or within this program.
    Private,
    /// Plain TCP, to a server that was never seen with a key.
    Plain,
    /// Another key than the one remembered, or none.
    KeyChanged,
}

/// The id of the server at `address`, which is told nothing.
pub(crate) async fn server_at(address: &Address) -> Result<ServerId, Failure> {
    Ok(Greeting::from(address).await?.server.id)
}

impl Greeting {
    /// Greets the server in TLS, or else in plain TCP.
    pub(super) async fn from(address: &Address) -> Result<Self, Failure> {
        let deadline = Instant::now() + PATIENCE;
        let late = |_| address.unreachable(NOT_NIM);
        let greet =
            async |wire| timeout_at(deadline, Self::over(wire, deadline)).await.map_err(late)?;
        let secure = async || {
            let wire = Wire::dial(address, deadline).await?;
            timeout_at(deadline, wire.secured()).await.map_err(late)
        };
        if !matches!(address, Address::Own(_))
            && let Some(wire) = secure().await?
        {
            return greet(wire).await;
        }
        let plain = greet(Wire::dial(address, deadline).await?).await?;
        // Such a server does speak TLS, so perhaps it was only the link that failed.
        match plain.is_stripped() {
            true if let Some(wire) = secure().await? => greet(wire).await,
            _ => Ok(plain),
        }
    }

    /// Compares the server's key with the one that `data` has for its id.
    pub(super) fn privacy(&self, data: &DataFolder) -> Result<Privacy, Failure> {
        if matches!(self.wire.address, Address::Own(_)) {
            return Ok(Privacy::Private);
        }
        Ok(match (data.key_of(self.server.id)?, &self.wire.key) {
            (Some(known), shown) if shown.as_ref() != Some(&known) => Privacy::KeyChanged,
            (_, Some(_)) => Privacy::Private,
            (_, None) => Privacy::Plain,
        })
    }

    /// Remembers the key of a server that is met for the first time.
    pub(super) fn meet(&self, data: &DataFolder, notices: &mut Vec<String>) {
        notices.extend(self.replacement(data));
        if let Some(key) = &self.wire.key {
            data.meet(&self.server, self.wire.address.to_string(), key, notices);
        }
    }

    /// A notice, if the server shows a key for the first time where another could be expected.
    pub(super) fn replacement(&self, data: &DataFolder) -> Option<String> {
        let is_new = self.wire.key.is_some() && matches!(data.key_of(self.server.id), Ok(None));
        is_new.then(|| data.replacement(&self.server, &self.wire.address.to_string()))?
    }

    /// Refuses a server that may be an impostor.
    pub(super) fn require_trust(
        &self,
        data: &DataFolder,
        notices: &mut Vec<String>,
    ) -> Result<Privacy, Failure> {
        let (address, server) = (&self.wire.address, &self.server);
        match (self.privacy(data)?, &self.wire.key) {
            (Privacy::Private, _) => Ok(Privacy::Private),
            (Privacy::Plain, _) if !self.is_stripped() => {
                if data.is_first_plain_link(server.id) {
                    notices.extend(data.replacement(server, &address.to_string()));
                    notices.push(format!(
                        "The link to {address} is not private, since that server is too old to encrypt it."
                    ));
                }
                Ok(Privacy::Plain)
            }
            (Privacy::Plain, _) => Err(address.unreachable(
                "can encrypt, but something on the way stops it; try another network",
            )),
            (Privacy::KeyChanged, shown) => {
                let what = shown.as_ref().map_or("no longer encrypts".into(), |key| {
                    format!("has another key than before ({key})")
                });
                let sentence = format!(
                    "The server at {address} {what}, so it was told nothing. Someone may be posing as it, or it may have been set up again from an old copy. If its owner meant that, type nim-client forget {address}"
                );
                Err(Failure::KeyChanged { sentence, stripped: self.is_stripped() })
            }
        }
    }

    /// Whether the link is plain, although the server is new enough for TLS.
    fn is_stripped(&self) -> bool {
        self.wire.key.is_none()
            && self.wire.version > VERSION
            && !matches!(self.wire.address, Address::Own(_))
    }

    async fn over(mut wire: Wire, deadline: Instant) -> Result<Self, Failure> {
        let (oldest, newest) = (VERSION, NEWEST_VERSION);
        wire.send(&ClientMessage::Hello { magic: MAGIC.into(), oldest, newest }).await?;
        match wire.receive().await {
            Ok(ServerMessage::Welcome { version, server, secret }) => {
                wire.version = version;
                Ok(Self { wire, server, offered: secret, deadline })
            }
            Ok(ServerMessage::Closing { reason, text }) => Err(Failure::Closed(reason, text)),
            Ok(ServerMessage::Incompatible { oldest, newest }) => {
                let (theirs, ours, end) = match oldest > NEWEST_VERSION {
                    true => (oldest, NEWEST_VERSION, "this client"),
                    false => (newest, VERSION, "the server"),
                };
                let what = format!(
                    "speaks version {theirs} of the protocol and this client version {ours}; upgrade {end}"
                );
                Err(wire.address.complaint(&what))
            }
            _ => Err(wire.address.unreachable(NOT_NIM)),
        }
    }
}
