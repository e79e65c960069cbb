//! Which of the students' files are only helpers or tests of others.

use super::{Contents, Homework};

/// For each of `files`, whether it only serves another, and so needs no row. A bot is `None`.
pub(crate) fn asides(files: &[Option<(&Homework, &Contents)>]) -> Vec<bool> {
    let is_aside = |index: usize| {
        let Some((own, contents)) = files[index].filter(|&file| may_be_aside(file)) else {
            return false;
        };
        let others = files.iter().enumerate().filter(|&(other, _)| other != index);
        let mut others = others.filter_map(|(_, &file)| file);
        let imports = |contents: &Contents, file: &Homework| {
            contents.imports.iter().any(|name| name == file.module())
        };
        let is_tested = |file| own.is_named_as_test() && imports(contents, file);
        let is_in_company =
            others.clone().any(|other| own.has_author_of(other.0) && !may_be_aside(other));
        (is_in_company && own.is_named_as_test())
            || others.any(|(file, theirs)| {
                let is_kept = !may_be_aside((file, theirs));
                (is_in_company && own.has_author_of(file) && imports(theirs, own))
                    || (is_kept && own.lies_beside(file) && imports(theirs, own))
                    || (is_kept && file.lies_beside(own) && is_tested(file))
            })
    };
    (0..files.len()).map(is_aside).collect()
}

fn may_be_aside((file, contents): (&Homework, &Contents)) -> bool {
    let Contents { functions, defines, refusal, .. } = contents;
    match file.is_named_as_test() {
        true => !defines,
        false => functions.is_empty() && refusal.is_empty() && !file.is_assigned(),
    }
}
