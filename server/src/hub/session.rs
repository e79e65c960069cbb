//! Who a connection is, and where it sits.

use nim_protocol::{Refusal, SeatToken};

use super::table::TableId;
use super::{Refused, Visitor};
use crate::game::{Occupant, SeatKey};
use crate::nim::Terms;

/// What a connection is doing.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) enum Place {
    #[default]
    Idle,
    Seeking(Box<Terms>),
    Seated(TableId),
    Watching(TableId),
}

/// One connection, past its handshake.
pub(super) struct Session {
    pub(super) visitor: Visitor,
    pub(super) place: Place,
}

impl Session {
    /// The key and the occupant of the seat that this connection calls `token`.
    pub(super) fn sitter(&self, token: SeatToken) -> Result<(SeatKey, Occupant), Refused> {
        let player = self.visitor.player.as_ref().ok_or_else(|| {
            Refused::new(Refusal::NameNeeded, "Connect with a name in order to play.")
        })?;
        let key = SeatKey { player: player.id, token };
        Ok((key, Occupant::Person { key, name: player.name.clone() }))
    }
}
