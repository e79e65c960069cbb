//! Follows a game through what a program prints, once it is known where that shows its moves.

mod learning;

use std::collections::BTreeSet;

use super::game::Game;
use super::lines::Line;
use super::playable::{End, Step};
use super::sheet::{Mover, Rules};

/// Where an amount stands in a step.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Slot {
    /// Amount `index` in the `nth` line of this shape, in a step that has `of` such lines.
    InLine { shape: String, index: usize, nth: usize, of: usize },
    /// For wording that varies: counted over the whole step, forwards from 0 or backwards from -1.
    Counted(isize),
}

/// What an amount means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Meaning {
    /// The pile that the computer faces.
    Before,
    Taken,
    /// The pile that it leaves.
    After,
}

/// Which part of a game a step is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// It lacks the start of a usual step.
    Opening,
    Usual,
    /// It may lack the end of one.
    Unusual,
}

/// The computer's part of one step, as far as it could be read.
#[derive(Clone, Copy, Debug)]
pub(super) struct Turn<'a> {
    pub(super) step: &'a Step,
    /// The pile before the player's move, and that move. The opening has neither.
    pub(super) pile: Option<i64>,
    pub(super) typed: Option<i64>,
    pub(super) before: Option<i64>,
    pub(super) after: Option<i64>,
    /// Whether `after` was shown, rather than worked out.
    pub(super) is_shown: bool,
    /// Whether the computer's turn is known to have come, even if it took nothing.
    had_turn: bool,
    /// Whether all that was shown adds up.
    pub(super) adds_up: bool,
    /// Whether it ends by asking for a move in the usual words.
    pub(super) goes_on: bool,
    /// Whether the player's move, though allowed, was asked for again.
    pub(super) refused: bool,
}

impl Turn<'_> {
    /// The pile that the computer faced and what it took, if it had a move to make and that is known.
    pub(super) fn computer_move(&self, rules: &Rules) -> Option<(i64, i64)> {
        let (before, after) = self.before.zip(self.after)?;
        let had_no_turn = !self.had_turn && before == after;
        (before > rules.goal() && !had_no_turn && !self.refused).then_some((before, before - after))
    }

    /// Whether the computer is known to have broken the rules.
    pub(super) fn is_illegal(&self, rules: &Rules) -> bool {
        self.computer_move(rules).is_some_and(|(pile, taken)| !rules.moves(pile).contains(&taken))
    }
}

/// How to read one program.
#[derive(Clone, Debug)]
pub(super) struct Reading {
    /// The first has the last word.
    clues: Vec<(Slot, Meaning)>,
    /// Whether the game starts from [`Game::expected_start`].
    pub(super) keeps_start: bool,
    /// The shapes of its questions for a move.
    questions: BTreeSet<String>,
    /// The shapes of the step in which it refuses a move, if those are not the usual ones.
    pub(super) refusal: Option<Vec<String>>,
}

impl Slot {
    fn all_in(step: &Step) -> Vec<(Self, i64)> {
        let mut slots = Vec::new();
        for (at, line) in step.lines.iter().enumerate().filter(|(_, line)| !line.amounts.is_empty())
        {
            let alike =
                |lines: &[Line]| lines.iter().filter(|other| other.shape == line.shape).count();
            let (nth, of) = (alike(&step.lines[..at]), alike(&step.lines));
            let slot = |index| Self::InLine { shape: line.shape.clone(), index, nth, of };
            slots.extend(
                line.amounts.iter().enumerate().map(|(index, amount)| (slot(index), amount.value)),
            );
        }
        let values: Vec<i64> = slots.iter().map(|(_, value)| *value).collect();
        for (place, &value) in (0..).zip(&values) {
            slots.extend(
                [place, place - values.len() as isize].map(|place| (Self::Counted(place), value)),
            );
        }
        slots
    }

    fn read(&self, step: &Step, phase: Phase) -> Option<i64> {
        let amount = match self {
            Self::Counted(_) if phase != Phase::Usual => None,
            &Self::Counted(place) => {
                let mut amounts = step.lines.iter().flat_map(|line| &line.amounts);
                if place < 0 {
                    amounts.nth_back(place.unsigned_abs() - 1)
                } else {
                    amounts.nth(place.unsigned_abs())
                }
            }
            &Self::InLine { ref shape, index, nth, of } => {
                let mut alike = step.lines.iter().filter(|line| line.shape == *shape);
                let count = alike.clone().count();
                let line = match phase {
                    Phase::Opening => alike.nth_back(of - nth - 1),
                    Phase::Usual => alike.nth(nth).filter(|_| count == of),
                    Phase::Unusual => alike.nth(nth).filter(|_| count <= of),
                };
                line?.amounts.get(index)
            }
        };
        amount.map(|amount| amount.value)
    }
}

