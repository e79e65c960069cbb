//! Getting a seat, and inviting someone to the other one.

use std::io::IsTerminal;
use std::ops::ControlFlow;

use nim_protocol::{ClientMessage, RoomCode, Rules, SeatToken};

use super::sitting::{Flow, GO_ON, Sitting, Stage};
use crate::failure::Failure;
use crate::home::Place;

impl Sitting {
    /// Says what is being waited for, and how a friend can come.
    pub(super) fn on_waiting(
        &mut self,
        token: Option<SeatToken>,
        code: Option<RoomCode>,
        rules: &Rules,
    ) -> Flow {
        self.online = true;
        (self.stage, self.pending) = (Stage::Waiting, None);
        match (token, code) {
            (Some(token), Some(code)) => {
                if self.take_seat(token)? {
                    self.out.room_code(code);
                    self.invite(code);
                }
            }
            (Some(_), None) => self
                .notice(&format!("Waiting for someone else who wants to play {}...", rules.game)),
            (None, _) => self.notice("Waiting for the room's second player..."),
        }
        GO_ON
    }

    /// Notes the seat that the server has given, and says whether it is the first.
    pub(super) fn take_seat(&mut self, token: SeatToken) -> ControlFlow<Result<(), Failure>, bool> {
        self.way_back = ClientMessage::Resume { token: Some(token) };
        let first = !std::mem::replace(&mut self.seated, true);
        if let (Some(port), Some(server), None) =
            (self.plan.guest_port, &mut self.private, &self.invitation)
        {
            // Only now, so that a guest who is trying to come back finds the game loaded.
            match server.open_to_guests(port) {
                Ok(invitation) => {
                    self.place = Place::Hosted { port: self.invitation.insert(invitation).port() }
                }
                Err(error) => {
                    return ControlFlow::Break(Err(Failure::Unfinished(error.to_string())));
                }
            }
        }
        self.bookmark_seat(token);
        ControlFlow::Continue(first)
    }

    fn invite(&mut self, code: RoomCode) {
        let Some(invitation) = self.invitation.clone() else { return };
        self.notice(&format!("On this network, a friend types:  nim-client join {code}"));
        for command in invitation.commands(Some(code)) {
            self.notice(&format!("or, if that finds nothing:        {command}"));
        }
        if self.has_web_page {
            self.notice(&format!(
                "or opens in a browser:            {}",
                invitation.link(Some(code))
            ));
            if let Some(picture) =
                invitation.qr_code(Some(code)).filter(|_| std::io::stderr().is_terminal())
            {
                picture.lines().for_each(|line| self.notice(line));
            }
        }
        self.notice("Waiting for your friend...");
    }
}
