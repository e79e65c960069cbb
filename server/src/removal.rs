//! Deletes players, classes and tournaments from a running server, a few at a time.
//!
//! The school deletes each in memory and in one commit, so each is whole or absent after a crash.

use std::time::Duration;

use nim_protocol::{CloseReason, Refusal, RoomCode};
use rusqlite::{Connection, ToSql, params};
use serde::{Deserialize, Serialize};
use tokio::time::{sleep, timeout};

use crate::game::PlayerId;
use crate::hub::{ConnId, Hub};
use crate::net::Services;
use crate::refused::{OrRefused, Refused};
use crate::school::School;
use crate::store::StoreError;

/// Few enough that no move waits long behind their commit.
const PLAYERS_AT_ONCE: usize = 25;
const LOOK_AGAIN: Duration = Duration::from_millis(2);
const COMMIT_PATIENCE: Duration = Duration::from_secs(20);

/// What is to be deleted.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Subjects {
    pub(crate) players: Vec<i64>,
    /// Of classes and of tournaments.
    pub(crate) codes: Vec<RoomCode>,
    /// For how many days they were found unused, if that is why they go. Any used since is spared.
    pub(crate) unused_for: Option<u32>,
}

/// Holds if `?1` whole days have passed since `day`. With 0, it always does.
pub(crate) fn is_old(day: &str) -> String {
    format!("(?1 = 0 OR max({day}, (SELECT dated_from FROM server)) < unixepoch() / 86400 - ?1)")
}

/// Deletes `subjects`, and returns the id or the code of each that was spared.
pub(crate) async fn remove(services: &Services, subjects: Subjects) -> OrRefused<Vec<String>> {
    let Subjects { players, codes, unused_for } = subjects;
    let (if_unused, mut spared) = (unused_for.is_some(), Vec::new());
    for code in codes {
        let dates = "(SELECT code AS key, used_on AS day FROM classes UNION ALL SELECT code, used_on FROM tournaments)";
        if still_unused(services, unused_for, dates, vec![code.to_string()]).await?.is_empty() {
            spared.push(code.to_string());
            continue;
        }
        let delete = move |hub: &mut Hub, school: &mut School| {
            let goes = !(if_unused && school.is_attended(hub, code));
            goes.then(|| school.delete_code(hub, code))
        };
        match services.with_hub(delete).await? {
            Some(()) => until_gone(services, CODE_EXISTS, code.to_string()).await?,
            None => spared.push(code.to_string()),
        }
    }
    // Someone's classes go in the same commit as they do, which is large enough already.
    let sort = |_: &mut Hub, school: &mut School| {
        let owners = school.owners();
        players.into_iter().partition::<Vec<_>, _>(|&id| owners.contains(&PlayerId(id)))
    };
    let (owners, others) = services.with_hub(sort).await?;
    for batch in owners.chunks(1).chain(others.chunks(PLAYERS_AT_ONCE)) {
        let dates = "(SELECT id AS key, seen_on AS day FROM players)";
        let going = still_unused(services, unused_for, dates, batch.to_vec()).await?;
        let mut going = Vec::from_iter(going.into_iter().map(PlayerId));
        let delete = move |hub: &mut Hub, school: &mut School| {
            if if_unused {
                let owners = school.owners();
                going.retain(|&it| {
                    hub.conns_of(it).is_empty()
                        && hub.seats_of(it).next().is_none()
                        && !owners.contains(&it)
                });
            }
            school.delete_players(hub, &going);
            going
        };
        let gone = services.with_hub(delete).await?;
        spared
            .extend(batch.iter().filter(|&&id| !gone.contains(&PlayerId(id))).map(i64::to_string));
        if let Some(last) = gone.last() {
            until_gone(services, PLAYER_EXISTS, last.0).await?;
        }
    }
    until_scrubbed(services).await;
    Ok(spared)
}

/// Deletes the `player` who asks for that on `conn`, which stays open for the answer.
pub(crate) async fn leave(services: &Services, player: PlayerId, conn: ConnId) -> OrRefused {
    let delete = move |hub: &mut Hub, school: &mut School| {
        if hub.members().group_of(Some(player)).is_some() {
            return Err(Refused::new(
                Refusal::NotTeacher,
                "Only your teacher can delete a pupil; ask them.",
            ));
        }
        // Or an opponent would first hear that the link had dropped.
        hub.remove_member(player);
        hub.make_nameless(conn);
        school.delete_players(hub, &[player]);
        Ok(())
    };
    services.store.drop_unfinished(player).await?;
    services.with_hub(delete).await??;
    tracing::info!(player = player.0, "a player is deleting themselves");
    let stored = async {
        until_gone(services, PLAYER_EXISTS, player.0).await?;
        until_scrubbed(services).await;
        Ok(())
    };
    let stored = stored.await;
    if let Err(Refused(_, why)) = stored.clone() {
        // Without the answer, the connection would go on taking itself for that player.
        services.with_hub(move |hub, _| hub.dismiss(conn, CloseReason::Removed, &why)).await?;
    }
    stored
}

/// Gives the store a while to take deleted and replaced names out of old games.
pub(crate) async fn until_scrubbed(services: &Services) {
    // It carries on by itself if that takes longer, and logs any failure.
    let _ = until_gone(services, "SELECT 1 FROM stale_names WHERE ?1", true).await;
}

/// `keys`, less any that `dates` shows to have been used within `days`.
async fn still_unused<Key: ToSql + Send + 'static>(
    services: &Services,
    days: Option<u32>,
    dates: &'static str,
    keys: Vec<Key>,
) -> OrRefused<Vec<Key>> {
    let Some(days) = days else { return Ok(keys) };
    let look = move |db: &Connection| {
        let sql = format!("SELECT 1 FROM {dates} WHERE key = ?2 AND NOT {}", is_old("day"));
        let (mut used, mut unused) = (db.prepare_cached(&sql)?, Vec::new());
        for key in keys {
            if !used.exists(params![days, key])? {
                unused.push(key);
            }
        }
        Ok(unused)
    };
    Ok(services.store.run(look).await?)
}

const PLAYER_EXISTS: &str = "SELECT 1 FROM players WHERE id = ?1";
const CODE_EXISTS: &str =
    "SELECT 1 FROM classes WHERE code = ?1 UNION ALL SELECT 1 FROM tournaments WHERE code = ?1";

/// Waits for the commit after which `sql` finds no row for `key`.
async fn until_gone(
    services: &Services,
    sql: &'static str,
    key: impl ToSql + Clone + Send + Sync + 'static,
) -> OrRefused {
    let looking = async {
        loop {
            sleep(LOOK_AGAIN).await;
            let key = key.clone();
            if !services.store.run(move |db| Ok(db.prepare_cached(sql)?.exists([key])?)).await? {
                return Ok::<(), StoreError>(());
            }
        }
    };
    let text = "The server cannot write its store just now. It will finish deleting if it can before it stops.";
    Ok(timeout(COMMIT_PATIENCE, looking)
        .await
        .map_err(|_| Refused::new(Refusal::StoreFailing, text))??)
}
