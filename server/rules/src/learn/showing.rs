//! What a learner is shown of a round.

use nim_protocol::{Advice, Exercise, Figure, Passed, Picture, Task};

use super::stages::{Bundles, STAGES, Stage};
use super::{Phase, Progress, Question, Round, Topic};
use crate::words::{join, series};
use crate::{Position, explain};

impl Progress {
    /// The exercise as it stands. Unless it `tells`, it has no hint, and a puzzle gives no reason.
    pub(super) fn exercise(&self, topic: Topic, round: &Round, tells: bool) -> Exercise {
        let advice = |piles: &Position| advise(topic, round, piles);
        let stage = if let Topic::Stage(stage) = topic { Some(stage) } else { None };
        let round = &if tells || stage.is_some() { round.clone() } else { round.without_reasons() };
        let picture = stage.and_then(|stage| picture_for(stage, round));
        Exercise {
            step: self.step,
            title: topic.title().into(),
            goal: stage.map_or("Find a winning move.".into(), |stage| goal_for(stage, round)),
            rules: round.rules.to_wire(),
            start: round.start.to_vec(),
            piles: round.piles.to_vec(),
            played: round.played.clone(),
            task: match round.phase {
                Phase::Asking(Question::Move) => Task::Move,
                Phase::Asking(Question::FirstOrSecond) => Task::FirstOrSecond,
                Phase::Asking(Question::MarkLosing) => Task::MarkLosing,
                Phase::Solved => Task::Solved,
                Phase::Missed(_) => Task::Missed,
            },
            comment: match stage {
                Some(stage) => comment_for(stage, round, picture.as_ref()),
                None => round.comment.clone(),
            },
            nudge: match stage {
                _ if !tells => String::new(),
                Some(stage) if round.piles.finishing_moves(&round.rules).is_empty() => {
                    stage.nudge.into()
                }
                Some(_) => advice(&round.piles).nudge,
                None => advice(&round.start).nudge,
            },
            picture,
            advice: match round.phase {
                _ if !tells => None,
                Phase::Asking(question) if round.hinted => {
                    Some(question.answer_with(advice(&round.piles), round))
                }
                Phase::Missed(_) if stage.is_none() => Some(advice(&round.start)),
                _ => None,
            },
            counts: round.counts,
            streak: self.streak,
            best: self.best,
            needed: stage.map(|stage| stage.needed),
            passed: stage.filter(|_| self.has_passed(topic)).map(|stage| Passed {
                idea: stage.idea.into(),
                next: STAGES
                    .iter()
                    .skip_while(|other| other.name != stage.name)
                    .nth(1)
                    .map(|next| next.name.into()),
                ready_for: stage.ready_for,
            }),
        }
    }
}

impl Round {
    /// A puzzle that says only whether it was solved. The computer's reply is a winning move too.
    fn without_reasons(&self) -> Self {
        let mut round = self.clone();
        round.played.retain(|(mine, _)| *mine);
        round.piles = self.left_by_learner();
        round.comment = match round.phase {
            Phase::Asking(_) => "",
            Phase::Solved => "Right! That move wins.",
            Phase::Missed(_) => {
                "That move does not win. Hints are off, so the reason is for you to find."
            }
        }
        .into();
        round
    }
}

fn advise(topic: Topic, round: &Round, piles: &Position) -> Advice {
    match topic {
        Topic::Stage(Stage { bundles: Bundles::NotYetTaught, .. }) => {
            explain::advise_without_bundles(&round.rules, piles)
        }
        _ => explain::advise(&round.rules, piles),
    }
}

/// Its example is the largest pile on the board.
fn goal_for(stage: &Stage, round: &Round) -> String {
    let size = round.start.iter().copied().max().unwrap_or(0);
    let example = match &explain::split(size)[..] {
        [_] => format!("the pile of {size} is one bundle"),
        bundles => format!("the pile of {size} is {}", join(bundles, " + ")),
    };
    stage.goal.replace("{example}", &example)
}

/// Words that go with `picture` name no other piles than it shows.
fn comment_for(stage: &Stage, round: &Round, picture: Option<&Picture>) -> String {
    let Round { rules, comment, .. } = round;
    let is_lesson = |number| stage.lesson(number).is_some();
    match (round.phase, stage.lesson(round.number), picture, round.played.last()) {
        (Phase::Asking(_), Some(lesson), ..) if round.piles == round.start => {
            format!("Practice. {}", lesson.words)
        }
        (
            Phase::Missed(_),
            _,
            Some(Picture { piles, figure: Figure::Bundles { rows, unpaired, .. }, .. }),
            Some(&(_, reply)),
        ) => {
            let bundles: Vec<String> = unpaired.iter().map(|size| format!("a {size}")).collect();
            let counts_as: Vec<u32> = rows.iter().map(|row| row.iter().sum()).collect();
            let counting = match round.piles.pile_rules() {
                [] => String::new(),
                _ => format!(". They count as {}", series(&counts_as, "and")),
            };
            format!(
                "You left {}{counting}, where {} {} no partner. So the computer can win, by taking {}.",
                rules.position(piles),
                series(&bundles, "and"),
                if bundles.len() == 1 { "has" } else { "have" },
                rules.taking(piles, reply)
            )
        }
        (Phase::Solved, Some(_), ..) if is_lesson(round.number.saturating_add(1)) => {
            format!("{comment} Next is some more practice.")
        }
        (Phase::Solved, Some(_), ..) => format!("{comment} From here on, each round counts."),
        (Phase::Solved, None, ..) if !round.counts => format!(
            "{comment} For a round to count, win it at the first try, without the hint's picture."
        ),
        _ => comment.clone(),
    }
}

/// After a miss, it is of what the learner left, before the computer's reply.
fn picture_for(stage: &Stage, round: &Round) -> Option<Picture> {
    let piles = match (stage.bundles, round.phase) {
        (Bundles::NotYetTaught | Bundles::InHints, _) => return None,
        (_, Phase::Missed(_)) => round.left_by_learner(),
        (Bundles::InLessons, _) if stage.lesson(round.number).is_some() => round.piles.clone(),
        (Bundles::Always, _) => round.piles.clone(),
        (Bundles::InLessons | Bundles::AfterAMiss, _) => return None,
    };
    Some(explain::in_bundles(&round.rules, &piles))
}
