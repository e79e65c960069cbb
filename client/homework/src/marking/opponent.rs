//! Chooses the referee's own moves.

use std::collections::{BTreeMap, BTreeSet};

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use super::game::Game;
use super::harness::Harness;
use super::playable::{End, Playable};
use super::reading::{Reading, Turn};
use super::rules::{Level, Rules};

/// How many more moves than its start a game may have, and how many in a row that lead nowhere.
const SPARE_MOVES: usize = 50;
const MOST_STUCK: usize = 3;

/// How the referee plays one game.
#[derive(Clone, Copy)]
pub(super) enum Style {
    /// To win, until the pile is smaller than this, and then to show the computer new piles.
    CarelessBelow(i64),
    /// The same count on every turn, as people try and dice rarely do.
    Fewest,
    Most,
}

impl Style {
    /// Half of the games are played to win, a quarter carelessly, and a quarter thrown away at the end.
    pub(super) fn of_game(number: u32, rules: &Rules) -> Self {
        match (number % 24, number % 4) {
            (9, _) => Self::Fewest,
            (21, _) => Self::Most,
            (_, 1) => Self::CarelessBelow(i64::MAX),
            (_, 3) => Self::CarelessBelow(2 * rules.stride() + 2),
            _ => Self::CarelessBelow(0),
        }
    }
}

/// The referee as an opponent, over all its games against one program.
pub(super) struct Opponent {
    dice: ChaCha8Rng,
    /// How often each pile was left to the computer, since a slip may show on just one.
    times_left: BTreeMap<i64, u32>,
    /// The piles at which it has counted past the end.
    overshot: BTreeSet<i64>,
}

impl Opponent {
    /// One who has not played yet.
    pub(super) fn new() -> Self {
        Self {
            dice: ChaCha8Rng::seed_from_u64(0),
            times_left: BTreeMap::new(),
            overshot: BTreeSet::new(),
        }
    }

    /// Moves in `game` until that is over, or cannot be followed.
    pub(super) async fn play(
        &mut self,
        program: &mut Harness<impl Playable>,
        game: &mut Game,
        reading: &Reading,
        rules: &Rules,
        style: Style,
    ) {
        let (mut pile, mut stuck) = (reading.start_of(game), 0);
        let longest = SPARE_MOVES + game.start.or(rules.largest).unwrap_or_default() as usize;
        while game.last().end == End::Asks && game.play().len() < longest {
            let turn = reading.read(game, game.steps.len() - 1, pile, rules);
            stuck = if turn.pile.is_some() && !turn.refused { 0 } else { stuck };
            stuck += usize::from(turn.after.is_none() || turn.refused);
            let is_lost = stuck >= MOST_STUCK && game.play().len() > MOST_STUCK;
            let Some(count) = self.next_move(&turn, rules, style).filter(|_| !is_lost) else {
                return;
            };
            pile = turn.after;
            game.answer(program, &count.to_string()).await;
        }
    }

    fn next_move(&mut self, last: &Turn, rules: &Rules, style: Style) -> Option<i64> {
        let Some(pile) = last.after else {
            // After a silent turn, the largest move that is sure to be there tells most.
            let least = last.before.map_or(0, |before| before - rules.most(before));
            let may_be_over = last.before.is_some() && least <= rules.goal();
            return (last.goes_on || !may_be_over)
                .then(|| rules.moves(least - 1).pop().unwrap_or(1))
                .filter(|_| last.before.is_none_or(|before| before > rules.floor()));
        };
        if last.before.is_some_and(|before| before <= rules.floor())
            || (pile <= rules.goal() && !last.goes_on)
        {
            return None;
        }
        // Those who count may well ask for more numbers than there are.
        if rules.counts_up() && pile < rules.most(pile) && self.overshot.insert(pile) {
            return Some(rules.most(pile));
        }
        let mut moves = rules.best_moves(pile, Level::Perfect);
        let is_careless = !matches!(style, Style::CarelessBelow(limit) if pile >= limit);
        if is_careless || moves.is_empty() || last.refused {
            moves = rules.moves(pile);
            // People take the last piece by mistake too, which may end a game in another way.
            moves.retain(|&count| pile - count >= rules.goal() || pile == 1 || is_careless);
            moves.retain(|&count| !last.refused || last.typed != Some(count));
        }
        let times_left = |count: &i64| self.times_left.get(&(pile - count)).copied().unwrap_or(0);
        let count = match style {
            Style::Fewest => *moves.first()?,
            Style::Most => *moves.last()?,
            Style::CarelessBelow(_) => {
                moves.shuffle(&mut self.dice);
                moves.into_iter().min_by_key(times_left)?
            }
        };
        *self.times_left.entry(pile - count).or_default() += 1;
        Some(count)
    }
}
