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
    pub(super) bot: Bot,
    /// How many games it forfeited for each cause, and what happened in the first.
    pub(super) forfeits: BTreeMap<Cause, (u32, String)>,
    context: &'a Context,
    timeouts: HashMap<Position, u32>,
    timeouts_running: u32,
    has_answered: bool,
}

impl<'a> Entrant<'a> {
    /// Starts whichever of one student's files has the best function: `program`, or one of `others`.
    /// A notice names each file that is left out.
    pub(super) async fn new(
        mut program: &'a Program,
        others: Vec<&'a Program>,
        games: &Games,
        context: &'a Context,
    ) -> Result<Self, Error> {
        let merit = async |program: &Program, bot: &mut Bot| {
            let moves = games.has_a_move(bot).await;
            Some((moves, program.homework()?.merit(bot.functions(), bot.has_function())))
        };
        let mut bot = Bot::seeded(program, context, LOADING_SEED).await?;
        let files = [&[program], &others[..]].concat();
        let mut best = if others.is_empty() { None } else { merit(program, &mut bot).await };
        for other in others {
            let mut other_bot = Bot::seeded(other, context, LOADING_SEED).await?;
            let other_merit = merit(other, &mut other_bot).await;
            if other_merit > best {
                (program, bot, best) = (other, other_bot, other_merit);
            }
        }
        for file in files.into_iter().filter(|&file| !std::ptr::eq(file, program)) {
            let (file, chosen) = (file.label(), program.label());
            context.notice(&format!("{file} is left out, as {chosen} plays for that student."));
        }
        let (forfeits, timeouts) = Default::default();
        Ok(Self {
            program,
            bot,
            forfeits,
            context,
            timeouts,
            timeouts_running: 0,
            has_answered: false,
        })
    }

    /// Readies it for a game, in which homework's `random` starts from `seed`.
    pub(super) async fn sit(&mut self, seed: u32) {
        if self.bot.needs_restart()
            && !self.is_retired()
            && let Ok(bot) = Bot::seeded(self.program, self.context, LOADING_SEED).await
        {
            self.bot = bot;
        }
        self.bot.reseed(seed);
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
        let reply = self.bot.ask(rules, piles, takes).await;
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
        self.bot.abandon_game();
    }
}
