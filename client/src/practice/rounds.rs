//! One round after another: showing a position, asking, and passing the answer on.

use nim_protocol::{Attempt, Exercise, Passage, Task, Topic};

use super::answers::{self, Answer};
use super::tutor::Tutor;
use super::wording;
use crate::console::{self, Console, Stdin};
use crate::draw::{self, HEADING, WARNING, paint};
use crate::failure::Failure;
use crate::game::Board;
use crate::net::Connection;

/// One learner at one keyboard.
pub(crate) struct Practice<'a> {
    pub(crate) console: Console<'a>,
    tutor: Tutor,
    /// Whether piles are counted rather than drawn.
    numbers: bool,
    /// Whether anything is above, from which a new block needs an empty line.
    begun: bool,
    pub(crate) has_quit: bool,
}

impl<'a> Practice<'a> {
    /// Takes over `connection`, and reads answers from `stdin`.
    pub(crate) fn new(connection: Connection, stdin: &'a mut Stdin, numbers: bool) -> Self {
        let (console, tutor) = (Console::new(Some(stdin)), Tutor::new(connection, numbers));
        Self { console, tutor, numbers, begun: false, has_quit: false }
    }

    /// The exercise in `topic`, going past the end of a round that was left on the screen.
    pub(crate) async fn open(&mut self, topic: &Topic) -> Result<Exercise, Failure> {
        let exercise =
            self.tutor.attempt(topic, None, &mut self.console).await?.map_err(Failure::Usage)?;
        match exercise.task {
            Task::Solved | Task::Missed => self.go_on(topic, exercise.step).await,
            _ => Ok(exercise),
        }
    }

    /// The exercise after the round that ended at `step`.
    pub(crate) async fn go_on(&mut self, topic: &Topic, step: u32) -> Result<Exercise, Failure> {
        let next =
            self.tutor.attempt(topic, Some((step, Attempt::Next)), &mut self.console).await?;
        next.map_err(Failure::Unfinished)
    }

    /// Asks until the round is solved or missed, unless the learner leaves.
    pub(crate) async fn play_round(
        &mut self,
        topic: &Topic,
        mut exercise: Exercise,
    ) -> Result<Option<Exercise>, Failure> {
        self.new_block();
        if exercise.played.len() == 1 && exercise.needed.is_some() {
            self.console.line(&format!(
                "The computer starts, with {}.",
                draw::position(exercise.rules.game, &exercise.start)
            ));
        }
        let mut turn = 1;
        loop {
            turn += self.show_moves(&exercise);
            if matches!(exercise.task, Task::Solved | Task::Missed) {
                return Ok(Some(exercise));
            }
            self.show_position(&exercise, turn);
            match self.ask(topic, exercise).await? {
                Some(answered) => exercise = answered,
                None => return Ok(None),
            }
        }
    }

    /// Prompts until the server has taken an answer.
    async fn ask(
        &mut self,
        topic: &Topic,
        mut exercise: Exercise,
    ) -> Result<Option<Exercise>, Failure> {
        let mut hints = 0;
        for _ in 0..console::MOST_LINES_WITHOUT_A_MOVE {
            let Some(line) = self.read(&wording::prompt(&exercise)).await? else { return Ok(None) };
            let answer = answers::read(&line, &exercise);
            hints += u8::from(answer == Answer::Attempt(Attempt::Hint) && hints < u8::MAX);
            match answer {
                Answer::Quit => {
                    self.has_quit = true;
                    return Ok(None);
                }
                Answer::Reminder(text) => self.console.notice(&text),
                Answer::Invalid(why) => self.invalid(&why),
                // With hints off there is no nudge, and the server says why.
                Answer::Attempt(Attempt::Hint)
                    if hints == 1
                        && self.console.is_interactive()
                        && !exercise.nudge.is_empty() =>
                {
                    self.notices(draw::nudge(&exercise.nudge));
                    self.console.notice("After that, this round will not count.");
                }
                Answer::Attempt(attempt) => {
                    let is_hint = attempt == Attempt::Hint;
                    let attempt = Some((exercise.step, attempt));
                    match self.tutor.attempt(topic, attempt, &mut self.console).await? {
                        Err(why) => self.invalid(&why),
                        Ok(Exercise { advice: Some(advice), step, .. })
                            if is_hint && advice.picture.piles == exercise.piles =>
                        {
                            let shown = self.console.is_interactive().then_some(hints);
                            self.notices(draw::hint(&advice, shown, self.numbers));
                            exercise.step = step;
                        }
                        Ok(next) => return Ok(Some(next)),
                    }
                }
            }
        }
        Err(Failure::unfinished(
            "The input has gone on and on without an answer; check what is piped in.",
        ))
    }

