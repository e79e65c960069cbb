//! `watch`: other people's game.

use clap::Args;
use nim_protocol::ClientMessage;

use super::flags::WithFlags;
use super::seating::{SeatFlags, sit};
use super::servers;
use super::user::User;
use crate::failure::Failure;
use crate::game::Choice;
use crate::net::{Connection, RoomLink};

/// Its arguments.
#[derive(Args)]
#[command(flags = "games numbers")]
pub(crate) struct Watch {
    /// The room's code or link [default: the newest public game]
    #[arg(value_name = "code|link")]
    room: Option<RoomLink>,
    #[command(flatten)]
    seat: SeatFlags,
}

impl Watch {
    /// Finds the room's server, and follows its games.
    pub(super) async fn run(self, user: &User) -> Result<(), Failure> {
        let user = &self.room.as_ref().map_or(Ok(user.clone()), |room| user.following(room))?;
        let code = self.room.map(|room| room.code);
        let connection =
            Connection::open(&servers::find(code, user).await?, &user.as_known()).await?;
        sit(connection, ClientMessage::Watch { code }, &self.seat.options(Choice::default())?, user)
            .await
    }
}
