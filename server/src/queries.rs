//! Questions that change nothing, answered beside the hub so that none delays a move.

use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use nim_protocol::{self as wire, Answer, GameId, HistoryEntry, Refusal, ServerMessage, Setup};
use nim_rules::{Level, Position, Ruleset, exam, explain};
use rusqlite::Connection;
use tokio::sync::oneshot;

use crate::game::{Game, PlayerId};
use crate::refused::{OrRefused, Refused};
use crate::store::records::{self, MOST_ROWS};
use crate::store::{self, Store, StoreError};
use crate::{lookup, os};

const THREADS: usize = 2;
const POSITIONS_PER_PAGE: usize = 200;

type Job = Box<dyn FnOnce(Option<&Connection>) + Send>;

/// A question about the game itself.
pub(crate) enum Reasoning {
    Solve(Ruleset, Position),
    Exam(Ruleset, u32),
    Judge(Ruleset, Level, Vec<Answer>),
}

/// A question about the records.
#[derive(Clone, Copy)]
pub(crate) enum Reading {
    History { player: Option<PlayerId>, before: Option<u64> },
    Review { player: Option<PlayerId>, game: Option<GameId>, from: u32 },
    Leaderboard { player: Option<PlayerId>, from: u32 },
}

/// A small pool of threads. Its queue is bounded, since each connection waits for its answer.
pub(crate) struct Queries {
    jobs: Sender<Job>,
    /// Where the records are when there is no file to open a second time.
    in_memory: Option<Store>,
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

    /// The answer to a question about the game.
    pub(crate) async fn reason(
        &self,
        asker: Option<PlayerId>,
        question: Reasoning,
    ) -> Vec<ServerMessage> {
        let answer = async {
            if matches!(question, Reasoning::Solve(..)) {
                self.require_hints(asker).await?;
            }
            self.think(move || question.answer()).await?
        };
        vec![answer.await.unwrap_or_else(Into::into)]
    }

    /// Refuses a pupil whose teacher has turned hints off.
    pub(crate) async fn require_hints(&self, asker: Option<PlayerId>) -> OrRefused {
        let Some(pupil) = asker.filter(|player| player.is_pupil()) else { return Ok(()) };
        match self.look(move |db| Ok(store::classes::halted_and_hints(db, pupil)?)).await? {
            Some((_, true)) => Ok(()),
            _ => Err(Refused::switched_off(Refusal::HintsOff, "hints")),
        }
    }

    /// The answer to a question about the records, after a notice if some are damaged.
    pub(crate) async fn read(&self, question: Reading) -> Vec<ServerMessage> {
        self.look(move |db| question.answer(db)).await.unwrap_or_else(|why| vec![why.into()])
    }

    /// Does `work` that needs no records.
    pub(crate) async fn think<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> OrRefused<T> {
        self.run(move |_| work()).await.map_or_else(stopping, Ok)
    }

    /// Does `work` with the records.
    pub(crate) async fn look<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> OrRefused<T> + Send + 'static,
    ) -> OrRefused<T> {
        let answer = match &self.in_memory {
            Some(store) => store.run(move |db| Ok(work(db))).await.ok(),
            None => self.run(move |db| Some(work(db?))).await.flatten(),
        };
        answer.unwrap_or_else(stopping)
    }

    async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(Option<&Connection>) -> T + Send + 'static,
    ) -> Option<T> {
        let (sender, answered) = oneshot::channel();
        // If the pool is gone, so is `sender`, and the wait below ends.
        let _ = self.jobs.send(Box::new(move |db| drop(sender.send(job(db)))));
        answered.await.ok()
    }
}

fn stopping<T>() -> OrRefused<T> {
    Err(Refused::new(Refusal::StoreFailing, "The server is stopping."))
}

fn work(db: Option<&Connection>, inbox: &Mutex<Receiver<Job>>) {
    os::lower_thread_priority();
    while let Some(job) = inbox.lock().ok().and_then(|inbox| inbox.recv().ok()) {
        job(db);
    }
}

impl Reasoning {
    /// Who wins from the setup's piles.
    pub(crate) fn solve(setup: &Setup) -> OrRefused<Self> {
        Ok(Ruleset::for_position(setup).map(|(rules, piles)| Self::Solve(rules, piles))?)
    }

    /// A page of the positions on which programs are graded.
    pub(crate) fn exam(setup: &Setup, from: u32) -> OrRefused<Self> {
        Ok(Self::Exam(Ruleset::for_game(setup)?, from))
    }

    /// Which of a program's answers fall short.
    pub(crate) fn judge(
        setup: &Setup,
        level: wire::Level,
        answers: Vec<Answer>,
    ) -> OrRefused<Self> {
        Ok(Self::Judge(Ruleset::for_game(setup)?, level.try_into()?, answers))
    }

    fn answer(self) -> OrRefused<ServerMessage> {
        Ok(match self {
            Self::Solve(rules, piles) => {
                ServerMessage::Solution(explain::in_one_piece(explain::advise(&rules, &piles)))
            }
            Self::Exam(rules, from) => exam_page(&rules, from),
            Self::Judge(rules, level, answers) => {
                ServerMessage::Judged { faults: exam::judge(&rules, level, &answers)? }
            }
        })
    }
}

impl Reading {
    fn answer(self, db: &Connection) -> OrRefused<Vec<ServerMessage>> {
        Ok(match self {
            Self::History { player, before } => {
                let page = player
                    .map(|player| records::history(db, player, before, MOST_ROWS))
                    .transpose()?;
                let records::History { games, damaged, next } = page.unwrap_or_default();
                let games = games.into_iter().map(|(entry, _)| entry).collect();
                let text =
                    format!("The store is damaged, so {damaged} of your games cannot be listed.");
                let notice = (damaged > 0).then_some(ServerMessage::Notice { text });
                notice.into_iter().chain([ServerMessage::History { games, next }]).collect()
            }
            Self::Review { player, game, from } => {
                let game = match game {
                    Some(id) => lookup::finished_game(db, player, id)?,
                    None => latest_game(db, player)?,
                };
                vec![ServerMessage::Review(lookup::review_page(game, from))]
            }
            Self::Leaderboard { player, from } => {
                let (players, next) = records::standings(db, player, from, MOST_ROWS)?;
                let players = players.into_iter().map(Into::into).collect();
                vec![ServerMessage::Leaderboard { players, next }]
            }
        })
    }
}

fn exam_page(rules: &Ruleset, from: u32) -> ServerMessage {
    let exam = exam::set(rules);
    let end = (from as usize).saturating_add(POSITIONS_PER_PAGE);
    ServerMessage::Exam {
        rules: rules.to_wire(),
        level: rules.preset.level.into(),
        sampled: exam.sampled,
        next: (end < exam.positions.len()).then_some(end as u32),
        positions: exam.positions.into_iter().take(end).skip(from as usize).collect(),
    }
}

fn latest_game(db: &Connection, player: Option<PlayerId>) -> OrRefused<(HistoryEntry, Game)> {
    let found = player.map(|player| records::latest_of(db, player)).transpose()?.flatten();
    let text = "You have no finished game here to review; play one first.";
    found.ok_or_else(|| Refused::new(Refusal::NoSuchGame, text))
}
