//! `grade --sheet`: marks each student of a class, and reports the marks.

mod feedback;
mod row;
pub(super) mod spreadsheet;
mod summary;
mod workers;

use std::io;
use std::path::Path;

use nim_protocol::printable;
use serde_json::json;

use self::feedback::Pages;
use self::row::Row;
use crate::cli::{Invocation, Marking};
use crate::console;
use crate::failure::Failure;
use crate::handins::{Handin, Search};
use crate::marking::{Outcome, Sheet, Verdict, mark};
use crate::python::Python;

/// Marks every student, and fails if any of them failed a check.
pub(crate) async fn marks(marking: &Marking, invocation: &Invocation) -> Result<(), Failure> {
    let Marking { paths, csv, feedback, .. } = marking;
    if paths.is_empty() {
        let text = Sheet::text(&marking.sheet)?;
        return console::print(
            &text.lines().map(|line| printable(line) + "\n").collect::<String>(),
        );
    }
    let sheet = Sheet::load(&marking.sheet)?;
    let outputs = csv.iter().chain(feedback).cloned().collect();
    let handins = Search { required: &sheet.files, outputs, skip_helpers: true }.find(paths)?;
    if handins.is_empty() {
        return Err(Failure::Usage(format!(
            "There is nobody's work in {}; check the path.",
            paths[0].display()
        )));
    }
    let pages = feedback.as_deref().map(|folder| {
        Pages::prepare(folder, &handins)
            .map_err(|error| Failure::Usage(cannot_write(folder, &error)))
    });
    let pages = pages.transpose()?;
    if let Some(path) = csv {
        spreadsheet::prepare(path).map_err(|error| Failure::Usage(cannot_write(path, &error)))?;
    }
    let python = Python::find(invocation.sandboxed).await?;
    if let Some(warning) = python.warning() {
        console::notice(&warning);
    }

    let total = handins.len();
    let checks = sheet.points();
    let mark_one = async move |index: usize| {
        let handin = &handins[index];
        let mut row = Row::new(handin, &sheet, verdicts(handin, &sheet, &python).await);
        let written = pages.as_ref().map_or(Ok(()), |pages| pages.write(index, &sheet.title, &row));
        row.forget_transcripts();
        (row, written)
    };
    let progress =
        |done, (row, _): &(Row, _)| console::notice(&format!("[{done}/{total}] {}", row.student));
    let (rows, written): (Vec<Row>, Vec<io::Result<()>>) =
        workers::run(total, mark_one, progress).await?.into_iter().unzip();

    // The marks are shown even if they could not be saved, and saved even if nobody reads them.
    let unsaved = csv
        .as_deref()
        .and_then(|path| Some((path, spreadsheet::write(path, &checks, &rows).err()?)));
    let unwritten = feedback.as_deref().zip(written.into_iter().find_map(Result::err));
    let printed = super::print(
        invocation,
        || json!({"students": rows.iter().map(Row::to_json).collect::<Vec<_>>()}),
        || summary::lines(&checks, &rows),
    );
    unsaved
        .or(unwritten)
        .map_or(printed, |(path, error)| Err(Failure::Unfinished(cannot_write(path, &error))))?;
    match rows.iter().filter(|row| row.with(Outcome::Fail).next().is_some()).count() {
        0 => Ok(()),
        short => Err(Failure::Unfinished(format!("{short} of {total} failed a check."))),
    }
}

/// The sentence for a report that cannot be saved.
pub(super) fn cannot_write(path: &Path, error: &io::Error) -> String {
    let path = path.display();
    match error.kind() {
        io::ErrorKind::NotFound => {
            format!("Cannot write to {path}, since its folder does not exist; make that first.")
        }
        _ => format!("Cannot write to {path} ({error}); name another, or close it if it is open."),
    }
}

async fn verdicts(handin: &Handin, sheet: &Sheet, python: &Python) -> Vec<Verdict> {
    let (mut work, checks) = (handin.read(), sheet.points());
    work.restore_names(&sheet.files);
    if work.python.is_empty() {
        let why = format!("There is no Python to run: {}.", work.found());
        let is_readable = work.trouble.is_some() || !work.others.is_empty();
        let verdict = |(check, _): &(&str, u32)| match *check != "runs" && is_readable {
            true => Verdict::unsure(&why),
            false => Verdict::fail(&why),
        };
        return checks.iter().map(verdict).collect();
    }
    let own: Vec<String> = work.python.into_keys().collect();
    let workspace = python.workspace(&work.files);
    drop(work.files);
    match workspace {
        Ok(workspace) => mark(sheet, &workspace, &own).await,
        Err(error) => vec![
            Verdict::unsure(format!("It could not be copied to be run ({error})."));
            checks.len()
        ],
    }
}
