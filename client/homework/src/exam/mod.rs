//! `grade`: asks programs about every position, and judges their answers.

mod scorecard;
mod titles;

use std::collections::{BTreeMap, HashMap};

use futures_util::StreamExt;
use futures_util::stream;
use nim_protocol::{Level, PileRule, Rules, Setup, Takes, printable};
use nim_rules::{Asked, Position, Ruleset, Solver, exam};
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use self::scorecard::{Fault, Scorecard};
use crate::context::{Console, Context};
use crate::error::Error;
use crate::programs::Program;
use crate::report::{Report, takes_json};

/// Enough that a few programs which hang do not keep the class waiting.
const AT_ONCE: usize = 16;
/// Each position is asked often enough to come to about this many questions...
const QUESTIONS: usize = 2_000;
/// ...within these bounds.
const FEWEST_ROUNDS: usize = 4;
const MOST_ROUNDS: usize = 60;
const FAULTS_SHOWN: usize = 3;
/// A name that is wider than this has a line to itself, so that the columns stay straight.
const NAME_WIDTH: usize = 40;

/// The positions that programs are asked about.
pub struct Exam {
    rules: Rules,
    ruleset: Ruleset,
    /// Whether the game has more positions than these.
    sampled: bool,
    positions: Vec<Position>,
}

impl Exam {
    /// The exam in the game of `setup`.
    pub fn new(setup: &Setup, pile_rules: &[PileRule]) -> Result<Self, Error> {
        let ruleset =
            Ruleset::for_game(Asked(setup, pile_rules)).map_err(|why| Error::Usage(why.0))?;
        let exam::Exam { positions, sampled } = exam::set(&ruleset);
        Ok(Self { rules: ruleset.to_wire(), ruleset, sampled, positions })
    }

    /// Asks each of `programs`, and holds it to `standard` or else to the game's own.
    pub async fn grade(
        &self,
        programs: &[Program],
        standard: Option<Level>,
        context: &Context,
    ) -> Result<Report, Error> {
        programs.iter().try_for_each(|program| program.require_fit_for(self.rules.game))?;
        if programs.iter().any(Program::is_homework) && context.python().await?.warning().is_none()
        {
            context.notice("This runs the students' code on this computer, in a sandbox.");
        }
        let extent = if self.sampled { "a fixed sample of" } else { "all" };
        context.notice(&self.rules.summary);
        context.notice(&format!(
            "Asking about {extent} {} positions, up to {} times each.",
            self.positions.len(),
            self.rounds()
        ));

        let (total, titles) = (programs.len(), titles::titles(programs));
        let mut exams = stream::iter(programs.iter().enumerate())
            .map(|(index, program)| async move {
                (index, Scorecard::sit(program, self, standard, context).await)
            })
            .buffer_unordered(AT_ONCE);
        let mut cards = BTreeMap::new();
        while let Some((index, card)) = exams.next().await {
            let card = card?;
            context.notice(&format!("[{}/{total}] {}", cards.len() + 1, titles[index]));
            cards.insert(index, card);
        }
        let mut cards: Vec<_> = cards.into_values().collect();
        self.judge(&mut cards)?;
        cards.iter_mut().for_each(|card| card.explain(self));
        let short = cards.iter().filter(|card| !card.passed()).count();
        Ok(Report {
            lines: to_lines(&cards, &titles, self, context.console),
            json: to_json(&cards, self),
            shortfall: (short > 0)
                .then(|| format!("{short} of {total} fell short; the report shows where.")),
            ..Report::default()
        })
    }

    fn rounds(&self) -> usize {
        (QUESTIONS / self.positions.len().max(1)).clamp(FEWEST_ROUNDS, MOST_ROUNDS)
    }

    fn takes(&self, index: usize) -> Takes {
        self.positions[index].takes(&self.ruleset).unwrap_or_default()
    }

    /// Notes on each card the first answer that falls short in each position.
    fn judge(&self, cards: &mut [Scorecard<'_>]) -> Result<(), Error> {
        let (rules, mut solvers) = (&self.ruleset, HashMap::new());
        for section in cards.iter_mut().flat_map(|card| &mut card.sections) {
            let level =
                nim_rules::Level::try_from(section.level).map_err(|why| Error::Usage(why.0))?;
            for &(index, wish, ref said) in &section.answers {
                let piles = &self.positions[index];
                let solver = solvers.entry(index).or_insert_with(|| Solver::new(rules, piles));
                if let Some(text) = exam::fault(rules, solver, level, piles, wish) {
                    section.faults.entry(index).or_insert(Fault { said: said.clone(), text });
                }
            }
        }
        Ok(())
    }
}

fn to_json(cards: &[Scorecard<'_>], exam: &Exam) -> Value {
    let fault = |(&index, fault): (&usize, &Fault)| {
        let piles = &exam.positions[index];
        let mut json = json!({"piles": piles[..], "answer": fault.said, "reason": fault.text});
        if let Some(takes) = takes_json(&exam.ruleset, piles) {
            json["takes"] = takes;
        }
        json
    };
    let bot = |card: &Scorecard<'_>| {
        json!({
            "command": card.program.label(),
            "level": card.level.to_string(),
            "passed": card.passed(),
            "positions": exam.positions.len(),
            "faults": card.faults().map(fault).collect::<Value>(),
        })
    };
    json!({"bots": cards.iter().map(bot).collect::<Value>(), "sampled": exam.sampled})
}

fn to_lines(
    cards: &[Scorecard<'_>],
    titles: &[String],
    exam: &Exam,
    console: Console,
) -> Vec<String> {
    let fits = |title: &str| printable(title).width() <= NAME_WIDTH;
    let row = |(card, title): (&Scorecard<'_>, &String)| {
        let result = if card.passed() {
            format!("passed all {}", exam.positions.len())
        } else {
            "FELL SHORT".into()
        };
        [if fits(title) { title.clone() } else { String::new() }, card.level.to_string(), result]
    };
    let mut rows = console
        .columns(["Program", "Standard", "Result"], cards.iter().zip(titles).map(row))
        .into_iter();
    let mut lines: Vec<String> = rows.next().into_iter().collect();
    for ((row, card), title) in rows.zip(cards).zip(titles) {
        lines.extend((!fits(title)).then(|| printable(title)));
        lines.push(row);
        lines.extend(
            card.faults()
                .take(FAULTS_SHOWN)
                .map(|(_, fault)| format!("    {}", printable(&fault.text))),
        );
        if card.faults().count() > FAULTS_SHOWN {
            lines.push(format!("    and {} more", card.faults().count() - FAULTS_SHOWN));
        }
    }
    lines
}
