//! What a finished game is worth: coins, wins and losses.

use nim_protocol::{First, Side};
use nim_rules::{Level, Ruleset};

use super::{Header, Occupant, Outcome, PlayerId, Rating, Venue};

/// What one game adds to one player's standing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Credit {
    pub(crate) player: PlayerId,
    pub(crate) wins: u32,
    pub(crate) losses: u32,
    pub(crate) coins: u32,
    /// Their new rating, if the game was rated.
    pub(crate) rating: Option<Rating>,
}

/// Whether a game against the computer is for a coin. A seed, a bot or a retry makes it `aided`.
pub(crate) fn is_for_coin(rules: &Ruleset, first: First, level: Level, aided: bool) -> bool {
    let preset = rules.preset;
    preset.coin && rules.is_unchanged() && (first, level) == (preset.first, preset.level) && !aided
}

/// Whether the person would earn a coin by winning now.
pub(crate) fn coin_at_stake(header: &Header) -> bool {
    matches!(header.venue, Venue::Computer { for_coin: true, .. }) && !header.hinted
}

/// Whether `winner` has earned a coin.
pub(super) fn earns_coin(header: &Header, winner: Side) -> bool {
    coin_at_stake(header) && header.seats[winner] != Occupant::Computer
}

/// What a result adds to the standings: nothing, for a game against oneself, one at one device, or a retry.
pub(crate) fn credits(header: &Header, outcome: Outcome) -> Vec<Credit> {
    let player_on = |side: Side| header.seats[side].key().map(|key| key.player);
    let (winner, loser) = (player_on(outcome.winner), player_on(outcome.winner.other()));
    let won = winner.map(|player| Credit {
        player,
        wins: 1,
        losses: 0,
        coins: outcome.coin.into(),
        rating: None,
    });
    let lost = loser.map(|player| Credit { player, wins: 0, losses: 1, coins: 0, rating: None });
    let counts = winner != loser
        && !matches!(header.venue, Venue::Together | Venue::Computer { is_retry: true, .. });
    won.into_iter().chain(lost).filter(|_| counts).collect()
}
