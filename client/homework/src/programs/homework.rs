//! Which of the students' files are to be run.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::{Kind, Program};
use crate::error::Error;
use crate::handins::{self, Handin};

pub(crate) const BASIC: &str = "computer_turn";
pub(crate) const ADVANCED: &str = "smart_computer_turn";

/// One file of one student, or a student who has no Python to run.
#[derive(Clone)]
pub(crate) struct Homework {
    pub(super) handin: Rc<Handin>,
    /// Its key among the student's files.
    pub(super) file: Option<String>,
    pub(super) label: String,
    /// What `--function` named.
    pub(super) function: Option<String>,
}

impl Homework {
    /// The functions to look for, the best last.
    pub(crate) fn wanted(&self) -> Vec<&str> {
        self.function.as_deref().map_or(vec![BASIC, ADVANCED], |function| vec![function])
    }

    /// Whether there is a file to run.
    pub(crate) fn has_python(&self) -> bool {
        self.file.is_some()
    }

    /// The function that its name or `--function` says it must have.
    pub(crate) fn required(&self) -> Option<&str> {
        self.function.as_deref().or(self.is_named("advanced").then_some(ADVANCED))
    }

    /// Whether it is named as the assignment's files are, and so is nobody's helper.
    pub(crate) fn is_assigned(&self) -> bool {
        !self.is_named_as_test() && (self.is_named("basic") || self.is_named("advanced"))
    }

    /// Whether its name is that of a file of tests, which a surname such as Testa is not.
    pub(crate) fn is_named_as_test(&self) -> bool {
        let first_word = self.module().split(|c: char| !c.is_lowercase()).next();
        matches!(first_word, Some("test" | "tests"))
    }

    /// The name by which it is imported.
    pub(crate) fn module(&self) -> &str {
        module_of(self.file.as_deref().unwrap_or_default())
    }

    /// Whose it is, as `grade --sheet` would name them.
    pub(crate) fn student(&self) -> &str {
        &self.handin.student
    }

    /// The student and the file, without the download's folders and numbers.
    pub(crate) fn title(&self) -> String {
        let file = self.file.as_deref().unwrap_or_default();
        match self.student() {
            student if student == self.module() => file.into(),
            student => format!("{student} ({file})"),
        }
    }

    /// Whether both are one student's.
    pub(crate) fn has_author_of(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.handin, &other.handin)
    }

    /// Whether this lies under its own name in the folder of `other`, which can then borrow it.
    pub(crate) fn lies_beside(&self, other: &Self) -> bool {
        let name = format!("{}.py", self.module());
        Path::new(&other.label).with_file_name(name) == Path::new(&self.label)
    }

    fn is_named(&self, word: &str) -> bool {
        self.module().to_lowercase().contains(word)
    }
}

/// The name by which the file with this key is imported.
pub(super) fn module_of(file: &str) -> &str {
    let mut steps = file.strip_suffix(".py").unwrap_or_default().rsplit('/');
    steps.find(|&step| step != "__init__").unwrap_or_default()
}

/// One file, to be called through `function` or else the best that it has.
pub(crate) fn homework_file(file: &Path, function: Option<&str>) -> Result<Program, Error> {
    let found = if file.is_file() { gather(&[file.into()], function)? } else { Vec::new() };
    let name = file.display();
    match <[_; 1]>::try_from(found) {
        Ok([only]) => Ok(Program(Kind::Homework(only))),
        Err(_) => Err(Error::Usage(format!("{name} is not a file of Python; name one."))),
    }
}

/// Every student's Python files under `paths`, and one entry for each student who has none.
pub(crate) fn homework_to_grade(
    paths: &[PathBuf],
    function: Option<&str>,
) -> Result<Vec<Program>, Error> {
    let mut all: Vec<Homework> = Vec::new();
    // A path at a time, so that the rows are in the order of the command line.
    for path in paths {
        let mut found = gather(std::slice::from_ref(path), function)?;
        if found.is_empty() {
            let name = path.display();
            return Err(Error::Usage(format!(
                "There is no Python file in {name}; check the path."
            )));
        }
        found.sort_by(|one, other| Path::new(&one.label).cmp(Path::new(&other.label)));
        found.retain(|new| new.file.is_none() || all.iter().all(|old| old.label != new.label));
        all.extend(found);
    }
    Ok(all.into_iter().map(Kind::Homework).map(Program).collect())
}

fn gather(paths: &[PathBuf], function: Option<&str>) -> Result<Vec<Homework>, Error> {
    let mut found = Vec::new();
    for handin in handins::find(paths, &[])?.into_iter().map(Rc::new) {
        let mut files: Vec<_> =
            handin.own_python().into_iter().map(|(file, label)| (Some(file), label)).collect();
        if files.is_empty() {
            files.push((None, handin.student.clone()));
        }
        found.extend(files.into_iter().map(|(file, label)| Homework {
            handin: handin.clone(),
            function: function.map(String::from),
            file,
            label,
        }));
    }
    Ok(found)
}
