//! What players, an organiser and a projector are told about a tournament.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use nim_protocol::{
    self as wire, Entry, FeaturedGame, Phase, Placing, Reply, RoomCode, ServerMessage, Status,
    TournamentInfo, spreadsheet_text,
};

use super::entering::is_pupil;
use super::{CutShort, Entrant, EntrantId, Tournament, Tournaments};
use crate::game::{Occupant, PlayerId, SeatKey};
use crate::hub::{ConnId, FIRST_MOVE, Hub, MOST_LISTED, Table};
use crate::refused::{OrRefused, Refused};
use crate::school::{Classes, games};
use crate::takes::Shown;

/// As many rows as fit a frame with the longest names.
const ROWS: usize = 50;

impl Tournament {
    /// Refuses a connection whose version lacks the tournament's game.
    pub(super) fn require_readable(&self, hub: &Hub, conn: ConnId) -> OrRefused {
        let needed = self.settings.rules.preset.game.since_version();
        Refused::unless_new_enough(hub.version_on(conn), needed)
    }
}

impl Tournaments {
    /// A tournament with its best rows or, `from` a place, a page of all of them.
    pub(in crate::school) fn show(
        &self,
        hub: &mut Hub,
        classes: &Classes,
        conn: ConnId,
        code: RoomCode,
        from: Option<u32>,
    ) -> OrRefused<Shown> {
        let (viewer, tournament) = (hub.player_on(conn), self.find(hub, conn, code)?);
        tournament.require_readable(hub, conn)?;
        let (standings, count) = (tournament.standings(), tournament.entrants.len());
        let places: Vec<usize> = match from {
            None => standings.iter().copied().take(ROWS).collect(),
            Some(from) => (from as usize..count).take(ROWS).collect(),
        };
        let own = tournament.entrants.iter().filter(|one| Some(one.stored.key.player) == viewer);
        let own = own.filter(|one| {
            one.conn == Some(conn) || !one.stored.bot || is_pupil(hub, one.stored.key.player)
        });
        let featured = standings
            .iter()
            .find_map(|&place| hub.table_with(tournament.entrants[place].stored.key));
        let class = tournament
            .settings
            .class
            .filter(|&class| classes.title_for(hub, class, viewer).is_some());
        let takes = featured.map(|table| table.game.takes_since(0)).unwrap_or_default();
        let page = wire::Tournament {
            info: tournament.info(hub, classes, viewer),
            rules: tournament.settings.rules.to_wire(),
            largest: tournament.settings.rules.largest_drawn_start(),
            class,
            is_closed: class != tournament.settings.class,
            next: from
                .and(places.last())
                .map(|last| *last as u32 + 1)
                .filter(|&next| (next as usize) < count),
            standings: places
                .iter()
                .map(|&place| tournament.placing(hub, &tournament.entrants[place], viewer))
                .collect(),
            you: own
                .max_by_key(|one| one.conn == Some(conn))
                .map(|one| tournament.placing(hub, one, viewer)),
            featured: featured.and_then(|Table { game, .. }| {
                let players = hub.members().names_for(viewer, &game.header);
                Some(FeaturedGame {
                    code: game.header.code?,
                    players,
                    turn: game.turn(),
                    board: games::board(game),
                })
            }),
        };
        Ok(Shown(takes, Reply::Tournament(Box::new(page))))
    }

    /// The latest tournaments that `player` has made or entered.
    pub(in crate::school) fn list_for(
        &self,
        hub: &Hub,
        classes: &Classes,
        conn: ConnId,
        player: PlayerId,
    ) -> Reply {
        let entered: BTreeSet<RoomCode> = self.entrants_of(player).map(|id| id.code).collect();
        let is_own = |tournament: &&Tournament| {
            tournament.settings.organiser == player || entered.contains(&tournament.settings.code)
        };
        let mut own: Vec<&Tournament> = self.by_code.values().filter(is_own).collect();
        own.retain(|tournament| tournament.require_readable(hub, conn).is_ok());
        own.sort_by_key(|tournament| Reverse(tournament.settings.number));
        Reply::Tournaments(
            own.iter()
                .take(MOST_LISTED)
                .map(|tournament| tournament.info(hub, classes, Some(player)))
                .collect(),
        )
    }

    /// The latest tournaments of a `class`.
    pub(in crate::school) fn list_of_class(
        &self,
        hub: &Hub,
        classes: &Classes,
        viewer: Option<PlayerId>,
        class: RoomCode,
    ) -> Vec<TournamentInfo> {
        let mut own: Vec<&Tournament> =
            self.by_code.values().filter(|it| it.settings.class == Some(class)).collect();
        own.sort_by_key(|tournament| Reverse(tournament.settings.number));
        own.iter().take(MOST_LISTED).map(|it| it.info(hub, classes, viewer)).collect()
    }

    /// Tells the entrants who have any of these seats where they stand.
    pub(super) fn tell_seats(
        &self,
        hub: &mut Hub,
        classes: &Classes,
        seats: impl IntoIterator<Item = SeatKey>,
    ) {
        for &id in seats.into_iter().filter_map(|key| self.by_seat.get(&key)) {
            self.tell_entry(hub, classes, id);
        }
    }

