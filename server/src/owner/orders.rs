//! The server's side: carries out its owner's orders, and lets what was never used expire.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::time::sleep;

use super::{mailbox, unused};
use crate::game::PlayerId;
use crate::net::Services;
use crate::refused::{OrRefused, Refused};
use crate::removal::{self, Subjects};
use crate::store::{devices, players};

const LOOK_FOR_ORDERS: Duration = Duration::from_millis(250);
/// So that a store which fails is not asked, and logged, four times a second.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(30);
const LOOK_FOR_EXPIRED: Duration = Duration::from_secs(60 * 60);

/// A change that the owner wants, which the command has checked.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Order {
    Rename { player: i64, name: String },
    Remove(Subjects),
    RenewCode { player: i64 },
}

/// The name given, the ids and codes spared, or the code drawn; or else a sentence on why not.
pub(crate) type Answer = Result<String, String>;

/// Carries out orders for as long as it is run, and deletes what has expired if it `is_serving`.
pub(crate) async fn look_after(services: Arc<Services>, is_serving: bool) -> Infallible {
    tokio::select! {
        never = take_orders(&services) => never,
        never = let_expire(&services), if is_serving => never,
    }
}

async fn take_orders(services: &Services) -> Infallible {
    loop {
        let went_well = take_order(services).await.is_ok();
        sleep(if went_well { LOOK_FOR_ORDERS } else { PAUSE_AFTER_FAILURE }).await;
    }
}

async fn take_order(services: &Services) -> OrRefused {
    let Some((id, order)) = services.queries.read(|db| Ok(mailbox::next(db)?)).await? else {
        return Ok(());
    };
    let answer = match order {
        Some(order) => carry_out(services, order).await.map_err(|Refused(_, why)| why),
        None => {
            Err("The server that is running is of another version; start it again first.".into())
        }
    };
    Ok(services.store.run(move |db| mailbox::answer(db, id, &answer)).await?)
}

async fn carry_out(services: &Services, order: Order) -> OrRefused<String> {
    match order {
        Order::Rename { player, name } => {
            let id = PlayerId(player);
            let name = services.store.run(move |db| players::fix_name(db, id, &name)).await?;
            let shown = name.clone();
            services.with_hub(move |hub, school| school.overwrite_name(hub, id, &shown)).await?;
            tracing::info!(player, "the owner has renamed a player");
            removal::until_scrubbed(services).await;
            Ok(name)
        }
        Order::Remove(subjects) => {
            // By id and code, so that it can be done again after a restore.
            let codes = Vec::from_iter(subjects.codes.iter().map(ToString::to_string)).join(" ");
            tracing::info!(players = ?subjects.players, codes, "the owner is removing these");
            Ok(removal::remove(services, subjects).await?.join(" "))
        }
        Order::RenewCode { player } => {
            let code =
                services.store.run(move |db| devices::renew_code(db, PlayerId(player))).await?;
            tracing::info!(player, "the owner has renewed a teacher's code");
            Ok(code.to_string())
        }
    }
}

async fn let_expire(services: &Services) -> Infallible {
    loop {
        // A failure has been logged, and the next hour will do as well.
        if let Ok(expired) = services.queries.read(|db| Ok(unused::expired(db)?)).await
            && let (players, codes) = (expired.players.len(), expired.codes.len())
            && players + codes > 0
            && let Ok(spared) = removal::remove(services, expired).await
        {
            tracing::info!(
                players,
                codes,
                spared = spared.len(),
                "what was never used has expired"
            );
        }
        sleep(LOOK_FOR_EXPIRED).await;
    }
}
