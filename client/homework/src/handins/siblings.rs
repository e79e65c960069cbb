//! What a lone file borrows from those beside it, which may then be nobody's work.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::blob::Part;
use super::names::{Kind, split};
use super::{Handin, reader};
use crate::submission::{Role, Task};

/// A classmate's file with one of these names must not stand in for Python's own.
const STANDARD_LIBRARY: &str = include_str!("standard_library.txt");

/// All that `own` imports, directly or not, of the files that `beside` gives for a module's name.
pub(super) fn borrowed(own: &[Part], beside: &dyn Fn(&str) -> Vec<Part>) -> Vec<Part> {
    let mut seen: BTreeSet<String> = own.iter().map(|part| split(&part.name).0.into()).collect();
    let (mut borrowed, mut waiting) = (Vec::new(), vec![own.to_vec()]);
    while let Some(mut parts) = waiting.pop() {
        parts.retain(|part| Kind::of(&part.name).is_python());
        for module in reader::read(&parts, &[], None).scripts.values().flat_map(|it| it.modules()) {
            let is_standard = STANDARD_LIBRARY.split_whitespace().any(|name| name == module);
            if !is_standard && seen.insert(module.into()) {
                let parts = beside(module);
                borrowed.extend_from_slice(&parts);
                waiting.push(parts);
            }
        }
    }
    borrowed
}

/// The origins of the files that are only helpers of a lone file in `class`.
pub(crate) fn helpers(class: &[Handin], task: Task) -> BTreeSet<PathBuf> {
    let parts = class.iter().flat_map(|handin| &handin.own);
    let listed: BTreeSet<&Path> = parts.map(|part| part.blob.origin()).collect();
    let mut helpers = BTreeSet::new();
    for handin in class.iter().filter(|handin| !handin.borrowed.is_empty()) {
        let submission = handin.read();
        let mut roles = submission.roles(task);
        roles.retain(|_, role| *role != Role::Helper);
        let served: Vec<&Path> = roles.keys().map(|&it| &*submission.scripts[it].origin).collect();
        // A test that is named without the file that it tests is all that there is to run.
        if served.iter().any(|origin| listed.contains(origin)) {
            let own = handin.own.iter().filter(|part| Kind::of(&part.name).is_python());
            let origins = own.chain(&handin.borrowed).map(|part| part.blob.origin());
            helpers.extend(origins.filter(|it| !served.contains(it)).map(PathBuf::from));
        }
    }
    helpers
}

/// Removes each of `class` that has nothing but such helpers.
pub(super) fn drop_helpers(class: &mut Vec<Handin>, task: Task) {
    let helpers = helpers(class, task);
    let is_helper = |part: &Part| helpers.contains(part.blob.origin());
    class.retain(|Handin { own, .. }| own.is_empty() || !own.iter().all(is_helper));
}
