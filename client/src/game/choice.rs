//! The game that a command asks for.

use nim_protocol::{ClientMessage, GameKind, PileRule, Setup, VERSION};

use crate::failure::Failure;
use crate::net::Connection;
use crate::net::question::Question;

/// A setup, with any rule for each of its piles.
#[derive(Clone, Default)]
pub(crate) struct Choice {
    pub(crate) setup: Setup,
    pub(crate) pile_rules: Vec<PileRule>,
}

impl Choice {
    /// The named game, unless that is left to the server.
    pub(crate) fn game(&self) -> Option<GameKind> {
        self.setup.game.or((self.pile_rules.len() > 1).then_some(GameKind::Medley))
    }

    /// The oldest version of the protocol that can carry it.
    pub(crate) fn since_version(&self) -> u16 {
        if self.pile_rules.is_empty() {
            self.game().map_or(VERSION, GameKind::since_version)
        } else {
            3
        }
    }

    /// What must go just ahead of a message with its setup.
    pub(crate) fn ahead(&self) -> Option<ClientMessage> {
        (!self.pile_rules.is_empty()).then(|| ClientMessage::PileRules(self.pile_rules.clone()))
    }

    /// Asks the `question` that is made of its setup.
    pub(crate) async fn ask<A: 'static>(
        &self,
        connection: &mut Connection,
        question: impl FnOnce(Setup) -> Question<A>,
    ) -> Result<A, Failure> {
        connection.require_version(self.since_version())?;
        if let Some(message) = self.ahead() {
            connection.send(&message).await?;
        }
        connection.ask(question(self.setup.clone())).await
    }
}
