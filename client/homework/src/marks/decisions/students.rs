//! Tells whose a row of decisions is, and whether their files are still the same.

use std::collections::HashMap;

use nim_protocol::printable;
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

use super::encoding::Encoding;
use crate::handins::Handin;

/// No spreadsheet takes what opens so for a number.
const STAMP_OPENING: &str = "v-";
const STAMP_BYTES: usize = 5;

/// A student as the file knows them.
pub(super) struct Student {
    pub(super) name: String,
    pub(super) id: String,
    /// A short word that changes when their files do.
    pub(super) stamp: String,
}

impl Student {
    /// Reads their files, to stamp them.
    pub(super) fn of(handin: &Handin) -> Self {
        let (submission, mut hash) = (handin.read(), Sha256::new());
        let others = submission.others.iter().filter(|it| !submission.files.contains_key(*it));
        others.for_each(|name| hash.update(Sha256::digest(name)));
        for (name, bytes) in &submission.files {
            hash.update(Sha256::digest(name));
            hash.update(Sha256::digest(bytes));
        }
        let digits: String =
            hash.finalize().iter().take(STAMP_BYTES).map(|byte| format!("{byte:02x}")).collect();
        Self {
            name: handin.student.clone(),
            id: handin.id.clone().unwrap_or_default(),
            stamp: format!("{STAMP_OPENING}{digits}"),
        }
    }
}

/// Whether `cell` holds a stamp, and not words of the teacher's.
pub(super) fn is_stamp(cell: &str) -> bool {
    cell.strip_prefix(STAMP_OPENING).is_some_and(|digits| {
        digits.len() == 2 * STAMP_BYTES && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
    })
}

/// A class, by the ids and the names that a file can have for it.
pub(super) struct Register<'a> {
    students: &'a [Student],
    by_id: HashMap<String, Vec<usize>>,
    by_name: HashMap<String, Vec<usize>>,
}

impl<'a> Register<'a> {
    /// For a file in this `encoding`.
    pub(super) fn new(students: &'a [Student], encoding: Encoding) -> Self {
        let index = |text_of: fn(&Student) -> &str| {
            let mut found = HashMap::<_, Vec<_>>::new();
            for (at, text) in students.iter().map(text_of).enumerate() {
                let mut keys = vec![key(text), key(&encoding.stored(text))];
                keys.dedup();
                keys.into_iter().for_each(|key| found.entry(key).or_default().push(at));
            }
            found
        };
        Self { students, by_id: index(|it| &it.id), by_name: index(|it| &it.name) }
    }

    /// Everyone whom a row with these cells may mean.
    pub(super) fn find(&self, name: &str, id: &str, stamp: &str) -> Vec<usize> {
        // Some tools write a column of whole numbers as 11.0.
        let by_id = || {
            self.by_id
                .get(&key(id))
                .or_else(|| self.by_id.get(id.strip_suffix(".0").or(id.strip_suffix(",0"))?))
        };
        let found = if id.is_empty() { self.by_name.get(&key(name)) } else { by_id() };
        let mut found = found.cloned().unwrap_or_default();
        // A row that was copied and half changed names one student and has another's id.
        if let Some(named) = self.by_name.get(&key(name)).filter(|_| !name.is_empty())
            && !found.is_empty()
            && !named.iter().any(|at| found.contains(at))
        {
            return [&found[..], named].concat();
        }
        let mut prefer = |fits: &dyn Fn(&Student) -> bool| {
            if found.iter().any(|&at| fits(&self.students[at])) {
                found.retain(|&at| fits(&self.students[at]));
            }
        };
        prefer(&|it| it.id == id.trim_start_matches('\''));
        prefer(&|it| it.name == name.trim_start_matches('\''));
        prefer(&|it| it.stamp == stamp);
        found
    }
}

/// What is left of a name however it is typed, and whether or not an apostrophe guards it.
pub(super) fn key(text: &str) -> String {
    let words = text.trim_start_matches('\'').split_whitespace().collect::<Vec<_>>();
    printable(&words.join(" ")).nfkc().collect::<String>().to_lowercase()
}
