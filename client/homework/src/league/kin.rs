//! Says when one student may have several entries.

use std::collections::BTreeMap;

use crate::programs::{Homework, Program};
use crate::submission::listed;

/// A notice for each set of `entered` programs that may be one student's.
pub(super) fn notices(entered: &[&Program]) -> Vec<String> {
    let homework = Vec::from_iter(entered.iter().filter_map(|program| program.homework()));
    let mut folders = BTreeMap::<_, Vec<&Homework>>::new();
    homework.iter().for_each(|&it| folders.entry(it.loose_folder()).or_default().push(it));
    // Loose files in the only folder are a class. Beside other work, they may be one student's.
    let is_one_class = folders.len() == 1;
    let mut sets = Vec::new();
    for (folder, files) in folders {
        if folder.is_some() && !is_one_class {
            sets.push(files);
        } else {
            let mut alike = BTreeMap::<_, Vec<&Homework>>::new();
            files.into_iter().for_each(|it| alike.entry(it.likeness()).or_default().push(it));
            sets.extend(alike.into_values());
        }
    }
    let notice = |files: &Vec<&Homework>| {
        format!(
            "{} each play, though they may be one student's. To enter a student once, give them \
             a folder in the class's, and name the class's.",
            listed(&Vec::from_iter(files.iter().map(|it| it.label.as_str())))
        )
    };
    sets.iter().filter(|files| files.len() > 1).map(notice).collect()
}
