//! `grade` and `league`: has `nim_homework` do the work, and shows and saves what it reports.

use std::path::Path;

use nim_homework::{Exam, League, Report, Sheet};
use nim_protocol::{Setup, printable};

use super::spreadsheet::{self, cannot_write};
use super::text;
use crate::commands::{Invocation, Marking};
use crate::console;
use crate::failure::Failure;
use crate::net::{Connection, Identity, Role, question};

const MOST_POSITIONS: usize = 10_000;
const MOST_SHEET_BYTES: u64 = 64 * 1024;

/// Grades each program, and fails if any fell short.
pub(crate) async fn grade(invocation: &Invocation) -> Result<(), Failure> {
    let Invocation { server, setup, programs, level, homework, .. } = invocation;
    let nobody = server.as_ref().map(|_| Identity::nobody(&invocation.data, Role::Stranger));
    let mut first = Connection::open_or_embed(server.as_ref(), nobody.unwrap_or_default()).await?;
    let exam = fetch_exam(&mut first, setup).await?;
    let answers = exam.ask(programs, *level, homework).await?;
    // The first connection has not answered pings meanwhile.
    let mut connection = Connection::open(first.address(), &first.identity).await?;
    let find_faults = async |level, answers| {
        connection.ask(question::faults(setup.clone(), level, answers)).await
    };
    show(answers.judge(find_faults).await?, None, invocation)
}

async fn fetch_exam(connection: &mut Connection, setup: &Setup) -> Result<Exam, Failure> {
    let (mut all, mut from) = (Vec::new(), 0);
    loop {
        let (rules, level, sampled, (positions, next)) =
            connection.ask(question::exam(setup.clone(), from)).await?;
        if positions.is_empty() || all.len() > MOST_POSITIONS {
            return Err(Failure::confused());
        }
        all.extend(positions);
        let Some(next) = next else { return Ok(Exam { rules, level, sampled, positions: all }) };
        from = next;
    }
}

/// Marks every student, and fails if any of them failed a check.
pub(crate) async fn marks(marking: &Marking, invocation: &Invocation) -> Result<(), Failure> {
    let Marking { sheet: name, paths, csv, feedback } = marking;
    let text = sheet_text(name)?;
    if paths.is_empty() {
        return console::print(
            &text.lines().map(|line| printable(line) + "\n").collect::<String>(),
        );
    }
    let sheet = Sheet::parse(&text).map_err(|why| {
        Failure::Usage(format!("The sheet {} will not do: {why}.", name.display()))
    })?;
    let marking = nim_homework::Marking::new(sheet, paths, csv.as_deref(), feedback.as_deref())?;
    prepare(csv.as_deref())?;
    show(marking.mark(&invocation.homework).await?, csv.as_deref(), invocation)
}

/// The text of the built-in sheet with this name, or else of the file.
fn sheet_text(name: &Path) -> Result<String, Failure> {
    if let Some(text) = Sheet::built_in(name) {
        return Ok(text.into());
    }
    let bytes = text::read_up_to(name, MOST_SHEET_BYTES).map_err(|error| {
        let name = name.display();
        Failure::Usage(format!(
            "Cannot read the sheet {name} ({error}); name stones, balls or a TOML file."
        ))
    })?;
    Ok(text::decode(&bytes))
}

/// Plays the league and reports it.
pub(crate) async fn league(invocation: &Invocation) -> Result<(), Failure> {
    let Invocation { programs, setup, seed, homework, csv, .. } = invocation;
    let league = League::new(programs, setup, *seed, homework).await?;
    prepare(csv.as_deref())?;
    show(league.play().await, csv.as_deref(), invocation)
}

/// Refuses a file that cannot be written before the work, and not after it.
fn prepare(csv: Option<&Path>) -> Result<(), Failure> {
    let Some(path) = csv else { return Ok(()) };
    spreadsheet::prepare(path).map_err(|error| Failure::Usage(cannot_write(path, &error)))
}

/// A report is shown even if it could not be saved, and saved even if nobody reads it.
fn show(report: Report, csv: Option<&Path>, invocation: &Invocation) -> Result<(), Failure> {
    let saved = csv.map_or(Ok(()), |path| {
        spreadsheet::write(path, &report.rows)
            .map_err(|error| Failure::Unfinished(cannot_write(path, &error)))
    });
    let printed = super::report::print(invocation, || report.json, || report.lines);
    saved.and(report.unsaved.map_or(printed, |error| Err(error.into())))?;
    report.shortfall.map_or(Ok(()), |sentence| Err(Failure::Unfinished(sentence)))
}
