//! Playing in a tournament, where the server says when the next game begins and against whom.

use nim_protocol::{ClientMessage, Entry, Phase, Request, Status, Tournament};

use super::{Effect, Flow, GO_ON, Program, Session, Stage};
use crate::failure::Failure;
use crate::game::school::standings;

impl Session {
    /// Says what has changed for the player, and asks for the standings once they are final.
    pub(super) fn on_entry(&mut self, entry: Box<Entry>) -> Flow {
        let before = self.entry.replace(entry.clone());
        let (info, is_playing) = (&entry.info, entry.you.status == Status::Playing);
        self.requests.way_back = self.entering(None);
        if before.is_none() {
            self.out.push(Effect::RememberServer);
            self.out.notice(format!("You are in tournament {}: {}.", info.code, info.title));
            if self.at_terminal() {
                self.out.notice("Type break to stop being paired, and back to play on.");
            }
        }
        if !is_playing {
            (self.stage, self.requests.online, self.requests.pending) =
                (Stage::Waiting, true, None);
            if self.game.take_if(|game| !game.is_over()).is_some() {
                self.out.withdraw_prompt();
                self.out.notice("That game ended while you were away.");
            }
            if self.series.exit.is_some() {
                return self.depart();
            }
        }
        if info.phase == Phase::Finished {
            let request = Request::Tournament { code: info.code, from: None };
            self.out.push(Effect::Send(ClientMessage::Ask { id: 0, request }));
        } else if entry.on_break && self.program.is_some() {
            // A program misses a first move only when its link is down.
            self.out.push(Effect::Send(self.entering(Some(false))));
        } else if before.as_ref().is_none_or(|before| before.next != entry.next) {
            if !is_playing && info.phase == Phase::Running {
                let rank = standings::rank(&entry.you, info.players);
                self.out.notice(format!("{rank} {}", standings::progress(info)));
            }
            let way_on =
                if entry.you.status == Status::OnBreak { " Type back to play on." } else { "" };
            self.out.notice(format!("{}{way_on}", entry.next));
        } else if before.is_some_and(|before| before.on_break != entry.on_break) {
            self.out.notice(match entry.on_break {
                true => "Your break begins when this pairing's two games are over.",
                false => "You will be paired again.",
            });
        }
        GO_ON
    }

    /// Shows the final standings, and ends the session.
    pub(super) fn on_standings(&mut self, tournament: &Tournament) -> Flow {
        self.out.new_block();
        standings::lines(tournament).into_iter().for_each(|line| self.out.print(line));
        self.series.exit = self.series.exit.take().or(self.series.forfeit.take().map(Err));
        self.depart()
    }

    /// Has a program that fell short lose this game alone, and start afresh.
    pub(super) fn forfeit(&mut self, failure: Failure) {
        self.out.notice(format!("This game is forfeited. {failure}"));
        self.series.forfeit.get_or_insert(failure);
        self.program = Some(Program::Ready { said: String::new() });
        if let Some(game) = self.game.as_ref().filter(|game| !game.is_over()) {
            self.request(ClientMessage::Resign { game: game.id });
        }
        self.out.push(Effect::RestartProgram);
    }

    /// Asks for a break, or for the end of one.
    pub(super) fn set_break(&mut self, on_break: bool) {
        match &self.entry {
            None => self.out.notice("Breaks are for tournaments."),
            Some(_) if !self.requests.is_linked => {
                self.out.notice("That was not sent, since the connection is down.")
            }
            Some(entry) if entry.on_break == on_break => self.out.notice(match on_break {
                true => "You have asked for a break already; type back to play on.",
                false => "You are not on a break.",
            }),
            Some(_) => self.out.push(Effect::Send(self.entering(Some(on_break)))),
        }
    }

    fn entering(&self, on_break: Option<bool>) -> ClientMessage {
        let Some(entry) = &self.entry else { return self.plan.opening.clone() };
        let bot = match &self.plan.opening {
            ClientMessage::Ask { request: Request::Enter { bot, .. }, .. } => bot.clone(),
            _ => self.program.is_some().then(|| entry.you.name.clone()),
        };
        let request = Request::Enter { code: entry.info.code, bot, on_break };
        ClientMessage::Ask { id: 0, request }
    }
}
