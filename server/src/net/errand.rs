//! Carries out a request that takes more than one part of the server.

use std::net::IpAddr;

use nim_protocol::{Refusal, Reply, ServerMessage};

use super::{Arrival, Input, Services};
use crate::hub::{Command, Event, Question, Refused, Verdict};
use crate::invitation::Invitation;
use crate::learn::{Progress, Unfit};
use crate::nim::explain;
use crate::request::Errand;
use crate::store::{players, practice, shelf};

/// The reply to the `Ask` with this `id`, unless the hub will send it.
pub(super) async fn run(
    id: u32,
    errand: Errand,
    arrival: Arrival,
    services: &Services,
) -> Option<ServerMessage> {
    let reply = attempt(id, errand, arrival, services).await;
    Some(ServerMessage::Reply { id, reply: reply.unwrap_or_else(|refused| Some(refused.into()))? })
}

async fn attempt(
    id: u32,
    errand: Errand,
    arrival: Arrival,
    services: &Services,
) -> Verdict<Option<Reply>> {
    let tell_hub = async |command: Command| {
        // If the hub is gone, the outbox says so.
        let _ = services.hub.send(Input::Event(Event::Command(arrival.conn, command))).await;
    };
    Ok(match errand {
        Errand::Look(lookup) => Some(services.queries.look(move |db| lookup.answer(db)).await?),
        Errand::Seats(player) => {
            let shelved = match arrival.guest {
                true => Vec::new(),
                false => services.queries.look(move |db| Ok(shelf::seats_of(db, player)?)).await?,
            };
            tell_hub(Command::Ask(id, Question::Seats { player, shelved })).await;
            None
        }
        Errand::Rename(player, name) => {
            let renamed = services.store.run(move |db| players::rename(db, player, &name)).await;
            let name = renamed.map_err(Refused::from)?;
            tell_hub(Command::Rename(player, name.clone())).await;
            Some(Reply::Rename { name })
        }
        Errand::Solve(rules, piles) => {
            let advice = services.queries.think(move || explain::advise(&rules, &piles)).await?;
            Some(Reply::Solve(Box::new(advice)))
        }
        Errand::Practise(player, topic, attempt) => {
            let practise = move |progress: &mut Progress| {
                progress.practise(topic, attempt, &mut rand::make_rng())
            };
            let stored =
                services.store.run(move |db| practice::update(db, player, &topic.key(), practise));
            Some(Reply::Practise(Box::new(stored.await?.map_err(|unfit| match unfit {
                Unfit::Illegal(why, text) => Refused::illegal(why, text),
                Unfit::OutOfPlace(text) => Refused(Refusal::NotNow, text),
            })?)))
        }
        Errand::Invitation(origin, code) => {
            // Only someone at this computer is told of its other addresses.
            let is_here = IpAddr::is_loopback(&arrival.address);
            let listener = is_here.then_some(services.address);
            Some(
                services
                    .queries
                    .think(move || Invitation::for_page(&origin, code, listener))
                    .await?,
            )
        }
    })
}
