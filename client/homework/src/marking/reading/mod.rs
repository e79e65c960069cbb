//! Follows a game through what a program prints, once it is known where that shows its moves.

mod learning;
mod two_people;

use std::collections::{BTreeMap, BTreeSet};

use super::game::Game;
use super::lines::Amount;
use super::playable::{End, Step};
use super::rules::{Mover, Rules};

/// Where an amount stands in a step.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Slot {
    /// Amount `index` in the `nth` line of this shape, in a step that has `of` such lines.
    InLine { shape: String, index: usize, nth: usize, of: usize },
    /// Amount `index` in the last line of this shape, for a count that is said a line at a time.
    Last { shape: String, index: usize },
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
        let had_no_turn = rules.is_for_two() || (!self.had_turn && before == after);
        (before > rules.goal() && !had_no_turn && !self.refused).then_some((before, before - after))
    }

    /// What the computer took, if only the losing piece was left and it did not take just that.
    pub(super) fn wrong_last_move(&self, rules: &Rules) -> Option<i64> {
        let (pile, left) = self.before.zip(self.after)?;
        let is_its_move = self.typed.is_some() && !self.refused && !rules.is_for_two();
        let is_last = pile == rules.goal() && pile > rules.floor();
        (is_its_move && is_last && self.adds_up && left != 0).then_some(pile - left)
    }

    /// Whether the computer is known to have broken the rules.
    pub(super) fn is_illegal(&self, rules: &Rules) -> bool {
        self.computer_move(rules).is_some_and(|(pile, taken)| !rules.is_move(pile, taken))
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
    fn all_in(step: &Step, rules: &Rules) -> Vec<Self> {
        let (mut slots, mut seen) = (Vec::new(), BTreeMap::<&str, usize>::new());
        let shapes = step.shapes().into_iter().fold(BTreeMap::new(), |mut shapes, shape| {
            *shapes.entry(shape).or_default() += 1;
            shapes
        });
        for line in step.lines.iter().filter(|line| !line.amounts.is_empty()) {
            let count = seen.entry(&line.shape).or_default();
            let (nth, of) = (*count, shapes[line.shape.as_str()]);
            *count += 1;
            let places = || (0..line.amounts.len()).map(|index| (line.shape.clone(), index));
            slots.extend(places().map(|(shape, index)| match rules.counts_up() && nth + 1 == of {
                true => Self::Last { shape, index },
                false => Self::InLine { shape, index, nth, of },
            }));
        }
        let count = slots.len() as isize;
        slots.extend((-count..count).map(Self::Counted));
        slots
    }

    fn read(&self, step: &Step, phase: Phase) -> Option<i64> {
        self.amount(step, phase).map(|amount| amount.value)
    }

    /// Which line of a usual `step` it is in.
    fn line_in(&self, step: &Step) -> Option<usize> {
        let amount = self.amount(step, Phase::Usual)?;
        step.lines.iter().position(|line| line.amounts.iter().any(|it| std::ptr::eq(it, amount)))
    }

    fn amount<'a>(&self, step: &'a Step, phase: Phase) -> Option<&'a Amount> {
        match self {
            Self::Counted(_) if phase != Phase::Usual => None,
            &Self::Counted(place) => {
                let mut amounts = step.lines.iter().flat_map(|line| &line.amounts);
                if place < 0 {
                    amounts.nth_back(place.unsigned_abs() - 1)
                } else {
                    amounts.nth(place.unsigned_abs())
                }
            }
            Self::Last { shape, index } => {
                step.lines.iter().rfind(|line| line.shape == *shape)?.amounts.get(*index)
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
        }
    }
}

impl Reading {
    /// Whether `step` ends by asking for a move in the usual words.
    pub(super) fn asks_for_move(&self, step: &Step) -> bool {
        step.question().is_some_and(|question| self.questions.contains(question))
    }

    /// Whether `step` is worded as its refusal of a move is.
    pub(super) fn is_a_refusal(&self, step: &Step) -> bool {
        self.refusal.as_ref().is_some_and(|refusal| *refusal == step.shapes())
    }

    /// Whether the program says what the computer takes, beside or instead of what is left.
    pub(super) fn shows_taken(&self) -> bool {
        self.clues.iter().any(|(_, meaning)| *meaning == Meaning::Taken)
    }

