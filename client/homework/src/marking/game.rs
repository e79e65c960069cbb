//! One run of a program: what was typed, and what came back.

use super::entrance::Entrance;
use super::harness::Harness;
use super::playable::{End, Playable, Step};
use super::rules::{LARGEST_START, Rules, Start, Takes};

/// From this one on, games have the smallest starts, at which a program may slip in other ways.
pub(super) const FIRST_SHORT_GAME: u32 = 64;
/// The largest start for a game of halves, unless the sheet gives one.
const USUAL_HALVES: i64 = 100;

/// A run, which its seed and its typed lines decide.
#[derive(Clone, Debug)]
pub(super) struct Game {
    pub(super) seed: u32,
    /// The start that was typed or that the sheet fixes.
    pub(super) start: Option<i64>,
    /// Never empty.
    pub(super) steps: Vec<Step>,
    /// The step that first asks for a move.
    pub(super) opening: usize,
}

impl Game {
    /// Starts a game, and goes as far as its first move.
    pub(super) async fn open(
        program: &mut Harness<impl Playable>,
        entrance: &Entrance,
        start: Option<i64>,
        seed: u32,
        watch: bool,
    ) -> Self {
        let steps = vec![program.start(&entrance.target, seed, watch).await];
        let mut game = Self { seed, start, steps, opening: entrance.answers.len() };
        for answer in &entrance.answers {
            game.answer(program, &answer.line(start.unwrap_or_default())).await;
        }
        game
    }

    /// Types a line, if the program is still asking.
    pub(super) async fn answer(&mut self, program: &mut Harness<impl Playable>, text: &str) {
        if self.last().end == End::Asks {
            let seed = self.seed_at(self.steps.len());
            self.steps.push(program.answer(text, seed).await);
        }
    }

    /// The seed for the line that leads to step `index`.
    pub(super) fn seed_at(&self, index: usize) -> u32 {
        self.seed.wrapping_mul(1_000).wrapping_add(index as u32)
    }

    /// The latest step.
    pub(super) fn last(&self) -> &Step {
        &self.steps[self.steps.len() - 1]
    }

    /// The opening, and the step after each move.
    pub(super) fn play(&self) -> &[Step] {
        self.steps.get(self.opening..).unwrap_or_default()
    }

    /// The start that the program should have: the one given, or else the first number that it drew.
    pub(super) fn expected_start(&self) -> Option<i64> {
        self.start.or(self.play().first()?.draw)
    }

    /// The count that goes with a pile, or the pile with a count, in a game that counts up.
    pub(super) fn turned(&self, rules: &Rules, amount: i64) -> i64 {
        match rules.counts_up() {
            true => self.expected_start().unwrap_or(rules.smallest) - amount,
            false => amount,
        }
    }

    /// `pile` as this game would show it, to follow "with".
    pub(super) fn standing(&self, rules: &Rules, pile: i64) -> String {
        match rules.counts_up() {
            true => format!("the count at {}", self.turned(rules, pile)),
            false => format!("{pile} left"),
        }
    }
}

/// The smallest start that games are played with, unless the program draws it.
pub(super) fn first_start(rules: &Rules) -> Option<i64> {
    start_for(rules, None, 0)
}

/// The same for the game with this number, with a program that accepts starts up to `largest`.
pub(super) fn start_for(rules: &Rules, largest: Option<i64>, number: u32) -> Option<i64> {
    match rules.start {
        Start::Asked if number >= FIRST_SHORT_GAME => {
            let start = rules.smallest + i64::from(number - FIRST_SHORT_GAME);
            Some(start.min(largest.or(rules.largest).unwrap_or(LARGEST_START)))
        }
        // Not the very smallest, which one slip could refuse, and long enough to show a strategy.
        Start::Asked => {
            let least = (rules.smallest + 1).max(3 * rules.stride() + 1);
            let after = |rounds| least + rounds * (rules.stride() + 1) + 1;
            let most = match rules.largest {
                _ if !is_long(number) => after(3),
                // A game of halves is short from any start.
                stated if rules.take == Takes::Half => stated.unwrap_or(USUAL_HALVES),
                Some(_) => after(25),
                None => after(9),
            };
            let most = most.min(largest.or(rules.largest).unwrap_or(LARGEST_START));
            let least = least.min(most);
            // A prime that is larger than any range, so that every start comes up in turn.
            Some(least + i64::from(number) * 10_007 % (most - least + 1))
        }
        Start::Drawn => rules.largest.filter(|&largest| largest == rules.smallest),
    }
}

/// Whether the game with this number may be a long one, to catch a computer that is right only near the end.
fn is_long(number: u32) -> bool {
    number > 30 && number % 4 < 2
}
