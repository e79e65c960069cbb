//! Carries out a request that takes more than one part of the server.

use std::net::IpAddr;

use nim_protocol::{Attempt, Refusal, Reply, ServerMessage};
use nim_rules::explain;
use nim_rules::learn::{Progress, Topic, Unfit};
use rusqlite::Connection;

use crate::game::PlayerId;
use crate::hub::{Command, Event, Practising, Question};
use crate::invitation::Invitation;
use crate::net::{Arrival, Input, Services};
use crate::refused::{OrRefused, Refused};
use crate::request::Errand;
use crate::store::{StoreError, classes, devices, players, practice, shelf};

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
) -> OrRefused<Option<Reply>> {
    let tell_hub = async |command: Command| {
        // If the hub is gone, the outbox says so.
        let _ = services.hub.send(Input::Event(Event::Command(arrival.conn, command))).await;
    };
    let public_url = || services.public_url.as_ref().map(ToString::to_string);
    Ok(match errand {
        Errand::Look(lookup) => Some(services.queries.look(move |db| lookup.answer(db)).await?),
        Errand::Seats(player) => {
            let shelved = match arrival.guest {
                true => Vec::new(),
                false => services.queries.look(move |db| Ok(shelf::seats_of(db, player)?)).await?,
            };
            tell_hub(Command::Ask(id, Question::Seats { shelved })).await;
            None
        }
        Errand::Rename(player, name) => {
            let renamed = services.store.run(move |db| players::rename(db, player, &name)).await;
            let name = renamed.map_err(Refused::from)?;
            tell_hub(Command::Rename(player, name.clone())).await;
            Some(Reply::Rename { name })
        }
        Errand::Solve(asker, rules, piles) => {
            services.queries.require_hints(asker).await?;
            let advice = services.queries.think(move || explain::advise(&rules, &piles)).await?;
            Some(Reply::Solve(Box::new(advice)))
        }
        Errand::Bundles(rules, piles) => {
            Some(services.queries.think(move || explain::bundles_of(&rules, &piles)).await?)
        }
        Errand::Practise(player, topic, attempt) => {
            let practising =
                services.store.run(move |db| practise(db, player, topic, attempt)).await??;
            let reply = Reply::Practise(Box::new(practising.exercise.clone()));
            if player.is_pupil() {
                tell_hub(Command::Practising(Box::new(practising))).await;
            }
            Some(reply)
        }
        Errand::SignInCode(secret) => {
            let code = services.store.run(move |db| devices::code_of(db, secret)).await?;
            Some(Reply::SignInCode(code.ok_or_else(Refused::nameless)?.to_string()))
        }
        Errand::SignIn { code, secret, already } => {
            let named =
                services.store.run(move |db| devices::sign_in(db, code, secret, already)).await?;
            let unknown = || {
                Refused::new(
                    Refusal::UnknownSignIn,
                    "Nobody here has that sign-in code; check each letter.",
                )
            };
            let devices::Named { player, name, class } = named.ok_or_else(unknown)?;
            services.gate.refund_guess(arrival.address);
            Some(Reply::SignIn { name, class, already: already == Some(player) })
        }
        Errand::SignOut(secret) => {
            services.store.run(move |db| devices::sign_out(db, secret)).await?;
            Some(Reply::SignOut)
        }
        Errand::PublicUrl => Some(Reply::PublicUrl(public_url())),
        Errand::Invitation(origin, code) => {
            // Only someone at this computer is told of its other addresses.
            let is_here = IpAddr::is_loopback(&arrival.address);
            let listener = (is_here && services.public_url.is_none()).then_some(services.address);
            let origin = public_url().unwrap_or(origin);
            Some(
                services
                    .queries
                    .think(move || Invitation::for_page(&origin, code, listener))
                    .await?,
            )
        }
    })
}

/// Makes an attempt, as far as a pupil's class allows it just now.
fn practise(
    db: &Connection,
    player: PlayerId,
    topic: Topic,
    attempt: Option<(u32, Attempt)>,
) -> Result<OrRefused<Practising>, StoreError> {
    let rules = if player.is_pupil() {
        classes::halted_and_hints(db, player)?
    } else {
        Some((false, true))
    };
    match (rules, &attempt) {
        (None, _) => return Ok(Err(Refused::no_such_pupil())),
        (Some((true, _)), Some(_)) => return Ok(Err(Refused::class_halted())),
        (Some((_, false)), Some((_, Attempt::Hint))) => {
            return Ok(Err(Refused::switched_off(Refusal::NotNow, "hints")));
        }
        _ => {}
    }
    let (exercise, answered) =
        practice::update(db, player, &topic.key(), |progress: &mut Progress| {
            let step = progress.step;
            (progress.practise(topic, attempt, &mut rand::make_rng()), progress.step != step)
        })?;
    let stages_done = practice::stages_done(db, player)?.len() as u32;
    Ok(exercise.map(|exercise| Practising { exercise, answered, stages_done }).map_err(|unfit| {
        match unfit {
            Unfit::Illegal(why, text) => Refused::illegal(why, text),
            Unfit::OutOfPlace(text) => Refused(Refusal::NotNow, text),
        }
    }))
}
