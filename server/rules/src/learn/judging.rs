//! One round: the learner's answer, the computer's reply, and what there is to say about them.

use nim_protocol::{Advice, Attempt, Last, Move, Wish};

use super::stages::Form;
use super::{Phase, Question, Round, Unfit, is_won};
use crate::words::series;
use crate::{Dice, Level, Position, Ruleset, Solver, computer};

impl Round {
    /// A round at its first question. In a game that the first player must lose, the computer is first.
    pub(super) fn new(
        number: usize,
        rules: Ruleset,
        start: Position,
        form: Form,
        dice: &mut Dice,
    ) -> Self {
        let phase = Phase::Asking(match form {
            Form::Game | Form::OneMove => Question::Move,
            Form::ChooseThenPlay => Question::FirstOrSecond,
            Form::MarkLosing => Question::MarkLosing,
        });
        let (piles, played, comment) = (start.clone(), Vec::new(), String::new());
        let mut round = Self {
            number,
            rules,
            before: start.clone(),
            start,
            piles,
            phase,
            played,
            comment,
            counts: true,
            hinted: false,
        };
        if form == Form::Game && !round.is_won() {
            round.let_computer_move(dice);
        }
        round
    }

    /// Takes an answer to the question that is open.
    pub(super) fn judge(
        &mut self,
        form: Form,
        answer: Attempt,
        dice: &mut Dice,
    ) -> Result<(), Unfit> {
        let out_of_place =
            || Unfit::OutOfPlace("That does not answer the question that is open.".into());
        let Phase::Asking(question) = self.phase else { return Err(out_of_place()) };
        (self.played, self.comment, self.hinted) = (Vec::new(), String::new(), false);
        self.before = self.piles.clone();
        // A learner who has chosen to start a lost game finds that out by trying a move.
        let missed = if self.is_won() || form != Form::ChooseThenPlay {
            question
        } else {
            Question::FirstOrSecond
        };
        let miss = match (question, answer) {
            (Question::Move, Attempt::Move(wish)) => self.judge_move(form, wish, dice)?,
            (Question::FirstOrSecond, Attempt::GoFirst(first)) => self.judge_choice(first, dice),
            (Question::MarkLosing, Attempt::Losing(marked)) => self.judge_marks(&marked)?,
            _ => return Err(out_of_place()),
        };
        if let Some(comment) = miss {
            (self.phase, self.comment, self.counts) = (Phase::Missed(missed), comment, false);
        }
        Ok(())
    }

    /// Puts a missed question again.
    pub(super) fn take_back(&mut self, question: Question) {
        (self.piles, self.played) = (self.before.clone(), Vec::new());
        (self.phase, self.comment) = (Phase::Asking(question), String::new());
    }

    /// The piles as the learner left them, before any reply of the computer's.
    pub(super) fn left_by_learner(&self) -> Position {
        let own = self.played.iter().take_while(|(mine, _)| *mine);
        self.before.after_all(&own.map(|(_, play)| *play).collect::<Vec<_>>())
    }

    /// Each of these three says what was wrong, if anything was.
    fn judge_move(
        &mut self,
        form: Form,
        wish: Wish,
        dice: &mut Dice,
    ) -> Result<Option<String>, Unfit> {
        let sequel = if self.is_won() { "" } else { " No first move wins here, so go second." };
        let play = self.piles.play(&self.rules, wish);
        let play =
            play.map_err(|why| Unfit::Illegal(why, self.rules.illegal(&self.piles, wish, why)))?;
        self.played.push((true, play));
        let left = self.rules.position(&self.piles);
        if self.is_won() {
            return Ok(Some(format!("You left {left}, and {}{sequel}", self.punish(dice))));
        } else if self.piles.is_over(&self.rules) {
            (self.phase, self.comment) = (Phase::Solved, "You win!".into());
        } else if form == Form::OneMove {
            (self.phase, self.comment) = (
                Phase::Solved,
                format!("Right! You left {left}, and from there the computer cannot win."),
            );
        } else {
            self.let_computer_move(dice);
        }
        Ok(None)
    }

    fn judge_choice(&mut self, first: bool, dice: &mut Dice) -> Option<String> {
        match (first, self.is_won()) {
            (false, true) => Some(format!("Going second loses here: {}", self.punish(dice))),
            _ => {
                (self.phase, self.comment) = (Phase::Asking(Question::Move), String::new());
                if !first {
                    self.let_computer_move(dice);
                }
                None
            }
        }
    }

