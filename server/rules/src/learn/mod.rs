//! The course and the puzzles. Everything here is pure: a learner's progress goes in with an
//! attempt, and comes out changed.

mod judging;
mod puzzles;
mod showing;
mod stages;
#[cfg(test)]
mod tests;

use nim_protocol::{Attempt, Exercise, GameKind, Move, PileRule, Setup, StageInfo, Takes};
use rand::seq::IndexedRandom;

use self::stages::{FIRST_LESSON, Form, STAGES, Stage};
use crate::{Asked, BadRules, Dice, Position, Ruleset, Solver};

/// What can be practised.
#[derive(Clone, Copy)]
pub enum Topic {
    /// A stage of the course.
    Stage(&'static Stage),
    /// Drawn positions of one game.
    Puzzles(GameKind),
}

/// How far one player has got with one topic.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// Whether the stage has ever been passed.
    pub done: bool,
    /// Rounds won since the last miss.
    pub streak: u32,
    /// The longest streak so far.
    pub best: u32,
    /// Counts the attempts, so that a repeated one is not taken twice.
    pub step: u32,
    /// Which of a stage's starts the streak was won on. None counts twice.
    pub won: Vec<usize>,
    /// The start in hand.
    pub round: Option<Round>,
}

/// One start, as far as it has been played.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Round {
    /// Which of its stage's starts, or lessons, it is.
    pub number: usize,
    /// The rules of this start.
    pub rules: Ruleset,
    /// The piles as they began.
    pub start: Position,
    /// The piles before the moves that were `played`.
    pub before: Position,
    /// The piles as they stand.
    pub piles: Position,
    /// What happens next.
    pub phase: Phase,
    /// The moves that the last attempt led to, each with whether it was the learner's.
    pub played: Vec<(bool, Move)>,
    /// What the learner is told of their last attempt.
    pub comment: String,
    /// False in a lesson, and once a miss or a hint has given something away.
    pub counts: bool,
    /// Whether a hint was asked for in this position.
    pub hinted: bool,
}

/// What a round waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// An answer.
    Asking(Question),
    /// The step to the next round.
    Solved,
    /// The question is put again on the next step, with `played` taken back.
    Missed(Question),
}

/// What a learner can be asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// Make a winning move.
    Move,
    /// Choose whether to move first.
    FirstOrSecond,
    /// Mark the positions that lose.
    MarkLosing,
}

/// Why an attempt changed nothing.
#[derive(Debug, PartialEq, Eq)]
pub enum Unfit {
    /// It breaks a rule, as the sentence says.
    Illegal(crate::Illegal, String),
    /// It answers another question than the one that was put.
    OutOfPlace(String),
}

/// The stages that a peer of `version` can play, with whether each is among those that are `done`.
pub fn course(done: &[String], version: u16) -> Vec<StageInfo> {
    let info = |stage: &Stage| StageInfo {
        stage: stage.name.into(),
        title: stage.title.into(),
        done: done.iter().any(|name| name == stage.name),
    };
    STAGES.iter().filter(|stage| stage.game.since_version() <= version).map(info).collect()
}

impl Topic {
    /// The stage with this name, or this number from 1.
    pub fn stage(name: &str) -> Result<Self, BadRules> {
        let name = name.trim().to_lowercase();
        let is_meant =
            |(number, stage): &(u32, &Stage)| stage.name == name || number.to_string() == name;
        (1..).zip(STAGES).find(is_meant).map(|(_, stage)| Self::Stage(stage)).ok_or_else(|| {
            let names: Vec<&str> = STAGES.iter().map(|stage| stage.name).collect();
            BadRules(format!("The course has no such stage. Its stages are {}.", names.join(", ")))
        })
    }

    /// What a person calls it.
    pub fn title(self) -> &'static str {
        if let Self::Stage(stage) = self { stage.title } else { "Puzzles" }
    }

    /// Which game it is played in.
    pub fn game(self) -> GameKind {
        match self {
            Self::Stage(stage) => stage.game,
            Self::Puzzles(game) => game,
        }
    }

    /// What the store calls it.
    pub fn key(self) -> String {
        match self {
            Self::Stage(stage) => stage.name.into(),
            Self::Puzzles(game) => format!("puzzles/{game}"),
        }
    }

    fn form(self) -> Form {
        match self {
            Self::Stage(stage) => stage.form,
            Self::Puzzles(_) => Form::OneMove,
        }
    }
}

