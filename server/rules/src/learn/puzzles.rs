//! Positions with a winning move and a losing one, which grow with the streak.

use nim_protocol::{GameKind, PileRule, Setup};
use rand::RngExt;

use super::position;
use crate::{Dice, Position, Ruleset, Solver};

/// Past this streak, puzzles get no harder.
const HARDEST: u32 = 80;

/// A puzzle under the rules of `game`, other than the `last`.
pub(super) fn draw(
    game: GameKind,
    streak: u32,
    last: Option<&Position>,
    dice: &mut Dice,
) -> (Ruleset, Position) {
    let level = streak.min(HARDEST);
    let setup = Setup { game: Some(game), ..Setup::default() };
    let usual = Ruleset::new(&setup).expect("a named game is sound");
    let usual_piles = usual.preset.piles.len() as u32;
    let (piles, sizes) = match usual_piles {
        1 => (1, 3 + 2 * level + level * level..=8 + 4 * level + level * level),
        _ => (
            (2 + level.div_ceil(3)).min(usual_piles + level / 12).min(6),
            1 + level / 4..=4 + level * 2 / 3,
        ),
    };
    loop {
        let sizes = (0..piles).map(|_| dice.random_range(sizes.clone()));
        let dealt = usual.deal_midgame(sizes.collect(), dice);
        let (rules, piles) = position(setup.clone(), dealt.sizes, &dealt.pile_rules);
        let winning = Solver::new(&rules, &piles).winning_moves(&piles).len();
        // With no earlier move in sight, taking all would seem to break the rule of a first move.
        let may_take_all =
            matches!(piles.pile_rules(), [PileRule::Twice(most)] if *most >= piles[0]);
        let has_a_choice = (1..piles.moves(&rules).count()).contains(&winning);
        if has_a_choice && !may_take_all && last != Some(&piles) {
            return (rules, piles);
        }
    }
}
