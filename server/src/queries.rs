//! Questions that change nothing, answered beside the hub so that none delays a move.

use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use nim_protocol::{ClientMessage, GameId, MAX_ANSWERS, Refusal, Review, ServerMessage, Setup};
use rusqlite::Connection;
use tokio::sync::oneshot;

use crate::game::PlayerId;
use crate::hub::{Refused, Visitor};
use crate::nim::{Terms, exam, explain, review};
use crate::store::{self, Store, StoreError, records};

const THREADS: usize = 2;
const POSITIONS_PER_PAGE: usize = 200;

type Job = Box<dyn FnOnce(Option<&Connection>) + Send>;

/// A small pool of threads. Its queue is bounded, since each connection waits for its answer.
pub(crate) struct Queries {
    jobs: Sender<Job>,
    /// Where the records are when there is no file to open a second time.
    in_memory: Option<Store>,
}

/// Whether `request` is for the pool rather than for the hub.
pub(crate) fn is_query(request: &ClientMessage) -> bool {
    use ClientMessage::{Exam, Judge, Solve};
    needs_records(request) || matches!(request, Solve { .. } | Exam { .. } | Judge { .. })
}

fn needs_records(request: &ClientMessage) -> bool {
    use ClientMessage::{History, Leaderboard, Review};
    matches!(request, History { .. } | Review { .. } | Leaderboard { .. })
}

impl Queries {
    /// Starts the threads, which end when the pool is dropped.
    pub(crate) fn start(
        file: Option<&Path>,
        store: &Store,
    ) -> Result<(Self, Vec<JoinHandle<()>>), StoreError> {
        let (jobs, inbox) = mpsc::channel();
        let inbox = Arc::new(Mutex::new(inbox));
        let threads = (0..THREADS).map(|_| {
            let (db, inbox) = (file.map(store::reader).transpose()?, Arc::clone(&inbox));
            Ok(thread::Builder::new()
                .name("nim-queries".into())
                .spawn(move || work(db.as_ref(), &inbox))?)
        });
        let threads = threads.collect::<Result<_, StoreError>>()?;
        Ok((Self { jobs, in_memory: file.is_none().then(|| store.clone()) }, threads))
    }

    /// The answer to a request for which [`is_query`] holds.
    pub(crate) async fn answer(&self, visitor: &Visitor, request: ClientMessage) -> ServerMessage {
        let is_own =
            matches!(request, ClientMessage::History { .. } | ClientMessage::Review { .. });
        if visitor.guest && !is_own {
            return Refused::one_room_only().into();
        }
        let player = visitor.player.as_ref().map(|player| player.id);
        let answered = match &self.in_memory {
            Some(store) if needs_records(&request) => {
                store.run(move |db| Ok(answer(Some(db), player, request))).await.ok()
            }
            _ => {
                let (sender, answered) = oneshot::channel();
                // If the pool is gone, so is `sender`, and the wait below ends.
                let _ = self
                    .jobs
                    .send(Box::new(move |db| drop(sender.send(answer(db, player, request)))));
                answered.await.ok()
            }
        };
        let stopping = || Err(Refused::new(Refusal::StoreFailing, "The server is stopping."));
        answered.unwrap_or_else(stopping).unwrap_or_else(Into::into)
    }
}

fn work(db: Option<&Connection>, inbox: &Mutex<Receiver<Job>>) {
    // On Linux a priority belongs to one thread, so moves get the processor first.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(10);
    while let Some(job) = inbox.lock().ok().and_then(|inbox| inbox.recv().ok()) {
        job(db);
    }
}

impl From<StoreError> for Refused {
    fn from(error: StoreError) -> Self {
        tracing::error!("the store {error}");
        Self::new(Refusal::StoreFailing, "The server cannot read its records; see its log.")
    }
}

fn answer(
    db: Option<&Connection>,
    player: Option<PlayerId>,
    request: ClientMessage,
) -> Result<ServerMessage, Refused> {
    match (request, db) {
        (ClientMessage::Solve { setup }, _) => {
            let (terms, piles) = Terms::for_position(&setup)?;
            Ok(ServerMessage::Solution(explain::solve(&terms, &piles)))
        }
        (ClientMessage::Exam { setup, from }, _) => exam_page(&setup, from),
        (ClientMessage::Judge { setup, level, answers }, _) if answers.len() <= MAX_ANSWERS => {
            Ok(ServerMessage::Judged {
                faults: exam::judge(&Terms::for_game(&setup)?, level, &answers)?,
            })
        }
        (ClientMessage::History { before }, Some(db)) => {
            let page = player.map(|player| records::history(db, player, before)).transpose()?;
            let (games, next) = page.unwrap_or_default();
            Ok(ServerMessage::History { games, next })
        }
        (ClientMessage::Leaderboard { from }, Some(db)) => {
            let (players, next) = records::standings(db, from)?;
            Ok(ServerMessage::Leaderboard { players, next })
        }
        (ClientMessage::Review { game, from }, Some(db)) => review_page(db, player, game, from),
        _ => Err(Refused::new(Refusal::Unexpected, "That asks for too much at once.")),
    }
}

fn exam_page(setup: &Setup, from: u32) -> Result<ServerMessage, Refused> {
    let terms = Terms::for_game(setup)?;
    let exam = exam::set(&terms);
    let end = (from as usize).saturating_add(POSITIONS_PER_PAGE);
    Ok(ServerMessage::Exam {
        rules: terms.to_rules(),
        level: terms.own_level(),
        sampled: exam.sampled,
        next: (end < exam.positions.len()).then_some(end as u32),
        positions: exam.positions.into_iter().take(end).skip(from as usize).collect(),
    })
}

fn review_page(
    db: &Connection,
    player: Option<PlayerId>,
    id: Option<GameId>,
    from: u32,
) -> Result<ServerMessage, Refused> {
    let (found, missing) = match (id, player) {
        (Some(id), _) => (
            records::by_id(db, id)?,
            format!("No finished game here has the id {id}; history lists yours."),
        ),
        (None, player) => (
            player.map(|player| records::latest_of(db, player)).transpose()?.flatten(),
            "You have no finished game here to review; play one first.".into(),
        ),
    };
    let (entry, game) = found.ok_or(Refused(Refusal::NoSuchGame, missing))?;
    let header = &game.header;
    let moves = review::page(&header.terms, &header.start, game.moves(), from as usize);
    let end = from as usize + moves.len();
    Ok(ServerMessage::Review(Box::new(Review {
        entry,
        rules: header.terms.to_rules(),
        start: header.start.clone(),
        moves,
        next: (end < game.moves().len()).then_some(end as u32),
    })))
}