impl Progress {
    /// Makes `attempt` if it is meant for the present step, and says how things then stand.
    /// Any other is a repeat or comes from a window that is out of date, and changes nothing.
    /// Unless it `tells`, there is no hint, and a puzzle says only whether it was solved.
    pub fn practise(
        &mut self,
        topic: Topic,
        attempt: Option<(u32, Attempt)>,
        tells: bool,
        dice: &mut Dice,
    ) -> Result<Exercise, Unfit> {
        let round = match (self.round.clone(), attempt) {
            (None, _) => self.deal(topic, None, dice),
            (Some(round), Some((step, attempt))) if step == self.step => {
                let round = self.attempt(topic, round, attempt, dice)?;
                self.step = self.step.wrapping_add(1);
                round
            }
            (Some(round), _) => round,
        };
        let exercise = self.exercise(topic, &round, tells);
        self.round = Some(round);
        Ok(exercise)
    }

    /// What may be taken before each move that the `exercise` shows, and after the last.
    pub fn takes_in(&self, exercise: &Exercise) -> Vec<Takes> {
        let moves: Vec<Move> = exercise.played.iter().map(|(_, play)| *play).collect();
        let takes = |round: &Round| round.before.takes_along(&round.rules, &moves, 0);
        self.round.as_ref().map(takes).unwrap_or_default()
    }

    fn attempt(
        &mut self,
        topic: Topic,
        mut round: Round,
        attempt: Attempt,
        dice: &mut Dice,
    ) -> Result<Round, Unfit> {
        match (round.phase, attempt, topic) {
            (Phase::Asking(_), Attempt::Hint, _) => (round.hinted, round.counts) = (true, false),
            (Phase::Missed(question), Attempt::Next, Topic::Stage(_)) => round.take_back(question),
            (Phase::Solved | Phase::Missed(_), Attempt::Next, _) => {
                if self.has_passed(topic) {
                    (self.streak, self.won) = (0, Vec::new());
                }
                return Ok(self.deal(topic, Some(&round), dice));
            }
            (_, answer, _) => {
                round.judge(topic.form(), answer, dice)?;
                self.score(topic, &round);
            }
        }
        Ok(round)
    }

    fn score(&mut self, topic: Topic, round: &Round) {
        match round.phase {
            Phase::Missed(_) => (self.streak, self.won) = (0, Vec::new()),
            Phase::Solved if round.counts => {
                self.streak = self.streak.saturating_add(1);
                self.won.extend(matches!(topic, Topic::Stage(_)).then_some(round.number));
                self.best = self.best.max(self.streak);
                self.done |= self.has_passed(topic);
            }
            Phase::Solved | Phase::Asking(_) => {}
        }
    }

    fn has_passed(&self, topic: Topic) -> bool {
        matches!(topic, Topic::Stage(stage) if self.streak >= stage.needed)
    }

    /// The next round: a stage's lessons in order, and then not the `last` again if that can be helped.
    fn deal(&self, topic: Topic, last: Option<&Round>, dice: &mut Dice) -> Round {
        let (number, (rules, start)) = match topic {
            Topic::Puzzles(game) => {
                (0, puzzles::draw(game, self.streak, last.map(|last| &last.start), dice))
            }
            Topic::Stage(stage) => {
                let lesson = last.map_or(FIRST_LESSON, |last| last.number.saturating_add(1));
                if stage.lesson(lesson).is_some() {
                    let (rules, start) = stage.start(lesson);
                    return Round {
                        counts: false,
                        ..Round::new(lesson, rules, start, stage.form, dice)
                    };
                }
                let last = last.filter(|last| last.number < FIRST_LESSON);
                let open: Vec<usize> =
                    (0..stage.starts.len()).filter(|number| !self.won.contains(number)).collect();
                let is_new = |number: &usize| last.is_some_and(|last| last.number != *number);
                let fresh: Vec<usize> = open.iter().copied().filter(is_new).collect();
                let number = fresh.choose(dice).or(open.first()).copied().unwrap_or(0);
                (number, stage.start(number))
            }
        };
        Round::new(number, rules, start, topic.form(), dice)
    }
}

/// A named game's own rules, at a position that this program has made.
fn position(setup: Setup, piles: Vec<u32>, pile_rules: &[PileRule]) -> (Ruleset, Position) {
    Ruleset::for_told(Asked(&Setup { piles: Some(piles), ..setup }, pile_rules))
        .expect("a built-in position is sound")
}

fn is_won(rules: &Ruleset, piles: &Position) -> bool {
    Solver::new(rules, piles).is_winning(piles)
}
