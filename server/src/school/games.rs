//! What classes and tournaments read off a game.

use nim_protocol::{Side, TileBoard};
use nim_rules::review::Chances;

use crate::game::Game;

/// The piles, for someone who looks on from another screen.
pub(super) fn board(game: &Game) -> TileBoard {
    let rules = &game.header.rules;
    TileBoard {
        game: rules.preset.game,
        take: rules.take.clone(),
        last: rules.last,
        start: game.header.start.to_vec(),
        piles: game.piles().to_vec(),
        latest: game.moves().last().copied(),
    }
}

/// How many chances `side` had without a hint, and how many of them it kept.
pub(super) fn chances(game: &Game, side: Side) -> Chances {
    let header = &game.header;
    let counts = |turn: u32| Side::on_turn(turn) == side && !header.hinted_turns.contains(&turn);
    Chances::of(&header.rules, &header.start, game.moves(), counts)
}
