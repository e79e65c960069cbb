//! A marking sheet: the assignment's rules, which checks count, and their points.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use nim_protocol::Take;
use serde::Deserialize;

use super::rules::{LARGEST_START, Level, Rules};
use super::values::{items, list, whole, words};
use super::verdict::{Mark, Verdict};

const BUILT_IN: [(&str, &str); 2] =
    [("stones", include_str!("sheets/stones.toml")), ("balls", include_str!("sheets/balls.toml"))];
/// What an item may not be called, since the CSV has such a column already.
const OTHER_COLUMNS: [&str; 3] = ["", "late", "comments"];
const CURLY_QUOTES: [char; 5] = ['“', '”', '„', '‘', '’'];

/// One assignment.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sheet {
    #[serde(default)]
    pub(crate) title: String,
    /// The files to be handed in. With none, it is one file of any name.
    #[serde(default, deserialize_with = "list")]
    pub(crate) files: Vec<String>,
    pub(super) rules: Rules,
    pub(super) checks: Checks,
    /// The items that only the teacher judges, with their points.
    #[serde(default, deserialize_with = "items")]
    pub(super) by_hand: Vec<(String, u32)>,
}

/// Defines each check's table in a sheet, which has its points and may have more.
macro_rules! checks {
    ($($name:ident: $table:ident { $($(#[$meta:meta])* $field:ident: $type:ty),* })+) => {
        /// The checks that count.
        #[derive(Debug, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(super) struct Checks { $(pub(super) $name: Option<$table>,)+ }

        $(
            #[derive(Debug, Deserialize)]
            #[serde(deny_unknown_fields)]
            pub(super) struct $table {
                #[serde(deserialize_with = "whole")]
                points: u32,
                $($(#[$meta])* pub(super) $field: $type),*
            }
        )+

        /// One check that counts, with what the sheet says of it.
        #[derive(Clone, Copy)]
        pub(super) enum Check<'a> { $($table(&'a $table),)+ }

        impl Check<'_> {
            /// Its name in a sheet, and its points.
            fn points(self) -> (&'static str, u32) {
                match self { $(Self::$table(check) => (stringify!($name), check.points),)+ }
            }
        }

        impl Sheet {
            /// The checks that count, in the order of the report.
            pub(super) fn checks(&self) -> impl Iterator<Item = Check<'_>> {
                [$(self.checks.$name.as_ref().map(Check::$table)),+].into_iter().flatten()
            }
        }
    };
}

checks! {
    runs: Runs {}
    start: Beginning {}
    moves: Moves {
        #[serde(deserialize_with = "list")] bad: Vec<BadMove>,
        #[serde(default, deserialize_with = "list")] noted: Vec<BadMove>
    }
    legal: Legal { #[serde(default)] random: bool }
    strategy: Strategy {
        #[serde(deserialize_with = "words")] level: Level,
        file: Option<String>,
        function: Option<String>
    }
    ending: Ending { player: Option<String>, computer: Option<String> }
    header: Header { piece: char }
    functions: Functions {
        #[serde(default, deserialize_with = "list")] names: Vec<String>,
        #[serde(default)] computer_returns: bool,
        #[serde(default, deserialize_with = "words")] takes: BTreeMap<String, Vec<Argument>>,
        #[serde(default, deserialize_with = "words")] returns: BTreeMap<String, Returned>
    }
    cases: Cases { function: String }
    docstrings: Docstrings {
        #[serde(default)] file_header: bool,
        #[serde(default)] every_function: bool,
        #[serde(default)] summary: bool,
        #[serde(default, deserialize_with = "list")] headings: Vec<String>
    }
}

/// What a function must be given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Argument {
    Pile,
    Turn,
}

/// What a function must return of the move that it makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Returned {
    Taken,
    Left,
}

/// Something that a player might type, and must not be allowed to play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub(super) enum BadMove {
    Number(i64),
    Text,
    Empty,
    Decimal,
    TooMany,
    Last,
}

impl BadMove {
    /// Whether what to type for it depends on the pile, which may have to be small.
    pub(super) fn depends_on_pile(self) -> bool {
        matches!(self, Self::TooMany | Self::Last)
    }
}

