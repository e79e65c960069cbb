//! `grade --sheet`: marks each student of a class, and reports the marks.

mod decisions;
mod feedback;
mod gradebook;
mod gradescope;
mod outputs;
mod row;
mod spreadsheet;
mod summary;
mod workers;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::json;

use self::decisions::Decisions;
use self::feedback::Pages;
use self::gradebook::Gradebook;
pub use self::outputs::Outputs;
use self::row::Row;
use crate::context::Context;
use crate::error::Error;
use crate::handins::{Handin, Search};
use crate::marking::{Outcome, Sheet, mark};
use crate::report::Report;
use crate::saving;
use crate::submission::Task;

/// A class whose work has been found, and the sheet to mark it by.
pub struct Marking {
    sheet: Sheet,
    handins: Vec<Handin>,
    pages: Option<Pages>,
    decisions: Option<Arc<Decisions>>,
    gradebook: Option<Gradebook>,
    outputs: Outputs,
}

impl Marking {
    /// Finds the students under `paths`, reads any decisions, and checks that `outputs` can be written.
    pub fn new(sheet: Sheet, paths: &[PathBuf], outputs: Outputs) -> Result<Self, Error> {
        let handins =
            Search { task: Task::Game(&sheet.files), outputs: outputs.paths() }.find(paths)?;
        if let ([], [path, ..]) = (&handins[..], paths) {
            let path = path.display();
            return Err(Error::Usage(format!("There is nobody's work in {path}; check the path.")));
        }
        if let (Some(_), [first, second, ..]) = (&outputs.gradescope, &handins[..]) {
            return Err(Error::Usage(format!(
                "--gradescope is for one student, but this is the work of {}, such as {} and {}; name one's files.",
                handins.len(),
                first.student,
                second.student
            )));
        }
        let plan = |path| Gradebook::plan(path, &sheet.title, &handins);
        let gradebook = outputs.gradebook.as_deref().map(plan).transpose().map_err(Error::Usage)?;
        let pages = outputs.feedback.as_deref().map(|folder| {
            Pages::prepare(folder, &handins)
                .map_err(|error| Error::Usage(unwritable(folder, &error)))
        });
        let pages = pages.transpose()?;
        outputs.check().map_err(Error::Usage)?;
        let open = |path| Decisions::open(path, outputs.separator, &handins, sheet.points());
        let decisions = outputs.decisions.as_deref().map(open).transpose().map_err(Error::Usage)?;
        Ok(Self { sheet, handins, pages, decisions: decisions.map(Arc::new), gradebook, outputs })
    }

    /// Marks every student, and writes the outputs. A failed check is a shortfall, except to Gradescope.
    pub async fn mark(self, context: &Context) -> Result<Report, Error> {
        let Self { sheet, handins, pages, decisions, gradebook, outputs } = self;
        let python = context.python().await?.clone();
        let total = handins.len();
        let checks = sheet.points();
        let (decided, is_for_gradescope) = (decisions.clone(), outputs.gradescope.is_some());
        let mark_one = async move |index: usize| {
            let handin = &handins[index];
            let mut submission = handin.read();
            let notes = std::mem::take(&mut submission.notes);
            let mut marks = mark(&sheet, submission, &python).await;
            if let Some(decided) = &decided {
                decided.apply(index, &mut marks);
            }
            let mut row = Row {
                student: handin.student.clone(),
                id: handin.id.clone(),
                late: handin.late,
                notes,
                marks,
            };
            let written =
                pages.as_ref().map_or(Ok(()), |pages| pages.write(index, &sheet.title, &row));
            if !is_for_gradescope {
                row.forget_transcripts();
            }
            (row, written)
        };
        let progress = |done, (row, _): &(Row, _)| {
            context.notice(&format!("[{done}/{total}] {}", row.student))
        };
        let (rows, written): (Vec<Row>, Vec<io::Result<()>>) =
            workers::run(total, mark_one, progress).await?.into_iter().unzip();
        let unwritten = outputs.feedback.as_ref().zip(written.into_iter().find_map(Result::err));
        let mut unsaved =
            Vec::from_iter(unwritten.map(|(folder, error)| unwritable(folder, &error)));
        for Row { student, notes, .. } in &rows {
            notes.iter().for_each(|note| context.notice(&format!("{student}: {note}")));
        }
        if let Some(decisions) = decisions {
            decisions.notices.iter().for_each(|notice| context.notice(notice));
            unsaved.extend(decisions.save(&rows).err());
        }
        match gradebook.map_or(Ok(Vec::new()), |gradebook| gradebook.save(&rows)) {
            Ok(notices) => notices.iter().for_each(|notice| context.notice(notice)),
            Err(why) => unsaved.push(why),
        }
        if let (Some(path), [row]) = (&outputs.gradescope, &rows[..]) {
            let results = format!("{:#}\n", gradescope::results(row));
            unsaved.extend(saving::save(path, results.as_bytes()).err());
        }
        let short = rows.iter().filter(|row| row.with(Outcome::Fail).next().is_some()).count();
        Ok(Report {
            lines: summary::lines(&checks, &rows, context.console),
            json: json!({"students": rows.iter().map(Row::to_json).collect::<Vec<_>>()}),
            rows: spreadsheet::cells(&checks, &rows, &outputs),
            unsaved: (!unsaved.is_empty()).then(|| Error::Unfinished(unsaved.join(" "))),
            shortfall: (short > 0 && !is_for_gradescope)
                .then(|| format!("{short} of {total} failed a check.")),
        })
    }
}

fn unwritable(folder: &Path, error: &io::Error) -> String {
    format!("Cannot write to {} ({error}); name another folder.", folder.display())
}
