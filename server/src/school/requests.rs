//! Which part of the school answers each request.
//!
//! What each costs, and who may send it, is in the table of requests.

use nim_protocol::{Destination, Order, PileRule, Reply, Request};
use nim_rules::Asked;

use super::School;
use crate::hub::{ConnId, Hub};
use crate::refused::{OrRefused, Refused};
use crate::takes::Shown;

/// An `Ask` that is about a class or a tournament.
pub(crate) struct SchoolAsk {
    pub(crate) id: u32,
    pub(crate) request: Request,
    /// The rules of the piles in its setup.
    pub(crate) pile_rules: Vec<PileRule>,
}

/// What a request needs of the store.
#[derive(PartialEq)]
enum Need {
    Reads,
    /// It is refused while the store fails.
    WritesNow,
    /// It waits for the store, as a move does.
    WritesInTime,
}

fn need_of(request: &Request) -> Need {
    match request {
        Request::Classes
        | Request::Class { .. }
        | Request::Report { .. }
        | Request::ReadRoster { .. }
        | Request::Underway { .. }
        | Request::Tiles { .. }
        | Request::Tournaments
        | Request::Tournament { .. } => Need::Reads,
        Request::Vote { .. } | Request::Enter { .. } => Need::WritesInTime,
        _ => Need::WritesNow,
    }
}

/// Takes out each board, whose last move may not be stored.
fn without_games(reply: &mut Reply) {
    match reply {
        Reply::Tournament(tournament) => tournament.featured = None,
        Reply::Tiles(page) => {
            page.tiles.iter_mut().for_each(|tile| tile.board = None);
            // The page then asks afresh, and so gets the boards back.
            page.next = if page.more { page.next } else { 0 };
        }
        _ => {}
    }
}

impl School {
    /// Answers `ask`, after all the other messages that it causes.
    pub(crate) fn answer(&mut self, hub: &mut Hub, conn: ConnId, ask: SchoolAsk) {
        let (id, need) = (ask.id, need_of(&ask.request));
        let is_heard = hub.place_of(conn).is_some() && hub.can_answer(conn);
        if !is_heard || need == Need::WritesNow && hub.refuse_if_failing(conn, id) {
            return self.catch_up(hub);
        }
        let shown = self.reply_to(hub, conn, ask).unwrap_or_else(|why| Reply::from(why).into());
        self.catch_up(hub);
        match need {
            Need::Reads => hub.send_read(conn, id, shown, without_games),
            _ => shown.into_messages(id).for_each(|message| hub.send(conn, message)),
        }
    }

    fn reply_to(&mut self, hub: &mut Hub, conn: ConnId, ask: SchoolAsk) -> OrRefused<Shown> {
        let Self { classes, tournaments, .. } = self;
        let viewer = hub.player_on(conn);
        let player = viewer.ok_or_else(Refused::nameless);
        let reply = match ask.request {
            Request::NewClass { name } => classes.create(hub, player?, &name),
            Request::Classes => Ok(classes.list_for(player?)),
            Request::Class { code } => return classes.screen(hub, conn, code),
            Request::Enrol { code, name, secret } => classes.enrol(hub, conn, code, &name, secret),
            Request::Report { code, from } => classes.report(viewer, code, from),
            Request::ReadRoster { code, part, text, more } => {
                classes.read_list((conn, viewer), code, part, &text, more)
            }
            Request::Underway { code } => {
                let (games, question) = classes.at_stake(hub, viewer, code)?;
                let tournaments = tournaments.list_of_class(hub, classes, viewer, code);
                Ok(Reply::Underway { games, question, tournaments })
            }
            Request::Vote { number, wish } => classes.vote(hub, player?, number, wish),
            Request::Tiles { code, since } => {
                return classes.tiles(hub, conn, code, since, |conn| tournaments.may_pair(conn));
            }
            Request::Teach { code, order } => {
                classes.taught_by(code, viewer)?;
                let note = match order {
                    Order::Delete => {
                        self.delete_code(hub, code);
                        Ok(String::new())
                    }
                    Order::Remove(pupil) => {
                        self.delete_pupil(hub, code, pupil).map(|()| String::new())
                    }
                    Order::Send(Some(Destination::Tournament(tournament))) => tournaments
                        .send_class(hub, classes, code, tournament)
                        .map(|()| String::new()),
                    Order::Send(Some(_)) => classes
                        .obey(hub, code, order)
                        .inspect(|_| tournaments.stop_those_of(hub, classes, code, None)),
                    order => classes.obey(hub, code, order),
                };
                Ok(Reply::Teach { note: note? })
            }
            Request::NewTournament { setup, seconds, class } => {
                let asked = Asked(&setup, &ask.pile_rules);
                tournaments.create(hub, classes, player, asked, seconds, class)
            }
            Request::Tournaments => Ok(tournaments.list_for(hub, classes, conn, player?)),
            Request::Tournament { code, from } => {
                return tournaments.show(hub, classes, conn, code, from);
            }
            Request::Enter { code, bot, on_break } => {
                tournaments.enter(hub, classes, conn, code, bot, on_break)
            }
            Request::Organise { code, control } => {
                tournaments.organise(hub, classes, viewer, code, control)
            }
            _ => Err(Refused::unknown_request()),
        };
        reply.map(Shown::from)
    }
}
