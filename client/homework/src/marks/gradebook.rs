//! `--gradebook`: the marks, as the system that made the download imports them.

use std::path::{Path, PathBuf};

use nim_protocol::{printable, spreadsheet_text};

use super::row::Row;
use super::system::{Id, System};
use crate::handins::Handin;
use crate::marking::Outcome;
use crate::saving;

/// Canvas makes an assignment of a column that it does not know, so the column needs some name.
const UNTITLED: &str = "Nim";

/// A file for one system, and what that system knows each student by.
pub(super) struct Gradebook {
    path: PathBuf,
    system: System,
    title: String,
    ids: Vec<Id>,
}

impl Gradebook {
    /// Tells the system from `handins`, or says in a sentence why no mark could go back.
    pub(super) fn plan(path: &Path, title: &str, handins: &[Handin]) -> Result<Self, String> {
        let refusal = |why| format!("--gradebook cannot be used, since {why}; use --csv instead.");
        let (system, ids) = System::of(handins).map_err(refusal)?;
        let title = printable(title).trim().into();
        Ok(Self { path: path.into(), system, title, ids })
    }

    /// Writes each mark that is final, and gives sentences on who is left out and how to import it.
    pub(super) fn save(&self, rows: &[Row]) -> Result<Vec<String>, String> {
        let title = if self.title.is_empty() { UNTITLED } else { &self.title };
        let headings = match self.system {
            System::Canvas => vec!["Student", "ID", "Section", title],
            System::Moodle => vec!["Identifier", "Grade", "Last modified (grade)"],
        };
        let mut lines = vec![Vec::from_iter(headings.into_iter().map(String::from))];
        let (file, mut notices) = (self.path.display(), Vec::new());
        for (row, id) in rows.iter().zip(&self.ids) {
            let unsure = Vec::from_iter(row.with(Outcome::Unsure).map(|mark| &*mark.check));
            let (student, points) = (&row.student, row.points().to_string());
            match (id, self.system) {
                (Err(why), _) => notices.push(format!("{student} is left out of {file}: {why}.")),
                // In Canvas, an empty cell would erase a mark.
                (Ok(id), _) if !unsure.is_empty() => notices.push(format!(
                    "{student} ({id}) is left out of {file} until you decide {}.",
                    unsure.join(", ")
                )),
                (Ok(id), System::Canvas) => {
                    lines.push(vec![spreadsheet_text(student), id.clone(), String::new(), points])
                }
                (Ok(id), System::Moodle) => {
                    lines.push(vec![format!("Participant {id}"), points, "-".into()])
                }
            }
        }
        let (count, total, out_of) =
            (lines.len() - 1, rows.len(), rows.first().map_or(0, Row::out_of));
        let bytes = saving::csv_after("", b',', lines).map_err(|error| error.to_string())?;
        saving::save(&self.path, &bytes)?;
        let advice = match self.system {
            System::Canvas if self.title.is_empty() => format!(
                "The sheet has no title, so Canvas will take them for an assignment called \"{title}\"; give the sheet your assignment's title."
            ),
            System::Canvas => format!(
                "Import it in Canvas's Grades. Unless your assignment is called \"{title}\", Canvas will take it for a new one; the sheet's title sets that name."
            ),
            System::Moodle => "Upload it to Moodle as the grading worksheet, before any feedback. It fits only a Moodle in English.".into(),
        };
        notices.push(format!("{file} has marks out of {out_of} for {count} of {total}. {advice}"));
        Ok(notices)
    }
}