    fn judge_marks(&mut self, marked: &[u32]) -> Result<Option<String>, Unfit> {
        let (highest, losing) = (self.start[0], self.losing_sizes());
        if let Some(stray) = marked.iter().find(|size| !(1..=highest).contains(size)) {
            return Err(Unfit::OutOfPlace(format!(
                "The numbers here are 1 to {highest}, so {stray} is not one of them."
            )));
        }
        let mut wrong = (1..=highest).filter(|size| marked.contains(size) != losing.contains(size));
        let Some(size) = wrong.next() else {
            (self.phase, self.comment) = (
                Phase::Solved,
                format!("Right! The numbers that lose are {}.", series(&losing, "and")),
            );
            return Ok(None);
        };
        let solver = Solver::new(&self.rules, &self.start);
        let winning_take =
            |size: u32| solver.winning_moves(&Position::of([size])).first().map(|play| play.count);
        let why = match winning_take(size) {
            Some(count) if count == size => {
                format!("{size} does not lose: you can take all of it, and win.")
            }
            Some(count) => format!(
                "{size} does not lose: you can take {count}, and leave the computer {}, which is a losing number.",
                size - count
            ),
            None => {
                let reply = |count: u32| winning_take(size - count).unwrap_or(0);
                let most = Position::of([size]).moves(&self.rules).last().map_or(1, |it| it.count);
                let fate = match size - 1 - reply(1) {
                    0 => "it gets the last one".into(),
                    left => format!("you are left with {left}, which loses too"),
                };
                format!(
                    "You missed {size}, which loses. If you take 1, the computer takes {}. If you take {most}, it takes {}. Whatever you take, {fate}.",
                    reply(1),
                    reply(most)
                )
            }
        };
        Ok(Some(match wrong.count() {
            0 => why,
            1 => format!("{why} One other number is wrong too."),
            others => format!("{why} {others} other numbers are wrong too."),
        }))
    }

    /// Plays the computer's winning reply, and words it.
    fn punish(&mut self, dice: &mut Dice) -> String {
        let Some(reply) = self.let_computer_move(dice) else { return String::new() };
        let (taking, piece) = (self.rules.taking(&self.piles, reply), self.rules.piece());
        match (self.piles.is_over(&self.rules), self.rules.last) {
            (true, Last::Wins) => format!("the computer takes {taking}, with the last {piece}."),
            (true, Last::Loses) => {
                format!("the computer takes {taking}, which leaves you the last {piece}.")
            }
            (false, _) => format!(
                "the computer takes {taking}. Now you have {}, and from there you cannot win.",
                self.rules.position(&self.piles)
            ),
        }
    }

    fn let_computer_move(&mut self, dice: &mut Dice) -> Option<Move> {
        let reply = computer::choose(Level::Perfect, &self.rules, &self.piles, dice)?;
        self.piles.play(&self.rules, reply.into()).ok()?;
        self.played.push((false, reply));
        Some(reply)
    }

    fn is_won(&self) -> bool {
        is_won(&self.rules, &self.piles)
    }

    fn losing_sizes(&self) -> Vec<u32> {
        (1..=self.start[0]).filter(|&size| !is_won(&self.rules, &Position::of([size]))).collect()
    }
}

impl Question {
    /// `advice` for a move, made to answer this question.
    pub(super) fn answer_with(self, advice: Advice, round: &Round) -> Advice {
        match self {
            Self::Move => advice,
            Self::FirstOrSecond if advice.moves.is_empty() => Advice {
                answer: "Go second.".into(),
                why: "Whoever moves first here has no winning move.".into(),
                ..advice
            },
            Self::FirstOrSecond => Advice { answer: format!("Go first. {}", advice.answer), ..advice },
            Self::MarkLosing => Advice {
                caption: format!("Put the stones in groups of {}: whatever you take from a group, the computer can take the rest. Which numbers make whole groups, with nothing left over?", round.losing_sizes().first().unwrap_or(&1)),
                answer: format!("Pick {}.", series(&round.losing_sizes(), "and")),
                why: "Those are whole groups, with nothing left over. Whatever you take from a group, the computer takes the rest of it.".into(),
                ..advice
            },
        }
    }
}
