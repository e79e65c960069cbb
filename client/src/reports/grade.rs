//! `grade`: asks programs about every position, and has the server judge their answers.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use futures_util::stream;
use nim_protocol::{
    Answer, ClientMessage, Level, MAX_ANSWERS, Rules, ServerMessage, Setup, Wish, printable,
};
use serde_json::{Value, json};

use super::table::table;
use crate::cli::Invocation;
use crate::failure::Failure;
use crate::net::{Connection, Identity};
use crate::programs::{Bot, Program};
use crate::{console, draw};

/// Enough that a few programs which hang do not keep the class waiting.
const AT_ONCE: usize = 16;
/// Each position is asked often enough to come to about this many questions...
const QUESTIONS: usize = 2_000;
/// ...within these bounds.
const FEWEST_ROUNDS: usize = 4;
const MOST_ROUNDS: usize = 60;
/// A slow program is asked no further round after this long, and is stopped after that long.
const ROUNDS_PATIENCE: Duration = Duration::from_secs(10);
const EXAM_PATIENCE: Duration = Duration::from_secs(60);
const MOST_POSITIONS: usize = 10_000;
const FAULTS_SHOWN: usize = 3;

struct Exam {
    rules: Rules,
    level: Level,
    sampled: bool,
    positions: Vec<Vec<u32>>,
    rounds: usize,
}

struct Fault {
    said: String,
    text: String,
}

/// One program's answers, and the faults found in them, by position.
struct Paper<'a> {
    program: &'a Program,
    level: Level,
    answers: Vec<(usize, Wish, String)>,
    faults: BTreeMap<usize, Fault>,
}

/// Grades each program, and fails if any fell short.
pub(crate) async fn grade(invocation: &Invocation) -> Result<(), Failure> {
    let mut first =
        Connection::open_or_embed(invocation.server.as_ref(), Identity::default()).await?;
    let exam = fetch_exam(&mut first, &invocation.setup).await?;
    if invocation.programs.iter().any(|program| matches!(program, Program::Homework { .. })) {
        console::notice(
            "This runs the students' code on this computer, with all of your rights and no sandbox.",
        );
    }
    let extent = if exam.sampled { "a fixed sample of" } else { "all" };
    console::notice(&exam.rules.summary);
    console::notice(&format!(
        "Asking about {extent} {} positions, up to {} times each.",
        exam.positions.len(),
        exam.rounds
    ));

    let total = invocation.programs.len();
    let mut exams = stream::iter(invocation.programs.iter().enumerate())
        .map(|(index, program)| {
            let level = invocation.level.or(program.promised_level()).unwrap_or(exam.level);
            let exam = &exam;
            async move { (index, examine(program, level, exam).await) }
        })
        .buffer_unordered(AT_ONCE);
    let mut papers = BTreeMap::new();
    while let Some((index, paper)) = exams.next().await {
        console::notice(&format!("[{}/{total}] {}", papers.len() + 1, paper.program.label()));
        papers.insert(index, paper);
    }
    let mut papers: Vec<Paper<'_>> = papers.into_values().collect();

    // The first connection has not answered pings meanwhile.
    let mut connection = Connection::open(first.address(), &first.identity).await?;
    judge(&mut connection, &invocation.setup, &exam, &mut papers).await?;
    super::print(invocation, || to_json(&papers, &exam), || to_lines(&papers, &exam))?;
    match papers.iter().filter(|paper| !paper.faults.is_empty()).count() {
        0 => Ok(()),
        short => Err(Failure::Unfinished(format!(
            "{short} of {total} fell short; the report shows where."
        ))),
    }
}

async fn fetch_exam(connection: &mut Connection, setup: &Setup) -> Result<Exam, Failure> {
    let (mut all, mut from) = (Vec::new(), 0);
    loop {
        let page = connection.ask(&ClientMessage::Exam { setup: setup.clone(), from }).await?;
        let ServerMessage::Exam { rules, level, sampled, positions, next } = page else { break };
        if positions.is_empty() || all.len() > MOST_POSITIONS {
            break;
        }
        all.extend(positions);
        let Some(next) = next else {
            let rounds = (QUESTIONS / all.len()).clamp(FEWEST_ROUNDS, MOST_ROUNDS);
            return Ok(Exam { rules, level, sampled, positions: all, rounds });
        };
        from = next;
    }
    Err(Failure::confused())
}

