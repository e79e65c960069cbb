//! One connection to a server: saying who this is, and then messages.

use std::net::SocketAddr;

use nim_protocol::{
    ClassState, ClientMessage, ServerId, ServerInfo, ServerMessage, Takes, VERSION,
};
use tokio::time::{Instant, timeout_at};

use super::address::Address;
use super::greeting::{Greeting, Privacy};
use super::question::{self, Question};
use super::takes::TakesAhead;
use super::wire::Wire;
use crate::console;
use crate::data::DataFolder;
use crate::failure::Failure;

const LAPSED: &str = "no longer knows the player who was signed in here, so this client has signed out; unless they were deleted, nim-client sign-in CODE signs in again";

/// How much a server is told.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Role {
    /// It gets the player's secret.
    #[default]
    Player,
    /// It gets no secret, and its key is not remembered, so that the first meeting is still to come.
    Stranger,
    /// The same, but nothing is warned of, and a key that has changed is no failure.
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
    pub(crate) class: Option<(Box<ClassState>, Vec<Takes>)>,
    pub(crate) privacy: Privacy,
    pub(crate) identity: Identity,
    /// What becomes of the notices that are heard while waiting for an answer.
    pub(crate) on_notice: fn(&str),
    /// The server itself, if it is inside this client. It stops when this is dropped.
    pub(crate) embedded: Option<nim_server::Server>,
}

impl Connection {
    /// The fingerprint of the key that the server showed, if the link is encrypted.
    pub(crate) fn key(&self) -> Option<String> {
        self.wire.key.clone()
    }

    /// Connects and shakes hands, within a few seconds or not at all, and shows any notices.
    pub(crate) async fn open(address: &Address, identity: &Identity) -> Result<Self, Failure> {
        let mut notices = Vec::new();
        let opened = Self::open_quietly(address, identity, &mut notices).await;
        notices.iter().for_each(|notice| console::notice(notice));
        let mut connection = opened?;
        if let Some(wished) = connection.identity.name.take_if(|_| connection.is_signed_in)
            && identity.renames
            && connection.name.as_ref() != Some(&wished)
        {
            connection.rename(wished).await?;
        }
        Ok(connection)
    }

    /// The same, but it shows nothing and renames nobody who has signed in.
    pub(crate) async fn open_quietly(
        address: &Address,
        identity: &Identity,
        notices: &mut Vec<String>,
    ) -> Result<Self, Failure> {
        let mut greeting = Greeting::from(address).await?;
        if identity.expects.is_some_and(|id| id != greeting.server.id) {
            let what = "is no longer the server that had your game; start a new one";
            return Err(address.complaint(what));
        }
        let privacy = match identity.role {
            Role::Player => {
                greeting.meet(&identity.data, notices);
                greeting.require_trust(&identity.data, notices)?
            }
            Role::Stranger => {
                notices.extend(greeting.replacement(&identity.data));
                greeting.require_trust(&identity.data, notices)?
            }
            Role::Scout => greeting.privacy(&identity.data).unwrap_or(Privacy::KeyChanged),
        };
        let identified = timeout_at(greeting.deadline, identify(&mut greeting, identity, notices));
        let late = |_| address.unreachable("is too slow to answer; try again");
        let (name, is_signed_in) = identified.await.map_err(late)??;
        Ok(Self {
            wire: greeting.wire,
            server: greeting.server,
            name,
            is_signed_in,
            class: None,
            privacy,
            identity: identity.clone(),
            on_notice: console::notice,
            embedded: None,
        })
    }

    /// Gives a player who has signed in the name that was asked for, or says why not.
    async fn rename(&mut self, wished: String) -> Result<(), Failure> {
        match self.ask(question::rename(wished.clone())).await {
            Ok(name) => {
                if name != wished {
                    console::notice(&format!(
                        "The name {wished} cannot be had, so you are {name}."
                    ));
                }
                self.name = Some(name);
            }
            Err(Failure::Refused(_, text)) => console::notice(&text),
            Err(failure) => return Err(failure),
        }
        Ok(())
    }

    /// Deletes all that this client keeps for the player, whom the server no longer has.
    pub(crate) fn forget_player(&self) -> Result<(), Failure> {
        self.identity.data.forget_player(self.server.id, &self.location())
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
    pub(crate) async fn send(&mut self, message: &ClientMessage) -> Result<(), Failure> {
        self.wire.send(message).await
    }

    /// The next message other than a ping. Cancelling it loses no message.
    pub(crate) async fn receive(&mut self) -> Result<ServerMessage, Failure> {
        loop {
            match self.wire.receive().await? {
                ServerMessage::Ping => self.wire.send(&ClientMessage::Pong).await?,
                ServerMessage::Closing { reason, text } => {
                    return Err(Failure::Closed(reason, text));
                }
                message => return Ok(message),
            }
        }
    }

    /// Sends `question`, and waits for its answer. A refusal is a failure.
    pub(crate) async fn ask<A: 'static>(&mut self, question: Question<A>) -> Result<A, Failure> {
        self.ask_with_takes(question).await.map(|(answer, _)| answer)
    }

    /// The same, with what may be taken in the positions that the answer shows.
    pub(crate) async fn ask_with_takes<A: 'static>(
        &mut self,
        question: Question<A>,
    ) -> Result<(A, Vec<Takes>), Failure> {
        self.wire.heard_at = Instant::now();
        self.send(&question.message).await?;
        let mut ahead = TakesAhead::default();
        loop {
            let heard = self.receive().await?;
            let Some(takes) = ahead.of(&heard) else { continue };
            match heard {
                ServerMessage::Paused { .. } | ServerMessage::Renamed { .. } => {}
                ServerMessage::Class(state) => self.class = Some((state, takes)),
                ServerMessage::Notice { text } => (self.on_notice)(&text),
                heard => {
                    return Ok((question.answer(&heard).ok_or_else(Failure::confused)??, takes));
                }
            }
        }
    }

    /// The version of the protocol that was agreed.
    pub(crate) fn version(&self) -> u16 {
        self.wire.version
    }

    /// Refuses a server from before the `version` that has what the user asks for.
    pub(crate) fn require_version(&self, version: u16) -> Result<(), Failure> {
        let what = "is too old for that; upgrade it, or name another with --server";
        if self.version() >= version { Ok(()) } else { Err(self.address().complaint(what)) }
    }

    /// Whether the server knows `Ask`, and with it lessons, sign-in codes, classes and tournaments.
    pub(crate) fn has_requests(&self) -> bool {
        self.version() > VERSION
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
    notices: &mut Vec<String>,
) -> Result<(Option<String>, bool), Failure> {
    let (secret, sign_in) = match identity.role {
        Role::Player => identity.data.secret_for(server.id, *offered, notices)?,
        Role::Stranger | Role::Scout => (*offered, None),
    };
    // With a name, a secret that has lapsed would make a new player.
    let name = identity.name.clone().filter(|_| sign_in.is_none());
    wire.send(&ClientMessage::Identify { secret, name }).await?;
    loop {
        match wire.receive().await? {
            ServerMessage::Identified { name } => {
                if let Some(lapsed) = sign_in.as_ref().filter(|_| name.is_none()) {
                    lapsed.forget()?;
                    let sentence = wire.address.complaint(LAPSED).to_string();
                    return Err(Failure::SignedOut(sentence));
                }
                return Ok((name, sign_in.is_some()));
            }
            ServerMessage::Notice { text } => notices.push(text),
            ServerMessage::Closing { reason, text } => return Err(Failure::Closed(reason, text)),
            _ => return Err(Failure::confused()),
        }
    }
}
