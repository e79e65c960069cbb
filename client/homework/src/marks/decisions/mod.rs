//! `--decisions`: the teacher's own points and comments, in a CSV that outlasts each run.

mod encoding;
mod reading;
mod students;
mod table;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use nim_protocol::spreadsheet_text;

use self::reading::{HEADINGS, Reading, STAMP};
use self::students::{Student, is_stamp};
use super::row::Row;
use crate::handins::Handin;
use crate::marking::{Decision, Mark, Outcome};
use crate::saving;

/// What the teacher has decided about a class.
pub(super) struct Decisions {
    path: PathBuf,
    separator: u8,
    students: Vec<Student>,
    checks: Vec<(String, u32)>,
    /// By the places of the student and of the check.
    made: BTreeMap<(usize, usize), Decision>,
    /// A sentence on each row that the teacher should look at.
    pub(super) notices: Vec<String>,
}

impl Decisions {
    /// Reads the file if there is one, or says in a sentence why it will not do.
    pub(super) fn open(
        path: &Path,
        separator: u8,
        handins: &[Handin],
        checks: Vec<(String, u32)>,
    ) -> Result<Self, String> {
        let students = handins.iter().map(Student::of).collect();
        let (made, notices) = Default::default();
        let mut decisions = Self { path: path.into(), separator, students, checks, made, notices };
        let Reading { encoding, table, entries, .. } = decisions.read()?;
        let file = path.display();
        if encoding.is_a_guess() {
            decisions.notices.push(format!(
                "{file} is not UTF-8, and was read as Western European; if letters come out wrong, save it as CSV UTF-8."
            ));
        }
        if table.headings.column("comment").is_none() {
            decisions
                .notices
                .push(format!("{file} has no column called comment, so none is passed on."));
        }
        let (mut deciding_rows, mut comments) = (BTreeMap::new(), BTreeSet::new());
        for entry in entries {
            let (number, label) = (entry.number, &entry.label);
            let mut notice = |what: &str| {
                decisions.notices.push(format!("Row {number} of {file} ({label}) {what}."))
            };
            let Some(subject) = entry.subject() else {
                notice(match entry.students.len() {
                    0 => "matches nobody, and is not used",
                    1 => "names no check of this sheet, and is not used",
                    _ => {
                        "matches several students, and is not used; give the name and the id of one, or rename one"
                    }
                });
                continue;
            };
            let decision = decisions.made.entry(subject).or_default();
            if entry.points.is_some() {
                let first = *deciding_rows.entry(subject).or_insert(number);
                if decision.points.is_some() && decision.points != entry.points {
                    return Err(format!(
                        "Rows {first} and {number} of {file} ({label}) give different points; keep one."
                    ));
                }
                decision.points = entry.points;
                if is_stamp(&entry.stamp) && entry.stamp != decisions.students[subject.0].stamp {
                    decision.is_outdated = true;
                    notice(&format!(
                        "still counts, but the files have changed since you decided it; delete the row to have it marked afresh, or empty its {STAMP} to keep it"
                    ));
                }
            }
            if comments.insert((subject, entry.comment.clone())) {
                decision.comment = format!("{}\n{}", decision.comment, entry.comment).trim().into();
            }
        }
        Ok(decisions)
    }

    /// Gives the teacher the last word on the `marks` of the student at `index`.
    pub(super) fn apply(&self, index: usize, marks: &mut [Mark]) {
        for (&(_, check), decision) in self.made.range((index, 0)..(index + 1, 0)) {
            marks[check].decide(decision.clone());
        }
    }

    /// Adds a row for each unsure check that has none, and notes which files each row is about.
    pub(super) fn save(&self, rows: &[Row]) -> Result<(), String> {
        // The teacher may have saved it again while the class was being marked.
        let Reading { bytes, encoding, table, entries } = self.read()?;
        let headings = &table.headings;
        let stamps = headings.column(STAMP).unwrap_or(headings.width());
        let (mut edits, mut listed) = (Vec::new(), BTreeSet::new());
        if stamps == headings.width() {
            edits.push(table.set(headings, stamps, STAMP));
        }
        for (row, entry) in table.rows.iter().zip(&entries) {
            listed.extend(entry.students.iter().map(|&student| (student, entry.check)));
            let is_open =
                entry.stamp.is_empty() || entry.points.is_none() && is_stamp(&entry.stamp);
            if let Some((student, _)) = entry.subject().filter(|_| is_open)
                && entry.stamp != self.students[student].stamp
            {
                edits.push(table.set(row, stamps, &self.students[student].stamp));
            }
        }
        let mut added = Vec::new();
        for (index, (row, Student { name, id, stamp })) in
            rows.iter().zip(&self.students).enumerate()
        {
            for (check, mark) in row.marks.iter().enumerate() {
                if mark.verdict.outcome != Outcome::Unsure || listed.contains(&(index, Some(check)))
                {
                    continue;
                }
                let mut cells = vec![String::new(); headings.width().max(stamps + 1)];
                let out_of = mark.out_of.to_string();
                let texts = [name, id, &mark.check, "", "", &out_of, &mark.verdict.why];
                for (heading, text) in HEADINGS.into_iter().zip(texts) {
                    if let Some(column) = headings.column(heading) {
                        cells[column] =
                            if heading == "out_of" { text.into() } else { spreadsheet_text(text) };
                    }
                }
                cells[stamps] = stamp.clone();
                // Before it is quoted, since a letter's number ends in a semicolon.
                added.push(cells.iter().map(|cell| encoding.stored(cell)).collect());
            }
        }
        let new = encoding.write(&table.with(&edits, &added));
        if new == bytes { Ok(()) } else { saving::save(&self.path, &new) }
    }

    fn read(&self) -> Result<Reading, String> {
        Reading::of(&self.path, self.separator, &self.students, &self.checks)
            .map_err(|why| format!("The decisions in {} will not do: {why}.", self.path.display()))
    }
}
