//! Which of the students' files are to be run.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::error::Error;
use crate::handins::{self, Handin, Search};
use crate::submission::{ADVANCED, Role, Task, function_named_by, module_of};

/// One file of one student, or a student who has no Python to run.
#[derive(Clone)]
pub(crate) struct Homework {
    pub(super) handin: Rc<Handin>,
    /// Its key among the student's files.
    pub(super) file: Option<String>,
    pub(super) label: String,
    /// What `--function` named.
    function: Option<String>,
    /// What one student's basic and advanced files share, unless each was named on its own.
    pub(crate) pair: Option<String>,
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

    /// The function that `--function` or its name says it must have, whichever others it has.
    pub(crate) fn required(&self) -> Option<&str> {
        let named = self.file.as_deref().and_then(function_named_by);
        self.function.as_deref().or(named.filter(|&named| named == ADVANCED))
    }

    /// Whose it is.
    pub(crate) fn student(&self) -> &str {
        &self.handin.student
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
    for (handin, index) in class.into_iter().map(Rc::new).zip(reached_by) {
        let submission = handin.read();
        let roles = submission.roles(task);
        // A lone test is a helper only if the sibling that it tests is to be run, as `helpers` knows.
        let has_other = submission.own().any(|file| roles[file] != Role::Helper);
        let (function, label) = (function.map(String::from), handin.student.clone());
        let nothing = Homework { handin, file: None, label, function, pair: None };
        for file in submission.own() {
            let script = &submission.scripts[file];
            let is_helper =
                helpers.contains(&script.origin) || (has_other && roles[file] == Role::Helper);
            let label = script.shown.clone();
            if !is_helper && all.iter().all(|(other, old)| *other == index || old.label != label) {
                let pair = pair_of(&nothing.handin, file, Path::new(&label), &paths[index]);
                all.push((
                    index,
                    Homework { file: Some(file.into()), label, pair, ..nothing.clone() },
                ));
            }
        }
        if submission.own().next().is_none() {
            all.push((index, nothing));
        }
    }
    all.sort_by_cached_key(|(index, homework)| (*index, PathBuf::from(&homework.label)));
    Ok(all.into_iter().map(|(_, homework)| homework).collect())
}

/// [`Homework::pair`] for `file`, which the teacher sees as `shown` and has reached by `path`.
fn pair_of(handin: &Handin, file: &str, shown: &Path, path: &Path) -> Option<String> {
    function_named_by(file)?;
    match &handin.id {
        Some(id) => Some(format!("{} {id}", handin.student)),
        None if shown == path => None,
        None => {
            let name = module_of(file).to_lowercase().replace("advanced", "basic");
            Some(shown.with_file_name(name).display().to_string())
        }
    }
}
