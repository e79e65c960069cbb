//! Which of the students' files are to be run.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::error::Error;
use crate::handins::{self, Handin, Search};
use crate::submission::{Task, module_of};

/// One file of one student, or a student who has no Python to run.
#[derive(Clone)]
pub(crate) struct Homework {
    pub(super) handin: Rc<Handin>,
    /// Its key among the student's files.
    pub(super) file: Option<String>,
    pub(crate) label: String,
    /// What `--function` named.
    pub(super) function: Option<String>,
    /// What one student's files share, unless each was named on its own.
    pub(crate) owner: Owner,
    /// The notes on its student that have not been told yet.
    pub(super) untold: Rc<Cell<Vec<String>>>,
}

/// Whose a file is. Nothing is shared between two paths on the command line.
#[derive(Clone, PartialEq)]
pub(crate) enum Owner {
    /// The number of its [`Handin`].
    Handin(usize),
    /// A loose file is a hand-in by itself, and goes by its path's number and its basic twin's place.
    Loose(usize, PathBuf),
}

impl Homework {
    /// What it was to have.
    pub(super) fn task(&self) -> Task<'_> {
        Task::Function(self.function.as_deref())
    }

    /// Whether there is a file to run.
    pub(crate) fn has_python(&self) -> bool {
        self.file.is_some()
    }

    /// Whose it is.
    pub(crate) fn student(&self) -> &str {
        &self.handin.student
    }

    /// The folder that it lies in, if it is a loose file.
    pub(crate) fn loose_folder(&self) -> Option<&Path> {
        self.handin.loose_place()?.parent()
    }

    /// What files that may be one student's share, however they were reached.
    pub(crate) fn likeness(&self) -> (String, Option<&str>) {
        self.handin.likeness()
    }

    /// The student and the file, without the download's folders and numbers.
    pub(crate) fn title(&self) -> String {
        let file = self.file.as_deref().unwrap_or_default();
        match self.student() {
            student if student == module_of(file) => file.into(),
            student => format!("{student} ({file})"),
        }
    }
}

/// The students' Python files under `paths`, without helpers, and one entry for each student who has none.
pub(super) fn find(paths: &[PathBuf], function: Option<&str>) -> Result<Vec<Homework>, Error> {
    let task = Task::Function(function);
    let (mut class, mut reached_by) = (Vec::new(), Vec::new());
    // A path at a time, so that the rows are in the order of the command line.
    for (index, path) in paths.iter().enumerate() {
        let found = Search { task, outputs: Vec::new() }.find(std::slice::from_ref(path))?;
        if found.is_empty() {
            let name = path.display();
            return Err(Error::Usage(format!(
                "There is no Python file in {name}; check the path."
            )));
        }
        class.extend(found);
        reached_by.resize(class.len(), index);
    }
    let helpers = handins::helpers(&class, task);
    let mut all: Vec<(usize, Homework)> = Vec::new();
    for (number, (handin, index)) in class.into_iter().map(Rc::new).zip(reached_by).enumerate() {
        let submission = handin.read();
        let helpers = helpers.of(&submission);
        let owner = match handin.loose_place().filter(|_| submission.own().count() == 1) {
            Some(place) => {
                let name = handin.student.to_lowercase().replace("advanced", "basic");
                Owner::Loose(index, place.with_file_name(name))
            }
            None => Owner::Handin(number),
        };
        let (function, label) = (function.map(String::from), handin.student.clone());
        let notes = submission.notes.iter().map(|note| format!("{label}: {note}"));
        let untold = Rc::new(Cell::new(notes.collect()));
        let nothing = Homework { handin, file: None, label, function, owner, untold };
        for file in submission.own().filter(|file| !helpers.contains(file)) {
            let label = submission.scripts[file].shown.clone();
            if all.iter().all(|(other, old)| *other == index || old.label != label) {
                all.push((index, Homework { file: Some(file.into()), label, ..nothing.clone() }));
            }
        }
        if submission.own().next().is_none() {
            all.push((index, nothing));
        }
    }
    all.sort_by_cached_key(|(index, homework)| (*index, PathBuf::from(&homework.label)));
    Ok(all.into_iter().map(|(_, homework)| homework).collect())
}
