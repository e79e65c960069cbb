//! The siblings that a lone file needs.

use std::collections::BTreeSet;

use super::folder::Part;
use super::reader::Work;

/// A classmate's file with one of these names must not stand in for Python's own.
const STANDARD_LIBRARY: &str = include_str!("standard_library.txt");

/// All that `own` imports, directly or not, of the files that `beside` gives for a module's name.
pub(super) fn borrowed(own: &[Part], beside: &dyn Fn(&str) -> Vec<Part>) -> Vec<Part> {
    let mut seen: BTreeSet<String> =
        own.iter().map(|part| super::names::split(&part.name).0.into()).collect();
    let (mut borrowed, mut waiting) = (Vec::new(), sources(own));
    while let Some(source) = waiting.pop() {
        for module in imported(&source) {
            let is_standard = STANDARD_LIBRARY.split_whitespace().any(|name| name == module);
            if !is_standard && seen.insert(module.into()) {
                let parts = beside(module);
                waiting.extend(sources(&parts));
                borrowed.extend(parts);
            }
        }
    }
    borrowed
}

/// Whether these files only define things, and would do nothing if they were run.
pub(super) fn only_define(parts: &[Part]) -> bool {
    let acts = |line: &str| {
        let end = line.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '.').unwrap_or(0);
        ["if", "while", "for", "try", "with"].contains(&&line[..end])
            || end > 0 && line[end..].trim_start().starts_with('(')
    };
    !sources(parts).iter().any(|source| source.lines().any(acts))
}

fn sources(parts: &[Part]) -> Vec<String> {
    let mut python = parts.to_vec();
    python.retain(|part| super::names::Kind::of(&part.name).is_python());
    Work::read(&python, &[], None)
        .files
        .values()
        .map(|bytes| encoding_rs::UTF_8.decode(bytes).0.into_owned())
        .collect()
}

/// The first part of the name of each module that `source` imports.
fn imported(source: &str) -> Vec<&str> {
    let code = source.lines().filter_map(|line| line.split('#').next());
    let modules =
        code.flat_map(|line| line.split([';', ':'])).flat_map(|statement| {
            match statement.trim().split_once(char::is_whitespace) {
                Some(("import", list)) => list.split(',').collect(),
                Some(("from", rest)) if rest.contains("import") => vec![rest],
                _ => Vec::new(),
            }
        });
    modules
        .filter_map(|text| text.trim().split(|c: char| !c.is_alphanumeric() && c != '_').next())
        .filter(|module| !module.is_empty())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_are_found_wherever_they_stand() {
        let source = "import a, b.c as d\n  from e.f import g\ntry: import h; import i\n# import j\nprint('import k')";
        assert_eq!(imported(source), ["a", "b", "e", "h", "i"]);
    }
}