    async fn read(&mut self, prompt: &str) -> Result<Option<Vec<u8>>, Failure> {
        let line = self.tutor.read_line(prompt, &mut self.console).await;
        self.console.close_prompt("");
        line
    }

    /// Asks a person whether to start the next stage. A script always does.
    pub(crate) async fn wants_to_go_on(&mut self) -> Result<bool, Failure> {
        while self.console.is_interactive() {
            let line = self.read("Go on to the next stage? [Y/n] ").await?.unwrap_or("n".into());
            match line.trim_ascii().to_ascii_lowercase().as_slice() {
                b"" | b"y" | b"yes" => break,
                b"n" | b"no" | b"q" | b"quit" | b"exit" => return Ok(false),
                _ => self.console.notice("Type y to go on, or n to stop."),
            }
        }
        Ok(true)
    }

    /// Prints what a stage is about.
    pub(crate) fn introduce(&mut self, exercise: &Exercise) {
        self.begun = true;
        self.new_block();
        self.console.line(&paint(HEADING, &format!("== {} ==", exercise.title)));
        self.say([&exercise.goal, &wording::test_of_success(exercise)]);
    }

    /// Prints the moves that led here, and says how many there were.
    fn show_moves(&mut self, exercise: &Exercise) -> usize {
        let is_puzzle = exercise.needed.is_none();
        let mut board = Board::new(exercise.rules.game, &exercise.start, None);
        for &(mine, play) in exercise.played.iter().filter(|(mine, _)| *mine || !is_puzzle) {
            self.console.line(&format!(
                "{} {}",
                if mine { "Player" } else { "Computer" },
                board.apply(play)
            ));
        }
        exercise.played.len()
    }

    fn show_position(&mut self, exercise: &Exercise, turn: usize) {
        if turn > 1 || !exercise.comment.is_empty() {
            self.say([&exercise.comment]);
            self.console.line("");
        }
        if exercise.needed.is_some() && exercise.piles == exercise.start {
            self.say([&exercise.rules.summary]);
        }
        if exercise.task == Task::MarkLosing {
            return;
        }
        self.console.line(&paint(HEADING, &format!("-- Turn {turn} --")));
        let board = Board::new(exercise.rules.game, &exercise.piles, self.tutor.takes.last());
        let picture = exercise.picture.as_ref().map(|picture| picture.to_passage(!self.numbers));
        let lines = match picture.map(|picture| draw::explanation(&[picture])) {
            None => board.draw(self.numbers),
            Some(picture) if board.takes.rules.is_empty() => picture,
            // Only the board has each pile's rule.
            Some(picture) => [board.draw(self.numbers), vec![String::new()], picture].concat(),
        };
        lines.iter().chain([&String::new()]).for_each(|line| self.console.line(line));
    }

    /// Draws what a wrong move left, in a stage that does so.
    pub(crate) fn show_miss(&mut self, ended: &Exercise) {
        if let Some(picture) = ended.picture.as_ref().filter(|_| ended.task == Task::Missed) {
            let passages =
                [Passage::Text("This is what you left:".into()), picture.to_passage(!self.numbers)];
            draw::explanation(&passages).iter().for_each(|line| self.console.line(line));
        }
    }

    /// Explains a miss, and gives the streak.
    pub(crate) fn explain_puzzle(&mut self, ended: &Exercise) {
        if let Some(advice) = &ended.advice {
            self.notices(draw::paragraph(&format!(
                "{} Here is how to win from the start:",
                ended.comment
            )));
            self.notices(draw::hint(advice, None, self.numbers));
        } else if ended.task == Task::Missed {
            self.notices(draw::paragraph(&ended.comment));
        }
        let uncounted = if ended.task == Task::Solved && !ended.counts {
            " One with a hint does not count."
        } else {
            ""
        };
        self.console.notice(&format!("Streak: {}. Best: {}.{uncounted}", ended.streak, ended.best));
    }

    /// Prints paragraphs, wrapped.
    pub(crate) fn say<'t>(&mut self, paragraphs: impl IntoIterator<Item = &'t String>) {
        paragraphs
            .into_iter()
            .flat_map(|text| draw::paragraph(text))
            .for_each(|line| self.console.line(&line));
    }

    /// Prints lines on standard error.
    pub(crate) fn notices(&mut self, lines: Vec<String>) {
        lines.iter().for_each(|line| self.console.notice(line));
    }

    fn new_block(&mut self) {
        if std::mem::replace(&mut self.begun, true) {
            self.console.line("");
        }
    }

    fn invalid(&mut self, why: &str) {
        self.console.line(&paint(WARNING, "Invalid input"));
        self.console.notice(why);
    }
}
