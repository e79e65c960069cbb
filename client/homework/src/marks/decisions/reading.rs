//! What a file of decisions says just now.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::encoding::Encoding;
use super::students::{Register, Student, key};
use super::table::{Record, Table};
use crate::marking::Points;
use crate::submission::is_number;

/// The columns of a new file.
pub(super) const HEADINGS: [&str; 8] =
    ["student", "id", "check", "points", "comment", "out_of", "why", STAMP];
/// The column that tells which files a row is about.
pub(super) const STAMP: &str = "version";
const REQUIRED: [&str; 3] = ["student", "check", "points"];
const MOST_MB: u64 = 16;

/// The file, and what each of its table's rows means.
pub(super) struct Reading {
    pub(super) bytes: Vec<u8>,
    pub(super) encoding: Encoding,
    pub(super) table: Table,
    pub(super) entries: Vec<Entry>,
}

/// One row, with students and checks by their place in the class and the sheet.
pub(super) struct Entry {
    /// Its number in a spreadsheet.
    pub(super) number: usize,
    /// The student and the check, as they were typed.
    pub(super) label: String,
    /// Everyone whom it may mean.
    pub(super) students: Vec<usize>,
    pub(super) check: Option<usize>,
    pub(super) points: Option<Points>,
    pub(super) comment: String,
    pub(super) stamp: String,
}

impl Entry {
    /// Its student and its check, if it has one of each.
    pub(super) fn subject(&self) -> Option<(usize, usize)> {
        let [student] = self.students[..] else { return None };
        Some((student, self.check?))
    }
}

impl Reading {
    /// Reads the file, or says in a clause why not. A new one has `separator` between its cells.
    pub(super) fn of(
        path: &Path,
        separator: u8,
        students: &[Student],
        checks: &[(String, u32)],
    ) -> Result<Self, String> {
        let mut bytes = Vec::new();
        match File::open(path).and_then(|it| it.take((MOST_MB << 20) + 1).read_to_end(&mut bytes)) {
            Ok(size) if size as u64 > MOST_MB << 20 => {
                return Err(format!("it is past the limit of {MOST_MB} MB"));
            }
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error.to_string()),
            _ => {}
        }
        let (encoding, mut text) =
            Encoding::read(&bytes).ok_or("it is not text; save it as CSV UTF-8")?;
        if text.trim_start_matches('\u{feff}').trim().is_empty() {
            text = format!("\u{feff}{}\r\n", HEADINGS.join(&char::from(separator).to_string()));
        }
        let table = Table::parse(text, &REQUIRED)?;
        let register = Register::new(students, encoding);
        let columns = HEADINGS.map(|heading| table.headings.column(heading));
        let checks: Vec<_> =
            checks.iter().map(|(it, most)| ([key(it), key(&encoding.stored(it))], *most)).collect();
        let entry = |row: &Record| {
            let [student, id, check, points, comment, out_of, _, stamp] =
                columns.map(|column| row.cell(column));
            let (number, separator) = (row.number, table.separator);
            if separator == ',' && is_number(points) && is_number(comment) {
                return Err(format!(
                    "row {number} may mean {points},{comment} points; write {points}.{comment}, or add a word to the comment"
                ));
            } else if row.has_text_from(table.headings.width())
                || !points.is_empty() && !out_of.is_empty() && Points::parse(out_of).is_none()
            {
                return Err(format!(
                    "row {number} does not fit the headings; put quotes around a comment that has {separator:?} in it"
                ));
            }
            let who = if id.is_empty() { student.into() } else { format!("{student} ({id})") };
            let (label, check) = (format!("{who}, {check}"), key(check));
            let check = checks.iter().position(|(keys, _)| keys.contains(&check));
            let students = register.find(student, id, stamp);
            let given = Points::parse(&String::from_iter(points.nfkc()));
            if let Some(most) = check.filter(|_| !students.is_empty()).map(|at| checks[at].1)
                && !points.is_empty()
                && given.is_none_or(|given| given > most.into())
            {
                return Err(format!(
                    "row {number} ({label}) has {points:?} for points; write a number from 0 to {most}"
                ));
            }
            let (comment, stamp) =
                (comment.replace("\r\n", "\n").replace('\r', "\n"), stamp.into());
            Ok(Entry { number, label, students, check, points: given, comment, stamp })
        };
        let entries = table.rows.iter().map(entry).collect::<Result<_, _>>()?;
        Ok(Self { bytes, encoding, table, entries })
    }
}
