//! One program in a league: its process, and the games that it has forfeited.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use nim_protocol::{Rules, Wish};

use crate::context::{Console, Context};
use crate::error::Error;
use crate::programs::{
    BotError, Cause, Contents, Homework, Kind, Loaded, NoMove, Program, Running,
};
use crate::python::Python;

/// Each time-out keeps the league waiting. A program is not asked again about a position after
/// this many there, nor about any if it has this many before its first answer...
const TIMEOUTS_TO_BE_SURE: u32 = 2;
/// ...or this many with no answer between them.
const MOST_TIMEOUTS: u32 = 10;
/// Homework is loaded afresh after this much work, well before the sandbox would end it.
const LONGEST_SHIFT: Duration = Duration::from_secs(30);
/// What `random` starts from while a file is loaded.
const LOADING_SEED: u32 = 1;

enum Player<'a> {
    Command(&'a str, Option<Box<Running>>),
    Homework(&'a Homework, &'a Python, Box<Loaded>),
}

/// A program and its record.
pub(super) struct Entrant<'a> {
    pub(super) name: String,
    /// How many games it forfeited for each cause, and what happened in the first.
    pub(super) forfeits: BTreeMap<Cause, (u32, String)>,
    player: Player<'a>,
    console: Console,
    timeouts: HashMap<Vec<u32>, u32>,
    timeouts_running: u32,
    has_answered: bool,
}

impl<'a> Entrant<'a> {
    /// Loads homework. A command is started when it is first asked.
    pub(super) async fn new(program: &'a Program, context: &'a Context) -> Result<Self, Error> {
        let player = match &program.0 {
            Kind::Command(line) => Player::Command(line, None),
            Kind::Homework(homework) => {
                let python = context.python().await?;
                let loaded = Loaded::new(homework, python, LOADING_SEED).await;
                Player::Homework(homework, python, loaded.into())
            }
        };
        let (forfeits, timeouts) = Default::default();
        Ok(Self {
            name: program.label(),
            forfeits,
            player,
            console: context.console,
            timeouts,
            timeouts_running: 0,
            has_answered: false,
        })
    }

    /// Its file and what is in it, if it is homework.
    pub(super) fn file(&self) -> Option<(&Homework, &Contents)> {
        match &self.player {
            Player::Command(..) => None,
            Player::Homework(homework, _, loaded) => Some((homework, &loaded.contents)),
        }
    }

    /// Readies it for a game, in which homework's `random` starts from `seed`.
    pub(super) async fn sit(&mut self, seed: u32) {
        let is_retired = self.is_retired();
        if let Player::Homework(homework, python, loaded) = &mut self.player {
            if !is_retired && (loaded.has_ended || loaded.spent > LONGEST_SHIFT) {
                **loaded = Loaded::new(homework, python, LOADING_SEED).await;
            }
            loaded.next_seed = Some(seed);
        }
    }

    /// Whether it has run out of time so often that it is asked no more.
    pub(super) fn is_retired(&self) -> bool {
        let most = if self.has_answered { MOST_TIMEOUTS } else { TIMEOUTS_TO_BE_SURE };
        self.timeouts_running >= most
    }

    /// Asks for a move, unless it is known to give none in time.
    pub(super) async fn ask(&mut self, rules: &Rules, piles: &[u32]) -> Result<Wish, NoMove> {
        if self.is_retired() || self.timeouts.get(piles) >= Some(&TIMEOUTS_TO_BE_SURE) {
            return Err(BotError::fatal("", "ran out of time before".into()).of(Cause::Timeout));
        }
        let reply = match &mut self.player {
            Player::Command(_, Some(running)) => running.ask(rules, piles).await,
            Player::Command(line, idle) => {
                idle.insert(Running::start(line, self.console)?.into()).ask(rules, piles).await
            }
            Player::Homework(homework, _, loaded) => {
                let function =
                    homework.required().map_or_else(|| loaded.best(homework), Into::into);
                loaded.ask(&function, piles).await
            }
        };
        match &reply {
            Err(NoMove { cause: Cause::Timeout, .. }) => {
                *self.timeouts.entry(piles.into()).or_default() += 1;
                self.timeouts_running += 1;
            }
            _ => (self.has_answered, self.timeouts_running) = (true, 0),
        }
        reply.map(|reply| reply.wish)
    }

    /// Records a forfeit, and ends a command, so that its next game starts clean.
    pub(super) fn forfeit(&mut self, cause: Cause, what: String) {
        self.forfeits.entry(cause).or_insert((0, what)).0 += 1;
        if let Player::Command(_, running) = &mut self.player {
            *running = None;
        }
    }

    /// Gives a command a moment to exit by itself.
    pub(super) async fn dismiss(&mut self) {
        if let Player::Command(_, running) = &mut self.player
            && let Some(running) = running.take()
        {
            running.dismiss().await;
        }
    }
}