impl TryFrom<toml::Value> for BadMove {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, &'static str> {
        match (value.as_integer(), value.as_str().map(str::to_lowercase).as_deref()) {
            (Some(number), _) => Ok(Self::Number(number)),
            (_, Some("text")) => Ok(Self::Text),
            (_, Some("empty")) => Ok(Self::Empty),
            (_, Some("decimal")) => Ok(Self::Decimal),
            (_, Some("too many")) => Ok(Self::TooMany),
            (_, Some("last")) => Ok(Self::Last),
            _ => Err(
                r#"a bad move is a whole number, "text", "empty", "decimal", "too many" or "last""#,
            ),
        }
    }
}

impl Functions {
    /// The functions of which it says what they take or return.
    pub(super) fn described(&self) -> BTreeSet<&String> {
        self.takes.keys().chain(self.returns.keys()).collect()
    }

    fn unlisted(&self) -> Option<&String> {
        self.described().into_iter().find(|name| !self.names.contains(name))
    }
}

impl Check<'_> {
    /// Gives `verdict` this check's name and points.
    pub(super) fn mark(self, verdict: Verdict) -> Mark {
        let (check, out_of) = self.points();
        Mark::new(check, out_of, verdict)
    }
}

impl Sheet {
    /// The name and the points of each check and each item, in the order of the report.
    pub(crate) fn points(&self) -> Vec<(String, u32)> {
        let checks = self.checks().map(Check::points).map(|(name, points)| (name.into(), points));
        checks.chain(self.by_hand.iter().cloned()).collect()
    }

