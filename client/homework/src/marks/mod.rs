//! `grade --sheet`: marks each student of a class, and reports the marks.

mod decisions;
mod feedback;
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
pub use self::outputs::Outputs;
use self::row::Row;
use crate::context::Context;
use crate::error::Error;
use crate::handins::{Handin, Search};
use crate::marking::{Outcome, Sheet, mark};
use crate::report::Report;
use crate::submission::Task;

/// A class whose work has been found, and the sheet to mark it by.
pub struct Marking {
    sheet: Sheet,
    handins: Vec<Handin>,
    pages: Option<Pages>,
    decisions: Option<Arc<Decisions>>,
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
        let pages = outputs.feedback.as_deref().map(|folder| {
            Pages::prepare(folder, &handins)
                .map_err(|error| Error::Usage(unwritable(folder, &error)))
        });
        let pages = pages.transpose()?;
        outputs.check().map_err(Error::Usage)?;
        let open = |path| Decisions::open(path, outputs.separator, &handins, sheet.points());
        let decisions = outputs.decisions.as_deref().map(open).transpose().map_err(Error::Usage)?;
        Ok(Self { sheet, handins, pages, decisions: decisions.map(Arc::new), outputs })
    }

    /// Marks every student, and writes their feedback. A failed check is a shortfall.
    pub async fn mark(self, context: &Context) -> Result<Report, Error> {
        let Self { sheet, handins, pages, decisions, outputs } = self;
        let python = context.python().await?.clone();
        let total = handins.len();
        let checks = sheet.points();
        let decided = decisions.clone();
        let mark_one = async move |index: usize| {
            let handin = &handins[index];
            let mut marks = mark(&sheet, handin.read(), &python).await;
            if let Some(decided) = &decided {
                decided.apply(index, &mut marks);
            }
            let mut row = Row { student: handin.student.clone(), id: handin.id.clone(), marks };
            let written =
                pages.as_ref().map_or(Ok(()), |pages| pages.write(index, &sheet.title, &row));
            row.forget_transcripts();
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
        if let Some(decisions) = decisions {
            decisions.notices.iter().for_each(|notice| context.notice(notice));
            unsaved.extend(decisions.save(&rows).err());
        }
        let short = rows.iter().filter(|row| row.with(Outcome::Fail).next().is_some()).count();
        Ok(Report {
            lines: summary::lines(&checks, &rows, context.console),
            json: json!({"students": rows.iter().map(Row::to_json).collect::<Vec<_>>()}),
            rows: spreadsheet::cells(&checks, &rows, &outputs),
            unsaved: (!unsaved.is_empty()).then(|| Error::Unfinished(unsaved.join(" "))),
            shortfall: (short > 0).then(|| format!("{short} of {total} failed a check.")),
        })
    }
}

fn unwritable(folder: &Path, error: &io::Error) -> String {
    format!("Cannot write to {} ({error}); name another folder.", folder.display())
}
