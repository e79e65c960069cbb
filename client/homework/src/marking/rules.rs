//! The game that an assignment describes, which has one pile.

use std::sync::OnceLock;

use nim_protocol::{Last, PileRule, Setup, Take};
use nim_rules::{Position, Ruleset, Solver};
use serde::Deserialize;

use super::values::{last, opening, some_whole, takes, whole, words};

pub(super) const LARGEST_START: i64 = 10_000;
pub(super) const LARGEST_TAKE: i64 = 100;
/// What stands for an asked start, in a line of an opening.
pub(super) const START: &str = "{start}";
/// Starts are chosen for a game of halves as if a move took up to this many.
const USUAL_HALF: i64 = 4;

/// The `rules` of a sheet. A game that counts up is kept as the pile of numbers still to be said.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Rules {
    #[serde(deserialize_with = "words")]
    pub(super) start: Start,
    #[serde(deserialize_with = "whole")]
    pub(super) smallest: i64,
    #[serde(default, deserialize_with = "some_whole")]
    pub(super) largest: Option<i64>,
    #[serde(deserialize_with = "takes")]
    pub(super) take: Takes,
    #[serde(deserialize_with = "last")]
    last: Last,
    /// Whether the last piece is there to be taken even though it loses.
    #[serde(default)]
    may_take_last: bool,
    #[serde(default, deserialize_with = "words")]
    pub(super) first: Option<Mover>,
    #[serde(default, deserialize_with = "words")]
    players: Players,
    #[serde(default, deserialize_with = "words")]
    counts: Direction,
    /// What to type before the first move, for each way into the game.
    #[serde(default, deserialize_with = "opening")]
    pub(super) opening: Vec<Vec<String>>,
    /// For each pile, whether the side to move loses. It is worked out when first needed.
    #[serde(skip)]
    lost: OnceLock<Vec<bool>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Start {
    Asked,
    Drawn,
}

/// What a move may take.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Takes {
    /// In rising order.
    Counts(Vec<i64>),
    /// Up to half, rounded down, or the last piece.
    Half,
}

/// A side. Of two people, the first to move is the `Player`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Mover {
    Player,
    Computer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Level {
    Smart,
    Perfect,
}

#[derive(Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Players {
    #[default]
    Computer,
    #[serde(rename = "two people")]
    TwoPeople,
}

#[derive(Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Direction {
    #[default]
    Down,
    Up,
}

impl Rules {
    /// Whether the referee types both sides' moves.
    pub(super) fn is_for_two(&self) -> bool {
        self.players == Players::TwoPeople
    }

    /// Whether the game shows how far it has counted, rather than what is left.
    pub(super) fn counts_up(&self) -> bool {
        self.counts == Direction::Up
    }

