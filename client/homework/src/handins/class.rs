//! Decides whether a folder is a class or one student, and whose each thing in it is.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::blob::{Blob, Part};
use super::folder::{Folder, Unlisted, leads_outside};
use super::names::{Kind, is_clerical, is_required, split};
use super::tag::Tag;
use super::versions::{self, is_versioned};
use super::{Handin, Search, Source, archive, siblings};
use crate::submission::{Role, Task, is_called};

/// What the way to a folder says of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reached {
    /// It is the only path, and its name is no student's unless its files say so.
    AsClass,
    /// It is a zip, a section, or all that another folder holds.
    Inside,
    /// It is one of several paths, as `class/*` gives, and so is read as a folder in a class is.
    AmongOthers,
}

impl Reached {
    /// The same for the one thing that such a folder holds.
    pub(super) fn inward(self) -> Self {
        if self == Self::AsClass { Self::Inside } else { self }
    }
}

impl Handin {
    /// A student with no files yet.
    pub(super) fn new(student: &str, place: PathBuf) -> Self {
        Self {
            student: student.into(),
            id: None,
            late: None,
            source: Source::Other,
            notes: Vec::new(),
            place,
            is_id_guessed: false,
            is_loose: false,
            own: Vec::new(),
            borrowed: Vec::new(),
            trouble: None,
        }
    }

    /// The student of whom nothing could be read.
    pub(super) fn unreadable(student: &str, place: PathBuf, why: String) -> Self {
        Self { trouble: Some(why), ..Self::new(student, place) }
    }

    /// The student who has all that is in `folder`.
    pub(super) fn of_folder(name: &str, folder: &Folder) -> Self {
        let (place, (own, trouble)) = (folder.real.clone(), folder.parts());
        match Tag::of_folder(name) {
            Some(tag) => Self { own, trouble, ..Self::of_tag(&tag, place) },
            None => Self { own, trouble, ..Self::new(name, place) },
        }
    }

    /// Adds a file that lies in `class`.
    pub(super) fn add(&mut self, name: String, blob: &Blob, class: &Folder) {
        if blob.is_outside(&class.real) {
            self.trouble = Some(leads_outside(&name));
        } else {
            self.own.push(Part { name, blob: blob.clone() });
        }
    }
}

impl Search<'_> {
    /// The students in `folder`, which is inside `nesting` zips. If one lone file is all there is,
    /// it goes by the folder's `name`, unless that is a class's.
    pub(super) fn students(
        &self,
        name: &str,
        folder: &Folder,
        nesting: usize,
        reached: Reached,
    ) -> Result<Vec<Handin>, Unlisted> {
        let is_personal = reached != Reached::AsClass;
        let loose: Vec<_> = folder.files.iter().filter(|(name, _)| !is_clerical(name)).collect();
        let inner: Vec<_> = folder.folders.iter().collect();
        if Tag::of_folder(name).is_some() {
            return Ok(vec![Handin::of_folder(name, folder)]);
        } else if self.is_one_student(folder, reached) {
            return Ok(vec![self.doubted(Handin::of_folder(name, folder))]);
        }
        let linked = self.linked(folder);
        if let Some(students) = teams(folder).filter(|_| linked.is_empty()) {
            return Ok(students);
        }
        match (&loose[..], &inner[..]) {
            _ if !linked.is_empty() => {}
            ([], []) if is_personal => return Ok(vec![Handin::of_folder(name, folder)]),
            // Teams puts the assignment's folder between the student's and the versions.
            ([], [(_, only)]) if is_versioned(only) && self.is_one_student(only, reached) => {
                return Ok(vec![Handin::of_folder(name, folder)]);
            }
            ([], [(name, only)]) => return self.students(name, only, nesting, reached.inward()),
            ([(name, blob)], []) if is_plain_zip(name) && !blob.is_outside(&folder.real) => {
                match archive::list(blob, &folder.real.join(name), nesting) {
                    Ok(only) => {
                        return self.students(split(name).0, &only, nesting + 1, reached.inward());
                    }
                    Err(Unlisted::Broken(_)) => {}
                    Err(refusal) => return Err(refusal),
                }
            }
            _ => {}
        }

        let mut found = self.loose(name, folder, &|module| beside(folder, module));
        let has_lone_file = !found.is_empty();
        for (name, inner) in inner {
            match Tag::of_folder(name) {
                Some(_) => {}
                None if self.is_section(inner) => {
                    found.extend(self.students(name, inner, nesting, Reached::Inside)?)
                }
                None => found.push(self.doubted(Handin::of_folder(name, inner))),
            }
        }
        found.extend(linked);
        found.extend(self.tagged(folder));
        siblings::drop_helpers(&mut found, self.task);
        if is_personal && has_lone_file && found.len() == 1 {
            return Ok(vec![Handin::of_folder(name, folder)]);
        }
        let may_be_one = is_personal && found.iter().all(|it| it.is_loose);
        if let (true, Task::Game(_), [first, _, ..]) = (may_be_one, self.task, &mut found[..]) {
            first
                .notes
                .push(format!("{name} is taken for a class, and not for one student's files."));
        }
        Ok(found)
    }

    /// Adds a note to a folder with several games, which may be a section that its names do not show.
    fn doubted(&self, mut handin: Handin) -> Handin {
        let is_extra = |file: &str| !self.task.files().iter().any(|wanted| is_called(file, wanted));
        let python = handin.own.iter().filter(|part| Kind::of(&part.name).is_python());
        if matches!(self.task, Task::Game(_)) && python.filter(|it| is_extra(&it.name)).count() > 1
        {
            let submission = handin.read();
            let roles = submission.roles(self.task).into_iter();
            let games = roles.filter(|&(file, role)| role == Role::Main && is_extra(file));
            let games = Vec::from_iter(games.map(|(file, _)| file));
            let note = versions::as_one(&games);
            if games.len() > 1 && !submission.notes.contains(&note) {
                handin.notes.push(note);
            }
        }
        handin
    }

    fn is_one_student(&self, folder: &Folder, reached: Reached) -> bool {
        let is_wanted = |name: &str| is_required(name, self.task.files());
        let is_python = |name: &str| Kind::of(name).is_python();
        let is_in_a_class = reached == Reached::AmongOthers;
        if owners(folder) > 1 || folder.folders.values().any(|inner| inner.is_repository) {
            false
        } else if is_versioned(folder) {
            !folder.folders.values().any(|inner| self.is_section(inner))
        } else if is_in_a_class && self.has_one_name_copied(folder) {
            owners(folder) == 0 && folders_with(folder, is_wanted) < 2
        } else if !is_in_a_class && !folder.is_repository && self.with_copies(folder).contains("") {
            false
        } else if folder.files.keys().any(|name| is_wanted(name)) {
            // Otherwise it is a class, with the teacher's own answer beside the students' folders.
            folders_with(folder, is_wanted) < 2
        } else {
            folder.is_repository
                && owners(folder) == 0
                && !folder.folders.values().any(|inner| self.is_section(inner))
                && (folder.files.keys().any(|name| is_python(name))
                    || folders_with(folder, is_python) < 2)
        }
    }

    /// Whether a folder in a class plainly holds several students, and not one's old and new work.
    fn is_section(&self, folder: &Folder) -> bool {
        let is_wanted = |name: &str| is_required(name, self.task.files());
        let is_untagged_python =
            |name: &String| Kind::of(name).is_python() && Tag::of_file(name).is_none();
        let is_from_teams = |inner: &&Folder| inner.folders.values().any(is_versioned);
        !folder.is_repository
            && !is_versioned(folder)
            && !folder.files.keys().any(is_untagged_python)
            && (owners(folder) > 1
                || folder.folders.values().filter(|inner| inner.is_repository).count() > 1
                || folder.folders.values().filter(is_from_teams).count() > 1
                || folders_with(folder, is_wanted) > 2)
    }

    /// The students whose folders are linked into a class, unless they are in the class or around it.
    fn linked(&self, class: &Folder) -> Vec<Handin> {
        let follow = |(name, link): (&String, &PathBuf)| {
            let real = link.canonicalize().ok()?;
            if real.starts_with(&class.real) || class.real.starts_with(&real) {
                return None;
            }
            let folder = Folder::on_disk(link, &self.outputs).unwrap_or_else(|why| Folder {
                real,
                trouble: Some(format!("{name} cannot be read ({why})")),
                ..Folder::default()
            });
            Some(Handin::of_folder(name, &folder))
        };
        class.links.iter().filter_map(follow).collect()
    }
}

