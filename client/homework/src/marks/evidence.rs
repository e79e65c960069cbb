//! The line of a student's code, or of their game, at which a check went wrong.

use std::collections::BTreeMap;

use crate::marking::Exchange;

const LONGEST_QUOTE: usize = 200;
const MOST_QUOTES: usize = 3;
/// Words in a reason for which no one place in a game is to blame.
const OF_EVERY_TURN: [&str; 4] = ["It never ", " never takes ", " always takes ", "The turns "];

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

/// The place in `transcript` of the exchange that went wrong for the reason `why`. That is the
/// last, except that a game is shown for a little longer after it mistakes an answer.
pub(super) fn fault(why: &str, transcript: &[Exchange]) -> Option<usize> {
    if OF_EVERY_TURN.iter().any(|words| why.contains(words)) {
        return None;
    }
    let is_bad = |typed: &str| {
        let typed = if typed.is_empty() { "an empty line" } else { typed };
        ["let that change", "went on to"]
            .iter()
            .any(|it| why.contains(&format!(" {typed}, it {it}")))
    };
    let bad = transcript.iter().rposition(|it| it.typed.as_deref().is_some_and(is_bad));
    let is_unused = |typed: &str| why.contains(&format!("a start of {typed}, it played with"));
    let start = || transcript.iter().position(|it| it.typed.as_deref().is_some_and(is_unused));
    bad.or_else(start).or(transcript.len().checked_sub(1))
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

    #[test]
    fn a_game_went_wrong_at_its_end_or_at_the_answer_that_it_accepted() {
        let exchange = |typed: &str| Exchange { typed: Some(typed.into()), printed: String::new() };
        let game = ["1", "-1", "", "2"].map(exchange);
        for (why, place) in [
            (
                "With 9 left, given -1, it let that change the game, instead of asking again.",
                Some(1),
            ),
            (
                "Given an empty line, it went on to the other player, instead of asking again.",
                Some(2),
            ),
            ("Given 2, then -1, it accepted 2, instead of asking again.", Some(3)),
            ("Given a start of 1, it played with 20.", Some(0)),
            ("It never draws the pile with O.", None),
        ] {
            assert_eq!(fault(why, &game), place, "{why}");
        }
        assert_eq!(fault("It ended.", &[]), None);
    }
}
