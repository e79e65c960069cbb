//! The first four messages: which protocol, which server, and who is asking.

use nim_protocol::{
    ClientMessage, CloseReason, MAGIC, Secret, ServerInfo, ServerMessage, VERSION, clean_name,
};

use super::connection::Farewell;
use super::{Arrival, Link, Services};
use crate::hub::{Player, Visitor};
use crate::store::{StoreError, players};

/// The oldest version of the protocol that this server still speaks.
const OLDEST_VERSION: u16 = 1;

/// Learns who is at the other end. `Identified` is left for the caller to send.
pub(super) async fn shake(
    link: &mut impl Link,
    arrival: Arrival,
    services: &Services,
) -> Result<Visitor, Farewell> {
    let version = match link.receive().await? {
        ClientMessage::Hello { magic, oldest, newest } if magic == MAGIC => {
            Some(newest.min(VERSION)).filter(|&version| version >= oldest.max(OLDEST_VERSION))
        }
        _ => {
            return Err(Farewell::because(
                CloseReason::Malformed,
                "The first message must be a Nim Hello.",
            ));
        }
    };
    let Some(version) = version else {
        return Err(Farewell::Say(Box::new(ServerMessage::Incompatible {
            oldest: OLDEST_VERSION,
            newest: VERSION,
        })));
    };
    let server = ServerInfo { one_room: arrival.guest, ..services.info.clone() };
    link.outbox().queue(&ServerMessage::Welcome {
        version,
        server,
        secret: Secret(rand::random()),
    });
    link.flush().await?;

    let ClientMessage::Identify { secret, name } = link.receive().await? else {
        return Err(Farewell::because(
            CloseReason::Malformed,
            "The second message must be Identify.",
        ));
    };
    let name = name.as_deref().map(clean_name).transpose().map_err(|why| {
        Farewell::because(CloseReason::BadName, format!("That name will not do: {why}."))
    })?;
    Ok(Visitor { player: identify(secret, name, arrival, services).await?, guest: arrival.guest })
}

async fn identify(
    secret: Secret,
    name: Option<String>,
    arrival: Arrival,
    services: &Services,
) -> Result<Option<Player>, Farewell> {
    let asked = name.clone();
    let known =
        services.store.run(move |db| players::recognise(db, secret, asked.as_deref())).await?;
    let (None, Some(name)) = (&known, name) else { return Ok(known) };
    if !services.gate.allow_new_player(arrival.address) {
        let text = "Too many new players have come from your address; try again in a minute.";
        return Err(Farewell::because(CloseReason::TooManyPlayers, text));
    }
    Ok(Some(services.store.run(move |db| players::enrol(db, secret, &name)).await?))
}

impl From<StoreError> for Farewell {
    fn from(error: StoreError) -> Self {
        tracing::error!("the store {error}");
        let text = "The server cannot store a new player just now (its disk may be full); try again later.";
        Self::because(CloseReason::StoreFailing, text)
    }
}
