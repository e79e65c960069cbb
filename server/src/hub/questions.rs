//! The requests that only the hub can answer.

use nim_protocol::Reply;

use super::table::Table;
use super::{ConnId, Hub, Place, Question};
use crate::refused::{OrRefused, Refused};
use crate::takes::Shown;

impl Hub {
    /// The reply to one `Ask`.
    pub(super) fn reply_to(&mut self, conn: ConnId, question: Question) -> OrRefused<Shown> {
        let player = self.player_on(conn).ok_or_else(Refused::nameless);
        let table = match self.place(conn)? {
            Place::Seated(table) => Ok(table),
            Place::Idle | Place::Seeking | Place::Watching(_) => Err(Refused::not_seated()),
        };
        let reply = match question {
            Question::Seats { shelved } => Ok(self.own_seats(conn, player?, &shelved)),
            Question::Table => Ok(self.existing_table(table?)?.notes()),
            Question::Hint => {
                let advice =
                    self.at_table(table?, Table::hint).ok_or_else(Refused::not_seated)??;
                Ok(Reply::Hint(Box::new(advice)))
            }
            Question::Join(seat, code) => self.join_once(conn, seat, code),
            Question::Offers => {
                let group = self.members.group_of(player.ok());
                let (takes, offers) =
                    self.lobby.offers(group, self.version_on(conn), &self.members).unzip();
                return Ok(Shown(takes, Reply::Offers(offers)));
            }
            Question::Code(code) => self.kind_of(conn, code).map(Reply::Code),
        };
        reply.map(Shown::from)
    }
}
