//! Which of a student's files stands for each that a sheet requires.

use std::collections::BTreeMap;

use super::{
    Role, Submission, Task, distance, is_called, is_test, listed, module_of, without_copy,
};

impl Submission {
    /// Copies a file such as `hw5_basic (1).py` to the `required` name, by which others import it.
    /// Where several could be meant, a note says which counts.
    pub(crate) fn restore_names(&mut self, required: &[String]) {
        for wanted in required {
            self.keep_latest_copies(wanted);
            let alike = self.called(wanted);
            if let [best, others @ ..] = &alike[..]
                && !others.is_empty()
            {
                let roles = self.roles(Task::Game(required));
                let is_rival = |file: &&String| {
                    roles[file.as_str()] != Role::Helper
                        && !is_test(file)
                        && !required.contains(file)
                };
                let rivals = Vec::from_iter(others.iter().filter(is_rival));
                if !rivals.is_empty() {
                    self.notes.push(format!("{best} is marked, and not {}.", listed(&rivals)));
                }
            }
            for path in alike {
                let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
                let name = format!("{folder}{}.py", module_of(wanted));
                let bytes = self.files[&path].clone();
                self.files.entry(name).or_insert(bytes);
            }
        }
    }

    /// The student's files that may be the `wanted` one. The first is the one that is marked.
    fn called(&self, wanted: &str) -> Vec<String> {
        let alike = self.own().filter(|file| is_called(file, wanted));
        let mut alike = Vec::from_iter(alike.map(String::from));
        alike.sort_by_key(|file| distance(file, wanted));
        alike
    }

    /// Of numbered copies of `wanted` in one folder, lets the highest take the place of all.
    fn keep_latest_copies(&mut self, wanted: &str) {
        let mut series = BTreeMap::<String, Vec<(Option<u64>, String)>>::new();
        for file in self.called(wanted) {
            let (stem, copy) = without_copy(file.trim_end_matches(".py"));
            let number = copy.and_then(|copy| copy.parse().ok());
            series.entry(stem.into()).or_default().push((number, file));
        }
        for mut copies in series.into_values() {
            copies.sort();
            let mut older = Vec::from_iter(copies.into_iter().map(|(_, file)| file));
            let Some(latest) = older.pop().filter(|_| !older.is_empty()) else { continue };
            let note = format!("{latest} counts as the latest copy, and not {}.", listed(&older));
            self.notes.push(note);
            self.scripts.retain(|file, _| !older.contains(file));
            if let Some(script) = self.scripts.remove(&latest) {
                self.scripts.insert(older[0].clone(), script);
            }
            self.files.insert(older.swap_remove(0), self.files[&latest].clone());
        }
    }
}
