//! Playing in a tournament, where the server says when the next game begins and against whom.

use nim_protocol::{
    ClientMessage, Entry, Phase, Refusal, Reply, Request, RoomCode, ServerMessage, Status,
};

use super::seam::{Schedule, Step};
use super::standings;
use crate::failure::Failure;
use crate::game::plan::{MovesFrom, Plan};
use crate::game::prompt;

/// The id of each `Ask` about a tournament.
const ASKED: u32 = u32::MAX - 1;

/// Enters the tournament with `code`, as the program `bot` if there is one.
pub(crate) fn enter(code: RoomCode, bot: Option<String>, on_break: Option<bool>) -> ClientMessage {
    ClientMessage::Ask { id: ASKED, request: Request::Enter { code, bot, on_break } }
}

/// A tournament as it was last heard of.
pub(super) struct Tournament {
    /// Where the player stands, once they are in one.
    entry: Option<Box<Entry>>,
    /// The name that this client's program was entered under.
    bot: Option<String>,
    moves_from: MovesFrom,
    server: String,
}

impl Tournament {
    /// For a session that is to carry out `plan`.
    pub(super) fn new(plan: &Plan) -> Self {
        let bot = match &plan.opening {
            ClientMessage::Ask { request: Request::Enter { bot, .. }, .. } => bot.clone(),
            _ => None,
        };
        Self { entry: None, bot, moves_from: plan.moves_from, server: plan.server.clone() }
    }

    /// What to do about `message`, if it is about the tournament.
    pub(super) fn hear(&mut self, message: &ServerMessage) -> Option<Vec<Step>> {
        Some(match message {
            ServerMessage::Entry(entry) => self.update(entry),
            ServerMessage::Cancelled if self.entry.is_some() => {
                let notice = "The rest of this pairing is called off, and does not count.";
                vec![Step::Wait(None), Step::Notice(notice.into())]
            }
            ServerMessage::Reply { id: ASKED, reply } => vec![match reply {
                Reply::Tournament(last) => Step::Finish(standings::lines(last)),
                // A tournament that is deleted was finished first.
                Reply::Refused { reason: Refusal::NoSuchRoom, .. } if self.entry.is_some() => {
                    Step::Fail(Failure::unfinished("The tournament has been deleted."))
                }
                Reply::Refused { reason, text } => {
                    Step::Fail(Failure::Refused(*reason, text.clone()))
                }
                _ => return None,
            }],
            _ => return None,
        })
    }

    /// What to do about `line`, if it asks for a break or for the end of one.
    pub(super) fn read(&self, line: &[u8]) -> Option<Step> {
        let on_break = match prompt::plain(line).ok()?.as_str() {
            "break" => true,
            "back" => false,
            _ => return None,
        };
        let why_not = match &self.entry {
            None => "Breaks are for tournaments.",
            Some(entry) if entry.on_break != on_break => {
                return Some(Step::Send(self.entering(entry, Some(on_break))));
            }
            Some(_) if on_break => "You have asked for a break already; type back to play on.",
            Some(_) => "You are not on a break.",
        };
        Some(Step::Notice(why_not.into()))
    }

    /// What the tournament means for a session, once the player is in one.
    pub(super) fn schedule(&self) -> Option<Schedule> {
        let (entry, server) = (self.entry.as_ref()?, &self.server);
        let code = entry.info.code;
        Some(Schedule {
            way_back: self.entering(entry, None),
            farewell: format!(
                "before the tournament ended; nim-client join {code} --server {server} goes back to it."
            ),
            help: "break      stop being paired, after this pairing; back plays on",
        })
    }

    /// Says what has changed for the player, and asks for the standings once they are final.
    fn update(&mut self, entry: &Entry) -> Vec<Step> {
        let (before, mut steps) = (self.entry.replace(Box::new(entry.clone())), Vec::new());
        let (info, is_playing) = (&entry.info, entry.you.status == Status::Playing);
        if before.is_none() {
            steps.push(Step::RememberServer);
            steps.push(Step::Notice(format!(
                "You are in tournament {}: {}.",
                info.code, info.title
            )));
            if self.moves_from == MovesFrom::Terminal {
                steps.push(Step::Notice(
                    "Type break to stop being paired, and back to play on.".into(),
                ));
            }
        }
        if !is_playing {
            steps.push(Step::Wait(Some("That game ended while you were away.")));
        }
        if info.phase == Phase::Finished {
            let request = Request::Tournament { code: info.code, from: None };
            steps.push(Step::Send(ClientMessage::Ask { id: ASKED, request }));
        } else if entry.on_break && self.moves_from == MovesFrom::Bot {
            // A program misses a first move only when its link is down.
            steps.push(Step::Send(self.entering(entry, Some(false))));
        } else if before.as_ref().is_none_or(|before| before.next != entry.next) {
            if !is_playing && info.phase == Phase::Running {
                let rank = standings::rank(&entry.you, info.players);
                steps.push(Step::Notice(format!("{rank} {}", standings::progress(info))));
            }
            let way_on =
                if entry.you.status == Status::OnBreak { " Type back to play on." } else { "" };
            steps.push(Step::Notice(format!("{}{way_on}", entry.next)));
        } else if before.is_some_and(|before| before.on_break != entry.on_break) {
            steps.push(Step::Notice(match entry.on_break {
                true => "Your break begins when this pairing's two games are over.".into(),
                false => "You will be paired again.".into(),
            }));
        }
        steps
    }

    fn entering(&self, entry: &Entry, on_break: Option<bool>) -> ClientMessage {
        let seated_as = || (self.moves_from == MovesFrom::Bot).then(|| entry.you.name.clone());
        enter(entry.info.code, self.bot.clone().or_else(seated_as), on_break)
    }
}
