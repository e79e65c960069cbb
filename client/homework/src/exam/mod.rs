//! `grade`: asks programs about every position, and has the server judge their answers.

mod paper;

use std::collections::{BTreeMap, HashMap};

use futures_util::StreamExt;
use futures_util::stream;
use nim_protocol::{
    Answer, ClientMessage, Level, MAX_ANSWERS, Rules, ServerMessage, Setup, Wish, printable,
};
use serde_json::{Value, json};

use self::paper::{Fault, Paper};
use crate::cli::Invocation;
use crate::columns::table;
use crate::console;
use crate::failure::Failure;
use crate::net::{Connection, Identity, Role};
use crate::programs::{self, Program};

/// Enough that a few programs which hang do not keep the class waiting.
const AT_ONCE: usize = 16;
/// Each position is asked often enough to come to about this many questions...
const QUESTIONS: usize = 2_000;
/// ...within these bounds.
const FEWEST_ROUNDS: usize = 4;
const MOST_ROUNDS: usize = 60;
const MOST_POSITIONS: usize = 10_000;
const FAULTS_SHOWN: usize = 3;

struct Exam {
    rules: Rules,
    level: Level,
    sampled: bool,
    positions: Vec<Vec<u32>>,
    rounds: usize,
}

/// Grades each program, and fails if any fell short.
pub(crate) async fn grade(invocation: &Invocation) -> Result<(), Failure> {
    let server = invocation.server.as_ref();
    let nobody = server.map(|_| Identity::nobody(&invocation.data, Role::Stranger));
    let mut first = Connection::open_or_embed(server, nobody.unwrap_or_default()).await?;
    let exam = fetch_exam(&mut first, &invocation.setup).await?;
    if invocation.programs.iter().any(|program| matches!(program, Program::Homework(_)))
        && programs::python(invocation.sandboxed).await?.warning().is_none()
    {
        console::notice("This runs the students' code on this computer, in a sandbox.");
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
            let exam = &exam;
            async move { (index, Paper::sit(program, exam, invocation).await) }
        })
        .buffer_unordered(AT_ONCE);
    let mut papers = BTreeMap::new();
    while let Some((index, paper)) = exams.next().await {
        let paper = paper?;
        console::notice(&format!("[{}/{total}] {}", papers.len() + 1, paper.program.label()));
        papers.insert(index, paper);
    }
    let mut papers: Vec<Paper<'_>> = papers.into_values().collect();
    let files: Vec<_> = papers.iter().map(Paper::file).collect();
    let mut asides = programs::asides(&files).into_iter();
    papers.retain(|_| asides.next() == Some(false));
    let total = papers.len();

    // The first connection has not answered pings meanwhile.
    let mut connection = Connection::open(first.address(), &first.identity).await?;
    judge(&mut connection, &invocation.setup, &exam, &mut papers).await?;
    papers.iter_mut().for_each(|paper| paper.explain(&exam));
    super::print(invocation, || to_json(&papers, &exam), || to_lines(&papers, &exam))?;
    match papers.iter().filter(|paper| !paper.passed()).count() {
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

/// Adds the server's verdicts to the papers. An answer that several gave is sent once.
async fn judge(
    connection: &mut Connection,
    setup: &Setup,
    exam: &Exam,
    papers: &mut [Paper<'_>],
) -> Result<(), Failure> {
    let mut verdicts: HashMap<(Level, usize, Wish), Option<String>> = HashMap::new();
    for section in papers.iter_mut().flat_map(|paper| &mut paper.sections) {
        let level = section.level;
        let mut unjudged: Vec<(usize, Wish)> =
            section.answers.iter().map(|&(index, wish, _)| (index, wish)).collect();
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

fn to_json(papers: &[Paper<'_>], exam: &Exam) -> Value {
    let fault = |(index, fault): (&usize, &Fault)| json!({"piles": exam.positions[*index], "answer": fault.said, "reason": fault.text});
    let bot = |paper: &Paper<'_>| {
        json!({
            "command": paper.program.label(),
            "level": paper.level.to_string(),
            "passed": paper.passed(),
            "positions": exam.positions.len(),
            "faults": paper.faults().map(fault).collect::<Value>(),
        })
    };
    json!({"bots": papers.iter().map(bot).collect::<Value>(), "sampled": exam.sampled})
}

fn to_lines(papers: &[Paper<'_>], exam: &Exam) -> Vec<String> {
    let row = |paper: &Paper<'_>| {
        let result = if paper.passed() {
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
                .faults()
                .take(FAULTS_SHOWN)
                .map(|(_, fault)| format!("    {}", printable(&fault.text))),
        );
        if paper.faults().count() > FAULTS_SHOWN {
            lines.push(format!("    and {} more", paper.faults().count() - FAULTS_SHOWN));
        }
    }
    lines
}
