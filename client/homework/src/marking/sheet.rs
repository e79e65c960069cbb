//! A marking sheet: the assignment's rules, which checks count, and their points.

use std::collections::BTreeSet;
use std::path::Path;

use nim_protocol::{Last, Setup, Take};
use nim_rules::{Position, Ruleset, Solver};
use serde::Deserialize;

use super::values::{counts, items, last, list, some_whole, whole};
use super::verdict::{Mark, Verdict};

const BUILT_IN: [(&str, &str); 2] =
    [("stones", include_str!("sheets/stones.toml")), ("balls", include_str!("sheets/balls.toml"))];
/// Larger games take too many moves to play hundreds of times.
const LARGEST_START: i64 = 200;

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

/// The game that the assignment describes, which has one pile.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Rules {
    pub(super) start: Start,
    #[serde(deserialize_with = "whole")]
    pub(super) smallest: i64,
    #[serde(default, deserialize_with = "some_whole")]
    pub(super) largest: Option<i64>,
    #[serde(deserialize_with = "counts")]
    pub(super) take: Vec<i64>,
    #[serde(deserialize_with = "last")]
    pub(super) last: Last,
    /// Whether the last piece is there to be taken even though it loses.
    #[serde(default)]
    pub(super) may_take_last: bool,
    pub(super) first: Option<Mover>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Start {
    Asked,
    Drawn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Mover {
    Player,
    Computer,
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
    strategy: Strategy { level: Level, file: Option<String>, function: Option<String> }
    ending: Ending { player: Option<String>, computer: Option<String> }
    header: Header { piece: char }
    functions: Functions {
        #[serde(default, deserialize_with = "list")] names: Vec<String>,
        #[serde(default)] computer_returns: bool
    }
    cases: Cases { function: String }
    docstrings: Docstrings {
        #[serde(default)] file_header: bool,
        #[serde(default)] every_function: bool,
        #[serde(default, deserialize_with = "list")] headings: Vec<String>
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Level {
    Smart,
    Perfect,
}

/// Something that a player might type, and must not be allowed to play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub(super) enum BadMove {
    Number(i64),
    Text,
    TooMany,
    Last,
}

impl TryFrom<toml::Value> for BadMove {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, &'static str> {
        match (value.as_integer(), value.as_str()) {
            (Some(number), _) => Ok(Self::Number(number)),
            (_, Some("text")) => Ok(Self::Text),
            (_, Some("too many")) => Ok(Self::TooMany),
            (_, Some("last")) => Ok(Self::Last),
            _ => Err(r#"a bad move is a whole number, "text", "too many" or "last""#),
        }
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
            match value.is_some_and(is_range) {
                true => format!("line {line}: a range needs quotes, as in \"1-3\""),
                false => format!("line {line}: {}", error.message().trim_end_matches('.')),
            }
        })?;
        sheet.contradiction().map_or(Ok(sheet), Err)
    }

    fn contradiction(&self) -> Option<String> {
        let Self { rules, checks, files, .. } = self;
        let largest = rules.largest.unwrap_or(rules.smallest);
        let bad_moves = checks.moves.iter().flat_map(|moves| moves.bad.iter().chain(&moves.noted));
        let is_allowed = |bad: &BadMove| match bad {
            BadMove::Number(count) => rules.take.contains(count),
            BadMove::Last => rules.floor() == 0,
            BadMove::Text | BadMove::TooMany => false,
        };
        let strategy_file = checks.strategy.as_ref().and_then(|check| check.file.as_ref());
        let mut names = BTreeSet::from([String::new()]);
        let is_taken = |(name, _): &(String, u32)| !names.insert(name.trim().to_lowercase());
        Some(if self.points().is_empty() {
            "it has no check".into()
        } else if let Some((name, _)) = self.points().into_iter().find(is_taken) {
            format!("{name:?} in by_hand needs a name of its own")
        } else if rules.smallest < 1 || largest > LARGEST_START || largest < rules.smallest {
            format!("smallest and largest must be from 1 to {LARGEST_START}, in that order")
        } else if rules.start == Start::Drawn && rules.largest.is_none() {
            "a start that is drawn needs a largest".into()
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

impl Rules {
    /// The most that a move takes.
    pub(super) fn most(&self) -> i64 {
        self.take.last().copied().unwrap_or(1)
    }

    /// The pile that the winner leaves.
    pub(super) fn goal(&self) -> i64 {
        (self.last == Last::Loses).into()
    }

    /// The smallest pile that a move may leave.
    pub(super) fn floor(&self) -> i64 {
        if self.may_take_last { 0 } else { self.goal() }
    }

    /// The counts that may be taken from `pile`.
    pub(super) fn moves(&self, pile: i64) -> Vec<i64> {
        self.take.iter().copied().filter(|count| pile - count >= self.floor()).collect()
    }

    /// The counts that a player of this `level` must choose among, if any.
    pub(super) fn best_moves(&self, pile: i64, level: Level) -> Vec<i64> {
        let mut counts = self.winning_moves(pile).unwrap_or_default();
        counts.retain(|count| level == Level::Perfect || pile - count == self.goal());
        counts
    }

    /// `None` for a pile that no game has, since a program may print any number.
    fn winning_moves(&self, pile: i64) -> Option<Vec<i64>> {
        let size = u32::try_from(pile).ok().filter(|_| pile <= 4 * LARGEST_START)?;
        let piles = Position::new(vec![size]).ok()?;
        let take = match self.most() as usize == self.take.len() {
            true => Take::UpTo(self.most() as u32),
            false => Take::List(self.take.iter().map(|&count| count as u32).collect()),
        };
        let setup = Setup { take: Some(take), last: Some(self.last), ..Setup::default() };
        let moves = Solver::new(&Ruleset::new(&setup).ok()?, &piles).winning_moves(&piles);
        Some(moves.into_iter().map(|play| play.count.into()).collect())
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
    fn the_best_moves_follow_the_rules_and_the_level() {
        let [stones, balls] = BUILT_IN.map(|(_, text)| Sheet::parse(text).unwrap().rules);
        let best = |rules: &Rules, level| {
            (1..=7)
                .map(|pile| rules.best_moves(pile, level).first().copied().unwrap_or(0))
                .collect::<Vec<_>>()
        };
        assert_eq!(best(&balls, Level::Perfect), [1, 2, 3, 4, 0, 1, 2]);
        assert_eq!(best(&stones, Level::Perfect), [0, 1, 2, 3, 0, 1, 2]);
        assert_eq!(best(&stones, Level::Smart), [0, 1, 2, 3, 0, 0, 0]);
        let listed = Rules { take: vec![1, 3, 4], ..stones };
        assert_eq!(best(&listed, Level::Perfect), [0, 1, 0, 1, 4, 3, 4]);
        assert_eq!(listed.best_moves(4, Level::Perfect), [1, 3]);
        assert!(
            [-1, 0, 1 << 30].iter().all(|&it| listed.best_moves(it, Level::Perfect).is_empty())
        );
        let twenty = Rules { take: (1..=20).collect(), ..balls };
        assert_eq!(twenty.best_moves(40, Level::Perfect), [19]);
    }

    #[test]
    fn a_slip_in_a_sheet_is_named() {
        for (old, new, cause) in [
            ("[checks.legal]", "[checks.legl]", "line 37: unknown field `legl`"),
            ("points = 5", "points = -5", "expected a whole number"),
            ("take = \"1-3\"", "take = \"2-3\"", "must include 1"),
            ("take = \"1-3\"", "take = \"1-4\"", "calls 4 a bad move"),
            ("take = \"1-3\"", "take = 1-3", "needs quotes"),
            ("\"text\", \"last\"]", "\"txt\"]", "a bad move is"),
            ("largest = 15", "largest = 1.5", "line 12: expected a whole number"),
            ("[0, 4, \"text\", \"last\"]", "0", "expected a list in [ ]"),
            ("largest = 15", "largest = 5", "in that order"),
            ("largest = 15", "", "needs a largest"),
            ("file = \"hw5_advanced.py\"", "file = \"x.py\"", "not among"),
            ("player = \"Player wins\"", "", "or neither"),
        ] {
            let why = Sheet::parse(&BUILT_IN[0].1.replacen(old, new, 1)).unwrap_err();
            assert!(why.contains(cause), "{why}");
        }
    }
}