    /// Whether it ever shows the pile.
    pub(super) fn shows_pile(&self) -> bool {
        self.clues.iter().any(|(_, meaning)| *meaning != Meaning::Taken)
    }

    /// Whether a step that should leave `game` at `pile` shows a move by the computer.
    pub(super) fn shows_a_move(&self, game: &Game, step: &Step, pile: i64, rules: &Rules) -> bool {
        let after = self.shown(Meaning::After, step, Phase::Unusual);
        match after.map(|after| game.turned(rules, after)) {
            Some(after) if after <= pile => after < pile,
            _ => self.shown(Meaning::Taken, step, Phase::Unusual).is_some(),
        }
    }

    /// Notes how it refuses a move, from a `game` whose one move took too many.
    pub(super) fn learn_refusal(&mut self, game: &Game, rules: &Rules) {
        let (step, turns) = (game.last(), self.follow(game, rules));
        let is_plain = !step.lines.is_empty() && !self.shows_a_move(game, step, i64::MIN, rules);
        // Shapes are no help with one that shows the pile as it was, or that plays the move.
        let is_played = turns.last().is_some_and(|turn| match rules.is_for_two() {
            true => turn.is_shown || self.clues.is_empty(),
            false => turn.after.is_some(),
        });
        let only_asks = step.lines.len() == 1 && self.asks_for_move(step);
        if step.end == End::Asks && is_plain && !is_played && !only_asks {
            self.refusal = Some(step.shapes().into_iter().map(String::from).collect());
        }
    }

    /// The pile that `game` starts from, if that is known before anything is read.
    pub(super) fn start_of(&self, game: &Game) -> Option<i64> {
        game.expected_start().filter(|_| self.keeps_start)
    }

    /// Each step of play, until one after which the game cannot go on.
    pub(super) fn follow<'a>(&self, game: &'a Game, rules: &Rules) -> Vec<Turn<'a>> {
        let mut pile = self.start_of(game);
        let mut turns: Vec<Turn> = Vec::new();
        for (index, step) in game.steps.iter().enumerate().skip(game.opening) {
            let turn = self.read(game, index, pile, rules);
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

    /// The step of `game` at `index`, which the player came to with `pile`.
    pub(super) fn read<'a>(
        &self,
        game: &'a Game,
        index: usize,
        pile: Option<i64>,
        rules: &Rules,
    ) -> Turn<'a> {
        let step = &game.steps[index];
        let typed = step.typed.as_ref().filter(|_| index > game.opening);
        let typed: Option<i64> = typed.and_then(|text| text.parse().ok());
        let goes_on = self.asks_for_move(step);
        let known = pile.map(|pile| pile - typed.unwrap_or(0));
        let phase = match typed {
            None => Phase::Opening,
            Some(_) if goes_on && known.is_none_or(|left| left > rules.goal()) => Phase::Usual,
            Some(_) => Phase::Unusual,
        };
        let [faced, taken, left] = [Meaning::Before, Meaning::Taken, Meaning::After]
            .map(|meaning| self.shown(meaning, step, phase));
        let [faced, left] = [faced, left].map(|pile| pile.map(|pile| game.turned(rules, pile)));
        // A last step may show the pile once more, which is no move.
        let left = left.filter(|&left| phase != Phase::Unusual || Some(left) != known);
        let before = known.or(faced).or(left.zip(taken).map(|(left, taken)| left + taken));
        let worked_out = before.zip(taken).map(|(before, taken)| before - taken);
        let mut after = if rules.is_for_two() {
            known.or(left)
        } else if self.clues[0].1 == Meaning::After {
            left.or(worked_out)
        } else {
            worked_out.or(left)
        };
        let refused = typed.is_some()
            && step.end == End::Asks
            && (self.is_a_refusal(step) || (pile.is_some() && left == pile));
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
            before:
                before
                    .or(after
                        .filter(|_| rules.is_for_two() || (typed.is_none() && self.shows_taken()))),
            is_shown: left.is_some(),
            had_turn: typed.is_some() || (taken.is_some() && rules.first == Some(Mover::Computer)),
            adds_up: agree(before, faced)
                && agree(left, worked_out.or(known.filter(|_| rules.is_for_two()))),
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
