//! What a line means as the answer to an exercise.

use nim_protocol::{Attempt, Exercise, Task, TypedPiles};

use crate::console::MOST_LINE_BYTES;
use crate::game::Board;
use crate::game::prompt::{self, Input, Nonsense};

/// What to do about a line.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Answer {
    Attempt(Attempt),
    /// Says this, and asks again.
    Reminder(String),
    Invalid(String),
    Quit,
}

/// Reads one line.
pub(super) fn read(line: &[u8], exercise: &Exercise) -> Answer {
    let board = Board::new(exercise.rules.game, &exercise.piles, None);
    let how = match exercise.task {
        Task::FirstOrSecond => "first or second".into(),
        Task::MarkLosing => "the numbers with spaces between, or none".into(),
        _ => board.example(),
    };
    let words = String::from_utf8_lossy(&line[..line.len().min(MOST_LINE_BYTES)]).to_lowercase();
    let attempt = match (prompt::parse(line, Some(board.game)), exercise.task) {
        (Ok(Input::Quit | Input::Resign), _) => return Answer::Quit,
        (Ok(Input::Rules), _) => {
            return Answer::Reminder(format!("{} {}", exercise.goal, exercise.rules.summary));
        }
        (Ok(Input::Help), _) => {
            return Answer::Reminder(format!("Type {how}. Or type hint, rules or quit."));
        }
        (Ok(Input::Hint), _) => Some(Attempt::Hint),
        (Err(why @ (Nonsense::TooLong | Nonsense::NotText | Nonsense::Empty)), _) => {
            return Answer::Invalid(format!("{why} Type {how}, or help."));
        }
        (_, Task::FirstOrSecond) => who_starts(&words).map(Attempt::GoFirst),
        (_, Task::MarkLosing) => numbers(&words).map(Attempt::Losing),
        (Ok(Input::Move(wish)), _) => Some(Attempt::Move(wish)),
        _ => None,
    };
    attempt.map_or_else(|| Answer::Invalid(format!("Type {how}, or help.")), Answer::Attempt)
}

/// Whether the words choose to go first.
fn who_starts(words: &str) -> Option<bool> {
    match words.trim().trim_start_matches("go ").trim_end_matches(['.', '!']) {
        "first" | "1st" | "1" | "f" | "me" => Some(true),
        "second" | "2nd" | "2" | "s" | "computer" => Some(false),
        _ => None,
    }
}

fn numbers(words: &str) -> Option<Vec<u32>> {
    match words.trim().trim_end_matches('.') {
        "none" => Some(Vec::new()),
        list => list.replace("and", " ").parse().ok().map(|list: TypedPiles| list.sizes),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_are_read_as_people_type_them() {
        for words in ["4 8 12", "4,8,12", " 4, 8 and 12. ", "4, 8, and 12"] {
            assert_eq!(numbers(words), Some(vec![4, 8, 12]), "{words}");
        }
        assert_eq!((numbers("none"), numbers("four")), (Some(vec![]), None));
        assert_eq!(["go first", "2nd", "yes"].map(who_starts), [Some(true), Some(false), None]);
    }
}
