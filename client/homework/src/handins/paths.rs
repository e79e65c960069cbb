//! From the paths on the command line to each student, once.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::blob::{Blob, Part, Storage};
use super::class::{Reached, beside, is_plain_zip};
use super::feedback::is_feedback;
use super::folder::{Folder, Unlisted};
use super::names::{Kind, is_required, split};
use super::{Handin, Search, archive, siblings};
use crate::error::Error;
use crate::submission::listed;

const MOST_STUDENTS: usize = 5_000;

impl Search<'_> {
    /// Every student under `paths`, once, in the order of their names.
    pub(crate) fn find(mut self, paths: &[PathBuf]) -> Result<Vec<Handin>, Error> {
        self.outputs = self.outputs.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let (mut found, mut files) = (Vec::new(), Vec::new());
        for path in paths {
            let students = self.under(path, paths.len() > 1, &mut files).map_err(|why| {
                // Windows' shells expand no wildcard, and take `\"` for a quote within the name.
                let advice = match path.to_string_lossy().contains(['*', '"']) {
                    true => "name a folder without * or a last \\",
                    false => "check the path",
                };
                let path = path.display();
                Error::Usage(match why {
                    Unlisted::Broken(why) => format!("Cannot read {path} ({why}); {advice}."),
                    Unlisted::PastLimit(why) => format!("{path} is refused: {why}."),
                })
            })?;
            found.extend(students);
        }
        found.extend(self.named(files));
        let mut seen = BTreeSet::new();
        found.retain(|handin| seen.insert((handin.place.clone(), handin.id.clone())));
        if found.len() > MOST_STUDENTS {
            return Err(Error::Usage(format!(
                "That is {} students, which is past the limit of {MOST_STUDENTS}; name fewer.",
                found.len()
            )));
        }
        found.sort_by_cached_key(|handin| (handin.student.to_lowercase(), handin.id.clone()));
        note_shared_ids(&mut found);
        Ok(found)
    }

    /// The one student who has all that is in the folder at `path`, whatever that is.
    pub(crate) fn whole(self, path: &Path) -> Handin {
        let outputs = Vec::from_iter(self.outputs.iter().filter_map(|it| it.canonicalize().ok()));
        match Folder::on_disk(path, &outputs) {
            Ok(folder) => Handin::of_folder(&name_of(path), &folder),
            Err(why) => Handin::unreadable(&name_of(path), path.into(), why.to_string()),
        }
    }

    /// The students in a folder or a zip. Any other file is added to `files` instead.
    fn under(
        &self,
        path: &Path,
        is_one_of_many: bool,
        files: &mut Vec<Blob>,
    ) -> Result<Vec<Handin>, Unlisted> {
        let (real, name) = (path.canonicalize()?, name_of(path));
        let reached = if is_one_of_many { Reached::AmongOthers } else { Reached::AsClass };
        if real.is_dir() {
            let folder = Folder::on_disk(path, &self.outputs)?;
            let is_only_marks = folder.holds_marks && folder.files.is_empty();
            return self.students(
                &name,
                &folder,
                0,
                if is_only_marks { Reached::AsClass } else { reached },
            );
        }
        let blob =
            Blob::on_disk(path).ok_or(Unlisted::Broken("it is not a file or a folder".into()))?;
        if self.outputs.contains(&real) && !is_plain_zip(&name) || is_feedback(&real) {
            return Ok(Vec::new());
        } else if !is_plain_zip(&name) {
            files.push(blob);
            return Ok(Vec::new());
        }
        let student = split(&name).0;
        match archive::list(&blob, &real, 0) {
            Err(Unlisted::Broken(why)) if is_one_of_many => Ok(vec![Handin::unreadable(
                student,
                real,
                format!("{name} cannot be opened ({why})"),
            )]),
            listed => self.students(student, &listed?, 1, reached.inward()),
        }
    }

    /// The students of files that were named one by one.
    fn named(&self, files: Vec<Blob>) -> Vec<Handin> {
        let names: BTreeSet<String> = files.iter().map(|blob| name_of(&blob.shown)).collect();
        let are_one = names.len() == files.len()
            && names.iter().all(|name| is_required(name, self.task.files()));
        let is_alone = files.len() == 1;
        let homes = BTreeSet::from_iter(files.iter().map(|blob| blob.origin().parent()));
        let joined = (are_one && homes.len() > 1).then(|| {
            let paths = Vec::from_iter(files.iter().map(|blob| blob.shown.display().to_string()));
            format!(
                "{} count as one student's, though they are in different folders.",
                listed(&paths)
            )
        });
        let mut folders = BTreeMap::<PathBuf, BTreeMap<String, Blob>>::new();
        for blob in files {
            let Storage::Disk(real) = &blob.storage else { continue };
            let first = folders.keys().next().filter(|_| are_one).map(PathBuf::as_path);
            let folder = first.or(real.parent()).unwrap_or(real).to_path_buf();
            folders.entry(folder).or_default().insert(name_of(&blob.shown), blob);
        }
        let mut found = Vec::new();
        for (real, files) in folders {
            let name = match files.keys().next().filter(|_| is_alone) {
                Some(file) => split(file).0.into(),
                None => name_of(&real),
            };
            // The teacher chose these files, so they are read wherever they are.
            let folder = Folder { files, ..Folder::default() };
            let mut students = self.loose(&name, &folder, &|module| on_disk(&real, module));
            students.extend(self.tagged(&folder));
            students.iter_mut().for_each(|handin| handin.place = real.join(&handin.place));
            if let [only] = &mut students[..] {
                only.notes.extend(joined.clone());
            }
            found.extend(students);
        }
        siblings::drop_helpers(&mut found, self.task);
        found
    }
}

/// One student has several rows if they are in two downloads, or under two names.
fn note_shared_ids(class: &mut [Handin]) {
    let mut counts = BTreeMap::<String, usize>::new();
    class.iter().filter_map(|it| it.id.clone()).for_each(|id| *counts.entry(id).or_default() += 1);
    for Handin { id, notes, .. } in class {
        if let Some((id, count @ 2..)) = id.as_ref().and_then(|id| counts.get_key_value(id)) {
            notes.push(format!("{count} hand-ins have the id {id}, and each counts by itself."));
        }
    }
}

/// What `import module` would find in `real`, which may be too large a folder to list.
fn on_disk(real: &Path, module: &str) -> Vec<Part> {
    let mut folder = Folder { real: real.into(), ..Folder::default() };
    for entry in real.read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name == module && entry.file_type().is_ok_and(|it| it.is_dir()) {
            folder
                .folders
                .extend(Folder::on_disk(&entry.path(), &[]).map(|package| (name, package)));
        } else if split(&name).0 == module && Kind::of(&name).is_python() {
            folder.files.extend(Blob::on_disk(&entry.path()).map(|blob| (name, blob)));
        }
    }
    beside(&folder, module)
}

/// The last name in a path, even in `.`.
fn name_of(path: &Path) -> String {
    let real = path.canonicalize().unwrap_or_default();
    path.file_name().or(real.file_name()).unwrap_or(path.as_os_str()).to_string_lossy().into()
}
