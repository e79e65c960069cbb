//! What a command has found, in each form that the caller may want.

use nim_rules::{Position, Ruleset};

use crate::error::Error;

/// The result of an exam, a league or a marking.
#[derive(Default)]
pub struct Report {
    /// For a person. Each is printable.
    pub lines: Vec<String>,
    /// For a program.
    pub json: serde_json::Value,
    /// For a spreadsheet, headings first. No cell is taken for a formula there.
    pub rows: Vec<Vec<String>>,
    /// Why a file that was asked for has not been written.
    pub unsaved: Option<Error>,
    /// A sentence on how many fell short, if any did.
    pub shortfall: Option<String>,
}

/// What may be taken from each pile, for JSON, if the piles have rules of their own.
pub(crate) fn takes_json(rules: &Ruleset, piles: &Position) -> Option<serde_json::Value> {
    piles.takes(rules).map(|takes| takes.listed().into())
}
