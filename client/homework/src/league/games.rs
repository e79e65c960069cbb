//! Who meets whom and when, and the games of each meeting.

use futures_util::future::join_all;
use nim_protocol::Rules;
use nim_rules::{Position, Ruleset, exam};

use super::entrant::Entrant;
use crate::programs::{Bot, BotError, Cause};

const STARTS: usize = 6;
/// No more programs than these run at once, whatever the size of the league. The hosts stay while
/// all that are yet to meet them visit, so the more hosts, the fewer times a program is started.
const HOSTS: usize = 16;
const VISITORS: usize = 4;

/// An entrant, and its row in the table of wins.
type Numbered<'e, 'a> = (usize, &'e mut Entrant<'a>);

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
        let mut entrants = Vec::from_iter(entrants.iter_mut().enumerate());
        let mut left = &mut entrants[..];
        // Nobody is wanted twice in a round, so the order of a program's games, and when it is
        // started afresh, does not depend on anyone's speed.
        while !left.is_empty() {
            let hosts;
            (hosts, left) = left.split_at_mut(HOSTS.min(left.len()));
            let count = hosts.len();
            // Two hosts meet in the round that their places add up to.
            for round in 0..count {
                let mut free = Vec::from_iter(hosts.iter_mut().map(Some));
                let pairs = (0..count).filter_map(|one| {
                    Some((free[one].take()?, free[(round + count - one) % count].take()?))
                });
                self.play_round(pairs, &mut wins).await;
            }
            for visitors in left.chunks_mut(VISITORS) {
                for _ in 0..count {
                    self.play_round(hosts.iter_mut().zip(&mut *visitors), &mut wins).await;
                    hosts.rotate_left(1);
                }
                join_all(visitors.iter_mut().map(|(_, visitor)| visitor.rest())).await;
            }
            join_all(hosts.iter_mut().map(|(_, host)| host.rest())).await;
        }
        wins
    }

    async fn play_round<'r, 'e: 'r, 'a: 'e>(
        &self,
        pairs: impl Iterator<Item = (&'r mut Numbered<'e, 'a>, &'r mut Numbered<'e, 'a>)>,
        wins: &mut [Vec<u32>],
    ) {
        let meetings =
            pairs.map(async |(one, other)| ([one.0, other.0], self.meet([one.1, other.1]).await));
        for ([one, other], won) in join_all(meetings).await {
            [wins[one][other], wins[other][one]] = won;
        }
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
