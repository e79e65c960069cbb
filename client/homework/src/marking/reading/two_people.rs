//! Reads a game in which the referee types every move, and so has only the pile to find.

use super::learning::{FEWEST_SIGHTINGS, ends_on_time};
use super::{Meaning, Reading, Slot};
use crate::marking::game::Game;
use crate::marking::rules::Rules;

impl Reading {
    /// This with each of `slots` that shows the pile, if any does or the games end when they should.
    pub(super) fn for_two(
        self,
        games: &[Game],
        slots: &[(Slot, usize)],
        rules: &Rules,
    ) -> Option<Self> {
        [true, false].into_iter().find_map(|keeps_start| {
            let with = |clues| Self { clues, keeps_start, ..self.clone() };
            let clues = slots.iter().map(|(slot, _)| (slot.clone(), Meaning::After));
            let reading =
                with(clues.filter(|it| with(vec![it.clone()]).fits(games, rules)).collect());
            let on_time = games.iter().filter(|it| ends_on_time(&reading.follow(it, rules), rules));
            (!reading.clues.is_empty() || 8 * on_time.count() >= 7 * games.len()).then_some(reading)
        })
    }

    /// Whether the pile that it shows is nearly always the one that the moves leave.
    fn fits(&self, games: &[Game], rules: &Rules) -> bool {
        let turns = games.iter().flat_map(|game| self.follow(game, rules));
        let shown = turns.filter(|turn| turn.is_shown && turn.goes_on && turn.pile.is_some());
        let fitting: Vec<bool> = shown.map(|turn| turn.adds_up).collect();
        let count = fitting.iter().filter(|&&fits| fits).count();
        count >= FEWEST_SIGHTINGS && 20 * count >= 19 * fitting.len()
    }
}
