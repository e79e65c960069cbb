//! `grade --sheet`: marks each student of a class, and reports the marks.

mod advice;
mod bundle;
mod decisions;
mod evidence;
mod feedback;
mod gradebook;
mod gradescope;
mod outputs;
mod page;
mod reason;
mod remarks;
mod row;
mod spreadsheet;
mod summary;
mod system;
mod workers;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::json;

use self::decisions::Decisions;
use self::feedback::Feedback;
use self::gradebook::Gradebook;
pub use self::outputs::Outputs;
use self::row::Row;
use crate::context::Context;
use crate::error::Error;
use crate::handins::{Handin, Search};
use crate::marking::{Sheet, mark};
use crate::report::Report;
use crate::saving;
use crate::submission::{Submission, Task};

/// A class whose work has been found, and the sheet to mark it by.
pub struct Marking {
    sheet: Sheet,
    handins: Vec<Handin>,
    feedback: Option<Arc<Feedback>>,
    decisions: Option<Arc<Decisions>>,
    gradebook: Option<Gradebook>,
    outputs: Outputs,
}

impl Marking {
    /// Finds the students under `paths`, reads any decisions, and checks that `outputs` can be written.
    pub fn new(sheet: Sheet, paths: &[PathBuf], outputs: Outputs) -> Result<Self, Error> {
        let search = || Search { task: Task::Game(&sheet.files), outputs: outputs.paths() };
        let handins = match outputs.gradescope {
            Some(_) => gradescope::student(search, paths)?,
            None => search().find(paths)?,
        };
        if let ([], [path, ..]) = (&handins[..], paths) {
            let path = path.display();
            return Err(Error::Usage(format!("There is nobody's work in {path}; check the path.")));
        }
        let plan = |path| Gradebook::plan(path, &sheet.title, &handins);
        let gradebook = outputs.gradebook.as_deref().map(plan).transpose().map_err(Error::Usage)?;
        let prepare = |path| Feedback::prepare(path, &handins).map(Arc::new);
        let feedback =
            outputs.feedback.as_deref().map(prepare).transpose().map_err(Error::Usage)?;
        outputs.check().map_err(Error::Usage)?;
        let open = |path| Decisions::open(path, outputs.separator, &handins, sheet.points());
        let decisions = outputs.decisions.as_deref().map(open).transpose().map_err(Error::Usage)?;
        Ok(Self {
            sheet,
            handins,
            feedback,
            decisions: decisions.map(Arc::new),
            gradebook,
            outputs,
        })
    }

    /// Marks every student, and writes the outputs. Any lost point is a shortfall, except to Gradescope.
    pub async fn mark(self, context: &Context) -> Result<Report, Error> {
        let Self { sheet, handins, feedback, decisions, gradebook, outputs } = self;
        let python = context.python().await?.clone();
        let total = handins.len();
        let checks = sheet.points();
        let (decided, is_for_gradescope) = (decisions.clone(), outputs.gradescope.is_some());
        let gathering = feedback.clone();
        let is_code_quoted = feedback.is_some() || is_for_gradescope;
        let goes_back =
            gradebook.is_some() || matches!(feedback.as_deref(), Some(Feedback::Zip(_)));
        let doubt = goes_back.then(|| system::doubt(&handins)).flatten();
        let mark_one = async move |index: usize| {
            let handin = &handins[index];
            let mut submission = handin.read();
            submission.restore_names(&sheet.files);
            let notes = std::mem::take(&mut submission.notes);
            let code = if is_code_quoted { own_code(&submission) } else { BTreeMap::new() };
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
                code,
            };
            let written = gathering.as_ref().map_or(Ok(()), |it| it.add(index, &sheet.title, &row));
            if !is_for_gradescope {
                row.forget_evidence();
            }
            (row, written)
        };
        let progress = |done, (row, _): &(Row, _)| {
            context.notice(&format!("[{done}/{total}] {}", row.student))
        };
        let (rows, written): (Vec<Row>, Vec<Result<(), String>>) =
            workers::run(total, mark_one, progress).await?.into_iter().unzip();
        let mut unsaved = Vec::from_iter(written.into_iter().find_map(Result::err));
        for Row { student, notes, .. } in &rows {
            notes.iter().for_each(|note| context.notice(&format!("{student}: {note}")));
        }
        if let Some(decisions) = decisions {
            decisions.notices.iter().for_each(|notice| context.notice(notice));
            unsaved.extend(decisions.save(&rows).err());
        }
        let saved = [gradebook.map(|it| it.save(&rows)), feedback.map(|it| it.finish())];
        for outcome in saved.into_iter().flatten() {
            match outcome {
                Ok(notices) => notices.iter().for_each(|notice| context.notice(notice)),
                Err(why) => unsaved.push(why),
            }
        }
        doubt.inspect(|doubt| context.notice(doubt));
        let mut json = json!({"students": rows.iter().map(Row::to_json).collect::<Vec<_>>()});
        match (&outputs.gradescope, &rows[..]) {
            (_, [row]) if outputs.prints_results() => json = gradescope::results(row),
            (Some(path), [row]) => {
                let results = format!("{:#}\n", gradescope::results(row));
                unsaved.extend(saving::save(path, results.as_bytes()).err());
            }
            _ => {}
        }
        Ok(Report {
            lines: summary::lines(&checks, &rows, context.console),
            json,
            rows: spreadsheet::cells(&checks, &rows, &outputs),
            unsaved: (!unsaved.is_empty()).then(|| Error::Unfinished(unsaved.join(" "))),
            shortfall: summary::shortfall(&rows).filter(|_| !is_for_gradescope),
        })
    }
}

/// The student's Python, under each path by which it may be run.
fn own_code(submission: &Submission) -> BTreeMap<String, String> {
    let is_own = |path: &str| submission.scripts.get(path).is_none_or(|script| script.is_own);
    let own = submission.files.iter().filter(|(path, _)| path.ends_with(".py") && is_own(path));
    own.map(|(path, bytes)| (path.clone(), String::from_utf8_lossy(bytes).into())).collect()
}
