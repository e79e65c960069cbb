//! The path through the course, and what is said between its rounds.

use nim_protocol::{Exercise, Passed, StageInfo, Task, printable};

use crate::game::Board;

/// A line for each stage: done, the one with this `title`, or still to come.
pub(crate) fn path(stages: &[StageInfo], title: Option<&str>) -> Vec<String> {
    let line = |(number, info): (u32, &StageInfo)| {
        let here = if title == Some(&info.title) { ">" } else { " " };
        let done = if info.done { "[x]" } else { "[ ]" };
        printable(&format!("{here} {done} {number:>2}. {:<24}{}", info.title, info.stage))
    };
    (1..).zip(stages).map(line).collect()
}

/// What passes a stage.
pub(crate) fn test_of_success(exercise: &Exercise) -> String {
    let so_far = if exercise.streak > 0 {
        format!(" You have won {}.", exercise.streak)
    } else {
        String::new()
    };
    format!(
        "To pass, win {} rounds with no slip between them.{so_far} Type hint if you are stuck.",
        exercise.needed.unwrap_or(0)
    )
}

/// The question.
pub(crate) fn prompt(exercise: &Exercise) -> String {
    match exercise.task {
        Task::FirstOrSecond => "Would you go first or second? ".into(),
        Task::MarkLosing => {
            format!(
                "Which numbers from 1 to {} lose (like 2 9)? ",
                exercise.piles.first().unwrap_or(&0)
            )
        }
        _ => Board::new(exercise.rules.game, &exercise.piles, None).prompt(),
    }
}

/// What came of a round of a stage.
pub(crate) fn round_result(ended: &Exercise) -> Vec<String> {
    let sequel = match (ended.task, ended.needed) {
        (Task::Missed, _) => "Try that one again.".into(),
        _ if !ended.counts => String::new(),
        (_, needed) => format!("Rounds won: {} of {}.", ended.streak, needed.unwrap_or(0)),
    };
    vec![format!("{} {sequel}", ended.comment)]
}

/// The end of a stage.
pub(crate) fn passed(passed: &Passed) -> Vec<String> {
    let mut paragraphs = vec![format!("Stage done! {}", passed.idea)];
    paragraphs.extend(passed.ready_for.map(|game| format!("You are ready for nim-client {game}.")));
    paragraphs.extend(
        passed
            .next
            .is_none()
            .then(|| "That was the last stage. nim-client puzzle has more.".into()),
    );
    paragraphs
}
