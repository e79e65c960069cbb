//! The shape of the source: imports run one way, and only an `os` module knows the system.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use nim_tests::workspace;

/// All the code in a file or under a folder, without its tests.
fn code(path: &Path) -> String {
    if path.file_stem().is_some_and(|stem| stem == "tests") {
        String::new()
    } else if path.is_dir() {
        path.read_dir().unwrap().map(|entry| code(&entry.unwrap().path())).collect()
    } else {
        let text = std::fs::read_to_string(path).unwrap();
        text.split("#[cfg(test)]\nmod tests {").next().unwrap().into()
    }
}

fn modules(program: &str) -> BTreeMap<String, String> {
    let paths = workspace()
        .join(program)
        .join("src")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths.map(|path| (path.file_stem().unwrap().to_str().unwrap().into(), code(&path))).collect()
}

/// The first name in each path that follows `crate::`.
fn imports(code: &str) -> BTreeSet<&str> {
    fn name(path: &str) -> &str {
        path.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
    }
    let paths = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.map(name).collect()
}

#[test]
fn imports_run_one_way() {
    for program in ["protocol", "server", "server/rules", "client", "client/homework"] {
        let mut left = modules(program);
        let is_at_the_bottom = |name: &str, left: &BTreeMap<String, String>| {
            imports(&left[name]).iter().all(|&used| used == name || !left.contains_key(used))
        };
        while let Some(name) = left.keys().find(|name| is_at_the_bottom(name, &left)).cloned() {
            left.remove(&name);
        }
        assert!(left.is_empty(), "a cycle in {program}, among {:?}", left.keys());
    }
}

#[test]
fn the_game_and_the_store_know_nothing_of_the_school() {
    let server = modules("server");
    for module in ["game", "hub", "store"] {
        assert!(!imports(&server[module]).contains("school"), "{module}");
    }
    let classes = code(&workspace().join("server/src/school/classes"));
    assert!(!classes.contains("tournaments::") && !classes.contains("Tournaments"));
}

#[test]
fn only_the_os_module_knows_which_system_this_is() {
    for program in ["server", "client", "client/homework"] {
        let is_conditional = |line: &str| {
            line.contains("cfg")
                && ["unix", "windows", "target_os"].iter().any(|system| line.contains(system))
        };
        let mut knowing = modules(program);
        knowing.retain(|_, code| code.lines().any(is_conditional));
        assert_eq!(knowing.keys().collect::<Vec<_>>(), ["os"], "{program}");
    }
}