impl Reading {
    /// Whether `step` ends by asking for a move in the usual words.
    pub(super) fn asks_for_move(&self, step: &Step) -> bool {
        step.question().is_some_and(|question| self.questions.contains(question))
    }

    /// Whether the program says what the computer takes, beside or instead of what is left.
    pub(super) fn shows_taken(&self) -> bool {
        self.clues.iter().any(|(_, meaning)| *meaning == Meaning::Taken)
    }

    /// Whether it ever shows the pile.
    pub(super) fn shows_pile(&self) -> bool {
        self.clues.iter().any(|(_, meaning)| *meaning != Meaning::Taken)
    }

    /// Whether a step that should leave `pile` as it is shows a move by the computer.
    pub(super) fn shows_a_move(&self, step: &Step, pile: i64) -> bool {
        match self.shown(Meaning::After, step, Phase::Unusual) {
            Some(after) if after <= pile => after < pile,
            _ => self.shown(Meaning::Taken, step, Phase::Unusual).is_some(),
        }
    }

    /// Each step of play, until one after which the game cannot go on.
    pub(super) fn follow<'a>(&self, game: &'a Game, rules: &Rules) -> Vec<Turn<'a>> {
        let mut pile = game.expected_start().filter(|_| self.keeps_start);
        let mut turns: Vec<Turn> = Vec::new();
        for step in game.play() {
            let typed = step
                .typed
                .as_ref()
                .and_then(|text| text.parse().ok())
                .filter(|_| !turns.is_empty());
            let turn = self.read(step, pile, typed, rules);
            // A turn on which it said nothing shows in the pile that the next one starts from.
            if let Some(silent) = turns.last_mut().filter(|turn| turn.after.is_none()) {
                silent.after = turn.pile;
            }
            turns.push(turn);
            pile = turn.after;
            if step.end != End::Asks
                || [turn.before, turn.after].iter().flatten().any(|&left| left <= rules.floor())
            {
                break;
            }
        }
        turns
    }

    fn read<'a>(
        &self,
        step: &'a Step,
        pile: Option<i64>,
        typed: Option<i64>,
        rules: &Rules,
    ) -> Turn<'a> {
        let goes_on = self.asks_for_move(step);
        let known = pile.map(|pile| pile - typed.unwrap_or(0));
        let phase = match typed {
            None => Phase::Opening,
            Some(_) if goes_on && known.is_none_or(|left| left > rules.goal()) => Phase::Usual,
            Some(_) => Phase::Unusual,
        };
        let [faced, taken, left] = [Meaning::Before, Meaning::Taken, Meaning::After]
            .map(|meaning| self.shown(meaning, step, phase));
        // A last step may show the pile once more, which is no move.
        let left = left.filter(|&left| phase != Phase::Unusual || Some(left) != known);
        let before = known.or(faced).or(left.zip(taken).map(|(left, taken)| left + taken));
        let worked_out = before.zip(taken).map(|(before, taken)| before - taken);
        let mut after = if self.clues[0].1 == Meaning::After {
            left.or(worked_out)
        } else {
            worked_out.or(left)
        };
        let is_refusal = self.refusal.as_ref().is_some_and(|refusal| *refusal == step.shapes());
        let refused = typed.is_some()
            && step.end == End::Asks
            && (is_refusal || (pile.is_some() && left == pile));
        if refused {
            after = pile;
        } else if typed.is_none() && (rules.first != Some(Mover::Computer) || self.shows_taken()) {
            after = after.or(before);
        }
        let agree = |a: Option<i64>, b: Option<i64>| a.zip(b).is_none_or(|(a, b)| a == b);
        Turn {
            pile: pile
                .or(before.zip(typed).map(|(before, typed)| before + typed))
                .filter(|_| typed.is_some()),
            before: before.or(after.filter(|_| typed.is_none() && self.shows_taken())),
            is_shown: left.is_some(),
            had_turn: typed.is_some() || (taken.is_some() && rules.first == Some(Mover::Computer)),
            adds_up: agree(before, faced) && agree(left, worked_out),
            step,
            typed,
            after,
            goes_on,
            refused,
        }
    }

    fn shown(&self, meaning: Meaning, step: &Step, phase: Phase) -> Option<i64> {
        self.clues
            .iter()
            .filter(|clue| clue.1 == meaning)
            .find_map(|(slot, _)| slot.read(step, phase))
    }
}
