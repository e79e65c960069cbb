//! What a lone file borrows from those beside it, which may then be nobody's work.

use std::collections::BTreeSet;

use super::blob::Part;
use super::names::{Kind, split};
use super::{Handin, reader};
use crate::submission::{Helpers, Task};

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

/// The helpers in `class`. Only its lone files that borrow are read for this.
pub(crate) fn helpers<'a>(class: &[Handin], task: Task<'a>) -> Helpers<'a> {
    let origin = |part: &Part| part.blob.origin().to_path_buf();
    let listed = class.iter().flat_map(|handin| &handin.own).map(origin).collect();
    let lone = class.iter().filter(|handin| !handin.borrowed.is_empty()).map(|handin| {
        let own = handin.own.iter().filter(|part| Kind::of(&part.name).is_python());
        (handin.read(), own.chain(&handin.borrowed).map(origin).collect())
    });
    Helpers::among(listed, lone, task)
}

/// Removes each of `class` that has nothing but helpers of a lone file.
pub(super) fn drop_helpers(class: &mut Vec<Handin>, task: Task) {
    let helpers = helpers(class, task);
    let is_helper = |part: &Part| helpers.serves(part.blob.origin());
    class.retain(|Handin { own, .. }| own.is_empty() || !own.iter().all(is_helper));
}
