//! Finding games: by code, in the lobby, and to watch.

use nim_protocol::{
    CodeKind, NEWEST_VERSION, PublicGame, Refusal, RoomCode, RoomState, ServerMessage,
};

use super::lobby::MOST_LISTED;
use super::table::TableId;
use super::{ConnId, Effect, Hub, Place};
use crate::game::Game;
use crate::refused::{OrRefused, Refused};
use crate::{names, takes};

impl Hub {
    /// A code that nothing has.
    pub(crate) fn fresh_code(&mut self) -> RoomCode {
        loop {
            match String::from_utf8_lossy(&names::code_letters::<5>(&mut self.dice)).parse() {
                Ok(code) if !self.is_code_taken(code) => return code,
                _ => {}
            }
        }
    }

    /// Whether `code` names a room in memory, or is reserved.
    pub(super) fn is_code_taken(&self, code: RoomCode) -> bool {
        self.lobby.room(code).is_some() || self.reserved.code(code).is_some()
    }

    /// What `code` names, or did not long ago. If anything, `conn` made no wrong guess.
    pub(crate) fn kind_of(&mut self, conn: ConnId, code: RoomCode) -> OrRefused<CodeKind> {
        match (self.find_room(conn, code), self.reserved.code(code)) {
            (_, Some((kind, _))) => Ok(kind),
            (Ok(_) | Err(Refused(Refusal::RoomFinished, _)), None) => Ok(CodeKind::Room),
            (Err(unknown), None) => Err(unknown),
        }
    }

    /// The table that `code` names, and what it is doing.
    pub(super) fn find_room(
        &mut self,
        conn: ConnId,
        code: RoomCode,
    ) -> OrRefused<(TableId, RoomState)> {
        let room = match self.lobby.room(code) {
            Some(id) => Ok((id, self.existing_table(id)?.room_state())),
            None if let Some((_, kind)) = self.reserved.code(code) => {
                let text = format!(
                    "{code} is the code of a {kind}, not of one game. To join it, upgrade nim-client, or use a browser."
                );
                Err(Refused(Refusal::NoSuchRoom, text))
            }
            None if self.lobby.was_room(code) => Err(finished(code)),
            None => {
                let text = format!("There is no room {code} here; check the code with its host.");
                return Err(Refused(Refusal::NoSuchRoom, text));
            }
        };
        self.ledger.emit_now(Effect::CodeKnown(conn));
        room
    }

    /// Says what someone who joined `code` would find.
    pub(super) fn report_room(&mut self, conn: ConnId, code: RoomCode) -> OrRefused {
        let state = match self.find_room(conn, code) {
            Ok((_, state)) => state,
            Err(Refused(Refusal::RoomFinished, _)) => RoomState::Finished,
            Err(_) if self.reserved.code(code).is_some() => RoomState::Open,
            Err(unknown) => return Err(unknown),
        };
        self.ledger.send_now(conn, ServerMessage::Room { state });
        Ok(())
    }

    /// Lists who waits and what is being played in public.
    pub(super) fn report_lobby(&mut self, conn: ConnId) {
        let viewer = self.player_on(conn);
        let group = self.members.group_of(viewer);
        let public_game = |(_, game): (TableId, &Game)| {
            Some(PublicGame {
                code: game.header.code?,
                game: game.header.rules.preset.game,
                players: self.members.names_for(viewer, &game.header),
            })
        };
        let version = self.version_on(conn);
        let (takes, waiting) = self.lobby.seekers(group, version, &self.members);
        let total_games = match version {
            NEWEST_VERSION => self.lobby.public(group).len(),
            _ => self.public_games(conn).count(),
        } as u32;
        let games = self.public_games(conn).filter_map(public_game).take(MOST_LISTED).collect();
        let lobby = ServerMessage::Lobby { waiting, games, total_games };
        takes::ahead_of(takes, lobby).for_each(|message| self.ledger.send_now(conn, message));
    }

    /// The games that `conn` is offered to watch, newest first.
    fn public_games(&self, conn: ConnId) -> impl Iterator<Item = (TableId, &Game)> {
        let listed = self.lobby.public(self.members.group_of(self.player_on(conn))).iter().rev();
        let games = listed.filter_map(|&id| Some((id, &self.table(id)?.game)));
        games.filter(move |(_, game)| self.can_read(conn, game))
    }

    /// Lets `conn` watch a room, or the newest public game.
    pub(super) fn watch(&mut self, conn: ConnId, code: Option<RoomCode>) -> OrRefused {
        let id = match code {
            Some(code) => self.find_room(conn, code)?.0,
            None => self.public_games(conn).next().map(|(id, _)| id).ok_or_else(|| {
                let text = "No public game is being played; name a room's code to watch it.";
                Refused::new(Refusal::NoSuchGame, text)
            })?,
        };
        self.require_readable(conn, &self.existing_table(id)?.game)?;
        self.require_free(conn)?;
        self.leave(conn, true);
        // Leaving may have closed the very table that was asked for.
        self.existing_table(id)?;
        self.set_place(conn, Place::Watching(id));
        self.at_table(id, |table, context| {
            table.watchers.insert(conn);
            table.show(conn, context);
        });
        Ok(())
    }
}

/// The refusal for a room that is no longer of use.
pub(super) fn finished(code: RoomCode) -> Refused {
    Refused(Refusal::RoomFinished, format!("Room {code} has finished; ask its host for a new one."))
}
