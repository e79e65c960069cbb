//! One student's files, and what their text and names say: what each imports, and its [`Role`].
//! From the roles, [`Helpers::of`] decides which are left out. Which function plays or is graded
//! depends on what Python finds, and is decided in `programs/choice.rs`.

mod helpers;
mod required;
mod scan;
mod task;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

pub(crate) use self::helpers::Helpers;
use self::scan::Scan;
pub(crate) use self::task::{
    ADVANCED, BASIC, Task, distance, function_named_by, is_called, is_number, is_test, module_of,
    without_copy,
};

const NAMES_SHOWN: usize = 3;

/// The first few of `names`, as "a, b and c" or "a, b, c and 2 more".
pub(crate) fn listed(names: &[impl AsRef<str>]) -> String {
    let mut shown =
        Vec::from_iter(names.iter().take(NAMES_SHOWN).map(|it| it.as_ref().to_string()));
    shown
        .extend((names.len() > NAMES_SHOWN).then(|| format!("{} more", names.len() - NAMES_SHOWN)));
    match shown.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
        _ => shown.concat(),
    }
}

/// What one student handed in, read.
#[derive(Default)]
pub(crate) struct Submission {
    /// All that goes into the student's temporary copy, by its path with `/` between folders.
    pub(crate) files: BTreeMap<String, Vec<u8>>,
    /// The Python among `files`.
    pub(crate) scripts: BTreeMap<String, Script>,
    /// The names of the student's files that are not Python.
    pub(crate) others: Vec<String>,
    /// Why it cannot be run. The student then has no Python.
    pub(crate) trouble: Option<String>,
    /// What was assumed or passed over, as sentences for the teacher.
    pub(crate) notes: Vec<String>,
}

/// A file of Python.
pub(crate) struct Script {
    /// Its path as the teacher sees it.
    pub(crate) shown: String,
    /// A path that is the same however it was reached.
    pub(crate) origin: PathBuf,
    /// Whether it is the student's, and not a sibling that their lone file imports.
    pub(crate) is_own: bool,
    scan: Scan,
}

/// What a file is to a [`Task`], the likeliest to be the student's answer first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Main,
    /// It is imported or is named as a test, but is no helper.
    Secondary,
    /// It does not do the task, and is only there to be imported by a file or to test one that does.
    Helper,
}

impl Script {
    /// The student's own file with this text.
    pub(crate) fn new(source: &str, shown: String, origin: PathBuf) -> Self {
        Self { shown, origin, is_own: true, scan: Scan::of(source) }
    }

    /// The first step of each name that it imports, which a sibling or the library may have.
    pub(crate) fn modules(&self) -> impl Iterator<Item = &str> {
        self.scan
            .imports
            .iter()
            .filter_map(|name| name.split('.').next())
            .filter(|it| !it.is_empty())
    }
}

impl Submission {
    /// The student's own Python files.
    pub(crate) fn own(&self) -> impl Iterator<Item = &str> {
        self.scripts.iter().filter(|(_, script)| script.is_own).map(|(file, _)| file.as_str())
    }

    /// For each Python file, the others that it imports by a plain or a dotted name.
    pub(crate) fn imports(&self) -> BTreeMap<&str, BTreeSet<&str>> {
        let mut known_as = BTreeMap::<Vec<&str>, Vec<&str>>::new();
        for file in self.scripts.keys() {
            let path = file.trim_end_matches(".py").trim_end_matches("/__init__");
            let steps: Vec<&str> = path.split('/').collect();
            (0..steps.len())
                .for_each(|at| known_as.entry(steps[at..].into()).or_default().push(file));
        }
        let mut imports = BTreeMap::<&str, BTreeSet<&str>>::new();
        for (file, script) in &self.scripts {
            let found = imports.entry(file).or_default();
            for name in &script.scan.imports {
                let steps: Vec<&str> = name.split('.').filter(|step| !step.is_empty()).collect();
                found.extend(
                    (1..=steps.len()).filter_map(|end| known_as.get(&steps[..end])).flatten(),
                );
            }
            found.remove(file.as_str());
        }
        imports
    }

    /// What each Python file is to `task`. Some file is always no helper.
    pub(crate) fn roles(&self, task: Task) -> BTreeMap<&str, Role> {
        let imports = self.imports();
        let files = || imports.keys().copied();
        let is_done = files().any(|file| self.does(file, task));
        let users = files().filter(|file| !is_test(file));
        let imported: BTreeSet<&str> = users.flat_map(|file| &imports[file]).copied().collect();
        // With nothing to test, a file that is named as a test may be the student's attempt.
        let mut waiting: Vec<&str> = files()
            .filter(|file| match is_test(file) {
                true => is_done,
                false => self.does(file, task) || !imported.contains(file),
            })
            .collect();
        // All of a package is borrowed, even what nothing imports.
        let is_lent = waiting.iter().any(|&file| self.scripts[file].is_own);
        let mut used =
            BTreeSet::from_iter(files().filter(|&it| is_lent && !self.scripts[it].is_own));
        while let Some(user) = waiting.pop() {
            let new = imports[user].iter().filter(|file| used.insert(file));
            waiting.extend(new.filter(|file| !is_test(file)));
        }
        // An open bracket hides from the scan whatever is defined below it.
        let may_do = |file: &str| self.does(file, task) || self.scripts[file].scan.is_unbalanced;
        let role = |file| match is_test(file) {
            test if (used.contains(file) || (test && is_done)) && !may_do(file) => Role::Helper,
            test if test || imported.contains(file) => Role::Secondary,
            _ => Role::Main,
        };
        files().map(|file| (file, role(file))).collect()
    }

