//! What a command has found, in each form that the caller may want.

use nim_protocol::GameKind;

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

/// "3 stones", or "piles of 3, 4, 5".
pub(crate) fn position(game: GameKind, piles: &[u32]) -> String {
    match piles {
        [size] => format!("{size} {}", game.unit(*size)),
        _ => {
            format!("piles of {}", piles.iter().map(u32::to_string).collect::<Vec<_>>().join(", "))
        }
    }
}
