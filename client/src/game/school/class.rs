//! What a pupil is told as the teacher steers the class, and their answer to its question.

use anstream::adapter::strip_str;
use nim_protocol::{
    ClassState, ClientMessage, Destination, Direction, Poll, Reply, Request, ServerMessage, Takes,
    TypedRules,
};

use crate::draw;
use crate::game::board::Board;
use crate::game::prompt::{self, Input};

/// The id of each `Ask` that answers a poll.
const VOTE: u32 = u32::MAX;

/// A class as it was last heard of. For anyone but a pupil it stays silent.
#[derive(Default)]
pub(crate) struct Class {
    /// The address for the commands that it suggests.
    server: String,
    numbers: bool,
    state: Option<ClassState>,
}

impl Class {
    /// For a client of `server`. With `numbers`, piles are counted rather than drawn.
    pub(crate) fn new(server: String, numbers: bool) -> Self {
        Self { server, numbers, state: None }
    }

    /// Whether the player is a pupil.
    pub(crate) fn is_on(&self) -> bool {
        self.state.is_some()
    }

    /// Whether the class's games and exercises wait.
    pub(crate) fn is_halted(&self) -> bool {
        self.state.as_ref().is_some_and(|state| state.switches.paused || state.poll.is_some())
    }

    /// What to tell someone who tries to play while the class is halted.
    pub(crate) fn why_halted(&self) -> String {
        match self.open_poll() {
            Some(poll) => format!("Your own game waits. {}", how_to_answer(poll)),
            None => "The class is paused; wait for your teacher, or type quit.".into(),
        }
    }

    /// The notices that `message` calls for, if it is about the class.
    pub(crate) fn hear(&mut self, message: &ServerMessage, takes: &[Takes]) -> Option<Vec<String>> {
        match message {
            ServerMessage::Class(state) => Some(self.update(state, takes)),
            ServerMessage::Reply { id: VOTE, reply: Reply::Refused { text, .. } } => {
                Some(vec![text.clone()])
            }
            ServerMessage::Reply { id: VOTE, .. } => Some(vec!["Your answer is counted.".into()]),
            _ => None,
        }
    }

    /// The notice for a pupil whom the teacher has renamed, if that is what `message` says.
    pub(super) fn new_name(&self, message: &ServerMessage) -> Option<Vec<String>> {
        let ServerMessage::Renamed { side: None, name } = message else { return None };
        self.is_on().then(|| vec![format!("You are now called {name}.")])
    }

    /// If a pupil's `line` starts with `answer`: what to send, or why nothing is.
    pub(crate) fn answer(&self, line: &[u8]) -> Option<Result<ClientMessage, String>> {
        let (word, rest) = line.trim_ascii().split_at_checked("answer".len())?;
        if !self.is_on() || !word.eq_ignore_ascii_case(b"answer") {
            return None;
        }
        let Some(poll) = self.open_poll() else {
            return Some(Err("No question is open just now.".into()));
        };
        Some(match prompt::parse(rest, Some(poll.rules.game)) {
            Ok(Input::Move(wish)) => Ok(ClientMessage::Ask {
                id: VOTE,
                request: Request::Vote { number: poll.number, wish },
            }),
            _ => Err(how_to_answer(poll)),
        })
    }

    fn open_poll(&self) -> Option<&Poll> {
        self.state.as_ref()?.poll.as_ref().filter(|poll| poll.advice.is_none())
    }

