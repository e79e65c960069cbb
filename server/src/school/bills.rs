//! What a request would add to the school, so that it can be charged for before it is answered.

use nim_protocol::{Order, Refusal, Request};

use super::School;
use crate::hub::{ConnId, Hub};
use crate::limits::{Limit, Share};
use crate::refused::{OrRefused, Refused};

/// The most that a request can add.
pub(crate) struct Bill {
    pub(crate) share: Share,
    pub(crate) count: u32,
    /// A limit of the school's own, for which it will be refused.
    pub(crate) barred_by: Option<Limit>,
}

impl School {
    /// What `request` can add, if it is of a kind that adds anything. Repeating one is free.
    pub(crate) fn bill_for(&self, hub: &Hub, conn: ConnId, request: &Request) -> Option<Bill> {
        let Self { classes, tournaments, .. } = self;
        let player = hub.player_on(conn);
        let one = |share, barred: Option<(Limit, String)>| Bill {
            share,
            count: barred.is_none().into(),
            barred_by: barred.map(|(limit, _)| limit),
        };
        let places = |share, wanted: OrRefused<usize>, limit| Bill {
            share,
            barred_by: matches!(wanted, Err(Refused(Refusal::RoomFull, _))).then_some(limit),
            count: wanted.unwrap_or(0) as u32,
        };
        Some(match request {
            Request::NewClass { .. } => one(Share::Classes, classes.limit_on(player?)),
            Request::NewTournament { .. } => one(Share::Tournaments, tournaments.limit_on(player?)),
            Request::Enrol { code, secret, .. } => places(
                Share::Pupils,
                classes.added_by_device(*code, *secret),
                Limit::PupilsPerClass,
            ),
            Request::Teach { code, order: Order::Add(list) } => places(
                Share::Pupils,
                classes.added_by_list(player, *code, list),
                Limit::PupilsPerClass,
            ),
            Request::Enter { code, bot, .. } => {
                let wanted = tournaments.added_by_entering(hub, conn, *code, bot.as_deref());
                places(Share::Entrants, wanted, Limit::EntrantsPerTournament)
            }
            _ => return None,
        })
    }

    /// How many of `share` the school holds.
    pub(crate) fn count_of(&self, share: Share) -> usize {
        let ([classes, pupils], [tournaments, entrants]) =
            (self.classes.sizes(), self.tournaments.sizes());
        match share {
            Share::Classes => classes,
            Share::Pupils => pupils,
            Share::Tournaments => tournaments,
            Share::Entrants => entrants,
            Share::Players | Share::Devices | Share::Rooms | Share::Games => 0,
        }
    }
}
