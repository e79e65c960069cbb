//! Puts the exam's questions to one program, and keeps its answers.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use nim_protocol::{GameKind, Level, Take, Wish};

use super::Exam;
use crate::context::Context;
use crate::error::Error;
use crate::programs::{Bot, BotError, Program};
use crate::submission::{ADVANCED, BASIC};

/// A slow program is asked no further round after this long, and is stopped after that long.
const ROUNDS_PATIENCE: Duration = Duration::from_secs(10);
const EXAM_PATIENCE: Duration = Duration::from_secs(60);
/// The same for everyone and every time, so that a mark repeats.
const SEED: u32 = 1;
const RETURNS_WHAT_IS_LEFT: &str = "it seems to return how many are left, and not how many it takes \
                                    (grade --sheet marks such a program by its play)";

pub(super) struct Fault {
    pub(super) said: String,
    pub(super) text: String,
}

/// The answers of a command or of one function, and the faults found in them, by position.
pub(super) struct Section {
    pub(super) level: Level,
    /// The function's name, if it is not the one that the file is graded by.
    lesser: Option<String>,
    pub(super) answers: Vec<(usize, Wish, String)>,
    pub(super) faults: BTreeMap<usize, Fault>,
}

/// One row of the report.
pub(super) struct Scorecard<'a> {
    pub(super) program: &'a Program,
    pub(super) level: Level,
    pub(super) sections: Vec<Section>,
}

impl<'a> Scorecard<'a> {
    /// Has `program` sit the exam.
    pub(super) async fn sit(
        program: &'a Program,
        exam: &Exam,
        standard: Option<Level>,
        context: &Context,
    ) -> Result<Self, Error> {
        let mut bot = Bot::seeded(program, context, SEED).await?;
        let found = bot.functions().to_vec();
        let graded_by = program.homework().map(|homework| homework.graded_by(&found));
        // The functions' names are those of one assignment, and promise nothing in another game.
        let level = standard.unwrap_or(match graded_by {
            Some(BASIC) if exam.rules.game == GameKind::Stones => Level::Random,
            Some(ADVANCED) if exam.rules.game == GameKind::Stones => Level::Smart,
            _ => exam.ruleset.preset.level.into(),
        });
        graded_by.inspect(|function| bot.choose(function));
        let mut sections = vec![Section::new(level, None)];
        let is_unable = program.is_homework() && !bot.has_function();
        sections[0].fill(bot, exam, is_unable).await;
        if let Some(lesser) = found.iter().find(|&found| Some(found.as_str()) != graded_by) {
            let mut afresh = Bot::seeded(program, context, SEED).await?;
            afresh.choose(lesser);
            sections.push(Section::new(Level::Random, Some(lesser.clone())));
            sections[1].fill(afresh, exam, false).await;
        }
        Ok(Self { program, level, sections })
    }

    /// Says, in the faults that have been found, whose they are and what may lie behind them.
    pub(super) fn explain(&mut self, exam: &Exam) {
        let is_homework = self.program.is_homework();
        for section in &mut self.sections {
            if is_homework
                && section.returns_what_is_left(exam)
                && let Some(first) = section.faults.values_mut().next()
            {
                first.text = format!("{RETURNS_WHAT_IS_LEFT}: {}", first.text);
            }
            if let Some(name) = &section.lesser {
                for fault in section.faults.values_mut() {
                    fault.text = format!("{name}: {}", fault.text);
                }
            }
        }
    }

    /// Each fault, with its position's place in the exam.
    pub(super) fn faults(&self) -> impl Iterator<Item = (&usize, &Fault)> {
        self.sections.iter().flat_map(|section| &section.faults)
    }

    /// Whether it has no fault.
    pub(super) fn passed(&self) -> bool {
        self.faults().next().is_none()
    }
}

impl Section {
    fn new(level: Level, lesser: Option<String>) -> Self {
        Self { level, lesser, answers: Vec::new(), faults: BTreeMap::new() }
    }

    fn note(&mut self, exam: &Exam, index: usize, BotError { said, what, .. }: BotError) {
        let position = exam.ruleset.situation(&exam.positions[index]);
        let text = format!("with {position} it {what}");
        self.faults.entry(index).or_insert(Fault { said, text });
    }

    /// If `bot` `is_unable` to answer at all, its fault has nothing to do with the position.
    async fn fill(&mut self, mut bot: Bot, exam: &Exam, is_unable: bool) {
        let mut seen = HashSet::new();
        for round in 0..exam.rounds() {
            if round >= 2 && bot.spent() > ROUNDS_PATIENCE {
                break;
            }
            for (index, piles) in exam.positions.iter().enumerate() {
                if bot.spent() > EXAM_PATIENCE {
                    if round == 0 {
                        let what = "was stopped, having taken a minute to get this far".into();
                        self.note(exam, index, BotError::fatal("", what));
                    }
                    return;
                }
                match bot.ask(&exam.rules, piles, &exam.takes(index)).await {
                    Ok(reply) if seen.insert((index, reply.wish)) => {
                        self.answers.push((index, reply.wish, reply.said))
                    }
                    Ok(_) => {}
                    Err(BotError { said, what, .. }) if is_unable => {
                        self.faults.insert(index, Fault { said, text: format!("it {what}") });
                        return;
                    }
                    Err(error) if error.survived => self.note(exam, index, error),
                    Err(error) => return self.note(exam, index, error),
                }
            }
        }
        bot.dismiss().await;
    }

    /// Whether every answer is a move away from its pile, though some could be no move themselves.
    fn returns_what_is_left(&self, exam: &Exam) -> bool {
        let is_a_move = |index: usize, count: u32| match exam
            .takes(index)
            .now
            .first()
            .unwrap_or(&exam.rules.take)
        {
            Take::Any => count > 0,
            Take::UpTo(most) => (1..=*most).contains(&count),
            Take::List(counts) => counts.contains(&count),
        };
        let is_left = |(index, wish, _): &(usize, Wish, String)| {
            let pile = exam.positions[*index].first();
            pile.and_then(|pile| pile.checked_sub(wish.count))
                .is_some_and(|it| is_a_move(*index, it))
        };
        self.answers.iter().all(is_left)
            && self.answers.iter().any(|(index, wish, _)| !is_a_move(*index, wish.count))
    }
}