    /// The text of the built-in sheet with this name.
    pub fn built_in(name: &Path) -> Option<&'static str> {
        let is_named = |(known, _): &(&str, &str)| name.as_os_str().eq_ignore_ascii_case(known);
        BUILT_IN.into_iter().find(is_named).map(|(_, text)| text)
    }

    /// Reads a sheet's TOML, or says in a clause why it will not do.
    pub fn parse(text: &str) -> Result<Self, String> {
        let sheet: Self = toml::from_str(text).map_err(|error| {
            let line = text[..error.span().map_or(0, |span| span.start)].split('\n').count();
            let value = text.lines().nth(line - 1).and_then(|line| line.split(['=', '#']).nth(1));
            // TOML takes it for the start of a date.
            let is_range = |value: &str| matches!(value.trim().parse(), Ok(Take::UpTo(2..)));
            let why = match value.unwrap_or_default() {
                value if is_range(value) => "a range needs quotes, as in \"1-3\"",
                value if value.trim_start_matches([' ', '[']).starts_with(CURLY_QUOTES) => {
                    "it has curly quotes; type straight ones, in an editor for plain text"
                }
                _ if text.lines().nth(line - 1).is_some_and(|it| it.contains('\u{a0}')) => {
                    "it has a no-break space; type its spaces again"
                }
                _ => error.message().trim_end_matches('.'),
            };
            format!("line {line}: {why}")
        })?;
        sheet.contradiction().map_or(Ok(sheet), Err)
    }

    fn contradiction(&self) -> Option<String> {
        let Self { rules, checks, files, .. } = self;
        let largest = rules.largest.unwrap_or(LARGEST_START);
        let bad_moves = checks.moves.iter().flat_map(|moves| moves.bad.iter().chain(&moves.noted));
        let is_allowed = |bad: &BadMove| match bad {
            BadMove::Number(count) => rules.allows(largest, *count),
            BadMove::Last => rules.floor() == 0,
            BadMove::Text | BadMove::Empty | BadMove::Decimal | BadMove::TooMany => false,
        };
        let strategy_file = checks.strategy.as_ref().and_then(|check| check.file.as_ref());
        let for_a_computer = [
            ("checks.legal", checks.legal.is_some()),
            ("checks.strategy", checks.strategy.is_some()),
            ("computer_returns", checks.functions.as_ref().is_some_and(|it| it.computer_returns)),
        ];
        let mut names = BTreeSet::from(OTHER_COLUMNS.map(String::from));
        let is_taken = |(name, _): &(String, u32)| !names.insert(name.trim().to_lowercase());
        Some(if self.points().is_empty() {
            "it has no check".into()
        } else if let Some((name, _)) = self.points().into_iter().find(is_taken) {
            format!("{name:?} in by_hand needs a name of its own")
        } else if let Some(why) = rules.contradiction() {
            why
        } else if let Some((key, _)) = for_a_computer.iter().find(|it| it.1 && rules.is_for_two()) {
            format!("a game of two people has no computer, so leave out {key}")
        } else if let Some(name) = checks.functions.as_ref().and_then(Functions::unlisted) {
            format!("checks.functions describes {name:?}, which is not among its names")
        } else if let Some(allowed) = bad_moves.clone().find(|bad| is_allowed(bad)) {
            let name = if let BadMove::Number(count) = allowed {
                count.to_string()
            } else {
                "\"last\"".into()
            };
            format!("checks.moves calls {name} a bad move, but the rules allow it")
        } else if strategy_file.is_some_and(|file| !files.contains(file)) {
            "the file of checks.strategy is not among its files".into()
        } else if checks
            .ending
            .as_ref()
            .is_some_and(|it| it.player.is_some() != it.computer.is_some())
        {
            "checks.ending needs both player and computer, or neither".into()
        } else {
            return None;
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_built_in_sheet_is_out_of_100() {
        for (name, text) in BUILT_IN {
            let points = Sheet::parse(text).unwrap().points();
            assert_eq!(points.iter().map(|(_, points)| points).sum::<u32>(), 100, "{name}");
        }
    }

    #[test]
    fn a_sheets_own_words_may_be_in_any_case() {
        let words = ["drawn", "computer", "smart", "text", "pile", "taken", "loses"];
        let shouted = words.iter().fold(BUILT_IN[0].1.to_string(), |text, word| {
            text.replace(&format!("{word:?}"), &format!("{:?}", word.to_uppercase()))
        });
        let read = |text: &str| format!("{:?}", Sheet::parse(text).unwrap());
        assert_eq!(read(&shouted), read(BUILT_IN[0].1));
    }

    #[test]
    fn a_slip_in_a_sheet_is_named() {
        for (old, new, cause) in [
            ("[checks.legal]", "[checks.legl]", "unknown field `legl`"),
            ("points = 5", "points = -5", "expected a whole number"),
            ("take = \"1-3\"", "take = \"2-3\"", "must include 1"),
            ("take = \"1-3\"", "take = \"1-4\"", "calls 4 a bad move"),
            ("take = \"1-3\"", "take = 1-3", "needs quotes"),
            ("\"decimal\", \"last\"]", "\"txt\"]", "a bad move is"),
            ("largest = 15", "largest = 1.5", "line 12: expected a whole number"),
            ("bad = [", "bad = 0 # [", "expected a list in [ ]"),
            ("largest = 15", "largest = 5", "in that order"),
            ("largest = 15", "", "needs a largest"),
            ("file = \"hw5_advanced.py\"", "file = \"x.py\"", "not among"),
            ("player = \"Player wins\"", "", "or neither"),
            ("start = \"drawn\"", "start = “drawn”", "line 10: it has curly quotes"),
            ("largest = 15", "largest\u{a0}= 15", "no-break space"),
            ("largest = 15", "largest = \"15\"", "without quotes"),
            ("start = \"drawn\"", "start = \"dealt\"", "line 10: unknown variant `dealt`"),
            ("[checks.runs]", "[by_hand]\nLate = 5\n[checks.runs]", "a name of its own"),
            ("largest = 15", "largest = 10001", "from 1 to 10000"),
            ("take = \"1-3\"", "take = \"1-101\"", "must be 2 to 100"),
            ("take = \"1-3\"", "take = \"half\"", "calls 4 a bad move"),
            ("first = \"computer\"", "players = \"two people\"", "leave out checks.legal"),
            ("largest = 15", "largest = 15\nplayers = \"two people\"", "leave out first"),
            ("largest = 15", "largest = 15\nopening = [[\"{start}\"]]", "is not asked"),
            ("start = \"drawn\"", "start = \"asked\"\nopening = [[1]]", "needs \"{start}\" once"),
            ("largest = 15", "largest = 15\nopening = [\"1\"]", "a list for each way"),
            ("largest = 15", "largest = 15\nopening = [[\"1\\n2\"]]", "one line"),
            ("[\"print_header\", ", "[", "not among its names"),
        ] {
            let why = Sheet::parse(&BUILT_IN[0].1.replacen(old, new, 1)).unwrap_err();
            assert!(why.contains(cause), "{why}");
        }
    }
}
