//! One program in a league: its process, and the games that it has forfeited.

use std::collections::{BTreeMap, HashMap};

use nim_protocol::{Rules, Takes, Wish};
use nim_rules::Position;

use super::games::Games;
use crate::context::Context;
use crate::error::Error;
use crate::programs::{Bot, BotError, Cause, Program};

/// Each time-out keeps the league waiting. A program is not asked again about a position after
/// this many there, nor about any if it has this many before its first answer...
const TIMEOUTS_TO_BE_SURE: u32 = 2;
/// ...or this many with no answer between them.
const MOST_TIMEOUTS: u32 = 10;
/// What `random` starts from while a file is loaded.
const LOADING_SEED: u32 = 1;

/// A program and its record.
pub(super) struct Entrant<'a> {
    pub(super) program: &'a Program,
    /// Its process, while it has games to play.
    bot: Option<Bot>,
    /// How many games it forfeited for each cause, and what happened in the first.
    pub(super) forfeits: BTreeMap<Cause, (u32, String)>,
    context: &'a Context,
    timeouts: HashMap<Position, u32>,
    timeouts_running: u32,
    has_answered: bool,
}

impl<'a> Entrant<'a> {
    /// Enters whichever of one student's files has the best function: `program`, or one of `others`.
    /// A notice names each file that is left out.
    pub(super) async fn new(
        mut program: &'a Program,
        others: Vec<&'a Program>,
        games: &Games,
        context: &'a Context,
    ) -> Result<Self, Error> {
        if program.is_homework() {
            context.python().await?;
        }
        let files = [&[program], &others[..]].concat();
        let mut best = None;
        for &file in files.iter().filter(|_| !others.is_empty()) {
            let mut bot = Bot::seeded(file, context, LOADING_SEED).await?;
            let moves = games.has_a_move(&mut bot).await;
            let merit =
                file.homework().map(|it| (moves, it.merit(bot.functions(), bot.has_function())));
            if merit > best {
                (program, best) = (file, merit);
            }
        }
        for file in files.into_iter().filter(|&file| !std::ptr::eq(file, program)) {
            let (file, chosen) = (file.label(), program.label());
            context.notice(&format!("{file} is left out, as {chosen} plays for that student."));
        }
        let (forfeits, timeouts) = Default::default();
        Ok(Self {
            program,
            bot: None,
            forfeits,
            context,
            timeouts,
            timeouts_running: 0,
            has_answered: false,
        })
    }

    /// Readies it for a game, in which homework's `random` starts from `seed`.
    pub(super) async fn sit(&mut self, seed: u32) {
        if self.bot.as_ref().is_none_or(Bot::needs_restart) && !self.is_retired() {
            self.bot = None;
            self.bot = Bot::seeded(self.program, self.context, LOADING_SEED).await.ok();
        }
        if let Some(bot) = &mut self.bot {
            bot.reseed(seed);
        }
    }

    /// Ends its process until its next game.
    pub(super) async fn rest(&mut self) {
        if let Some(bot) = self.bot.take() {
            bot.dismiss().await;
        }
    }

    /// Whether it has run out of time so often that it is asked no more.
    pub(super) fn is_retired(&self) -> bool {
        let most = if self.has_answered { MOST_TIMEOUTS } else { TIMEOUTS_TO_BE_SURE };
        self.timeouts_running >= most
    }

    /// Asks for a move, unless it is known to give none in time.
    pub(super) async fn ask(
        &mut self,
        rules: &Rules,
        piles: &Position,
        takes: &Takes,
    ) -> Result<Wish, BotError> {
        if self.is_retired() || self.timeouts.get(piles) >= Some(&TIMEOUTS_TO_BE_SURE) {
            return Err(BotError::fatal("", "ran out of time before".into()).of(Cause::Timeout));
        }
        let unstarted = || BotError::fatal("", "could not be started".into());
        let reply = self.bot.as_mut().ok_or_else(unstarted)?.ask(rules, piles, takes).await;
        match &reply {
            Err(BotError { cause: Cause::Timeout, .. }) => {
                *self.timeouts.entry(piles.clone()).or_default() += 1;
                self.timeouts_running += 1;
            }
            _ => (self.has_answered, self.timeouts_running) = (true, 0),
        }
        reply.map(|reply| reply.wish)
    }

    /// Records a forfeit, and ends a command, so that its next game starts clean.
    pub(super) fn forfeit(&mut self, cause: Cause, what: String) {
        self.forfeits.entry(cause).or_insert((0, what)).0 += 1;
        if let Some(bot) = &mut self.bot {
            bot.abandon_game();
        }
    }
}
