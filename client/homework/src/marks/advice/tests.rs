use std::fs;
use std::path::Path;

use super::*;
use crate::marks::reason::{FREE, GAP, QUOTING};

fn hint_for(check: &str, why: &str) -> &'static str {
    let files = ["a.py", "old/it never calls (1).py"].map(String::from);
    hint(check, &Reason::read(why, files.iter()))
}

/// Each string in the Rust under `path`, apart from comments and tests.
fn strings_in(path: &Path) -> Vec<String> {
    if path.is_dir() {
        return fs::read_dir(path)
            .unwrap()
            .flat_map(|it| strings_in(&it.unwrap().path()))
            .collect();
    } else if path.extension().is_none_or(|end| end != "rs") || path.ends_with("tests.rs") {
        return Vec::new();
    }
    let source = fs::read_to_string(path).unwrap();
    let lines = source.lines().take_while(|line| *line != "mod tests {");
    let code = String::from_iter(lines.filter(|line| !line.trim_start().starts_with("//")));
    let code = code.replace("'\"'", "").replace("\\\"", "\0");
    code.split('"').skip(1).step_by(2).map(|text| text.replace('\0', "\"")).collect()
}

#[test]
fn each_phrase_that_advice_looks_for_is_one_that_the_referee_can_say() {
    let said = strings_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/marking"));
    let causes = CHECKS.iter().map(|it| it.causes).chain([CRASHES, FILES, PLAY]).flatten();
    let phrases = causes.map(|(phrase, _)| *phrase).chain(QUOTING).chain([FREE]);
    let is_gone = |part: &&str| !said.iter().any(|text| text.contains(part));
    let gone = Vec::from_iter(phrases.flat_map(|it| it.split(GAP)).filter(is_gone));
    assert!(gone.is_empty(), "no reason has {gone:?}");
}

#[test]
fn a_students_own_words_choose_no_advice() {
    let causes = CHECKS.iter().map(|it| it.causes).chain([CRASHES, FILES, PLAY]).flatten();
    let errors = ERRORS.map(|(kind, words, _)| format!("crashed ({kind} in a.py line 1: {words})"));
    for words in causes.map(|(phrase, _)| phrase.replace(GAP, " ")).chain(errors) {
        for why in [
            "Given 0, it crashed (Exception in a.py line 1: @).",
            "It never starts with 9. The referee had to guess \"1\" for \"@\"; an opening would settle that.",
            "The comments in f may or may not be inputs to test with: @",
            "There may be inputs to test with, but not in or under f: @",
            "There is no Python to run: only @.pdf.",
        ] {
            for Advice { check, .. } in &CHECKS {
                let quoting = why.replace('@', &words);
                assert_eq!(hint_for(check, &quoting), hint_for(check, why), "{quoting}");
            }
        }
    }
}

#[test]
fn nothing_assumes_a_pile_or_a_computer_that_a_sheet_may_lack() {
    for Advice { check, question, causes, otherwise } in &CHECKS {
        let hints = causes.iter().chain(CRASHES).chain(FILES).chain(PLAY).map(|(_, hint)| hint);
        let hints = hints.chain(ERRORS.iter().map(|(.., hint)| hint));
        for text in hints.chain([question, otherwise]) {
            let has_computer = ["legal", "strategy"].contains(check);
            assert!(!text.contains("pile") && (has_computer || !text.contains("computer")));
        }
    }
}

#[test]
fn advice_follows_the_reason() {
    for (check, why, words) in [
        ("start", "The player moved first.", "moves first, and start"),
        ("start", "It never starts with 15.", "randrange"),
        ("moves", "With 5 left, it would not let the player take 3.", "<="),
        ("moves", "Given 0, it crashed (NameError in a.py line 1: x).", "spelling"),
        ("functions", "It has no function named player_turn.", "Spell"),
        ("functions", "f in a.py line 3 should return how many to remove.", "how many to take"),
        ("functions", "return_it in a.py line 3 should take the pile.", "same order"),
        (
            "docstrings",
            "The docstring of f does not start with a summary of what it does.",
            "a sentence",
        ),
        ("docstrings", "The docstring of f lacks \"Returns\", in a.py line 3.", "that heading"),
        ("strategy", "a.py: Before it asked anything, it ended.", "Run that file"),
        ("runs", "Before it asked anything, it ended.", "on the last line"),
        ("strategy", "old/it never calls (1).py: It printed without end.", "while loop"),
        ("functions", "f in it never calls (1).py line 3 returns nothing.", "with return"),
        ("start", "It always starts with 12.", "random.seed"),
        ("start", "It refused a start of 50.", "a limit"),
        (
            "moves",
            "Given 0, it asked again, but then did not play the next answer, 2, as it should.",
            "put return",
        ),
        ("moves", "With 1 left, it would not let the player take it.", "the last one"),
        (
            "moves",
            "Costs nothing: Given x, it crashed (ValueError in a.py line 1: invalid literal for int() with base 10: 'x').",
            "in try",
        ),
        ("cases", "Python cannot read the source (TabError in a.py line 2: tabs).", "no tabs"),
        ("docstrings", "Something else. Costs nothing, in a.py: f has no docstring.", "example"),
        ("docstrings", "Something else.", "assignment's example"),
    ] {
        assert!(hint_for(check, why).contains(words), "{why}: {}", hint_for(check, why));
    }
}
