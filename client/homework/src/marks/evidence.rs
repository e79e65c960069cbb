//! The line of a student's code at which a check went wrong.

use std::collections::BTreeMap;

const LONGEST_QUOTE: usize = 200;
const MOST_QUOTES: usize = 3;

/// A line of the student's code.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Quote {
    /// Such as "Line 3 of nim.py".
    pub(super) place: String,
    pub(super) code: String,
}

/// The lines of `code` that `why` names as "in FILE line N". A crash names no folder, so each
/// file of that name is quoted, unless it says the same.
pub(super) fn quotes(why: &str, code: &BTreeMap<String, String>) -> Vec<Quote> {
    let mut quotes = Vec::<Quote>::new();
    for (at, word) in why.match_indices(" line ") {
        let digits = why[at + word.len()..].split(|c: char| !c.is_ascii_digit()).next();
        let Some(number) = digits.and_then(|it| it.parse::<usize>().ok()) else { continue };
        let is_named = |name: &str| {
            why[..at]
                .strip_suffix(name)
                .is_some_and(|it| it.ends_with("in ") || it.ends_with("In "))
        };
        for (path, source) in code {
            if (is_named(path) || path.rsplit('/').next().is_some_and(is_named))
                && let Some(line) = number.checked_sub(1).and_then(|it| source.lines().nth(it))
                && let code = String::from_iter(line.trim().chars().take(LONGEST_QUOTE))
                && !code.is_empty()
                && quotes.iter().all(|quote| quote.code != code)
            {
                quotes.push(Quote { place: format!("Line {number} of {path}"), code });
            }
        }
    }
    quotes.truncate(MOST_QUOTES);
    quotes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_line_that_a_reason_names_is_quoted() {
        let code = [("a (1).py", "one\n  two\n"), ("new/b.py", "x\nsame"), ("old/b.py", "y\nsame")];
        let code = code.map(|(path, source)| (path.into(), source.into())).into();
        for (why, expected) in [
            ("f has no docstring, in a (1).py line 2.", &["two"][..]),
            ("In a (1).py line 1 it is set, and in old/b.py line 1 used.", &["one", "y"]),
            ("It crashed (KeyError in b.py line 1: 3).", &["x", "y"]),
            ("It crashed (KeyError in b.py line 2: 3).", &["same"]),
            ("An empty line in b.py line 0, in b.py line 3 or in bb.py line 1.", &[]),
        ] {
            assert_eq!(Vec::from_iter(quotes(why, &code).iter().map(|it| &it.code)), expected);
        }
        assert_eq!(quotes("It is in b.py line 1.", &code)[1].place, "Line 1 of old/b.py");
    }
}
