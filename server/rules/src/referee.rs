//! The rules, for games between programs that are played without a server.

use nim_protocol::{Answer, Rules, Setup, Wish};

use super::{Level, Position, Ruleset, dice_for, exam};

/// How many draws are spent on looking for starts that differ.
const MOST_DRAWS: u32 = 100;

/// Draws the starts of one game, and says what a move does.
pub struct Referee(Ruleset);

impl Referee {
    /// The referee of `setup`, or a sentence on why that is no game.
    pub fn new(setup: &Setup) -> Result<Self, String> {
        Ruleset::for_game(setup).map(Self).map_err(|why| why.0)
    }

    /// The rules as clients are told them.
    pub fn rules(&self) -> Rules {
        self.0.to_wire()
    }

    /// `count` starts, smallest first. One is repeated only if the game has too few.
    pub fn starts(&self, seed: u64, count: usize) -> Vec<Vec<u32>> {
        let mut distinct = Vec::new();
        for round in 0..MOST_DRAWS {
            let start = self.0.draw_start(&mut dice_for(seed, round, 0)).0;
            if !distinct.contains(&start) {
                distinct.push(start);
            }
        }
        let mut starts: Vec<_> = distinct.into_iter().cycle().take(count).collect();
        starts.sort_by_key(|piles| piles.iter().sum::<u32>());
        starts
    }

    /// Plays `wish` and says whether it won the game, or words why it is no move.
    pub fn play(&self, piles: &mut [u32], wish: Wish) -> Result<bool, String> {
        let mut position = Position::new(piles.to_vec()).map_err(|why| why.0)?;
        if position.play(&self.0, wish).is_err() {
            let answers = [Answer { piles: position.0, wish }];
            let faults = exam::judge(&self.0, Level::Random, &answers).map_err(|why| why.0)?;
            return Err(faults.into_iter().map(|fault| fault.text).collect());
        }
        piles.copy_from_slice(&position);
        Ok(position.is_over(&self.0))
    }
}
