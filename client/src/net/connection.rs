//! One connection to a server: saying who this is, and then messages.

use std::net::SocketAddr;

use nim_protocol::{
    ClassState, ClientMessage, CloseReason, Reply, Request, ServerId, ServerInfo, ServerMessage,
    VERSION,
};
use tokio::time::{Instant, timeout_at};

use super::greeting::Greeting;
use super::wire::NetError::{self, Permanent, Temporary};
use super::wire::Wire;
use super::{Address, Privacy};
use crate::console;
use crate::data::DataFolder;
use crate::failure::Failure;

const KEEPS_NOTHING: &str = "has shut down, and keeps no games; start it again to play a new one";
const LAPSED: &str = "no longer knows the player who was signed in here, so this client has signed out; nim-client sign-in CODE signs in again";

/// How much a server is told.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Role {
    /// It gets the player's secret.
    #[default]
    Player,
    /// It gets no secret.
    Stranger,
    /// The same, but its key is not remembered, and one that has changed is no failure.
    Scout,
}

/// Who is connecting.
#[derive(Clone, Default)]
pub(crate) struct Identity {
    pub(crate) data: DataFolder,
    pub(crate) role: Role,
    /// The name to play under; `None` changes nothing on the server.
    pub(crate) name: Option<String>,
    /// Whether `name` is also for a player who has signed in.
    pub(crate) renames: bool,
    /// The only server that will do, when coming back to a game.
    pub(crate) expects: Option<ServerId>,
}

impl Identity {
    /// The player whose secrets are in `data`, under the name that each server has for them.
    pub(crate) fn of(data: &DataFolder) -> Self {
        Self { data: data.clone(), ..Self::default() }
    }

    /// Nobody in particular, who knows the keys in `data`.
    pub(crate) fn nobody(data: &DataFolder, role: Role) -> Self {
        Self { role, ..Self::of(data) }
    }
}

/// A connection that has finished its handshake.
pub(crate) struct Connection {
    wire: Wire,
    pub(crate) server: ServerInfo,
    /// The player's name, as the server made it unique.
    pub(crate) name: Option<String>,
    /// Whether the player has signed in, rather than being the client's own.
    pub(crate) is_signed_in: bool,
    /// How a pupil's class stood, if that was heard while waiting for an answer.
    pub(crate) class: Option<Box<ClassState>>,
    pub(crate) privacy: Privacy,
    pub(crate) identity: Identity,
    /// The server itself, if it is inside this client. It stops when this is dropped.
    pub(crate) embedded: Option<nim_server::Server>,
}

impl Connection {
    /// The fingerprint of the key that the server showed, if the link is encrypted.
    pub(crate) fn key(&self) -> Option<String> {
        self.wire.key.clone()
    }

    /// Connects and shakes hands, within a few seconds or not at all.
    pub(crate) async fn open(address: &Address, identity: &Identity) -> Result<Self, NetError> {
        let mut greeting = Greeting::from(address).await?;
        if identity.expects.is_some_and(|id| id != greeting.server.id) {
            let what = "is no longer the server that had your game; start a new one";
            return Err(Permanent(address.complaint(what)));
        }
        let privacy = match identity.role {
            Role::Player | Role::Stranger => greeting.require_trust(&identity.data)?,
            Role::Scout => greeting.privacy(&identity.data).unwrap_or(Privacy::KeyChanged),
        };
        let late = |_| Temporary(address.complaint("is too slow to answer; try again"));
        let (name, is_signed_in) = timeout_at(greeting.deadline, identify(&mut greeting, identity))
            .await
            .map_err(late)??;
        let (Greeting { wire, server, .. }, identity) = (greeting, identity.clone());
        let mut connection = Self {
            wire,
            server,
            name,
            is_signed_in,
            class: None,
            privacy,
            identity,
            embedded: None,
        };
        if is_signed_in && connection.identity.renames {
            connection.rename().await.map_err(Temporary)?;
        }
        connection.identity.name.take_if(|_| is_signed_in);
        Ok(connection)
    }

    /// Gives a player who has signed in the name that was asked for, or says why not.
    async fn rename(&mut self) -> Result<(), Failure> {
        let wished = self.identity.name.clone().filter(|name| Some(name) != self.name.as_ref());
        let Some(wished) = wished else { return Ok(()) };
        match self.reply_to(Request::Rename { name: wished.clone() }).await? {
            Reply::Rename { name } => {
                if name != wished {
                    console::notice(&format!(
                        "The name {wished} cannot be had, so you are {name}."
                    ));
                }
                self.name = Some(name);
            }
            Reply::Refused { text, .. } => console::notice(&text),
            _ => return Err(Failure::confused()),
        }
        Ok(())
    }

