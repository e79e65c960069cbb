//! `--gradebook`: the marks, as the system that made the download imports them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use nim_protocol::{printable, spreadsheet_text};

use super::row::Row;
use crate::handins::{Handin, Source};
use crate::marking::Outcome;
use crate::saving;

/// Canvas makes an assignment of a column that it does not know, so the column needs some name.
const UNTITLED: &str = "Nim";

#[derive(Clone, Copy, PartialEq, Eq)]
enum System {
    Canvas,
    Moodle,
}

/// A file for one system, and what that system knows each student by.
pub(super) struct Gradebook {
    path: PathBuf,
    system: System,
    title: String,
    /// Each student's id, or else a clause on why they have none.
    ids: Vec<Result<String, &'static str>>,
}

impl Gradebook {
    /// Tells the system from `handins`, or says in a sentence why no mark could go back.
    pub(super) fn plan(path: &Path, title: &str, handins: &[Handin]) -> Result<Self, String> {
        let refusal =
            |why: &str| format!("--gradebook cannot be used, since {why}; use --csv instead.");
        let known: Vec<_> = handins.iter().map(|handin| identify(&handin.source)).collect();
        let mut systems = known.iter().flatten().map(|(system, _)| *system);
        let Some(system) = systems.next() else {
            let why = known.iter().filter_map(|it| it.err()).find(|why| *why != UNNAMED);
            return Err(refusal(why.unwrap_or(UNNAMED)));
        };
        if systems.any(|other| other != system) {
            return Err(refusal("some files are from Canvas and some from Moodle"));
        }
        let mut counts = BTreeMap::<&str, usize>::new();
        known.iter().flatten().for_each(|(_, id)| *counts.entry(id).or_default() += 1);
        let ids = known.iter().map(|known| match (*known)? {
            (_, id) if counts[id] > 1 => Err("another hand-in has the same id"),
            (_, id) => Ok(id.into()),
        });
        let title = printable(title).trim().into();
        Ok(Self { path: path.into(), system, title, ids: ids.collect() })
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
            System::Moodle => "Upload it to Moodle as the grading worksheet, before any feedback. It fits only a Moodle in English, and no assignment for groups.".into(),
        };
        notices.push(format!("{file} has marks out of {out_of} for {count} of {total}. {advice}"));
        Ok(notices)
    }
}

const UNNAMED: &str = "the files are not named as in a download from Canvas or Moodle";

fn identify(source: &Source) -> Result<(System, &str), &'static str> {
    match source {
        Source::Canvas { user: Some(id), .. } => Ok((System::Canvas, id)),
        Source::Canvas { user: None, .. } => {
            Err("an anonymous download from Canvas has no students' ids")
        }
        Source::Moodle { participant } => Ok((System::Moodle, participant)),
        Source::MoodleGroup { .. } => {
            Err("Moodle's download of a group's work has no participants' ids")
        }
        Source::Other => Err(UNNAMED),
    }
}
