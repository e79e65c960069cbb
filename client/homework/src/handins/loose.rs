//! Gathers the files that lie in no student's folder, and that no system has named.

use std::collections::{BTreeMap, BTreeSet};

use super::blob::{Blob, Part};
use super::folder::Folder;
use super::names::{Kind, is_clerical, spelled_out, split};
use super::tag::Tag;
use super::{Handin, Search, siblings};
use crate::submission::{listed, without_copy};

impl Search<'_> {
    /// The students of the loose files in `class`. The required files go by the folder's `name`, or
    /// by what is added to their names, and others by their own.
    pub(super) fn loose(
        &self,
        name: &str,
        class: &Folder,
        beside: &dyn Fn(&str) -> Vec<Part>,
    ) -> Vec<Handin> {
        let copied = self.with_copies(class);
        let (mut groups, mut guessed) = (BTreeMap::<String, Vec<_>>::new(), BTreeSet::new());
        for (file, blob) in class.files.iter().filter(|(file, _)| is_loose(file)) {
            let stem = split(file).0;
            let (owner, restored) = match spelled_out(file, self.task.files()) {
                Some((wanted, rest)) => {
                    let (added, copy) = without_copy(&rest);
                    let mut owner = String::from(if added.is_empty() { name } else { added });
                    if copied.contains(added) {
                        owner.extend(copy.map(|copy| format!(" ({copy})")));
                        guessed.insert(owner.clone());
                    }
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
            if guessed.contains(&owner) {
                handin.notes.push(format!(
                    "Numbered copies are taken to be different students', and this one has {}.",
                    listed(&Vec::from_iter(files.iter().map(|(file, ..)| file.as_str())))
                ));
            }
            files.into_iter().for_each(|(_, restored, blob)| handin.add(restored, blob, class));
            handin.is_loose = true;
            handin.borrowed = siblings::borrowed(&handin.own, beside);
            handin
        };
        groups.into_iter().map(handin).collect()
    }

    /// Whether the loose Python in `folder` has numbered copies, and no two names besides.
    pub(super) fn has_one_name_copied(&self, folder: &Folder) -> bool {
        let python =
            folder.files.keys().filter(|file| Kind::of(file).is_python() && is_loose(file));
        let name = |file: &String| match spelled_out(file, self.task.files()) {
            Some((_, rest)) => rest,
            None => split(file).0.into(),
        };
        let names = Vec::from_iter(python.map(name));
        names.iter().any(|name| without_copy(name).1.is_some())
            && BTreeSet::from_iter(names.iter().map(|name| without_copy(name).0)).len() == 1
    }

    /// What is added to the name of each required file that `folder` has under several numbers.
    pub(super) fn with_copies(&self, folder: &Folder) -> BTreeSet<String> {
        let mut numbers = BTreeMap::<_, BTreeSet<_>>::new();
        for file in folder.files.keys().filter(|file| is_loose(file)) {
            let Some((wanted, rest)) = spelled_out(file, self.task.files()) else { continue };
            let (added, copy) = without_copy(&rest);
            numbers.entry((added.to_string(), wanted)).or_default().insert(copy.map(String::from));
        }
        numbers.into_iter().filter(|(_, all)| all.len() > 1).map(|((added, _), _)| added).collect()
    }
}

fn is_loose(file: &str) -> bool {
    !is_clerical(file) && Tag::of_file(file).is_none()
}