    /// Tells everyone in a tournament where they stand.
    pub(super) fn tell_entries(&self, hub: &mut Hub, classes: &Classes, code: RoomCode) {
        let count = self.by_code.get(&code).map_or(0, |tournament| tournament.entrants.len());
        (0..count).for_each(|place| self.tell_entry(hub, classes, EntrantId { code, place }));
    }

    /// Tells an entrant's connection, if they have one, where they stand.
    pub(super) fn tell_entry(&self, hub: &mut Hub, classes: &Classes, id: EntrantId) {
        let Some(tournament) = self.by_code.get(&id.code) else { return };
        let Some(one @ Entrant { conn: Some(conn), .. }) = self.entrant(id) else { return };
        let viewer = Some(one.stored.key.player);
        let entry = Entry {
            info: tournament.info(hub, classes, viewer),
            you: tournament.placing(hub, one, viewer),
            on_break: one.stored.on_break,
            next: self.what_is_next(hub, tournament, one),
        };
        hub.send(*conn, ServerMessage::Entry(Box::new(entry)));
    }

    fn what_is_next(&self, hub: &Hub, tournament: &Tournament, one: &Entrant) -> String {
        let clock = tournament.settings.rules.clock.map_or(u64::MAX, |clock| clock.seconds.into());
        let (key, limit) = (one.stored.key, FIRST_MOVE.as_secs().min(clock));
        if let Some(Table { game, .. }) = hub.table_with(one.stored.key)
            && let Some(side) = game.header.side_of(key)
        {
            let seat = &game.header.seats[side.other()];
            let opponent = seat.key().and_then(|key| self.entrant(*self.by_seat.get(&key)?));
            let is_bot = opponent.is_some_and(|opponent| opponent.stored.bot);
            let (name, mark) = (
                hub.members().name_for(Some(key.player), seat),
                if is_bot { " (a bot)" } else { "" },
            );
            return match (game.outcome(), game.header.round) {
                (Some(_), _) => format!(
                    "In a moment you play {name}{mark} again, from the same start, with sides swapped."
                ),
                (None, round) if game.moves().len() <= side as usize => {
                    format!(
                        "Game {round} of 2 against {name}{mark}. Make your first move within {limit} seconds."
                    )
                }
                (None, round) => format!("Game {round} of 2 against {name}{mark}."),
            };
        }
        let before = match one.cut_short {
            None => "",
            Some(CutShort::Absent) => "You made no first move in time, which ended the pairing. ",
            Some(CutShort::OpponentAbsent) => {
                "Your opponent made no first move in time, which ended the pairing. "
            }
            Some(CutShort::Stopped) => "Your unfinished game was called off. ",
        };
        let next = match tournament.settings.phase {
            Phase::Finished => "The tournament is over.",
            _ if !tournament.is_open() => "Time is up, and the last games are being finished.",
            _ if one.stored.on_break => "You are on a break until you say that you are back.",
            Phase::Waiting => "Play begins when the organiser starts the tournament.",
            Phase::Running => "Your next game begins as soon as an opponent is free.",
        };
        format!("{before}{next}")
    }
}

impl Tournament {
    fn info(&self, hub: &Hub, classes: &Classes, viewer: Option<PlayerId>) -> TournamentInfo {
        let settings = &self.settings;
        let length = match (settings.seconds / 60, settings.seconds % 60) {
            (1, 0) => "1 minute".into(),
            (minutes, 0) => format!("{minutes} minutes"),
            _ => format!("{} seconds", settings.seconds),
        };
        let class = settings.class.and_then(|class| classes.title_for(hub, class, viewer));
        let class = class.map(|name| format!(", for {name}")).unwrap_or_default();
        TournamentInfo {
            code: settings.code,
            title: format!("{length} of {}{class}", settings.rules.preset.game),
            phase: settings.phase,
            seconds_left: self.seconds_left(),
            paused: settings.phase == Phase::Running && self.is_paused(classes),
            players: self.entrants.len() as u32,
            is_organiser: viewer == Some(settings.organiser),
        }
    }

    fn placing(&self, hub: &Hub, one: &Entrant, viewer: Option<PlayerId>) -> Placing {
        let entrant = &one.stored;
        let seat = Occupant::Person { key: entrant.key, name: entrant.name.clone() };
        let name = hub.members().name_for(viewer, &seat);
        let better = self.entrants.iter().filter(|other| other.stored.standing(entrant).is_lt());
        Placing {
            rank: better.count() as u32 + 1,
            name: name.into(),
            cell: spreadsheet_text(name),
            bot: entrant.bot,
            points: entrant.points,
            games: entrant.games,
            chances: entrant.chances.had,
            kept: entrant.chances.kept,
            status: match (hub.table_with(one.stored.key), one.conn, entrant.on_break) {
                (Some(_), ..) => Status::Playing,
                (None, None, _) => Status::Away,
                (None, Some(_), true) => Status::OnBreak,
                (None, Some(_), false) => Status::Ready,
            },
        }
    }
}