async fn examine<'a>(program: &'a Program, level: Level, exam: &Exam) -> Paper<'a> {
    let mut paper = Paper { program, level, answers: Vec::new(), faults: BTreeMap::new() };
    let mut fault = |index: usize, said: String, what: &str| {
        let text =
            format!("with {} it {what}", draw::position(exam.rules.game, &exam.positions[index]));
        paper.faults.entry(index).or_insert(Fault { said, text });
    };
    let mut bot = match Bot::start(program) {
        Ok(bot) => bot,
        Err(error) => {
            fault(0, error.said, &error.what);
            return paper;
        }
    };
    let (started, mut seen) = (Instant::now(), HashSet::new());
    for round in 0..exam.rounds {
        if round >= 2 && started.elapsed() > ROUNDS_PATIENCE {
            break;
        }
        for (index, piles) in exam.positions.iter().enumerate() {
            if started.elapsed() > EXAM_PATIENCE {
                if round == 0 {
                    fault(
                        index,
                        String::new(),
                        "was stopped, having taken a minute to get this far",
                    );
                }
                return paper;
            }
            match bot.ask(&exam.rules, piles).await {
                Ok(reply) if seen.insert((index, reply.wish)) => {
                    paper.answers.push((index, reply.wish, reply.said))
                }
                Ok(_) => {}
                Err(error) => {
                    fault(index, error.said, &error.what);
                    if !error.survived {
                        return paper;
                    }
                }
            }
        }
    }
    bot.dismiss().await;
    paper
}

/// Adds the server's verdicts to the papers. An answer that several gave is sent once.
async fn judge(
    connection: &mut Connection,
    setup: &Setup,
    exam: &Exam,
    papers: &mut [Paper<'_>],
) -> Result<(), Failure> {
    let mut verdicts: HashMap<(Level, usize, Wish), Option<String>> = HashMap::new();
    for paper in papers {
        let level = paper.level;
        let mut unjudged: Vec<(usize, Wish)> =
            paper.answers.iter().map(|&(index, wish, _)| (index, wish)).collect();
        unjudged.retain(|&(index, wish)| !verdicts.contains_key(&(level, index, wish)));
        for batch in unjudged.chunks(MAX_ANSWERS) {
            let answers = batch
                .iter()
                .map(|&(index, wish)| Answer { piles: exam.positions[index].clone(), wish })
                .collect();
            let question = ClientMessage::Judge { setup: setup.clone(), level, answers };
            let ServerMessage::Judged { faults } = connection.ask(&question).await? else {
                return Err(Failure::confused());
            };
            for (place, &(index, wish)) in (0..).zip(batch) {
                let text = faults
                    .iter()
                    .find(|fault| fault.index == place)
                    .map(|fault| fault.text.clone());
                verdicts.insert((level, index, wish), text);
            }
        }
        for (index, wish, said) in &paper.answers {
            if let Some(Some(text)) = verdicts.get(&(level, *index, *wish)) {
                paper
                    .faults
                    .entry(*index)
                    .or_insert_with(|| Fault { said: said.clone(), text: text.clone() });
            }
        }
    }
    Ok(())
}

fn to_json(papers: &[Paper<'_>], exam: &Exam) -> Value {
    let fault = |(index, fault): (&usize, &Fault)| json!({"piles": exam.positions[*index], "answer": fault.said, "reason": fault.text});
    let bot = |paper: &Paper<'_>| {
        json!({
            "command": paper.program.label(),
            "level": paper.level.to_string(),
            "passed": paper.faults.is_empty(),
            "positions": exam.positions.len(),
            "faults": paper.faults.iter().map(fault).collect::<Value>(),
        })
    };
    json!({"bots": papers.iter().map(bot).collect::<Value>(), "sampled": exam.sampled})
}

fn to_lines(papers: &[Paper<'_>], exam: &Exam) -> Vec<String> {
    let row = |paper: &Paper<'_>| {
        let result = if paper.faults.is_empty() {
            format!("passed all {}", exam.positions.len())
        } else {
            "FELL SHORT".into()
        };
        [paper.program.label(), paper.level.to_string(), result]
    };
    let mut rows = table(["Program", "Standard", "Result"], papers.iter().map(row)).into_iter();
    let mut lines: Vec<String> = rows.next().into_iter().collect();
    for (row, paper) in rows.zip(papers) {
        lines.push(row);
        lines.extend(
            paper
                .faults
                .values()
                .take(FAULTS_SHOWN)
                .map(|fault| format!("    {}", printable(&fault.text))),
        );
        if paper.faults.len() > FAULTS_SHOWN {
            lines.push(format!("    and {} more", paper.faults.len() - FAULTS_SHOWN));
        }
    }
    lines
}
