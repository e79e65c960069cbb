//! `grade`: asks programs about every position, and has the server judge their answers.

mod scorecard;

use std::collections::{BTreeMap, HashMap};

use futures_util::StreamExt;
use futures_util::stream;
use nim_protocol::{Answer, Level, MAX_ANSWERS, Rules, Wish, printable};
use serde_json::{Value, json};

use self::scorecard::{Fault, Scorecard};
use crate::context::{Console, Context};
use crate::error::Error;
use crate::programs::Program;
use crate::report::Report;

/// Enough that a few programs which hang do not keep the class waiting.
const AT_ONCE: usize = 16;
/// Each position is asked often enough to come to about this many questions...
const QUESTIONS: usize = 2_000;
/// ...within these bounds.
const FEWEST_ROUNDS: usize = 4;
const MOST_ROUNDS: usize = 60;
const FAULTS_SHOWN: usize = 3;

/// The positions that a server wants programs to be asked about.
pub struct Exam {
    /// The game's rules.
    pub rules: Rules,
    /// The standard that suits the game.
    pub level: Level,
    /// Whether the game has more positions than these.
    pub sampled: bool,
    /// The piles of each.
    pub positions: Vec<Vec<u32>>,
}

/// What the programs answered, yet to be judged.
pub struct Answers<'a> {
    exam: &'a Exam,
    console: Console,
    cards: Vec<Scorecard<'a>>,
}

impl Exam {
    /// Asks each of `programs`, which are held to `standard` if there is one.
    pub async fn ask<'a>(
        &'a self,
        programs: &'a [Program],
        standard: Option<Level>,
        context: &Context,
    ) -> Result<Answers<'a>, Error> {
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

        let total = programs.len();
        let mut exams = stream::iter(programs.iter().enumerate())
            .map(|(index, program)| async move {
                (index, Scorecard::sit(program, self, standard, context).await)
            })
            .buffer_unordered(AT_ONCE);
        let mut cards = BTreeMap::new();
        while let Some((index, card)) = exams.next().await {
            let card = card?;
            context.notice(&format!("[{}/{total}] {}", cards.len() + 1, card.program.label()));
            cards.insert(index, card);
        }
        Ok(Answers { exam: self, console: context.console, cards: cards.into_values().collect() })
    }

    fn rounds(&self) -> usize {
        (QUESTIONS / self.positions.len().max(1)).clamp(FEWEST_ROUNDS, MOST_ROUNDS)
    }
}

impl Answers<'_> {
    /// Has `find_faults` judge the answers, as many at a time as one message holds.
    pub async fn judge<E>(
        self,
        find_faults: impl AsyncFnMut(Level, Vec<Answer>) -> Result<Vec<nim_protocol::Fault>, E>,
    ) -> Result<Report, E> {
        let Self { exam, console, mut cards } = self;
        judge(find_faults, exam, &mut cards).await?;
        cards.iter_mut().for_each(|card| card.explain(exam));
        let (short, total) = (cards.iter().filter(|card| !card.passed()).count(), cards.len());
        Ok(Report {
            lines: to_lines(&cards, exam, console),
            json: to_json(&cards, exam),
            shortfall: (short > 0)
                .then(|| format!("{short} of {total} fell short; the report shows where.")),
            ..Report::default()
        })
    }
}

/// Adds the server's verdicts to the cards. An answer that several gave is sent once.
async fn judge<E>(
    mut find_faults: impl AsyncFnMut(Level, Vec<Answer>) -> Result<Vec<nim_protocol::Fault>, E>,
    exam: &Exam,
    cards: &mut [Scorecard<'_>],
) -> Result<(), E> {
    let mut verdicts: HashMap<(Level, usize, Wish), Option<String>> = HashMap::new();
    for section in cards.iter_mut().flat_map(|card| &mut card.sections) {
        let level = section.level;
        let mut unjudged: Vec<(usize, Wish)> =
            section.answers.iter().map(|&(index, wish, _)| (index, wish)).collect();
        unjudged.retain(|&(index, wish)| !verdicts.contains_key(&(level, index, wish)));
        for batch in unjudged.chunks(MAX_ANSWERS) {
            let answers = batch
                .iter()
                .map(|&(index, wish)| Answer { piles: exam.positions[index].clone(), wish })
                .collect();
            let faults = find_faults(level, answers).await?;
            for (place, &(index, wish)) in (0..).zip(batch) {
                let text = faults
                    .iter()
                    .find(|fault| fault.index == place)
                    .map(|fault| fault.text.clone());
                verdicts.insert((level, index, wish), text);
            }
        }
        for (index, wish, said) in &section.answers {
            if let Some(Some(text)) = verdicts.get(&(level, *index, *wish)) {
                section
                    .faults
                    .entry(*index)
                    .or_insert_with(|| Fault { said: said.clone(), text: text.clone() });
            }
        }
    }
    Ok(())
}

fn to_json(cards: &[Scorecard<'_>], exam: &Exam) -> Value {
    let fault = |(index, fault): (&usize, &Fault)| json!({"piles": exam.positions[*index], "answer": fault.said, "reason": fault.text});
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

fn to_lines(cards: &[Scorecard<'_>], exam: &Exam, console: Console) -> Vec<String> {
    let row = |card: &Scorecard<'_>| {
        let result = if card.passed() {
            format!("passed all {}", exam.positions.len())
        } else {
            "FELL SHORT".into()
        };
        [card.program.label(), card.level.to_string(), result]
    };
    let mut rows =
        console.columns(["Program", "Standard", "Result"], cards.iter().map(row)).into_iter();
    let mut lines: Vec<String> = rows.next().into_iter().collect();
    for (row, card) in rows.zip(cards) {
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