    /// The address as it was asked for.
    pub(crate) fn address(&self) -> &Address {
        &self.wire.address
    }

    /// The address that answered.
    pub(crate) fn peer(&self) -> SocketAddr {
        self.wire.peer
    }

    /// Sends one message.
    pub(crate) async fn send(&mut self, message: &ClientMessage) -> Result<(), NetError> {
        self.wire.send(message).await
    }

    /// The next message other than a ping. Cancelling it loses no message.
    pub(crate) async fn receive(&mut self) -> Result<ServerMessage, NetError> {
        loop {
            match self.wire.receive().await? {
                ServerMessage::Ping => self.wire.send(&ClientMessage::Pong).await?,
                ServerMessage::Closing { reason, text } => {
                    let for_good = reason == CloseReason::ShuttingDown && !self.server.stores;
                    return Err(match for_good {
                        true => Permanent(self.address().complaint(KEEPS_NOTHING)),
                        false => NetError::closed(reason, text),
                    });
                }
                message => return Ok(message),
            }
        }
    }

    /// Sends a question and returns its answer, after showing any notices. A refusal is a failure.
    pub(crate) async fn ask(&mut self, question: &ClientMessage) -> Result<ServerMessage, Failure> {
        self.ask_with(question, console::notice).await
    }

    /// Whether the server is new enough for [`Self::request`].
    pub(crate) fn has_requests(&self) -> bool {
        self.wire.version > VERSION
    }

    /// Whether a five-letter code can be a class's or a tournament's here.
    pub(crate) fn may_have_classes(&self) -> bool {
        self.has_requests() && !self.server.one_room
    }

    /// Like `ask`, for a request of version 2.
    pub(crate) async fn request(&mut self, request: Request) -> Result<Reply, Failure> {
        match self.reply_to(request).await? {
            Reply::Refused { reason, text } => Err(Failure::refused(reason, text)),
            reply => Ok(reply),
        }
    }

    /// Like `request`, but a refusal is a reply like any other.
    pub(crate) async fn reply_to(&mut self, request: Request) -> Result<Reply, Failure> {
        match self.ask(&ClientMessage::Ask { id: 0, request }).await? {
            ServerMessage::Reply { reply, .. } => Ok(reply),
            _ => Err(Failure::confused()),
        }
    }

    /// Like `ask`, but notices go to `on_notice`.
    pub(crate) async fn ask_with(
        &mut self,
        question: &ClientMessage,
        on_notice: fn(&str),
    ) -> Result<ServerMessage, Failure> {
        self.wire.heard_at = Instant::now();
        self.send(question).await?;
        loop {
            match self.receive().await? {
                ServerMessage::Paused { .. } | ServerMessage::Renamed { .. } => {}
                ServerMessage::Class(state) => self.class = Some(state),
                ServerMessage::Notice { text } => on_notice(&text),
                ServerMessage::Refused { reason, text } => {
                    return Err(Failure::refused(reason, text));
                }
                answer => return Ok(answer),
            }
        }
    }

    /// Hangs up, and waits until the server has read all that was sent.
    pub(crate) async fn close(self) {
        self.wire.close().await;
    }

    /// Whether the server runs on this computer, at whichever of its addresses.
    pub(super) fn is_local(&self) -> bool {
        self.wire.is_local
    }
}

/// Says who this is. Returns the player's name, and whether they have signed in.
async fn identify(
    Greeting { wire, server, offered, .. }: &mut Greeting,
    identity: &Identity,
) -> Result<(Option<String>, bool), NetError> {
    let (secret, sign_in) = match identity.role {
        Role::Player => identity.data.secret_for(server.id, *offered).map_err(Permanent)?,
        Role::Stranger | Role::Scout => (*offered, None),
    };
    // With a name, a secret that has lapsed would make a new player.
    let name = identity.name.clone().filter(|_| sign_in.is_none());
    wire.send(&ClientMessage::Identify { secret, name }).await?;
    loop {
        match wire.receive().await? {
            ServerMessage::Identified { name } => {
                if let Some(lapsed) = sign_in.as_ref().filter(|_| name.is_none()) {
                    lapsed.forget().map_err(Permanent)?;
                    let sentence = wire.address.complaint(LAPSED).to_string();
                    return Err(Permanent(Failure::SignedOut(sentence)));
                }
                return Ok((name, sign_in.is_some()));
            }
            ServerMessage::Notice { text } => console::notice(&text),
            ServerMessage::Closing { reason, text } => return Err(NetError::closed(reason, text)),
            _ => return Err(Permanent(Failure::confused())),
        }
    }
}
