//! The rules, for games between programs that are played without a server.

use nim_protocol::{Rules, Setup, Wish};

use super::{Position, Ruleset, exam};

/// Draws the starts of one game, and says what a move does.
pub struct Referee(Ruleset);

impl Referee {
    /// The referee of `setup`, or a sentence on why that is no game. It knows only the sizes of
    /// piles, so it refuses `fibonacci` and `medley`.
    pub fn new(setup: &Setup) -> Result<Self, String> {
        let rules = Ruleset::for_game(setup).map_err(|why| why.0)?;
        rules.require_told_by_sizes().map_err(|why| why.0)?;
        Ok(Self(rules))
    }

    /// The rules as clients are told them.
    pub fn rules(&self) -> Rules {
        self.0.to_wire()
    }

    /// `count` starts, smallest first. One is repeated only if the game has too few.
    pub fn starts(&self, seed: u64, count: usize) -> Vec<Vec<u32>> {
        self.0.varied_starts(seed, count).into_iter().map(|piles| piles.sizes).collect()
    }

    /// Plays `wish` and says whether it won the game, or words why it is no move.
    pub fn play(&self, piles: &mut [u32], wish: Wish) -> Result<bool, String> {
        let sizes = Position::new(piles.to_vec()).map_err(|why| why.0)?.sizes;
        let mut position = self.0.start_of(sizes, Vec::new());
        exam::play(&self.0, &mut position, wish)?;
        piles.copy_from_slice(&position);
        Ok(position.is_over(&self.0))
    }
}
