//! `grade --sheet`: marks each student of a class, and reports the marks.

mod feedback;
mod row;
mod spreadsheet;
mod summary;
mod workers;

use std::io;
use std::path::{Path, PathBuf};

use serde_json::json;

use self::feedback::Pages;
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
    feedback: Option<PathBuf>,
}

impl Marking {
    /// Finds the students under `paths`, and makes any folder for `feedback`. Neither that nor the
    /// file `csv` is taken for anyone's work.
    pub fn new(
        sheet: Sheet,
        paths: &[PathBuf],
        csv: Option<&Path>,
        feedback: Option<&Path>,
    ) -> Result<Self, Error> {
        let outputs = csv.into_iter().chain(feedback).map(PathBuf::from).collect();
        let handins = Search { task: Task::Game(&sheet.files), outputs }.find(paths)?;
        if let ([], [path, ..]) = (&handins[..], paths) {
            let path = path.display();
            return Err(Error::Usage(format!("There is nobody's work in {path}; check the path.")));
        }
        let pages = feedback.map(|folder| {
            Pages::prepare(folder, &handins)
                .map_err(|error| Error::Usage(unwritable(folder, &error)))
        });
        Ok(Self {
            pages: pages.transpose()?,
            sheet,
            handins,
            feedback: feedback.map(PathBuf::from),
        })
    }

    /// Marks every student, and writes their feedback. A failed check is a shortfall.
    pub async fn mark(self, context: &Context) -> Result<Report, Error> {
        let Self { sheet, handins, pages, feedback } = self;
        let python = context.python().await?.clone();
        let total = handins.len();
        let checks = sheet.points();
        let mark_one = async move |index: usize| {
            let handin = &handins[index];
            let marks = mark(&sheet, handin.read(), &python).await;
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
        let unwritten = feedback.zip(written.into_iter().find_map(Result::err));
        let short = rows.iter().filter(|row| row.with(Outcome::Fail).next().is_some()).count();
        Ok(Report {
            lines: summary::lines(&checks, &rows, context.console),
            json: json!({"students": rows.iter().map(Row::to_json).collect::<Vec<_>>()}),
            rows: spreadsheet::cells(&checks, &rows),
            unsaved: unwritten
                .map(|(folder, error)| Error::Unfinished(unwritable(&folder, &error))),
            shortfall: (short > 0).then(|| format!("{short} of {total} failed a check.")),
        })
    }
}

fn unwritable(folder: &Path, error: &io::Error) -> String {
    format!("Cannot write to {} ({error}); name another folder.", folder.display())
}