/// The students in the two folders of Teams. One who has handed nothing in is marked on their draft.
fn teams(class: &Folder) -> Option<Vec<Handin>> {
    let [submitted, working] = ["Submitted files", "Working files"].map(|it| class.folders.get(it));
    let (submitted, working) = (submitted?, working?);
    if class.folders.len() > 2 || [class, submitted, working].iter().any(|it| has_work(it)) {
        return None;
    }
    let drafts = working.folders.iter().filter(|(name, _)| !submitted.folders.contains_key(*name));
    let drafts = drafts.map(|(name, folder)| Handin {
        notes: vec!["Nothing is in Submitted files, so Working files counts.".into()],
        ..Handin::of_folder(name, folder)
    });
    let handed_in = submitted.folders.iter().map(|(name, folder)| Handin::of_folder(name, folder));
    Some(handed_in.chain(drafts).collect())
}

/// Whether a file that may be a student's lies directly in `folder`.
fn has_work(folder: &Folder) -> bool {
    folder.files.keys().any(|name| !is_clerical(name))
}

/// Whether this is a zip that may hold a class, since no system has named it as one student's.
pub(super) fn is_plain_zip(name: &str) -> bool {
    Kind::of(name) == Kind::Zip && Tag::of_file(name).is_none()
}

/// The files in `class` that `import module` would find.
pub(super) fn beside(class: &Folder, module: &str) -> Vec<Part> {
    let after =
        class.files.range(module.to_string()..).take_while(|(name, _)| name.starts_with(module));
    let mut parts: Vec<Part> = after
        .filter(|(name, blob)| {
            split(name).0 == module && Kind::of(name).is_python() && !blob.is_outside(&class.real)
        })
        .map(|(name, blob)| Part { name: name.clone(), blob: blob.clone() })
        .collect();
    let package = class.folders.get(module).into_iter().flat_map(|folder| folder.parts().0);
    parts.extend(package.map(|part| Part { name: format!("{module}/{}", part.name), ..part }));
    parts
}

/// How many students a download's system has named in `folder`. Only programs count, since a
/// phone names a screenshot much as Canvas names a file.
fn owners(folder: &Folder) -> usize {
    let files = folder.files.keys().filter_map(|name| Tag::of_file(name));
    let programs = files.filter(|tag| Kind::of(&tag.original) != Kind::Other);
    let tags = programs.chain(folder.folders.keys().filter_map(|name| Tag::of_folder(name)));
    tags.map(|tag| tag.owner).collect::<BTreeSet<_>>().len()
}

/// How many of the folders in `folder` have a wanted file at any depth.
fn folders_with(folder: &Folder, is_wanted: impl Fn(&str) -> bool) -> usize {
    let is_it = |part: &Part| part.name.rsplit('/').next().is_some_and(&is_wanted);
    folder.folders.values().filter(|inner| inner.parts().0.iter().any(is_it)).count()
}
