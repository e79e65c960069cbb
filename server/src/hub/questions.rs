//! The requests that only the hub can answer.

use nim_protocol::Reply;

use super::table::Table;
use super::{ConnId, Hub, Place, Question};
use crate::refused::{OrRefused, Refused};

impl Hub {
    /// The reply to one `Ask`.
    pub(super) fn reply_to(&mut self, conn: ConnId, question: Question) -> OrRefused<Reply> {
        let viewer = self.sessions.get(&conn).and_then(|session| session.player);
        let player = viewer.ok_or_else(Refused::nameless);
        let table = match self.place(conn)? {
            Place::Seated(table) => Ok(table),
            Place::Idle | Place::Seeking | Place::Watching(_) => Err(Refused::not_seated()),
        };
        match question {
            Question::Seats { shelved } => Ok(self.own_seats(conn, player?, shelved)),
            Question::Table => Ok(self.table(table?)?.notes()),
            Question::Hint => {
                let advice =
                    self.at_table(table?, Table::hint).ok_or_else(Refused::not_seated)??;
                Ok(Reply::Hint(Box::new(advice)))
            }
            Question::Join(seat, code) => self.join_once(conn, seat, code),
            Question::NewClass(name) => self.new_class(player?, &name),
            Question::Classes => Ok(self.classes_of(player?)),
            Question::Class(code) => self.class_screen(conn, viewer, code),
            Question::Enrol(code, name, secret) => self.enrol(conn, code, &name, secret),
            Question::Teach(code, order) => {
                let teacher = viewer.ok_or_else(|| Refused::not_teacher(code))?;
                self.teach(teacher, code, *order).map(|note| Reply::Teach { note })
            }
            Question::Tiles(code, since) => {
                self.tiles(viewer.ok_or_else(|| Refused::not_teacher(code))?, code, since)
            }
            Question::Report(code, from) => {
                self.report(viewer.ok_or_else(|| Refused::not_teacher(code))?, code, from)
            }
            Question::Vote(number, wish) => self.vote(player?, number, wish),
            Question::Code(code) => self.kind_of(conn, code).map(Reply::Code),
            Question::NewTournament(asked) => self.new_tournament(player?, *asked),
            Question::Tournaments => Ok(self.tournaments_of(player?)),
            Question::Tournament(code, from) => self.show_tournament(conn, code, from),
            Question::Enter { code, bot, on_break } => {
                self.enter(conn, player?, code, bot, on_break)
            }
            Question::Organise(code, control) => self.organise(viewer, code, control),
        }
    }
}