    /// Whether `file` sets out to do `task` itself.
    fn does(&self, file: &str, task: Task) -> bool {
        let Scan { names, taken, acts, .. } = &self.scripts[file].scan;
        let has = |name: &str| names.contains(name) || (taken.contains(name) && !is_test(file));
        match task {
            Task::Game(_) => *acts && !is_test(file),
            Task::Function(_) => {
                function_named_by(file).is_some() || task.functions().into_iter().any(has)
            }
        }
    }

    /// What there is instead of Python, such as "only essay.pdf", or why it could not be read.
    pub(crate) fn found(&self) -> String {
        let names = self.others[..self.others.len().min(NAMES_SHOWN)].join(", ");
        match (&self.trouble, self.others.len()) {
            (Some(why), _) => why.clone(),
            (None, 0) => "nothing was handed in".into(),
            (None, ..=NAMES_SHOWN) => format!("only {names}"),
            (None, count) => format!("only {names} and {} more", count - NAMES_SHOWN),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Role::*;
    use super::*;

    const TURN: &str = "def computer_turn(n):\n    return 1\n";

    fn submission(files: &[(&str, &str, Role)]) -> Submission {
        let script = |source| Script::new(source, String::new(), PathBuf::new());
        let scripts = files.iter().map(|(file, source, _)| (file.to_string(), script(source)));
        Submission { scripts: scripts.collect(), ..Submission::default() }
    }

    #[track_caller]
    fn assert_roles(task: Task, files: &[(&str, &str, Role)]) {
        let expected = files.iter().map(|&(file, _, role)| (file, role)).collect();
        assert_eq!(submission(files).roles(task), expected);
    }

    #[test]
    fn a_file_is_imported_by_its_path_and_not_by_a_name_inside_another() {
        let main = "import parts.nim, pack\nfrom lib import tools\nfrom random import choice";
        let others = ["choice.py", "lib/tools.py", "pack/__init__.py", "parts/nim.py", "tools.py"];
        let mut files = others.map(|file| (file, "", Main)).to_vec();
        files.push(("main.py", main, Main));
        assert_eq!(submission(&files).imports()["main.py"], others[1..4].iter().copied().collect());
    }

    #[test]
    fn a_helper_serves_another_file_and_does_not_do_the_task() {
        assert_roles(
            Task::Function(None),
            &[
                ("hw5_advanced.py", "import hw5_basic, brain, util", Main),
                ("hw5_basic.py", "", Secondary),
                ("brain.py", TURN, Secondary),
                ("util.py", "import deeper\nprint(1)", Helper),
                ("deeper.py", "", Helper),
                ("hw5_test.py", "from brain import computer_turn", Helper),
                ("testa.py", "", Main),
            ],
        );
        assert_roles(
            Task::Game(&[]),
            &[
                ("main.py", "import nim, brain\nnim.play()", Main),
                ("nim.py", "if __name__ == '__main__':\n    play()", Secondary),
                ("brain.py", TURN, Helper),
                ("test_main.py", "import main\nmain.play()", Helper),
            ],
        );
    }

    #[test]
    fn an_imported_file_that_may_have_the_function_is_no_helper() {
        assert_roles(
            Task::Function(None),
            &[
                ("main.py", "import taken, guarded, tried, unclosed, unopened, util", Main),
                ("taken.py", "from brain import (other,\n    computer_turn)", Secondary),
                ("brain.py", TURN, Secondary),
                ("guarded.py", "if True:\n    def computer_turn(n): return 1", Secondary),
                ("tried.py", "try:\n\tdef computer_turn(n): return 1\nexcept: pass", Secondary),
                ("unclosed.py", &format!("print((1)\n{TURN}"), Secondary),
                ("unopened.py", "print(1))", Secondary),
                ("util.py", "from brain import computer_turn as turn\nprint('(')  # (", Helper),
                ("test_brain.py", "from brain import computer_turn", Helper),
            ],
        );
    }

    #[test]
    fn a_student_is_never_left_with_helpers_alone() {
        for task in [Task::Function(None), Task::Game(&[])] {
            assert_roles(task, &[("a.py", "import b", Secondary), ("b.py", "import a", Secondary)]);
            assert_roles(task, &[("nim.py", "", Main), ("test_nim.py", "import nim", Secondary)]);
        }
    }
}
