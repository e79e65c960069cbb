//! The course and the puzzles.

use serde::{Deserialize, Serialize};

use crate::{Advice, GameKind, Move, Picture, Rules, Wish};

/// What is being practised.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub enum Topic {
    /// The stage of the course with this name.
    Stage(String),
    /// Puzzles under the rules of the game with this name, or of the default one if it is empty.
    Puzzles(String),
}

/// One stage of the course.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StageInfo {
    /// Its name, for a command or an address.
    pub stage: String,
    /// Its title, for a person.
    pub title: String,
    /// Whether the player has ever passed it.
    pub done: bool,
}

/// What a learner does about an [`Exercise`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub enum Attempt {
    /// Answers [`Task::Move`].
    Move(Wish),
    /// Answers [`Task::FirstOrSecond`], with `true` for first.
    GoFirst(bool),
    /// Answers [`Task::MarkLosing`].
    Losing(Vec<u32>),
    /// Asks for the advice, after which this round does not count.
    Hint,
    /// Goes on from [`Task::Solved`] or [`Task::Missed`].
    Next,
}

/// What an exercise waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub enum Task {
    /// A move.
    Move,
    /// Whether to move first.
    FirstOrSecond,
    /// Every size, from 1 up to that of the pile, from which the player to move loses.
    MarkLosing,
    /// Nothing: the round was won.
    Solved,
    /// Nothing: the answer was wrong.
    Missed,
}

/// Where a learner stands in a topic.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Exercise {
    /// Goes up with each attempt, which repeats it, so that none is counted twice.
    pub step: u32,
    /// The topic's title.
    pub title: String,
    /// What is to be done.
    pub goal: String,
    /// The rules.
    pub rules: Rules,
    /// The piles at the start of this round.
    pub start: Vec<u32>,
    /// The piles now.
    pub piles: Vec<u32>,
    /// The moves that the last attempt led to, each with whether it was the learner's.
    pub played: Vec<(bool, Move)>,
    /// What is waited for.
    pub task: Task,
    /// What came of the last attempt, if that needs saying.
    pub comment: String,
    /// Where to look. Reading it costs nothing.
    pub nudge: String,
    /// A picture that belongs to the task itself.
    pub picture: Option<Picture>,
    /// After a hint, about the piles now. After a missed puzzle, about its start.
    pub advice: Option<Advice>,
    /// Whether winning this round would add to `streak`.
    pub counts: bool,
    /// Rounds won since the last miss.
    pub streak: u32,
    /// The longest streak so far.
    pub best: u32,
    /// The streak that passes a stage; `None` for puzzles.
    pub needed: Option<u32>,
    /// What the stage was about, when this round has passed it.
    pub passed: Option<Passed>,
}

/// The end of a stage.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Passed {
    /// The idea that the learner has just used.
    pub idea: String,
    /// The stage after it.
    pub next: Option<String>,
    /// A game that can now be won.
    pub ready_for: Option<GameKind>,
}
