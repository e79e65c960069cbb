//! Decides whether a folder is a class or one student, and whose each thing in it is.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::blob::{Blob, Part};
use super::folder::{Folder, Unlisted, leads_outside};
use super::names::{Kind, is_clerical, is_required, spelled_out, split};
use super::tag::Tag;
use super::{Handin, Search, Source, archive, siblings};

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

    fn of_folder(name: &str, folder: &Folder) -> Self {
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
    /// it goes by the folder's `name` when `is_personal`.
    pub(super) fn students(
        &self,
        name: &str,
        folder: &Folder,
        nesting: usize,
        is_personal: bool,
    ) -> Result<Vec<Handin>, Unlisted> {
        let loose: Vec<_> = folder.files.iter().filter(|(name, _)| !is_clerical(name)).collect();
        let inner: Vec<_> = folder.folders.iter().collect();
        if Tag::of_folder(name).is_some() || self.is_one_student(folder) {
            return Ok(vec![Handin::of_folder(name, folder)]);
        }
        let linked = self.linked(folder);
        match (&loose[..], &inner[..]) {
            _ if !linked.is_empty() => {}
            ([], []) if is_personal => return Ok(vec![Handin::of_folder(name, folder)]),
            ([], [(name, only)]) => return self.students(name, only, nesting, true),
            ([(name, blob)], []) if is_plain_zip(name) && !blob.is_outside(&folder.real) => {
                match archive::list(blob, &folder.real.join(name), nesting) {
                    Ok(only) => return self.students(split(name).0, &only, nesting + 1, true),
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
                    found.extend(self.students(name, inner, nesting, true)?)
                }
                None => found.push(Handin::of_folder(name, inner)),
            }
        }
        found.extend(linked);
        found.extend(self.tagged(folder));
        siblings::drop_helpers(&mut found, self.task);
        if is_personal && has_lone_file && found.len() == 1 {
            return Ok(vec![Handin::of_folder(name, folder)]);
        }
        Ok(found)
    }

    fn is_one_student(&self, folder: &Folder) -> bool {
        let is_wanted = |name: &str| is_required(name, self.task.files());
        let is_python = |name: &str| Kind::of(name).is_python();
        if owners(folder) > 1 || folder.folders.values().any(|inner| inner.is_repository) {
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
        !folder.is_repository
            && !folder.files.keys().any(is_untagged_python)
            && (owners(folder) > 1
                || folder.folders.values().filter(|inner| inner.is_repository).count() > 1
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

    /// The students of the files in `class` that no system has named. The required files go by the
    /// folder's `name`, or by what is added to their names, and others by their own.
    pub(super) fn loose(
        &self,
        name: &str,
        class: &Folder,
        beside: &dyn Fn(&str) -> Vec<Part>,
    ) -> Vec<Handin> {
        let mut groups = BTreeMap::<String, Vec<_>>::new();
        for (file, blob) in class
            .files
            .iter()
            .filter(|(file, _)| !is_clerical(file) && Tag::of_file(file).is_none())
        {
            let stem = split(file).0;
            let (owner, restored) = match spelled_out(file, self.task.files()) {
                Some((wanted, rest)) => {
                    let owner =
                        if is_required(file, self.task.files()) { name.into() } else { rest };
                    (owner, format!("{wanted}{}", &file[stem.len()..]))
                }
                None => (stem.into(), file.clone()),
            };
            groups.entry(owner).or_default().push((file, restored, blob));
        }
        let handin = |(owner, mut files): (String, Vec<(&String, String, &Blob)>)| {
            files.sort_by_key(|(file, ..)| Kind::of(file));
            let student =
                if files.len() == 1 && owner != name { split(files[0].0).0 } else { &owner };
            let mut handin = Handin::new(student, class.real.join(files[0].0));
            files.into_iter().for_each(|(_, restored, blob)| handin.add(restored, blob, class));
            handin.is_loose = true;
            handin.borrowed = siblings::borrowed(&handin.own, beside);
            handin
        };
        groups.into_iter().map(handin).collect()
    }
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
