//! The requests that only the hub can answer.

use nim_protocol::{Refusal, Reply, ServerMessage};

use super::table::Table;
use super::{ConnId, Early, Hub, Place, Question};
use crate::refused::{OrRefused, Refused};
use crate::takes::Shown;

impl Hub {
    /// Answers the `Ask` with this `id`.
    pub(super) fn answer_question(&mut self, conn: ConnId, id: u32, question: Question) {
        let early = match question {
            Question::Table | Question::Offers | Question::Code(_) => Some(Early::Whole),
            // It has each game's piles.
            Question::Seats { .. } => Some(Early::Refused(id)),
            Question::Hint | Question::Join(..) => None,
        };
        let shown = self.reply_to(conn, question);
        let is_failing = matches!(shown, Err(Refused(Refusal::StoreFailing, _)));
        let messages = shown.unwrap_or_else(|why| Reply::from(why).into()).into_messages(id);
        match early.or(is_failing.then_some(Early::Whole)) {
            Some(early) => self.answer_read(conn, messages, early),
            None => self.ledger.send_all(conn, messages),
        }
    }

    /// Sends the answer to a read in its turn, or `early` if the store fails.
    pub(super) fn answer_read(
        &mut self,
        conn: ConnId,
        messages: impl Iterator<Item = ServerMessage>,
        early: Early,
    ) {
        self.ledger.answer(conn, messages, early);
        if let Some(cause) = self.store_trouble {
            self.ledger.release_answers(cause);
        }
    }

    fn reply_to(&mut self, conn: ConnId, question: Question) -> OrRefused<Shown> {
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
