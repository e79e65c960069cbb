//! The files that a marking is asked to write.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::saving;

/// Where the marks go. None of these is taken for anyone's work.
pub struct Outputs {
    /// The file to which the caller writes the report's rows.
    pub csv: Option<PathBuf>,
    /// What stands between the cells of `csv`, and of a new file of `decisions`.
    pub separator: u8,
    /// The folder or the zip for each student's feedback.
    pub feedback: Option<PathBuf>,
    /// The teacher's own points and comments.
    pub decisions: Option<PathBuf>,
    /// The marks for Canvas or Moodle.
    pub gradebook: Option<PathBuf>,
    /// One student's marks for Gradescope. With `-`, they are the report's JSON.
    pub gradescope: Option<PathBuf>,
}

impl Outputs {
    /// Whether Gradescope's results go to standard output.
    pub fn prints_results(&self) -> bool {
        self.gradescope.as_ref().is_some_and(|path| path.as_os_str() == "-")
    }

    /// Each of them.
    pub(super) fn paths(&self) -> Vec<PathBuf> {
        self.files().map(|(_, path)| path).chain(&self.feedback).cloned().collect()
    }

    /// Refuses, in a sentence, a file that cannot be written or that would replace another.
    pub(super) fn check(&self) -> Result<(), String> {
        let mut seen = BTreeMap::new();
        for (flag, path) in self.files() {
            saving::check_writable(path)?;
            // Many disks ignore case.
            let place = saving::real_path(path).to_string_lossy().to_lowercase();
            if let Some(other) = seen.insert(place, flag) {
                let path = path.display();
                return Err(format!(
                    "{other} and {flag} both name {path}; give each its own file."
                ));
            }
        }
        Ok(())
    }

    fn files(&self) -> impl Iterator<Item = (&'static str, &PathBuf)> {
        let named = [
            ("--csv", self.csv.as_ref()),
            ("--decisions", self.decisions.as_ref()),
            ("--gradebook", self.gradebook.as_ref()),
            ("--gradescope", self.gradescope.as_ref().filter(|_| !self.prints_results())),
        ];
        named.into_iter().filter_map(|(flag, path)| Some((flag, path?)))
    }
}