    /// The notices for all that has changed.
    pub(crate) fn update(&mut self, now: &ClassState, takes: &[Takes]) -> Vec<String> {
        let was_halted = self.is_halted();
        let before = self.state.replace(now.clone());
        let (before, mut lines) = (before.as_ref(), Vec::new());
        for (what, was_on, is_on) in [
            ("hints", before.is_none_or(|old| old.switches.hints), now.switches.hints),
            ("chat", before.is_none_or(|old| old.switches.chat), now.switches.chat),
        ] {
            if was_on != is_on {
                let how = if is_on { "on" } else { "off" };
                lines.push(format!("Your teacher has turned {what} {how}."));
            }
        }
        let old_direction = before.and_then(|old| old.direction.as_ref());
        if let Some(direction) = now.direction.as_ref().filter(|&new| Some(new) != old_direction) {
            lines.extend(self.directions(direction));
        }
        if let Some(poll) = &now.poll {
            let old = before.and_then(|old| old.poll.as_ref());
            lines.extend(self.poll_news(old.filter(|old| old.number == poll.number), poll, takes));
        }
        if now.switches.paused && before.is_none_or(|old| !old.switches.paused) {
            lines.push("Your teacher has paused the class.".into());
        } else if was_halted && !self.is_halted() {
            lines.push("The class goes on.".into());
        }
        lines
    }

    fn poll_news(&self, before: Option<&Poll>, poll: &Poll, takes: &[Takes]) -> Vec<String> {
        let mut lines = Vec::new();
        if before.is_none() {
            let board = Board::new(poll.rules.game, &poll.piles, takes.first());
            lines.push("Your teacher asks the class: what would you take here?".into());
            lines.extend(draw::paragraph(&poll.rules.summary));
            lines.extend(board.draw(self.numbers).iter().map(|row| strip_str(row).to_string()));
            lines.extend(poll.advice.is_none().then(|| how_to_answer(poll)));
        }
        if let Some(advice) = &poll.advice
            && before.is_none_or(|old| old.advice.is_none())
        {
            lines.push("Your teacher reveals the answer.".into());
            lines.extend(poll.yours.map(|play| match poll.piles.len() {
                1 => format!("You answered {}.", play.count),
                _ => format!("You answered {play}."),
            }));
            lines.extend(draw::hint(advice, None, self.numbers));
        }
        lines
    }

    fn directions(&self, Direction { to, words, .. }: &Direction) -> Vec<String> {
        let command = match to {
            Destination::Stage(stage) => format!("learn {}", quoted(stage)),
            Destination::Computer(rules) => format!("play{}", flags(rules)),
            Destination::Classmate(rules) => format!("match{}", flags(rules)),
            Destination::Tournament(code) => format!("join {code}"),
            _ => return vec![format!("Your teacher says: {words}.")],
        };
        vec![
            format!(
                "Your teacher says: {words}. Unless you are there, leave with Ctrl-C and type:"
            ),
            format!("  nim-client {command} --server {}", quoted(&self.server)),
        ]
    }
}

fn how_to_answer(poll: &Poll) -> String {
    let board = Board::new(poll.rules.game, &poll.piles, None);
    format!("Type answer, and after it {}.", board.example())
}

/// The words of a command that asks for `rules`, each after a space.
fn flags(TypedRules { game, piles, take, last, first, clock, level }: &TypedRules) -> String {
    let flags = ["", "--piles ", "--take ", "--last ", "--first ", "--clock ", "--level "];
    let values = [game, piles, take, last, first, clock, level].map(|value| value.trim());
    let given = flags.into_iter().zip(values).filter(|(_, value)| !value.is_empty());
    given.map(|(flag, value)| format!(" {flag}{}", quoted(value))).collect()
}

/// `text` as one word for a shell, without anything that a shell would act on.
fn quoted(text: &str) -> String {
    let is_bare = |c: char| c.is_alphanumeric() || ",-+.:_/".contains(c);
    let kept: String = text.chars().filter(|&c| is_bare(c) || " []%".contains(c)).collect();
    if kept.chars().all(is_bare) { kept } else { format!("\"{kept}\"") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_teachers_rules_become_flags_that_are_safe_to_paste() {
        let (game, piles, take) = ("classic".into(), "3, 4".into(), "1-2;$(x)".into());
        let rules = TypedRules { game, piles, take, ..TypedRules::default() };
        assert_eq!(flags(&rules), " classic --piles \"3, 4\" --take 1-2x");
    }
}
