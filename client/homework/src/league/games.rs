//! Who meets whom and when, and the games of each meeting.

use futures_util::{StreamExt, stream};
use nim_protocol::Rules;
use nim_rules::{Position, Ruleset, exam};

use super::AT_ONCE;
use super::entrant::Entrant;
use crate::programs::{Bot, BotError, Cause};

const STARTS: usize = 6;

/// The games that every pair plays.
pub(super) struct Games {
    pub(super) rules: Rules,
    pub(super) ruleset: Ruleset,
    pub(super) starts: Vec<Position>,
    seed: u64,
}

impl Games {
    /// Draws the starts.
    pub(super) fn new(ruleset: Ruleset, seed: u64) -> Self {
        Self {
            rules: ruleset.to_wire(),
            starts: ruleset.varied_starts(seed, STARTS),
            seed,
            ruleset,
        }
    }

    /// Whether `bot` has a legal move at any start, and so would not forfeit every game at once.
    pub(super) async fn has_a_move(&self, bot: &mut Bot) -> bool {
        for start in &self.starts {
            let takes = start.takes(&self.ruleset).unwrap_or_default();
            if let Ok(reply) = bot.ask(&self.rules, start, &takes).await
                && exam::play(&self.ruleset, &mut start.clone(), reply.wish).is_ok()
            {
                return true;
            }
        }
        false
    }

    /// Has all play all, and returns how many games each won against each.
    pub(super) async fn play(&self, entrants: &mut [Entrant<'_>]) -> Vec<Vec<u32>> {
        let count = entrants.len();
        let mut wins = vec![vec![0; count]; count];
        // Two meet in the round that their numbers add up to. So nobody is wanted twice in a
        // round, and the order of a program's games does not depend on anyone's speed.
        for round in 0..count {
            let mut free: Vec<_> = entrants.iter_mut().map(Some).collect();
            let pairs = (0..count).filter_map(|one| {
                let other = (round + count - one) % count;
                Some(([one, other], [free[one].take()?, free[other].take()?]))
            });
            let mut meetings = stream::iter(pairs)
                .map(|(numbers, pair)| async move { (numbers, self.meet(pair).await) })
                .buffer_unordered(AT_ONCE);
            while let Some(([one, other], won)) = meetings.next().await {
                [wins[one][other], wins[other][one]] = won;
            }
        }
        wins
    }

    async fn meet(&self, mut pair: [&mut Entrant<'_>; 2]) -> [u32; 2] {
        let mut won = [0; 2];
        for (index, start) in (0..).zip(&self.starts) {
            for first in [0, 1] {
                // Chance depends on the start and the side, never on who plays whom.
                pair[first].sit(self.chance(2 * index)).await;
                pair[1 - first].sit(self.chance(2 * index + 1)).await;
                won[self.winner(&mut pair, first, start.clone()).await] += 1;
            }
        }
        won
    }

    fn chance(&self, seat: u32) -> u32 {
        let folded = (self.seed ^ (self.seed >> 32)) as u32;
        folded.wrapping_mul(2 * STARTS as u32 + 1).wrapping_add(seat)
    }

    async fn winner(
        &self,
        pair: &mut [&mut Entrant<'_>; 2],
        mut mover: usize,
        mut piles: Position,
    ) -> usize {
        let (cause, what) = loop {
            let takes = piles.takes(&self.ruleset).unwrap_or_default();
            let answer = pair[mover].ask(&self.rules, &piles, &takes).await;
            match answer.map(|wish| exam::play(&self.ruleset, &mut piles, wish)) {
                Ok(Ok(())) if piles.is_over(&self.ruleset) => return mover,
                Ok(Ok(())) => mover = 1 - mover,
                Ok(Err(what)) => break (Cause::Illegal, what),
                Err(BotError { cause, what, .. }) => {
                    let position = self.ruleset.situation(&piles);
                    break (cause, format!("with {position} it {what}"));
                }
            }
        };
        pair[mover].forfeit(cause, what);
        1 - mover
    }
}