    /// What to call `side`.
    pub(super) fn name_of(&self, side: Mover) -> &'static str {
        match (side, self.is_for_two()) {
            (Mover::Player, false) => "player",
            (Mover::Computer, false) => "computer",
            (Mover::Player, true) => "first player",
            (Mover::Computer, true) => "second player",
        }
    }

    /// The sheet's opening, or else the one way in that its start implies.
    pub(super) fn ways(&self) -> Vec<Vec<String>> {
        match self.opening.is_empty() {
            true => vec![Vec::from_iter((self.start == Start::Asked).then(|| START.into()))],
            false => self.opening.clone(),
        }
    }

    /// The most that a move takes from `pile`, if that has enough.
    pub(super) fn most(&self, pile: i64) -> i64 {
        match &self.take {
            Takes::Counts(counts) => counts.last().copied().unwrap_or(1),
            Takes::Half => (pile / 2).max(1),
        }
    }

    /// The size of move by which a game's length is reckoned.
    pub(super) fn stride(&self) -> i64 {
        self.most(2 * USUAL_HALF)
    }

    /// Whether the rule allows `count` at `pile`, if that has enough.
    pub(super) fn allows(&self, pile: i64, count: i64) -> bool {
        match &self.take {
            Takes::Counts(counts) => counts.contains(&count),
            Takes::Half => (1..=self.most(pile)).contains(&count),
        }
    }

    /// The pile that the winner leaves.
    pub(super) fn goal(&self) -> i64 {
        (self.last == Last::Loses).into()
    }

    /// The smallest pile that a move may leave.
    pub(super) fn floor(&self) -> i64 {
        if self.may_take_last { 0 } else { self.goal() }
    }

    /// Whether `count` may be taken from `pile`.
    pub(super) fn is_move(&self, pile: i64, count: i64) -> bool {
        self.allows(pile, count) && pile - count >= self.floor()
    }

    /// Whether one move can win the game from `pile`.
    pub(super) fn could_finish(&self, pile: i64) -> bool {
        self.allows(pile, pile - self.goal())
    }

    /// The counts that may be taken from `pile`, in rising order.
    pub(super) fn moves(&self, pile: i64) -> Vec<i64> {
        // A program may print any number for its pile.
        let most = self.most(pile).min(LARGEST_START);
        (1..=most).filter(|&count| self.is_move(pile, count)).collect()
    }

    /// The counts that a player of this `level` must choose among, if any.
    pub(super) fn best_moves(&self, pile: i64, level: Level) -> Vec<i64> {
        let lost = self.lost.get_or_init(|| self.solve().unwrap_or_default());
        let mut counts = self.moves(pile);
        counts.retain(|count| match level {
            Level::Perfect => lost.get((pile - count) as usize) == Some(&true),
            Level::Smart => pile - count == self.goal(),
        });
        counts
    }

    fn solve(&self) -> Option<Vec<bool>> {
        let setup = match &self.take {
            Takes::Half => Setup::default(),
            Takes::Counts(counts) => {
                let take = match self.stride() as usize == counts.len() {
                    true => Take::UpTo(counts.len() as u32),
                    false => Take::List(counts.iter().map(|&count| count as u32).collect()),
                };
                Setup { take: Some(take), ..Setup::default() }
            }
        };
        let rules = Ruleset { last: self.last, ..Ruleset::new(&setup).ok()? };
        let own_rule: &[PileRule] = if self.take == Takes::Half { &[PileRule::Half] } else { &[] };
        let pile = |size| Position::with_rules(vec![size as u32], own_rule).ok();
        let solver = Solver::new(&rules, &pile(LARGEST_START)?);
        (0..=LARGEST_START).map(|size| Some(!solver.is_winning(&pile(size)?))).collect()
    }

    /// Why these rules describe no game, as a clause.
    pub(super) fn contradiction(&self) -> Option<String> {
        let largest = self.largest.unwrap_or(self.smallest);
        let starts = |way: &Vec<String>| way.iter().filter(|line| line.contains(START)).count();
        let is_asked = self.start == Start::Asked;
        Some(if self.smallest < 1 || largest > LARGEST_START || largest < self.smallest {
            format!("smallest and largest must be from 1 to {LARGEST_START}, in that order")
        } else if !is_asked && self.largest.is_none() {
            "a start that is drawn needs a largest".into()
        } else if is_asked && self.opening.iter().any(|way| starts(way) != 1) {
            format!("the start is asked, so each list in opening needs {START:?} once")
        } else if !is_asked && self.opening.iter().any(|way| starts(way) != 0) {
            format!("opening has {START:?}, but the start is not asked")
        } else if self.is_for_two() && self.first.is_some() {
            "a game of two people has no computer, so leave out first".into()
        } else {
            return None;
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rules(take: &str, last: &str) -> Rules {
        let text = format!("start = 'asked'\nsmallest = 2\ntake = '{take}'\nlast = '{last}'");
        toml::from_str(&text).unwrap()
    }

    #[test]
    fn the_best_moves_follow_the_rules_and_the_level() {
        let best = |take, last, level| {
            let rules = rules(take, last);
            Vec::from_iter((1..=7).map(|pile| *rules.best_moves(pile, level).first().unwrap_or(&0)))
        };
        assert_eq!(best("1-4", "wins", Level::Perfect), [1, 2, 3, 4, 0, 1, 2]);
        assert_eq!(best("1-3", "loses", Level::Perfect), [0, 1, 2, 3, 0, 1, 2]);
        assert_eq!(best("1-3", "loses", Level::Smart), [0, 1, 2, 3, 0, 0, 0]);
        assert_eq!(best("1,3,4", "loses", Level::Perfect), [0, 1, 0, 1, 4, 3, 4]);
        assert_eq!(best("half", "loses", Level::Perfect), [0, 1, 0, 1, 2, 3, 0]);
        assert_eq!(best("half", "wins", Level::Perfect), [1, 0, 1, 2, 0, 1, 2]);
        assert_eq!(rules("1,3,4", "loses").best_moves(4, Level::Perfect), [1, 3]);
        assert_eq!(rules("1-100", "wins").best_moves(10_000, Level::Perfect), [1]);
    }

    #[test]
    fn a_pile_that_no_game_has_has_no_best_move() {
        for rules in [rules("1,3,4", "loses"), rules("half", "wins")] {
            assert!(
                [-1, 0, 1 << 30].iter().all(|&it| rules.best_moves(it, Level::Perfect).is_empty())
            );
        }
    }
}
