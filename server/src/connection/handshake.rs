//! The first four messages: which protocol, which server, and who is asking.

use nim_protocol::{
    ClientMessage, CloseReason, MAGIC, NEWEST_VERSION, Secret, ServerInfo, ServerMessage, VERSION,
    clean_name,
};

use super::hangup::Hangup;
use crate::game::Player;
use crate::limits::Share;
use crate::net::{Arrival, Received, Services, Transport};
use crate::requests::Visitor;
use crate::store::{StoreError, players};

/// Keeps a flood of unknown messages from costing more than a paced one.
const SKIPPING_PAUSE: std::time::Duration = std::time::Duration::from_millis(5);

/// Learns who is at the other end. `Identified` is left for the caller to send.
pub(super) async fn shake(
    transport: &mut impl Transport,
    arrival: Arrival,
    services: &Services,
) -> Result<Visitor, Hangup> {
    let version = match receive(transport).await? {
        ClientMessage::Hello { magic, oldest, newest } if magic == MAGIC => {
            Some(newest.min(NEWEST_VERSION)).filter(|&version| version >= oldest.max(VERSION))
        }
        _ => {
            return Err(Hangup::because(
                CloseReason::Malformed,
                "The first message must be a Nim Hello.",
            ));
        }
    };
    let Some(version) = version else {
        let versions = ServerMessage::Incompatible { oldest: VERSION, newest: NEWEST_VERSION };
        return Err(Hangup::Saying(Box::new(versions), None));
    };
    transport.outbox().set_version(version);
    let server = ServerInfo { one_room: arrival.guest, ..services.info.clone() };
    transport.outbox().queue(&ServerMessage::Welcome {
        version,
        server,
        secret: Secret(rand::random()),
    });
    transport.flush().await?;

    let ClientMessage::Identify { secret, name } = receive(transport).await? else {
        return Err(Hangup::because(
            CloseReason::Malformed,
            "The second message must be Identify.",
        ));
    };
    let name = name.as_deref().map(clean_name).transpose().map_err(|why| {
        Hangup::because(CloseReason::BadName, format!("That name will not do: {why}."))
    })?;
    let player = identify(secret, name, arrival, services).await?;
    let (guest, may_chat) = (arrival.guest, services.info.chat);
    Ok(Visitor { player, secret, guest, may_chat, version, pile_rules: Vec::new() })
}

/// The next message that this version knows. The handshake's deadline bounds the others.
async fn receive(transport: &mut impl Transport) -> Result<ClientMessage, Hangup> {
    loop {
        match transport.receive().await? {
            Received::Message(message) => return Ok(message),
            Received::Unknown(_) => tokio::time::sleep(SKIPPING_PAUSE).await,
        }
    }
}

async fn identify(
    secret: Secret,
    name: Option<String>,
    arrival: Arrival,
    services: &Services,
) -> Result<Option<Player>, Hangup> {
    let asked = name.clone();
    let known =
        services.store.run(move |db| players::recognise(db, secret, asked.as_deref())).await?;
    if let Some(Player { id, .. }) = known {
        services.store.try_in_passing(move |db| players::note_seen(db, id));
    }
    let (None, Some(name)) = (&known, name) else { return Ok(known) };
    let (gate, bill) = (&services.gate, [(Share::Players, 1)]);
    gate.charge(arrival.address, &bill)
        .map_err(|share| Hangup::because(CloseReason::TooManyPlayers, share.used_up()))?;
    let enrolled = services.store.run(move |db| players::enrol(db, secret, &name)).await;
    Ok(Some(enrolled.inspect_err(|_| gate.refund(arrival.address, &bill))?))
}

impl From<StoreError> for Hangup {
    fn from(error: StoreError) -> Self {
        tracing::error!("the store {error}");
        let text =
            format!("The server cannot store a new player just now, since {}.", error.cause());
        Self::because(CloseReason::StoreFailing, text)
    }
}
