//! What players, an organiser and a projector are told about a tournament.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use nim_protocol::{
    Entry, FeaturedGame, Pair, Phase, Placing, Reply, RoomCode, ServerMessage, Status, Tournament,
    TournamentInfo, spreadsheet_text,
};

use super::{Arena, Contender, CutShort, Ticket};
use crate::game::{Occupant, PlayerId};
use crate::hub::table::{FIRST_MOVE, Table};
use crate::hub::{ConnId, Hub, MOST_LISTED};
use crate::refused::OrRefused;

/// As many rows as fit a frame with the longest names.
const ROWS: usize = 50;

impl Hub {
    /// A tournament with its best rows or, `from` a place, a page of all of them.
    pub(in crate::hub) fn show_tournament(
        &mut self,
        conn: ConnId,
        code: RoomCode,
        from: Option<u32>,
    ) -> OrRefused<Reply> {
        self.find_tournament(conn, code)?;
        let (viewer, arena) = (self.player_on(conn), &self.tournaments.by_code[&code]);
        let (standings, count) = (arena.standings(), arena.contenders.len());
        let places: Vec<usize> = match from {
            None => standings.iter().copied().take(ROWS).collect(),
            Some(from) => (from as usize..count).take(ROWS).collect(),
        };
        let own = arena.contenders.iter().filter(|one| Some(one.entrant.key.player) == viewer);
        let own = own.filter(|one| {
            one.conn == Some(conn) || !one.entrant.bot || one.entrant.key.player.is_pupil()
        });
        let featured = standings.iter().find_map(|&place| self.table_of(&arena.contenders[place]));
        let class = arena.settings.class.filter(|&class| self.classes.is_in(class, viewer));
        Ok(Reply::Tournament(Box::new(Tournament {
            info: self.info(arena, viewer),
            rules: arena.settings.rules.to_wire(),
            largest: arena.settings.rules.largest_drawn_start().to_vec(),
            class,
            is_closed: class != arena.settings.class,
            next: from
                .and(places.last())
                .map(|last| *last as u32 + 1)
                .filter(|&next| (next as usize) < count),
            standings: places
                .iter()
                .map(|&place| self.placing(arena, &arena.contenders[place], viewer))
                .collect(),
            you: own
                .max_by_key(|one| one.conn == Some(conn))
                .map(|one| self.placing(arena, one, viewer)),
            featured: featured.and_then(|Table { game, .. }| {
                let players = self.names_for(viewer, &game.header);
                Some(FeaturedGame {
                    code: game.header.code?,
                    players,
                    turn: game.turn(),
                    board: game.board(),
                })
            }),
        })))
    }

    /// The latest tournaments that `player` has made or entered.
    pub(in crate::hub) fn tournaments_of(&self, player: PlayerId) -> Reply {
        let entered: BTreeSet<RoomCode> =
            self.tournaments.tickets_of(player).map(|ticket| ticket.code).collect();
        let is_own = |arena: &&Arena| {
            arena.settings.organiser == player || entered.contains(&arena.settings.code)
        };
        let mut own: Vec<&Arena> = self.tournaments.by_code.values().filter(is_own).collect();
        own.sort_by_key(|arena| Reverse(arena.settings.number));
        Reply::Tournaments(
            own.iter().take(MOST_LISTED).map(|arena| self.info(arena, Some(player))).collect(),
        )
    }

    /// Tells both players of a pairing where they stand.
    pub(in crate::hub) fn tell_pair(&mut self, tickets: Pair<Ticket>) {
        tickets.0.into_iter().for_each(|ticket| self.tell_entry(ticket));
    }

    /// Tells everyone in a tournament where they stand.
    pub(super) fn tell_entries(&mut self, code: RoomCode) {
        let tickets = self.tournaments.by_code.get(&code).map(Arena::tickets);
        tickets.into_iter().flatten().for_each(|ticket| self.tell_entry(ticket));
    }

    /// Tells an entrant's connection, if they have one, where they stand.
    pub(super) fn tell_entry(&mut self, ticket: Ticket) {
        let Some(arena) = self.tournaments.by_code.get(&ticket.code) else { return };
        let Some(one @ Contender { conn: Some(conn), .. }) = arena.contenders.get(ticket.place)
        else {
            return;
        };
        let viewer = Some(one.entrant.key.player);
        let entry = Entry {
            info: self.info(arena, viewer),
            you: self.placing(arena, one, viewer),
            on_break: one.entrant.on_break,
            next: self.what_is_next(arena, one),
        };
        self.ledger.send(*conn, ServerMessage::Entry(Box::new(entry)));
    }

    fn table_of(&self, one: &Contender) -> Option<&Table> {
        self.table(*self.seats.get(&one.entrant.key)?).ok()
    }

    fn info(&self, arena: &Arena, viewer: Option<PlayerId>) -> TournamentInfo {
        let settings = &arena.settings;
        let length = match (settings.seconds / 60, settings.seconds % 60) {
            (1, 0) => "1 minute".into(),
            (minutes, 0) => format!("{minutes} minutes"),
            _ => format!("{} seconds", settings.seconds),
        };
        let class = settings.class.and_then(|class| self.classes.title_for(class, viewer));
        let class = class.map(|name| format!(", for {name}")).unwrap_or_default();
        TournamentInfo {
            code: settings.code,
            title: format!("{length} of {}{class}", settings.rules.preset.game),
            phase: settings.phase,
            seconds_left: arena.seconds_left(),
            paused: settings.phase == Phase::Running && self.is_paused(settings.code),
            players: arena.contenders.len() as u32,
            is_organiser: viewer == Some(settings.organiser),
        }
    }

    fn placing(&self, arena: &Arena, one: &Contender, viewer: Option<PlayerId>) -> Placing {
        let entrant = &one.entrant;
        let seat = Occupant::Person { key: entrant.key, name: entrant.name.clone() };
        let name = self.classes.name_for(viewer, &seat);
        let better =
            arena.contenders.iter().filter(|other| other.entrant.standing(entrant).is_lt());
        Placing {
            rank: better.count() as u32 + 1,
            name: name.into(),
            cell: spreadsheet_text(name),
            bot: entrant.bot,
            points: entrant.points,
            games: entrant.games,
            chances: entrant.chances.had,
            kept: entrant.chances.kept,
            status: match (self.table_of(one), one.conn, entrant.on_break) {
                (Some(_), ..) => Status::Playing,
                (None, None, _) => Status::Away,
                (None, Some(_), true) => Status::OnBreak,
                (None, Some(_), false) => Status::Ready,
            },
        }
    }

    fn what_is_next(&self, arena: &Arena, one: &Contender) -> String {
        let (key, limit) = (one.entrant.key, FIRST_MOVE.as_secs());
        if let Some(Table { game, .. }) = self.table_of(one)
            && let Some(side) = game.header.side_of(key)
        {
            let seat = &game.header.seats[side.other()];
            let ticket = seat.key().and_then(|key| self.tournaments.ticket(key));
            let is_bot = ticket.is_some_and(|ticket| arena.contenders[ticket.place].entrant.bot);
            let (name, mark) = (
                self.classes.name_for(Some(key.player), seat),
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
        let next = match arena.settings.phase {
            Phase::Finished => "The tournament is over.",
            _ if !arena.is_open() => "Time is up, and the last games are being finished.",
            _ if one.entrant.on_break => "You are on a break until you say that you are back.",
            Phase::Waiting => "Play begins when the organiser starts the tournament.",
            Phase::Running => "Your next game begins as soon as an opponent is free.",
        };
        format!("{before}{next}")
    }
}
